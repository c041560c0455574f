//! Tells releases that boot from those that do not, and leaves the latter.
//!
//! A boot is counted as unfinished before it starts, and the count is taken back when it ends in
//! any way that the process lives to see. So what stays counted is crashes.

use super::state::{BUILT_IN, SlotId, State};
use super::{Release, Updater};
use crate::Hash;
use crate::error::Result;
use std::fs::File;

/// How many times a process must die while booting a release for that release to have failed. One
/// death proves little: a player who force-quits looks just the same.
pub const MAX_UNFINISHED_BOOTS: u64 = 3;

/// A release's start-up, while it is in doubt. Dropping it means that the player quit early, which
/// counts for nothing, unless a panic drops it, which is a failure.
#[must_use]
pub struct Boot {
    updater: Updater,
    release: Release,
    /// Absent once the outcome is known, and for a release that has booted before.
    booting: Option<File>,
}

/// A channel offers at most two releases, so older failures can be forgotten.
const FAILURES_KEPT: usize = 16;

impl Updater {
    /// To be called just before any of the release's code runs.
    pub fn begin_boot(&self, release: &Release) -> Result<Boot> {
        let slot = release.slot();
        let mut booting = None;
        if self.state()?.content(slot).is_some_and(|it| !it.booted) {
            booting = self.change(|state| {
                if let Some(content) = state.content_mut(slot) {
                    content.unfinished_boots += 1;
                }
                self.install.hold_boot().map(Some)
            })?;
        }
        Ok(Boot {
            updater: self.clone(),
            release: release.clone(),
            booting,
        })
    }

    pub(super) fn has_failed(&self, state: &State, record: &Hash) -> bool {
        // Another engine may run what this one could not.
        state.failed.contains(&(*record, self.engine.to_string()))
    }

    /// Leaves the installed release if too many processes have died booting it.
    pub(super) fn judge_crashes(&self, state: &mut State) {
        if let Some(content) = state.content(state.current)
            && content.unfinished_boots >= MAX_UNFINISHED_BOOTS
            && !self.install.is_booting()
        {
            self.condemn(state, state.current);
        }
    }

    /// Marks a slot's release as failed, unless it may not be to blame or nothing else can run.
    fn condemn(&self, state: &mut State, slot: SlotId) -> bool {
        let others = [state.current, state.fallback, BUILT_IN].into_iter();
        let mut others = others.filter(|other| *other != slot);
        let instead = others.find(|other| self.trusted(state, *other).is_some());
        let content = state.content(slot).filter(|it| !it.booted);
        let (Some(instead), Some(content), false) = (instead, content, self.install.is_damaged())
        else {
            return false;
        };
        state
            .failed
            .insert(0, (content.record, self.engine.to_string()));
        state.failed.truncate(FAILURES_KEPT);
        state.current = instead;
        if [slot, instead].contains(&state.fallback) {
            state.fallback = BUILT_IN;
        }
        true
    }
}

impl Boot {
    /// Makes the release the last good one.
    pub fn succeeded(mut self) -> Result<()> {
        self.end(|_, state, slot| {
            if let Some(content) = state.content_mut(slot) {
                (content.booted, content.unfinished_boots) = (true, 0);
            }
            if state.current == slot {
                state.fallback = BUILT_IN;
            } else if state.content(state.current).is_some_and(|it| !it.booted) {
                // A later release was installed while this one was booting.
                state.fallback = slot;
            }
            true
        })?;
        Ok(())
    }

    /// Leaves the release for good, and gives the one to boot instead. It gives `None`, and the
    /// release stays, if there is no other, if it has booted before, or if a file was found damaged.
    pub fn failed(mut self) -> Result<Option<Release>> {
        match self.end(Updater::condemn)? {
            true => self.updater.installed(),
            false => Ok(None),
        }
    }

    fn end(&mut self, outcome: fn(&Updater, &mut State, SlotId) -> bool) -> Result<bool> {
        let Some(_booting) = self.booting.take() else {
            return Ok(false);
        };
        let slot = self.release.slot();
        self.updater.change(|state| {
            if let Some(content) = state.content_mut(slot) {
                content.unfinished_boots = content.unfinished_boots.saturating_sub(1);
            }
            Ok(outcome(&self.updater, state, slot))
        })
    }
}

impl Drop for Boot {
    fn drop(&mut self) {
        // If this cannot be written, it counts as one unfinished boot.
        let _ = self.end(match std::thread::panicking() {
            true => Updater::condemn,
            false => |_, _, _| false,
        });
    }
}
