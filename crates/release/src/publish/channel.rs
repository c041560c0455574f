//! One channel, during a publisher's turn: what it offers now, and the rules for changing that.

use super::{Contents, Published, Publisher, check_share, history};
use crate::error::{Error, Result};
use crate::format::{
    EVERYONE, Expiry, Head, Keys, Manifest, Object, Offer, Pointer, Record, Rollout, Signed,
    Variant, Version,
};
use crate::store::{Sizes, Store, Writer};
use crate::{DEFAULT_CHANNEL, Progress, names};
use std::collections::{BTreeMap, HashSet};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

pub struct Channel<'a> {
    pub publisher: &'a Publisher<'a>,
    pub writer: Writer,
    pub pointer: Option<Pointer>,
    /// The store's other channels.
    others: Vec<Pointer>,
    /// Empty until a new store is given one.
    pub game: String,
    keys: Keys,
    /// Whether `pointer` is the backup, because the public one is lost, damaged or older.
    pub is_restored: bool,
    /// Under `repair`, a release that installs may have and that `pointer` does not lead to.
    pub forgotten: Option<Record>,
}

/// A release in the store.
pub struct Stored {
    pub object: Object,
    pub record: Record,
    /// By platform, without any that is lost.
    pub manifests: BTreeMap<String, Manifest>,
}

impl<'a> Channel<'a> {
    /// Takes a turn, and checks that every channel of the store is this key's and one game's.
    pub fn open(publisher: &'a Publisher, lock: fn(&Store) -> Result<Writer>) -> Result<Self> {
        names::check_channel(&publisher.channel)?;
        let (store, key) = (&publisher.store, publisher.key.public());
        let mut channel = Channel {
            publisher,
            writer: lock(store)?,
            pointer: None,
            others: Vec::new(),
            game: String::new(),
            keys: Keys::new(key),
            is_restored: false,
            forgotten: None,
        };
        for (name, files) in &channel.writer.channels {
            let is_own = *name == publisher.channel;
            let latest = match store.latest(name, files)? {
                Some(latest) => latest,
                // Another channel's trouble must not hold up a fix to this one.
                None if !is_own || publisher.repair => continue,
                None => return Err(store.damaged_channel(name)),
            };
            channel.is_restored |= is_own && !latest.is_public;
            let Signed { pointer, keys, .. } = latest.signed;
            if *keys.last() != key {
                let place = store.channel_place(name);
                let why = "this key has been replaced; use the new one, \
                           and if `rotate` was stopped, run it again";
                return Err(match keys.all().any(|it| *it == key) {
                    true => Error::declined(format_args!("sign {place}"), why),
                    false => Error::Untrusted(place),
                });
            }
            if !channel.game.is_empty() && channel.game != pointer.game {
                return Err(Error::Misplaced {
                    place: store.channel_place(name),
                    what: "game",
                    found: pointer.game,
                    expected: channel.game,
                });
            }
            (channel.game, channel.keys) = (pointer.game.clone(), keys);
            match is_own {
                true => channel.pointer = Some(pointer),
                false => channel.others.push(pointer),
            }
        }
        if publisher.repair {
            let pointer = channel.pointer.as_ref();
            channel.forgotten = history::forgotten(store, pointer, &channel.others)?;
        }
        Ok(channel)
    }

    /// A store holds one game, whose name its first release fixes.
    pub fn adopt(&mut self, contents: &Contents) -> Result<()> {
        if self.game.is_empty() {
            self.game = (contents.name.as_ref().unwrap_or(&contents.default_name)).clone();
        }
        if let Some(name) = contents.name.as_ref().filter(|name| **name != self.game) {
            let (store, game) = (&self.writer.store, &self.game);
            let why = format!("{store} holds `{game}`; use that name, or another store");
            return Err(Error::refused(format_args!("`{name}`"), why));
        }
        names::check_game(&self.game)
    }

    /// The latest release of another channel, the default one if it can be read.
    pub fn neighbour(&self) -> Result<Option<Stored>> {
        let releases = self.neighbours().map(|it| self.load(it.latest().record));
        releases.filter_map(Result::transpose).next().transpose()
    }

    /// The engine that the next release needs unless it is given another. A new channel takes its
    /// neighbour's, which a promotion from it would otherwise lower.
    pub fn inherited_engine(&self) -> Result<Version> {
        let pointer = self.pointer.iter().chain(self.neighbours()).next();
        let engine = pointer.map(|it| history::inherited_engine(&self.writer.store, it));
        let forgotten = self.forgotten.as_ref().map(|it| it.engine);
        Ok(engine.transpose()?.max(forgotten).unwrap_or_default())
    }

