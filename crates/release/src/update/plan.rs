//! Chooses between patches and whole files.
//!
//! A chain of patches is nearly always smallest, but not if it passes through large files that
//! the last release has dropped or replaced. So the plan starts with every recipe allowed, and
//! forbids each of the largest in turn wherever that makes the whole download smaller.

use crate::format::{Entry, Manifest, Method, Recipe, ShortHash, short};
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

pub struct Plan<'a> {
    /// To be followed in order. Any file that they do not make comes from its pack.
    pub recipes: Vec<&'a Recipe>,
    /// The bytes of the recipes and those packs.
    pub size: u64,
}

/// What is to be had, and what there is to make it from.
pub struct Problem<'a, 'b> {
    pub manifest: &'b Manifest,
    pub wanted: &'b [Entry<'b>],
    pub is_here: &'b dyn Fn(&ShortHash) -> bool,
    /// Oldest first.
    pub recipes: Vec<&'a Recipe>,
}

/// How many of the largest recipes are questioned.
const TRIALS: usize = 32;

impl<'a> Problem<'a, '_> {
    pub fn solve(&self) -> Plan<'a> {
        let mut allowed = vec![true; self.recipes.len()];
        let mut best = self.plan(&allowed);
        let mut patches: Vec<usize> = (0..allowed.len()).collect();
        patches.retain(|&place| self.recipes[place].method == Method::Patch);
        patches.sort_by_key(|&place| Reverse(self.recipes[place].object.size));
        for &place in patches.iter().take(TRIALS) {
            allowed[place] = false;
            match self.plan(&allowed) {
                plan if plan.size < best.size => best = plan,
                _ => allowed[place] = true,
            }
        }
        let whole = self.plan(&[]);
        if whole.size <= best.size { whole } else { best }
    }

    fn plan(&self, allowed: &[bool]) -> Plan<'a> {
        // Forwards: which recipes will have their old files.
        let mut made = HashSet::new();
        let mut possible = Vec::new();
        for (&recipe, _) in self.recipes.iter().zip(allowed).filter(|(_, ok)| **ok) {
            let mut old = recipe.old.iter();
            if old.all(|(_, file)| made.contains(file) || (self.is_here)(file)) {
                made.extend(recipe.new.iter().map(|(file, _)| *file));
                possible.push(recipe);
            }
        }

        // Backwards: which of them make a wanted file, or an old file of one that does.
        let mut wanted: HashSet<_> = self.wanted.iter().map(|entry| short(entry.hash)).collect();
        let mut needed_as_old = HashSet::new();
        let mut recipes = Vec::new();
        for recipe in possible.into_iter().rev() {
            let new = || recipe.new.iter().map(|(file, _)| file);
            // For its own sake, a whole file is better taken from where the manifest says.
            let for_itself = recipe.method == Method::Patch && new().any(|f| wanted.contains(f));
            if for_itself || new().any(|file| needed_as_old.contains(file)) {
                for file in new() {
                    wanted.remove(file);
                    needed_as_old.remove(file);
                }
                let old = recipe.old.iter().map(|(_, file)| *file);
                needed_as_old.extend(old.filter(|file| !(self.is_here)(file)));
                recipes.push(recipe);
            }
        }
        recipes.reverse();

        let whole = (self.wanted.iter()).filter(|entry| wanted.contains(&short(entry.hash)));
        let objects = recipes.iter().map(|recipe| recipe.object.size);
        let size = objects.fold(packs_size(self.manifest, whole), u64::saturating_add);
        Plan { recipes, size }
    }
}

/// The bytes of the packs that hold these files.
pub fn packs_size<'a>(manifest: &Manifest, files: impl Iterator<Item = &'a Entry<'a>>) -> u64 {
    let packs: BTreeSet<u32> = files.map(|entry| entry.pack).collect();
    let sizes = packs.iter().map(|id| manifest.packs[id].object.size);
    sizes.fold(0, u64::saturating_add)
}
