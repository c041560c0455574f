//! Takes files out of a pack as it arrives.

use crate::error::{At, Result};
use crate::format::Object;
use crate::pack::decoder;
use crate::source::Downloads;
use std::fs::File;
use std::io::{BufRead, Write};
use std::path::PathBuf;

/// One file to take out of a pack.
pub struct Part<'a> {
    pub offset: u64,
    pub size: u64,
    /// Its hash, or the first bytes of it.
    pub hash: &'a [u8],
    pub path: PathBuf,
}

/// Downloads `pack` and writes `parts`, which are in order of offset and whose folders exist.
pub fn unpack<'a>(
    downloads: &Downloads,
    pack: &Object,
    parts: impl IntoIterator<Item = Part<'a>>,
    arrived: &dyn Fn(u64),
) -> Result<()> {
    let damaged = || downloads.damaged(pack);
    downloads.stream(pack, arrived, |body| {
        let mut unpacked = decoder(body).map_err(|_| damaged())?;
        let mut next = |mut left: u64, take: &mut dyn FnMut(&[u8]) -> Result<()>| {
            while left > 0 {
                let ready = unpacked.fill_buf().map_err(|_| damaged())?;
                let length = left.min(ready.len() as u64) as usize;
                if length == 0 {
                    return Err(damaged());
                }
                take(&ready[..length])?;
                unpacked.consume(length);
                left -= length as u64;
            }
            Ok(())
        };
        let mut position = 0;
        for part in parts {
            let gap = part.offset.checked_sub(position).ok_or_else(damaged)?;
            next(gap, &mut |_| Ok(()))?;
            let mut file = File::create(&part.path).at("create", &part.path)?;
            let mut hasher = blake3::Hasher::new();
            next(part.size, &mut |bytes| {
                hasher.update(bytes);
                file.write_all(bytes).at("write", &part.path)
            })?;
            if !hasher.finalize().as_bytes().starts_with(part.hash) {
                return Err(damaged());
            }
            position = part.offset + part.size;
        }
        Ok(())
    })
}
