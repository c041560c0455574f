//! The work that goes on beside the frame loop: loading assets and downloading releases.

use crate::Change;
use hotwick_assets::{Prefetch, Prefetched};
use hotwick_release::Updater;
use rustc_hash::FxHashMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

/// Reads for asynchronous loads.
#[derive(Default)]
pub struct Loader {
    #[allow(clippy::type_complexity)]
    thread: Option<(Sender<(u64, Prefetch)>, Receiver<(u64, Prefetched)>)>,
    finished: FxHashMap<u64, Prefetched>,
}

/// Sends each new release, until the game ends. A failure is noted once and tried again.
pub fn follow_releases(updater: Updater, every: Duration, changes: Sender<Change>) {
    thread::spawn(move || {
        let mut last_failure = None;
        // The updater reads a manifest again only if nobody holds its release.
        let mut _held = None;
        loop {
            thread::sleep(every);
            let change = match updater.update(&|_, _| ()) {
                Ok(update) => {
                    (last_failure, _held) = (None, Some(update.release.clone()));
                    update.changed.then_some(Change::Released(update.release))
                }
                Err(error) => {
                    let note = format!("Cannot update, and will try again: {error}");
                    (last_failure.replace(note.clone()).as_ref() != Some(&note))
                        .then_some(Change::Note(note))
                }
            };
            if change.is_some_and(|change| changes.send(change).is_err()) {
                return;
            }
        }
    });
}

impl Loader {
    /// Every load finishes in the step after the one that began it.
    pub fn immediate() -> Loader {
        Loader::default()
    }

    pub fn threaded() -> Loader {
        let (send_job, jobs) = mpsc::channel::<(u64, Prefetch)>();
        let (send_result, results) = mpsc::channel();
        thread::spawn(move || {
            jobs.iter()
                .all(|(number, job)| send_result.send((number, job.run())).is_ok())
        });
        Loader {
            thread: Some((send_job, results)),
            ..Loader::default()
        }
    }

    /// Begins these loads, and gives the numbers of those that have finished since the last call.
    pub fn exchange(&mut self, loads: Vec<(u64, Prefetch)>) -> Vec<u64> {
        let Some((jobs, results)) = &self.thread else {
            return loads.into_iter().map(|(number, _)| number).collect();
        };
        let unsent = loads
            .into_iter()
            .filter_map(|load| Some(jobs.send(load).err()?.0.0));
        let mut numbers: Vec<_> = unsent.collect();
        self.finished.clear();
        for (number, prefetched) in results.try_iter() {
            numbers.push(number);
            self.finished.insert(number, prefetched);
        }
        numbers
    }

    pub fn take(&mut self, number: u64) -> Prefetched {
        self.finished.remove(&number).unwrap_or_default()
    }

    /// Drops the loads of a game that has ended, whose numbers the next will use again.
    pub fn forget(&mut self) {
        if self.thread.is_some() {
            *self = Loader::threaded();
        }
    }
}
