//! One version of a `sharedata` value: a copy of a Lua table that any thread can read, and that
//! is freed whole. Stack indices count from the bottom.

use crate::lua::{Index, Stack, Value};
use hotwick_bind::{Error, Result, bail};
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Default)]
pub struct Tree {
    branches: Vec<Branch>,
    /// Each text once, whether it is a key or a value.
    texts: Vec<Arc<[u8]>>,
    text_ids: FxHashMap<Arc<[u8]>, u32>,
}

pub type BranchId = u32;
pub const ROOT: BranchId = 0;

#[derive(Clone, Copy)]
pub enum Datum {
    Boolean(bool),
    Integer(i64),
    Number(f64),
    Text(u32),
    Branch(BranchId),
}

const MAX_DEPTH: usize = 200;
/// Also ends the copying of a few tables that are reached by very many paths.
const MAX_BRANCHES: usize = 1 << 24;

#[derive(Default)]
struct Branch {
    /// The branch that holds it, and its key there.
    place: Option<(BranchId, Key)>,
    /// From the key 1 to the first that is absent.
    items: Box<[Datum]>,
    /// The rest, sorted.
    fields: Box<[(Key, Datum)]>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Integer(i64),
    Text(u32),
}

impl Tree {
    pub fn copy_of(stack: Stack, table: Index) -> Result<Tree> {
        stack.reserve(8 * (MAX_DEPTH + 1))?;
        let mut tree = Tree::default();
        tree.add_branch(stack, table, None, 0)?;
        Ok(tree)
    }

    #[inline]
    pub fn get(&self, branch: BranchId, key: Value) -> Option<Datum> {
        let branch = self.branch(branch);
        self.entry_at(branch, self.position(branch, key)?)
            .map(|it| it.1)
    }

    pub fn length(&self, branch: BranchId) -> usize {
        self.branch(branch).items.len()
    }

    /// The entry after a key, or the first after nil.
    pub fn next(&self, branch: BranchId, key: Value) -> Result<Option<(Value<'_>, Datum)>> {
        let branch = self.branch(branch);
        let position = match key {
            Value::Nil => 0,
            _ => {
                1 + self.position(branch, key).ok_or_else(|| {
                    Error::new("an update has removed the key that this loop is at")
                })?
            }
        };
        Ok(self
            .entry_at(branch, position)
            .map(|(key, datum)| (self.key_value(key), datum)))
    }

