//! Patches between two folders, with their names.
//!
//! ```text
//! "HWPD"  version:u8  old entries:number  sum of their names' hashes:u64le
//!         length:number  patch from the old listing to the new
//!         length:number  patch of the files  CRC-32:u32le
//! ```

use super::listing::{EXECUTABLE, Entry, Files, Listing, MAX_LISTING};
use super::modes::{Forebears, inherit};
use super::staging::Staging;
use super::{Options, apply_file, settle};
use crate::apply::{self, Job, Target};
use crate::data::{Data, List};
use crate::error::{Error, Result};
use crate::format::envelope;
use crate::scratch::Scratch;
use crate::wire::{Get, Put};
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;

pub const MAGIC: &[u8; 4] = b"HWPD";

/// Writes a patch around that of the files, which `files` writes. Both give their lengths.
pub fn write(
    [old, new]: &[Listing; 2],
    out: &mut dyn Write,
    scratch: Scratch,
    files: impl FnOnce(&mut dyn Write) -> Result<u64>,
) -> Result<u64> {
    let (mut old_names, mut new_names) = (Vec::new(), Vec::new());
    old.write(false, &mut old_names)?;
    new.write(true, &mut new_names)?;
    let (mut head, mut body) = (Vec::new(), scratch.file());
    head.size(old.entries().len());
    head.extend(old.sum_of_names().to_le_bytes());
    head.counted(&crate::diff(&old_names, &new_names)?);
    head.number(files(&mut body)?);
    body.rewind()?;
    envelope::seal(MAGIC, out, |out| {
        Ok(io::copy(&mut head.chain(body), out).map(drop)?)
    })
}

/// Makes the new folder in `staging`.
pub fn apply(old: &Path, patch: &mut dyn Read, staging: &Staging, options: Options) -> Result<()> {
    envelope::open(MAGIC, patch, |patch| {
        let [old_names, new_names] = ["old-listing", "new-listing"].map(|name| staging.path(name));
        check_old(old, patch, &old_names)?;
        let (length, max_size) = (patch.number()?, MAX_LISTING as u64);
        let quiet = Options {
            max_size,
            progress: &|_, _| (),
            ..options
        };
        apply_file(
            &old_names,
            &mut patch.take(length),
            &new_names,
            staging,
            quiet,
        )?;

        let (tree, scratch) = (Tree { old, staging }, staging.scratch());
        let open = |path: &Path| (File::open(path).map(BufReader::new)).map_err(Error::at(path));
        let old_files = Files::read(&mut open(&old_names)?, scratch, |_| Ok(()))?;
        let mut last = String::new();
        tree.make_folder("")?;
        let new_files = Files::read(&mut open(&new_names)?, scratch, |entry| {
            tree.make(entry, &std::mem::replace(&mut last, entry.name.to_owned()))
        })?;

        let made = staging.made();
        let old_file = |place| Ok(Data::File(old.join(old_files.get(place)?.0).into()));
        let new_file = |place| Ok(made.join(new_files.get(place)?.0));
        let job = Job {
            old: List::new(old_files.count(), &old_file),
            target: Target::Files(List::new(new_files.count(), &new_file)),
            scratch,
            max_size: options.max_size,
            progress: options.progress,
        };
        let length = patch.number()?;
        apply::apply(&mut patch.take(length), job)?;
        (0..new_files.count()).try_for_each(|place| {
            let (name, kind) = new_files.get(place)?;
            settle(&made.join(&name), staging)?;
            tree.inherit(&name, kind == EXECUTABLE)
        })
    })
}

/// Checks the names in the old folder, and writes its listing to `out`.
fn check_old(old: &Path, patch: &mut dyn Read, out: &Path) -> Result<()> {
    let listing = Listing::of(old)?;
    listing.check_names(old, patch.number()?, u64::from_le_bytes(patch.array()?))?;
    let written = File::create(out).map(BufWriter::new).and_then(|mut file| {
        listing.write(false, &mut file)?;
        file.flush()
    });
    written.map_err(Error::at(out))
}

/// The new folder as it is being made.
struct Tree<'a> {
    old: &'a Path,
    staging: &'a Staging,
}

impl Tree<'_> {
    /// Makes an entry, empty, with those of its folders that the `last` one did not need.
    fn make(&self, entry: Entry, last: &str) -> Result<()> {
        for (end, _) in entry.name.match_indices('/') {
            if !last.starts_with(&entry.name[..=end]) {
                self.make_folder(&entry.name[..end])?;
            }
        }
        if !entry.is_file() {
            return self.make_folder(entry.name);
        }
        // Creating each file now finds names that this disk takes to be the same.
        let path = self.staging.made().join(entry.name);
        File::create_new(&path).map(drop).map_err(Error::at(&path))
    }

    fn make_folder(&self, name: &str) -> Result<()> {
        let path = self.staging.made().join(name);
        fs::create_dir_all(&path).map_err(Error::at(&path))?;
        self.inherit(name, false)
    }

    fn inherit(&self, name: &str, executable: bool) -> Result<()> {
        let forebears = Forebears {
            replaced: &self.staging.destination.join(name),
            old: Some(&self.old.join(name)),
        };
        inherit(&self.staging.made().join(name), forebears, executable)
    }
}
