//! `hotwick update`.

use crate::output::Output;
use hotwick_release::{DEFAULT_CHANNEL, PublicKey, Updater};
use indicatif::HumanBytes;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The store: an http or https address, or a folder
    url: String,
    /// The install; it is created if need be
    dir: PathBuf,
    /// The public key that releases must be signed with
    #[arg(long, value_name = "KEY.pub")]
    trust: PathBuf,
    /// The channel to follow
    #[arg(long, default_value = DEFAULT_CHANNEL)]
    channel: String,
    /// Take only the releases of the game with this name
    #[arg(long)]
    name: Option<String>,
    /// Hash every installed file, and fetch again what is wrong
    #[arg(long)]
    repair: bool,
}

pub fn run(args: Args, output: &Output) -> anyhow::Result<()> {
    let trust = PublicKey::read(&args.trust)?;
    let mut updater = Updater::new(&args.url, &args.dir, trust).channel(args.channel);
    if let Some(name) = args.name {
        updater = updater.game(name);
    }
    let bar = output.progress("Downloading");
    let progress = |done, total| {
        bar.set_length(total);
        bar.set_position(done);
    };
    let update = match args.repair {
        true => updater.repair(&progress)?,
        false => updater.update(&progress)?,
    };
    drop(bar);

    let release = &update.release;
    let path = release.folder().unwrap_or(std::path::absolute(&args.dir)?);
    let verb = match update.changed {
        true => "Updated to",
        false => "Up to date at",
    };
    output.result(
        format_args!(
            "{verb} release {} of {} ({} downloaded)\n{}",
            release.number(),
            release.game(),
            HumanBytes(update.downloaded),
            path.display()
        ),
        json!({
            "name": release.game(),
            "release": release.number(),
            "changed": update.changed,
            "downloaded": update.downloaded,
            "path": path.to_string_lossy(),
        }),
    );
    Ok(())
}
