//! What a player downloads when a game changes, through `publish`, `host` and `update`.

use super::peers::Generic;
use super::{Files, read_folder, size_row};
use crate::bench::publish::make_game;
use crate::bench::{Row, output};
use anyhow::{Context, Result};
use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

const RESOURCES: usize = 10_000;
const MAX_SCRIPT_FIX: u64 = 2_000;

/// A pair's PNG files as the resources of a game.
pub fn sprites_row(hotwick: &Path, pair: &Path) -> Result<Row> {
    let mut sides = [
        read_folder(&pair.join("old"))?,
        read_folder(&pair.join("new"))?,
    ];
    for files in &mut sides {
        files.retain(|path, _| path.extension().is_some_and(|extension| extension == "png"));
    }
    let names: BTreeSet<_> = sides.iter().flat_map(Files::keys).collect();
    let write = |game: &Path, files: &Files| {
        make_game(game, 0)?;
        let group = game.join("res/1 art/1 sprites");
        fs::create_dir_all(&group)?;
        for (number, name) in (1..).zip(&names) {
            let path = group.join(format!("{number} sprite.png"));
            match files.get(*name) {
                Some(png) => fs::write(path, png)?,
                None if path.exists() => fs::remove_file(path)?,
                None => (),
            }
        }
        Ok(())
    };
    let size = download(
        hotwick,
        |game| write(game, &sides[0]),
        |game| write(game, &sides[1]),
    )?;
    let work = tempfile::tempdir()?;
    let generic = Generic::of(&sides, work.path())?;
    Ok(size_row(
        "hawk's images, as a game's resources",
        size,
        &generic,
        generic.best() / 3,
    ))
}

pub fn script_fix_row(hotwick: &Path) -> Result<Row> {
    let fix = |game: &Path| {
        let path = game.join("scripts/enemies/kind7.lua");
        let fixed = fs::read_to_string(&path)?.replacen(
            "    self.image",
            "    self.visible = true\n    self.image",
            1,
        );
        Ok(fs::write(path, fixed)?)
    };
    let size = download(hotwick, |game| make_game(game, RESOURCES), fix)?;
    Ok(Row {
        measure: "A one-line script fix in a game of 10,000 resources".to_owned(),
        ours: format!("{size} bytes"),
        peer: String::new(),
        target: format!("at most {MAX_SCRIPT_FIX}"),
        met: size <= MAX_SCRIPT_FIX,
    })
}

/// All the bytes that a player who has the game from `create` downloads after `change`.
fn download(
    hotwick: &Path,
    create: impl FnOnce(&Path) -> Result<()>,
    change: impl FnOnce(&Path) -> Result<()>,
) -> Result<u64> {
    let folder = tempfile::tempdir()?;
    let command = |arguments: &str| {
        let mut command = Command::new(hotwick);
        command.args(arguments.split(' ')).current_dir(&folder);
        command
    };
    let publish = || output(&mut command("publish game --to store --key key"));
    create(&folder.path().join("game"))?;
    output(&mut command("keygen key"))?;
    publish()?;

    let mut host = Host(
        command("host store --port 0")
            .stdout(Stdio::piped())
            .spawn()?,
    );
    let mut lines = BufReader::new(host.0.stdout.take().context("no pipe to the host")?).lines();
    let url = lines.next().context("the host did not start")??;
    let update = || {
        output(&mut command(&format!(
            "update {url} install --trust key.pub --json"
        )))
    };
    update()?;
    change(&folder.path().join("game"))?;
    publish()?;
    let result: serde_json::Value = serde_json::from_str(&update()?)?;
    result["downloaded"]
        .as_u64()
        .context("the update did not say what it downloaded")
}

struct Host(Child);

impl Drop for Host {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
