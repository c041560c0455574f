//! Patches between paths: two files, or two folders with their names.

mod folder;
mod listing;
mod modes;
mod staging;

use crate::apply::{self, Job, Target};
use crate::data::{Data, List};
use crate::error::{Error, Result};
use crate::format;
use crate::make::{self, Checks, Named};
use crate::{Aim, Progress};
use listing::Listing;
use modes::{Forebears, inherit, is_executable};
use staging::Staging;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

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
    diff_paths_for(Aim::Size, old, new, patch, progress)
}

/// [`diff_paths`] with a choice of aim.
pub fn diff_paths_for(
    aim: Aim,
    old: &Path,
    new: &Path,
    patch: &Path,
    progress: Progress,
) -> Result<Summary> {
    let folders = is_folder(old)?;
    if is_folder(new)? != folders {
        return Err(unsupported(
            new,
            "the old and the new must both be files or both be folders",
        ));
    }
    let staging = Staging::beside(patch, false)?;
    let listings = match folders {
        true => Some([Listing::of(old)?, Listing::of(new)?]),
        false => None,
    };
    let summary = write_patch([old, new], listings.as_ref(), &staging, aim, progress)
        .map_err(|error| staging.explain(error, patch))?;
    staging.finish()?;
    Ok(summary)
}

/// Applies a patch from [`diff_paths`]. `new` is touched only once all of it is made and checked.
pub fn apply_paths(old: &Path, patch: &Path, new: &Path, options: Options) -> Result<()> {
    let mut input = Patch(File::open(patch).map_err(Error::at(patch))?, patch);
    let mut magic = Vec::new();
    (input.by_ref().take(format::MAGIC.len() as u64)).read_to_end(&mut magic)?;
    let folders = is_folder(old)?;
    let (is, other, others_magic) = match folders {
        true => ("folder", "file", format::MAGIC),
        false => ("file", "folder", folder::MAGIC),
    };
    if magic == others_magic {
        let text = format!(
            "{} is a {is}, and the patch is for a {other}",
            old.display()
        );
        return Err(Error::WrongOld(text));
    }
    let staging = Staging::beside(new, folders)?;
    let occupied = fs::read_dir(new).is_ok_and(|mut entries| entries.next().is_some());
    if occupied && !options.replace {
        return Err(Error::Occupied(new.to_owned()));
    }

    let (input, made) = (&mut magic.chain(input), staging.made());
    let applied = match folders {
        true => folder::apply(old, input, &staging, options),
        false => apply_file(old, input, &made, &staging, options).and_then(|()| {
            let forebears = Forebears {
                replaced: &staging.destination,
                old: Some(old),
            };
            let executable = is_executable(&fs::metadata(old).map_err(Error::at(old))?);
            settle(&made, &staging)?;
            inherit(&made, forebears, executable)
        }),
    };
    applied.map_err(|error| staging.explain(error, new))?;
    staging.finish()
}

/// A patch's file, or a pipe, whose errors name it.
struct Patch<'a>(File, &'a Path);

impl Read for Patch<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(self.0.read(buffer).map_err(Error::at(self.1))?)
    }
}

fn write_patch(
    roots: [&Path; 2],
    listings: Option<&[Listing; 2]>,
    staging: &Staging,
    aim: Aim,
    progress: Progress,
) -> Result<Summary> {
    let only_names = roots.map(|root| root.file_name().unwrap_or_default().to_string_lossy());
    let [old, new] = [0, 1].map(|side| match listings {
        Some(listings) => files_in(roots[side], &listings[side]),
        None => vec![Named {
            name: &only_names[side],
            data: Data::File(roots[side].into()),
        }],
    });
    let (made, scratch, mut files) = (staging.made(), staging.scratch(), Vec::new());
    let mut out = BufWriter::new(File::create(&made)?);
    let mut write_files = |out: &mut dyn Write| {
        let made = make::diff(&old, &new, (Checks::All, aim), out, scratch, progress)?;
        let each = new.iter().zip(made.report.costs).zip(made.sizes);
        files.extend(each.map(|((file, cost), size)| Cost {
            name: file.name.to_owned(),
            cost,
            size,
        }));
        Ok(made.report.size)
    };
    let size = match listings {
        Some(listings) => folder::write(listings, &mut out, scratch, write_files)?,
        None => write_files(&mut out)?,
    };
    out.flush()?;
    let forebears = Forebears {
        replaced: &staging.destination,
        old: None,
    };
    inherit(&made, forebears, false)?;
    files.retain(|file| file.cost > 0);
    files.sort_by_key(|file| std::cmp::Reverse(file.cost));
    Ok(Summary { size, files })
}

fn files_in<'a>(root: &Path, listing: &'a Listing) -> Vec<Named<'a>> {
    let files = listing.entries().filter(|entry| entry.is_file());
    let named = files.map(|entry| Named {
        name: entry.name,
        data: Data::File(root.join(entry.name).into()),
    });
    named.collect()
}

fn apply_file(
    old: &Path,
    patch: &mut dyn Read,
    new: &Path,
    staging: &Staging,
    options: Options,
) -> Result<()> {
    let (old, new) = (|_| Ok(Data::File(old.into())), |_| Ok(new.to_owned()));
    let job = Job {
        old: List::new(1, &old),
        target: Target::Files(List::new(1, &new)),
        scratch: staging.scratch(),
        max_size: options.max_size,
        progress: options.progress,
    };
    apply::apply(patch, job)
}

/// What is replaced must not be lost to a power cut before its replacement is on the disk.
fn settle(made: &Path, staging: &Staging) -> Result<()> {
    if !staging.replacing {
        return Ok(());
    }
    let file = File::options().write(true).open(made);
    (file.and_then(|file| file.sync_all())).map_err(Error::at(made))
}

/// Fails for anything but a folder or a plain file.
fn is_folder(path: &Path) -> Result<bool> {
    match fs::metadata(path).map_err(Error::at(path))? {
        about if about.is_dir() || about.is_file() => Ok(about.is_dir()),
        _ => Err(unsupported(
            path,
            "it is a pipe, a socket or a device; name a plain file or a folder",
        )),
    }
}

fn unsupported(path: &Path, reason: &'static str) -> Error {
    Error::Unsupported {
        path: path.to_owned(),
        reason,
    }
}
