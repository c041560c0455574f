//! Reads a store, from a folder or over HTTP. Every read has an end, and objects are hash-checked.

use crate::PublicKey;
use crate::disk::if_present;
use crate::error::{At, Error, Result};
use crate::format::{self, MAX_POINTER, Manifest, Object, Pointer, Record, Signed, Variant};
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// How many downloads run at once.
pub const CONNECTIONS: usize = 4;
/// How long a server may stay silent.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub enum Source {
    Folder(PathBuf),
    Http { url: String, agent: ureq::Agent },
}

/// Reads from a source for one job, and counts the bytes.
pub struct Downloads<'a> {
    source: &'a Source,
    count: AtomicU64,
}

/// An object's bytes as they arrive. They are not to be believed until [`Downloads::stream`] ends.
pub struct Body<'a> {
    bytes: io::Take<Box<dyn Read>>,
    hasher: blake3::Hasher,
    arrived: &'a dyn Fn(u64),
    /// Kept apart from what a decoder makes of it: a dropped connection is not a damaged object.
    failure: Option<io::Error>,
}

impl Source {
    pub fn new(url: &str) -> Source {
        let scheme = url.split_once("://").map(|(scheme, _)| scheme);
        if !matches!(scheme, Some("http" | "https")) {
            return Source::Folder(url.strip_prefix("file://").unwrap_or(url).into());
        }
        let config = ureq::Agent::config_builder()
            .tls_config(tls(None))
            .user_agent(concat!("hotwick/", env!("CARGO_PKG_VERSION")))
            .max_idle_connections_per_host(CONNECTIONS)
            .timeout_connect(Some(PATIENCE))
            .timeout_per_read(Some(PATIENCE))
            .timeout_per_write(Some(PATIENCE));
        Source::Http {
            url: url.trim_end_matches('/').to_owned(),
            agent: config.build().new_agent(),
        }
    }

    /// A store's file, as messages name it.
    pub fn place(&self, path: &str) -> String {
        match self {
            Source::Folder(root) => root.join(path).display().to_string(),
            Source::Http { url, .. } => format!("{url}/{path}"),
        }
    }

    pub fn downloads(&self) -> Downloads<'_> {
        Downloads {
            source: self,
            count: AtomicU64::new(0),
        }
    }

    fn open(&self, path: &str) -> Result<Option<Box<dyn Read>>> {
        match self {
            Source::Folder(root) => {
                let path = root.join(path);
                let file = if_present(File::open(&path)).at("read", &path)?;
                Ok(file.map(|file| Box::new(file) as _))
            }
            Source::Http { agent, .. } => {
                let mut request = agent.get(self.place(path));
                let is_pointer = path.starts_with(format::CHANNELS);
                if is_pointer {
                    request = request.header("Cache-Control", "no-cache");
                }
                match request.call() {
                    Ok(response) => Ok(Some(Box::new(response.into_body().into_reader()))),
                    Err(ureq::Error::StatusCode(404 | 410)) => Ok(None),
                    // How a bucket that may not be listed says that an object is absent.
                    Err(ureq::Error::StatusCode(403)) if !is_pointer => Ok(None),
                    Err(cause) => Err(self.failed(path, cause)),
                }
            }
        }
    }

    fn failed(&self, path: &str, cause: impl ToString) -> Error {
        Error::Network {
            url: self.place(path),
            cause: cause.to_string(),
        }
    }
}

