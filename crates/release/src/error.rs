//! What can go wrong, in words that name the cure.

use std::io;
use std::path::{Path, PathBuf};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot {action} {}: {cause}", path.display())]
    File {
        action: &'static str,
        path: PathBuf,
        cause: io::Error,
    },
    #[error("cannot download {url}: {cause}")]
    Network { url: String, cause: String },
    #[error("cannot listen on {address}: {cause}; choose another port")]
    Listen { address: String, cause: io::Error },
    #[error("cannot start a thread: {0}")]
    Thread(String),

    #[error("{} already exists, and a key is never overwritten; choose another name", .0.display())]
    KeyExists(PathBuf),
    #[error("{place} is not a Hotwick {wanted} key; {cure}")]
    NotAKey {
        place: String,
        wanted: &'static str,
        cure: &'static str,
    },

    #[error("{place} does not exist; check the address, and publish to the channel `{channel}`")]
    NoRelease { place: String, channel: String },
    #[error("{0} is missing; upload the store's objects before its channels")]
    Missing(String),
    #[error("{0} is damaged, or is not what was published")]
    Damaged(String),
    #[error("{0} was made by a newer Hotwick; update the engine")]
    TooNew(String),
    #[error("{0} is not signed by this key; use the key pair that the store was published with")]
    Untrusted(String),
    #[error("{place} is for the {what} `{found}`, not `{expected}`; check the address")]
    Misplaced {
        place: String,
        what: &'static str,
        found: String,
        expected: String,
    },
    #[error(
        "{place} (sequence {found}) is older than what this install has seen (sequence {seen}); \
         if a cache is stale, try later, and if the store was made anew, use a new install folder"
    )]
    Stale {
        place: String,
        found: u64,
        seen: u64,
    },
    #[error("{} is not part of a Hotwick install; choose an empty folder", .0.display())]
    NotAnInstall(PathBuf),
    #[error("{} holds no release; download one first", .0.display())]
    NotInstalled(PathBuf),
    #[error(
        "{0} has expired; if this machine's clock is right, the publisher must renew the channel"
    )]
    Expired(String),
    #[error("release {number} needs engine {needed}, and this is {found}; update the engine")]
    NeedsEngine {
        number: u64,
        needed: String,
        found: String,
    },
    #[error("release {number} has no variant for `{platform}`, only for: {platforms}")]
    NoVariant {
        number: u64,
        platform: String,
        platforms: String,
    },
    #[error("release {number} has no tag `{tag}`; its tags are {tags:?}")]
    NoTag {
        number: u64,
        tag: String,
        tags: Vec<String>,
    },
    #[error("it holds no certificate; give the authority's certificate in PEM form")]
    NoCertificates,
    #[error("the download was cancelled")]
    Cancelled,

    #[error("{name:?} cannot name a {what}: {why}")]
    BadName {
        name: String,
        what: &'static str,
        why: &'static str,
    },
    #[error("cannot publish {place}: {why}")]
    Refused { place: String, why: String },
    #[error("cannot {action}: {why}")]
    Declined { action: String, why: String },
    #[error("another publisher changed {0} meanwhile, so this one changed nothing; try again")]
    Overtaken(String),
    #[error("cannot make a patch: {0}")]
    Patch(hotwick_delta::Error),
}

impl Error {
    pub(crate) fn is_network(&self) -> bool {
        matches!(self, Error::Network { .. })
    }

    pub(crate) fn declined(action: impl std::fmt::Display, why: impl Into<String>) -> Error {
        Error::Declined {
            action: action.to_string(),
            why: why.into(),
        }
    }

    pub(crate) fn refused(place: impl std::fmt::Display, why: impl Into<String>) -> Error {
        Error::Refused {
            place: place.to_string(),
            why: why.into(),
        }
    }
}

/// Says which file an I/O error is about.
pub(crate) trait At<T> {
    fn at(self, action: &'static str, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, action: &'static str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::File {
            action,
            path: path.to_owned(),
            cause,
        })
    }
}
