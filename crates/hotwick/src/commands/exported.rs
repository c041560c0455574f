//! This program as an exported game: what it does when a launch file lies beside it.

use super::play::Polling;
use super::run::Playing;
use crate::output::Output;
use anyhow::{Context, ensure};
use clap::{CommandFactory, FromArgMatches};
use hotwick_player::{Following, Source};
use hotwick_release::Updater;
use hotwick_world::Resources;
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const BUILT_IN: &str = "built-in";
const LAUNCH_FILE: &str = "hotwick-game.json";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Launch {
    version: u32,
    pub name: String,
    channel: String,
    /// Absent for a game that never updates.
    pub url: Option<String>,
    mirrors: Vec<String>,
    public_key: String,
}

/// Plays the game, and keeps it up to date.
#[derive(clap::Parser)]
struct Args {
    /// Keep updates here instead of among the user's data
    #[arg(long, value_name = "DIR")]
    install: Option<PathBuf>,
    #[command(flatten)]
    polling: Polling,
    #[command(flatten)]
    playing: Playing,
}

/// The launch file, if this program is an exported game.
pub fn launch_file() -> Option<PathBuf> {
    let program = std::env::current_exe().and_then(fs::canonicalize).ok()?;
    Some(program.with_file_name(LAUNCH_FILE)).filter(|it| it.is_file())
}

/// The game starts at once on what it has, and looks for a release while it plays.
pub fn run(file: &Path, output: &Output) -> anyhow::Result<()> {
    let launch = Launch::read(file)
        .with_context(|| format!("cannot use {}; install the game again", file.display()))?;
    let command = Args::command().display_name(launch.name.clone());
    let args = Args::from_arg_matches(&command.get_matches())?;
    let install = args.install.unwrap_or_else(|| launch.usual_install());
    let built_in = file.with_file_name(BUILT_IN);
    let updater =
        |url: &str| Ok::<_, anyhow::Error>(launch.updater(url, &install)?.built_in(&built_in));
    let mut stores = Vec::from_iter(launch.url.iter().chain(&launch.mirrors).cloned());
    let release = updater(stores.first().map_or("", String::as_str))?.activate()?;

    // A release can move its game to another address. The exported ones remain as mirrors.
    if let Ok(settings) = Resources::settings_of(&hotwick_player::content_of(release)) {
        let moved = settings.release.url.iter().chain(&settings.release.mirrors);
        let moved: Vec<_> = moved.filter(|it| !stores.contains(it)).cloned().collect();
        stores.splice(..0, moved);
    }
    let updater = updater(stores.first().map_or("", String::as_str))?;
    let updater = stores
        .iter()
        .skip(1)
        .fold(updater, |it, url| it.mirror(url));
    let following = Following {
        release: updater.activate()?,
        updater,
        first_look: (!stores.is_empty()).then_some(Duration::ZERO),
        poll: args.polling.poll,
    };
    args.playing
        .play(Source::Install(Box::new(following)), output)
}

impl Launch {
    pub fn new(
        name: String,
        channel: String,
        url: Option<String>,
        mirrors: Vec<String>,
        public_key: String,
    ) -> Launch {
        Launch {
            version: VERSION,
            name,
            channel,
            url,
            mirrors,
            public_key,
        }
    }

    pub fn write(&self, folder: &Path) -> anyhow::Result<()> {
        Ok(fs::write(
            folder.join(LAUNCH_FILE),
            serde_json::to_string_pretty(self)?,
        )?)
    }

    pub fn updater(&self, url: &str, install: &Path) -> anyhow::Result<Updater> {
        let updater = Updater::new(url, install, self.public_key.parse()?);
        Ok(updater.channel(&self.channel).game(&self.name))
    }

    fn read(file: &Path) -> anyhow::Result<Launch> {
        let launch: Launch = serde_json::from_slice(&fs::read(file)?)?;
        ensure!(launch.version <= VERSION, "a newer Hotwick exported it");
        Ok(launch)
    }

    /// Two studios may choose one name, and a player may have two channels of one game.
    fn usual_install(&self) -> PathBuf {
        let key: String = self.public_key.trim().chars().rev().take(12).collect();
        let name = format!("{}-{}-{key}", self.name, self.channel);
        hotwick_player::user_folder().join(".installs").join(name)
    }
}
