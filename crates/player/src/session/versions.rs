//! When a new version of the game takes effect.

use super::{Change, Session};
use crate::Error;
use crate::updates::Status;
use hotwick_assets::{Content, Hash};
use hotwick_release::Release;
use std::sync::Arc;

#[derive(Default)]
pub struct Versions {
    /// What a restart begins with, unless a release is waiting.
    newest: Option<Arc<dyn Content>>,
    running: Option<Release>,
    waiting: Option<Release>,
    needs_restart: bool,
    /// What the game was last told.
    told: Status,
}

struct Released(Release);

impl Versions {
    pub fn is_released(&self) -> bool {
        self.running.is_some()
    }

    pub fn running(&self) -> Option<u64> {
        self.running.as_ref().map(Release::number)
    }

    /// The status, if the game has not been told it.
    pub fn news(&mut self) -> Option<Status> {
        let status = Status {
            running: self.running(),
            waiting: self.waiting.as_ref().map(Release::number),
            needs_restart: self.waiting.is_some() && self.needs_restart,
        };
        (std::mem::replace(&mut self.told, status) != status).then_some(status)
    }

    fn run(&mut self, release: Release) -> Arc<dyn Content> {
        (self.running, self.waiting) = (Some(release.clone()), None);
        self.newest.insert(Arc::new(Released(release))).clone()
    }
}

impl Session {
    pub(super) fn take_change(&mut self, change: Change) -> Result<(), Error> {
        match change {
            Change::Note(note) => self.note(&note),
            Change::Broken(problems) => self.show_error(problems),
            Change::Saved(content) => {
                self.versions.newest = Some(content.clone());
                if self.game.is_none() {
                    return self.boot(content);
                }
                self.apply(content, "Reloaded");
            }
            Change::Released(release) => {
                let Some(running) = self
                    .versions
                    .running
                    .as_ref()
                    .filter(|_| self.game.is_some())
                else {
                    let content = self.versions.run(release);
                    return self.boot(content);
                };
                self.versions.needs_restart = release.needs_restart_from(running);
                if self.versions.needs_restart {
                    self.note(&format!(
                        "Release {} is installed and needs a restart",
                        release.number()
                    ));
                }
                self.versions.waiting = Some(release);
            }
        }
        Ok(())
    }

    pub(super) fn take_waiting_release(&mut self) -> Result<(), Error> {
        let Some(control) = self.game.as_ref().map(|it| it.control.clone()) else {
            return Ok(());
        };
        if control.borrow().restart {
            let waiting = self
                .versions
                .waiting
                .clone()
                .map(|release| self.versions.run(release));
            return waiting
                .or(self.versions.newest.clone())
                .map_or(Ok(()), |content| self.boot(content));
        }
        let may_apply = !control.borrow().held && !self.versions.needs_restart;
        if let Some(release) = self.versions.waiting.clone().filter(|_| may_apply) {
            if self.apply(
                Arc::new(Released(release.clone())),
                &format!("Release {} is live:", release.number()),
            ) {
                self.versions.run(release);
            } else {
                self.versions.needs_restart = true;
            }
        }
        Ok(())
    }

    /// Whether the running game took it.
    fn apply(&mut self, content: Arc<dyn Content>, heading: &str) -> bool {
        const MOST_NAMED: usize = 8;
        let Some(game) = &mut self.game else {
            return false;
        };
        let watching = self.watchdog.watch(&game.simulation.host.lua);
        let reloaded = game.simulation.apply(content);
        drop(watching);
        let reloaded = match reloaded {
            Ok(reloaded) => reloaded,
            Err(error) => {
                self.show_error(format!(
                    "{error}\nThe change was not applied; the game runs as before."
                ));
                return false;
            }
        };
        (self.errors, self.paused) = Default::default();
        let names = match reloaded.files.split_at_checked(MOST_NAMED) {
            Some((named, more @ [_, ..])) => {
                format!("{} and {} more", named.join(", "), more.len())
            }
            _ if reloaded.files.is_empty() => "nothing that is loaded".into(),
            _ => reloaded.files.join(", "),
        };
        self.note(&format!("{heading} {names}"));
        reloaded.notes.iter().for_each(|note| self.note(note));
        self.pause_on_errors();
        true
    }
}

impl Content for Released {
    fn hash(&self, name: &str) -> Option<Hash> {
        self.0.hash(name)
    }

    fn read(&self, name: &str) -> std::io::Result<Vec<u8>> {
        self.0.read(name)
    }
}
