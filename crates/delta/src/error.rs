//! Why a patch cannot be made or applied.

use std::io;
use std::path::{Path, PathBuf};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// After any error from applying, the cure is to take the whole files.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot use {}: {}", path.display(), explain(cause))]
    File { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Io(io::Error),
    #[error("it is not a Hotwick patch")]
    NotAPatch,
    #[error("the patch was made by a newer Hotwick; update Hotwick")]
    TooNew,
    #[error("the patch is cut short or altered; download it again")]
    Damaged,
    /// The text says which file differs, where that can be told.
    #[error("the patch was made for another old version: {0}")]
    WrongOld(String),
    #[error(
        "the patch is intact, but this build compresses data differently from the one that made \
         it; download the whole files instead"
    )]
    EncoderDiffers,
    #[error("the patch would unpack to {size} bytes, past the limit of {limit}")]
    TooLarge { size: u64, limit: u64 },
    #[error("the patch names {0:?}, which is not a path inside the folder")]
    UnsafePath(String),
    #[error("{}: {reason}", path.display())]
    Unsupported { path: PathBuf, reason: &'static str },
    #[error("there are too many files for one patch; make several")]
    TooManyFiles,
    #[error("{} exists and is not empty", .0.display())]
    Occupied(PathBuf),
    #[error("the patch failed its trial; did a file change while it was being read? ({0})")]
    Unproven(Box<Error>),
}

impl Error {
    /// Names `path` in an I/O error.
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Error {
        |cause| match cause.downcast::<Error>() {
            Ok(error) => error,
            Err(cause) => Error::File {
                path: path.to_owned(),
                cause,
            },
        }
    }
}

/// What went wrong with a file, and the cure.
fn explain(cause: &io::Error) -> String {
    use io::ErrorKind::*;
    let text = match cause.kind() {
        NotFound => "there is no such file or folder; check the path",
        PermissionDenied => "permission is denied; change its permissions or run as its owner",
        StorageFull | QuotaExceeded => "the disk is full; free some space",
        FileTooLarge => "the file is larger than this disk or user may write; use another disk",
        ReadOnlyFilesystem => "the disk is read-only; write somewhere else",
        NotADirectory => "the path takes a file for a folder; check it",
        IsADirectory => "it is a folder; name a file",
        InvalidFilename => "this disk does not allow the name, or one so long; shorten the path",
        AlreadyExists => "this disk takes it for another of the names; use another disk",
        CrossesDevices | ResourceBusy => "it is in use or a mount point; write somewhere else",
        UnexpectedEof => "it shrank while it was being read; try again",
        _ => return cause.to_string(),
    };
    text.to_owned()
}

/// Our errors pass through `Read` and `Write` adapters inside I/O errors.
impl From<Error> for io::Error {
    fn from(error: Error) -> io::Error {
        io::Error::other(error)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        match error.downcast::<Error>() {
            Ok(error) => error,
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Error::Damaged,
            Err(error) => Error::Io(error),
        }
    }
}

/// Fails with [`Error::Damaged`] unless `condition` holds.
#[inline]
pub(crate) fn sound(condition: bool) -> Result<()> {
    if condition {
        Ok(())
    } else {
        Err(Error::Damaged)
    }
}
