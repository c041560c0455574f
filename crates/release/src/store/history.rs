//! Lists a store's releases.

use super::Store;
use super::channels::Latest;
use crate::PublicKey;
use crate::error::Result;
use crate::format::{EVERYONE, Object, Pointer, Record, Version};
use std::time::SystemTime;

#[derive(Clone, Debug)]
pub struct ChannelHistory {
    pub pointer: Pointer,
    /// The key that signed the pointer.
    pub key: PublicKey,
    /// False if the pointer is the backup, because the public one is lost, damaged or older.
    pub is_public: bool,
    /// Newest first.
    pub releases: Vec<PastRelease>,
}

#[derive(Clone, Debug)]
pub struct PastRelease {
    pub number: u64,
    /// When the store took it, by the store's own file times.
    pub published: Option<SystemTime>,
    /// The share of installs that are offered it now, out of [`EVERYONE`].
    pub share: u32,
    /// False once a clean-up has taken it.
    pub stored: bool,
    pub engine: Version,
    /// The channel and number of the release that a rollback or a promotion brought here.
    pub copy_of: Option<(String, u64)>,
    pub variants: Vec<Sizes>,
}

/// What a player on one platform downloads, with every tag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sizes {
    pub platform: String,
    pub install: u64,
    /// From the release before, if there is a route from it.
    pub update: Option<u64>,
}

impl Store {
    /// Every channel, in order of name. This needs no key, and does not wait for a publisher.
    pub fn history(&self) -> Result<Vec<ChannelHistory>> {
        let files = self.used_channel_files()?;
        let channels = self.all_latest(&files)?.into_iter();
        channels.map(|it| self.channel_history(it)).collect()
    }

    fn channel_history(&self, latest: Latest) -> Result<ChannelHistory> {
        let (signed, file) = (latest.signed, latest.file);
        let (key, pointer) = (*signed.keys.last(), signed.pointer);
        let records: Vec<_> = (self.records(pointer.latest().record)).collect::<Result<_>>()?;
        let variants = records.iter().flat_map(|(_, record)| &record.variants);
        let manifests = variants.map(|variant| &variant.packed_manifest);
        let stats = self.stats(records.iter().map(|(object, _)| object).chain(manifests))?;
        let early = pointer.rollout.map_or(0, |rollout| rollout.share);
        let release = |(object, record): &(Object, Record)| PastRelease {
            number: record.number,
            published: stats.get(&object.hash).map(|stat| stat.modified),
            share: match record.number {
                number if number == pointer.release.number => EVERYONE.saturating_sub(early),
                number if number == pointer.latest().number => early,
                _ => 0,
            },
            stored: (record.variants.iter()).all(|it| stats.contains_key(&it.packed_manifest.hash)),
            engine: record.engine,
            copy_of: record.copy_of.clone(),
            variants: Sizes::of(record, file.len() as u64 + object.size),
        };
        let releases = records.iter().map(release).collect();
        Ok(ChannelHistory {
            pointer,
            key,
            is_public: latest.is_public,
            releases,
        })
    }
}

impl Sizes {
    /// `index` is the bytes of the pointer and the record, which every download begins with.
    pub(crate) fn of(record: &Record, index: u64) -> Vec<Sizes> {
        let sizes = record.variants.iter().map(|variant| {
            let route = (variant.routes.iter()).find(|route| route.from + 1 == record.number);
            Sizes {
                platform: variant.platform.clone(),
                install: index + variant.packed_manifest.size + variant.packs_size,
                update: route.map(|route| index + route.size),
            }
        });
        sizes.collect()
    }
}
