//! Numbers as patches store them: seven bits a byte, low bits first.

use crate::error::{Error, Result, sound};
use std::io::Read;

pub trait Put {
    fn number(&mut self, value: u64);
    fn size(&mut self, value: usize) {
        self.number(value as u64);
    }
    /// A length and that many bytes.
    fn counted(&mut self, bytes: &[u8]);
}

pub trait Get: Read {
    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    fn byte(&mut self) -> Result<u8> {
        Ok(self.array::<1>()?[0])
    }

    fn number(&mut self) -> Result<u64> {
        let mut value = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let byte = self.byte()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(Error::Damaged)
    }

    fn at_most(&mut self, limit: usize) -> Result<usize> {
        let value = self.number()?;
        sound(value <= limit as u64)?;
        Ok(value as usize)
    }

    fn counted(&mut self, limit: usize) -> Result<Vec<u8>> {
        let mut bytes = vec![0; self.at_most(limit)?];
        self.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

/// The step from `from` to `to`, folded so that small steps either way are small numbers.
pub fn step(from: u64, to: u64) -> u64 {
    let signed = to.wrapping_sub(from) as i64;
    ((signed << 1) ^ (signed >> 63)) as u64
}

/// The inverse of [`step`].
pub fn stepped(from: u64, step: u64) -> u64 {
    from.wrapping_add((step >> 1) ^ (step & 1).wrapping_neg())
}

impl Put for Vec<u8> {
    fn number(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.push(value as u8);
    }

    fn counted(&mut self, bytes: &[u8]) {
        self.size(bytes.len());
        self.extend_from_slice(bytes);
    }
}

impl<R: Read + ?Sized> Get for R {}