    /// A branch is only named.
    #[inline]
    pub fn value(&self, datum: Datum) -> Value<'_> {
        match datum {
            Datum::Boolean(boolean) => Value::Boolean(boolean),
            Datum::Integer(integer) => Value::Integer(integer),
            Datum::Number(number) => Value::Number(number),
            Datum::Text(text) => Value::String(&self.texts[text as usize]),
            Datum::Branch(_) => Value::Table,
        }
    }

    /// Pushes it as plain tables.
    pub fn push_copy(&self, stack: Stack, datum: Datum) -> Result<()> {
        let Datum::Branch(branch) = datum else {
            stack.push(self.value(datum));
            return Ok(());
        };
        let Branch { items, fields, .. } = self.branch(branch);
        stack.reserve(3)?;
        stack.new_table(items.len(), fields.len());
        for (position, item) in (1..).zip(items) {
            self.push_copy(stack, *item)?;
            stack.store_item(-2, position);
        }
        fields.iter().try_for_each(|(key, datum)| {
            stack.push(self.key_value(*key));
            self.push_copy(stack, *datum)?;
            stack.store(-3)
        })
    }

    /// The branch of `newer` that the same keys lead to.
    pub fn counterpart(&self, branch: BranchId, newer: &Tree) -> Option<BranchId> {
        let Some((parent, key)) = self.branch(branch).place else {
            return Some(ROOT);
        };
        match newer.get(self.counterpart(parent, newer)?, self.key_value(key))? {
            Datum::Branch(found) => Some(found),
            _ => None,
        }
    }

    /// Such as `.weapons[2]`.
    pub fn path(&self, branch: BranchId) -> String {
        self.branch(branch)
            .place
            .map_or_else(String::new, |(parent, key)| match key {
                Key::Integer(key) => format!("{}[{key}]", self.path(parent)),
                Key::Text(key) => format!(
                    "{}.{}",
                    self.path(parent),
                    String::from_utf8_lossy(&self.texts[key as usize])
                ),
            })
    }

    fn branch(&self, branch: BranchId) -> &Branch {
        &self.branches[branch as usize]
    }

    /// Among the items and then the fields.
    #[inline]
    fn position(&self, branch: &Branch, key: Value) -> Option<usize> {
        let key = match key {
            Value::String(text) => Key::Text(*self.text_ids.get(text)?),
            Value::Integer(key) if (1..=branch.items.len() as i64).contains(&key) => {
                return Some(key as usize - 1);
            }
            Value::Integer(key) => Key::Integer(key),
            Value::Number(key) if key as i64 as f64 == key => {
                return self.position(branch, Value::Integer(key as i64));
            }
            _ => return None,
        };
        Some(branch.items.len() + branch.fields.binary_search_by_key(&key, |it| it.0).ok()?)
    }

    #[inline]
    fn entry_at(&self, branch: &Branch, position: usize) -> Option<(Key, Datum)> {
        match branch.items.get(position) {
            Some(item) => Some((Key::Integer(position as i64 + 1), *item)),
            None => branch.fields.get(position - branch.items.len()).copied(),
        }
    }

    fn key_value(&self, key: Key) -> Value<'_> {
        self.value(match key {
            Key::Integer(key) => Datum::Integer(key),
            Key::Text(key) => Datum::Text(key),
        })
    }

    fn add_branch(
        &mut self,
        stack: Stack,
        table: Index,
        place: Option<(BranchId, Key)>,
        depth: usize,
    ) -> Result<BranchId> {
        if depth >= MAX_DEPTH {
            bail!("a table in it contains itself, or nests over {MAX_DEPTH} deep");
        } else if self.branches.len() >= MAX_BRANCHES {
            bail!("it has over {MAX_BRANCHES} tables");
        }
        let (id, mut fields) = (self.branches.len() as BranchId, Vec::new());
        self.branches.push(Branch {
            place,
            ..Branch::default()
        });
        let table = stack
            .indexed(table)
            .ok_or_else(|| stack.expected(table, "a table"))?;
        table.pairs(|at| {
            let key = match stack.get(at) {
                Value::Integer(key) => Key::Integer(key),
                Value::String(key) => Key::Text(self.add_text(key)),
                _ => bail!(
                    "data{} has a key that is neither an integer nor a string",
                    self.path(id)
                ),
            };
            let datum = match stack.get(at + 1) {
                Value::Boolean(boolean) => Datum::Boolean(boolean),
                Value::Integer(integer) => Datum::Integer(integer),
                Value::Number(number) => Datum::Number(number),
                Value::String(text) => Datum::Text(self.add_text(text)),
                Value::Table => {
                    Datum::Branch(self.add_branch(stack, at + 1, Some((id, key)), depth + 1)?)
                }
                _ => bail!("data{} holds a {}", self.path(id), stack.type_name(at + 1)),
            };
            fields.push((key, datum));
            Ok(())
        })?;
        fields.sort_unstable_by_key(|it| it.0);
        let first = fields.partition_point(|it| it.0 < Key::Integer(1));
        let length = (1..)
            .zip(&fields[first..])
            .take_while(|(key, it)| it.0 == Key::Integer(*key))
            .count();
        let branch = &mut self.branches[id as usize];
        branch.items = fields.drain(first..first + length).map(|it| it.1).collect();
        branch.fields = fields.into();
        Ok(id)
    }

    fn add_text(&mut self, text: &[u8]) -> u32 {
        self.text_ids.get(text).copied().unwrap_or_else(|| {
            let (id, text) = (self.texts.len() as u32, Arc::<[u8]>::from(text));
            self.texts.push(text.clone());
            self.text_ids.insert(text, id);
            id
        })
    }
}
