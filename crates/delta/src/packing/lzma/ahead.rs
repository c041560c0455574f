//! Runs the match finder on a thread of its own, ahead of the parser. The two take about as long.

use super::finder::{Finder, Found, Matches};
use crate::buffers::Window;
use crate::error::Result;
use std::sync::mpsc::{Receiver, SyncSender};

/// What was found at consecutive positions.
#[derive(Default)]
pub struct Batch {
    start: usize,
    /// Where each position's matches start in `found`, and then where the last one's end.
    bounds: Vec<u32>,
    found: Vec<Found>,
}

/// The parser's end. It cannot go back to an earlier batch.
pub struct Ahead {
    batches: Receiver<Batch>,
    batch: Batch,
    next: usize,
}

const POSITIONS: usize = 1 << 14;

/// Searches every position from `known` on, or until nobody is listening.
pub fn search(
    mut finder: Finder,
    mut window: Window,
    known: usize,
    out: SyncSender<Batch>,
) -> Result<()> {
    window.reach(0, window.size)?;
    finder.skip_to(&window, known);
    for start in (known..window.size).step_by(POSITIONS) {
        let mut batch = Batch {
            start,
            bounds: vec![0],
            found: Vec::new(),
        };
        for position in start..window.size.min(start + POSITIONS) {
            batch.found.extend_from_slice(finder.at(&window, position));
            batch.bounds.push(batch.found.len() as u32);
        }
        if out.send(batch).is_err() {
            break;
        }
    }
    Ok(())
}

impl Ahead {
    pub fn new(batches: Receiver<Batch>) -> Ahead {
        Ahead {
            batches,
            batch: Batch::default(),
            next: 0,
        }
    }
}

impl Matches for Ahead {
    fn next(&self) -> usize {
        self.next
    }

    #[inline]
    fn at(&mut self, _: &Window, position: usize) -> &[Found] {
        self.next = position + 1;
        while self.next >= self.batch.start + self.batch.bounds.len() {
            match self.batches.recv() {
                Ok(batch) => self.batch = batch,
                Err(_) => return &[],
            }
        }
        let bounds = &self.batch.bounds[position - self.batch.start..];
        &self.batch.found[bounds[0] as usize..bounds[1] as usize]
    }

    fn skip_to(&mut self, _: &Window, position: usize) {
        self.next = self.next.max(position);
    }
}
