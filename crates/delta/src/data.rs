//! A file's contents, on disk or in memory.

use crate::error::{Error, Result};
use std::fs::File;
use std::io::{Cursor, Read, Seek, SeekFrom};
use std::path::Path;

#[derive(Clone, Copy)]
pub enum Data<'a> {
    File(&'a Path),
    Bytes(&'a [u8]),
}

pub trait Opened: Read + Seek {}
impl<T: Read + Seek> Opened for T {}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Identity {
    pub size: u64,
    pub hash: blake3::Hash,
}

impl<'a> Data<'a> {
    pub fn open(self) -> Result<Box<dyn Opened + 'a>> {
        Ok(match self {
            Data::File(path) => Box::new(File::open(path).map_err(Error::at(path))?),
            Data::Bytes(bytes) => Box::new(Cursor::new(bytes)),
        })
    }

    pub fn identity(self) -> Result<Identity> {
        let mut hasher = blake3::Hasher::new();
        hasher
            .update_reader(self.open()?)
            .map_err(|cause| self.failure(cause))?;
        Ok(Identity::of(&hasher))
    }

    pub fn read_at(self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.read_opened(&mut *self.open()?, offset, buffer)
    }

    pub fn read_opened(
        self,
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
    pub fn name(self) -> String {
        match self {
            Data::File(path) => path.display().to_string(),
            Data::Bytes(_) => "the old data".to_owned(),
        }
    }

    fn failure(self, cause: std::io::Error) -> Error {
        match self {
            Data::File(path) => Error::at(path)(cause),
            Data::Bytes(_) => cause.into(),
        }
    }
}

impl Identity {
    pub fn of(hasher: &blake3::Hasher) -> Identity {
        Identity {
            size: hasher.count(),
            hash: hasher.finalize(),
        }
    }
}
