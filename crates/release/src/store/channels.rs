//! Reads a store's channels, each of which has a public file and the publisher's backup of it.
//!
//! A pointer is the only record of its channel's numbers and of the store's handovers, and installs
//! refuse a successor that has forgotten either. The backup is written after the public file, so it
//! never names a release that was not published.

use super::Store;
use crate::error::{Error, Result};
use crate::format::{CHANNELS, MAX_POINTER, Signed, channel_path};
use crate::names;
use std::collections::BTreeMap;

#[derive(Default)]
pub(crate) struct ChannelFiles {
    pub public: Option<Vec<u8>>,
    pub backup: Option<Vec<u8>>,
}

/// The last pointer that a channel was given.
pub(crate) struct Latest<'a> {
    pub signed: Signed,
    pub file: &'a [u8],
    /// False if the public file is lost, damaged or older.
    pub is_public: bool,
}

const BACKUP: &str = "backup";

impl Store {
    /// Each channel's files, by the channel's name.
    pub(crate) fn channel_files(&self) -> Result<BTreeMap<String, ChannelFiles>> {
        let mut channels = BTreeMap::<String, ChannelFiles>::new();
        // Backups first, so that a reader who takes no turn never finds one ahead of its pointer.
        for folder in [BACKUP, CHANNELS] {
            for (path, _) in self.0.list(folder)? {
                let name = &path[folder.len() + 1..];
                if names::check_channel(name).is_ok()
                    && let Some(file) = self.0.read(&path, MAX_POINTER)?
                {
                    let files = channels.entry(name.to_owned()).or_default();
                    match folder {
                        BACKUP => files.backup = Some(file),
                        _ => files.public = Some(file),
                    }
                }
            }
        }
        Ok(channels)
    }

    /// As [`channel_files`](Self::channel_files), but it is an error to have none.
    pub(super) fn used_channel_files(&self) -> Result<BTreeMap<String, ChannelFiles>> {
        let files = Some(self.channel_files()?).filter(|files| !files.is_empty());
        let why = "it has no channels; check the address, or publish to it first";
        files.ok_or_else(|| Error::declined(format_args!("use {self} as a store"), why))
    }

    /// `None` if both files are lost or damaged. Each is checked against the keys that it names
    /// itself, which finds damage; only the caller can tell whether they are the right keys.
    pub(crate) fn latest<'a>(
        &self,
        channel: &str,
        files: &'a ChannelFiles,
    ) -> Result<Option<Latest<'a>>> {
        let read = |file: &'a Option<Vec<u8>>, is_public| {
            let Some(file) = file else { return Ok(None) };
            match Signed::decode(file).map_err(|it| it.at(self.channel_place(channel))) {
                Ok(signed) if channel_of(&signed) == Some(channel) => Ok(Some(Latest {
                    signed,
                    file,
                    is_public,
                })),
                Ok(_) | Err(Error::Damaged(_)) => Ok(None),
                Err(error) => Err(error),
            }
        };
        // Damage can look like a later format, but a later Hotwick would have written both.
        match (read(&files.public, true), read(&files.backup, false)) {
            (Ok(Some(public)), Ok(Some(backup))) if follows(&backup.signed, &public.signed) => {
                Ok(Some(backup))
            }
            (Ok(Some(latest)), _) | (_, Ok(Some(latest))) => Ok(Some(latest)),
            (public, _) => public,
        }
    }

    /// The latest of every channel, for an act that must miss none.
    pub(crate) fn all_latest<'a>(
        &self,
        channels: &'a BTreeMap<String, ChannelFiles>,
    ) -> Result<Vec<Latest<'a>>> {
        let channels = channels.iter().filter(|(name, it)| !it.is_stray(name));
        let latest = channels.map(|(name, files)| {
            (self.latest(name, files)?).ok_or_else(|| self.damaged_channel(name))
        });
        latest.collect()
    }

    pub(crate) fn damaged_channel(&self, channel: &str) -> Error {
        let why = format!(
            "it is damaged, and has no backup; publish to it with --repair, \
             or if it is not a channel, remove it and any {}",
            backup_path(channel)
        );
        Error::declined(format_args!("use {}", self.channel_place(channel)), why)
    }

    pub(crate) fn channel_place(&self, channel: &str) -> String {
        self.0.place(&channel_path(channel))
    }
}

impl ChannelFiles {
    /// Whether this is someone's copy of another channel's file, such as `stable.bak`.
    fn is_stray(&self, name: &str) -> bool {
        let signed = self.public.as_ref().and_then(|it| Signed::decode(it).ok());
        let original = signed.as_ref().and_then(channel_of);
        self.backup.is_none() && original.is_some_and(|it| it != name && name.contains(it))
    }
}

pub(super) fn backup_path(channel: &str) -> String {
    format!("{BACKUP}/{channel}")
}

/// The channel that a file is for, unless it is damaged.
fn channel_of(signed: &Signed) -> Option<&str> {
    Some(&signed.verify(signed.keys.first())?.0.channel)
}

/// A sequence counts only among one key's pointers, as it does for installs.
fn follows(later: &Signed, earlier: &Signed) -> bool {
    match later.keys.last() == earlier.keys.last() {
        true => later.pointer.sequence > earlier.pointer.sequence,
        false => later.keys.all().any(|key| key == earlier.keys.last()),
    }
}
