//! What an install remembers. Replacing this one file is what makes anything happen.
//!
//! ```text
//! "HWIN" 1
//!   1 install  id:16  game:text  current:number  next:number  fallback:number
//!   3 seen*    channel:text  key:32  sequence:number  pointer hash:32
//!   5 key*     retired:32  successor:32
//!   7 tag*     name:text
//!   9 failed*  record hash:32  engine:text
//!  11 slot*    id:number  unsure:number, and unless it is empty:
//!              channel:text  platform:text  key:32  number  record hash:32  manifest hash:32
//!              engine:version  booted:number  unfinished boots:number  tag:text*
//!  13 pending  manifest hash:32
//! then the BLAKE3 hash of all the above
//! ```

use crate::Hash;
use crate::format::wire::{Decoded, Reader, Writer};
use crate::format::{FormatError::Damaged, InstallId, Manifest, Version};
use std::collections::{BTreeMap, BTreeSet};

pub type SlotId = u64;
pub type Key = [u8; 32];
pub type Tags = BTreeSet<String>;

/// The slot of the built-in release, which is never stored. Without one, this names nothing.
pub const BUILT_IN: SlotId = 0;
/// Among the wanted tags, stands for all of them.
pub const EVERY_TAG: &str = "*";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct State {
    /// Places this install in rollouts. It is all zeros until the first check.
    pub id: InstallId,
    pub game: String,
    /// The installed release.
    pub current: SlotId,
    /// One that is downloaded and waits to be activated.
    pub next: SlotId,
    /// The one to go back to if the installed one fails to boot.
    pub fallback: SlotId,
    /// The latest pointer taken from each channel.
    pub seen: BTreeMap<String, Seen>,
    /// Each key that has been rotated out, and the one that it handed over to.
    pub successors: BTreeMap<Key, Key>,
    /// The tags that every update brings.
    pub tags: Tags,
    /// The records of releases that failed to boot, each with the engine that it failed on.
    pub failed: Vec<(Hash, String)>,
    pub slots: BTreeMap<SlotId, Slot>,
    /// The manifest of an unfinished download, whose files are not to be cleaned up.
    pub pending: Option<Hash>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seen {
    pub key: Key,
    pub sequence: u64,
    pub pointer: Hash,
}

/// A place for one release.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Slot {
    /// What it held when work on it last finished.
    pub content: Option<Content>,
    /// Whether its files may differ from that, so that each must be looked at before reuse.
    pub unsure: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Content {
    pub channel: String,
    pub platform: String,
    /// The key that signed for it.
    pub key: Key,
    pub number: u64,
    pub record: Hash,
    pub manifest: Hash,
    /// The oldest engine that can run it.
    pub engine: Version,
    pub booted: bool,
    pub unfinished_boots: u64,
    pub tags: Tags,
}

const MAGIC: &[u8; 4] = b"HWIN";
const INSTALL: u64 = 1;
const SEEN: u64 = 3;
const KEY: u64 = 5;
const TAG: u64 = 7;
const FAILED: u64 = 9;
const SLOT: u64 = 11;
const PENDING: u64 = 13;

/// Those of a release's tags that are `wanted`.
pub fn among(wanted: &Tags, manifest: &Manifest) -> Tags {
    match wanted.contains(EVERY_TAG) {
        true => manifest.tags().clone(),
        false => manifest.tags() & wanted,
    }
}

impl State {
    pub fn content(&self, slot: SlotId) -> Option<&Content> {
        self.slots.get(&slot)?.content.as_ref()
    }

    pub fn content_mut(&mut self, slot: SlotId) -> Option<&mut Content> {
        self.slots.get_mut(&slot)?.content.as_mut()
    }

    pub fn contents(&self) -> impl Iterator<Item = (SlotId, &Content)> {
        (self.slots.iter()).filter_map(|(id, slot)| Some((*id, slot.content.as_ref()?)))
    }

    pub fn has_role(&self, slot: SlotId) -> bool {
        [self.current, self.next, self.fallback].contains(&slot)
    }

    pub fn unused_slot(&self) -> SlotId {
        self.slots.last_key_value().map_or(BUILT_IN, |(id, _)| *id) + 1
    }

    pub fn wanted_tags(&self, manifest: &Manifest) -> Tags {
        among(&self.tags, manifest)
    }

    /// The key that is in force for someone who trusts `key`.
    pub fn latest_key(&self, key: Key) -> Key {
        let line = std::iter::successors(Some(key), |key| self.successors.get(key).copied());
        line.take(self.successors.len() + 1).last().unwrap_or(key)
    }

    /// Starts from the built-in release wherever this install has nothing newer.
    pub fn lay_over(&mut self, built_in: State) {
        let Some(mut content) = built_in.content(built_in.current).cloned() else {
            return;
        };
        let is_older = |it: &Content| it.channel == content.channel && it.number < content.number;
        [self.current, self.next, self.fallback] =
            [self.current, self.next, self.fallback].map(|slot| match self.content(slot) {
                Some(it) if is_older(it) => BUILT_IN,
                _ => slot,
            });
        for (channel, seen) in built_in.seen {
            let ours = self.seen.entry(channel).or_insert(seen);
            if ours.key == seen.key && ours.sequence < seen.sequence {
                *ours = seen;
            }
        }
        for (retired, successor) in built_in.successors {
            self.successors.entry(retired).or_insert(successor);
        }
        if self.game.is_empty() {
            self.game = built_in.game;
        }
        self.tags.extend(content.tags.iter().cloned());
        content.booted = true;
        self.slots.entry(BUILT_IN).or_default().content = Some(content);
    }

    /// Leaves each release that needs a newer engine, as an app that was downgraded must.
    pub fn keep_to(&mut self, engine: Version) {
        let [current, next, fallback] = [self.current, self.next, self.fallback].map(|slot| {
            let is_too_new = self.content(slot).is_some_and(|it| it.engine > engine);
            (slot == BUILT_IN || !is_too_new).then_some(slot)
        });
        self.next = next.unwrap_or(BUILT_IN);
        self.current = current.or(fallback).unwrap_or(BUILT_IN);
        self.fallback = current.and(fallback).unwrap_or(BUILT_IN);
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut out = Writer::document(MAGIC);
        out.field(INSTALL, |out| {
            out.raw(&self.id);
            out.bytes(self.game.as_bytes());
            for slot in [self.current, self.next, self.fallback] {
                out.number(slot);
            }
        });
        for (channel, seen) in &self.seen {
            out.field(SEEN, |out| {
                out.bytes(channel.as_bytes());
                out.raw(&seen.key);
                out.number(seen.sequence);
                out.raw(&seen.pointer);
            });
        }
        for (retired, successor) in &self.successors {
            out.field(KEY, |out| out.raw(&[*retired, *successor].concat()));
        }
        for tag in &self.tags {
            out.field(TAG, |out| out.bytes(tag.as_bytes()));
        }
        for (record, engine) in &self.failed {
            out.field(FAILED, |out| {
                out.raw(record);
                out.bytes(engine.as_bytes());
            });
        }
        for (id, slot) in self.slots.range(BUILT_IN + 1..) {
            out.field(SLOT, |out| {
                out.number(*id);
                out.number(slot.unsure.into());
                slot.content.iter().for_each(|content| content.write(out));
            });
        }
        if let Some(manifest) = &self.pending {
            out.field(PENDING, |out| out.raw(manifest));
        }
        let checksum = blake3::hash(&out.0);
        out.raw(checksum.as_bytes());
        out.0
    }

    pub fn decode(bytes: &[u8]) -> Decoded<State> {
        let (document, checksum) = bytes.split_last_chunk().ok_or(Damaged)?;
        if blake3::hash(document).as_bytes() != checksum {
            return Err(Damaged);
        }
        let mut state = State::default();
        let known = [INSTALL, SEEN, KEY, TAG, FAILED, SLOT, PENDING];
        Reader::document(document, MAGIC)?.fields(&known, |tag, value| state.read(tag, value))?;
        Ok(state)
    }

    fn read(&mut self, tag: u64, mut value: Reader) -> Decoded<()> {
        match tag {
            INSTALL => {
                (self.id, self.game) = (value.array()?, value.text()?.to_owned());
                for slot in [&mut self.current, &mut self.next, &mut self.fallback] {
                    *slot = value.number()?;
                }
            }
            SEEN => {
                let channel = value.text()?.to_owned();
                let seen = Seen {
                    key: value.array()?,
                    sequence: value.number()?,
                    pointer: value.array()?,
                };
                self.seen.insert(channel, seen);
            }
            KEY => _ = self.successors.insert(value.array()?, value.array()?),
            TAG => _ = self.tags.insert(value.text()?.to_owned()),
            FAILED => self.failed.push((value.array()?, value.text()?.to_owned())),
            SLOT => {
                let slot = self.slots.entry(value.number()?).or_default();
                slot.unsure = value.number()? != 0;
                if !value.is_empty() {
                    slot.content = Some(Content::read(value)?);
                }
            }
            _ => self.pending = Some(value.array()?),
        }
        Ok(())
    }
}

impl Content {
    pub fn is_same_release(&self, other: &Content) -> bool {
        (self.record, self.manifest, &self.channel)
            == (other.record, other.manifest, &other.channel)
    }

    fn write(&self, out: &mut Writer) {
        out.bytes(self.channel.as_bytes());
        out.bytes(self.platform.as_bytes());
        out.raw(&self.key);
        out.number(self.number);
        out.raw(&self.record);
        out.raw(&self.manifest);
        self.engine.write(out);
        out.number(self.booted.into());
        out.number(self.unfinished_boots);
        self.tags.iter().for_each(|tag| out.bytes(tag.as_bytes()));
    }

    fn read(mut value: Reader) -> Decoded<Content> {
        let mut content = Content {
            channel: value.text()?.to_owned(),
            platform: value.text()?.to_owned(),
            key: value.array()?,
            number: value.number()?,
            record: value.array()?,
            manifest: value.array()?,
            engine: Version::read(&mut value)?,
            booted: value.number()? != 0,
            unfinished_boots: value.number()?,
            tags: Tags::new(),
        };
        while !value.is_empty() {
            content.tags.insert(value.text()?.to_owned());
        }
        Ok(content)
    }
}
