//! `hotwick keygen`.

use crate::output::Output;
use hotwick_release::{PrivateKey, PublicKey};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The file for the private key; the public key goes in KEY.pub
    key: PathBuf,
}

pub fn run(args: Args, output: &Output) -> anyhow::Result<()> {
    let key = PrivateKey::create(&args.key)?.public();
    let public = PublicKey::beside(&args.key);
    let (private, public) = (args.key.to_string_lossy(), public.to_string_lossy());
    output.result(
        format_args!(
            "{private} signs releases: keep it secret, and keep a copy\n\
             {public} checks them: give it to players"
        ),
        json!({ "private": private, "public": public, "public_key": key.to_string() }),
    );
    Ok(())
}
