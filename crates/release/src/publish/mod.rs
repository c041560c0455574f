//! Adds a release to a store.
//!
//! The last release's manifest says what the store already holds, so an unchanged file is never
//! opened, here or there. Objects go in first and the pointer last: a publish that is stopped
//! leaves the channel as it was.

mod contents;
mod origins;
mod packs;
mod patches;
mod store;

pub use contents::{Contents, NewFile};

use crate::error::{At, Error, Result};
use crate::format::{Head, MAX_MANIFEST, Manifest, Object, Pointer, Route, Step, short};
use crate::{DEFAULT_CHANNEL, PrivateKey, Progress, names, pack};
use packs::Layout;
use patches::Recipes;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use store::Store;

/// Publishes to one channel of a store.
pub struct Publisher<'a> {
    store: &'a Path,
    key: &'a PrivateKey,
    channel: String,
    restart: bool,
}

/// What [`Publisher::publish`] did.
#[derive(Clone, Debug)]
pub struct Published {
    pub game: String,
    pub number: u64,
    /// False if the channel already had exactly this, and nothing was written.
    pub changed: bool,
    pub files: usize,
    /// The bytes that a new install downloads.
    pub install_size: u64,
    /// The bytes that a player on the release before downloads, if there was one.
    pub update_size: Option<u64>,
    /// Each file with new content, the most costly first.
    pub costs: Vec<Cost>,
}

/// What one file costs a player on the release before.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cost {
    /// The file's [`NewFile::source`].
    pub source: String,
    pub size: u64,
    pub download: u64,
    pub patched: bool,
}

/// The units of progress in each half of the work: packing, then patching.
const HALF: u64 = 1 << 20;

