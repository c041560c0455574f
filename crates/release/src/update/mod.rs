//! Brings an install up to date.
//!
//! An install has a few slots, each holding one release, and a state file that says which of them
//! is installed. An update fills a slot that nobody is using, flushes it, and only then replaces
//! the state file. So whenever it is stopped, the install is wholly the old release or wholly the
//! new one. A slot that is used again still has nearly all of the new release's files, so the work
//! follows the size of the change and not of the release.

mod boot;
mod chain;
mod check;
mod clean;
mod download;
mod fetch;
mod file;
mod install;
mod parallel;
mod plan;
mod release;
mod slots;
mod state;
mod stock;

pub use boot::{Boot, MAX_UNFINISHED_BOOTS};
pub use check::{Offer, Status};
pub use release::{Release, Tag};

use crate::error::{Error, Result};
use crate::format::{InstallId, Version};
use crate::source::{Authorities, Mirror, Source};
use crate::{Cancel, DEFAULT_CHANNEL, Progress, PublicKey, disk};
use download::Job;
use file::Care;
use install::Install;
use state::{BUILT_IN, EVERY_TAG, Tags};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// Keeps one install in step with one channel of a store. Its calls block, and may be made from
/// any number of threads and processes at once.
#[derive(Clone)]
pub struct Updater {
    source: Source,
    install: Install,
    built_in: Option<Install>,
    trust: PublicKey,
    channel: String,
    game: Option<String>,
    platform: String,
    engine: Version,
    tags: Tags,
    /// Whether the install is to be someone's built-in release.
    is_export: bool,
    /// Whether this updater has looked at every installed file's size and time.
    has_looked: Arc<AtomicBool>,
    opened: Arc<Mutex<slots::Opened>>,
}

/// What [`Updater::update`] did.
#[derive(Clone, Debug)]
pub struct Update {
    pub release: Release,
    /// The bytes of all response bodies.
    pub downloaded: u64,
    /// Whether this is another release than was installed, or than this updater last gave.
    pub changed: bool,
    /// [`Status::UpToDate`], or why the release numbered `offered` was not taken.
    pub status: Status,
    pub offered: u64,
}

