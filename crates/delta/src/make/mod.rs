//! Makes a patch.
//!
//! New files that equal an old file or each other are only named. The old files are loaded,
//! unpacked and indexed as one base, so data is found wherever it came from. The other new files
//! are then read a batch at a time, flattened, matched against the base and written as frames.

mod base;
mod estimate;
mod find;
mod flatten;
mod frames;
mod index;
mod matcher;
mod pair;
mod piece;
mod plan;
mod repeats;

use crate::apply::{self, Target};
use crate::data::{Data, List};
use crate::error::{Error, Result};
use crate::format::section::{self, Method};
use crate::format::table::{Origin, Table, Written};
use crate::format::{MAGIC, NewHash, OldCheck, envelope, layout};
use crate::scratch::Scratch;
use crate::wire::Put;
use crate::{Aim, Progress, Report};
use base::Base;
use find::Allowance;
use flatten::{Flattener, Hint};
use matcher::Matcher;
use piece::Piece;
use plan::{Part, Plan};
use rayon::prelude::*;
use repeats::Repeats;
use std::io::{self, Read, Seek, Write};
use std::sync::atomic::{AtomicU64, Ordering};

pub struct Named<'a> {
    pub name: &'a str,
    pub data: Data<'a>,
}

/// Which old files have to be right for a patch to apply.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Checks {
    All,
    Used,
}

pub struct Made {
    pub report: Report,
    /// The size of each new file.
    pub sizes: Vec<u64>,
}

/// Writes to `out` only a patch that has been applied and gave the new files.
pub fn diff(
    old: &[Named],
    new: &[Named],
    (checks, aim): (Checks, Aim),
    out: &mut dyn Write,
    scratch: Scratch,
    progress: Progress,
) -> Result<Made> {
    let plan = Plan::new(old, new)?;
    let meter = Meter {
        done: AtomicU64::new(0),
        total: STAGES * plan.built_size().max(1),
        progress,
    };
    meter.add(0);
    let mut table = Table {
        old_count: old.len(),
        new_size: plan.new.iter().map(|file| file.size).sum(),
        origins: plan.origins.clone(),
        checks_all: checks == Checks::All,
        ..Table::default()
    };
    let (mut body, mut costs) = (scratch.file(), vec![0; new.len()]);
    let mut base = Base::default();
    if plan.origins.contains(&Origin::Built) {
        let (parts, loaded) = rayon::join(
            || plan.parts(new),
            || Base::load(&plan.base(old, new), plan.spare()),
        );
        base = loaded?;
        let hints = plan::namesakes(old, new, |place| base.hints.get(&place).copied());
        let flattener = Flattener {
            base: &base,
            matcher: Matcher::new(&base.bytes),
            allowance: Allowance::new(),
        };
        let writer = Writer {
            new,
            aim,
            hints,
            flattener,
            meter: &meter,
        };
        let mut repeats = Repeats::new(scratch);
        writer.write(&parts?, &mut repeats, &mut body, &mut costs)?;
        table.keeps_literals = repeats.found;
        base.fill(&mut table);
    }

    let table = table.encode();
    if table.len() > Table::MAX_SIZE {
        return Err(Error::TooManyFiles);
    }
    let old_used: Vec<_> = Written::parse(&table)?.old_used()?.collect();
    let (mut check, mut hash) = (OldCheck::default(), NewHash::default());
    (old_used.iter()).for_each(|&place| check.add(place, &plan.old[place]));
    plan.new.iter().for_each(|file| hash.add(file));
    let mut patch = scratch.file();
    let size = envelope::seal(MAGIC, &mut patch, |patch| {
        patch.write_all(check.0.map(u64::to_le_bytes).as_flattened())?;
        patch.write_all(&hash.finish())?;
        patch.write_all(&section::write(&table, &[], Method::Mixed)?)?;
        body.rewind()?;
        Ok(io::copy(&mut body, patch).map(drop)?)
    })?;
    drop(body);

    patch.rewind()?;
    prove(&mut patch, &plan, &base, scratch, &meter)?;
    patch.rewind()?;
    io::copy(&mut patch, out)?;
    Ok(Made {
        report: Report {
            size,
            costs,
            old_used,
        },
        sizes: plan.new.iter().map(|file| file.size).collect(),
    })
}

