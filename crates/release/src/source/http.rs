//! One HTTP request.

use super::{CONNECTIONS, Request, Response, Source, network};
use crate::error::{Error, Result};
use std::sync::Arc;
use std::time::Duration;
use ureq::http::StatusCode;
use ureq::tls::{PemItem, RootCerts, TlsConfig};

/// The certificate authorities that HTTPS trusts in place of Mozilla's.
#[derive(Clone)]
pub struct Authorities(RootCerts);

/// A connection that brings less than this in the time that it may be silent is given up.
pub const LEAST_PROGRESS: u64 = 4 << 10;

impl Authorities {
    pub fn from_pem(pem: &[u8]) -> Result<Authorities> {
        let mut certificates = Vec::new();
        for item in ureq::tls::parse_pem(pem) {
            if let PemItem::Certificate(it) = item.map_err(|_| Error::NoCertificates)? {
                certificates.push(it);
            }
        }
        match certificates.is_empty() {
            true => Err(Error::NoCertificates),
            false => Ok(Authorities(certificates.into())),
        }
    }
}

pub fn tls(authorities: Option<&Authorities>) -> TlsConfig {
    // rustls deprecates ring for having no post-quantum key exchange. That guards secrets, and
    // a store has none: releases are public, and their trust comes from the signature.
    #[expect(deprecated)]
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    TlsConfig::builder()
        .unversioned_rustls_crypto_provider(ring)
        .root_certs(authorities.map_or(RootCerts::WebPki, |it| it.0.clone()))
        .build()
}

pub fn agent(source: &Source) -> ureq::Agent {
    let patience = Some(source.patience);
    let config = ureq::Agent::config_builder()
        .tls_config(tls(source.authorities.as_ref()))
        .user_agent(concat!("hotwick/", env!("CARGO_PKG_VERSION")))
        .max_idle_connections_per_host(CONNECTIONS)
        .timeout_resolve(patience)
        .timeout_connect(patience)
        .timeout_recv_response(patience)
        .timeout_per_read(patience)
        .timeout_per_write(patience);
    config.build().new_agent()
}

pub(super) fn get(
    agent: &ureq::Agent,
    url: String,
    request: &Request,
    patience: Duration,
) -> Result<Response> {
    // The body's reader watches its pace, but cannot see a trickle of TLS records or chunk headers.
    let periods = request.size.map_or(1, |size| 2 + size / LEAST_PROGRESS);
    let limit = patience.saturating_mul(periods.try_into().unwrap_or(u32::MAX));
    let config = agent.get(&url).config();
    let config = config.https_only(url.starts_with("https:"));
    let mut get = config.timeout_recv_body(Some(limit)).build();
    if request.fresh {
        get = get.header("Cache-Control", "no-cache");
    }
    if request.from > 0 {
        get = get.header("Range", format!("bytes={}-", request.from));
    }
    let response = match get.call() {
        Ok(response) => response,
        Err(ureq::Error::StatusCode(404 | 410)) => return Err(Error::Missing(url)),
        // How a bucket that may not be listed says that an object is absent.
        Err(ureq::Error::StatusCode(403)) if request.size.is_some() => {
            return Err(Error::Missing(url));
        }
        // The file ends before the range starts.
        Err(ureq::Error::StatusCode(416)) => return Err(Error::Damaged(url)),
        Err(cause) => return Err(network(url, cause)),
    };
    let from = match response.status() {
        StatusCode::PARTIAL_CONTENT => request.from,
        _ => 0,
    };
    match request.size.zip(response.body().content_length()) {
        Some((size, length)) if length != size - from => Err(Error::Damaged(url)),
        _ => Ok(Response {
            bytes: Box::new(response.into_body().into_reader()),
            from,
        }),
    }
}
