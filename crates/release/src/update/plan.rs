//! Chooses between patches and whole files.
//!
//! A chain of patches is nearly always smallest, but not if it passes through large files that
//! the last release has dropped or replaced. So the plan starts with every recipe allowed, and
//! forbids each of the largest in turn wherever that makes the whole download smaller.

use super::stock::Stock;
use crate::format::{Entry, Manifest, Method, Recipe, ShortHash, Step, short};
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

pub struct Plan<'a> {
    /// To be followed in order. Any file that they do not make comes from its pack.
    pub recipes: Vec<&'a Recipe>,
    /// The bytes of the recipes and those packs.
    pub size: u64,
}

/// Files that are already on this disk, and who has each.
pub type Finds<'a> = HashMap<ShortHash, (&'a Stock, Entry<'a>)>;

impl<'a> Plan<'a> {
    /// The smallest download that gives `wanted`.
    pub fn new(manifest: &Manifest, wanted: &[Entry], finds: &Finds, steps: &'a [Step]) -> Self {
        let problem = Problem {
            manifest,
            wanted,
            finds,
            recipes: steps.iter().flat_map(|step| &step.recipes).collect(),
        };
        problem.solve()
    }
}

/// Looks among `donors` for a `usable` copy of each wanted file, and of each that a step reads.
pub fn find<'a>(
    donors: &'a [Stock],
    wanted: &[Entry],
    steps: &[Step],
    usable: impl Fn(&Stock, &Entry) -> bool,
) -> Finds<'a> {
    let mut finds = Finds::new();
    if donors.is_empty() {
        return finds;
    }
    let recipes = steps.iter().flat_map(|step| &step.recipes);
    let old = recipes
        .flat_map(|recipe| &recipe.old)
        .map(|(_, file)| *file);
    let mut sought: HashSet<_> = wanted.iter().map(|it| short(it.hash)).chain(old).collect();
    for donor in donors {
        for entry in donor.entries() {
            let file = short(entry.hash);
            if sought.is_empty() {
                return finds;
            } else if sought.contains(&file) && usable(donor, &entry) {
                sought.remove(&file);
                finds.insert(file, (donor, entry));
            }
        }
    }
    finds
}

/// The bytes of the packs that hold these files.
pub fn packs_size<'a>(manifest: &Manifest, files: impl Iterator<Item = Entry<'a>>) -> u64 {
    let packs: BTreeSet<u32> = files.map(|entry| entry.pack).collect();
    let sizes = packs.iter().map(|id| manifest.packs[id].object.size);
    sizes.fold(0, u64::saturating_add)
}

/// What is to be had, and what there is to make it from.
struct Problem<'a, 'b> {
    manifest: &'b Manifest,
    wanted: &'b [Entry<'b>],
    finds: &'b Finds<'b>,
    /// Oldest first.
    recipes: Vec<&'a Recipe>,
}

/// How many of the largest recipes are questioned.
const TRIALS: usize = 32;

impl<'a> Problem<'a, '_> {
    fn solve(&self) -> Plan<'a> {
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
            if old.all(|(_, file)| made.contains(file) || self.finds.contains_key(file)) {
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
                needed_as_old.extend(old.filter(|file| !self.finds.contains_key(file)));
                recipes.push(recipe);
            }
        }
        recipes.reverse();

        let whole = (self.wanted.iter()).filter(|entry| wanted.contains(&short(entry.hash)));
        let objects = recipes.iter().map(|recipe| recipe.object.size);
        let size = objects.fold(
            packs_size(self.manifest, whole.copied()),
            u64::saturating_add,
        );
        Plan { recipes, size }
    }
}
