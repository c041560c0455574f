//! The three numbers by which game code names a resource.

use std::fmt;
use std::str::FromStr;

/// A resource's pack, group and number: `res/2 model/1 hero/1 knight.prefab` is (2, 1, 1).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ResourceId {
    pub pack: u32,
    pub group: u32,
    pub res: u32,
}

/// Text that was meant as a resource id and is not one.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a resource id; write three whole numbers, such as \"2,1,1\"")]
pub struct BadResourceId(pub String);

impl FromStr for ResourceId {
    type Err = BadResourceId;

    /// Reads `2,1,1` and `(2, 1, 1)`, also as a Chinese or Japanese keyboard types them.
    fn from_str(text: &str) -> Result<Self, BadResourceId> {
        parse(text).ok_or_else(|| BadResourceId(text.to_owned()))
    }
}

impl fmt::Display for ResourceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{}", self.pack, self.group, self.res)
    }
}

impl ResourceId {
    /// The number that a file or folder name starts with, and the text after it.
    ///
    /// `None` if the name starts with no digit, or with a number too large for an id.
    pub fn leading_number(name: &str) -> Option<(u32, &str)> {
        let end = name.find(|c| digit(c).is_none()).unwrap_or(name.len());
        let (digits, rest) = name.split_at(end);
        let mut digits = digits.chars().filter_map(digit);
        let first = digits.next()?;
        let number = digits.try_fold(first, |sum, next| sum.checked_mul(10)?.checked_add(next))?;
        Some((number, rest))
    }
}

fn parse(text: &str) -> Option<ResourceId> {
    let text = text.trim();
    let inner = match text.strip_prefix(['(', '（']) {
        Some(opened) => opened.strip_suffix([')', '）'])?,
        None => text,
    };
    let mut parts = inner.split([',', '，']);
    let mut number = || match ResourceId::leading_number(parts.next()?.trim())? {
        (number, "") => Some(number),
        _ => None,
    };
    let id = ResourceId {
        pack: number()?,
        group: number()?,
        res: number()?,
    };
    parts.next().is_none().then_some(id)
}

fn digit(c: char) -> Option<u32> {
    match c {
        '０'..='９' => Some(u32::from(c) - u32::from('０')),
        _ => c.to_digit(10),
    }
}
