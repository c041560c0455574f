//! UnityFS AssetBundles, which Unity has written since 5.3. Numbers are big-endian.
//!
//! ```text
//! "UnityFS\0"  format:u32  "5.x.x\0"  "6000.0.21f1\0"  size:u64
//! table's packed size:u32  table's plain size:u32  flags:u32
//! [padding]  table  [padding]  blocks            or            [padding]  blocks  table
//!
//! table:  hash:u8×16  count:u32  (plain size:u32  packed size:u32  flags:u16)×count  files
//! ```
//!
//! Which padding is present depends on the format, on a flag whose meaning changed, and in 2019.4
//! on the patch release. So the blocks are measured back from the end instead, and the table is
//! looked for both with padding and without.

use super::{Finds, Search, skip_text};
use crate::error::{Error, Result, sound};
use crate::packing::{Packing, lzma::Shape};
use crate::wire::Get;
use std::ops::Range;

pub fn bundle(search: &mut Search, data: &[u8], at: usize, finds: &mut Finds) -> Result<()> {
    let mut rest = &data[at..];
    rest.array::<12>()?;
    (0..2).try_for_each(|_| skip_text(&mut rest, MAX_VERSION_TEXT))?;
    let size = u64::from_be_bytes(rest.array()?);
    let (packed, plain, flags) = (word(&mut rest)?, word(&mut rest)?, word(&mut rest)?);
    let header = data.len() - at - rest.len();
    finds.reach = at.saturating_add(size as usize);
    sound(size <= (data.len() - at) as u64 && header as u64 + packed as u64 <= size)?;
    let end = at + size as usize;

    let table_last = flags & TABLE_AT_END != 0;
    let starts = match table_last {
        true => vec![end - packed],
        false => vec![at + header, at + header.next_multiple_of(ALIGNMENT)],
    };
    let blocks = starts.into_iter().find_map(|start| {
        let table = Block {
            range: start..start + packed,
            plain,
            method: flags & METHOD,
        };
        let room = if table_last {
            at + header..start
        } else {
            table.range.end..end
        };
        let mut blocks = read_table(search, data, &table, room).ok()?;
        blocks.insert(if table_last { blocks.len() } else { 0 }, table);
        Some(blocks)
    });

    // Neighbouring LZ4 blocks are one stream, so that what spans them stays in one piece.
    let mut runs: Vec<(Packing, Block)> = Vec::new();
    for block in blocks.ok_or(Error::Damaged)? {
        let Some((packing, block)) = block.stream(data) else {
            continue;
        };
        if !search.wants(data, &block.range, finds)? {
            continue;
        }
        match (runs.last_mut(), packing) {
            (Some((Packing::Lz4 { block: full }, run)), Packing::Lz4 { .. })
                if run.range.end == block.range.start
                    && run.plain.is_multiple_of(*full)
                    && block.plain <= *full
                    && run.plain < MAX_RUN =>
            {
                run.range.end = block.range.end;
                run.plain += block.plain;
            }
            _ => runs.push((packing, block)),
        }
    }
    for (packing, run) in runs {
        // A damaged run may read past its end, and must then see the same bytes as on a client.
        if let Ok(plain) = search.unpack(packing, &data[run.range.start..], run.plain) {
            finds.push(run.range, packing, plain);
        }
    }
    Ok(())
}

const MAX_VERSION_TEXT: usize = 64;
const ALIGNMENT: usize = 16;
const METHOD: usize = 0x3f;
const TABLE_AT_END: usize = 0x80;
const STORED: usize = 0;
const LZMA: usize = 1;
const LZ4: usize = 2;
const LZ4HC: usize = 3;
/// A client unpacks an old run whole if it needs any of it.
const MAX_RUN: usize = 16 << 20;

struct Block {
    range: Range<usize>,
    plain: usize,
    method: usize,
}

impl Block {
    /// The block's packing, and the block without the header that gives it.
    fn stream(&self, data: &[u8]) -> Option<(Packing, Block)> {
        let mut packed = data.get(self.range.clone())?;
        let packing = match self.method {
            LZ4 | LZ4HC => Packing::lz4(self.plain)?,
            LZMA => {
                let [properties, dictionary @ ..] = packed.array::<5>().ok()?;
                Packing::Lzma(Shape::new(
                    properties.into(),
                    u32::from_le_bytes(dictionary) as usize,
                )?)
            }
            _ => return None,
        };
        Some((
            packing,
            Block {
                range: self.range.end - packed.len()..self.range.end,
                ..*self
            },
        ))
    }
}

/// The blocks that `table` lists, if with a little padding before them they fill `room`.
fn read_table(
    search: &mut Search,
    data: &[u8],
    table: &Block,
    room: Range<usize>,
) -> Result<Vec<Block>> {
    let plain = match table.stream(data) {
        Some((packing, block)) => search.unpack(packing, &data[block.range], block.plain)?,
        None => {
            sound(table.method == STORED)?;
            search.spend(table.range.len() as u64)?;
            data.get(table.range.clone())
                .ok_or(Error::Damaged)?
                .to_vec()
        }
    };
    let mut rest = plain.as_slice();
    rest.array::<16>()?;
    let mut listed = Vec::new();
    for _ in 0..word(&mut rest)? {
        listed.push((
            word(&mut rest)?,
            word(&mut rest)?,
            u16::from_be_bytes(rest.array()?),
        ));
    }
    let total: u64 = listed.iter().map(|&(_, packed, _)| packed as u64).sum();
    let padding = (room.len() as u64).checked_sub(total);
    sound(total > 0 && padding.is_some_and(|padding| padding < 2 * ALIGNMENT as u64))?;
    let mut end = room.end - total as usize;
    let blocks = listed.into_iter().map(|(plain, packed, flags)| {
        end += packed;
        Block {
            range: end - packed..end,
            plain,
            method: usize::from(flags) & METHOD,
        }
    });
    Ok(blocks.collect())
}

fn word(rest: &mut &[u8]) -> Result<usize> {
    Ok(u32::from_be_bytes(rest.array()?) as usize)
}