impl Downloads<'_> {
    pub fn count(&self) -> u64 {
        self.count.load(Relaxed)
    }

    /// The pointer of `channel`, once it is known to be signed by `key` for that very channel.
    pub fn pointer(&self, channel: &str, key: &PublicKey) -> Result<Option<Pointer>> {
        let path = format::channel_path(channel);
        let Some(body) = self.source.open(&path)? else {
            return Ok(None);
        };
        let mut file = Vec::new();
        let read = body.take(MAX_POINTER).read_to_end(&mut file);
        read.map_err(|cause| self.source.failed(&path, cause))?;
        self.count.fetch_add(file.len() as u64, Relaxed);

        let place = self.source.place(&path);
        let signed = Signed::decode(&file).map_err(|error| error.at(&place))?;
        let Some((pointer, _)) = signed.verify(key) else {
            return Err(Error::Untrusted(place));
        };
        let pointer = pointer.clone();
        if pointer.channel != channel {
            return Err(Error::Misplaced {
                place,
                what: "channel",
                found: pointer.channel,
                expected: channel.to_owned(),
            });
        }
        Ok(Some(pointer))
    }

    /// This platform's variant of the release that `pointer` offers to everyone.
    pub fn variant(&self, pointer: &Pointer) -> Result<Variant> {
        let object = &pointer.release.record;
        let record =
            Record::decode(&self.bytes(object)?).map_err(|it| it.at(self.place(object)))?;
        let variant = record.variant(std::env::consts::OS).cloned();
        variant.ok_or_else(|| Error::declined("update", "the release is for other platforms"))
    }

    pub fn manifest(&self, variant: &Variant) -> Result<Manifest> {
        let object = &variant.packed_manifest;
        self.stream(object, &|_| {}, |body| {
            (variant.unpack_manifest(body)).map_err(|error| error.at(self.place(object)))
        })
    }

    /// A small object, in memory.
    pub fn bytes(&self, object: &Object) -> Result<Vec<u8>> {
        self.stream(object, &|_| {}, |body| {
            let mut bytes = Vec::new();
            let read = body.read_to_end(&mut bytes);
            read.map(|_| bytes).map_err(|_| self.damaged(object))
        })
    }

    /// Lets `read` consume an object as it arrives, then checks that it was the right one.
    /// `arrived` is told the size of each piece.
    pub fn stream<T>(
        &self,
        object: &Object,
        arrived: &dyn Fn(u64),
        read: impl FnOnce(&mut Body) -> Result<T>,
    ) -> Result<T> {
        let path = format::object_path(&object.hash);
        let Some(bytes) = self.source.open(&path)? else {
            return Err(Error::Missing(self.place(object)));
        };
        let mut body = Body {
            // The extra byte finds the response's end, which frees the connection for reuse.
            bytes: bytes.take(object.size + 1),
            hasher: blake3::Hasher::new(),
            arrived,
            failure: None,
        };
        let result = read(&mut body);
        if result.is_ok() {
            // A failure here is recorded in `body`.
            let _ = io::copy(&mut body, &mut io::sink());
        }
        self.count.fetch_add(body.hasher.count(), Relaxed);
        if let Some(cause) = body.failure {
            return Err(self.source.failed(&path, cause));
        }
        if result.is_ok() && body.hasher.finalize() != object.hash {
            return Err(self.damaged(object));
        }
        result
    }

    pub fn damaged(&self, object: &Object) -> Error {
        Error::Damaged(self.place(object))
    }

    pub fn place(&self, object: &Object) -> String {
        self.source.place(&format::object_path(&object.hash))
    }
}

impl Read for Body<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.bytes.read(buffer) {
            Ok(length) => {
                self.hasher.update(&buffer[..length]);
                (self.arrived)(length as u64);
                Ok(length)
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => Err(error),
            Err(error) => Err(self.failure.insert(error).kind().into()),
        }
    }
}

pub fn tls(roots: Option<ureq::tls::RootCerts>) -> ureq::tls::TlsConfig {
    // rustls deprecates ring for having no post-quantum key exchange. That guards secrets, and
    // a store has none: releases are public, and their trust comes from the signature.
    #[expect(deprecated)]
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    let tls = ureq::tls::TlsConfig::builder().unversioned_rustls_crypto_provider(ring);
    tls.root_certs(roots.unwrap_or(ureq::tls::RootCerts::WebPki))
        .build()
}
