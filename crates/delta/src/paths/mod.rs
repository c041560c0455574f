//! Patches between paths: two files, or two folders with their names.
//!
//! ```text
//! "HWPD"  version:u8  old entries:number  sum of their names' hashes:u64le
//!         length:number  patch from the old listing to the new
//!         length:number  patch of the files  CRC-32:u32le
//! ```

mod listing;

use crate::Progress;
use crate::apply::{self, Scratch, Target};
use crate::data::Data;
use crate::error::{Error, Result};
use crate::format::{self, envelope};
use crate::make::{self, Checks, Named};
use crate::wire::{Get, Put};
use listing::{
    Entry, FILE, MAX_LISTING, check_names, file_paths, kind_of, list, listing, make_folders, parse,
    set_executable, sum_of_names, unsupported,
};
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

/// What [`diff_paths`] wrote.
#[derive(Debug)]
pub struct Summary {
    /// The patch's length in bytes.
    pub size: u64,
    /// The new files that the patch has to carry data for, costliest first.
    pub files: Vec<Cost>,
}

#[derive(Debug)]
pub struct Cost {
    pub name: String,
    /// Its share of the patch.
    pub cost: u64,
    /// Its own size.
    pub size: u64,
}

/// How [`apply_paths`] works.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// The most bytes that the new files can have together.
    pub max_size: u64,
    /// Whether to replace a folder that is not empty. A file is always replaced.
    pub replace: bool,
    pub progress: Progress<'a>,
}

/// Writes a proven patch between two files or two folders.
pub fn diff_paths(old: &Path, new: &Path, patch: &Path, progress: Progress) -> Result<Summary> {
    let folders = is_folder(old)?;
    if is_folder(new)? != folders {
        return Err(unsupported(
            new,
            "the old and the new must both be files or both be folders",
        ));
    }
    let list = |root: &Path| match folders {
        true => list(root),
        false => Ok(vec![Entry {
            name: root
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into(),
            kind: FILE,
        }]),
    };
    let (old_entries, new_entries) = (list(old)?, list(new)?);
    let paths = |root: &Path, entries| {
        if folders {
            file_paths(root, entries)
        } else {
            vec![root.to_owned()]
        }
    };
    let (old_paths, new_paths) = (
        paths(old, old_entries.clone()),
        paths(new, new_entries.clone()),
    );
    let (old_files, new_files) = (
        named(&old_entries, &old_paths),
        named(&new_entries, &new_paths),
    );

    let staging = Staging::beside(patch)?;
    let mut out = BufWriter::new(File::create(staging.made()).map_err(Error::at(patch))?);
    let mut costs = Vec::new();
    let mut files = |out: &mut dyn Write| -> Result<u64> {
        let report = make::diff(
            &old_files,
            &new_files,
            Checks::All,
            out,
            Scratch(Some(staging.0.path())),
            progress,
        )?;
        costs = report.costs;
        Ok(report.size)
    };
    let size = match folders {
        false => files(&mut out)?,
        true => envelope::seal(MAGIC, &mut out, |out| {
            let names = listing(&new_entries, true);
            if names.len() > MAX_LISTING {
                return Err(unsupported(
                    new,
                    "its paths add up to more than 16 MiB; patch its folders apart",
                ));
            }
            let mut head = Vec::new();
            head.size(old_entries.len());
            head.extend(sum_of_names(&old_entries).to_le_bytes());
            head.counted(&crate::diff(&listing(&old_entries, false), &names)?);
            let mut body = Scratch(Some(staging.0.path())).file();
            head.number(files(&mut body)?);
            body.rewind()?;
            Ok(io::copy(&mut head.chain(body), out).map(drop)?)
        })?,
    };
    out.flush().map_err(Error::at(patch))?;
    drop(out);

    let mut files = Vec::new();
    for ((file, path), cost) in new_files
        .iter()
        .zip(&new_paths)
        .zip(costs)
        .filter(|(_, cost)| *cost > 0)
    {
        let size = fs::metadata(path).map_err(Error::at(path))?.len();
        files.push(Cost {
            name: file.name.to_owned(),
            cost,
            size,
        });
    }
    files.sort_by_key(|file| std::cmp::Reverse(file.cost));
    fs::rename(staging.made(), patch).map_err(Error::at(patch))?;
    Ok(Summary { size, files })
}

