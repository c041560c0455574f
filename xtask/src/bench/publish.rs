//! Publishing a large game after one edit, beside `git status` on the same folder.

use super::{Row, median, output};
use anyhow::Result;
use std::fs;
use std::io::Cursor;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

const RESOURCES: usize = 10_000;
const ROUNDS: usize = 5;
const TIMES_GIT: f64 = 3.0;
const ALLOWANCE_SECONDS: f64 = 1.0;

const PER_GROUP: usize = 100;
const GROUPS_PER_PACK: usize = 20;
/// Resources come in sets of this many: four textures, an atlas, three prefabs, a sound and a table.
const SET: usize = 10;
const SAMPLE_RATE: u32 = 22_050;

pub fn row(hotwick: &Path) -> Result<Row> {
    let folder = tempfile::tempdir()?;
    let game = folder.path().join("game");
    make_game(&game, RESOURCES)?;
    let seconds = |program: &Path, arguments: &str| -> Result<f64> {
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).current_dir(&folder);
        let start = Instant::now();
        output(&mut command)?;
        Ok(start.elapsed().as_secs_f64())
    };
    let git = |arguments: &str| seconds(Path::new("git"), &format!("-C game {arguments}"));
    let publish = || seconds(hotwick, "publish game --to store --key key");
    git("init")?;
    git("add .")?;
    let author = "-c user.name=bench -c user.email=bench@example.com";
    git(&format!(
        "{author} -c gc.auto=0 -c commit.gpgsign=false commit --message=start"
    ))?;
    seconds(hotwick, "keygen key")?;
    publish()?;

    let (mut ours, mut peer) = (Vec::new(), Vec::new());
    for round in 0..ROUNDS {
        write(
            &game,
            &resource_path(0, "sprite.png"),
            texture(RESOURCES + round)?,
        )?;
        peer.push(git("status")?);
        ours.push(publish()?);
    }
    let (ours, peer) = (median(ours), median(peer));
    let target = TIMES_GIT * peer + ALLOWANCE_SECONDS;
    Ok(Row {
        measure: "Publishing 10,000 resources after one edit".to_owned(),
        ours: format!("{ours:.3} s"),
        peer: format!("git status {peer:.3} s"),
        target: format!("at most {target:.3} s"),
        met: ours <= target,
    })
}

/// Writes a game with this many resources, no two alike, and a script for each hundred of them.
pub fn make_game(dir: &Path, resources: usize) -> Result<()> {
    write(dir, "game.toml", "name = \"large\"\n")?;
    write(dir, "scripts/init.lua", "return {}\n")?;
    for index in 0..resources {
        let (set, group) = (index - index % SET, index / PER_GROUP);
        let (name, contents) = match index % SET {
            0..4 => ("sprite.png", texture(index)?),
            4 => ("sheet.atlas", atlas(set).into_bytes()),
            5..8 => ("enemy.prefab", prefab(index, set, group).into_bytes()),
            8 => ("hit.wav", sound(index)),
            _ => ("drops.csv", table(index).into_bytes()),
        };
        write(dir, &resource_path(index, name), contents)?;
        if index % PER_GROUP == 0 {
            write(
                dir,
                &format!("scripts/enemies/kind{group}.lua"),
                script(index),
            )?;
        }
    }
    Ok(())
}

fn write(dir: &Path, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
    let path = dir.join(name);
    fs::create_dir_all(path.parent().unwrap_or(dir))?;
    Ok(fs::write(path, contents)?)
}

fn numbers(index: usize) -> [usize; 3] {
    let group = index / PER_GROUP;
    [
        group / GROUPS_PER_PACK,
        group % GROUPS_PER_PACK,
        index % PER_GROUP,
    ]
    .map(|it| it + 1)
}

fn id(index: usize) -> String {
    numbers(index).map(|number| number.to_string()).join(",")
}

fn resource_path(index: usize, name: &str) -> String {
    let [pack, group, res] = numbers(index);
    format!("res/{pack} world/{group} area/{res} {name}")
}

/// Bits that look random and depend only on the arguments.
pub fn noise(seed: usize, step: u32) -> u32 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = ((seed as u64) << 32 | u64::from(step)).wrapping_mul(GOLDEN_RATIO);
    ((mixed ^ mixed >> 29).wrapping_mul(GOLDEN_RATIO) >> 32) as u32
}

/// Blocks of colour on a clear ground, 32 to 128 pixels wide.
fn texture(seed: usize) -> Result<Vec<u8>> {
    let side = 32 << (seed % 3);
    let image = image::RgbaImage::from_fn(side, side, |x, y| {
        let [red, green, blue, cover] = noise(seed, y / 4 * side + x / 4).to_le_bytes();
        image::Rgba(if cover < 96 {
            [0; 4]
        } else {
            [red, green, blue, 255]
        })
    });
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, image::ImageFormat::Png)?;
    Ok(png.into_inner())
}

fn atlas(set: usize) -> String {
    let image = set % PER_GROUP + 1;
    format!(
        "image = \"{image} sprite.png\"\ngrid = [2, 2]\n\n\
         [animations]\nwalk = {{ frames = [1, 2, 3, 4], fps = 8 }}\n"
    )
}

fn prefab(index: usize, set: usize, group: usize) -> String {
    let (atlas, texture) = (id(set + 4), id(index - 4));
    format!(
        "name = \"enemy {index}\"\ntags = [\"enemy\"]\n\
         sprite = {{ image = \"{atlas}\", animation = \"walk\" }}\n\
         body = {{}}\ncollider = {{ circle = 0.5 }}\n\n\
         [behaviours.\"enemies.kind{group}\"]\nhealth = {index}\n\n\
         [[children]]\nposition = [0, 1]\nsprite = {{ image = \"{texture}\" }}\n"
    )
}

/// A quarter of a second of fading noise, as 16-bit mono WAV.
fn sound(seed: usize) -> Vec<u8> {
    let frames = SAMPLE_RATE / 4;
    let mut wav = b"RIFF".to_vec();
    wav.extend((36 + frames * 2).to_le_bytes());
    wav.extend(b"WAVEfmt \x10\0\0\0\x01\0\x01\0");
    wav.extend(SAMPLE_RATE.to_le_bytes());
    wav.extend((SAMPLE_RATE * 2).to_le_bytes());
    wav.extend(b"\x02\0\x10\0data");
    wav.extend((frames * 2).to_le_bytes());
    for frame in 0..frames {
        wav.extend((noise(seed, frame) as i16 / (1 + frame / 64) as i16).to_le_bytes());
    }
    wav
}

fn table(seed: usize) -> String {
    let rows = (0..50).map(|row| format!("item{row},{}\n", noise(seed, row) % 1000));
    rows.fold("item,chance\n".to_owned(), |table, row| table + &row)
}

fn script(first: usize) -> String {
    let methods = (0..PER_GROUP / SET).map(|number| {
        let id = id(first + number * SET);
        format!("function Enemy:look{number}()\n    self.image = \"{id}\"\nend\n\n")
    });
    format!(
        "local Enemy = {{}}\n\n{}return Enemy\n",
        methods.collect::<String>()
    )
}
