//! Packs: whole files, end to end, in one zstd frame.
//!
//! Small files share a pack, so that they share a request and a compression window. The manifest
//! says where each one starts; the pack itself has no header.

use std::io::{self, BufRead, BufReader, Read, Write};

/// A 4 MiB window, which bounds what each of the updater's downloads holds in memory.
const WINDOW_LOG: u32 = 22;
const BUFFER: usize = 128 << 10;

/// Reads files out of a pack, in order of offset.
pub struct Unpacker<R: Read> {
    /// Limited to the file last asked for.
    bytes: io::Take<Decoder<R>>,
    /// Where that file ends.
    end: u64,
}

type Decoder<R> = BufReader<zstd::Decoder<'static, BufReader<R>>>;

impl<R: Read> Unpacker<R> {
    pub fn new(pack: R) -> io::Result<Unpacker<R>> {
        let bytes = decoder(pack)?.take(0);
        Ok(Unpacker { bytes, end: 0 })
    }

    /// If the pack ends early, so does the file.
    pub fn file(&mut self, offset: u64, size: u64) -> io::Result<impl BufRead + '_> {
        let gap = offset.checked_sub(self.end - self.bytes.limit());
        self.bytes.set_limit(gap.ok_or(io::ErrorKind::InvalidData)?);
        if self.bytes.limit() > 0 {
            io::copy(&mut self.bytes, &mut io::sink())?;
        }
        self.bytes.set_limit(size);
        self.end = offset.saturating_add(size);
        Ok(&mut self.bytes)
    }
}

/// Compresses exactly `size` bytes.
pub fn encoder<W: Write>(to: W, size: u64, level: i32) -> io::Result<zstd::Encoder<'static, W>> {
    let mut encoder = zstd::Encoder::new(to, level)?;
    encoder.window_log(WINDOW_LOG)?;
    encoder.set_pledged_src_size(Some(size))?;
    Ok(encoder)
}

pub fn decoder<R: Read>(from: R) -> io::Result<Decoder<R>> {
    let mut decoder = zstd::Decoder::new(from)?;
    decoder.window_log_max(WINDOW_LOG)?;
    Ok(BufReader::with_capacity(BUFFER, decoder))
}
