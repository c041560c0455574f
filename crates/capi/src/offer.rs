//! What a check found.

use crate::error::{Code, free, give, required};
use crate::text::{Text, to_c};
use hotwick_release::Status as Found;
use std::ffi::CString;
use std::mem::MaybeUninit;
use std::sync::Arc;

/// What a check found.
#[derive(Clone)]
pub struct Offer {
    pub inner: Arc<hotwick_release::Offer>,
    needed_app_version: Option<CString>,
}

/// What an offer means for this install.
#[repr(C)]
#[derive(Default)]
pub enum Status {
    /// There is nothing new.
    #[default]
    UpToDate = 0,
    /// There is something to download: a release, a wanted tag, or a damaged file.
    Available = 1,
    /// The release is here, and only needs activating.
    Downloaded = 2,
    /// The release is not taken until the player updates the app itself.
    NeedsNewerApp = 3,
    /// The release failed to boot here, and is not taken again.
    FailedToBoot = 4,
}

#[repr(C)]
#[derive(Default)]
pub struct OfferInfo {
    pub status: Status,
    /// The release that the status is about.
    pub number: u64,
    /// The bytes that a download is expected to fetch.
    pub size: u64,
    /// NULL unless the status is HOTWICK_STATUS_NEEDS_NEWER_APP. It lasts as long as the offer.
    pub needed_app_version: Text,
}

#[unsafe(no_mangle)]
pub extern "C" fn hotwick_offer_info(
    offer: Option<&Offer>,
    out: Option<&mut MaybeUninit<OfferInfo>>,
) -> Code {
    give(out, || {
        let offer = required(offer, "offer")?;
        let version = offer.needed_app_version.as_deref().map(Text::lend);
        Ok(OfferInfo {
            status: match offer.inner.status() {
                Found::UpToDate => Status::UpToDate,
                Found::Available => Status::Available,
                Found::Downloaded => Status::Downloaded,
                Found::NeedsEngine(_) => Status::NeedsNewerApp,
                Found::FailedToBoot => Status::FailedToBoot,
            },
            number: offer.inner.number(),
            size: offer.inner.size(),
            needed_app_version: version.unwrap_or_default(),
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn hotwick_offer_free(offer: Option<Box<Offer>>) {
    free(offer);
}

impl Offer {
    pub fn new(offer: hotwick_release::Offer) -> Offer {
        Offer {
            needed_app_version: match offer.status() {
                Found::NeedsEngine(version) => Some(to_c(&version)),
                _ => None,
            },
            inner: Arc::new(offer),
        }
    }
}
