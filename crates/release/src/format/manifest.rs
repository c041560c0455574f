//! A manifest: every file of one release, and the pack that each can be had whole from.
//!
//! ```text
//! "HWMF" 1
//!   1 head   number  kind:number (0 files, 1 game)  compatibility:number  era:number
//!   3 packs  { id:number  pack:object  unpacked size:number }*           by id
//!   5 files  { name:text  hash:32  size:number  pack id:number  offset:number
//!              tag:text  more:bytes (fields, none yet) }*                by name
//! ```
//!
//! A pack keeps its id from release to release, so one changed file changes one entry and the
//! manifest's own patch stays small. Entries are read in place, which costs four bytes a file.

use super::FormatError::{Damaged, TooNew};
use super::Object;
use super::wire::{Decoded, Reader, Writer};
use crate::{Hash, names};
use std::collections::{BTreeMap, BTreeSet};

/// The most files that a release can have.
pub const MAX_FILES: usize = 1_000_000;
/// The most bytes that a manifest can have.
pub const MAX_MANIFEST: u64 = 256 << 20;
/// The tag of the files that every install has.
pub const BASE: &str = "";

pub struct Manifest {
    pub head: Head,
    pub packs: BTreeMap<u32, Pack>,
    tags: BTreeSet<String>,
    bytes: Vec<u8>,
    /// Where each entry starts in `bytes`.
    starts: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Head {
    /// Counts a channel's releases from 1.
    pub number: u64,
    /// Whether the files are a game's bundles, rather than a folder's files.
    pub is_game: bool,
    pub compatibility: u32,
    /// A running game can change only between releases of one era. A restart starts a new one.
    pub era: u64,
}

/// One zstd frame that holds whole files, end to end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pack {
    pub object: Object,
    pub unpacked_size: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry<'a> {
    pub name: &'a str,
    pub hash: &'a Hash,
    pub size: u64,
    pub pack: u32,
    /// Where the file starts in the unpacked pack.
    pub offset: u64,
    /// [`BASE`], or the group of optional files that it is downloaded with.
    pub tag: &'a str,
}

const MAGIC: &[u8; 4] = b"HWMF";
const HEAD: u64 = 1;
const PACKS: u64 = 3;
const FILES: u64 = 5;

impl Manifest {
    /// `entries` must be in order of name.
    pub fn encode<'a>(
        head: Head,
        packs: &BTreeMap<u32, Pack>,
        entries: impl IntoIterator<Item = Entry<'a>>,
    ) -> Vec<u8> {
        let mut out = Writer::document(MAGIC);
        out.field(HEAD, |out| {
            out.number(head.number);
            out.number(head.is_game.into());
            out.number(head.compatibility.into());
            out.number(head.era);
        });
        out.field(PACKS, |out| {
            for (&id, pack) in packs {
                out.number(id.into());
                out.object(&pack.object);
                out.number(pack.unpacked_size);
            }
        });
        out.field(FILES, |out| {
            for entry in entries {
                out.bytes(entry.name.as_bytes());
                out.raw(entry.hash);
                out.number(entry.size);
                out.number(entry.pack.into());
                out.number(entry.offset);
                out.bytes(entry.tag.as_bytes());
                out.bytes(&[]);
            }
        });
        out.0
    }

    /// Checks every entry, so that no name of a decoded manifest leaves the install.
    pub fn decode(bytes: Vec<u8>) -> Decoded<Manifest> {
        let (mut head, mut packs, mut files) = (None, BTreeMap::new(), None);
        Reader::document(&bytes, MAGIC)?.fields(&[HEAD, PACKS, FILES], |tag, value| {
            match tag {
                HEAD => head = Some(read_head(value)?),
                PACKS => packs = read_packs(value)?,
                _ => files = Some(value),
            }
            Ok(())
        })?;
        let (head, mut files) = head.zip(files).ok_or(Damaged)?;
        let (mut starts, mut last_name, mut tags) = (Vec::new(), "", BTreeSet::new());
        while !files.is_empty() {
            let start = files.0.as_ptr().addr() - bytes.as_ptr().addr();
            let entry = read_entry(&mut files)?;
            let pack = packs.get(&entry.pack).ok_or(Damaged)?;
            let fits = entry.offset + entry.size <= pack.unpacked_size;
            if !fits || entry.name <= last_name || names::check_file(entry.name).is_err() {
                return Err(Damaged);
            }
            if entry.tag != BASE && !tags.contains(entry.tag) {
                names::check_tag(entry.tag).map_err(|_| Damaged)?;
                tags.insert(entry.tag.to_owned());
            }
            if starts.len() == MAX_FILES {
                return Err(TooNew);
            }
            starts.push(start.try_into().map_err(|_| TooNew)?);
            last_name = entry.name;
        }
        Ok(Manifest {
            head,
            packs,
            tags,
            bytes,
            starts,
        })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Every tag but the base.
    pub fn tags(&self) -> &BTreeSet<String> {
        &self.tags
    }

    /// In order of name.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry<'_>> {
        self.starts.iter().map(|&start| self.entry_at(start))
    }

    pub fn find(&self, name: &str) -> Option<Entry<'_>> {
        let name_at = |&start: &u32| self.entry_at(start).name;
        let place = self.starts.binary_search_by_key(&name, name_at).ok()?;
        Some(self.entry_at(self.starts[place]))
    }

    /// The bytes of all the packs that a new install downloads.
    pub fn packed_size(&self) -> u64 {
        let sizes = self.packs.values().map(|pack| pack.object.size);
        sizes.fold(0, u64::saturating_add)
    }

    fn entry_at(&self, start: u32) -> Entry<'_> {
        read_entry(&mut Reader(&self.bytes[start as usize..])).expect("`decode` has read it")
    }
}

fn read_head(mut value: Reader) -> Decoded<Head> {
    Ok(Head {
        number: value.number()?,
        is_game: match value.number()? {
            0 => false,
            1 => true,
            _ => return Err(TooNew),
        },
        compatibility: value.small_number()?,
        era: value.number()?,
    })
}

fn read_packs(mut value: Reader) -> Decoded<BTreeMap<u32, Pack>> {
    let mut packs = BTreeMap::new();
    while !value.is_empty() {
        let id = value.small_number()?;
        let pack = Pack {
            object: value.object()?,
            unpacked_size: value.number()?,
        };
        packs.insert(id, pack);
    }
    Ok(packs)
}

fn read_entry<'a>(files: &mut Reader<'a>) -> Decoded<Entry<'a>> {
    let entry = Entry {
        name: files.text()?,
        hash: files.borrowed()?,
        size: files.number()?,
        pack: files.small_number()?,
        offset: files.number()?,
        tag: files.text()?,
    };
    Reader(files.bytes()?).fields(&[], |_, _| Ok(()))?;
    Ok(entry)
}