    /// Players of a store expect always a game, or always a folder's files.
    pub fn check_kind(&self, is_game: bool, earlier: Option<&Stored>) -> Result<()> {
        let head = earlier.and_then(Stored::head);
        if head.is_some_and(|head| head.is_game != is_game) {
            let held = if is_game { "files" } else { "a game" };
            let why = format!("it holds {held}, and its players expect that; use another store");
            let place = format_args!("to {}", self.writer.store);
            return Err(Error::refused(place, why));
        }
        Ok(())
    }

    /// The pointer of any channel, which has to exist.
    pub fn pointer_of(&self, name: &str) -> Result<&Pointer> {
        let mut all = self.pointer.iter().chain(&self.others);
        all.find(|it| it.channel == name).ok_or(Error::NoRelease {
            place: self.writer.store.channel_place(name),
            channel: name.to_owned(),
        })
    }

    /// 0 if there is no release.
    pub fn last_number(&self) -> u64 {
        self.pointer.as_ref().map_or(0, |it| it.latest().number)
    }

    pub fn next_number(&self) -> u64 {
        (self.forgotten.as_ref()).map_or(self.last_number(), |it| it.number) + 1
    }

    /// The highest-numbered release, unless there is none or its record is lost.
    pub fn last(&self) -> Result<Option<Stored>> {
        (self.pointer.as_ref()).map_or(Ok(None), |it| self.load(it.latest().record))
    }

    pub fn load(&self, object: Object) -> Result<Option<Stored>> {
        let store = &self.writer.store;
        let Some(record) = store.record(&object)? else {
            return Ok(None);
        };
        let mut manifests = BTreeMap::new();
        for variant in &record.variants {
            let manifest = store.manifest(variant)?;
            manifests.extend(manifest.map(|it| (variant.platform.clone(), it)));
        }
        Ok(Some(Stored {
            object,
            record,
            manifests,
        }))
    }

    /// Looks for lost packs, and says whether a new install could be made of `release`.
    pub fn audit(&self, release: &Stored, thorough: bool) -> Result<bool> {
        let packs: HashSet<Object> = release.packs().collect();
        self.writer.audit(&release.object, &packs, thorough)?;
        Ok(self.is_sound(release))
    }

    /// As far as is known.
    pub fn is_sound(&self, release: &Stored) -> bool {
        release.manifests.len() == release.record.variants.len()
            && !release.packs().any(|pack| self.writer.has_lost(&pack))
    }

    /// The next release's era, given that of the release it follows from. If that is lost, only a
    /// restart is safe.
    pub fn era(&self, inherited: Option<u64>) -> u64 {
        let is_first = self.pointer.is_none() && !self.publisher.repair;
        let inherited = inherited.or(is_first.then_some(0));
        let new = || self.era_begun_by(self.next_number());
        let goes_on = !self.publisher.restart && self.forgotten.is_none();
        inherited.filter(|_| goes_on).unwrap_or_else(new)
    }

    /// Whether `release` already asks for any restart that the publisher does.
    pub fn is_marked(&self, release: &Stored) -> bool {
        let own = self.era_begun_by(release.record.number);
        !self.publisher.restart || release.head().is_some_and(|head| head.era == own)
    }

    /// Who the next release is for. Going past a rollout, or to fewer players, is never assumed.
    pub fn share(&self) -> Result<u32> {
        let asked = self.publisher.share.map(check_share).transpose()?;
        let name = &self.publisher.channel;
        let why = match (self.pointer.as_ref().map(|it| it.rollout), asked) {
            (Some(Some(rollout)), None) => format!(
                "release {} is being rolled out; finish or halt that, or give --rollout",
                rollout.release.number
            ),
            (Some(Some(rollout)), Some(share)) if share < rollout.share => narrower(&rollout),
            (None, Some(..EVERYONE)) => "its first release has to go to everyone".to_owned(),
            _ => return Ok(asked.unwrap_or(EVERYONE)),
        };
        Err(Error::refused(format_args!("to `{name}`"), why))
    }

    /// The channel's pointer once `offer` is its latest release, for this share of installs.
    pub fn offering(&self, offer: Offer, share: u32) -> Pointer {
        let before = self.pointer.as_ref();
        let rollout = before.filter(|_| share < EVERYONE).map(|_| Rollout {
            share,
            release: offer,
        });
        Pointer {
            game: self.game.clone(),
            channel: self.publisher.channel.clone(),
            sequence: before.map_or(0, |it| it.sequence),
            release: rollout.and(before).map_or(offer, |it| it.release),
            rollout,
            expiry: before.and_then(|it| it.expiry),
        }
    }

    /// Widens the rollout, which has to exist, and gives the size of the channel's file.
    pub fn widen(&self, share: u32) -> Result<(Pointer, u64)> {
        let name = &self.publisher.channel;
        let declined = |why| Error::declined(format_args!("roll out on `{name}`"), why);
        match self.pointer_of(name)?.rollout {
            None => Err(declined(NO_ROLLOUT.to_owned())),
            Some(rollout) if check_share(share)? < rollout.share => {
                Err(declined(narrower(&rollout)))
            }
            Some(rollout) => self.point(self.offering(rollout.release, share), &|_, _| {}),
        }
    }