impl Updater {
    /// `url` is `http://…`, `https://…` or a folder. Nothing is read or written yet.
    pub fn new(url: &str, install_dir: &Path, trust: PublicKey) -> Updater {
        Updater {
            source: Source::new(url),
            install: Install::new(install_dir),
            built_in: None,
            trust,
            channel: DEFAULT_CHANNEL.to_owned(),
            game: None,
            platform: std::env::consts::OS.to_owned(),
            engine: Version::engine(),
            tags: Tags::new(),
            is_export: false,
            has_looked: Arc::default(),
            opened: Arc::default(),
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

    /// Adds a copy of the store, which is asked for whatever those before it fail to give.
    pub fn mirror(mut self, url: &str) -> Updater {
        self.source.mirrors.push(Mirror::new(url));
        self
    }

    /// Takes another platform's variant than this system's.
    pub fn platform(mut self, name: impl Into<String>) -> Updater {
        self.platform = name.into();
        self
    }

    /// The version that a release's least engine is compared with, if not Hotwick's own.
    pub fn engine(mut self, version: Version) -> Updater {
        self.engine = version;
        self
    }

    /// Starts from the release that [`write_built_in`](Self::write_built_in) put in `dir`, which is
    /// only ever read.
    pub fn built_in(mut self, dir: &Path) -> Updater {
        self.built_in = Some(Install::new(dir));
        self
    }

    /// Downloads this tag with the base. The install remembers it for later updates.
    pub fn tag(mut self, name: impl Into<String>) -> Updater {
        self.tags.insert(name.into());
        self
    }

    /// As [`tag`](Self::tag), for every tag that any release has.
    pub fn all_tags(self) -> Updater {
        self.tag(EVERY_TAG)
    }

    /// How long a server may stay silent, or all but silent. The default is 10 seconds.
    pub fn patience(mut self, time: Duration) -> Updater {
        self.source.set_patience(time);
        self
    }

    /// Has HTTPS trust the certificate authorities in this PEM file in place of Mozilla's list.
    pub fn authorities(mut self, pem: &[u8]) -> Result<Updater> {
        self.source.set_authorities(Authorities::from_pem(pem)?);
        Ok(self)
    }

    /// The release that is installed, if the trusted key signed it. This uses no network, reads
    /// only the manifest, and does not wait for an update that is under way. If that manifest is
    /// damaged, it gives the release before or the built-in one until an update has mended it.
    pub fn installed(&self) -> Result<Option<Release>> {
        Ok(self.open_current()?.map(|(release, _)| release))
    }

    /// What to play while a damaged file keeps `release` from starting: the release before, or the
    /// built-in one. Nothing is held against `release`, which stays installed.
    pub fn stand_in(&self, release: &Release) -> Result<Option<Release>> {
        self.open_first(|state| match release.slot() {
            BUILT_IN => Vec::new(),
            slot if slot == state.fallback => vec![BUILT_IN],
            _ => vec![state.fallback, BUILT_IN],
        })
    }

    /// The tags that this install has asked for and `release` lacks, as a new built-in one may.
    pub fn lacking_tags(&self, release: &Release) -> Result<Vec<String>> {
        Ok(release.lacking(&self.state()?))
    }

    /// Downloads what [`check`](Self::check) found, after waiting for any other download, and gives
    /// the bytes that it took. The installed release stays until [`activate`](Self::activate).
    /// `progress` is given the bytes done and the bytes to do.
    pub fn download(&self, offer: &Offer, progress: Progress, cancel: &Cancel) -> Result<u64> {
        let _turn = self.install.take_turn(cancel)?;
        let job = Job::new(self, progress, cancel);
        if offer.is_outdated(&self.state()?) {
            let offer = self.check(cancel)?;
            return Ok(offer.downloaded() + job.download(&offer, Care::Trust)?);
        }
        job.download(offer, Care::Trust)
    }

    /// Installs the release that was last downloaded, even by an earlier run, and gives the
    /// installed one. It uses no network.
    pub fn activate(&self) -> Result<Release> {
        let switched = self.switch()?;
        let (release, _) = self.require_current()?;
        if switched && let Ok(Some(_turn)) = self.install.try_turn() {
            self.try_to_clean();
        }
        Ok(release)
    }

    /// Checks, downloads and activates.
    pub fn update(&self, progress: Progress) -> Result<Update> {
        self.run(Care::Trust, progress)
    }

    /// As [`update`](Self::update), but hashes every installed file, and tries again releases that
    /// failed to boot.
    pub fn repair(&self, progress: Progress) -> Result<Update> {
        self.run(Care::Hash, progress)
    }

    /// Adds a tag's files to `release`, which is one of this install's, and to every later one.
    /// It waits for any other download, and gives the bytes that it took.
    pub fn fetch_tag(
        &self,
        release: &Release,
        tag: &str,
        progress: Progress,
        cancel: &Cancel,
    ) -> Result<u64> {
        if !release.has_tag(tag) {
            let tags: Vec<_> = release.tags().into_iter().map(|tag| tag.name).collect();
            return Err(Error::NoTag {
                number: release.number(),
                tag: tag.to_owned(),
                tags,
            });
        }
        let _turn = self.install.take_turn(cancel)?;
        Job::new(self, progress, cancel).fetch_tag(release, tag)
    }

    /// Writes the channel's release to `dir`, an empty or new folder, for
    /// [`built_in`](Self::built_in). A release that is still being rolled out is not taken.
    pub fn write_built_in(&self, dir: &Path, progress: Progress) -> Result<()> {
        if let Some(name) = disk::list(dir)?.first() {
            return Err(Error::NotAnInstall(dir.join(name)));
        }
        let export = Updater {
            install: Install::new(dir),
            built_in: None,
            is_export: true,
            opened: Arc::default(),
            ..self.clone()
        };
        let written = export.update(progress).map(drop).and_then(|()| {
            export.change(|state| {
                // So that the same release always makes the same folder.
                state.id = InstallId::default();
                Ok(())
            })?;
            export.install.remove_locks()
        });
        if written.is_err() {
            // Half a release would only block the next try.
            let _ = disk::remove_folder(dir);
        }
        written
    }

    fn run(&self, care: Care, progress: Progress) -> Result<Update> {
        let cancel = Cancel::default();
        // Taken before the check, so that of two updaters the second finds nothing to do.
        let _turn = self.install.take_turn(&cancel)?;
        if care == Care::Hash {
            self.change(|state| {
                state.failed.clear();
                Ok(())
            })?;
        }
        let offer = self.check(&cancel)?;
        let downloaded = Job::new(self, progress, &cancel).download(&offer, care)?;
        let switched = self.switch()?;
        let (release, is_other) = self.require_current()?;
        self.try_to_clean();
        let up_to_date = (Status::UpToDate, release.number());
        let (status, offered) = offer.passed_over.clone().unwrap_or(up_to_date);
        Ok(Update {
            release,
            downloaded: offer.downloaded() + downloaded,
            changed: switched || is_other,
            status,
            offered,
        })
    }

    /// Makes the downloaded release the installed one, and says whether there was one.
    fn switch(&self) -> Result<bool> {
        let is_ready = |state: &state::State| {
            let next = self
                .trusted(state, state.next)
                .filter(|_| state.next != BUILT_IN);
            next.is_some_and(|it| (&it.channel, &it.platform) == (&self.channel, &self.platform))
        };
        if !is_ready(&self.state()?) {
            return Ok(false);
        }
        self.change(|state| {
            if !is_ready(state) {
                return Ok(false);
            }
            let has_booted = |slot| state.content(slot).is_some_and(|it| it.booted);
            if has_booted(state.current) || !has_booted(state.fallback) {
                state.fallback = state.current;
            }
            (state.current, state.next) = (state.next, BUILT_IN);
            Ok(true)
        })
    }

    fn require_current(&self) -> Result<(Release, bool)> {
        (self.open_current()?).ok_or_else(|| Error::NotInstalled(self.install.root.clone()))
    }

    fn try_to_clean(&self) {
        // The update has happened. What cannot be removed now is tried again by the next one.
        let _ = self.clean();
    }
}

/// Turns the failure of a short cut into `None`, so that the long way is taken. A failure of the
/// network or the disk would stop that too, and must not cost a whole file where a patch will do.
fn if_usable<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error @ (Error::Network { .. } | Error::File { .. } | Error::Cancelled)) => Err(error),
        other => Ok(other.ok()),
    }
}
