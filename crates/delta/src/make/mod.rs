//! Makes a patch.
//!
//! New files that equal an old file or each other are only named. The old files are loaded,
//! unpacked and indexed as one base, so data is found wherever it came from. The other new files
//! are then read a batch at a time, flattened, matched against the base and written as frames.

mod base;
mod find;
mod flatten;
mod frames;
mod index;
mod matcher;
mod piece;
mod plan;

use crate::apply::{self, Scratch, Target};
use crate::data::Data;
use crate::error::{Error, Result};
use crate::format::section::{self, Method};
use crate::format::table::Table;
use crate::format::{MAGIC, OldCheck, envelope, layout, new_hash};
use crate::wire::Put;
use crate::{Progress, Report};
use base::Base;
use find::Allowance;
use flatten::{Flattener, Hint};
use matcher::Matcher;
use piece::Piece;
use plan::{Part, Plan};
use rayon::prelude::*;
use std::io::{self, Seek, Write};
use std::sync::atomic::{AtomicU64, Ordering};

#[derive(Clone, Copy)]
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

/// Writes to `out` only a patch that has been applied and gave the new files.
pub fn diff(
    old: &[Named],
    new: &[Named],
    checks: Checks,
    out: &mut dyn Write,
    scratch: Scratch,
    progress: Progress,
) -> Result<Report> {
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
    let parts = plan.parts(new)?;
    if !parts.is_empty() {
        let base = Base::load(&plan.base(old, new), plan.spare())?;
        let hints = plan::namesakes(old, new, |place| base.hints.get(&place).copied());
        let flattener = Flattener {
            base: &base,
            matcher: Matcher::new(&base.bytes),
            allowance: Allowance::new(),
        };
        Writer {
            new,
            hints,
            flattener,
            meter: &meter,
        }
        .write(&parts, &mut body, &mut costs)?;
        base.fill(&mut table);
    }

    let old_used = table.old_used();
    let mut check = OldCheck::default();
    old_used
        .iter()
        .for_each(|&place| check.add(place, &plan.old[place]));
    let table = table.encode();
    if table.len() > Table::MAX_SIZE {
        return Err(Error::TooManyFiles);
    }
    let mut patch = scratch.file();
    let size = envelope::seal(MAGIC, &mut patch, |patch| {
        patch.write_all(check.0.map(u64::to_le_bytes).as_flattened())?;
        patch.write_all(&new_hash(&plan.new))?;
        patch.write_all(&section::write(&table, &[], Method::Mixed)?)?;
        body.rewind()?;
        Ok(io::copy(&mut body, patch).map(drop)?)
    })?;
    drop(body);

    patch.rewind()?;
    let old: Vec<_> = old.iter().map(|file| file.data).collect();
    let share = meter.total / STAGES;
    let progress = &|done, total: u64| {
        progress(
            meter.total - share + (done as f64 / total.max(1) as f64 * share as f64) as u64,
            meter.total,
        );
    };
    let job = apply::Job {
        old: &old,
        target: Target::Proof {
            old: &plan.old,
            new: new.len(),
        },
        scratch,
        max_size: u64::MAX,
        progress,
    };
    apply::apply(&mut patch, job).map_err(|error| Error::Unproven(error.into()))?;
    progress(1, 1);
    patch.rewind()?;
    io::copy(&mut patch, out)?;
    Ok(Report {
        size,
        costs,
        old_used,
    })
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
    hints: Vec<Option<Hint>>,
    flattener: Flattener<'a>,
    meter: &'a Meter<'a>,
}

impl Writer<'_> {
    fn write(&self, mut parts: &[Part], out: &mut dyn Write, costs: &mut [u64]) -> Result<()> {
        while !parts.is_empty() {
            let (mut pieces, before) = (Vec::new(), parts);
            while !parts.is_empty() && pieces.iter().map(Piece::size).sum::<usize>() < HELD {
                let batch = take_batch(&mut parts)
                    .par_iter()
                    .map(|part| self.pieces(part));
                pieces.extend(batch.collect::<Result<Vec<_>>>()?.into_iter().flatten());
            }
            let frames = frames::split(&pieces);
            let written = frames
                .par_iter()
                .map(|pieces| frames::write(pieces, self.flattener.base));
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
