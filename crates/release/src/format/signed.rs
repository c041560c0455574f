//! A channel's file: its pointer, a signature, and every key that the store has had.
//!
//! ```text
//! "HWSG" 1
//!   1 body       a pointer document
//!   3 signature  of the body, by the last key:64
//!   5 keys       first key:32  { next key:32  signature by the key before:64 }*
//! ```
//!
//! A handover signs `"HWKR" next key:32 game`, so it says nothing about the old key's other games.

use super::FormatError::Damaged;
use super::Pointer;
use super::wire::{Decoded, Reader, Writer};
use crate::{PrivateKey, PublicKey};

/// The most bytes that a channel's file can have.
pub const MAX_POINTER: u64 = 64 << 10;

/// A channel's file, taken apart but not yet believed.
#[derive(Clone, Debug)]
pub struct Signed {
    pub(crate) pointer: Pointer,
    pub(crate) keys: Keys,
    body: Vec<u8>,
    signature: Signature,
}

/// A store's keys, oldest first, each handing over to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Keys {
    first: PublicKey,
    handovers: Vec<(PublicKey, Signature)>,
}

type Signature = [u8; 64];

const MAGIC: &[u8; 4] = b"HWSG";
const BODY: u64 = 1;
const SIGNATURE: u64 = 3;
const KEYS: u64 = 5;
const HANDOVER_MAGIC: &[u8] = b"HWKR";

impl Pointer {
    /// The channel's file, in a store that has had no other key.
    pub fn sign(&self, key: &PrivateKey) -> Vec<u8> {
        Keys::new(key.public()).sign(self, key)
    }
}

impl Signed {
    pub fn decode(file: &[u8]) -> Decoded<Signed> {
        let (mut body, mut signature, mut keys) = (None, None, None);
        Reader::document(file, MAGIC)?.fields(&[BODY, SIGNATURE, KEYS], |tag, mut value| {
            match tag {
                BODY => body = Some(value.0),
                SIGNATURE => signature = Some(value.array()?),
                _ => keys = Some(Keys::read(value)?),
            }
            Ok(())
        })?;
        let body = body.ok_or(Damaged)?;
        Ok(Signed {
            pointer: Pointer::decode(body)?,
            keys: keys.ok_or(Damaged)?,
            body: body.to_vec(),
            signature: signature.ok_or(Damaged)?,
        })
    }

    /// The pointer and the key that signed it, if that is `trusted` or one it handed over to.
    pub fn verify(&self, trusted: &PublicKey) -> Option<(&Pointer, PublicKey)> {
        let place = self.keys.all().position(|key| key == trusted)?;
        let mut key = trusted;
        for (next, signature) in &self.keys.handovers[place..] {
            let message = handover(next, &self.pointer.game);
            key = key.signed(&message, signature).then_some(next)?;
        }
        (key.signed(&self.body, &self.signature)).then_some((&self.pointer, *key))
    }
}

impl Keys {
    pub fn new(first: PublicKey) -> Keys {
        let handovers = Vec::new();
        Keys { first, handovers }
    }

    pub fn all(&self) -> impl Iterator<Item = &PublicKey> {
        let later = self.handovers.iter().map(|(key, _)| key);
        [&self.first].into_iter().chain(later)
    }

    pub fn first(&self) -> &PublicKey {
        &self.first
    }

    /// The one in use.
    pub fn last(&self) -> &PublicKey {
        self.handovers.last().map_or(&self.first, |(key, _)| key)
    }

    /// `key` is the last of these. A key that was given up is never taken back.
    pub fn hand_over(mut self, key: &PrivateKey, next: PublicKey, game: &str) -> Option<Keys> {
        let is_new = self.all().all(|earlier| *earlier != next);
        (self.handovers).push((next, key.sign(&handover(&next, game))));
        is_new.then_some(self)
    }

    /// `key` is the last of these.
    pub fn sign(&self, pointer: &Pointer, key: &PrivateKey) -> Vec<u8> {
        let body = pointer.encode();
        let mut out = Writer::document(MAGIC);
        out.field(BODY, |out| out.raw(&body));
        out.field(SIGNATURE, |out| out.raw(&key.sign(&body)));
        out.field(KEYS, |out| {
            out.raw(&self.first.bytes());
            for (next, signature) in &self.handovers {
                out.raw(&next.bytes());
                out.raw(signature);
            }
        });
        out.0
    }

    fn read(mut value: Reader) -> Decoded<Keys> {
        let key = |value: &mut Reader| PublicKey::from_bytes(&value.array()?).ok_or(Damaged);
        let mut keys = Keys::new(key(&mut value)?);
        while !value.is_empty() {
            keys.handovers.push((key(&mut value)?, value.array()?));
        }
        Ok(keys)
    }
}

fn handover(next: &PublicKey, game: &str) -> Vec<u8> {
    [HANDOVER_MAGIC, &next.bytes(), game.as_bytes()].concat()
}
