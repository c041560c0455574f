//! A studio's other acts as a publisher.

use crate::studio::{Studio, contents};
use hotwick_release::{Contents, Progress, Publisher, Store};
use std::collections::BTreeMap;
use std::fmt::Debug;

pub const QUIET: Progress = &|_, _| {};

pub type Files = BTreeMap<String, Vec<u8>>;

impl Studio {
    pub fn store(&self) -> Store {
        Store::from(&self.path("store"))
    }

    pub fn publisher(&self) -> Publisher<'_> {
        Publisher::new(self.store(), &self.key)
    }

    pub fn as_game(&self) -> Contents {
        Contents::game("moth", self.compatibility, self.new_files(), Vec::new())
    }

    /// Updates an install, and gives its release's number and files.
    #[track_caller]
    pub fn arrive(&self, install: &str) -> (u64, Files) {
        let release = self.updater(install).update(QUIET).unwrap().release;
        (release.number(), contents(&release))
    }
}

#[track_caller]
pub fn assert_refused<T: Debug>(result: hotwick_release::Result<T>, words: &str) {
    let error = result.unwrap_err().to_string();
    assert!(error.contains(words), "no {words:?} in: {error}");
}
