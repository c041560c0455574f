//! Looks up host names on threads of its own, since the system's resolver blocks.

use parking_lot::Mutex;
use std::collections::VecDeque;
use std::io;
use std::net::{IpAddr, ToSocketAddrs};

type Job = Box<dyn FnOnce() + Send>;

struct Pool {
    jobs: VecDeque<Job>,
    threads: usize,
}

const MOST_THREADS: usize = 16;

static POOL: Mutex<Pool> = Mutex::new(Pool {
    jobs: VecDeque::new(),
    threads: 0,
});

/// Gives `done` the host's addresses: at once if it is an address itself.
pub fn then(host: &str, done: impl FnOnce(io::Result<Vec<IpAddr>>) + Send + 'static) {
    if let Ok(ip) = host.parse() {
        return done(Ok(vec![ip]));
    }
    let (host, mut pool) = (host.to_owned(), POOL.lock());
    pool.jobs.push_back(Box::new(move || {
        let found = (host.as_str(), 0).to_socket_addrs();
        let unknown = |error| io::Error::other(format!("cannot find the host {host:?}: {error}"));
        done(
            found
                .map(|it| it.map(|it| it.ip()).collect())
                .map_err(unknown),
        );
    }));
    if pool.threads < MOST_THREADS {
        pool.threads += 1;
        drop(pool);
        let builder = std::thread::Builder::new().name("resolver".into());
        // Blocking is better than leaving the asker to wait for ever.
        builder.spawn(work).map_or_else(|_| work(), drop);
    }
}

fn work() {
    let next = || {
        let mut pool = POOL.lock();
        pool.threads -= usize::from(pool.jobs.is_empty());
        pool.jobs.pop_front()
    };
    std::iter::from_fn(next).for_each(|job| job());
}