/// Applies a patch from [`diff_paths`]. `new` is touched only once all of it is made and checked.
pub fn apply_paths(old: &Path, patch: &Path, new: &Path, options: Options) -> Result<()> {
    let mut input = File::open(patch).map_err(Error::at(patch))?;
    let mut magic = Vec::new();
    (&input)
        .take(4)
        .read_to_end(&mut magic)
        .and_then(|_| input.rewind())
        .map_err(Error::at(patch))?;
    let folders = is_folder(old)?;
    if magic == if folders { format::MAGIC } else { MAGIC } {
        let (is, wanted) = if folders {
            ("folder", "file")
        } else {
            ("file", "folder")
        };
        return Err(Error::WrongOld(format!(
            "{} is a {is}, and the patch is for a {wanted}",
            old.display()
        )));
    }
    let occupied = fs::read_dir(new).is_ok_and(|mut entries| entries.next().is_some());
    if folders && occupied && !options.replace {
        return Err(Error::Occupied(new.to_owned()));
    }

    let staging = Staging::beside(new)?;
    let (made, replacing) = (staging.made(), occupied || new.is_file());
    let apply = |patch: &mut dyn Read, old: &[PathBuf], new: &[PathBuf]| -> Result<()> {
        let old: Vec<_> = old.iter().map(|path| Data::File(path)).collect();
        let Options {
            max_size, progress, ..
        } = options;
        let scratch = Scratch(Some(staging.0.path()));
        apply::apply(
            patch,
            apply::Job {
                old: &old,
                target: Target::Files(new),
                scratch,
                max_size,
                progress,
            },
        )?;
        // What is replaced must not be lost to a power cut before its replacement is on the disk.
        for path in new.iter().filter(|_| replacing) {
            let file = File::options().write(true).open(path);
            file.and_then(|file| file.sync_all())
                .map_err(Error::at(path))?;
        }
        Ok(())
    };
    if !folders {
        apply(&mut input, &[old.to_owned()], std::slice::from_ref(&made))?;
        set_executable(&made, kind_of(&fs::metadata(old).map_err(Error::at(old))?))?;
        return fs::rename(&made, new).map_err(Error::at(new));
    }

    envelope::open(MAGIC, &mut input, |patch| {
        let old_entries = list(old)?;
        check_names(
            old,
            &old_entries,
            patch.number()?,
            u64::from_le_bytes(patch.array()?),
        )?;
        // With many files these lists are most of the memory, so each is dropped once it is used.
        let old_listing = listing(&old_entries, false);
        let old_paths = file_paths(old, old_entries);
        let names = crate::apply_within(
            &old_listing,
            &patch.counted(MAX_LISTING)?,
            MAX_LISTING as u64,
        )?;
        drop(old_listing);
        let entries = parse(&names)?;
        drop(names);
        make_folders(&made, &entries)?;
        let kinds: Vec<_> = entries
            .iter()
            .filter(|entry| entry.is_file())
            .map(|entry| entry.kind)
            .collect();
        let new_paths = file_paths(&made, entries);
        let length = patch.number()?;
        apply(&mut patch.take(length), &old_paths, &new_paths)?;
        new_paths
            .iter()
            .zip(kinds)
            .try_for_each(|(path, kind)| set_executable(path, kind))
    })?;
    staging.swap_in(new)
}

const MAGIC: &[u8; 4] = b"HWPD";

/// A folder beside a destination, so that what is made in it can be renamed into place.
struct Staging(tempfile::TempDir);

impl Staging {
    fn beside(path: &Path) -> Result<Staging> {
        let parent = std::path::absolute(path)
            .map_err(Error::at(path))?
            .with_file_name("");
        let folder = tempfile::Builder::new()
            .prefix(".hotwick-")
            .tempdir_in(&parent);
        // The error would name the random folder, which means nothing to the user.
        folder
            .map(Staging)
            .map_err(|cause| Error::at(&parent)(cause.kind().into()))
    }

    fn made(&self) -> PathBuf {
        self.0.path().join("new")
    }

    /// Replaces a folder. A rename cannot do that, so the old one steps aside first.
    fn swap_in(mut self, path: &Path) -> Result<()> {
        let aside = self.0.path().join("old");
        let replacing = path.is_dir();
        if replacing {
            fs::rename(path, &aside).map_err(Error::at(path))?;
        }
        let renamed = fs::rename(self.made(), path).map_err(Error::at(path));
        if renamed.is_err() && replacing && fs::rename(&aside, path).is_err() {
            self.0.disable_cleanup(true);
        }
        renamed
    }
}

fn is_folder(path: &Path) -> Result<bool> {
    Ok(fs::metadata(path).map_err(Error::at(path))?.is_dir())
}

fn named<'a>(entries: &'a [Entry], paths: &'a [PathBuf]) -> Vec<Named<'a>> {
    let files = entries.iter().filter(|entry| entry.is_file()).zip(paths);
    files
        .map(|(entry, path)| Named {
            name: &entry.name,
            data: Data::File(path),
        })
        .collect()
}
