//! Spreads work over threads of its own, because a game's pool must not sit waiting for a network.

use crate::error::Result;
use crate::source::CONNECTIONS;
use std::sync::{Mutex, PoisonError};
use std::thread;

/// Enough small jobs to be worth a thread, and to keep threads out of each other's folders.
const BATCH: usize = 256;

/// Does `work` for each item. After a failure, which is returned, no more are begun.
pub fn each<T: Send>(
    mut items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> Result<()> + Sync,
) -> Result<()> {
    let first: Vec<T> = items.by_ref().take(CONNECTIONS).collect();
    let threads = first.len();
    let queue = Mutex::new(Ok(first.into_iter().chain(items)));
    let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    let next = || lock().as_mut().ok()?.next();
    let worker = || {
        if let Err(error) = std::iter::from_fn(next).try_for_each(&work)
            && let queue @ Ok(_) = &mut *lock()
        {
            *queue = Err(error);
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            // If there is no thread to be had, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, worker);
        }
        worker();
    });
    (queue.into_inner().unwrap_or_else(PoisonError::into_inner)).map(drop)
}

/// As [`each`], for work that takes microseconds.
pub fn in_batches<T: Send>(
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> Result<()> + Sync,
) -> Result<()> {
    let mut items = items.fuse();
    let batches = std::iter::from_fn(move || {
        let batch: Vec<T> = items.by_ref().take(BATCH).collect();
        (!batch.is_empty()).then_some(batch)
    });
    each(batches, |batch| batch.into_iter().try_for_each(&work))
}
