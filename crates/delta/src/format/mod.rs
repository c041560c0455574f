//! The patch format, which docs/patch-format.md gives in full.
//!
//! ```text
//! "HWPF"  version:u8  old check:u8×16  new hash:u8×16  table:section  frame*  CRC-32:u32le
//! ```
//!
//! The table lays the old files, and the streams unpacked from them, in one range of addresses:
//! the *base*. Frames hold the new files' *layout*, which says what to pack and how, and a *script*
//! that makes their plain bytes from the base. The CRC covers all that is before it, so that a
//! client can tell a damaged patch from a wrong old file or an encoder of its own that differs.

pub mod columns;
pub mod envelope;
pub mod frame;
mod mixer;
pub mod moves;
pub mod script;
pub mod section;
pub mod table;
mod tally;

use crate::data::Identity;

pub const MAGIC: &[u8; 4] = b"HWPF";

/// The address from which the frames' literals lie, in a patch that keeps them.
pub const KEPT_LITERALS: u64 = 1 << 48;

/// How deep streams may lie within streams.
pub const MAX_DEPTH: usize = 6;
/// Each side of a patch may unpack to this many times the size of its files, and a margin.
pub const UNPACKED_RATIO: u64 = 16;
pub const UNPACKED_MARGIN: u64 = 1 << 30;

pub fn max_unpacked(size: u64) -> u64 {
    size.saturating_mul(UNPACKED_RATIO)
        .saturating_add(UNPACKED_MARGIN)
}

/// A layout is a list of steps, each starting with one of these numbers.
pub mod layout {
    /// Ends a file, or a `NEST`.
    pub const END: u64 = 0;
    /// `packing size notes`: a stream made of the next plain bytes.
    pub const STREAM: u64 = 1;
    /// `packing size step* END notes`: a stream made of what the steps make.
    pub const NEST: u64 = 2;
    /// A number above this one stands for that many more plain bytes, taken as they are.
    pub const BYTES: u64 = 2;
    /// The most layout that a client holds at once.
    pub const MAX_SIZE: usize = 4 << 20;
}

/// Tells whether the old files are the right ones, and if just one is wrong, which.
///
/// It is the sum of the files' hashes and the sum of each times its place. One wrong file moves
/// the second sum by its place times as much as the first.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct OldCheck(pub [u64; 2]);

impl OldCheck {
    pub fn add(&mut self, place: usize, identity: &Identity) {
        let hash = short(&identity.hash);
        self.0[0] = self.0[0].wrapping_add(hash);
        self.0[1] = self.0[1].wrapping_add(hash.wrapping_mul(place as u64 + 1));
    }

    pub fn blames(self, other: OldCheck, place: usize) -> bool {
        let [plain, weighted] = [0, 1].map(|at| self.0[at].wrapping_sub(other.0[at]));
        plain.wrapping_mul(place as u64 + 1) == weighted
    }
}

/// The hash of the new files' hashes.
#[derive(Default)]
pub struct NewHash(blake3::Hasher);

impl NewHash {
    pub fn add(&mut self, file: &Identity) {
        self.0.update(file.hash.as_bytes());
    }

    pub fn finish(&self) -> [u8; 16] {
        let hash = self.0.finalize();
        std::array::from_fn(|at| hash.as_bytes()[at])
    }
}

pub fn short(hash: &blake3::Hash) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|at| hash.as_bytes()[at]))
}
