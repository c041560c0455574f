//! Puts any release's files on this machine: the publisher's own copies, or else from packs.

use super::NewFile;
use super::contents::NewVariant;
use crate::error::Result;
use crate::format::{Entry, Manifest};
use crate::pack::Unpacker;
use crate::store::Writer;
use crate::{Hash, disk};
use hotwick_delta::Input;
use rayon::prelude::*;
use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

pub struct Supply<'a> {
    pub writer: &'a Writer,
    own: HashMap<&'a Hash, &'a NewFile>,
    unpacked: Mutex<HashMap<Hash, PathBuf>>,
}

/// A file of some release, and where its bytes are.
#[derive(Clone)]
pub struct Local<'a> {
    pub entry: Entry<'a>,
    pub path: PathBuf,
}

impl<'a> Supply<'a> {
    pub fn new(writer: &'a Writer, variants: &[NewVariant<'a>]) -> Supply<'a> {
        let files = variants.iter().flat_map(|variant| &variant.files);
        Supply {
            writer,
            // Of files with the same bytes, the first is the one that is named in reports.
            own: files.rev().map(|&file| (&file.hash, file)).collect(),
            unpacked: Mutex::default(),
        }
    }

    /// Whether a file can be had without reading the store.
    pub fn is_own(&self, entry: &Entry) -> bool {
        self.own.contains_key(entry.hash)
    }

    /// What a file's author calls it.
    pub fn source(&self, entry: &Entry) -> String {
        let own = self.own.get(entry.hash);
        own.map_or(entry.name, |file| &file.source).to_owned()
    }

    /// These files of `manifest` in the same order, without those whose packs are lost.
    pub fn get<'b>(&self, manifest: &Manifest, entries: &[Entry<'b>]) -> Result<Vec<Local<'b>>> {
        let mut absent: Vec<&Entry> =
            (entries.iter().filter(|it| self.path(it).is_none())).collect();
        absent.sort_unstable_by_key(|entry| (entry.pack, entry.offset, entry.size));
        absent.dedup_by_key(|entry| entry.hash);
        let packs = absent.par_chunk_by(|a, b| a.pack == b.pack);
        packs.try_for_each(|entries| self.unpack(manifest, entries))?;
        let local = |&entry: &Entry<'b>| self.path(&entry).map(|path| Local { entry, path });
        Ok(entries.iter().filter_map(local).collect())
    }

    /// Fails if the publisher's copy of a file no longer has the bytes that it was listed with.
    pub fn check(&self, file: &Local) -> Result<()> {
        let Some(own) = self.own.get(file.entry.hash) else {
            return Ok(());
        };
        match disk::step("read", &own.path, || disk::hash_file(&own.path))? {
            (hash, _) if hash == own.hash => Ok(()),
            _ => Err(own.changed_meanwhile()),
        }
    }

    fn path(&self, entry: &Entry) -> Option<PathBuf> {
        let unpacked = self.unpacked.lock().unwrap_or_else(PoisonError::into_inner);
        let own = self.own.get(entry.hash).map(|file| &file.path);
        own.or_else(|| unpacked.get(entry.hash)).cloned()
    }

    /// `entries` share a pack, and are in order of offset.
    fn unpack(&self, manifest: &Manifest, entries: &[&Entry]) -> Result<()> {
        let Some(pack) = self
            .writer
            .fetch(&manifest.packs[&entries[0].pack].object)?
        else {
            return Ok(());
        };
        let mut unpacker = disk::step("read", &pack, || Unpacker::new(File::open(&pack)?))?;
        for entry in entries {
            let path = self.writer.staging_path();
            disk::step("write", &path, || {
                let mut bytes = unpacker.file(entry.offset, entry.size)?;
                io::copy(&mut bytes, &mut File::create(&path)?)
            })?;
            let mut unpacked = self.unpacked.lock().unwrap_or_else(PoisonError::into_inner);
            unpacked.insert(*entry.hash, path);
        }
        Ok(())
    }
}

impl Local<'_> {
    pub fn input(&self) -> Input {
        Input {
            name: self.entry.name.to_owned(),
            path: self.path.clone(),
        }
    }
}
