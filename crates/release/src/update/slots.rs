//! An updater's view of its install: the state laid over the built-in release, and each slot's files.

use super::install::Install;
use super::state::{BUILT_IN, Content, Key, SlotId, State};
use super::stock::Stock;
use super::{Release, Updater};
use crate::Hash;
use crate::error::{Error, Result};
use crate::format::Manifest;
use std::collections::HashMap;
use std::sync::{Arc, MutexGuard, PoisonError, Weak};

/// What an updater has open, so that it reads nothing twice while someone still holds it.
#[derive(Default)]
pub struct Opened {
    manifests: HashMap<Hash, Weak<Manifest>>,
    releases: Vec<Weak<super::release::Held>>,
    last_given: Option<Content>,
}

/// A built-in release is an install with just this slot.
const FIRST: SlotId = BUILT_IN + 1;

impl Updater {
    /// The state as it stands. A damaged one counts as empty, so that an update builds it again.
    pub(super) fn state(&self) -> Result<State> {
        self.view(self.stored()?.unwrap_or_default())
    }

    /// Changes the state all at once, and writes it only if it then differs.
    pub(super) fn change<T>(&self, edit: impl FnOnce(&mut State) -> Result<T>) -> Result<T> {
        let _lock = self.install.lock_state()?;
        let stored = self.stored()?;
        let mut state = self.view(stored.clone().unwrap_or_default())?;
        let result = edit(&mut state)?;
        if stored.is_none_or(|stored| stored.encode() != state.encode()) {
            self.install.commit(&state)?;
        }
        Ok(result)
    }

    /// The key that pointers must now be signed with.
    pub(super) fn key(&self, state: &State) -> Key {
        state.latest_key(self.trust.bytes())
    }

    /// A slot's release, if the trusted key or one in its line signed for it.
    pub(super) fn trusted<'a>(&self, state: &'a State, slot: SlotId) -> Option<&'a Content> {
        (state.content(slot)).filter(|it| state.latest_key(it.key) == self.key(state))
    }

    pub(super) fn manifest(
        &self,
        hash: &Hash,
        load: impl FnOnce() -> Result<Manifest>,
    ) -> Result<Arc<Manifest>> {
        if let Some(manifest) = self.opened().manifests.get(hash).and_then(Weak::upgrade) {
            return Ok(manifest);
        }
        let manifest = Arc::new(load()?);
        let manifests = &mut self.opened().manifests;
        manifests.retain(|_, it| it.strong_count() > 0);
        manifests.insert(*hash, Arc::downgrade(&manifest));
        Ok(manifest)
    }

    pub(super) fn stock(&self, slot: SlotId, content: &Content) -> Result<Stock> {
        let read_from = |home: &Install| home.read_manifest(&content.manifest);
        let read = || match &self.built_in {
            Some(built_in) if slot == BUILT_IN => read_from(built_in),
            // A copy of the built-in release has the same manifest.
            Some(built_in) => {
                read_from(&self.install).or_else(|error| read_from(built_in).map_err(|_| error))
            }
            None => read_from(&self.install),
        };
        Ok(self.stock_of(slot, content, self.manifest(&content.manifest, read)?))
    }

    pub(super) fn stock_of(
        &self,
        slot: SlotId,
        content: &Content,
        manifest: Arc<Manifest>,
    ) -> Stock {
        Stock {
            shelf: match &self.built_in {
                Some(built_in) if slot == BUILT_IN => built_in.shelf(FIRST, &manifest),
                _ => self.install.shelf(slot, &manifest),
            },
            manifest,
            tags: content.tags.clone(),
            is_built_in: slot == BUILT_IN,
        }
    }

    /// Every slot that files can be taken from: the installed one first, and last the built-in
    /// one, whose files must be copied.
    pub(super) fn donors(&self, state: &State) -> Vec<Stock> {
        let mut contents: Vec<_> = state.contents().collect();
        contents.sort_by_key(|(slot, _)| (*slot == BUILT_IN, *slot != state.current));
        let stocks = contents.into_iter().map(|(slot, it)| self.stock(slot, it));
        stocks.flatten().collect()
    }

    /// The installed release, and whether this updater last gave out a different one.
    pub(super) fn open_current(&self) -> Result<Option<(Release, bool)>> {
        let found = self.open_first(|state| vec![state.current, state.fallback, BUILT_IN])?;
        let Some(release) = found else {
            return self.install.state().map(|_| None);
        };
        let content = &release.0.content;
        let last = self.opened().last_given.replace(content.clone());
        let is_other = last.is_some_and(|it| !it.is_same_release(content));
        Ok(Some((release, is_other)))
    }

    /// The release of the first of these slots that has a sound manifest.
    pub(super) fn open_first(
        &self,
        slots: impl Fn(&State) -> Vec<SlotId>,
    ) -> Result<Option<Release>> {
        loop {
            let (state, mut found) = (self.state()?, Ok(None));
            for slot in slots(&state) {
                if let Some(content) = self.trusted(&state, slot) {
                    found = self.open(&state, slot, content).map(Some);
                    if !matches!(found, Err(Error::Damaged(_))) {
                        break;
                    }
                }
            }
            // Otherwise an update has come between, and may have reused this slot.
            if self.state()? == state {
                let Some((release, is_new)) = found? else {
                    return Ok(None);
                };
                let weak = is_new.then(|| Arc::downgrade(&release.0));
                self.opened().releases.extend(weak);
                return Ok(Some(release));
            }
        }
    }

    /// Shows every release given out the files that have arrived since.
    pub(super) fn reseat_releases(&self) -> Result<()> {
        let state = self.state()?;
        (self.releases().iter()).try_for_each(|release| release.reseat(self, &state))
    }

    /// A slot's release, and whether it was not open already.
    fn open(&self, state: &State, slot: SlotId, content: &Content) -> Result<(Release, bool)> {
        let is_it = |it: &Release| it.slot() == slot && it.0.content.is_same_release(content);
        match self.releases().into_iter().find(is_it) {
            Some(open) if slot == BUILT_IN => Ok((open, false)),
            Some(open) => open.reseat(self, state).map(|()| (open, false)),
            None => Ok((Release::open(self, &state.game, slot, content)?, true)),
        }
    }

    fn releases(&self) -> Vec<Release> {
        let releases = &mut self.opened().releases;
        releases.retain(|it| it.strong_count() > 0);
        releases
            .iter()
            .filter_map(Weak::upgrade)
            .map(Release)
            .collect()
    }

    fn opened(&self) -> MutexGuard<'_, Opened> {
        self.opened.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The state on disk, unless it is damaged.
    fn stored(&self) -> Result<Option<State>> {
        match self.install.state() {
            Err(Error::Damaged(_)) => Ok(None),
            state => state.map(Some),
        }
    }

    fn view(&self, mut state: State) -> Result<State> {
        if let Some(built_in) = &self.built_in {
            let under = built_in.state()?;
            if under.current != FIRST {
                return Err(Error::NotInstalled(built_in.root.clone()));
            }
            state.lay_over(under);
        }
        state.keep_to(self.engine);
        self.judge_crashes(&mut state);
        Ok(state)
    }
}
