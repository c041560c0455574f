//! An updater's view of its install: the state laid over the built-in release, and each slot's files.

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
        let home = self.built_in.as_ref().filter(|_| slot == BUILT_IN);
        let read = || {
            home.unwrap_or(&self.install)
                .read_manifest(&content.manifest)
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
        loop {
            let state = self.state()?;
            let mut slots = [state.current, BUILT_IN].into_iter();
            let Some((slot, content)) = slots.find_map(|it| Some((it, self.trusted(&state, it)?)))
            else {
                return self.install.state().map(|_| None);
            };
            let is_it = |it: &Release| it.slot() == slot && it.0.content.is_same_release(content);
            let (release, is_new) = match self.releases().into_iter().find(is_it) {
                Some(open) if slot == BUILT_IN => (Ok(open), false),
                Some(open) => (open.reseat(self, &state).map(|()| open), false),
                None => (Release::open(self, &state.game, slot, content), true),
            };
            // Otherwise an update has come between, and may have reused this slot.
            if self.state()? == state {
                let (release, mut opened) = (release?, self.opened());
                opened
                    .releases
                    .extend(is_new.then(|| Arc::downgrade(&release.0)));
                let last = opened.last_given.replace(content.clone());
                return Ok(Some((
                    release,
                    last.is_some_and(|it| !it.is_same_release(content)),
                )));
            }
        }
    }

    /// Shows every release given out the files that have arrived since.
    pub(super) fn reseat_releases(&self) -> Result<()> {
        let state = self.state()?;
        (self.releases().iter()).try_for_each(|release| release.reseat(self, &state))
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
        self.judge_crashes(&mut state);
        Ok(state)
    }
}
