//! Saying whether a release starts.

use crate::error::{Code, Outcome, free, give, give_new, guard, required};
use crate::job::lock;
use crate::release::Release;
use crate::updater::Updater;
use std::mem::MaybeUninit;
use std::sync::Mutex;

/// A release's start-up. If three processes die holding one, with no success between, it failed.
pub struct Boot(Mutex<Option<hotwick_release::Boot>>);

/// Call this just before loading anything from the release.
#[unsafe(no_mangle)]
pub extern "C" fn hotwick_boot_begin(
    updater: Option<&Updater>,
    release: Option<&Release>,
    out: Option<&mut MaybeUninit<Option<Box<Boot>>>>,
) -> Code {
    give_new(out, || {
        let updater = &required(updater, "updater")?.inner;
        let boot = updater.begin_boot(&required(release, "release")?.0)?;
        Ok(Boot(Mutex::new(Some(boot))))
    })
}

/// Makes the release the last good one.
#[unsafe(no_mangle)]
pub extern "C" fn hotwick_boot_succeeded(boot: Option<&Boot>) -> Code {
    guard(|| Ok(end(boot)?.succeeded()?))
}

/// Leaves the release for good, and gives the one to boot instead. It gives NULL, and the release
/// stays, if there is no other, if it has booted well before, or if a file was found damaged.
#[unsafe(no_mangle)]
pub extern "C" fn hotwick_boot_failed(
    boot: Option<&Boot>,
    out: Option<&mut MaybeUninit<Option<Box<Release>>>>,
) -> Code {
    give(out, || Ok(end(boot)?.failed()?.map(Release).map(Box::new)))
}

/// If the boot has neither succeeded nor failed, the player has quit early, which counts for nothing.
#[unsafe(no_mangle)]
pub extern "C" fn hotwick_boot_free(boot: Option<Box<Boot>>) {
    free(boot);
}

fn end(boot: Option<&Boot>) -> Outcome<hotwick_release::Boot> {
    let ended = || Code::InvalidArgument.because("this boot has already succeeded or failed");
    lock(&required(boot, "boot")?.0).take().ok_or_else(ended)
}