    /// Makes no release, since `last` is the same. A wider rollout of it still takes effect.
    pub fn repeat(&self, last: &Stored) -> Result<Published> {
        let name = &self.publisher.channel;
        let pointer = self.pointer_of(name)?;
        let public = self.writer.channels[name].public.as_ref();
        let public = public.filter(|_| !self.is_restored);
        let (pointer, size) = match (pointer.rollout, self.publisher.share, public) {
            (Some(rollout), Some(share), _) if share != rollout.share => self.widen(share)?,
            (.., None) => self.point(pointer.clone(), &|_, _| {})?,
            (.., Some(file)) => {
                self.writer.back_up(name, file)?;
                (pointer.clone(), file.len() as u64)
            }
        };
        Ok(Published {
            update_size: None,
            restored: self.is_restored,
            ..last.describe(&pointer, size)
        })
    }

    /// Signs and stores the channel's next pointer, and gives it with the size of its file.
    pub fn point(&self, mut pointer: Pointer, progress: Progress) -> Result<(Pointer, u64)> {
        let is_lost = self.publisher.repair && self.pointer.is_none();
        if is_lost || self.is_restored || self.forgotten.is_some() {
            // A lost pointer's sequence is unknown, but it was less than the milliseconds since 1970.
            pointer.sequence = pointer.sequence.max(since_1970().as_millis() as u64);
        }
        let pointer = advanced(pointer);
        let file = self.keys.sign(&pointer, self.publisher.key);
        self.writer.point(&pointer.channel, &file, progress)?;
        progress(1, 1);
        Ok((pointer, file.len() as u64))
    }

    /// The other channels, the default one first.
    fn neighbours(&self) -> impl Iterator<Item = &Pointer> {
        let mut others: Vec<&Pointer> = self.others.iter().collect();
        others.sort_by_key(|other| other.channel != DEFAULT_CHANNEL);
        others.into_iter()
    }

    /// No two releases of a store begin the same era, so a promoted release can keep its own.
    fn era_begun_by(&self, number: u64) -> u64 {
        let hash = blake3::hash(format!("{} {number}", self.publisher.channel).as_bytes());
        let first = hash.as_bytes().iter().take(ERA_BYTES);
        first.fold(0, |era, &byte| era << 8 | u64::from(byte))
    }
}

pub const NO_ROLLOUT: &str = "it has no rollout under way; `publish --rollout` starts one";
/// As many as a stored number holds.
const ERA_BYTES: usize = 6;

impl Stored {
    /// What all its variants share.
    pub fn head(&self) -> Option<Head> {
        self.manifests.values().next().map(|manifest| manifest.head)
    }

    /// What a player on this platform has of it.
    pub fn variant(&self, platform: &str) -> Option<(&Variant, &Manifest)> {
        let variant = self.record.variant(platform)?;
        Some((variant, self.manifests.get(&variant.platform)?))
    }

    /// This release, as the latest of `pointer`, with nothing said about what changed.
    pub fn describe(&self, pointer: &Pointer, pointer_size: u64) -> Published {
        let variants = Sizes::of(&self.record, pointer_size + self.object.size);
        let files = self.manifests.values().map(|it| it.entries().len());
        Published {
            game: pointer.game.clone(),
            number: self.record.number,
            changed: false,
            repaired: false,
            restored: false,
            engine: self.record.engine,
            engine_lowered_from: None,
            copy_of: self.record.copy_of.clone(),
            share: pointer.rollout.map_or(EVERYONE, |rollout| rollout.share),
            files: files.max().unwrap_or(0),
            install_size: variants.iter().map(|it| it.install).max().unwrap_or(0),
            update_size: variants.iter().filter_map(|it| it.update).max(),
            variants,
            costs: Vec::new(),
        }
    }

    fn packs(&self) -> impl Iterator<Item = Object> {
        let packs = self.manifests.values().flat_map(|it| it.packs.values());
        packs.map(|pack| pack.object)
    }
}

/// A pointer as it is to be signed: with the next sequence, and its whole life ahead.
pub fn advanced(pointer: Pointer) -> Pointer {
    let renewed = |Expiry { lifetime, .. }| Expiry {
        at: since_1970().as_secs() + lifetime,
        lifetime,
    };
    Pointer {
        sequence: pointer.sequence + 1,
        expiry: pointer.expiry.map(renewed),
        ..pointer
    }
}

fn since_1970() -> Duration {
    let since = SystemTime::now().duration_since(UNIX_EPOCH);
    since.unwrap_or_default()
}

fn narrower(rollout: &Rollout) -> String {
    let percent = f64::from(rollout.share) * 100.0 / f64::from(EVERYONE);
    let number = rollout.release.number;
    format!("{percent}% of players are offered release {number}; a rollout can only widen, or halt")
}
