//! A file's contents, on disk or in memory.

use crate::error::{Error, Result};
use std::borrow::Cow;
use std::fs::File;
use std::io::{Cursor, Read, Seek, SeekFrom, Write};
use std::path::Path;

#[derive(Clone)]
pub enum Data<'a> {
    File(Cow<'a, Path>),
    Bytes(&'a [u8]),
}

/// A list that may be too long to hold in memory.
pub struct List<'a, T> {
    pub count: usize,
    pub get: &'a dyn Fn(usize) -> Result<T>,
}

pub trait Opened: Read + Seek {}
impl<T: Read + Seek> Opened for T {}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Identity {
    pub size: u64,
    pub hash: blake3::Hash,
}

impl<'a> Data<'a> {
    pub fn open(&self) -> Result<Box<dyn Opened + 'a>> {
        Ok(match self {
            Data::File(path) => Box::new(File::open(path).map_err(Error::at(path))?),
            Data::Bytes(bytes) => Box::new(Cursor::new(*bytes)),
        })
    }

    pub fn identity(&self) -> Result<Identity> {
        let mut hasher = blake3::Hasher::new();
        hasher
            .update_reader(self.open()?)
            .map_err(|cause| self.failure(cause))?;
        Ok(Identity::of(&hasher))
    }

    pub fn copy_to(&self, out: &mut dyn Write, buffer: &mut [u8]) -> Result<()> {
        let mut opened = self.open()?;
        loop {
            match opened.read(buffer).map_err(|cause| self.failure(cause))? {
                0 => return Ok(()),
                count => out.write_all(&buffer[..count])?,
            }
        }
    }

    pub fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.read_opened(&mut *self.open()?, offset, buffer)
    }

    pub fn read_opened(
        &self,
        opened: &mut dyn Opened,
        offset: u64,
        buffer: &mut [u8],
    ) -> Result<()> {
        let read = opened
            .seek(SeekFrom::Start(offset))
            .and_then(|_| opened.read_exact(buffer));
        read.map_err(|cause| self.failure(cause))
    }

    /// What to call it in a message.
    pub fn name(&self) -> String {
        match self {
            Data::File(path) => path.display().to_string(),
            Data::Bytes(_) => "the old data".to_owned(),
        }
    }

    fn failure(&self, cause: std::io::Error) -> Error {
        match self {
            Data::File(path) => Error::at(path)(cause),
            Data::Bytes(_) => cause.into(),
        }
    }
}

impl<'a, T> List<'a, T> {
    pub fn new(count: usize, get: &'a dyn Fn(usize) -> Result<T>) -> Self {
        List { count, get }
    }
}

impl<T> Clone for List<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<'_, T> {}

impl Identity {
    pub fn of(hasher: &blake3::Hasher) -> Identity {
        Identity {
            size: hasher.count(),
            hash: hasher.finalize(),
        }
    }
}
