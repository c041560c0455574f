//! Fills slots: with a new release, with a tag, or again where files are damaged.

use super::check::{Choice, Incoming, Offer, Status};
use super::fetch::{Fetch, Meter};
use super::file::{self, Care};
use super::install::{FILES, PARTIAL, Shelf};
use super::state::{BUILT_IN, Content, Slot, SlotId, State, Tags};
use super::stock::{Shortfall, Stock, Survey};
use super::{Release, Updater, parallel};
use crate::error::{Error, Result};
use crate::format::{Entry, Step};
use crate::source::Downloads;
use crate::{Cancel, Progress, disk};
use std::sync::atomic::Ordering::Relaxed;

/// The work of an updater that has its turn.
pub struct Job<'a> {
    updater: &'a Updater,
    downloads: Downloads<'a>,
    meter: Meter<'a>,
}

/// What a newly filled slot is for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Next,
    /// To stand for the built-in release, which cannot be added to or mended where it is.
    BuiltInCopy,
}

impl<'a> Job<'a> {
    pub fn new(updater: &'a Updater, progress: Progress<'a>, cancel: &'a Cancel) -> Job<'a> {
        let partial = updater.install.root.join(PARTIAL);
        Job {
            updater,
            downloads: updater.source.downloads(cancel, Some(&partial)),
            meter: Meter::new(progress),
        }
    }

    /// Does what `offer` calls for, and gives the bytes that it took.
    pub fn download(&self, offer: &Offer, care: Care) -> Result<u64> {
        let (updater, install) = (self.updater, &self.updater.install);
        let is_damaged = install.is_damaged();
        let care = if is_damaged {
            care.max(Care::Stat)
        } else {
            care
        };
        let slot = match &offer.choice {
            Choice::New(incoming) => self.stage(incoming, Purpose::Next, care)?,
            Choice::Here(slot) => {
                let is_due = *slot != BUILT_IN && !updater.has_looked.load(Relaxed);
                let care = if is_due { care.max(Care::Stat) } else { care };
                let slot = self.complete(*slot, &updater.state()?.tags, care)?;
                updater.has_looked.store(true, Relaxed);
                slot
            }
            Choice::Nothing => {
                return Err(match offer.status() {
                    Status::NeedsEngine(needed) => Error::NeedsEngine {
                        number: offer.number(),
                        needed,
                        found: updater.engine.to_string(),
                    },
                    // What was to be played in place of the failed release has gone.
                    _ => Error::NotInstalled(install.root.clone()),
                });
            }
        };
        if is_damaged || care == Care::Hash {
            self.mend_others(slot, care)?;
            install.forget_damage()?;
        }
        updater.reseat_releases()?;
        Ok(self.downloads.count())
    }

    /// Gives `tag` to `release` and to those that will follow it.
    pub fn fetch_tag(&self, release: &Release, tag: &str) -> Result<u64> {
        let (updater, tags) = (self.updater, Tags::from([tag.to_owned()]));
        release.reseat(updater, &updater.state()?)?;
        self.complete(release.slot(), &tags, Care::Trust)?;
        let state = updater.change(|state| {
            state.tags.insert(tag.to_owned());
            Ok(state.clone())
        })?;
        release.reseat(updater, &state)?;
        let next = Some(state.next).filter(|next| *next != BUILT_IN);
        for slot in next.into_iter().chain([state.current]) {
            if state.content(slot).is_some() {
                self.complete(slot, &tags, Care::Trust)?;
            }
        }
        updater.reseat_releases()?;
        Ok(self.downloads.count())
    }

    /// Puts a release in a slot that nobody is using.
    fn stage(&self, incoming: &Incoming, purpose: Purpose, care: Care) -> Result<SlotId> {
        let (updater, install) = (self.updater, &self.updater.install);
        let (mut content, manifest) = (incoming.content.clone(), &incoming.manifest);
        install.write_manifest(manifest, &content.manifest, &install.scratch()?)?;
        let (slot, old, state) = updater.change(|state| {
            let slot = self.vacate(state, purpose)?;
            let place = state.slots.entry(slot).or_default();
            let old = place.clone();
            (place.unsure, state.pending) = (true, Some(content.manifest));
            Ok((slot, old, state.clone()))
        })?;
        content.tags.extend(state.wanted_tags(manifest));

        let target = updater.stock_of(slot, &content, manifest.clone());
        let mut donors = updater.donors(&state);
        let before = donors.iter().find(|it| it.shelf == target.shelf).cloned();
        let is_named = matches!(target.shelf, Shelf::Named(_));
        donors.retain(|it| !is_named || it.shelf != target.shelf);
        let survey = Survey {
            target: &target,
            before: before.as_ref(),
            is_sure: !old.unsure,
            care,
            is_live: !is_named && before.is_some(),
            cancel: self.downloads.cancel,
        };
        let shortfall = self.survey(slot, &survey)?;
        let written = self.fetch(&survey, shortfall, &donors, &incoming.steps)?;
        let is_first = is_named && state.contents().all(|(slot, _)| slot == BUILT_IN);
        let spare = match is_first && !updater.is_export {
            true => self.make_spare(slot, &target, &state),
            false => None,
        };
        self.flush(&target, &written)?;
        if let Some(spare) = spare {
            let links = updater.stock_of(spare, &content, manifest.clone());
            self.flush(&links, &written)?;
        }

        updater.change(|state| {
            for slot in [slot].into_iter().chain(spare) {
                let place = state.slots.entry(slot).or_default();
                (place.content, place.unsure) = (Some(content.clone()), false);
            }
            state.pending = None;
            match purpose {
                Purpose::Next => state.next = slot,
                Purpose::BuiltInCopy if state.current == BUILT_IN => state.current = slot,
                Purpose::BuiltInCopy => {}
            }
            Ok(())
        })?;
        // Whatever is left there was for an older release. If it stays, it only takes up room.
        let _ = disk::remove_folder(&install.root.join(PARTIAL));
        Ok(slot)
    }

    /// Picks the slot to fill, and takes its role from it.
    fn vacate(&self, state: &mut State, purpose: Purpose) -> Result<SlotId> {
        let install = &self.updater.install;
        // Folders that a damaged state has forgotten still have files worth keeping.
        for slot in install.slots_in(FILES)? {
            let forgotten = Slot {
                content: None,
                unsure: true,
            };
            state.slots.entry(slot).or_insert(forgotten);
        }
        let is_last_good = state.content(state.fallback).is_some_and(|it| it.booted);
        let mut free = Vec::new();
        for (&id, slot) in &state.slots {
            let is_needed = [BUILT_IN, state.current].contains(&id)
                || (id == state.fallback && is_last_good)
                || (id == state.next && purpose != Purpose::Next);
            if !is_needed && !install.is_held(id)? {
                // An interrupted download's first, then the stalest, which pins the most old files.
                free.push((!slot.unsure, slot.content.as_ref().map(|it| it.number), id));
            }
        }
        let slot = free
            .iter()
            .min()
            .map_or(state.unused_slot(), |(.., id)| *id);
        for role in [&mut state.next, &mut state.fallback] {
            if *role == slot {
                *role = BUILT_IN;
            }
        }
        Ok(slot)
    }

    /// Links a first release into a second folder, so that the next has only to change its own
    /// files there. Without one, as on a disk that has no links, that update takes longer.
    fn make_spare(&self, slot: SlotId, first: &Stock, state: &State) -> Option<SlotId> {
        let install = &self.updater.install;
        let is_free = |id: &&SlotId| {
            ![BUILT_IN, slot].contains(id) && install.is_held(**id).is_ok_and(|held| !held)
        };
        let id = (state.slots.keys().find(is_free).copied()).unwrap_or(state.unused_slot());
        let folder = install.folder(id);
        let spare = Stock {
            shelf: Shelf::Named(folder.clone()),
            ..first.clone()
        };
        let linked = disk::remove_folder(&folder).and_then(|()| {
            spare.make_folders(spare.entries())?;
            parallel::in_batches(spare.entries(), |entry| {
                file::link(&first.shelf.path(&entry), &spare.shelf.path(&entry))
            })
        });
        linked.is_ok().then_some(id)
    }

    /// Adds tags to a slot that may be in use, and mends it. Gives the slot that then has it all.
    fn complete(&self, slot: SlotId, wanted: &Tags, care: Care) -> Result<SlotId> {
        let (updater, install) = (self.updater, &self.updater.install);
        let state = updater.state()?;
        let content = state.content(slot);
        let content = content.ok_or_else(|| Error::NotInstalled(install.root.clone()))?;
        let before = updater.stock(slot, content)?;
        let tags = &super::state::among(wanted, &before.manifest) | &content.tags;
        let adds_tags = tags != content.tags;
        if !adds_tags && care == Care::Trust {
            return Ok(slot);
        }
        if slot == BUILT_IN {
            let copy = Incoming {
                content: Content {
                    tags,
                    ..content.clone()
                },
                manifest: before.manifest,
                steps: Vec::new(),
            };
            return self.stage(&copy, Purpose::BuiltInCopy, care);
        }
        if care == Care::Hash {
            install.write_manifest(&before.manifest, &content.manifest, &install.scratch()?)?;
        }

        let was_unsure = state.slots[&slot].unsure;
        let target = Stock {
            tags,
            ..before.clone()
        };
        let survey = Survey {
            target: &target,
            before: Some(&before),
            is_sure: !was_unsure,
            care,
            is_live: true,
            cancel: self.downloads.cancel,
        };
        let shortfall = self.survey(slot, &survey)?;
        if !adds_tags && shortfall.lacking.is_empty() {
            return Ok(slot);
        }
        let record = |tags: &Tags, unsure: bool| {
            updater.change(|state| {
                if let Some(Slot {
                    content: Some(content),
                    unsure: flag,
                }) = state.slots.get_mut(&slot)
                {
                    (content.tags, *flag) = (tags.clone(), unsure);
                }
                Ok(())
            })
        };
        record(&before.tags, was_unsure || adds_tags)?;
        let written = self.fetch(&survey, shortfall, &updater.donors(&state), &[])?;
        self.flush(&target, &written)?;
        // An earlier try at some other tag may have left files behind.
        record(
            &target.tags,
            was_unsure && target.tags != *target.manifest.tags(),
        )?;
        Ok(slot)
    }

    fn survey<'b>(&self, slot: SlotId, survey: &Survey<'b>) -> Result<Shortfall<'b>> {
        let shortfall = survey.run()?;
        if shortfall.found_damage {
            // Slots share files, so damage in one may be in any.
            self.updater.change(|state| {
                let others = state.slots.iter_mut().filter(|(id, _)| **id != slot);
                others.for_each(|(_, other)| other.unsure = true);
                Ok(())
            })?;
        }
        Ok(shortfall)
    }

    /// Makes up a shortfall, and gives the files that have yet to be flushed.
    fn fetch<'b>(
        &self,
        survey: &Survey,
        shortfall: Shortfall<'b>,
        donors: &[Stock],
        steps: &[Step],
    ) -> Result<Vec<Entry<'b>>> {
        let scratch = self.updater.install.scratch()?;
        let fetch = Fetch {
            downloads: &self.downloads,
            meter: &self.meter,
            scratch: scratch.path(),
            target: survey.target,
            is_live: survey.is_live,
            donors,
            care: survey.care.max(Care::Stat),
            staged: 0.into(),
        };
        let mut written = shortfall.lacking;
        fetch.run(written.clone(), steps)?;
        written.extend(shortfall.recovered);
        Ok(written)
    }

    fn flush(&self, stock: &Stock, files: &[Entry]) -> Result<()> {
        let paths = files.iter().map(|entry| stock.shelf.path(entry));
        disk::flush(&self.updater.install.root, paths)
    }

    /// Mends the other releases that are in use, or may come to be.
    fn mend_others(&self, sound: SlotId, care: Care) -> Result<()> {
        let (updater, install) = (self.updater, &self.updater.install);
        let state = updater.state()?;
        for (slot, content) in state
            .contents()
            .filter(|(id, _)| ![BUILT_IN, sound].contains(id))
        {
            if state.has_role(slot) || install.is_held(slot)? {
                // The store may no longer have an older release's packs.
                if let Err(Error::Cancelled) = self.complete(slot, &Tags::new(), care) {
                    return Err(Error::Cancelled);
                }
            } else if let (Care::Hash, Ok(spare)) = (care, updater.stock(slot, content)) {
                // A wrong file loses its stamp, and is replaced when the slot is next used.
                let is_right = |it: Entry| file::is_right(&spare.shelf.path(&it), &it, care);
                if spare.entries().filter(|entry| !is_right(*entry)).count() > 0 {
                    updater.change(|state| {
                        state.slots.entry(slot).or_default().unsure = true;
                        Ok(())
                    })?;
                }
            }
        }
        Ok(())
    }
}
