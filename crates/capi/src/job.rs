//! Work on a thread of its own, which the caller polls.
//!
//! Nothing calls back, and no thread of the caller's has to block. That suits a frame loop, and a
//! managed runtime that may unload its code or stop its threads while a download goes on.
//!
//! A cancelled job ends at once, though its thread may still be waiting on a silent connection.
//! That thread can do no harm: all it may yet do is add to a download, which the next one waits for.

use crate::error::{Code, Outcome, catch, free, give, give_new, guard, required};
use crate::offer::Offer;
use hotwick_release::{Cancel, Error};
use std::mem::MaybeUninit;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::Duration;

/// A check or a download, which runs in the background.
pub struct Job(Arc<Shared>);

/// How far a download has come, in bytes. The total is 0 until it is known, and may grow.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

/// One updater's jobs, which are cancelled when this is dropped.
#[derive(Default)]
pub struct Jobs(Mutex<Vec<Weak<Shared>>>);

#[derive(Default)]
struct Shared {
    /// Absent if the work cannot be stopped.
    cancel: Option<Cancel>,
    progress: Mutex<Progress>,
    outcome: Mutex<Option<Outcome<Option<Offer>>>>,
    ended: Condvar,
}

/// Gives how the job ended, or HOTWICK_CODE_PENDING once the time is up. A time of 0 only polls.
#[unsafe(no_mangle)]
pub extern "C" fn hotwick_job_wait(job: Option<&Job>, timeout_ms: u32) -> Code {
    let time = Duration::from_millis(timeout_ms.into());
    guard(|| required(job, "job")?.wait(time).map(drop))
}

#[unsafe(no_mangle)]
pub extern "C" fn hotwick_job_progress(
    job: Option<&Job>,
    out: Option<&mut MaybeUninit<Progress>>,
) -> Code {
    give(out, || Ok(*lock(&required(job, "job")?.0.progress)))
}

/// What a check found. If it has not succeeded, this gives the same code as hotwick_job_wait.
#[unsafe(no_mangle)]
pub extern "C" fn hotwick_job_offer(
    job: Option<&Job>,
    out: Option<&mut MaybeUninit<Option<Box<Offer>>>>,
) -> Code {
    give_new(out, || {
        let offer = required(job, "job")?.wait(Duration::ZERO)?;
        offer.ok_or_else(|| Code::InvalidArgument.because("only a check has an offer"))
    })
}

/// Ends the job at once, unless it has ended or cannot be cancelled. On a silent connection, the
/// next download may have to wait up to `timeout_ms` for this one to let go.
#[unsafe(no_mangle)]
pub extern "C" fn hotwick_job_cancel(job: Option<&Job>) -> Code {
    guard(|| required(job, "job").map(|job| job.0.cancel()))
}

/// A job that has not ended goes on, until its updater is freed.
#[unsafe(no_mangle)]
pub extern "C" fn hotwick_job_free(job: Option<Box<Job>>) {
    free(job);
}

impl Job {
    fn wait(&self, time: Duration) -> Outcome<Option<Offer>> {
        let Shared { outcome, ended, .. } = &*self.0;
        let waited = ended.wait_timeout_while(lock(outcome), time, |it| it.is_none());
        let (outcome, _) = waited.unwrap_or_else(PoisonError::into_inner);
        (outcome.clone()).unwrap_or_else(|| Err(Code::Pending.because("")))
    }
}

impl Jobs {
    pub fn start<W>(&self, cancel: Option<Cancel>, work: W) -> Outcome<Job>
    where
        W: FnOnce(hotwick_release::Progress) -> Outcome<Option<Offer>> + Send + 'static,
    {
        let job = Job(Arc::new(Shared {
            cancel,
            ..Shared::default()
        }));
        let shared = job.0.clone();
        let run = move || {
            let report = |done, total| *lock(&shared.progress) = Progress { done, total };
            shared.end(catch(|| work(&report)));
        };
        (thread::Builder::new().name("hotwick".to_owned()).spawn(run))
            .map_err(|error| Code::Internal.because(format!("cannot start a thread: {error}")))?;
        let mut jobs = lock(&self.0);
        jobs.retain(|it| it.strong_count() > 0);
        jobs.push(Arc::downgrade(&job.0));
        Ok(job)
    }
}

impl Drop for Jobs {
    fn drop(&mut self) {
        for job in lock(&self.0).iter().filter_map(Weak::upgrade) {
            job.cancel();
        }
    }
}

impl Shared {
    fn cancel(&self) {
        if let Some(cancel) = &self.cancel {
            cancel.cancel();
            self.end(Err(Error::Cancelled.into()));
        }
    }

    /// The first outcome stands.
    fn end(&self, outcome: Outcome<Option<Offer>>) {
        lock(&self.outcome).get_or_insert(outcome);
        self.ended.notify_all();
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
