//! Follows steps from the installed release to an offered one, and patches the manifest along them.

use super::if_usable;
use super::state::Content;
use crate::error::{Error, Result};
use crate::format::{MAX_MANIFEST, MAX_STEP, Manifest, Object, Step, Variant, short};
use crate::source::Downloads;
use std::borrow::Cow;

/// Each step is a request that waits for the one before, so a longer chain is not worth its time.
const MAX_STEPS: usize = 500;

/// The steps from `old` to release `number`, oldest first, or none if they cannot help.
pub fn find(downloads: &Downloads, number: u64, new: &Variant, old: &Content) -> Result<Vec<Step>> {
    // No chain can save more than a new install costs.
    let new_install = new.packs_size.saturating_add(new.packed_manifest.size);
    let mut budget = new_install.min(MAX_STEP);
    let (mut steps, mut at) = (Vec::<Step>::new(), number);
    loop {
        let routes = steps.last().map_or(&new.routes, |step| &step.routes);
        // The publisher keeps a direct route only if it is smaller than the chain that it spans.
        let useful = (routes.iter()).filter(|route| (old.number..at).contains(&route.from));
        let Some(&route) = useful.min_by_key(|route| route.from) else {
            return Ok(Vec::new());
        };
        if steps.len() == MAX_STEPS || route.step.size > budget {
            return Ok(Vec::new());
        }
        budget -= route.step.size;
        let bytes = if_usable(downloads.bytes(&route.step))?;
        let Some(step) = bytes.and_then(|bytes| Step::decode(&bytes).ok()) else {
            return Ok(Vec::new());
        };
        let arrived = step.from == short(&old.manifest);
        steps.push(step);
        if arrived {
            steps.reverse();
            return Ok(steps);
        }
        at = route.from;
    }
}

/// The new manifest: by patches where they are smaller and work, otherwise whole.
pub fn manifest(
    downloads: &Downloads,
    new: &Variant,
    old: Option<&Manifest>,
    steps: &[Step],
) -> Result<Manifest> {
    let patches: u64 = steps.iter().map(|step| step.manifest_patch.size).sum();
    let cheaper = !steps.is_empty() && patches < new.packed_manifest.size;
    if let Some(old) = old.filter(|_| cheaper)
        && let Some(manifest) = if_usable(patch(downloads, new, old, steps))?
    {
        return Ok(manifest);
    }
    downloads.stream(&new.packed_manifest, &|_| {}, |body| {
        let manifest = new.unpack_manifest(&mut *body);
        manifest.map_err(|error| error.at(body.place()))
    })
}

fn patch(downloads: &Downloads, new: &Variant, old: &Manifest, steps: &[Step]) -> Result<Manifest> {
    let mut bytes = Cow::from(old.bytes());
    for step in steps {
        let patch = downloads.bytes(&step.manifest_patch)?;
        let next = hotwick_delta::apply_within(&bytes, &patch, MAX_MANIFEST);
        bytes = next.map_err(Error::Patch)?.into();
    }
    let right = Object::of(&bytes) == new.manifest;
    let manifest = right.then(|| Manifest::decode(bytes.into_owned()).ok());
    (manifest.flatten()).ok_or_else(|| Error::Damaged(downloads.place(&new.manifest)))
}
