//! Turns manifests into a channel's next release: makes the routes to it, then offers it.

use super::channel::{Channel, Stored};
use super::patches::Recipes;
use super::supply::Supply;
use super::{Cost, Published, packs, part};
use crate::error::{Error, Result};
use crate::format::{
    Entry, Head, MAX_MANIFEST, MAX_RECORD, MAX_STEP, Manifest, Object, Offer, Pack, Record, Route,
    Step, Variant, Version, short,
};
use crate::store::{Staged, Writer};
use crate::{Progress, disk, pack};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io::Write;

/// Releases 5, 9, 13… get a direct route from 4 before, 17, 33… from 16 before, and so on. A few
/// steps then span any gap, and most releases pay for no extra patch.
const STRIDES: [u64; 3] = [4, 16, 64];

/// A release whose packs are all in the store, or kept for it.
pub struct Draft {
    pub engine: Version,
    pub fallback: u64,
    pub copy_of: Option<(String, u64)>,
    /// By platform.
    pub manifests: BTreeMap<String, Manifest>,
}

/// A draft's variants with the ways to reach them.
#[derive(Default)]
pub struct Routes {
    variants: Vec<Variant>,
    costs: Vec<Cost>,
    objects: Vec<Staged>,
}

/// A step to one variant from an earlier release's.
struct Way {
    route: Route,
    recipes: Recipes,
}

impl Draft {
    pub fn lost_pack(&self, writer: &Writer) -> Option<Object> {
        let packs = self.manifests.values().flat_map(|it| it.packs.values());
        packs.map(|it| it.object).find(|it| writer.has_lost(it))
    }

    /// Makes a route from `last`, and from each older release where that beats the chain.
    pub fn routes(
        &self,
        channel: &Channel,
        last: Option<&Stored>,
        supply: &Supply,
        progress: Progress,
    ) -> Result<Routes> {
        let starts = self.direct_starts(channel)?;
        let earliest = starts.first().copied().unwrap_or(u64::MAX);
        let mut history = BTreeMap::new();
        if let Some(last) = last.filter(|_| !starts.is_empty()) {
            let count = (last.record.number + 1 - earliest) as usize;
            for found in channel.writer.store.records(last.object).take(count) {
                let (_, record) = found?;
                history.insert(record.number, record);
            }
        }

        let (mut all, writer) = (Routes::default(), &channel.writer);
        let ways = starts.len() + 1;
        let parts = (self.manifests.len() * ways) as u64;
        for (index, (platform, manifest)) in self.manifests.iter().enumerate() {
            let progress = |way: usize| part(progress, (index * ways + way) as u64, parts);
            let packed = compress(writer, manifest.bytes())?;
            let mut variant = Variant {
                platform: platform.clone(),
                manifest: Object::of(manifest.bytes()),
                packed_manifest: packed.object,
                packs_size: manifest.packed_size(),
                routes: Vec::new(),
            };
            all.objects.push(packed);
            match last.and_then(|last| last.variant(platform)) {
                None => all.costs.extend(Recipes::whole(supply, manifest).costs),
                Some(old) => {
                    let mut found = Way::new(supply, old, (&variant, manifest), &progress(0))?;
                    all.costs.append(&mut found.recipes.costs);
                    all.add(&mut variant, found);
                }
            }
            for (turn, &from) in (1..).zip(starts.iter().rev()) {
                let Some(old) = history.get(&from).and_then(|it| it.variant(platform)) else {
                    continue;
                };
                if let Some(old_manifest) = writer.store.manifest(old)? {
                    let new = (&variant, manifest);
                    let found = Way::new(supply, (old, &old_manifest), new, &progress(turn))?;
                    if chain_size(&variant, from, &history).is_none_or(|it| found.route.size < it) {
                        all.add(&mut variant, found);
                    }
                }
            }
            all.variants.push(variant);
        }
        Ok(all)
    }

    /// Stores the release, and offers it to `share` of the channel's installs.
    pub fn publish(
        self,
        channel: &Channel,
        routes: Routes,
        share: u32,
        progress: Progress,
    ) -> Result<Published> {
        let record = Record {
            number: channel.next_number(),
            engine: self.engine,
            fallback: self.fallback,
            previous: channel.pointer.as_ref().map(|it| it.latest().record),
            copy_of: self.copy_of,
            variants: routes.variants,
        };
        let staged = channel.writer.stage(&record.encode())?;
        let offer = Offer {
            number: record.number,
            engine: record.engine,
            record: staged.object,
        };
        if offer.record.size > MAX_RECORD {
            let why = "its record is over 64 KiB; use fewer variants or direct patches";
            return Err(Error::refused(&channel.game, why));
        }
        for staged in routes.objects.into_iter().chain([staged]) {
            channel.writer.keep(staged);
        }
        let (pointer, size) = channel.point(channel.offering(offer, share), progress)?;

        let (mut costs, mut listed) = (routes.costs, HashSet::new());
        costs.sort_by_key(|cost| Reverse(cost.download));
        costs.retain(|cost| listed.insert(cost.source.clone()));
        let stored = Stored {
            object: offer.record,
            record,
            manifests: self.manifests,
        };
        let engine_before = channel.pointer.as_ref().map(|it| it.latest().engine);
        Ok(Published {
            changed: true,
            restored: channel.is_restored,
            engine_lowered_from: engine_before.filter(|it| *it > offer.engine),
            costs,
            ..stored.describe(&pointer, size)
        })
    }

