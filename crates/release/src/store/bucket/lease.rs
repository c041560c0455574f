//! Taking turns in a bucket, which has no locks.
//!
//! The file `.lock` holds `free`, or `SECONDS TOKEN` with a random token. Its holder keeps changing
//! the token, and anyone who sees the same one for that many seconds may take over. Each write is
//! conditional on the one before, and no two machines' clocks are compared.

use super::client::Client;
use crate::error::{Error, Result};
use std::sync::mpsc::{self, RecvTimeoutError::Timeout};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant, SystemTime};

pub struct Lease {
    held: Arc<Held>,
    /// Dropping the sender ends the thread.
    keeper: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

struct Held {
    client: Arc<Client>,
    /// The file's tag, and the time just before it was written. Unlike an `Instant`, that counts
    /// the time that a laptop sleeps.
    last: Mutex<(String, SystemTime)>,
}

const NAME: &str = ".lock";
const FREE: &[u8] = b"free\n";
const MAX_SIZE: u64 = 256;
const LENGTH: Duration = Duration::from_secs(60);
const RENEWAL: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(500);

impl Lease {
    /// Waits for any other holder to finish, or to stop renewing.
    pub fn take(client: Arc<Client>) -> Result<Lease> {
        let mut watched = (String::new(), Instant::now());
        let last = loop {
            let found = client.get(NAME, MAX_SIZE)?;
            if let Some(file) = found.as_ref().filter(|file| file.tag != watched.0) {
                watched = (file.tag.clone(), Instant::now());
            }
            if found
                .as_ref()
                .is_none_or(|it| watched.1.elapsed() >= length_of(&it.bytes))
                && let Some(last) = claim(&client, found.as_ref().map(|it| it.tag.as_str()))?
            {
                break last;
            }
            thread::sleep(POLL);
        };
        // The file exists, with another tag than this, so both writes have to fail.
        for tag in [None, Some("\"0\"")] {
            if claim(&client, tag)?.is_some() {
                client.delete(NAME)?;
                let why = "it ignores If-Match or If-None-Match, so two publishers could lose a \
                           release; publish to a folder and upload that";
                let action = format_args!("write to {}", client.place(""));
                return Err(Error::declined(action, why));
            }
        }
        let last = Mutex::new(last);
        let (held, (stop, stopped)) = (Arc::new(Held { client, last }), mpsc::channel());
        let kept = held.clone();
        let thread = thread::Builder::new().spawn(move || {
            while stopped.recv_timeout(RENEWAL) == Err(Timeout) {
                // If the turn is lost, the next write that depends on it says so.
                let _ = kept.renew();
            }
        });
        let thread = thread.map_err(|error| Error::Thread(error.to_string()))?;
        let keeper = Some((stop, thread));
        Ok(Lease { held, keeper })
    }

    /// Proves that nobody else has had a turn since this one began.
    pub fn renew(&self) -> Result<()> {
        self.held.renew()
    }

    /// As [`renew`](Self::renew), but with no request while most of the lease is left.
    pub fn check(&self) -> Result<()> {
        let written = (self
            .held
            .last
            .lock()
            .unwrap_or_else(PoisonError::into_inner))
        .1;
        match written.elapsed().is_ok_and(|age| age < 2 * RENEWAL) {
            true => Ok(()),
            false => self.renew(),
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.keeper.take() {
            drop(stop);
            let _ = thread.join();
        }
        let last = self
            .held
            .last
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        // If this fails, the lease runs out.
        let _ = self.held.client.replace(NAME, Some(&last.0), FREE);
    }
}

impl Held {
    fn renew(&self) -> Result<()> {
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        let renewed = claim(&self.client, Some(&last.0))?;
        *last = renewed.ok_or_else(|| Error::Overtaken(self.client.place(NAME)))?;
        Ok(())
    }
}

/// Writes a new token, if the file still has this tag.
fn claim(client: &Client, tag: Option<&str>) -> Result<Option<(String, SystemTime)>> {
    let token =
        getrandom::u64().map_err(|it| Error::declined("get random bytes", it.to_string()))?;
    let (line, now) = (
        format!("{} {token:x}\n", LENGTH.as_secs()),
        SystemTime::now(),
    );
    let tag = client.replace(NAME, tag, line.as_bytes())?;
    Ok(tag.map(|tag| (tag, now)))
}

/// How long the file's writer may stay silent. A free lock, or a folder's empty one, has no writer.
fn length_of(file: &[u8]) -> Duration {
    let text = String::from_utf8_lossy(file);
    let seconds = text.split(' ').next().and_then(|word| word.parse().ok());
    Duration::from_secs(seconds.unwrap_or(0))
}
