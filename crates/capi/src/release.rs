//! An installed release's files and tags.

use crate::error::{Code, free, give, required};
use crate::text::{OwnedText, Text};
use std::io::ErrorKind;
use std::mem::MaybeUninit;

/// An installed release. Its files stay on disk until it is freed, whatever is activated meanwhile.
pub struct Release(pub hotwick_release::Release);

#[repr(C)]
#[derive(Default)]
pub struct TagInfo {
    /// The bytes of its files.
    pub size: u64,
    /// The most bytes that fetching it takes, which is 0 once it is installed.
    pub download_size: u64,
    pub installed: bool,
}

/// Each channel counts its releases from 1.
#[unsafe(no_mangle)]
pub extern "C" fn hotwick_release_number(
    release: Option<&Release>,
    out: Option<&mut MaybeUninit<u64>>,
) -> Code {
    give(out, || Ok(required(release, "release")?.0.number()))
}

/// Where a file is, given its name in the published folder, such as "ui/icons". Its size and time
/// are checked, but not its hash. Do not write to it.
#[unsafe(no_mangle)]
pub extern "C" fn hotwick_release_path(
    release: Option<&Release>,
    name: Text,
    out: Option<&mut MaybeUninit<OwnedText>>,
) -> Code {
    give(out, || {
        let (release, name) = (&required(release, "release")?.0, name.required("name")?);
        let path = release.path(name).map_err(|error| {
            let code = match error.kind() {
                ErrorKind::NotFound if release.missing_tag(name).is_some() => Code::TagNotFetched,
                ErrorKind::NotFound => Code::NotFound,
                ErrorKind::InvalidData => Code::Damaged,
                _ => Code::Disk,
            };
            code.because(error)
        });
        OwnedText::path(&path?)
    })
}

/// The folder that holds its files by name. Fetching a tag moves that of a built-in release.
#[unsafe(no_mangle)]
pub extern "C" fn hotwick_release_folder(
    release: Option<&Release>,
    out: Option<&mut MaybeUninit<OwnedText>>,
) -> Code {
    give(out, || {
        let why = "only a release from `hotwick publish --files` has a folder";
        let folder = required(release, "release")?.0.folder();
        OwnedText::path(&folder.ok_or_else(|| Code::NotFound.because(why))?)
    })
}

/// The names of its files, fetched or not, in order. Each is followed by a line feed.
#[unsafe(no_mangle)]
pub extern "C" fn hotwick_release_files(
    release: Option<&Release>,
    out: Option<&mut MaybeUninit<OwnedText>>,
) -> Code {
    give(out, || {
        OwnedText::lines(required(release, "release")?.0.names())
    })
}

/// The names of its tags, in order. Each is followed by a line feed.
#[unsafe(no_mangle)]
pub extern "C" fn hotwick_release_tags(
    release: Option<&Release>,
    out: Option<&mut MaybeUninit<OwnedText>>,
) -> Code {
    give(out, || {
        let tags = required(release, "release")?.0.tags();
        OwnedText::lines(tags.iter().map(|tag| tag.name.as_str()))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hotwick_release_tag_info(
    release: Option<&Release>,
    tag: Text,
    out: Option<&mut MaybeUninit<TagInfo>>,
) -> Code {
    give(out, || {
        let (release, name) = (&required(release, "release")?.0, tag.required("tag")?);
        let tag = release.tags().into_iter().find(|tag| tag.name == name);
        let absent = || format!("release {} has no tag `{name}`", release.number());
        let tag = tag.ok_or_else(|| Code::NotFound.because(absent()))?;
        Ok(TagInfo {
            size: tag.size,
            download_size: tag.download,
            installed: tag.installed,
        })
    })
}

/// The tag to fetch before the named file can be read, or NULL if there is none to fetch.
#[unsafe(no_mangle)]
pub extern "C" fn hotwick_release_missing_tag(
    release: Option<&Release>,
    name: Text,
    out: Option<&mut MaybeUninit<OwnedText>>,
) -> Code {
    give(out, || {
        let (release, name) = (&required(release, "release")?.0, name.required("name")?);
        (release.missing_tag(name)).map_or(Ok(OwnedText::default()), OwnedText::new)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hotwick_release_free(release: Option<Box<Release>>) {
    free(release);
}
