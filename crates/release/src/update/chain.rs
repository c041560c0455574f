//! Follows steps from the installed release to a pointer's, and patches the manifest along them.

use super::{Release, if_usable};
use crate::error::{Error, Result};
use crate::format::{MAX_MANIFEST, MAX_STEP, Manifest, Object, Step, Variant, short};
use crate::source::Downloads;
use std::borrow::Cow;

/// Each step is a request that waits for the one before, so a longer chain is not worth its time.
const MAX_STEPS: u64 = 500;

/// The steps from `old` to the pointer's release, oldest first, or none if they cannot help.
pub fn find(
    downloads: &Downloads,
    variant: &Variant,
    number: u64,
    old: &Release,
) -> Result<Vec<Step>> {
    // No chain can save more than a new install costs.
    let new_install = (old.0.manifest.packed_size()).saturating_add(variant.packed_manifest.size);
    let mut budget = new_install.min(MAX_STEP);
    let (mut steps, mut at) = (Vec::<Step>::new(), number);
    loop {
        let routes = steps.last().map_or(&variant.routes, |step| &step.routes);
        let useful = (routes.iter()).filter(|route| (old.number()..at).contains(&route.from));
        let Some(&route) = useful.min_by_key(|route| route.from) else {
            return Ok(Vec::new());
        };
        let steps_left = (at - old.number()).div_ceil(at - route.from);
        if steps.len() as u64 + steps_left > MAX_STEPS || route.step.size > budget {
            return Ok(Vec::new());
        }
        budget -= route.step.size;
        let bytes = if_usable(downloads.bytes(&route.step))?;
        let Some(step) = bytes.and_then(|bytes| Step::decode(&bytes).ok()) else {
            return Ok(Vec::new());
        };
        let arrived = step.from == short(&old.0.hash);
        steps.push(step);
        if arrived {
            steps.reverse();
            return Ok(steps);
        }
        at = route.from;
    }
}

/// The pointer's manifest: by patches where they are smaller and work, otherwise whole.
pub fn manifest(
    downloads: &Downloads,
    variant: &Variant,
    old: Option<&Release>,
    steps: &[Step],
) -> Result<Manifest> {
    let patches: u64 = steps.iter().map(|step| step.manifest_patch.size).sum();
    let cheaper = !steps.is_empty() && patches < variant.packed_manifest.size;
    if let Some(old) = old.filter(|_| cheaper)
        && let Some(manifest) = if_usable(patch(downloads, variant, old, steps))?
    {
        return Ok(manifest);
    }
    downloads.manifest(variant)
}

fn patch(
    downloads: &Downloads,
    variant: &Variant,
    old: &Release,
    steps: &[Step],
) -> Result<Manifest> {
    let mut bytes = Cow::from(old.0.manifest.bytes());
    for step in steps {
        let patch = downloads.bytes(&step.manifest_patch)?;
        let next = hotwick_delta::apply_within(&bytes, &patch, MAX_MANIFEST);
        bytes = next.map_err(Error::Patch)?.into();
    }
    let right = Object::of(&bytes) == variant.manifest;
    let manifest = right.then(|| Manifest::decode(bytes.into_owned()).ok());
    (manifest.flatten()).ok_or_else(|| downloads.damaged(&variant.manifest))
}
