//! Makes a file or folder out of sight, and puts it in place once it is whole.

use super::modes::keep_private;
use super::{is_folder, unsupported};
use crate::error::{Error, Result};
use crate::scratch::Scratch;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// A folder beside a destination, so that what is made in it can be renamed into place.
pub struct Staging {
    folder: tempfile::TempDir,
    /// With every link followed, so that a link stays one and what it leads to is replaced.
    pub destination: PathBuf,
    pub replacing: bool,
}

impl Staging {
    /// `folder` says whether a folder or a file is to be made.
    pub fn beside(path: &Path, folder: bool) -> Result<Staging> {
        let (destination, replacing) = (resolve(path, folder)?, path.exists());
        let Some(parent) = destination.parent() else {
            return Err(unsupported(path, "it is the root; name a folder in it"));
        };
        let mut builder = tempfile::Builder::new();
        keep_private(&mut builder);
        let made = builder.prefix(".hotwick-").tempdir_in(parent);
        Ok(Staging {
            // The error would name the random folder, which means nothing to the user.
            folder: made.map_err(|cause| Error::at(parent)(cause.kind().into()))?,
            destination,
            replacing,
        })
    }

    pub fn made(&self) -> PathBuf {
        self.path("new")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn scratch(&self) -> Scratch<'_> {
        Scratch(Some(self.folder.path()))
    }

    /// Makes an error speak of `shown`, the destination as the user gave it.
    pub fn explain(&self, error: Error, shown: &Path) -> Error {
        match error {
            Error::File { path, cause } if path.starts_with(self.folder.path()) => {
                let within = path.strip_prefix(self.made()).unwrap_or(Path::new(""));
                let path = shown.iter().chain(within).collect();
                Error::File { path, cause }
            }
            Error::Io(cause) => Error::at(shown)(cause),
            Error::Unproven(error) if matches!(*error, Error::File { .. }) => {
                self.explain(*error, shown)
            }
            error => error,
        }
    }

    /// Puts what was made in place. A rename cannot replace a folder, so that steps aside first.
    pub fn finish(mut self) -> Result<()> {
        let (made, aside, path) = (self.made(), self.path("old"), &self.destination);
        if !path.is_dir() {
            return fs::rename(made, path).map_err(Error::at(path));
        }
        // Whoever works in the folder would be left in a deleted one, so only its contents move.
        let here = fs::canonicalize(".").is_ok_and(|here| here == *path);
        let shift = |from: &Path, to: &Path| match here {
            true => move_contents(from, to),
            false => fs::rename(from, to),
        };
        let mut shifted = shift(path, &aside);
        let mut restored = Ok(());
        if shifted.is_ok() {
            shifted = shift(&made, path);
            if shifted.is_err() && here {
                restored = shift(path, &made);
            }
        }
        if shifted.is_err() && aside.exists() {
            restored = restored.and_then(|()| shift(&aside, path));
            self.folder.disable_cleanup(restored.is_err());
        }
        shifted.map_err(Error::at(path))
    }
}

fn resolve(path: &Path, folder: bool) -> Result<PathBuf> {
    let refuse = |reason| Err(unsupported(path, reason));
    let bare: PathBuf = path.components().collect();
    let has_slash = (path.as_os_str().to_string_lossy()).ends_with(std::path::is_separator);
    let exists = bare.try_exists().map_err(Error::at(path))?;
    let names_folder = exists && is_folder(&bare)?;
    if !folder && (names_folder || has_slash) {
        return refuse("it names a folder, and a file is to be written; name a file");
    }
    if folder && exists && !names_folder {
        return refuse("it is a file, and a folder is to be written; name a folder");
    }
    if exists {
        return fs::canonicalize(bare).map_err(Error::at(path));
    }
    if bare.is_symlink() {
        return refuse("it is a link that leads nowhere; remove it, or name its target");
    }
    std::path::absolute(bare).map_err(Error::at(path))
}

fn move_contents(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    // Some systems skip entries while others are being removed, so this goes on until none is left.
    while fs::read_dir(from)?.next().is_some() {
        for child in fs::read_dir(from)? {
            let name = child?.file_name();
            fs::rename(from.join(&name), to.join(name))?;
        }
    }
    Ok(())
}
