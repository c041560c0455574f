//! `hotwick publish`.

use crate::output::Output;
use anyhow::ensure;
use hotwick_build::Build;
use hotwick_release::{Contents, Cost, DEFAULT_CHANNEL, NewFile, PrivateKey, Published, Publisher};
use indicatif::HumanBytes;
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// The game's folder
    #[arg(required_unless_present = "files")]
    game: Option<PathBuf>,
    /// Publish this folder's files byte for byte, instead of a game
    #[arg(long, value_name = "DIR", conflicts_with = "game")]
    files: Option<PathBuf>,
    /// The store; it is created if need be
    #[arg(long, value_name = "STORE")]
    to: PathBuf,
    /// The private key from `keygen`
    #[arg(long)]
    key: PathBuf,
    /// The channel to publish to
    #[arg(long, default_value = DEFAULT_CHANNEL)]
    channel: String,
    /// Running games must restart to take this release
    #[arg(long)]
    restart: bool,
    /// With --files: the game's name [default: the store's, or for a new store the folder's]
    #[arg(long, conflicts_with = "game")]
    name: Option<String>,
}

/// The folders of a game that players' bundles are built from.
const SHIPPED_FOLDERS: [&str; 3] = ["scripts", "common", "res"];
/// How many files the text report lists. JSON lists them all.
const LISTED: usize = 20;

pub fn run(args: Args, output: &Output) -> anyhow::Result<()> {
    let key = PrivateKey::read(&args.key)?;
    check_store(&args.to, &args.key)?;
    let bar = output.progress("Reading");
    let progress = |done, total| {
        bar.set_length(total);
        bar.set_position(done);
    };
    // A build's bundles last only as long as it does.
    let build;
    let contents = match (&args.game, &args.files) {
        (Some(game), _) => {
            build = super::check::check(game, &progress)?.build;
            bundles(game, &build)
        }
        (None, folder) => {
            let folder = folder.as_ref().expect("clap requires one of the two");
            let files = Contents::folder(folder, &progress)?;
            args.name
                .iter()
                .fold(files, |files, name| files.named(name))
        }
    };
    bar.reset();
    bar.set_message("Publishing");
    let published = Publisher::new(&args.to, &key)
        .channel(&args.channel)
        .restart(args.restart)
        .publish(contents, &progress)?;
    drop(bar);

    let cost = |cost: &Cost| {
        json!({
            "file": cost.source,
            "size": cost.size,
            "download": cost.download,
            "patched": cost.patched,
        })
    };
    output.result(
        report(&published, &args.channel),
        json!({
            "name": published.game,
            "channel": args.channel,
            "release": published.number,
            "changed": published.changed,
            "files": published.files,
            "install_size": published.install_size,
            "update_size": published.update_size,
            "costs": published.costs.iter().map(cost).collect::<Vec<_>>(),
        }),
    );
    Ok(())
}

fn check_store(store: &Path, key: &Path) -> anyhow::Result<()> {
    ensure!(
        !store.to_string_lossy().contains("://"),
        "{} is an address, but --to takes a folder; publish to one and upload it",
        store.display()
    );
    let holds_key = (store.canonicalize().ok().zip(key.canonicalize().ok()))
        .is_some_and(|(store, key)| key.starts_with(store));
    ensure!(
        !holds_key,
        "the private key {} is inside the store {}, which anyone can download; move it out",
        key.display(),
        store.display()
    );
    Ok(())
}

fn bundles(game: &Path, build: &Build) -> Contents {
    let files = build.bundles().map(|bundle| NewFile {
        name: bundle.name.as_str().to_owned(),
        hash: bundle.hash,
        size: bundle.size,
        path: build.path(bundle),
        source: bundle.source.clone(),
    });
    let settings = &build.settings;
    let folders = SHIPPED_FOLDERS.map(|name| game.join(name)).into();
    Contents::game(
        &settings.name,
        settings.compatibility,
        files.collect(),
        folders,
    )
}

fn report(published: &Published, channel: &str) -> String {
    let release = format!("release {} of {}", published.number, published.game);
    if !published.changed {
        return format!("Nothing has changed since {release}");
    }
    let mut lines = vec![format!("Published {release} to {channel}")];
    let row = |bytes, what: &str| format!("{:>12}  {what}", HumanBytes(bytes).to_string());
    for cost in published.costs.iter().take(LISTED) {
        let how = if cost.patched { "patch" } else { "whole" };
        let what = format!("{} ({how}, {})", cost.source, HumanBytes(cost.size));
        lines.push(row(cost.download, &what));
    }
    if let Some(rest @ [_, ..]) = published.costs.get(LISTED..) {
        let bytes = rest.iter().map(|cost| cost.download).sum();
        lines.push(row(bytes, &format!("{} more", rest.len())));
    }
    let install = HumanBytes(published.install_size);
    lines.push(match published.update_size.map(HumanBytes) {
        Some(update) => format!("An update downloads {update}, and a new install {install}"),
        None => format!("A new install downloads {install}"),
    });
    lines.join("\n")
}
