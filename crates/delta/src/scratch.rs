//! Temporary storage that takes the same little memory however much it holds.

use crate::error::{Error, Result, sound};
use std::cell::RefCell;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use tempfile::SpooledTempFile;

/// The folder for temporary files, or none to keep them in memory.
#[derive(Clone, Copy)]
pub struct Scratch<'a>(pub Option<&'a Path>);

/// A nameless file. Its errors name its folder.
pub struct ScratchFile<'a> {
    file: SpooledTempFile,
    scratch: Scratch<'a>,
}

/// Bytes that are added at the end and read anywhere, even in turns.
pub struct Spool<'a>(RefCell<Spooled<'a>>);

/// A list of records of `N` numbers.
pub struct Shelf<'a, const N: usize>(Spool<'a>);

/// The pages of some files that were read last, which spare small reads a call to the system.
pub struct Pages(Vec<Page>);

struct Spooled<'a> {
    file: ScratchFile<'a>,
    /// The size of the file, which holds only whole pages. The rest is in `tail`.
    saved: u64,
    tail: Vec<u8>,
    pages: Pages,
}

#[derive(Clone, Default)]
struct Page {
    /// Which file it is from, and where.
    source: (usize, u64),
    bytes: Vec<u8>,
}

const PAGE: usize = 2048;
const MAX_TAIL: usize = 64 << 10;

impl<'a> Scratch<'a> {
    pub fn file(self) -> ScratchFile<'a> {
        const IN_MEMORY: usize = 256 << 10;
        let file = match self.0 {
            Some(folder) => tempfile::spooled_tempfile_in(IN_MEMORY, folder),
            None => tempfile::spooled_tempfile(usize::MAX),
        };
        ScratchFile {
            file,
            scratch: self,
        }
    }

    /// `cache` is how many bytes of it to keep at hand.
    pub fn spool(self, cache: usize) -> Spool<'a> {
        Spool(RefCell::new(Spooled {
            file: self.file(),
            saved: 0,
            tail: Vec::new(),
            pages: Pages::new(cache),
        }))
    }

    pub fn shelf<const N: usize>(self) -> Shelf<'a, N> {
        const CACHE: usize = 256 << 10;
        Shelf(self.spool(CACHE))
    }

    fn named(self, cause: io::Error) -> io::Error {
        match self.0 {
            Some(folder) => Error::at(folder)(cause).into(),
            None => cause,
        }
    }
}

impl Spool<'_> {
    pub fn size(&self) -> u64 {
        let spooled = self.0.borrow();
        spooled.saved + spooled.tail.len() as u64
    }

    pub fn add(&self, bytes: &[u8]) -> Result<()> {
        let spooled = &mut *self.0.borrow_mut();
        for chunk in bytes.chunks(MAX_TAIL) {
            spooled.tail.extend_from_slice(chunk);
            if spooled.tail.len() >= MAX_TAIL {
                spooled.file.seek(SeekFrom::Start(spooled.saved))?;
                spooled.file.write_all(&spooled.tail[..MAX_TAIL])?;
                spooled.tail.drain(..MAX_TAIL);
                spooled.saved += MAX_TAIL as u64;
            }
        }
        Ok(())
    }

    pub fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        sound(offset.saturating_add(buffer.len() as u64) <= self.size())?;
        let Spooled {
            file,
            saved,
            tail,
            pages,
        } = &mut *self.0.borrow_mut();
        let early = saved.saturating_sub(offset).min(buffer.len() as u64);
        let (early, late) = buffer.split_at_mut(early as usize);
        late.copy_from_slice(&tail[offset.saturating_sub(*saved) as usize..][..late.len()]);
        pages.read(0, *saved, offset, early, |offset, buffer| {
            file.seek(SeekFrom::Start(offset))?;
            Ok(file.read_exact(buffer)?)
        })
    }
}

impl<const N: usize> Shelf<'_, N> {
    const RECORD: u64 = size_of::<[u64; N]>() as u64;

    pub fn count(&self) -> usize {
        (self.0.size() / Self::RECORD) as usize
    }

    pub fn push(&self, record: [u64; N]) -> Result<()> {
        self.0.add(record.map(u64::to_le_bytes).as_flattened())
    }

    pub fn get(&self, place: usize) -> Result<[u64; N]> {
        let mut record = [[0; _]; N];
        self.0
            .read_at(place as u64 * Self::RECORD, record.as_flattened_mut())?;
        Ok(record.map(u64::from_le_bytes))
    }
}

impl Pages {
    pub fn new(size: usize) -> Pages {
        Pages(vec![Page::default(); size.div_ceil(PAGE)])
    }

    /// Fills `buffer` from `offset` in the file numbered `file`, which has `size` bytes and which
    /// `fetch` reads.
    pub fn read(
        &mut self,
        file: usize,
        size: u64,
        mut offset: u64,
        mut buffer: &mut [u8],
        mut fetch: impl FnMut(u64, &mut [u8]) -> Result<()>,
    ) -> Result<()> {
        /// Keeps the first pages of neighbouring files from pushing each other out.
        const SPREAD: usize = 67;
        if buffer.len() >= PAGE {
            return fetch(offset, buffer);
        }
        while !buffer.is_empty() {
            let (number, within) = (offset / PAGE as u64, offset as usize % PAGE);
            let slot = (number as usize).wrapping_add(file.wrapping_mul(SPREAD)) % self.0.len();
            let (page, start) = (&mut self.0[slot], offset - within as u64);
            if page.bytes.is_empty() || page.source != (file, start) {
                let mut bytes = std::mem::take(&mut page.bytes);
                bytes.resize((size - start).min(PAGE as u64) as usize, 0);
                fetch(start, &mut bytes)?;
                (page.source, page.bytes) = ((file, start), bytes);
            }
            let part;
            (part, buffer) = buffer.split_at_mut(buffer.len().min(PAGE - within));
            part.copy_from_slice(&page.bytes[within..][..part.len()]);
            offset += part.len() as u64;
        }
        Ok(())
    }
}

impl Write for &Spool<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.add(bytes)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for ScratchFile<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.file.read(buffer);
        read.map_err(|cause| self.scratch.named(cause))
    }
}

impl Write for ScratchFile<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes);
        written.map_err(|cause| self.scratch.named(cause))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for ScratchFile<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
