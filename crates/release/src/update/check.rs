//! Asks a store what is on offer, and works out what it would cost.

use super::plan::{self, Plan};
use super::state::{BUILT_IN, Content, EVERY_TAG, Seen, SlotId, State};
use super::stock::Stock;
use super::{Updater, chain};
use crate::error::{At, Error, Result};
use crate::format::{self, InstallId, Manifest, Object, Pointer, Record, Signed, Step};
use crate::source::Downloads;
use crate::{Cancel, PublicKey, names};
use std::sync::Arc;
use std::time::SystemTime;
use std::{fmt, io};

/// What [`Updater::check`] found. It keeps the manifests that a download needs in memory.
pub struct Offer {
    status: Status,
    number: u64,
    size: u64,
    downloaded: u64,
    pub(super) choice: Choice,
    /// The best release that this install cannot take, and why.
    pub(super) passed_over: Option<(Status, u64)>,
    /// What the install was like.
    state: State,
    stocks: Vec<Stock>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    UpToDate,
    /// There is something to download: a release, a wanted tag, or a file that was found damaged.
    Available,
    /// The release is here, and waits for [`Updater::activate`].
    Downloaded,
    /// The release needs at least this version of the engine.
    NeedsEngine(String),
    /// The release failed to boot here, and is not tried again.
    FailedToBoot,
}

pub(super) enum Choice {
    /// The release that a slot already has.
    Here(SlotId),
    New(Box<Incoming>),
    /// No release is installed, and none on offer can be.
    Nothing,
}

pub(super) struct Incoming {
    pub content: Content,
    pub manifest: Arc<Manifest>,
    pub steps: Vec<Step>,
}

impl Offer {
    pub fn status(&self) -> Status {
        self.status.clone()
    }

    /// The release that the status is about.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The bytes that [`Updater::download`] will fetch. They are fewer if an interrupted one has
    /// left some, and more if a file is damaged or a patch fails.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// The bytes that the check itself took.
    pub fn downloaded(&self) -> u64 {
        self.downloaded
    }

    /// Whether another updater has changed something that this was worked out from.
    pub(super) fn is_outdated(&self, now: &State) -> bool {
        let then = &self.state;
        (then.current, then.next, &then.seen, &then.failed)
            != (now.current, now.next, &now.seen, &now.failed)
    }
}

impl fmt::Debug for Offer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "release {}: {:?}", self.number, self.status)
    }
}

impl Updater {
    /// Finds what the channel has for this install, and its size, without downloading any file.
    /// With nothing new it makes one request.
    pub fn check(&self, cancel: &Cancel) -> Result<Offer> {
        names::check_channel(&self.channel)?;
        self.tags.iter().try_for_each(|tag| match tag.as_str() {
            EVERY_TAG => Ok(()),
            tag => names::check_tag(tag),
        })?;
        let downloads = self.source.downloads(cancel, None);
        let (pointer, state) = self.take_pointer(&downloads)?;
        let (chosen, passed_over) = self.choose(&pointer, &state);

        let is_chosen = |it: &Content| chosen.is_none_or(|offer| self.is_offered(it, offer));
        let next = Some(state.next).filter(|next| *next != BUILT_IN);
        let here = [state.current].into_iter().chain(next).find_map(|slot| {
            let content = self.trusted(&state, slot).filter(|it| is_chosen(it))?;
            Some((slot, content, self.stock(slot, content).ok()?))
        });
        let mut offer = Offer {
            status: Status::Available,
            number: chosen.map_or(0, |offer| offer.number),
            size: 0,
            downloaded: 0,
            choice: Choice::Here(BUILT_IN),
            passed_over,
            state: state.clone(),
            stocks: Vec::new(),
        };
        match (here, chosen) {
            (Some((slot, content, stock)), _) => {
                let tags = &state.wanted_tags(&stock.manifest) | &stock.tags;
                let target = Stock {
                    tags,
                    ..stock.clone()
                };
                (offer.choice, offer.number) = (Choice::Here(slot), content.number);
                if target.tags != stock.tags {
                    offer.size = size(&target, &self.donors(&state), &[]);
                } else if slot != state.current {
                    offer.status = Status::Downloaded;
                } else if !self.install.is_damaged() {
                    let up_to_date = (Status::UpToDate, content.number);
                    (offer.status, offer.number) = offer.passed_over.clone().unwrap_or(up_to_date);
                }
                offer.stocks.push(stock);
            }
            (None, Some(chosen)) => {
                offer.stocks = self.donors(&state);
                let incoming = self.incoming(&downloads, chosen, &state)?;
                let target = self.stock_of(BUILT_IN, &incoming.content, incoming.manifest.clone());
                offer.size = size(&target, &offer.stocks, &incoming.steps);
                offer.choice = Choice::New(Box::new(incoming));
            }
            (None, None) => {
                offer.choice = Choice::Nothing;
                if let Some(passed_over) = offer.passed_over.clone() {
                    (offer.status, offer.number) = passed_over;
                }
            }
        }
        offer.downloaded = downloads.count();
        Ok(offer)
    }