impl<'a> Publisher<'a> {
    pub fn new(store: &'a Path, key: &'a PrivateKey) -> Publisher<'a> {
        Publisher {
            store,
            key,
            channel: DEFAULT_CHANNEL.to_owned(),
            restart: false,
        }
    }

    pub fn channel(mut self, name: impl Into<String>) -> Self {
        self.channel = name.into();
        self
    }

    /// Marks the release as one that a running game cannot take without restarting.
    pub fn restart(mut self, restart: bool) -> Self {
        self.restart = restart;
        self
    }

    /// Makes `contents` the channel's next release, after waiting for any other publisher.
    pub fn publish(&self, mut contents: Contents, progress: Progress) -> Result<Published> {
        names::check_channel(&self.channel)?;
        contents.prepare(self.store)?;
        let store = Store::lock(self.store)?;
        let downloads = store.source.downloads();
        let last_pointer = downloads.pointer(&self.channel, &self.key.public())?;
        let game = self.game_name(&store, &contents, last_pointer.as_ref())?;
        let last = last_pointer.as_ref().map(|it| downloads.manifest(it));
        let last = last.transpose()?;
        let files = &contents.files;
        let mut published = Published {
            game,
            number: last.as_ref().map_or(0, |last| last.head.number),
            changed: false,
            files: files.len(),
            install_size: 0,
            update_size: None,
            costs: Vec::new(),
        };
        if let Some((pointer, last)) = last_pointer.as_ref().zip(last.as_ref())
            && self.repeats(&contents, last)?
        {
            published.install_size = self.install_size(pointer, last);
            return Ok(published);
        }

        let fresh = packs::fresh_files(files, last.as_ref());
        (fresh.par_iter()).try_for_each(|file| file.check_for_keys())?;
        let halves = if last.is_some() { 2 } else { 1 };
        // A patch that is made again starts its own count again.
        let furthest = AtomicU64::new(0);
        let report = |half: u64, done: u64, total: u64| {
            let part = u128::from(done) * u128::from(HALF) / u128::from(total.max(1));
            let done = half * HALF + part as u64;
            progress(furthest.fetch_max(done, Relaxed).max(done), halves * HALF);
        };
        let packing = |done, total| report(0, done, total);
        let layout = Layout::write(&store, files, &fresh, last.as_ref(), &packing)?;
        let manifest = self.manifest(&contents, &layout, last.as_ref())?;
        let mut pointer = Pointer {
            game: published.game.clone(),
            channel: self.channel.clone(),
            sequence: last_pointer.as_ref().map_or(0, |it| it.sequence) + 1,
            number: manifest.head.number,
            manifest: Object::of(manifest.bytes()),
            packed_manifest: store.add(&compress(manifest.bytes()).at("write", self.store)?)?,
            routes: Vec::new(),
        };

        if let Some((last_pointer, last)) = last_pointer.zip(last.as_ref()) {
            let patching = |done, total| report(1, done, total);
            let (recipes, manifest_patch) = rayon::join(
                || Recipes::write(&store, last, files, &layout.fresh, &patching),
                || hotwick_delta::diff(last.bytes(), manifest.bytes()),
            );
            let Recipes { recipes, costs } = recipes?;
            let step = Step {
                from: short(&last_pointer.manifest.hash),
                manifest_patch: store.add(&manifest_patch.map_err(Error::Patch)?)?,
                routes: last_pointer.routes,
                recipes,
            };
            let route = Route {
                from: last.head.number,
                step: store.add(&step.encode())?,
            };
            pointer.routes.push(route);
            let manifest_size = step.manifest_patch.size.min(pointer.packed_manifest.size);
            let recipes_size: u64 = step.recipes.iter().map(|it| it.object.size).sum();
            let index_size = self.pointer_size(&pointer) + route.step.size + manifest_size;
            published.update_size = Some(index_size + recipes_size);
            published.costs = costs;
        } else {
            published.costs = Recipes::whole(&layout.fresh).costs;
        }
        store.point(&self.channel, &pointer.sign(self.key))?;
        progress(halves * HALF, halves * HALF);

        published.costs.sort_by_key(|cost| Reverse(cost.download));
        Ok(Published {
            number: pointer.number,
            changed: true,
            install_size: self.install_size(&pointer, &manifest),
            ..published
        })
    }

    /// A store holds one game, whose name its first release fixes.
    fn game_name(&self, store: &Store, new: &Contents, last: Option<&Pointer>) -> Result<String> {
        let (downloads, key) = (store.source.downloads(), self.key.public());
        let of_channel = |channel: &String| Some(downloads.pointer(channel, &key).ok()??.game);
        let known = match last {
            Some(pointer) => Some(pointer.game.clone()),
            None => store.channels()?.iter().find_map(of_channel),
        };
        match (known, &new.name) {
            (Some(known), Some(name)) if known != *name => {
                let store = self.store.display();
                let why = format!("{store} holds `{known}`; use that name, or another store");
                Err(Error::refused(format_args!("`{name}`"), why))
            }
            (Some(known), _) => Ok(known),
            (None, name) => {
                let name = name.as_ref().unwrap_or(&new.default_name);
                names::check_game(name).map(|()| name.clone())
            }
        }
    }

    /// Whether `contents` would tell players nothing that `last` has not.
    fn repeats(&self, contents: &Contents, last: &Manifest) -> Result<bool> {
        if contents.is_game != last.head.is_game {
            let held = if last.head.is_game { "a game" } else { "files" };
            let why = format!("it holds {held}, and its players expect that; use another store");
            let place = format_args!("to {}", self.store.display());
            return Err(Error::refused(place, why));
        }
        let new = (contents.files.iter()).map(|file| (file.name.as_str(), &file.hash));
        let adds_restart = self.restart && last.head.last_restart != last.head.number;
        Ok(!adds_restart
            && contents.compatibility == last.head.compatibility
            && new.eq(last.entries().map(|entry| (entry.name, entry.hash))))
    }

    fn manifest<'b>(
        &self,
        contents: &'b Contents,
        layout: &Layout<'b>,
        last: Option<&Manifest>,
    ) -> Result<Manifest> {
        let number = last.map_or(0, |last| last.head.number) + 1;
        let head = Head {
            number,
            is_game: contents.is_game,
            compatibility: contents.compatibility,
            last_restart: match self.restart {
                true => number,
                false => last.map_or(0, |last| last.head.last_restart),
            },
        };
        let entries = contents.files.iter().map(|file| layout.entry(file));
        let bytes = Manifest::encode(head, &layout.packs, entries);
        if bytes.len() as u64 > MAX_MANIFEST {
            let why = "its manifest is over 256 MiB; use fewer files or shorter names";
            return Err(Error::refused(&contents.default_name, why));
        }
        // Read back as a player will, so that nothing is signed which they would refuse.
        Manifest::decode(bytes).map_err(|error| error.at("the new manifest"))
    }

    fn pointer_size(&self, pointer: &Pointer) -> u64 {
        pointer.sign(self.key).len() as u64
    }

    fn install_size(&self, pointer: &Pointer, manifest: &Manifest) -> u64 {
        self.pointer_size(pointer) + pointer.packed_manifest.size + manifest.packed_size()
    }
}

impl Cost {
    fn new(file: &NewFile, download: u64, patched: bool) -> Cost {
        Cost {
            source: file.source.clone(),
            size: file.size,
            download,
            patched,
        }
    }
}

fn compress(bytes: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut encoder = pack::encoder(Vec::new(), bytes.len() as u64, packs::QUICK_LEVEL)?;
    encoder.write_all(bytes)?;
    encoder.finish()
}
