//! Time in skynet's hundredths of a second, and the thread that fires timers and watches workers.

use crate::actor::{Address, Message, kind};
use crate::node::node;
use crate::payload::Payload;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant, SystemTime};

pub struct Clock {
    /// Whole seconds since 1970 at the start.
    pub start_time: u64,
    /// The instant of `start_time`.
    origin: Instant,
    ticks: AtomicU64,
    /// Each hundredth's timers, in the order that they were set.
    timers: Mutex<BTreeMap<u64, Vec<(Address, i32)>>>,
}

pub const TICKS_PER_SECOND: u64 = 400;
const TICKS_PER_HUNDREDTH: u64 = TICKS_PER_SECOND / 100;
const TICK_NANOS: u64 = 1_000_000_000 / TICKS_PER_SECOND;

impl Clock {
    pub fn new() -> Clock {
        let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let into_second = u64::from(since_1970.subsec_nanos());
        Clock {
            start_time: since_1970.as_secs(),
            origin: Instant::now() - Duration::from_nanos(into_second),
            ticks: AtomicU64::new(into_second / TICK_NANOS),
            timers: Mutex::default(),
        }
    }

    pub fn ticks(&self) -> u64 {
        self.ticks.load(Relaxed)
    }

    pub fn hundredths(&self) -> u64 {
        self.ticks() / TICKS_PER_HUNDREDTH
    }

    pub fn nanoseconds(&self) -> u64 {
        self.origin.elapsed().as_nanos() as u64
    }

    /// Sends the service a response with this session, after that many hundredths.
    pub fn set_timer(&self, address: Address, session: i32, delay: i64) {
        if delay <= 0 {
            return fire(address, session);
        }
        let due = self.hundredths().saturating_add(delay.unsigned_abs());
        let mut timers = self.timers.lock();
        timers.entry(due).or_default().push((address, session));
    }

    /// Each tick is timed from the origin, so lateness never adds up.
    pub fn run(&self, mut each_tick: impl FnMut()) -> ! {
        loop {
            let next = (self.ticks() + 1) * TICK_NANOS;
            std::thread::sleep(Duration::from_nanos(
                next.saturating_sub(self.nanoseconds()),
            ));
            self.ticks.store(self.nanoseconds() / TICK_NANOS, Relaxed);
            while let Some(due) = self.take_due() {
                due.into_iter()
                    .for_each(|(address, session)| fire(address, session));
            }
            each_tick();
        }
    }

    fn take_due(&self) -> Option<Vec<(Address, i32)>> {
        let mut timers = self.timers.lock();
        let first = timers.first_entry()?;
        (*first.key() <= self.hundredths()).then(|| first.remove())
    }
}

/// A service that has ended needs its timers no more.
fn fire(address: Address, session: i32) {
    let message = Message::new(kind::RESPONSE, Address(0), session, Payload::EMPTY);
    let _ = node().send(address, message);
}
