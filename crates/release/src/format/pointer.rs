//! A channel's pointer: the one file of a store that changes. `signed.rs` wraps it.
//!
//! ```text
//! "HWPT" 1
//!   1 channel  game:text  channel:text  sequence:number
//!   3 release  offer
//!   4 rollout  share:number  offer
//!   5 expiry   at:number  lifetime:number
//!
//! offer = number  engine:version  record:object
//! ```
//!
//! Every check for an update downloads it, so all that grows with a release is in the record.

use super::FormatError::{Damaged, TooNew};
use super::wire::{Decoded, Reader, Writer};
use super::{MAX_RECORD, Object, Version};
use std::time::{SystemTime, UNIX_EPOCH};

/// The share of a rollout that includes every install.
pub const EVERYONE: u32 = 10_000;

/// Random bytes that an install keeps for life, and that fix its place in each rollout.
pub type InstallId = [u8; 16];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pointer {
    pub game: String,
    pub channel: String,
    /// Rises whenever the pointer is rewritten, whichever release it then names.
    pub sequence: u64,
    /// For every install outside the rollout.
    pub release: Offer,
    pub rollout: Option<Rollout>,
    pub expiry: Option<Expiry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offer {
    pub number: u64,
    /// The oldest engine that can take it.
    pub engine: Version,
    pub record: Object,
}

/// A later release that only some installs are offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rollout {
    /// Out of [`EVERYONE`].
    pub share: u32,
    pub release: Offer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Expiry {
    /// In seconds since 1970.
    pub at: u64,
    /// The seconds that each signing adds to the time of day.
    pub lifetime: u64,
}

const MAGIC: &[u8; 4] = b"HWPT";
const CHANNEL: u64 = 1;
const RELEASE: u64 = 3;
const ROLLOUT: u64 = 4;
const EXPIRY: u64 = 5;

impl Pointer {
    /// The releases that an install may take, the best first.
    pub fn offers(&self, install: &InstallId) -> impl Iterator<Item = &Offer> {
        // The release being replaced seeds the draw. So a wider share, or a fix to the rollout,
        // keeps the installs that it had, and the next rollout starts with others.
        let draw = blake3::hash(&[install, &self.release.number.to_le_bytes()[..]].concat());
        let place = u64::from_le_bytes(super::short(draw.as_bytes())) % u64::from(EVERYONE);
        let rollout = self.rollout.as_ref().filter(|it| place < it.share.into());
        let early = rollout.map(|rollout| &rollout.release);
        early.into_iter().chain([&self.release])
    }

    /// The channel's highest-numbered release.
    pub fn latest(&self) -> &Offer {
        (self.rollout.as_ref()).map_or(&self.release, |rollout| &rollout.release)
    }

    pub fn has_expired(&self, now: SystemTime) -> bool {
        let now = now.duration_since(UNIX_EPOCH).unwrap_or_default();
        self.expiry.is_some_and(|it| now.as_secs() >= it.at)
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut out = Writer::document(MAGIC);
        out.field(CHANNEL, |out| {
            out.bytes(self.game.as_bytes());
            out.bytes(self.channel.as_bytes());
            out.number(self.sequence);
        });
        out.field(RELEASE, |out| self.release.write(out));
        if let Some(rollout) = &self.rollout {
            out.field(ROLLOUT, |out| {
                out.number(rollout.share.into());
                rollout.release.write(out);
            });
        }
        if let Some(expiry) = &self.expiry {
            out.field(EXPIRY, |out| {
                out.number(expiry.at);
                out.number(expiry.lifetime);
            });
        }
        out.0
    }

    pub fn decode(body: &[u8]) -> Decoded<Pointer> {
        let (mut channel, mut release, mut rollout, mut expiry) = (None, None, None, None);
        let known = [CHANNEL, RELEASE, ROLLOUT, EXPIRY];
        Reader::document(body, MAGIC)?.fields(&known, |tag, mut value| {
            match tag {
                CHANNEL => channel = Some((value.text()?, value.text()?, value.number()?)),
                RELEASE => release = Some(Offer::read(value)?),
                ROLLOUT => {
                    let (share, release) = (value.small_number()?, Offer::read(value)?);
                    rollout = Some(Rollout { share, release });
                }
                _ => {
                    let (at, lifetime) = (value.number()?, value.number()?);
                    expiry = Some(Expiry { at, lifetime });
                }
            }
            Ok(())
        })?;
        let (game, channel, sequence) = channel.ok_or(Damaged)?;
        Ok(Pointer {
            game: game.to_owned(),
            channel: channel.to_owned(),
            sequence,
            release: release.ok_or(Damaged)?,
            rollout,
            expiry,
        })
    }
}

impl Offer {
    fn write(&self, out: &mut Writer) {
        out.number(self.number);
        self.engine.write(out);
        out.object(&self.record);
    }

    fn read(mut value: Reader) -> Decoded<Offer> {
        let offer = Offer {
            number: value.number()?,
            engine: Version::read(&mut value)?,
            record: value.object()?,
        };
        match offer.record.size <= MAX_RECORD {
            true => Ok(offer),
            false => Err(TooNew),
        }
    }
}
