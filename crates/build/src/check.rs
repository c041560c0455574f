//! What `hotwick check` adds to a build: ids in scripts, and files that nothing uses.

use crate::problem::{Problem, Problems};
use crate::ship::Shipment;
use crate::{Build, BuiltBundle, layout, link};
use rustc_hash::FxHashSet;
use serde::Serialize;
use std::path::Path;

#[derive(Debug)]
pub struct Report {
    pub build: Build,
    /// The files that do not ship, sorted.
    pub unused: Vec<Unused>,
    /// The numbered resources that no file names, by id. They ship, as scripts may compute ids.
    pub unmentioned: Vec<BuiltBundle>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Unused {
    pub file: String,
    pub reason: &'static str,
}

/// Like [`build`](crate::build), but a script that loads an id that does not exist is a problem too.
pub fn check(game: &Path, progress: &(dyn Fn(u64, u64) + Sync)) -> Result<Report, Problems> {
    let (build, (unused, mentioned)) = crate::build_and_inspect(game, progress, |it, problems| {
        (unused(it), mentioned(it, problems))
    })?;
    let bundles = build
        .bundles()
        .filter(|it| !mentioned.contains(it.name.as_str()));
    let mut unmentioned: Vec<_> = bundles.cloned().collect();
    unmentioned.retain(|bundle| layout::id_of(&bundle.name).is_some());
    unmentioned.sort_by_cached_key(|bundle| layout::id_of(&bundle.name));
    Ok(Report {
        build,
        unused,
        unmentioned,
    })
}

/// The bundles that shipped files name. Adds a problem for each that is loaded and does not exist.
fn mentioned(shipment: &Shipment, problems: &mut Vec<Problem>) -> FxHashSet<String> {
    let mut names = FxHashSet::default();
    for (source, imported) in shipment.files() {
        names.extend(imported.references.iter().map(|it| it.target.0.clone()));
        for mention in &imported.mentions {
            names.insert(mention.target.0.clone());
            if mention.loaded && shipment.find(mention.target.as_str()).is_none() {
                let message = layout::id_of(&mention.target).map(link::missing_id);
                problems.extend(message.map(|it| Problem::new(&source.path, mention.line, it)));
            }
        }
    }
    names
}

fn unused(shipment: &Shipment) -> Vec<Unused> {
    let foreign = shipment.listing.foreign.iter();
    let foreign = foreign.map(|file| (file, "only .lua files ship from this folder"));
    let sources = shipment.listing.sources.iter().enumerate();
    let resources = sources
        .filter(|(place, _)| shipment.imported(*place).is_none())
        .map(|(_, source)| (&source.path, why_unused(&source.path)));
    let files = foreign.chain(resources);
    let mut unused: Vec<_> = files
        .map(|(it, reason)| Unused {
            file: it.clone(),
            reason,
        })
        .collect();
    unused.sort();
    unused
}

fn why_unused(path: &str) -> &'static str {
    let file = layout::last_part(path);
    if hotwick_assets::ResourceId::leading_number(file).is_some() {
        "nothing needs it, and it has no id because a folder above it has no number"
    } else if file.starts_with(|c: char| c.is_ascii_digit()) {
        "nothing needs it, and its number is too large for an id"
    } else {
        "nothing needs it"
    }
}