    /// Fetches the channel's pointer and remembers it, so that no older one is taken again.
    fn take_pointer(&self, downloads: &Downloads) -> Result<(Pointer, State)> {
        loop {
            let state = self.state()?;
            let (file, place) = downloads.pointer(&self.channel, |file, place| {
                self.accept(file, place, &mut state.clone())?;
                Ok((file.to_vec(), place.to_owned()))
            })?;
            let taken = self.change(|state| {
                let Ok(pointer) = self.accept(&file, &place, state) else {
                    return Ok(None);
                };
                if state.id == InstallId::default() {
                    let random = getrandom::fill(&mut state.id);
                    let random = random.map_err(|error| io::Error::other(error.to_string()));
                    random.at("get random bytes for", &self.install.root)?;
                }
                state.tags.extend(self.tags.iter().cloned());
                // A release that was withdrawn after it was downloaded must not be activated.
                let chosen = self.choose(&pointer, state).0;
                if let Some(next) = state.content(state.next)
                    && next.channel == self.channel
                    && !chosen.is_some_and(|offer| self.is_offered(next, offer))
                {
                    state.next = BUILT_IN;
                }
                Ok(Some((pointer, state.clone())))
            })?;
            // Otherwise another updater has just taken a later pointer.
            if let Some(taken) = taken {
                return Ok(taken);
            }
        }
    }

    /// The pointer in `file`, if this install may believe it. `state` changes only if so.
    fn accept(&self, file: &[u8], place: &str, state: &mut State) -> Result<Pointer> {
        let trusted = self.key(state);
        let signed = Signed::decode(file).map_err(|error| error.at(place))?;
        let verified = PublicKey::from_bytes(&trusted).and_then(|key| signed.verify(&key));
        let (pointer, key) = verified.ok_or_else(|| Error::Untrusted(place.to_owned()))?;

        let known = Some(&state.game).filter(|game| !game.is_empty());
        let games = self.game.iter().chain(known);
        let names = games.map(|game| ("game", &pointer.game, game));
        let mut names = names.chain(Some(("channel", &pointer.channel, &self.channel)));
        if let Some((what, found, expected)) = names.find(|(_, found, wanted)| found != wanted) {
            return Err(Error::Misplaced {
                place: place.to_owned(),
                what,
                found: found.clone(),
                expected: expected.clone(),
            });
        }
        let latest = Seen {
            key: key.bytes(),
            sequence: pointer.sequence,
            pointer: Object::of(&pointer.encode()).hash,
        };
        // A new key starts afresh, so that a thief's huge sequence does not outlive the old one.
        if let Some(seen) = state.seen.get(&self.channel)
            && (seen.key == latest.key && seen.sequence >= latest.sequence && *seen != latest)
        {
            return Err(Error::Stale {
                place: place.to_owned(),
                found: latest.sequence,
                seen: seen.sequence,
            });
        }
        if pointer.has_expired(SystemTime::now()) {
            return Err(Error::Expired(place.to_owned()));
        }

        if latest.key != trusted {
            state.successors.remove(&latest.key);
            state.successors.insert(trusted, latest.key);
        }
        state.seen.insert(self.channel.clone(), latest);
        state.game.clone_from(&pointer.game);
        Ok(pointer.clone())
    }

