//! Finds the files that share data with some others, in one pass and little memory.
//!
//! A rolling hash covers the last 64 bytes. Where its top bits are all zero is a landmark, so the
//! same data has the same landmarks wherever it lies.

use super::supply::Local;
use crate::disk;
use crate::error::Result;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs::File;
use std::io::{BufRead, BufReader};

/// Landmarks are about 256 bytes apart, or further if there would be over a million.
const LEAST_SPACING_BITS: u32 = 8;
const MOST_LANDMARKS_BITS: u32 = 20;
/// One in common could be a run of zeros or a format's header.
const ENOUGH_IN_COMMON: usize = 2;
const BUFFER: usize = 128 << 10;

pub struct Landmarks {
    found: HashSet<u64>,
    /// A hash below this marks one.
    threshold: u64,
    /// What each byte adds to the hash.
    table: [u64; 256],
}

impl Landmarks {
    pub fn of(files: &[&Local]) -> Result<Landmarks> {
        let bytes: u64 = files.iter().map(|file| file.entry.size).sum();
        let spacing = bytes.max(1).ilog2().saturating_sub(MOST_LANDMARKS_BITS);
        let scrambled = |byte| crate::format::short(blake3::hash(&[byte as u8]).as_bytes());
        let mut landmarks = Landmarks {
            found: HashSet::new(),
            threshold: u64::MAX >> spacing.max(LEAST_SPACING_BITS),
            table: std::array::from_fn(|byte| u64::from_le_bytes(scrambled(byte))),
        };
        let each = files.par_iter().map(|file| landmarks.scan(file, |_| true));
        let each: Vec<_> = each.collect::<Result<_>>()?;
        landmarks.found = each.into_iter().flatten().collect();
        Ok(landmarks)
    }

    /// Those of `files` that have landmarks which the ones before them lack, the best first.
    pub fn sharing<'a, 'b>(mut self, files: &'a [Local<'b>]) -> Result<Vec<&'a Local<'b>>> {
        let shared = |file| Ok((file, self.scan(file, |hash| self.found.contains(&hash))?));
        let mut files: Vec<_> = files.par_iter().map(shared).collect::<Result<_>>()?;
        files.sort_by_key(|(_, shared)| Reverse(shared.len()));
        files.retain(|(_, shared)| {
            shared.iter().filter(|hash| self.found.remove(hash)).count() >= ENOUGH_IN_COMMON
        });
        Ok(files.into_iter().map(|(file, _)| file).collect())
    }

    fn scan(&self, file: &Local, is_wanted: impl Fn(u64) -> bool) -> Result<HashSet<u64>> {
        disk::step("read", &file.path, || {
            let mut reader = BufReader::with_capacity(BUFFER, File::open(&file.path)?);
            let (mut found, mut hash) = (HashSet::new(), 0_u64);
            while let bytes @ [_, ..] = reader.fill_buf()? {
                for &byte in bytes {
                    hash = (hash << 1).wrapping_add(self.table[byte as usize]);
                    if hash < self.threshold && is_wanted(hash) {
                        found.insert(hash);
                    }
                }
                let length = bytes.len();
                reader.consume(length);
            }
            Ok(found)
        })
    }
}
