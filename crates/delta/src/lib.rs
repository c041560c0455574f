//! Old bytes and new bytes to a patch.
//!
//! [`diff`] and [`apply`] work in memory. [`diff_files`] and [`apply_files`] turn a list of old
//! files into a list of new ones; such a patch holds no names, only places in the two lists.
//! [`diff_paths`] and [`apply_paths`] add the names, for two files or two folders.
//!
//! Compressed data changes everywhere when its contents change anywhere. So `make` finds the
//! compressed streams on both sides and compares their plain bytes, and `apply` compresses them
//! again with the encoders in `packing`, which give the original bytes exactly.

mod apply;
mod buffers;
mod data;
mod error;
mod format;
mod make;
mod packing;
mod paths;
pub mod pixels;
mod scratch;
mod wire;

pub use error::{Error, Result};
pub use paths::{Cost, Options, Summary, apply_paths, diff_paths, diff_paths_for};

use apply::{Job, Target};
use data::{Data, List};
use make::{Checks, Named};
use scratch::Scratch;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

/// A file to compare. Matching is by content; the name only suggests where to look first.
#[derive(Clone, Debug)]
pub struct Input {
    pub name: String,
    pub path: PathBuf,
}

/// What [`diff_files`] wrote.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// The patch's length in bytes.
    pub size: u64,
    /// The share of `size` that each new file causes, in the order of the new files. What is left
    /// of `size` is the patch's header.
    pub costs: Vec<u64>,
    /// The places in the old list of the files that applying reads, ascending.
    pub old_used: Vec<usize>,
}

/// What [`diff_paths_for`] puts first for data that is not in a container. Patches are about a tenth
/// larger at [`Aim::Speed`], and several times quicker to make. The other functions aim for size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Speed,
    Size,
}

/// Called from any thread with the work done so far and the whole, in the same arbitrary unit.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

/// Makes a patch that turns `old` into `new`, and proves it by applying it.
pub fn diff(old: &[u8], new: &[u8]) -> Result<Vec<u8>> {
    let [old, new] = [old, new].map(|bytes| {
        [Named {
            name: "",
            data: Data::Bytes(bytes),
        }]
    });
    let mut patch = Vec::new();
    make::diff(
        &old,
        &new,
        (Checks::All, Aim::Size),
        &mut patch,
        Scratch(None),
        &|_, _| (),
    )?;
    Ok(patch)
}

/// Rebuilds what [`diff`] was given as `new`, or fails: it never returns other bytes.
/// A result of more than a gibibyte is refused.
pub fn apply(old: &[u8], patch: &[u8]) -> Result<Vec<u8>> {
    const MAX_SIZE: u64 = 1 << 30;
    apply_within(old, patch, MAX_SIZE)
}

/// [`apply`] for a caller that knows the most bytes that the result can have.
pub fn apply_within(old: &[u8], mut patch: &[u8], max_size: u64) -> Result<Vec<u8>> {
    let mut new = Vec::new();
    apply::apply(
        &mut patch,
        Job {
            old: List::new(1, &|_| Ok(Data::Bytes(old))),
            target: Target::Bytes(&mut new),
            scratch: Scratch(None),
            max_size,
            progress: &|_, _| (),
        },
    )?;
    Ok(new)
}

/// Writes one patch that makes every `new` file out of the `old` files, and proves it.
///
/// Every old file is read, and held in memory unless a new file equals it. So leave out those that
/// are unlikely to help, such as the unchanged files of a large release.
/// Uses all cores. Nothing is written unless the proof holds.
pub fn diff_files(
    old: &[Input],
    new: &[Input],
    patch: &mut dyn Write,
    progress: Progress,
) -> Result<Report> {
    let [old, new] = [old, new].map(|inputs| {
        let named = inputs.iter().map(|input| Named {
            name: &input.name,
            data: Data::File(input.path.as_path().into()),
        });
        named.collect::<Vec<_>>()
    });
    make::diff(
        &old,
        &new,
        (Checks::Used, Aim::Size),
        patch,
        Scratch(Some(&std::env::temp_dir())),
        progress,
    )
    .map(|made| made.report)
}

/// Where [`apply_files`] reads and writes.
#[derive(Clone, Copy)]
pub struct Apply<'a> {
    /// The list that [`diff_files`] was given, in the same order. Only the files in
    /// [`Report::old_used`] have to exist.
    pub old: &'a [PathBuf],
    /// Where to create each new file, in folders that exist. After an error they hold anything,
    /// so give staging paths and rename them afterwards.
    pub new: &'a [PathBuf],
    /// A folder on a real disk for nameless temporary files, such as unpacked old containers.
    pub scratch: &'a Path,
    /// The most bytes that the new files can have together. A patch that claims more is refused.
    pub max_size: u64,
    pub progress: Progress<'a>,
}

/// Applies a patch from [`diff_files`] as it is read, in at most 64 MiB of memory.
pub fn apply_files(patch: &mut dyn Read, job: Apply) -> Result<()> {
    let old = |place: usize| Ok(Data::File(job.old[place].as_path().into()));
    let new = |place: usize| Ok(job.new[place].clone());
    apply::apply(
        patch,
        Job {
            old: List::new(job.old.len(), &old),
            target: Target::Files(List::new(job.new.len(), &new)),
            scratch: Scratch(Some(job.scratch)),
            max_size: job.max_size,
            progress: job.progress,
        },
    )
}
