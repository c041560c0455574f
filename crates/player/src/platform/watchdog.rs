//! Stops a script that never returns, so that the player can show where it was and take a cure.

use hotwick_bind::Lua;
use hotwick_bind::raw::Interrupter;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

#[derive(Clone)]
pub struct Watchdog(Arc<Mutex<Option<Watch>>>);

/// Scripts are watched until this is dropped.
pub struct Watching(Watchdog);

struct Watch {
    scripts: Interrupter,
    /// Counted instead of read from a clock, so that a machine that slept has lost only one.
    ticks: u32,
}

const TICKS: u32 = 20;

impl Watchdog {
    /// With a limit of zero it stops nothing.
    pub fn new(limit: Duration) -> Watchdog {
        let watchdog = Watchdog(Arc::default());
        let weak = Arc::downgrade(&watchdog.0);
        if !limit.is_zero() {
            thread::spawn(move || {
                while weak.upgrade().map(|it| Watchdog(it).tick()).is_some() {
                    thread::sleep(limit / TICKS);
                }
            });
        }
        watchdog
    }

    pub fn watch(&self, lua: &Lua) -> Watching {
        *self.lock() = Some(Watch {
            scripts: Interrupter::of(lua),
            ticks: 0,
        });
        Watching(self.clone())
    }

    fn tick(&self) {
        if let Some(watch) = &mut *self.lock() {
            watch.ticks += 1;
            if watch.ticks > TICKS {
                watch.ticks = 0;
                watch.scripts.interrupt();
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, Option<Watch>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        self.0.lock().take().inspect(|it| it.scripts.withdraw());
    }
}
