//! The thread that reads for asynchronous loads.

use hotwick_assets::{Prefetch, Prefetched};
use rustc_hash::FxHashMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

#[derive(Default)]
pub struct Loader {
    #[allow(clippy::type_complexity)]
    thread: Option<(Sender<(u64, Prefetch)>, Receiver<(u64, Prefetched)>)>,
    finished: FxHashMap<u64, Prefetched>,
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
