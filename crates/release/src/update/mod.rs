//! Brings an install up to date.
//!
//! An update only adds files until its last act, which replaces the state file. So whenever it is
//! stopped, the install is wholly the old release or wholly the new one.

mod chain;
mod fetch;
mod install;
mod plan;
mod release;
mod state;
mod unpack;

pub use release::Release;

use crate::disk::Scratch;
use crate::error::{Error, Result};
use crate::format::{self, Entry, Object, Pointer, Step, Variant};
use crate::source::{Downloads, Source};
use crate::{DEFAULT_CHANNEL, Hash, Progress, PublicKey, disk, names};
use fetch::Fetch;
use install::Install;
use release::Held;
use state::State;
use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// Keeps one install in step with one channel of a store.
pub struct Updater {
    source: Source,
    install: Install,
    trust: PublicKey,
    channel: String,
    game: Option<String>,
    /// The release last handed out, which saves reading its manifest at every poll.
    last: Mutex<Option<(Hash, Weak<Held>)>>,
}

/// What [`Updater::update`] did.
#[derive(Clone, Debug)]
pub struct Update {
    pub release: Release,
    /// The bytes of all response bodies.
    pub downloaded: u64,
    /// Whether this is another release than was installed, or than this updater last gave.
    pub changed: bool,
}

impl Updater {
    /// `url` is `http://…`, `https://…` or a folder. Nothing is read or written yet.
    pub fn new(url: &str, install_dir: &Path, trust: PublicKey) -> Updater {
        let root = std::path::absolute(install_dir).unwrap_or_else(|_| install_dir.to_owned());
        Updater {
            source: Source::new(url),
            install: Install { root },
            trust,
            channel: DEFAULT_CHANNEL.to_owned(),
            game: None,
            last: Mutex::default(),
        }
    }

    pub fn channel(mut self, name: impl Into<String>) -> Updater {
        self.channel = name.into();
        self
    }

    /// Takes only this game's releases. Without it, an install keeps to the first game it gets.
    pub fn game(mut self, name: impl Into<String>) -> Updater {
        self.game = Some(name.into());
        self
    }

    /// The release that is installed, if the trusted key signed it. This uses no network, reads
    /// only the manifest, and does not wait for an update that is under way.
    pub fn installed(&self) -> Result<Option<Release>> {
        loop {
            let state = self.install.state()?;
            let Some(state) = state.filter(|state| state.key == self.trust.bytes()) else {
                return Ok(None);
            };
            let release = self.open(&state);
            // Otherwise an update has come between, and may have cleaned this release up.
            if self.install.state()?.as_ref() == Some(&state) {
                let release = release?;
                self.hand_out(&release);
                return Ok(Some(release));
            }
        }
    }

    /// Installs the channel's release, after waiting for any other updater. With nothing to do it
    /// makes one request. `progress` is given bytes downloaded and bytes to download.
    pub fn update(&self, progress: Progress) -> Result<Update> {
        self.run(Check::Quick, progress)
    }

    /// As [`update`](Self::update), but hashes every installed file and mends what is wrong.
    pub fn repair(&self, progress: Progress) -> Result<Update> {
        self.run(Check::Everything, progress)
    }

    fn run(&self, check: Check, progress: Progress) -> Result<Update> {
        names::check_channel(&self.channel)?;
        let _lock = self.install.lock()?;
        // What is damaged is rebuilt, from those objects that turn out to be good.
        let before = match self.install.state() {
            Err(Error::Damaged(_)) => None,
            state => state?,
        };
        let installed = before.as_ref().and_then(|state| self.open(state).ok());

        let downloads = self.source.downloads();
        let pointer = downloads.pointer(&self.channel, &self.trust)?;
        let pointer = pointer.ok_or_else(|| Error::NoRelease {
            place: self.pointer_place(),
            channel: self.channel.clone(),
        })?;
        let installed_record = before
            .as_ref()
            .filter(|it| it.record == pointer.release.record);
        let is_known = installed_record.is_some() && installed.is_some();
        let variant = (!is_known)
            .then(|| downloads.variant(&pointer))
            .transpose()?;
        let manifest = variant.iter().map(|it| it.manifest);
        let manifest = manifest
            .chain(installed_record.map(|it| it.manifest))
            .next();
        let after = self.accept(&pointer, manifest.expect("one is known"), before.as_ref())?;
        let damaged = self.install.damaged()?;

        let same = installed.clone().filter(|release| release.is(&after));
        let was_installed = same.is_some();
        let settled =
            check == Check::Quick && before.as_ref() == Some(&after) && damaged.is_empty();
        let release = match same {
            Some(release) if settled && release.folder().is_none_or(|f| f.is_dir()) => release,
            _ => {
                let job = Job {
                    install: &self.install,
                    downloads: &downloads,
                    scratch: self.install.scratch()?,
                    damaged,
                    check,
                    progress,
                };
                job.run((&pointer, variant.as_ref()), &after, installed.as_ref())?
            }
        };
        drop(installed);
        // The update has happened. What cannot be removed now is tried again by the next one.
        let _ = self.install.clean(&release.0.manifest, &release.0.hash);
        Ok(Update {
            changed: self.hand_out(&release) || !was_installed,
            downloaded: downloads.count(),
            release,
        })
    }

