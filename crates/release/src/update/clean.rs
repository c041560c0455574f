//! Removes what no release needs any more. Only an updater that has its turn may.

use super::Updater;
use super::install::{FILES, LOCKS, MANIFESTS};
use super::state::{BUILT_IN, State};
use crate::error::Result;
use crate::format::{Manifest, OBJECTS, object_path, parse_hash};
use crate::{Hash, disk};
use std::collections::HashSet;

/// Making a folder costs a link for every file, so this many are kept once they exist: for the
/// release that is running, the one that is installed, and the one on its way.
const FOLDERS: usize = 3;

impl Updater {
    /// The state lets go of a thing before the disk does, so this can be stopped anywhere.
    pub(super) fn clean(&self) -> Result<()> {
        let install = &self.install;
        let folders = install.slots_in(FILES)?;
        let state = self.change(|state| {
            let mut count = state.slots.keys().filter(|id| folders.contains(id)).count();
            for slot in state.slots.keys().copied().collect::<Vec<_>>() {
                let has_folder = folders.contains(&slot);
                let stays =
                    slot == BUILT_IN || state.has_role(slot) || (has_folder && count <= FOLDERS);
                if !stays && !install.is_held(slot)? {
                    state.slots.remove(&slot);
                    count -= usize::from(has_folder);
                }
            }
            Ok(state.clone())
        })?;
        for slot in folders.into_iter().chain(install.slots_in(LOCKS)?) {
            if !state.slots.contains_key(&slot) && !install.is_held(slot)? {
                disk::remove_folder(&install.folder(slot))?;
                disk::remove_file(&install.lock_path(slot))?;
            }
        }
        self.remove_manifests(&state)
    }

    fn remove_manifests(&self, state: &State) -> Result<()> {
        let install = &self.install;
        let stored = state.contents().filter(|(slot, _)| *slot != BUILT_IN);
        let kept: HashSet<Hash> =
            (stored.map(|(_, it)| it.manifest).chain(state.pending)).collect();
        let read = |hash: &Hash| self.manifest(hash, || install.read_manifest(hash));
        let names = disk::list(&install.root.join(MANIFESTS))?;
        for hash in names.iter().filter_map(|name| parse_hash(name)) {
            if kept.contains(&hash) {
                continue;
            }
            if install.root.join(OBJECTS).exists() {
                let mut unused = match read(&hash) {
                    Ok(manifest) => hashes(&manifest).collect(),
                    Err(_) => self.all_objects()?,
                };
                for other in &kept {
                    hashes(&*read(other)?).for_each(|hash| _ = unused.remove(&hash));
                }
                for hash in &unused {
                    disk::remove_file(&install.root.join(object_path(hash)))?;
                }
            }
            // Last, because it is the list of what a clean-up that is cut short has left.
            disk::remove_file(&install.manifest_path(&hash))?;
        }
        Ok(())
    }

    fn all_objects(&self) -> Result<HashSet<Hash>> {
        let (top, mut hashes) = (self.install.root.join(OBJECTS), HashSet::new());
        for first in disk::list(&top)?
            .iter()
            .filter(|name| top.join(name).is_dir())
        {
            let rests = disk::list(&top.join(first))?;
            hashes.extend(
                rests
                    .iter()
                    .filter_map(|rest| parse_hash(&format!("{first}{rest}"))),
            );
        }
        Ok(hashes)
    }
}

fn hashes(manifest: &Manifest) -> impl Iterator<Item = Hash> {
    manifest.entries().map(|entry| *entry.hash)
}