/// Applies a patch as a client would, to the old files as they were loaded.
fn prove(
    patch: &mut dyn Read,
    plan: &Plan,
    base: &Base,
    scratch: Scratch,
    meter: &Meter,
) -> Result<()> {
    let (files, share) = (base.files(), meter.total / STAGES);
    let old = |place| (files.get(&place).copied().map(Data::Bytes)).ok_or(Error::Damaged);
    let progress = &|done, total: u64| {
        let done = (done as f64 / total.max(1) as f64 * share as f64) as u64;
        (meter.progress)(meter.total - share + done, meter.total);
    };
    let job = apply::Job {
        old: List::new(plan.old.len(), &old),
        target: Target::Proof {
            old: &plan.old,
            new: plan.new.len(),
        },
        scratch,
        max_size: u64::MAX,
        progress,
    };
    apply::apply(patch, job).map_err(|error| Error::Unproven(error.into()))?;
    progress(1, 1);
    Ok(())
}

/// Each new byte is matched, compressed and proved.
const STAGES: u64 = 3;
/// The new bytes that are matched side by side.
const BATCH: usize = 256 << 20;
/// The size of pieces at which they are written out.
const HELD: usize = 128 << 20;

struct Meter<'a> {
    done: AtomicU64,
    total: u64,
    progress: Progress<'a>,
}

impl Meter<'_> {
    fn add(&self, bytes: u64) {
        (self.progress)(
            self.done.fetch_add(bytes, Ordering::Relaxed) + bytes,
            self.total,
        );
    }
}

struct Writer<'a> {
    new: &'a [Named<'a>],
    aim: Aim,
    hints: Vec<Option<Hint>>,
    flattener: Flattener<'a>,
    meter: &'a Meter<'a>,
}

impl Writer<'_> {
    fn write(
        &self,
        mut parts: &[Part],
        repeats: &mut Repeats,
        out: &mut dyn Write,
        costs: &mut [u64],
    ) -> Result<()> {
        while !parts.is_empty() {
            let (mut pieces, before) = (Vec::new(), parts);
            while !parts.is_empty() && pieces.iter().map(Piece::size).sum::<usize>() < HELD {
                let batch = take_batch(&mut parts)
                    .par_iter()
                    .map(|part| self.pieces(part));
                pieces.extend(batch.collect::<Result<Vec<_>>>()?.into_iter().flatten());
            }
            pieces
                .iter_mut()
                .try_for_each(|piece| repeats.replace(piece))?;
            let frames = frames::split(&pieces);
            let written = frames
                .par_iter()
                .map(|pieces| frames::write(pieces, self.flattener.base, self.aim));
            for (frame, pieces) in written.collect::<Result<Vec<_>>>()?.iter().zip(frames) {
                out.write_all(frame)?;
                share_out(frame.len() as u64, pieces, costs);
            }
            self.meter.add(
                before[..before.len() - parts.len()]
                    .iter()
                    .map(|part| part.size as u64)
                    .sum(),
            );
        }
        Ok(())
    }

    fn pieces(&self, part: &Part) -> Result<Vec<Piece>> {
        let mut bytes = vec![0; part.size];
        self.new[part.file].data.read_at(part.offset, &mut bytes)?;
        let Hint { packed, plain } = self.hints[part.file].unwrap_or_default();
        let hint = Hint {
            packed: packed + part.offset as usize,
            plain,
        };
        let mut pieces = self.flattener.pieces(&bytes, hint)?;
        if part.last {
            pieces[0].sections.layout.number(layout::END);
        }
        let layout = pieces[0].sections.layout.len();
        for (index, piece) in pieces.iter_mut().enumerate() {
            (piece.file, piece.layout_left) = (part.file, if index == 0 { 0 } else { layout });
        }
        self.meter.add(part.size as u64);
        Ok(pieces)
    }
}

fn take_batch<'a>(parts: &mut &'a [Part]) -> &'a [Part] {
    let mut size = 0;
    let full = parts.iter().position(|part| {
        size += part.size;
        size >= BATCH
    });
    let batch;
    (batch, *parts) = parts.split_at(full.map_or(parts.len(), |last| last + 1));
    batch
}

/// A frame is compressed as one, so its size is shared among its files by their estimates.
fn share_out(size: u64, pieces: &[Piece], costs: &mut [u64]) {
    let weight = |piece: &Piece| piece.estimate as u64 + 1;
    let whole: u64 = pieces.iter().map(weight).sum();
    let mut before = 0;
    for piece in pieces {
        costs[piece.file] += size * (before + weight(piece)) / whole - size * before / whole;
        before += weight(piece);
    }
}
