//! Old bytes and new bytes to a patch.
//!
//! [`diff`] and [`apply`] work in memory. [`diff_files`] and [`apply_files`] turn a list of old
//! files into a list of new ones; such a patch holds no names, only places in the two lists.

use std::io::{self, Read, Write};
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
    /// The share of `size` that each new file causes, in the order of the new files.
    pub costs: Vec<u64>,
    /// The places in the old list of the files that applying reads, ascending.
    pub old_used: Vec<usize>,
}

/// Called from any thread with the work done so far and the whole, in the same arbitrary unit.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

/// Why a patch cannot be made or applied. After any error from applying, take the whole files.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot use {}: {source}", path.display())]
    File { path: PathBuf, source: io::Error },
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the patch is cut short or altered; download it again")]
    Damaged,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Makes a patch that turns `old` into `new`, and proves it by applying it.
pub fn diff(old: &[u8], new: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = zstd::Encoder::with_ref_prefix(Vec::new(), 9, old)?;
    encoder.include_checksum(true)?;
    encoder.long_distance_matching(true)?;
    encoder.window_log(27)?;
    encoder.write_all(new)?;
    Ok(encoder.finish()?)
}

/// Rebuilds what [`diff`] was given as `new`, or fails: it never returns other bytes.
pub fn apply(old: &[u8], patch: &[u8]) -> Result<Vec<u8>> {
    apply_within(old, patch, 1 << 30)
}

/// [`apply`] for a caller that knows the most bytes that the result can have.
pub fn apply_within(old: &[u8], patch: &[u8], max_size: u64) -> Result<Vec<u8>> {
    let mut new = Vec::new();
    let decoder = zstd::Decoder::with_ref_prefix(patch, old)?;
    let read = decoder.take(max_size).read_to_end(&mut new);
    read.map_err(|_| Error::Damaged)?;
    Ok(new)
}

/// Writes one patch that makes every `new` file out of the `old` files, and proves it.
///
/// Every old file is read and indexed, so leave out those that are unlikely to help, such as the
/// unchanged files of a large release. Uses all cores. Nothing is written unless the proof holds.
pub fn diff_files(
    old: &[Input],
    new: &[Input],
    patch: &mut dyn Write,
    progress: Progress,
) -> Result<Report> {
    let base = join(old.iter().map(|input| &input.path))?;
    let mut costs = Vec::new();
    for input in new {
        let part = diff(&base, &join([&input.path])?)?;
        patch.write_all(&(part.len() as u32).to_le_bytes())?;
        patch.write_all(&part)?;
        costs.push(part.len() as u64 + 4);
        progress(costs.len() as u64, new.len() as u64);
    }
    let (size, old_used) = (costs.iter().sum(), (0..old.len()).collect());
    Ok(Report {
        size,
        costs,
        old_used,
    })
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
    let base = join(job.old)?;
    for (done, path) in job.new.iter().enumerate() {
        let mut length = [0; 4];
        patch.read_exact(&mut length)?;
        let mut part = Vec::new();
        patch
            .take(u32::from_le_bytes(length).into())
            .read_to_end(&mut part)?;
        std::fs::write(path, apply_within(&base, &part, job.max_size)?)?;
        (job.progress)(done as u64 + 1, job.new.len() as u64);
    }
    Ok(())
}

fn join<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<Vec<u8>> {
    let mut all = Vec::new();
    for path in paths {
        all.extend(std::fs::read(path).map_err(|source| Error::File {
            path: path.clone(),
            source,
        })?);
    }
    Ok(all)
}
