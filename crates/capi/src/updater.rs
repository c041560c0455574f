//! Checking, downloading and activating.

use crate::error::{Code, Outcome, free, give, give_new, required};
use crate::job::{Job, Jobs};
use crate::offer::Offer;
use crate::options::Options;
use crate::release::Release;
use crate::text::Text;
use hotwick_release::{Cancel, Progress};
use std::mem::MaybeUninit;
use std::path::PathBuf;

/// Keeps one install in step with one channel of a store.
pub struct Updater {
    pub inner: hotwick_release::Updater,
    jobs: Jobs,
}

/// Copies the options, and touches neither disk nor network.
#[unsafe(no_mangle)]
pub extern "C" fn hotwick_updater_new(
    options: Option<&Options>,
    out: Option<&mut MaybeUninit<Option<Box<Updater>>>>,
) -> Code {
    give_new(out, || {
        Ok(Updater {
            inner: required(options, "options")?.updater()?,
            jobs: Jobs::default(),
        })
    })
}

/// Cancels its jobs. They and its releases stay valid.
#[unsafe(no_mangle)]
pub extern "C" fn hotwick_updater_free(updater: Option<Box<Updater>>) {
    free(updater);
}

/// The installed release, or else the built-in one, or else NULL. It needs no network.
#[unsafe(no_mangle)]
pub extern "C" fn hotwick_installed(
    updater: Option<&Updater>,
    out: Option<&mut MaybeUninit<Option<Box<Release>>>>,
) -> Code {
    give(out, || {
        let release = required(updater, "updater")?.inner.installed()?;
        Ok(release.map(Release).map(Box::new))
    })
}

/// Starts to find what is on offer and its size. See hotwick_job_offer.
#[unsafe(no_mangle)]
pub extern "C" fn hotwick_check(
    updater: Option<&Updater>,
    out: Option<&mut MaybeUninit<Option<Box<Job>>>>,
) -> Code {
    give_new(out, || {
        start(updater, |updater, _, cancel| {
            Ok(Some(Offer::new(updater.check(cancel)?)))
        })
    })
}

/// Starts to download an offer of any status. The installed release stays until hotwick_activate.
#[unsafe(no_mangle)]
pub extern "C" fn hotwick_download(
    updater: Option<&Updater>,
    offer: Option<&Offer>,
    out: Option<&mut MaybeUninit<Option<Box<Job>>>>,
) -> Code {
    give_new(out, || {
        let offer = required(offer, "offer")?.inner.clone();
        start(updater, move |updater, progress, cancel| {
            updater.download(&offer, progress, cancel)?;
            Ok(None)
        })
    })
}

/// Installs the release last downloaded, even by an earlier run, and gives the installed one.
#[unsafe(no_mangle)]
pub extern "C" fn hotwick_activate(
    updater: Option<&Updater>,
    out: Option<&mut MaybeUninit<Option<Box<Release>>>>,
) -> Code {
    give_new(out, || {
        Ok(Release(required(updater, "updater")?.inner.activate()?))
    })
}

/// Starts to add a tag's files to this release and every later one, after any other download.
#[unsafe(no_mangle)]
pub extern "C" fn hotwick_fetch_tag(
    updater: Option<&Updater>,
    release: Option<&Release>,
    tag: Text,
    out: Option<&mut MaybeUninit<Option<Box<Job>>>>,
) -> Code {
    give_new(out, || {
        let release = required(release, "release")?.0.clone();
        let tag = tag.required("tag")?.to_owned();
        start(updater, move |updater, progress, cancel| {
            updater.fetch_tag(&release, &tag, progress, cancel)?;
            Ok(None)
        })
    })
}

/// Starts to hash every installed file, and to download and activate the latest release, even one
/// that failed to boot. This job cannot be cancelled.
#[unsafe(no_mangle)]
pub extern "C" fn hotwick_repair(
    updater: Option<&Updater>,
    out: Option<&mut MaybeUninit<Option<Box<Job>>>>,
) -> Code {
    give_new(out, || {
        let Updater { inner, jobs } = required(updater, "updater")?;
        let inner = inner.clone();
        jobs.start(None, move |progress| {
            inner.repair(progress)?;
            Ok(None)
        })
    })
}

/// Starts to write the channel's release, with this updater's platform and tags, to a new or empty
/// folder that is to ship as `built_in_folder`. This job cannot be cancelled.
#[unsafe(no_mangle)]
pub extern "C" fn hotwick_write_built_in(
    updater: Option<&Updater>,
    folder: Text,
    out: Option<&mut MaybeUninit<Option<Box<Job>>>>,
) -> Code {
    give_new(out, || {
        let Updater { inner, jobs } = required(updater, "updater")?;
        let (inner, folder) = (inner.clone(), PathBuf::from(folder.required("folder")?));
        jobs.start(None, move |progress| {
            inner.write_built_in(&folder, progress)?;
            Ok(None)
        })
    })
}

fn start<W>(updater: Option<&Updater>, work: W) -> Outcome<Job>
where
    W: FnOnce(&hotwick_release::Updater, Progress, &Cancel) -> Outcome<Option<Offer>>,
    W: Send + 'static,
{
    let Updater { inner, jobs } = required(updater, "updater")?;
    let (inner, cancel) = (inner.clone(), Cancel::default());
    jobs.start(Some(cancel.clone()), move |progress| {
        work(&inner, progress, &cancel)
    })
}
