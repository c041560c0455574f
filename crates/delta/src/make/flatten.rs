//! Turns part of a new file into a layout and pieces, looking inside it if that pays.

use super::base::Base;
use super::estimate::estimate;
use super::find::{Allowance, Stream};
use super::matcher::Matcher;
use super::piece::{MAX_PLAIN, Piece};
use crate::error::Result;
use crate::format::layout;
use crate::wire::Put;
use rayon::prelude::*;

pub struct Flattener<'a> {
    pub base: &'a Base,
    pub matcher: Matcher<'a>,
    pub allowance: Allowance,
}

/// Where the old version of some new bytes probably lies: as it is, and unpacked.
#[derive(Clone, Copy, Default)]
pub struct Hint {
    pub packed: usize,
    pub plain: usize,
}

impl Flattener<'_> {
    /// The first piece has the layout, which is not yet ended.
    pub fn pieces(&self, bytes: &[u8], hint: Hint) -> Result<Vec<Piece>> {
        let as_is = || {
            let mut flat = Flat::default();
            flat.step_over(bytes.len());
            self.match_up(flat.layout, bytes, hint.packed)
        };
        // A stream that an old file has too is copied, which spares packing it again.
        let streams = self
            .allowance
            .streams(bytes, u64::MAX, &mut |packed| self.base.has_stream(packed));
        if streams.is_empty() {
            return as_is();
        }
        let opened = || {
            let mut flat = Flat::default();
            flat.add(bytes, study(bytes, streams));
            let pieces = self.match_up(flat.layout, &flat.plain, hint.plain);
            pieces.map(|pieces| (pieces, flat.toll))
        };
        let (as_is, opened) = rayon::join(as_is, opened);
        let (as_is, (mut opened, toll)) = (as_is?, opened?);
        opened.iter_mut().for_each(|piece| piece.opened = true);
        let cost = |pieces: &[Piece]| pieces.iter().map(|piece| piece.estimate).sum::<usize>();
        Ok(if cost(&opened) + toll < cost(&as_is) {
            opened
        } else {
            as_is
        })
    }

    fn match_up(&self, layout: Vec<u8>, plain: &[u8], hint: usize) -> Result<Vec<Piece>> {
        let chunks = plain.par_chunks(MAX_PLAIN).enumerate();
        let pieces =
            chunks.map(|(index, chunk)| Piece::new(&self.matcher, chunk, hint + index * MAX_PLAIN));
        let mut pieces = pieces.collect::<Result<Vec<_>>>()?;
        if pieces.is_empty() {
            pieces.push(Piece::default());
        }
        pieces[0].estimate += estimate(&layout)?;
        pieces[0].sections.layout = layout;
        Ok(pieces)
    }
}

/// A stream that can be made again, without its `inner` streams, and those of them that can be.
struct Studied {
    stream: Stream,
    notes: Vec<u8>,
    inner: Vec<Studied>,
}

fn study(bytes: &[u8], streams: Vec<Stream>) -> Vec<Studied> {
    let studied = streams.into_par_iter().filter_map(|mut stream| {
        let packed = &bytes[stream.range.clone()];
        let notes = stream.packing.study(packed, &stream.plain)?;
        // Notes that are larger than the stream leave nothing to gain.
        (estimate(&notes).ok()? < packed.len()).then(|| {
            let inner = study(&stream.plain, std::mem::take(&mut stream.inner));
            Studied {
                stream,
                notes,
                inner,
            }
        })
    });
    studied.collect()
}

#[derive(Default)]
struct Flat {
    layout: Vec<u8>,
    plain: Vec<u8>,
    /// The layout that the streams so far take at most.
    reserved: usize,
    toll: usize,
}

impl Flat {
    /// More than a stream's steps take apart from its notes.
    const MAX_STEPS: usize = 48;

    fn add(&mut self, bytes: &[u8], streams: Vec<Studied>) {
        let mut done = 0;
        for Studied {
            stream,
            notes,
            inner,
        } in streams
        {
            let reserved = self.reserved + notes.len() + Self::MAX_STEPS;
            if reserved + Self::MAX_STEPS > layout::MAX_SIZE {
                continue;
            }
            self.reserved = reserved;
            self.toll += stream.packing.toll(stream.plain.len());
            self.bytes(&bytes[done..stream.range.start]);
            done = stream.range.end;

            self.layout.number(if inner.is_empty() {
                layout::STREAM
            } else {
                layout::NEST
            });
            stream.packing.write(&mut self.layout);
            self.layout.size(stream.plain.len());
            if inner.is_empty() {
                self.plain.extend(stream.plain);
            } else {
                self.add(&stream.plain, inner);
                self.layout.number(layout::END);
            }
            self.layout.counted(&notes);
        }
        self.bytes(&bytes[done..]);
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.plain.extend_from_slice(bytes);
        self.step_over(bytes.len());
    }

    fn step_over(&mut self, count: usize) {
        if count > 0 {
            self.layout.number(layout::BYTES + count as u64);
        }
    }
}
