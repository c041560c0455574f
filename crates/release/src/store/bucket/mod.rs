//! A store in an S3-compatible bucket.
//!
//! Writers take turns by a lease. One that stalls can lose its turn, so each pointer is also
//! written on the condition that it is still the one that was read.

mod client;
mod lease;

use super::{Backend, Staged, Stat, Store, Turn};
use crate::Progress;
use crate::error::{At, Error, Result};
use crate::format::{MAX_POINTER, OBJECTS, object_path};
use client::Client;
use lease::Lease;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Where a bucket is, and the keys to it.
#[derive(Clone)]
pub struct BucketAccess {
    /// The service's address. `None` is Amazon S3.
    pub endpoint: Option<String>,
    pub region: String,
    pub key_id: String,
    pub secret: String,
    pub session_token: Option<String>,
}

struct Leased {
    client: Arc<Client>,
    scratch: tempfile::TempDir,
    lease: Lease,
}

/// How many uploads or removals run at once.
const CONNECTIONS: usize = 8;
/// Asking for up to this many objects one by one is quicker than listing a large store.
const FEW_OBJECTS: usize = 64;
/// What services that have no regions expect to be told.
const USUAL_REGION: &str = "us-east-1";

impl BucketAccess {
    /// Reads the usual `AWS_` variables, and looks for keys nowhere else.
    pub(super) fn from_environment(address: &str) -> Result<BucketAccess> {
        let get = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let lacks = |names| Error::declined(format_args!("use {address}"), format!("set {names}"));
        let keys = get("AWS_ACCESS_KEY_ID").zip(get("AWS_SECRET_ACCESS_KEY"));
        let (key_id, secret) =
            keys.ok_or_else(|| lacks("AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"))?;
        let endpoint = get("AWS_ENDPOINT_URL_S3").or_else(|| get("AWS_ENDPOINT_URL"));
        let region = get("AWS_REGION").or_else(|| get("AWS_DEFAULT_REGION"));
        let region = region.or_else(|| endpoint.is_some().then(|| USUAL_REGION.to_owned()));
        Ok(BucketAccess {
            endpoint,
            region: region.ok_or_else(|| lacks("AWS_REGION, or AWS_ENDPOINT_URL"))?,
            key_id,
            secret,
            session_token: get("AWS_SESSION_TOKEN"),
        })
    }
}

impl Store {
    /// `address` is `s3://BUCKET` or `s3://BUCKET/PREFIX`. Nothing is read or written yet.
    pub fn bucket(address: &str, access: &BucketAccess) -> Result<Store> {
        Ok(Store(Arc::new(Arc::new(Client::new(address, access)?))))
    }
}

impl Backend for Arc<Client> {
    fn place(&self, name: &str) -> String {
        Client::place(self, name)
    }

    fn folder(&self) -> Option<&Path> {
        None
    }

    fn read(&self, name: &str, limit: u64) -> Result<Option<Vec<u8>>> {
        Ok(self.get(name, limit)?.map(|file| file.bytes))
    }

    fn list(&self, folder: &str) -> Result<Vec<(String, Stat)>> {
        self.starting_with(&format!("{folder}/"))
    }

    fn list_objects(&self, names: Vec<String>) -> Result<Vec<(String, Stat)>> {
        match names.len() <= FEW_OBJECTS {
            true => Ok(side_by_side(&names, |name| self.starting_with(name))?.concat()),
            false => self.list(OBJECTS),
        }
    }

    fn lock(&self) -> Result<Box<dyn Turn>> {
        Ok(Box::new(Leased {
            client: self.clone(),
            scratch: tempfile::tempdir().at("create a folder in", &std::env::temp_dir())?,
            lease: Lease::take(self.clone())?,
        }))
    }
}

impl Turn for Leased {
    fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    fn fetch(&self, name: &str, spare: PathBuf) -> Result<Option<PathBuf>> {
        Ok(self.client.download(name, &spare)?.then_some(spare))
    }

    fn put(&self, objects: &[Staged], progress: Progress) -> Result<()> {
        let total = objects.iter().map(|staged| staged.object.size).sum();
        let done = AtomicU64::new(0);
        let upload = |Staged { object, path }: &Staged| {
            self.client.upload(&object_path(&object.hash), path)?;
            progress(done.fetch_add(object.size, Relaxed) + object.size, total);
            Ok(())
        };
        side_by_side(objects, upload).map(drop)
    }

    fn swap(&self, name: &str, old: Option<&[u8]>, new: &[u8]) -> Result<()> {
        // Whoever took the turn meanwhile may have cleaned away what this pointer names.
        self.lease.renew()?;
        let found = self.client.get(name, MAX_POINTER)?;
        let is_same = found.as_ref().map(|file| file.bytes.as_slice()) == old;
        let tag = found.as_ref().map(|file| file.tag.as_str());
        match is_same && self.client.replace(name, tag, new)?.is_some() {
            true => Ok(()),
            false => Err(Error::Overtaken(self.client.place(name))),
        }
    }

    fn remove(&self, names: &[String]) -> Result<()> {
        let remove = |name: &String| self.lease.check().and_then(|()| self.client.delete(name));
        side_by_side(names, remove).map(drop)
    }
}

/// On threads of its own, since they only wait for the network.
fn side_by_side<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(CONNECTIONS);
    let pool = pool.build().map_err(|it| Error::Thread(it.to_string()))?;
    pool.install(|| items.par_iter().with_max_len(1).map(&work).collect())
}
