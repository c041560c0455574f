//! Applies a patch as it is read.
//!
//! Memory is bounded because only one frame and one encoder are alive at a time. A stream within a
//! stream is finished into a scratch file before the outer one's encoder starts.

mod base;
mod plain;

use crate::Progress;
use crate::data::{Data, Identity};
use crate::error::{Error, Result, sound};
use crate::format::table::{Origin, Table};
use crate::format::{
    MAGIC, MAX_DEPTH, OldCheck, envelope, layout, max_unpacked, new_hash, section,
};
use crate::packing::{MAX_STREAM, Packing};
use crate::wire::Get;
use base::Base;
use plain::Plain;
use rayon::prelude::*;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use tempfile::SpooledTempFile;

pub struct Job<'a> {
    pub old: &'a [Data<'a>],
    pub target: Target<'a>,
    pub scratch: Scratch<'a>,
    pub max_size: u64,
    pub progress: Progress<'a>,
}

pub enum Target<'a> {
    Files(&'a [PathBuf]),
    /// One new file.
    Bytes(&'a mut Vec<u8>),
    /// `new` files, which are only hashed. The maker has just hashed the `old` ones.
    Proof {
        old: &'a [Identity],
        new: usize,
    },
}

/// The folder for temporary files, or none to keep them in memory.
#[derive(Clone, Copy)]
pub struct Scratch<'a>(pub Option<&'a Path>);

impl Scratch<'_> {
    pub fn file(self) -> SpooledTempFile {
        const IN_MEMORY: usize = 512 << 10;
        match self.0 {
            Some(folder) => tempfile::spooled_tempfile_in(IN_MEMORY, folder),
            None => tempfile::spooled_tempfile(usize::MAX),
        }
    }
}

pub fn apply(patch: &mut dyn Read, job: Job) -> Result<()> {
    envelope::open(MAGIC, patch, |patch| apply_body(patch, job))
}

const BUFFER: usize = 256 << 10;

fn apply_body(patch: &mut dyn Read, mut job: Job) -> Result<()> {
    let check = OldCheck([patch.array()?, patch.array()?].map(u64::from_le_bytes));
    let hash = patch.array()?;
    let table = read_table(patch, &job)?;
    let sizes = check_old(&table, &job, check)?;
    let base = Base::unpack(&table, job.old, &sizes, job.scratch.file())?;
    let mut builder = Builder {
        plain: Plain::new(patch, &base),
        scratch: job.scratch,
        allowance: max_unpacked(table.new_size),
        buffer: vec![0; BUFFER],
    };

    let paths = if let Target::Files(paths) = job.target {
        paths
    } else {
        &[]
    };
    let (mut made, mut done) = (Vec::<Identity>::with_capacity(table.origins.len()), 0);
    for (place, &origin) in table.origins.iter().enumerate() {
        let (mut file, mut sink);
        let (out, path): (&mut dyn Write, _) = match (&mut job.target, origin) {
            (Target::Files(_), _) => {
                let path = &paths[place];
                file = BufWriter::new(File::create(path).map_err(Error::at(path))?);
                (&mut file, Some(path.as_path()))
            }
            (Target::Bytes(bytes), _) => (bytes, None),
            (Target::Proof { .. }, Origin::Twin(earlier)) => {
                done += made[earlier].size;
                made.push(made[earlier]);
                continue;
            }
            (Target::Proof { .. }, _) => {
                sink = io::sink();
                (&mut sink, None)
            }
        };
        let hasher = blake3::Hasher::new();
        let mut out = Output {
            out,
            path,
            hasher,
            done: &mut done,
            total: table.new_size,
            progress: job.progress,
        };
        match origin {
            Origin::Built => builder.steps(&mut out, 0)?,
            Origin::Old(old) => builder.copy(job.old[old], sizes[old], &mut out)?,
            Origin::Twin(earlier) => {
                builder.copy(Data::File(&paths[earlier]), made[earlier].size, &mut out)?
            }
        }
        out.flush()?;
        made.push(Identity::of(&out.hasher));
    }
    match new_hash(&made) == hash {
        true => Ok(()),
        false => Err(Error::EncoderDiffers),
    }
}

fn read_table(patch: &mut dyn Read, job: &Job) -> Result<Table> {
    let mut bytes = Vec::new();
    section::read(patch, Table::MAX_SIZE, &mut bytes)?;
    let new_count = match job.target {
        Target::Files(paths) => paths.len(),
        Target::Bytes(_) => 1,
        Target::Proof { new, .. } => new,
    };
    let ([old, new], old_count) = (Table::counts(&bytes)?, job.old.len());
    if [old, new] != [old_count as u64, new_count as u64] {
        let text = format!("it turns {old} files into {new}, not {old_count} into {new_count}");
        return Err(Error::WrongOld(text));
    }
    let table = Table::decode(&bytes)?;
    match table.new_size <= job.max_size {
        true => Ok(table),
        false => Err(Error::TooLarge {
            size: table.new_size,
            limit: job.max_size,
        }),
    }
}

