//! Applies a patch as it is read.
//!
//! Memory is bounded because only one frame and one encoder are alive at a time. A stream within a
//! stream is finished into a scratch file before the outer one's encoder starts. Whatever has an
//! entry for each file lies in a scratch file too.

mod base;
mod plain;

use crate::Progress;
use crate::data::{Data, Identity, List};
use crate::error::{Error, Result, sound};
use crate::format::table::{Counts, Origin, Table, Written};
use crate::format::{MAGIC, MAX_DEPTH, NewHash, OldCheck, envelope, layout, max_unpacked, section};
use crate::packing::{MAX_STREAM, Packing};
use crate::scratch::{Scratch, Shelf};
use crate::wire::Get;
use base::Base;
use plain::Plain;
use rayon::prelude::*;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

pub struct Job<'a> {
    pub old: List<'a, Data<'a>>,
    pub target: Target<'a>,
    pub scratch: Scratch<'a>,
    pub max_size: u64,
    pub progress: Progress<'a>,
}

pub enum Target<'a> {
    Files(List<'a, PathBuf>),
    /// One new file.
    Bytes(&'a mut Vec<u8>),
    /// `new` files, which are only hashed. The maker has just hashed the `old` ones.
    Proof {
        old: &'a [Identity],
        new: usize,
    },
}

pub fn apply(patch: &mut dyn Read, job: Job) -> Result<()> {
    envelope::open(MAGIC, patch, |patch| apply_body(patch, job))
}

const BUFFER: usize = 256 << 10;

fn apply_body(patch: &mut dyn Read, job: Job) -> Result<()> {
    let check = OldCheck([patch.array()?, patch.array()?].map(u64::from_le_bytes));
    let hash = patch.array()?;
    let mut bytes = Vec::new();
    section::read(patch, Table::MAX_SIZE, &mut bytes)?;
    let table = parse_table(&bytes, &job)?;
    let sizes = check_old(&table, &job, check)?;
    let base = Base::unpack(&table, job.old, &sizes, job.scratch)?;
    let (counts, total, mut origins) = (table.counts, table.new_size, job.scratch.file());
    origins.write_all(table.origins)?;
    origins.rewind()?;
    drop((bytes, sizes));

    let mut builder = Builder {
        plain: Plain::new(patch, &base),
        scratch: job.scratch,
        allowance: max_unpacked(total),
        buffer: vec![0; BUFFER],
    };
    let (mut target, mut made, mut done) = (job.target, NewHash::default(), 0);
    // Only a proof fills this. It takes a file that is copied whole as read.
    let mut proved = Vec::new();
    for (place, origin) in counts.origins(BufReader::new(origins)).enumerate() {
        let source = match (origin?, &target) {
            (Origin::Built, _) => Source::Frames,
            (Origin::Old(place), Target::Proof { old, .. }) => Source::Known(old[place]),
            (Origin::Old(place), _) => Source::Copy((job.old.get)(place)?),
            (Origin::Twin(place), Target::Files(new)) => {
                Source::Copy(Data::File((new.get)(place)?.into()))
            }
            (Origin::Twin(place), _) => Source::Known(proved[place]),
        };
        let (mut file, mut sink, path);
        let (out, path): (&mut dyn Write, _) = match &mut target {
            Target::Files(new) => {
                path = (new.get)(place)?;
                file = BufWriter::new(File::create(&path).map_err(Error::at(&path))?);
                (&mut file, Some(path.as_path()))
            }
            Target::Bytes(bytes) => (bytes, None),
            Target::Proof { .. } => {
                sink = io::sink();
                (&mut sink, None)
            }
        };
        let out = Output {
            out,
            path,
            hasher: blake3::Hasher::new(),
            done: &mut done,
            total,
            progress: job.progress,
        };
        let identity = builder.file(source, out)?;
        made.add(&identity);
        if let Target::Proof { .. } = target {
            proved.push(identity);
        }
    }
    match made.finish() == hash {
        true => Ok(()),
        false => Err(Error::EncoderDiffers),
    }
}

fn parse_table<'a>(bytes: &'a [u8], job: &Job) -> Result<Written<'a>> {
    let given = Counts {
        old: job.old.count,
        new: match job.target {
            Target::Files(paths) => paths.count,
            Target::Bytes(_) => 1,
            Target::Proof { new, .. } => new,
        },
    };
    let wanted = Counts::read(&mut &*bytes)?;
    if wanted != given {
        return Err(Error::WrongOld(format!(
            "it turns {} files into {}, not {} into {}",
            wanted.old, wanted.new, given.old, given.new
        )));
    }
    let table = Written::parse(bytes)?;
    match table.new_size <= job.max_size {
        true => Ok(table),
        false => Err(Error::TooLarge {
            size: table.new_size,
            limit: job.max_size,
        }),
    }
}

/// Gives the size of each old file that the table uses, by its place.
fn check_old<'a>(table: &Written, job: &Job<'a>, expected: OldCheck) -> Result<Shelf<'a, 1>> {
    const SIDE_BY_SIDE: usize = 1024;
    let (mut check, sizes, mut used) =
        (OldCheck::default(), job.scratch.shelf(), table.old_used()?);
    loop {
        let places: Vec<_> = used.by_ref().take(SIDE_BY_SIDE).collect();
        if places.is_empty() {
            break;
        }
        let identities: Result<Vec<_>> = match job.target {
            Target::Proof { old, .. } => places.iter().map(|&place| Ok(old[place])).collect(),
            _ => {
                let files = places.iter().map(|&place| (job.old.get)(place));
                let files = files.collect::<Result<Vec<_>>>()?;
                files.par_iter().map(Data::identity).collect()
            }
        };
        for (place, identity) in places.into_iter().zip(identities?) {
            check.add(place, &identity);
            (sizes.count()..place).try_for_each(|_| sizes.push([0]))?;
            sizes.push([identity.size])?;
        }
    }
    if check == expected {
        return Ok(sizes);
    }
    let blamed = (table.old_used()?).find(|&place| check.blames(expected, place));
    Err(Error::WrongOld(match blamed {
        Some(place) => format!("{} is different", (job.old.get)(place)?.name()),
        None => "several files are different".to_owned(),
    }))
}

/// Where a new file's bytes come from.
enum Source<'a> {
    Frames,
    Copy(Data<'a>),
    Known(Identity),
}

struct Builder<'a, 'b> {
    plain: Plain<'a, 'b>,
    scratch: Scratch<'a>,
    /// The plain bytes that streams may still take.
    allowance: u64,
    buffer: Vec<u8>,
}

impl Builder<'_, '_> {
    fn file(&mut self, source: Source, mut out: Output) -> Result<Identity> {
        match source {
            Source::Frames => self.steps(&mut out, 0)?,
            Source::Copy(data) => data.copy_to(&mut out, &mut self.buffer)?,
            Source::Known(identity) => {
                *out.done += identity.size;
                return Ok(identity);
            }
        }
        out.flush()?;
        Ok(Identity::of(&out.hasher))
    }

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
            path: None,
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
            &mut BufReader::new(spool),
            size,
            out,
        )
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
