//! A store as its owner sees it: a folder or a bucket that can be listed and written.

#[cfg(feature = "bucket")]
mod bucket;
mod channels;
mod clean;
mod folder;
mod history;
mod writer;

#[cfg(feature = "bucket")]
pub use bucket::BucketAccess;
pub use clean::{Cleaned, Retention};
pub use history::{ChannelHistory, PastRelease, Sizes};
pub(crate) use writer::{Staged, Writer};

use crate::error::{Error, Result};
use crate::format::{
    MAX_RECORD, Manifest, OBJECTS, Object, Record, Variant, object_path, parse_hash,
};
use crate::{Hash, Progress};
use rayon::prelude::*;
use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

/// Where releases are published. A `&Path` converts to the store in that folder.
#[derive(Clone)]
pub struct Store(Arc<dyn Backend>);

/// What a listing says of a file.
#[derive(Clone, Copy)]
pub(crate) struct Stat {
    pub size: u64,
    pub modified: SystemTime,
}

/// Files are named by their paths in the store, with `/` between folders.
trait Backend: Send + Sync {
    /// A file as messages name it. The empty name is the store's own.
    fn place(&self, name: &str) -> String;
    fn folder(&self) -> Option<&Path>;
    /// No more than the first `limit` bytes.
    fn read(&self, name: &str, limit: u64) -> Result<Option<Vec<u8>>>;
    /// Every file under a folder, at any depth.
    fn list(&self, folder: &str) -> Result<Vec<(String, Stat)>>;
    /// What is known of these objects. The list may have others too.
    fn list_objects(&self, names: Vec<String>) -> Result<Vec<(String, Stat)>>;
    /// Waits until nobody else is writing.
    fn lock(&self) -> Result<Box<dyn Turn>>;
}

/// The right to write, until it is dropped.
trait Turn: Send + Sync {
    /// A folder on this machine, which goes with the turn.
    fn scratch(&self) -> &Path;
    /// A path on this machine with a file's bytes. A copy is made at `spare` if need be.
    fn fetch(&self, name: &str, spare: PathBuf) -> Result<Option<PathBuf>>;
    /// Adds objects for good.
    fn put(&self, objects: &[Staged], progress: Progress) -> Result<()>;
    /// Replaces a file all at once, unless it holds anything but `old`.
    fn swap(&self, name: &str, old: Option<&[u8]>, new: &[u8]) -> Result<()>;
    fn remove(&self, names: &[String]) -> Result<()>;
}

impl Store {
    /// `address` is a folder, or `s3://BUCKET/PREFIX` with its keys in the environment. Nothing is
    /// read or written yet.
    pub fn open(address: &str) -> Result<Store> {
        let scheme = address.split_once(':').map(|it| it.0.to_ascii_lowercase());
        let is_mistyped = matches!(scheme.as_deref(), Some("s3" | "http" | "https"));
        match address.split_once("://") {
            None if !is_mistyped => Ok(Store::from(address)),
            #[cfg(feature = "bucket")]
            Some(("s3", _)) => Store::bucket(address, &BucketAccess::from_environment(address)?),
            _ => Err(Error::declined(
                format_args!("use {address} as a store"),
                "give the folder or the s3://BUCKET/PREFIX that is served there",
            )),
        }
    }

    /// `None` for a bucket.
    pub fn folder(&self) -> Option<&Path> {
        self.0.folder()
    }

    pub(crate) fn object_place(&self, object: &Object) -> String {
        self.0.place(&object_path(&object.hash))
    }

    /// A small object, unless it is lost or damaged.
    pub(crate) fn object(&self, object: &Object) -> Result<Option<Vec<u8>>> {
        let bytes = self.0.read(&object_path(&object.hash), object.size + 1)?;
        Ok(bytes.filter(|bytes| Object::of(bytes) == *object))
    }

    pub(crate) fn record(&self, object: &Object) -> Result<Option<Record>> {
        let record = self.object(object)?.map(|bytes| Record::decode(&bytes));
        (record.transpose()).map_err(|error| error.at(self.object_place(object)))
    }

    pub(crate) fn manifest(&self, variant: &Variant) -> Result<Option<Manifest>> {
        let packed = self.object(&variant.packed_manifest)?;
        let manifest = packed.map(|packed| variant.unpack_manifest(packed.as_slice()));
        let place = || self.object_place(&variant.packed_manifest);
        manifest.transpose().map_err(|error| error.at(place()))
    }

    /// A record and those before it, newest first, as far as the first that is lost.
    pub(crate) fn records(&self, latest: Object) -> impl Iterator<Item = Result<(Object, Record)>> {
        let mut next = Some(latest);
        std::iter::from_fn(move || {
            let object = next.take()?;
            let record = self.record(&object).transpose()?;
            next = record.as_ref().ok().and_then(|record| record.previous);
            Some(record.map(|record| (object, record)))
        })
    }

    /// Every record, whether or not a channel leads to it. This reads each small object.
    pub(crate) fn all_records(&self) -> Result<Vec<(Object, Record)>> {
        let objects = by_hash(self.0.list(OBJECTS)?).into_par_iter();
        let objects = objects.map(|(hash, Stat { size, .. })| Object { hash, size });
        let records = objects.filter(|it| it.size <= MAX_RECORD).map(|object| {
            let record = self
                .object(&object)?
                .and_then(|it| Record::decode(&it).ok());
            Ok(record.map(|record| (object, record)))
        });
        records.filter_map(Result::transpose).collect()
    }

    /// At least those of `objects` that are there.
    pub(crate) fn stats<'a>(
        &self,
        objects: impl Iterator<Item = &'a Object>,
    ) -> Result<HashMap<Hash, Stat>> {
        let names = objects.map(|object| object_path(&object.hash));
        Ok(by_hash(self.0.list_objects(names.collect())?))
    }
}

impl<P: AsRef<Path> + ?Sized> From<&P> for Store {
    fn from(folder: &P) -> Store {
        Store(Arc::new(folder::Folder(folder.as_ref().to_owned())))
    }
}

impl fmt::Display for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.place("").trim_end_matches(['/', '\\']))
    }
}

/// Leaves out whatever is not named as an object is.
fn by_hash(listing: Vec<(String, Stat)>) -> HashMap<Hash, Stat> {
    let objects = listing.into_iter().filter_map(|(name, stat)| {
        let hash = parse_hash(&name.strip_prefix(OBJECTS)?.replace('/', ""))?;
        (object_path(&hash) == name).then_some((hash, stat))
    });
    objects.collect()
}