/// Gives the size of each old file that the table uses.
fn check_old(table: &Table, job: &Job, expected: OldCheck) -> Result<Vec<u64>> {
    let (old, used) = (job.old, table.old_used());
    let (mut check, mut sizes) = (OldCheck::default(), vec![0; old.len()]);
    for places in used.chunks(1024) {
        let identities = places.par_iter().map(|&place| match job.target {
            Target::Proof { old, .. } => Ok(old[place]),
            _ => old[place].identity(),
        });
        for (&place, identity) in places.iter().zip(identities.collect::<Result<Vec<_>>>()?) {
            check.add(place, &identity);
            sizes[place] = identity.size;
        }
    }
    if check == expected {
        return Ok(sizes);
    }
    Err(Error::WrongOld(
        match used
            .into_iter()
            .find(|&place| check.blames(expected, place))
        {
            Some(place) => format!("{} is different", old[place].name()),
            None => "several files are different".to_owned(),
        },
    ))
}

struct Builder<'a, 'b> {
    plain: Plain<'a, 'b>,
    scratch: Scratch<'a>,
    /// The plain bytes that streams may still take.
    allowance: u64,
    buffer: Vec<u8>,
}

impl Builder<'_, '_> {
    /// Follows the layout up to its next `END`.
    fn steps(&mut self, out: &mut dyn Write, depth: usize) -> Result<()> {
        loop {
            match self.plain.layout()?.number()? {
                layout::END => return Ok(()),
                step @ (layout::STREAM | layout::NEST) => self.stream(step, out, depth + 1)?,
                step => pour(&mut self.plain, step - layout::BYTES, &mut self.buffer, out)?,
            }
        }
    }

    fn stream(&mut self, step: u64, out: &mut dyn Write, depth: usize) -> Result<()> {
        let steps = self.plain.layout()?;
        let (packing, size) = (Packing::read(steps)?, steps.at_most(MAX_STREAM)?);
        sound(depth <= MAX_DEPTH && (1..=self.allowance).contains(&(size as u64)))?;
        self.allowance -= size as u64;
        let notes = |plain: &mut Plain| plain.layout()?.counted(layout::MAX_SIZE);
        if step == layout::STREAM {
            return packing.pack(&notes(&mut self.plain)?, &mut self.plain, size, out);
        }
        let mut spool = BufWriter::new(self.scratch.file());
        let (hasher, done, total) = (blake3::Hasher::new(), &mut 0, size as u64);
        let mut inner = Output {
            out: &mut spool,
            path: self.scratch.0,
            hasher,
            done,
            total,
            progress: &|_, _| (),
        };
        self.steps(&mut inner, depth)?;
        let mut spool = spool.into_inner().map_err(io::IntoInnerError::into_error)?;
        spool.rewind()?;
        packing.pack(
            &notes(&mut self.plain)?,
            &mut io::BufReader::new(spool),
            size,
            out,
        )
    }

    fn copy(&mut self, data: Data, size: u64, out: &mut dyn Write) -> Result<()> {
        pour(&mut data.open()?, size, &mut self.buffer, out)
    }
}

fn pour(from: &mut dyn Read, mut size: u64, buffer: &mut [u8], out: &mut dyn Write) -> Result<()> {
    while size > 0 {
        let count = size.min(buffer.len() as u64) as usize;
        from.read_exact(&mut buffer[..count])?;
        out.write_all(&buffer[..count])?;
        size -= count as u64;
    }
    Ok(())
}

/// Hashes and counts what is made, and refuses more than the patch declared.
struct Output<'a> {
    out: &'a mut dyn Write,
    path: Option<&'a Path>,
    hasher: blake3::Hasher,
    done: &'a mut u64,
    total: u64,
    progress: Progress<'a>,
}

impl Output<'_> {
    fn named(&self, cause: io::Error) -> io::Error {
        match self.path {
            Some(path) => Error::at(path)(cause).into(),
            None => cause,
        }
    }
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        *self.done += bytes.len() as u64;
        if *self.done > self.total {
            return Err(Error::EncoderDiffers.into());
        }
        self.out
            .write_all(bytes)
            .map_err(|cause| self.named(cause))?;
        self.hasher.update(bytes);
        (self.progress)(*self.done, self.total);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush().map_err(|cause| self.named(cause))
    }
}
