//! Deflate's bit order: the low bit of each byte first.

use crate::buffers::Feed;
use std::io::Read;

pub struct BitReader<'a> {
    pub feed: Feed<'a>,
    bits: u64,
    count: u32,
}

#[derive(Default)]
pub struct BitWriter {
    pub bytes: Vec<u8>,
    bits: u64,
    count: u32,
}

impl<'a> BitReader<'a> {
    pub fn new(input: &'a mut dyn Read) -> Self {
        BitReader {
            feed: Feed::new(input),
            bits: 0,
            count: 0,
        }
    }

    /// At least the next 16 bits.
    #[inline]
    pub fn peek(&mut self) -> usize {
        while self.count < 16 {
            self.bits |= u64::from(self.feed.byte()) << self.count;
            self.count += 8;
        }
        self.bits as usize
    }

    #[inline]
    pub fn take(&mut self, count: u32) -> usize {
        let value = self.peek() & ((1 << count) - 1);
        self.bits >>= count;
        self.count -= count;
        value
    }

    pub fn align(&mut self) {
        self.take(self.count % 8);
    }

    /// The count of bytes of which any bit was taken.
    pub fn used(&self) -> usize {
        (self.feed.given() - u64::from(self.count / 8)) as usize
    }
}

impl BitWriter {
    #[inline]
    pub fn put(&mut self, value: usize, count: u32) {
        self.bits |= (value as u64) << self.count;
        self.count += count;
        while self.count >= 8 {
            self.bytes.push(self.bits as u8);
            self.bits >>= 8;
            self.count -= 8;
        }
    }

    pub fn align(&mut self) {
        self.put(0, (8 - self.count) % 8);
    }
}
