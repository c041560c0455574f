//! A step: how to get from one release to a later one without downloading whole files.
//!
//! ```text
//! "HWST" 1
//!   1 from      manifest:short  manifest patch:object
//!   3 route*    route                          the routes to the release that it starts from
//!   5 recipe*   method:number (0 pack, 1 patch)  object  old list's length:number
//!               count:number  { place in the old list:number  file:short }*
//!               count:number  { file:short  size:number }*
//!
//! route = from:number  step:object  size:number
//! ```
//!
//! Steps link backwards, so the manifest carries no history and a new install pays for none. They
//! name files by short hashes, which is safe: what a step makes is checked against the manifest's
//! full hashes, and at worst is fetched whole.

use super::FormatError::{Damaged, TooNew};
use super::wire::{Decoded, Reader, Writer};
use super::{MAX_FILES, Object};
use crate::Hash;

/// The most bytes that a step can have.
pub const MAX_STEP: u64 = 64 << 20;

/// The first bytes of a hash.
pub type ShortHash = [u8; 8];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// The manifest that this step starts from.
    pub from: ShortHash,
    pub manifest_patch: Object,
    pub routes: Vec<Route>,
    /// They make the files that the earlier release lacks. Any other comes from its pack.
    pub recipes: Vec<Recipe>,
}

/// A step that starts from the release with this number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Route {
    pub from: u64,
    pub step: Object,
    /// The bytes of the step, its manifest patch and all its recipes.
    pub size: u64,
}

/// One download that makes some files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recipe {
    pub method: Method,
    pub object: Object,
    /// How many old files the patch was made against.
    pub old_count: u32,
    /// The old files that it reads, each with its place among those.
    pub old: Vec<(u32, ShortHash)>,
    /// The files that it makes, in order, each with its size.
    pub new: Vec<(ShortHash, u64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Pack = 0,
    Patch = 1,
}

pub fn short(hash: &Hash) -> ShortHash {
    std::array::from_fn(|place| hash[place])
}

const MAGIC: &[u8; 4] = b"HWST";
const FROM: u64 = 1;
const ROUTE: u64 = 3;
const RECIPE: u64 = 5;

impl Step {
    pub fn encode(&self) -> Vec<u8> {
        let mut out = Writer::document(MAGIC);
        out.field(FROM, |out| {
            out.raw(&self.from);
            out.object(&self.manifest_patch);
        });
        for route in &self.routes {
            out.field(ROUTE, |out| route.write(out));
        }
        for recipe in &self.recipes {
            out.field(RECIPE, |out| recipe.write(out));
        }
        out.0
    }

    pub fn decode(bytes: &[u8]) -> Decoded<Step> {
        let (mut from, mut routes, mut recipes) = (None, Vec::new(), Vec::new());
        Reader::document(bytes, MAGIC)?.fields(&[FROM, ROUTE, RECIPE], |tag, mut value| {
            match tag {
                FROM => from = Some((value.array()?, value.object()?)),
                ROUTE => routes.push(Route::read(&mut value)?),
                _ => recipes.push(Recipe::read(value)?),
            }
            Ok(())
        })?;
        let (from, manifest_patch) = from.ok_or(Damaged)?;
        Ok(Step {
            from,
            manifest_patch,
            routes,
            recipes,
        })
    }
}

impl Route {
    pub(super) fn write(&self, out: &mut Writer) {
        out.number(self.from);
        out.object(&self.step);
        out.number(self.size);
    }

    pub(super) fn read(value: &mut Reader) -> Decoded<Route> {
        Ok(Route {
            from: value.number()?,
            step: value.object()?,
            size: value.number()?,
        })
    }
}

impl Recipe {
    fn write(&self, out: &mut Writer) {
        out.number(self.method as u64);
        out.object(&self.object);
        out.number(self.old_count.into());
        out.number(self.old.len() as u64);
        for (place, file) in &self.old {
            out.number((*place).into());
            out.raw(file);
        }
        out.number(self.new.len() as u64);
        for (file, size) in &self.new {
            out.raw(file);
            out.number(*size);
        }
    }

    fn read(mut value: Reader) -> Decoded<Recipe> {
        let method = match value.number()? {
            0 => Method::Pack,
            1 => Method::Patch,
            _ => return Err(TooNew),
        };
        let (object, old_count) = (value.object()?, value.small_number()?);
        let old: Vec<(u32, ShortHash)> = (0..value.number()?)
            .map(|_| Ok((value.small_number()?, value.array()?)))
            .collect::<Decoded<_>>()?;
        let new = (0..value.number()?)
            .map(|_| Ok((value.array()?, value.number()?)))
            .collect::<Decoded<_>>()?;
        if old_count as usize > MAX_FILES || old.iter().any(|(place, _)| *place >= old_count) {
            return Err(Damaged);
        }
        Ok(Recipe {
            method,
            object,
            old_count,
            old,
            new,
        })
    }
}
