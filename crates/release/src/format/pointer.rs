//! A channel's pointer: the one file of a store that changes, and the one that is signed.
//!
//! ```text
//! "HWSG" 1                     the file
//!   1 body        a pointer document
//!   3 signature*  Ed25519 of the body:64
//!
//! "HWPT" 1                     the body
//!   1 channel     game:text  channel:text  sequence:number
//!   3 release     number  manifest:object  packed manifest:object
//!   5 route*      from:number  step:object
//! ```

use super::FormatError::Damaged;
use super::wire::{Decoded, Reader, Writer};
use super::{MAX_MANIFEST, Object, Route};
use crate::{PrivateKey, PublicKey};

/// The most bytes that a pointer's file can have.
pub const MAX_POINTER: u64 = 64 << 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pointer {
    pub game: String,
    pub channel: String,
    /// Rises whenever the pointer is rewritten, whichever release it then names.
    pub sequence: u64,
    pub number: u64,
    /// The hash and size of the manifest itself, which is what patches must arrive at.
    pub manifest: Object,
    /// The store's compressed copy of the manifest.
    pub packed_manifest: Object,
    pub routes: Vec<Route>,
}

/// A pointer's file, taken apart but not yet believed.
pub struct Signed<'a> {
    body: &'a [u8],
    signatures: Vec<[u8; 64]>,
}

const SIGNED_MAGIC: &[u8; 4] = b"HWSG";
const BODY: u64 = 1;
const SIGNATURE: u64 = 3;

const MAGIC: &[u8; 4] = b"HWPT";
const CHANNEL: u64 = 1;
const RELEASE: u64 = 3;
const ROUTE: u64 = 5;

impl Pointer {
    /// The file that goes in a store.
    pub fn sign(&self, key: &PrivateKey) -> Vec<u8> {
        let body = self.encode();
        let mut out = Writer::document(SIGNED_MAGIC);
        out.field(BODY, |out| out.raw(&body));
        out.field(SIGNATURE, |out| out.raw(&key.sign(&body)));
        out.0
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut out = Writer::document(MAGIC);
        out.field(CHANNEL, |out| {
            out.bytes(self.game.as_bytes());
            out.bytes(self.channel.as_bytes());
            out.number(self.sequence);
        });
        out.field(RELEASE, |out| {
            out.number(self.number);
            out.object(&self.manifest);
            out.object(&self.packed_manifest);
        });
        for route in &self.routes {
            out.field(ROUTE, |out| route.write(out));
        }
        out.0
    }

    pub fn decode(body: &[u8]) -> Decoded<Pointer> {
        let (mut channel, mut release, mut routes) = (None, None, Vec::new());
        Reader::document(body, MAGIC)?.fields(&[CHANNEL, RELEASE, ROUTE], |tag, mut value| {
            match tag {
                CHANNEL => channel = Some((value.text()?, value.text()?, value.number()?)),
                RELEASE => release = Some((value.number()?, value.object()?, value.object()?)),
                _ => routes.push(Route::read(value)?),
            }
            Ok(())
        })?;
        let (game, channel, sequence) = channel.ok_or(Damaged)?;
        let (number, manifest, packed_manifest) = release.ok_or(Damaged)?;
        if manifest.size > MAX_MANIFEST {
            return Err(super::FormatError::TooNew);
        }
        Ok(Pointer {
            game: game.to_owned(),
            channel: channel.to_owned(),
            sequence,
            number,
            manifest,
            packed_manifest,
            routes,
        })
    }
}

impl<'a> Signed<'a> {
    pub fn decode(file: &'a [u8]) -> Decoded<Signed<'a>> {
        let (mut body, mut signatures) = (None, Vec::new());
        Reader::document(file, SIGNED_MAGIC)?.fields(&[BODY, SIGNATURE], |tag, mut value| {
            match tag {
                BODY => body = Some(value.0),
                _ => signatures.push(value.array()?),
            }
            Ok(())
        })?;
        let body = body.ok_or(Damaged)?;
        Ok(Signed { body, signatures })
    }

    /// The body, if `key` signed it.
    pub fn verify(&self, key: &PublicKey) -> Option<&'a [u8]> {
        let mut signatures = self.signatures.iter();
        let signed = signatures.any(|signature| key.signed(self.body, signature));
        signed.then_some(self.body)
    }
}
