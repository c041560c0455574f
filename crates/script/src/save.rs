//! `hotwick.save`, and the format of a save file.
//!
//! ```text
//! file  = "HWSV"  version:u8  value  checksum:8     the start of the BLAKE3 hash of all before it
//! value = 1 | 2 | 3 i64le | 4 f64le                 false, true, an integer, a float
//!       | 5 length:u32le bytes                      a string
//!       | 6 (value value)* 0                        a table's keys and values
//! ```

use hotwick_bind::{Error, Lua, Result, bail, bindings};
use mlua::Value;
use std::collections::BTreeMap;
use std::io;

/// Each save's bytes, by name.
pub type SaveFiles = BTreeMap<String, Vec<u8>>;

/// A game's saves. All are read before the game starts, so that a recording can hold them.
#[derive(Default)]
pub struct Saves {
    pub files: SaveFiles,
    /// Replaces one save whole, or deletes it. Without it, saves last only as long as the game.
    #[allow(clippy::type_complexity)]
    pub persist: Option<Box<dyn Fn(&str, Option<&[u8]>) -> io::Result<()>>>,
}

const HEADER: &[u8] = b"HWSV\x01";
const CHECKSUM_SIZE: usize = 8;
const MAX_DEPTH: usize = 100;
const MAX_NAME: usize = 64;

const END: u8 = 0;
const FALSE: u8 = 1;
const TRUE: u8 = 2;
const INTEGER: u8 = 3;
const FLOAT: u8 = 4;
const STRING: u8 = 5;
const TABLE: u8 = 6;

impl Saves {
    pub const MAX_SIZE: usize = 16 << 20;

    /// Whether these are the whole bytes of a save that this version can read.
    pub fn is_intact(file: &[u8]) -> bool {
        body(file).is_some()
    }

    pub fn encode(value: &Value) -> Result<Vec<u8>> {
        let mut file = HEADER.to_vec();
        write(value, &mut file, 0)?;
        file.extend_from_slice(&blake3::hash(&file).as_bytes()[..CHECKSUM_SIZE]);
        Ok(file)
    }

    pub fn decode(lua: &Lua, file: &[u8]) -> Result<Value> {
        let value = body(file).and_then(|mut body| read(lua, &mut body, 0));
        value.ok_or_else(|| Error::new("the save is damaged"))
    }
}

/// The player's own data, kept between runs.
#[bindings(module = "hotwick.save")]
pub mod module {
    use super::*;

    /// A copy of what was last stored under `name`, or nil.
    fn load(lua: &Lua, saves: &Saves, name: String) -> Result<Value> {
        check_name(&name)?;
        saves
            .files
            .get(&name)
            .map_or(Ok(Value::Nil), |file| Saves::decode(lua, file))
    }

    /// Stores booleans, numbers, strings and tables of them; nil deletes the save. After a crash the
    /// save is wholly old or wholly new. Gives `true`, or `false` and why the disk refused.
    fn store(saves: &mut Saves, name: String, value: Value) -> Result<(bool, Option<String>)> {
        check_name(&name)?;
        let file = (!value.is_nil())
            .then(|| Saves::encode(&value))
            .transpose()?;
        if let Some(Err(error)) = saves.persist.as_ref().map(|it| it(&name, file.as_deref())) {
            return Ok((false, Some(error.to_string())));
        }
        match file {
            Some(file) => saves.files.insert(name, file),
            None => saves.files.remove(&name),
        };
        Ok((true, None))
    }
}

/// Capitals are refused because two names that differ only in case are one file on most disks.
fn check_name(name: &str) -> Result<()> {
    let allowed = |c| matches!(c, 'a'..='z' | '0'..='9' | '_' | '-');
    if name.is_empty() || name.len() > MAX_NAME || !name.chars().all(allowed) {
        bail!("{name:?} cannot name a save; use up to {MAX_NAME} of a-z, 0-9, _ and -");
    }
    Ok(())
}

fn body(file: &[u8]) -> Option<&[u8]> {
    let (checked, checksum) = file.split_last_chunk::<CHECKSUM_SIZE>()?;
    let intact = blake3::hash(checked).as_bytes().starts_with(checksum);
    checked.strip_prefix(HEADER).filter(|_| intact)
}

fn write(value: &Value, file: &mut Vec<u8>, depth: usize) -> Result<()> {
    let mut put = |tag, bytes: &[u8]| file.extend([tag].iter().chain(bytes));
    match value {
        Value::Boolean(boolean) => put(if *boolean { TRUE } else { FALSE }, &[]),
        Value::Integer(integer) => put(INTEGER, &integer.to_le_bytes()),
        Value::Number(float) => put(FLOAT, &float.to_le_bytes()),
        Value::String(text) => {
            put(STRING, &(text.as_bytes().len() as u32).to_le_bytes());
            file.extend_from_slice(&text.as_bytes());
        }
        Value::Table(_) if depth == MAX_DEPTH => {
            bail!("a table contains itself, or tables nest more than {MAX_DEPTH} deep")
        }
        Value::Table(table) => {
            put(TABLE, &[]);
            for pair in table.pairs::<Value, Value>() {
                let (key, value) = pair?;
                write(&key, file, depth + 1)?;
                write(&value, file, depth + 1)?;
            }
            file.push(END);
        }
        other => {
            return Err(hotwick_bind::expected(
                "only booleans, numbers, strings and tables",
                other,
            ));
        }
    }
    if file.len() + CHECKSUM_SIZE > Saves::MAX_SIZE {
        bail!(
            "a save holds at most {} MiB; split it",
            Saves::MAX_SIZE >> 20
        );
    }
    Ok(())
}

fn read(lua: &Lua, rest: &mut &[u8], depth: usize) -> Option<Value> {
    fn take<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
        rest.split_off(..N)?.try_into().ok()
    }
    Some(match *rest.split_off_first()? {
        FALSE => Value::Boolean(false),
        TRUE => Value::Boolean(true),
        INTEGER => Value::Integer(i64::from_le_bytes(take(rest)?)),
        FLOAT => Value::Number(f64::from_le_bytes(take(rest)?)),
        STRING => {
            let length = u32::from_le_bytes(take(rest)?) as usize;
            Value::String(lua.create_string(rest.split_off(..length)?).ok()?)
        }
        TABLE if depth < MAX_DEPTH => {
            let table = lua.create_table().ok()?;
            while *rest.first()? != END {
                let (key, value) = (read(lua, rest, depth + 1)?, read(lua, rest, depth + 1)?);
                table.raw_set(key, value).ok()?;
            }
            rest.split_off_first();
            Value::Table(table)
        }
        _ => return None,
    })
}
