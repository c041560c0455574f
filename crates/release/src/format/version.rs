//! The version of an engine, or of the app that an updater is part of. Stored as three numbers.

use super::wire::{Decoded, Reader, Writer};
use crate::Error;
use std::fmt;
use std::str::FromStr;

/// Major, minor and patch. The default, 0.0.0, is what every engine satisfies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub [u32; 3]);

impl Version {
    /// This build's.
    pub fn engine() -> Version {
        let parts = [
            env!("CARGO_PKG_VERSION_MAJOR"),
            env!("CARGO_PKG_VERSION_MINOR"),
            env!("CARGO_PKG_VERSION_PATCH"),
        ];
        Version(parts.map(|part| part.parse().expect("Cargo gives numbers")))
    }

    pub(crate) fn write(&self, out: &mut Writer) {
        self.0.iter().for_each(|&part| out.number(part.into()));
    }

    pub(crate) fn read(value: &mut Reader) -> Decoded<Version> {
        let mut part = || value.small_number();
        Ok(Version([part()?, part()?, part()?]))
    }
}

impl FromStr for Version {
    type Err = Error;

    /// Parts that are left out are 0.
    fn from_str(text: &str) -> Result<Version, Error> {
        let bad = || Error::BadName {
            name: text.to_owned(),
            what: "version",
            why: "write up to three numbers, such as 1.4.2",
        };
        let mut version = Version::default();
        for (place, part) in text.split('.').enumerate() {
            *version.0.get_mut(place).ok_or_else(bad)? = part.parse().map_err(|_| bad())?;
        }
        Ok(version)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.0;
        write!(f, "{major}.{minor}.{patch}")
    }
}
