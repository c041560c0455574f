//! A record: one release's variants, and where it came from.
//!
//! ```text
//! "HWRL" 1
//!   1 release   number  engine:version  fallback:number
//!   2 previous  record:object
//!   3 variant*  platform:text  manifest:object  packed manifest:object  packs' size:number
//!               count:number  route*
//!   4 copy of   channel:text  number
//! ```

use super::FormatError::{Damaged, TooNew};
use super::wire::{Decoded, Reader, Writer};
use super::{MAX_MANIFEST, Manifest, Object, Route, Version};
use std::io::Read;

/// The most bytes that a record can have.
pub const MAX_RECORD: u64 = 64 << 10;
/// Names the variant for every platform that has none of its own.
pub const ANY_PLATFORM: &str = "any";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub number: u64,
    /// The oldest engine that can take it.
    pub engine: Version,
    /// The release that a rollback from this one brings back, or 0.
    pub fallback: u64,
    /// The record of the channel's release before.
    pub previous: Option<Object>,
    /// The channel and number of the release that a rollback or a promotion brought here.
    pub copy_of: Option<(String, u64)>,
    pub variants: Vec<Variant>,
}

/// What one platform downloads of a release.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variant {
    pub platform: String,
    /// The hash and size of the manifest itself, which is what patches must arrive at.
    pub manifest: Object,
    /// The store's compressed copy of the manifest.
    pub packed_manifest: Object,
    /// The bytes of all the manifest's packs.
    pub packs_size: u64,
    pub routes: Vec<Route>,
}

const MAGIC: &[u8; 4] = b"HWRL";
const RELEASE: u64 = 1;
const PREVIOUS: u64 = 2;
const VARIANT: u64 = 3;
const COPY_OF: u64 = 4;

impl Record {
    /// The platform's own variant, or else the one for any.
    pub fn variant(&self, platform: &str) -> Option<&Variant> {
        let named = |name| self.variants.iter().find(|it| it.platform == name);
        named(platform).or_else(|| named(ANY_PLATFORM))
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut out = Writer::document(MAGIC);
        out.field(RELEASE, |out| {
            out.number(self.number);
            self.engine.write(out);
            out.number(self.fallback);
        });
        if let Some(previous) = &self.previous {
            out.field(PREVIOUS, |out| out.object(previous));
        }
        for variant in &self.variants {
            out.field(VARIANT, |out| variant.write(out));
        }
        if let Some((channel, number)) = &self.copy_of {
            out.field(COPY_OF, |out| {
                out.bytes(channel.as_bytes());
                out.number(*number);
            });
        }
        out.0
    }

    pub fn decode(bytes: &[u8]) -> Decoded<Record> {
        let (mut release, mut previous, mut copy_of) = (None, None, None);
        let (known, mut variants) = ([RELEASE, PREVIOUS, VARIANT, COPY_OF], Vec::new());
        Reader::document(bytes, MAGIC)?.fields(&known, |tag, mut value| {
            match tag {
                RELEASE => {
                    let (number, engine) = (value.number()?, Version::read(&mut value)?);
                    release = Some((number, engine, value.number()?));
                }
                PREVIOUS => previous = Some(value.object()?),
                VARIANT => variants.push(Variant::read(value)?),
                _ => copy_of = Some((value.text()?.to_owned(), value.number()?)),
            }
            Ok(())
        })?;
        let (number, engine, fallback) = release.filter(|_| !variants.is_empty()).ok_or(Damaged)?;
        Ok(Record {
            number,
            engine,
            fallback,
            previous,
            copy_of,
            variants,
        })
    }
}

impl Variant {
    /// Reads the bytes of `packed_manifest`, and no more of them than make `manifest`.
    pub fn unpack_manifest(&self, packed: impl Read) -> Decoded<Manifest> {
        let mut bytes = Vec::with_capacity(self.manifest.size as usize);
        let unpacked = crate::pack::decoder(packed)
            .and_then(|decoder| decoder.take(self.manifest.size).read_to_end(&mut bytes));
        match unpacked.is_ok() && Object::of(&bytes) == self.manifest {
            true => Manifest::decode(bytes),
            false => Err(Damaged),
        }
    }

    fn write(&self, out: &mut Writer) {
        out.bytes(self.platform.as_bytes());
        out.object(&self.manifest);
        out.object(&self.packed_manifest);
        out.number(self.packs_size);
        out.number(self.routes.len() as u64);
        self.routes.iter().for_each(|route| route.write(out));
    }

    fn read(mut value: Reader) -> Decoded<Variant> {
        let variant = Variant {
            platform: value.text()?.to_owned(),
            manifest: value.object()?,
            packed_manifest: value.object()?,
            packs_size: value.number()?,
            routes: (0..value.number()?)
                .map(|_| Route::read(&mut value))
                .collect::<Decoded<_>>()?,
        };
        match variant.manifest.size <= MAX_MANIFEST {
            true => Ok(variant),
            false => Err(TooNew),
        }
    }
}
