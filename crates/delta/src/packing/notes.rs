//! Corrections to a model's guesses.
//!
//! ```text
//! (right:number  correction:number×N)*      every guess after the last correction is right
//! ```

use crate::error::{Error, Result};
use crate::wire::{Get, Put};

#[derive(Default)]
pub struct Recorder {
    pub bytes: Vec<u8>,
    pub misses: usize,
    right: u64,
}

pub struct Corrections<'a> {
    rest: &'a [u8],
    right: u64,
}

impl Recorder {
    pub fn right(&mut self) {
        self.right += 1;
    }

    pub fn wrong<const N: usize>(&mut self, correction: [u64; N]) {
        self.bytes.number(std::mem::take(&mut self.right));
        correction
            .into_iter()
            .for_each(|number| self.bytes.number(number));
        self.misses += 1;
    }
}

impl<'a> Corrections<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        let mut corrections = Corrections {
            rest: bytes,
            right: 0,
        };
        corrections.read_count()?;
        Ok(corrections)
    }

    /// The correction to the next guess, if that is wrong.
    #[inline]
    pub fn next<const N: usize>(&mut self) -> Result<Option<[u64; N]>> {
        if self.right > 0 {
            self.right -= 1;
            return Ok(None);
        }
        let mut correction = [0; N];
        for number in &mut correction {
            *number = self.rest.number()?;
        }
        self.read_count()?;
        Ok(Some(correction))
    }

    fn read_count(&mut self) -> Result<()> {
        self.right = if self.rest.is_empty() {
            u64::MAX
        } else {
            self.rest.number()?
        };
        Ok(())
    }
}

pub fn narrow(number: u64) -> Result<u32> {
    number.try_into().map_err(|_| Error::Damaged)
}

/// Tries `settings` in turn and gives the one whose guesses hold longest, then most often.
///
/// `trial` records guesses until [`PATIENCE`] are wrong, and gives the position it reached.
pub fn best_setting<S: Copy>(
    settings: impl IntoIterator<Item = S>,
    mut trial: impl FnMut(S, &mut Recorder) -> usize,
) -> Result<S> {
    let mut best = None;
    for setting in settings {
        let mut recorder = Recorder::default();
        let score = (
            trial(setting, &mut recorder),
            PATIENCE.saturating_sub(recorder.misses),
        );
        if recorder.misses == 0 {
            return Ok(setting);
        }
        if best.is_none_or(|(high, _)| score > high) {
            best = Some((score, setting));
        }
    }
    best.map(|(_, setting)| setting).ok_or(Error::Damaged)
}

pub const PATIENCE: usize = 100;
