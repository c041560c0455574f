//! Telling that a file is unchanged without reading it.
//!
//! File times are coarse, so two saves in quick succession can leave the same stamp. A stamp is
//! therefore remembered only if it was already old when the build began, and it is taken before the
//! file is read. Any later write, even one during the build, then gives a different stamp.

use serde::{Deserialize, Serialize};
use std::fs::Metadata;
use std::time::{Duration, UNIX_EPOCH};

/// The coarsest clock of any common file system, FAT's.
const CLOCK_STEP: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    modified: Duration,
    /// On Unix the time of the inode's last change, which no program can set back.
    changed: Duration,
    /// Tells apart two files that were renamed to the same path.
    identity: u64,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Stamp {
        let modified = since_epoch(metadata.modified());
        #[cfg(unix)]
        let (changed, identity) = {
            use std::os::unix::fs::MetadataExt;
            let changed =
                Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
            (changed, metadata.ino())
        };
        #[cfg(not(unix))]
        let (changed, identity) = (modified, since_epoch(metadata.created()).as_nanos() as u64);
        Stamp {
            size: metadata.len(),
            modified,
            changed,
            identity,
        }
    }

    /// Whether any write after `now` was stamped is sure to change this stamp.
    pub fn is_settled_at(&self, now: &Stamp) -> bool {
        self.changed < now.changed.saturating_sub(CLOCK_STEP)
    }
}

fn since_epoch(time: std::io::Result<std::time::SystemTime>) -> Duration {
    let since = time
        .ok()
        .and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    since.unwrap_or_default()
}
