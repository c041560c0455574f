//! What every patch starts and ends with: `magic  version:u8  ...  CRC-32:u32le`.

use crate::error::{Error, Result};
use std::io::{self, BufReader, Read, Write};

const VERSION: u8 = 1;
/// The CRC of any bytes followed by their own CRC.
const SEALED: u32 = 0x2144_df1c;
const SEAL_SIZE: u64 = 4;

/// Writes a patch around what `body` writes, and gives its length.
pub fn seal(
    magic: &[u8; 4],
    out: &mut dyn Write,
    body: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<u64> {
    let mut out = Summed {
        inner: out,
        sum: crc32fast::Hasher::new(),
        count: 0,
    };
    out.write_all(magic)?;
    out.write_all(&[VERSION])?;
    body(&mut out)?;
    out.inner.write_all(&out.sum.finalize().to_le_bytes())?;
    Ok(out.count + SEAL_SIZE)
}

/// Lets `body` read a patch. Whatever it concludes, a patch with a broken seal is damaged.
pub fn open<T>(
    magic: &[u8; 4],
    patch: &mut dyn Read,
    body: impl FnOnce(&mut dyn Read) -> Result<T>,
) -> Result<T> {
    let mut patch = BufReader::new(Summed {
        inner: patch,
        sum: crc32fast::Hasher::new(),
        count: 0,
    });
    let mut head = Vec::new();
    patch.by_ref().take(5).read_to_end(&mut head)?;
    match head.strip_prefix(magic) {
        Some([VERSION]) => (),
        Some(&[version]) if version > VERSION => return Err(Error::TooNew),
        _ if magic.starts_with(&head) => return Err(Error::Damaged),
        _ => return Err(Error::NotAPatch),
    }
    let result = body(&mut patch);
    if let Err(Error::Damaged | Error::Io(_) | Error::File { .. }) = result {
        return result;
    }
    // The rest of a refused patch is read only if that is quick: it may be coming over a network.
    const MAX_REST: u64 = 64 << 20;
    let rest = io::copy(&mut patch.by_ref().take(MAX_REST), &mut io::sink())?;
    let sealed = patch.into_inner().sum.finalize() == SEALED;
    match result {
        Ok(_) if !sealed || rest != SEAL_SIZE => Err(Error::Damaged),
        Err(_) if !sealed && rest < MAX_REST => Err(Error::Damaged),
        result => result,
    }
}

struct Summed<T> {
    inner: T,
    sum: crc32fast::Hasher,
    count: u64,
}

impl<T: Read> Read for Summed<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A reader's own early end, such as a dropped connection, is not damage to the patch.
        let count = self
            .inner
            .read(buffer)
            .map_err(|error| match error.kind() {
                io::ErrorKind::UnexpectedEof => Error::Io(error).into(),
                _ => error,
            })?;
        self.sum.update(&buffer[..count]);
        Ok(count)
    }
}

impl<T: Write> Write for Summed<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.inner.write(bytes)?;
        self.sum.update(&bytes[..count]);
        self.count += count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
