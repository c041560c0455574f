//! The generic delta tools, each given the changed files joined into one.
//!
//! That is their best case: they see data that moved between files, compress it all as one, and
//! carry no names, while Hotwick's patch has to name every file.

use super::{Files, Usage, measure};
use anyhow::Result;
use std::collections::HashSet;
use std::ffi::OsString;
use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};

/// The settings of HDiffPatch's own examples, and those for files too large for them.
pub const HDIFF_USUAL: &str = "-m-6 -SD -c-zstd-21-24";
pub const HDIFF_LARGE: &str = "-s-64 -SD -c-zstd-21-24";
const HDIFF_SMALLEST: &str = "-m-6 -SD -c-lzma2-9-16m";

const CONTAINERS: [&[u8]; 4] = [b"UnityFS", b"PK\x03\x04", b"\x1f\x8b", b"\x89PNG"];

pub struct Generic {
    /// The old and the new changed files.
    pub joined: [PathBuf; 2],
    /// Whether those compress well and hold no container, and so count as uncompressed data.
    pub uncompressed: bool,
    sizes: [(&'static str, u64); 4],
}

impl Generic {
    pub fn of([old, new]: &[Files; 2], work: &Path) -> Result<Generic> {
        let joined = ["old.joined", "new.joined"].map(|name| work.join(name));
        let (old_bytes, new_bytes) = (only_in(old, new), only_in(new, old));
        fs::write(&joined[0], old_bytes)?;
        fs::write(&joined[1], &new_bytes)?;
        let run =
            |name, arguments: &str| Ok::<_, anyhow::Error>(run(name, arguments, &joined, work)?.0);
        let hdiff = |settings| hdiff(settings, &joined, work);
        let sizes = [
            ("bsdiff", run("bsdiff", "OLD NEW PATCH")?),
            (
                "xdelta3",
                run("xdelta3", "-f -9 -A -S lzma -s OLD NEW PATCH")?,
            ),
            ("zstd", run("zstd", "-f -19 --patch-from OLD NEW -o PATCH")?),
            (
                "HDiffPatch",
                hdiff(HDIFF_USUAL)?.0.min(hdiff(HDIFF_SMALLEST)?.0),
            ),
        ];
        let starts_container = |bytes: &[u8]| CONTAINERS.iter().any(|it| bytes.starts_with(it));
        let changed = new
            .iter()
            .filter(|&(name, bytes)| old.get(name) != Some(bytes));
        let has_container = changed.map(|(_, bytes)| &bytes[..]).any(starts_container);
        let uncompressed = !has_container
            && lz4::block::compress(&new_bytes, None, false)?.len() < new_bytes.len() * 2 / 3;
        Ok(Generic {
            joined,
            uncompressed,
            sizes,
        })
    }

    pub fn best(&self) -> u64 {
        self.sizes
            .iter()
            .map(|&(_, size)| size)
            .fold(u64::MAX, u64::min)
    }
}

impl fmt::Display for Generic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(
            &self
                .sizes
                .map(|(name, size)| format!("{name} {size}"))
                .join(", "),
        )
    }
}

pub fn hdiff(settings: &str, pair: &[PathBuf; 2], work: &Path) -> Result<(u64, Usage)> {
    run(
        "hdiffz",
        &format!("-f {settings} OLD NEW PATCH"),
        pair,
        work,
    )
}

/// Runs the program that `HOTWICK_<NAME>` gives, or else `name`, and gives its patch's size.
fn run(
    name: &str,
    arguments: &str,
    [old, new]: &[PathBuf; 2],
    work: &Path,
) -> Result<(u64, Usage)> {
    let program =
        std::env::var_os(format!("HOTWICK_{}", name.to_uppercase())).unwrap_or(name.into());
    let patch = work.join("peer.patch");
    let arguments = arguments.split(' ').map(|argument| match argument {
        "OLD" => old.into(),
        "NEW" => new.into(),
        "PATCH" => patch.clone().into(),
        other => OsString::from(other),
    });
    let usage = measure(&program, |peer| peer.args(arguments))?;
    Ok((fs::metadata(patch)?.len(), usage))
}

/// The distinct contents in `these` that `those` lack, in order of name.
fn only_in(these: &Files, those: &Files) -> Vec<u8> {
    let mut known: HashSet<_> = those.values().collect();
    these
        .values()
        .filter(|contents| known.insert(contents))
        .flatten()
        .copied()
        .collect()
}