    /// The best release that this install can take, and the best that it cannot.
    fn choose<'a>(
        &self,
        pointer: &'a Pointer,
        state: &State,
    ) -> (Option<&'a format::Offer>, Option<(Status, u64)>) {
        let can_stay = self.trusted(state, state.current).is_some();
        let mut passed_over = None;
        let offers = pointer.offers(&state.id);
        for offer in offers.filter(|it| !self.is_export || it.record == pointer.release.record) {
            let status = if offer.engine > self.engine {
                Status::NeedsEngine(offer.engine.to_string())
            } else if can_stay && self.has_failed(state, &offer.record.hash) {
                Status::FailedToBoot
            } else {
                return (Some(offer), passed_over);
            };
            passed_over.get_or_insert((status, offer.number));
        }
        (None, passed_over)
    }

    fn is_offered(&self, content: &Content, offer: &format::Offer) -> bool {
        (&content.record, &content.channel, &content.platform)
            == (&offer.record.hash, &self.channel, &self.platform)
    }

    /// Downloads the manifest of a release that no slot has, and the steps that lead to it.
    fn incoming(
        &self,
        downloads: &Downloads,
        offer: &format::Offer,
        state: &State,
    ) -> Result<Incoming> {
        let place = || downloads.place(&offer.record);
        let record = Record::decode(&downloads.bytes(&offer.record)?);
        let record = record.map_err(|error| error.at(place()))?;
        let variant = record.variant(&self.platform).ok_or_else(|| {
            let platforms: Vec<_> = record.variants.iter().map(|it| &*it.platform).collect();
            Error::NoVariant {
                number: offer.number,
                platform: self.platform.clone(),
                platforms: platforms.join(", "),
            }
        })?;

        let earlier = state.contents().filter(|(_, it)| {
            (&it.channel, &it.platform) == (&self.channel, &self.platform)
                && it.number < offer.number
        });
        let earlier = earlier.filter_map(|(slot, content)| {
            let stock = self.stock(slot, content).ok()?;
            // Any other folder may be the one that the update overwrites.
            let lasts = [state.current, BUILT_IN].contains(&slot) || stock.manifest.head.is_game;
            lasts.then_some((content, stock))
        });
        let old = earlier.max_by_key(|(content, _)| content.number);
        let steps = match &old {
            Some((content, _)) => chain::find(downloads, offer.number, variant, content)?,
            None => Vec::new(),
        };
        let hash = variant.manifest.hash;
        let manifest = self.manifest(&hash, || {
            let old = old.as_ref().map(|(_, stock)| &*stock.manifest);
            let left_by_an_earlier_try = self.install.read_manifest(&hash);
            left_by_an_earlier_try.or_else(|_| chain::manifest(downloads, variant, old, &steps))
        })?;
        let content = Content {
            channel: self.channel.clone(),
            platform: self.platform.clone(),
            key: self.key(state),
            number: offer.number,
            record: offer.record.hash,
            manifest: hash,
            engine: offer.engine,
            booted: false,
            unfinished_boots: 0,
            tags: state.wanted_tags(&manifest),
        };
        Ok(Incoming {
            content,
            manifest,
            steps,
        })
    }
}

/// The bytes to download for `target`, if every donor's file is sound.
fn size(target: &Stock, donors: &[Stock], steps: &[Step]) -> u64 {
    let mut wanted = target.changes_from(donors.first());
    let finds = plan::find(donors, &wanted, steps, |_, _| true);
    wanted.retain(|entry| !finds.contains_key(&format::short(entry.hash)));
    Plan::new(&target.manifest, &wanted, &finds, steps).size
}
