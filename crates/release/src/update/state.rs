//! What an install remembers. Replacing this one file is what makes an update happen.
//!
//! ```text
//! "HWIN" 1
//!   1 release  game:text  channel:text  key:32  manifest:object  record:object
//!   3 seen*    channel:text  sequence:number  manifest hash:32
//! then the BLAKE3 hash of all the above
//! ```

use crate::Hash;
use crate::format::wire::{Decoded, Reader, Writer};
use crate::format::{FormatError::Damaged, Object};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    pub game: String,
    pub channel: String,
    /// The public key that signed the installed release.
    pub key: [u8; 32],
    pub manifest: Object,
    pub record: Object,
    /// The latest pointer taken from each channel: its sequence and its manifest.
    pub seen: BTreeMap<String, (u64, Hash)>,
}

const MAGIC: &[u8; 4] = b"HWIN";
const RELEASE: u64 = 1;
const SEEN: u64 = 3;

impl State {
    pub fn encode(&self) -> Vec<u8> {
        let mut out = Writer::document(MAGIC);
        out.field(RELEASE, |out| {
            out.bytes(self.game.as_bytes());
            out.bytes(self.channel.as_bytes());
            out.raw(&self.key);
            out.object(&self.manifest);
            out.object(&self.record);
        });
        for (channel, (sequence, manifest)) in &self.seen {
            out.field(SEEN, |out| {
                out.bytes(channel.as_bytes());
                out.number(*sequence);
                out.raw(manifest);
            });
        }
        let checksum = blake3::hash(&out.0);
        out.raw(checksum.as_bytes());
        out.0
    }

    pub fn decode(bytes: &[u8]) -> Decoded<State> {
        let (document, checksum) = bytes.split_last_chunk().ok_or(Damaged)?;
        if blake3::hash(document).as_bytes() != checksum {
            return Err(Damaged);
        }
        let (mut release, mut seen) = (None, BTreeMap::new());
        Reader::document(document, MAGIC)?.fields(&[RELEASE, SEEN], |tag, mut value| {
            if tag == RELEASE {
                let names = (value.text()?, value.text()?);
                release = Some((names, value.array()?, value.object()?, value.object()?));
            } else {
                seen.insert(value.text()?.to_owned(), (value.number()?, value.array()?));
            }
            Ok(())
        })?;
        let ((game, channel), key, manifest, record) = release.ok_or(Damaged)?;
        Ok(State {
            game: game.to_owned(),
            channel: channel.to_owned(),
            key,
            manifest,
            record,
            seen,
        })
    }
}