    /// The releases before the last that many players may be on, or that long chains pass through.
    fn direct_starts(&self, channel: &Channel) -> Result<BTreeSet<u64>> {
        let (last, asked) = (channel.last_number(), &channel.publisher.patch_from);
        if let Some(absent) = asked.iter().find(|from| !(1..=last).contains(from)) {
            let why = format!("`{}` has no such release", channel.publisher.channel);
            return Err(Error::declined(format_args!("patch from {absent}"), why));
        }
        let strides = STRIDES.into_iter().filter(|stride| last % stride == 0);
        let mut starts: BTreeSet<_> = strides.map(|it| (last + 1).saturating_sub(it)).collect();
        starts.extend(asked);
        starts.extend(channel.pointer.as_ref().map(|it| it.release.number));
        let copy_of = self.copy_of.iter();
        starts.extend(copy_of.filter_map(|it| (it.0 == channel.publisher.channel).then_some(it.1)));
        starts.retain(|from| (1..last).contains(from));
        Ok(starts)
    }
}

impl Routes {
    fn add(&mut self, variant: &mut Variant, way: Way) {
        if way.route.step.size <= MAX_STEP {
            variant.routes.push(way.route);
            self.objects.extend(way.recipes.patches);
        }
    }
}

impl Way {
    fn new(
        supply: &Supply,
        (old_variant, old): (&Variant, &Manifest),
        (new_variant, new): (&Variant, &Manifest),
        progress: Progress,
    ) -> Result<Way> {
        let (recipes, manifest_patch) = rayon::join(
            || Recipes::between(supply, old, new, progress),
            || hotwick_delta::diff(old.bytes(), new.bytes()),
        );
        let mut recipes = recipes?;
        let manifest_patch = (supply.writer).stage(&manifest_patch.map_err(Error::Patch)?)?;
        let step = Step {
            from: short(&old_variant.manifest.hash),
            manifest_patch: manifest_patch.object,
            routes: old_variant.routes.clone(),
            recipes: std::mem::take(&mut recipes.recipes),
        };
        let staged = supply.writer.stage(&step.encode())?;
        let manifest_size = (step.manifest_patch.size).min(new_variant.packed_manifest.size);
        let route = Route {
            from: old.head.number,
            step: staged.object,
            size: staged.object.size + manifest_size + recipes.size,
        };
        recipes.patches.extend([manifest_patch, staged]);
        Ok(Way { route, recipes })
    }
}

/// Encodes a manifest and reads it back as a player will, so that nothing is signed which they
/// would refuse.
pub fn manifest<'a>(
    head: Head,
    packs: &BTreeMap<u32, Pack>,
    entries: impl IntoIterator<Item = Entry<'a>>,
) -> Result<Manifest> {
    let bytes = Manifest::encode(head, packs, entries);
    if bytes.len() as u64 > MAX_MANIFEST {
        let why = "its manifest is over 256 MiB; use fewer files or shorter names";
        return Err(Error::refused("the release", why));
    }
    Manifest::decode(bytes).map_err(|error| error.at("the new manifest"))
}

/// The bytes of the routes that a player on release `from` would follow to `variant`.
fn chain_size(variant: &Variant, from: u64, history: &BTreeMap<u64, Record>) -> Option<u64> {
    let (mut at, mut size) = (variant, 0);
    loop {
        let useful = at.routes.iter().filter(|route| route.from >= from);
        let route = useful.min_by_key(|route| route.from)?;
        size += route.size;
        if route.from == from {
            return Some(size);
        }
        at = history.get(&route.from)?.variant(&variant.platform)?;
    }
}

fn compress(writer: &Writer, bytes: &[u8]) -> Result<Staged> {
    let path = writer.staging_path();
    disk::step("write", &path, || {
        let file = std::fs::File::create(&path)?;
        let mut encoder = pack::encoder(file, bytes.len() as u64, packs::QUICK_LEVEL)?;
        encoder.write_all(bytes)?;
        encoder.finish()
    })?;
    Staged::file(path)
}