    /// The state that taking `pointer` leads to, unless it is another game's or a replay.
    fn accept(&self, pointer: &Pointer, manifest: Object, before: Option<&State>) -> Result<State> {
        let mut expected = self.game.iter().chain(before.map(|state| &state.game));
        if let Some(expected) = expected.find(|game| **game != pointer.game) {
            return Err(Error::Misplaced {
                place: self.pointer_place(),
                what: "game",
                found: pointer.game.clone(),
                expected: expected.clone(),
            });
        }
        let mut seen = before.map(|state| state.seen.clone()).unwrap_or_default();
        let latest = (pointer.sequence, manifest.hash);
        match seen.insert(self.channel.clone(), latest) {
            Some(earlier) if earlier != latest && earlier.0 >= latest.0 => Err(Error::Stale {
                place: self.pointer_place(),
                found: latest.0,
                seen: earlier.0,
            }),
            _ => Ok(State {
                game: pointer.game.clone(),
                channel: self.channel.clone(),
                key: self.trust.bytes(),
                manifest,
                record: pointer.release.record,
                seen,
            }),
        }
    }

    fn open(&self, state: &State) -> Result<Release> {
        let last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        let alive = last.as_ref().and_then(|(_, held)| held.upgrade());
        drop(last);
        match alive.map(Release).filter(|release| release.is(state)) {
            Some(release) => Ok(release),
            None => Release::open(&self.install, state),
        }
    }

    /// Remembers `release`, and says whether another one was handed out before it.
    fn hand_out(&self, release: &Release) -> bool {
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        let earlier = last.replace((release.0.hash, Arc::downgrade(&release.0)));
        earlier.is_some_and(|(hash, _)| hash != release.0.hash)
    }

    fn pointer_place(&self) -> String {
        self.source.place(&format::channel_path(&self.channel))
    }
}

/// How far the installed files are taken on trust.
#[derive(Clone, Copy, PartialEq)]
enum Check {
    Quick,
    Everything,
}

type Target<'a> = (&'a Pointer, Option<&'a Variant>);

/// An update that has something to do.
struct Job<'a> {
    install: &'a Install,
    downloads: &'a Downloads<'a>,
    scratch: Scratch,
    damaged: HashSet<Hash>,
    check: Check,
    progress: Progress<'a>,
}

impl Job<'_> {
    fn run(&self, new: Target, state: &State, old: Option<&Release>) -> Result<Release> {
        let (release, steps) = self.take_manifest(new, state, old)?;
        let manifest = &release.0.manifest;
        let mut fetch = self.fetch();
        if let Some(old) = old {
            fetch.trust(&old.0.manifest, &self.is_trusted(old));
        }
        fetch.complete(manifest, |_| true, &steps)?;
        if let Some(folder) = release.folder() {
            self.install.lay_out(manifest, &folder, &self.scratch)?;
        }
        self.install.commit(state, &self.scratch)?;
        // The store may no longer have an older release's packs, and this update is done anyway.
        let _ = self.mend_others(&release);
        Ok(release)
    }

    /// Puts the new manifest in the install first, so that a later clean-up finds the objects of
    /// an update that never finished.
    fn take_manifest(
        &self,
        (pointer, variant): Target,
        state: &State,
        old: Option<&Release>,
    ) -> Result<(Release, Vec<Step>)> {
        let hash = &state.manifest.hash;
        if let Some(same) = old.filter(|old| old.is(state)) {
            self.install.write_manifest(&same.0.manifest, hash)?;
            return Ok((same.clone(), Vec::new()));
        }
        let variant = variant.expect("another release's record has been read");
        let steps = match old.filter(|old| old.0.channel == pointer.channel) {
            Some(old) => chain::find(self.downloads, variant, pointer.release.number, old)?,
            None => Vec::new(),
        };
        let manifest = match self.install.read_manifest(hash) {
            Ok(left_by_an_earlier_try) => left_by_an_earlier_try,
            Err(_) => chain::manifest(self.downloads, variant, old, &steps)?,
        };
        self.install.write_manifest(&manifest, hash)?;
        let hold = self.install.hold(hash)?;
        Ok((Release::new(self.install, state, manifest, hold), steps))
    }

    /// Tells which files of the installed release can be used without hashing them.
    fn is_trusted(&self, old: &Release) -> impl Fn(&Entry) -> bool {
        let (is_game, committed_at) = (old.is_game(), self.install.committed_at().ok());
        // A program that is given a folder may write through its links, and reads unchecked.
        let untouched = move |entry: &Entry| {
            let found = self.install.object(entry.hash).metadata();
            found.is_ok_and(|it| it.len() == entry.size && it.modified().ok() < committed_at)
        };
        move |entry| {
            self.check == Check::Quick
                && !self.damaged.contains(entry.hash)
                && (is_game || untouched(entry))
        }
    }

    /// Fetches again what was found damaged in older releases that a running game still holds.
    fn mend_others(&self, installed: &Release) -> Result<()> {
        if self.damaged.is_empty() {
            return Ok(());
        }
        for hash in &self.damaged {
            self.install.forget_damage(hash)?;
        }
        for hash in self.install.manifests()? {
            if hash != installed.0.hash {
                let manifest = self.install.read_manifest(&hash)?;
                let is_damaged = |entry: &Entry| self.damaged.contains(entry.hash);
                self.fetch().complete(&manifest, is_damaged, &[])?;
            }
        }
        Ok(())
    }

    fn fetch<'a>(&'a self) -> Fetch<'a> {
        Fetch::new(self.install, self.downloads, &self.scratch, self.progress)
    }
}

/// Turns the failure of a short cut into `None`, so that the long way is taken. A failure of the
/// network would stop that too, and must not cost the player a whole file where a patch will do.
fn if_usable<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error @ Error::Network { .. }) => Err(error),
        other => Ok(other.ok()),
    }
}

fn has_hash(path: &Path, hash: &Hash) -> bool {
    disk::hash_file(path).is_ok_and(|(found, _)| found == *hash)
}
