//! `hotwick play`.

use super::run::{Playing, seconds};
use crate::output::Output;
use anyhow::bail;
use hotwick_player::Change;
use hotwick_release::{DEFAULT_CHANNEL, PublicKey, Updater};
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;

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
    /// How often to look for a new release; 0 looks only at the start
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    poll: Duration,
    #[command(flatten)]
    playing: Playing,
}

pub fn run(args: Args, output: &Output) -> anyhow::Result<()> {
    let updater =
        Updater::new(&args.url, &args.dir, PublicKey::read(&args.trust)?).channel(args.channel);
    let bar = output.progress("Downloading");
    let update = updater.update(&|done, total| {
        bar.set_length(total);
        bar.set_position(done);
    });
    drop(bar);
    let release = match update {
        Ok(update) => update.release,
        Err(error) => {
            let Ok(Some(installed)) = updater.installed() else {
                return Err(error.into());
            };
            output.note(format_args!(
                "Playing the installed release {}: {error}",
                installed.number()
            ));
            installed
        }
    };
    if !release.is_game() {
        bail!(
            "{} holds a folder's files, not a game; fetch them with `hotwick update`",
            args.url
        );
    }
    let (send, changes) = mpsc::channel();
    send.send(Change::Released(release))?;
    if !args.poll.is_zero() {
        hotwick_player::follow_releases(updater, args.poll, send);
    }
    args.playing.play(changes, output)
}
