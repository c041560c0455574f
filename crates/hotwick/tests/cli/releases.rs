//! `keygen`, `publish`, `host` and `update`.

mod attacks;
mod audiences;
mod buckets;
mod faults;
mod following;
mod hosting;
mod network;
mod nginx;
mod operating;
mod publishing;
mod server;

use crate::support::Folder;
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

const PUBLISH: &str = "publish --files data --to store --key key";

/// A folder with a key, and some files in `data`.
fn studio() -> Folder {
    let folder = Folder::new();
    folder.ok("keygen key");
    folder.write("data/level.bin", noise(1, 100_000));
    folder.write("data/ui/ünïcode name.txt", "hello\r\n");
    folder.write("data/ui/copy.txt", "hello\r\n");
    folder.write("data/.empty", "");
    folder
}

fn update_command(url: &str) -> String {
    format!("update {url} install --trust key.pub")
}

/// Updates `install`, and checks that its folder then holds exactly what `data` does.
#[track_caller]
fn update(folder: &Folder, url: &str) -> Value {
    let result = folder.json(&update_command(url));
    assert!(installed_files(&result) == files(&folder.path("data")));
    result
}

fn installed_files(update: &Value) -> BTreeMap<String, Vec<u8>> {
    files(Path::new(update["path"].as_str().unwrap()))
}

fn downloaded(update: &Value) -> u64 {
    update["downloaded"].as_u64().unwrap()
}

/// Changes one byte of `data/level.bin`.
fn edit_level(folder: &Folder, place: usize) {
    let mut level = folder.read("data/level.bin");
    level[place] ^= 0xff;
    folder.write("data/level.bin", level);
}

/// Every file under `root`, by name.
fn files(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(root).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            let inside = files(&entry.path()).into_iter();
            found.extend(inside.map(|(rest, bytes)| (format!("{name}/{rest}"), bytes)));
        } else {
            found.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    found
}

/// Bytes that do not compress.
fn noise(seed: u64, length: usize) -> Vec<u8> {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    let word = |place| BuildHasherDefault::<DefaultHasher>::new().hash_one((seed, place));
    let bytes = (0_u64..).flat_map(|place| word(place).to_le_bytes());
    bytes.take(length).collect()
}
