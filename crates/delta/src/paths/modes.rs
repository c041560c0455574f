//! Who may read, write and run what is made. A patch says only which files are programs.

use crate::error::Result;
use std::fs::Metadata;
use std::path::Path;

/// What a new file or folder takes after.
#[derive(Clone, Copy)]
pub struct Forebears<'a> {
    /// What it replaces, if anything is there: it gets that one's permissions and owners.
    pub replaced: &'a Path,
    /// Otherwise it is no more open than its old version, as with a copy.
    pub old: Option<&'a Path>,
}

#[cfg(unix)]
pub fn is_executable(about: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    about.mode() & 0o100 != 0
}

/// Sets the permissions of `made`. If `executable`, whoever may read it may run it.
#[cfg(unix)]
pub fn inherit(made: &Path, forebears: Forebears, executable: bool) -> Result<()> {
    use crate::error::Error;
    use std::fs;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    const OWNER: u32 = 0o700;
    const GROUP: u32 = 0o070;
    const READ: u32 = 0o444;
    const RUN: u32 = 0o111;
    const ACCESS: u32 = 0o777;
    /// With the sticky and set-group bits, which on a program would be a privilege.
    const FOLDER: u32 = 0o3777;

    let fresh = fs::metadata(made).map_err(Error::at(made))?;
    let like = |path: &Path| {
        let about = fs::metadata(path).ok();
        about.filter(|about| about.file_type() == fresh.file_type())
    };
    let mut mode = match (like(forebears.replaced), forebears.old.and_then(like)) {
        (Some(replaced), _) => {
            let (user, group) = (replaced.uid(), replaced.gid());
            let same_group = (user, group) == (fresh.uid(), fresh.gid())
                || chown(made, Some(user), Some(group)).is_ok()
                || chown(made, None, Some(group)).is_ok();
            // Another group gets only what everyone had.
            let denied = GROUP & !(replaced.mode() << 3);
            replaced.mode() & if same_group { !0 } else { !denied }
        }
        (None, Some(old)) => fresh.mode() & (old.mode() | OWNER | !ACCESS),
        (None, None) => fresh.mode(),
    };
    mode = match (fresh.is_dir(), executable) {
        // A folder has yet to be filled and moved.
        (true, _) => mode & FOLDER | OWNER,
        (false, true) if mode & RUN != 0 => mode & ACCESS | OWNER & RUN,
        (false, true) => mode & ACCESS | (mode & READ) >> 2,
        (false, false) => mode & ACCESS & !RUN,
    };
    if mode == fresh.mode() & FOLDER {
        return Ok(());
    }
    match fs::set_permissions(made, fs::Permissions::from_mode(mode)) {
        // FAT and its kin have one mode for everything, and refuse any other.
        Err(cause) if cause.kind() == std::io::ErrorKind::PermissionDenied => Ok(()),
        set => set.map_err(Error::at(made)),
    }
}

/// Keeps other users out of a folder.
#[cfg(unix)]
pub fn keep_private(builder: &mut tempfile::Builder) {
    use std::os::unix::fs::PermissionsExt;
    builder.permissions(std::fs::Permissions::from_mode(0o700));
}

#[cfg(not(unix))]
pub fn is_executable(_: &Metadata) -> bool {
    false
}

#[cfg(not(unix))]
pub fn inherit(_: &Path, _: Forebears, _: bool) -> Result<()> {
    Ok(())
}

#[cfg(not(unix))]
pub fn keep_private(_: &mut tempfile::Builder) {}
