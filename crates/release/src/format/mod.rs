//! The documents that a store holds. `docs/store-format.md` describes how they fit together.

mod manifest;
mod pointer;
mod record;
mod signed;
mod step;
mod version;
pub(crate) mod wire;

pub use manifest::{BASE, Entry, Head, MAX_FILES, MAX_MANIFEST, Manifest, Pack};
pub use pointer::{EVERYONE, Expiry, InstallId, Offer, Pointer, Rollout};
pub use record::{ANY_PLATFORM, MAX_RECORD, Record, Variant};
pub(crate) use signed::Keys;
pub use signed::{MAX_POINTER, Signed};
pub use step::{MAX_STEP, Method, Recipe, Route, ShortHash, Step, short};
pub use version::Version;

use crate::{Error, Hash};

/// Names an immutable file of a store, and says where its download must end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    pub hash: Hash,
    pub size: u64,
}

/// Why bytes cannot be read as a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FormatError {
    #[error("it is damaged")]
    Damaged,
    #[error("it was made by a newer Hotwick")]
    TooNew,
}

impl Object {
    pub fn of(bytes: &[u8]) -> Object {
        Object {
            hash: blake3::hash(bytes).into(),
            size: bytes.len() as u64,
        }
    }
}

impl FormatError {
    pub(crate) fn at(self, place: impl std::fmt::Display) -> Error {
        match self {
            FormatError::Damaged => Error::Damaged(place.to_string()),
            FormatError::TooNew => Error::TooNew(place.to_string()),
        }
    }
}

pub(crate) const OBJECTS: &str = "objects";
pub(crate) const CHANNELS: &str = "channels";

/// Where bytes with this hash are kept, in a store and in an install.
pub(crate) fn object_path(hash: &Hash) -> String {
    let digits = blake3::Hash::from_bytes(*hash).to_hex();
    format!("{OBJECTS}/{}/{}", &digits[..2], &digits[2..])
}

pub(crate) fn channel_path(channel: &str) -> String {
    format!("{CHANNELS}/{channel}")
}

pub(crate) fn parse_hash(digits: &str) -> Option<Hash> {
    hex::FromHex::from_hex(digits).ok()
}
