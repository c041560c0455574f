//! Generated pairs whose new side is the old one's lines or records, moved or edited one by one.

use crate::bench::publish::noise;
use anyhow::Result;
use std::fs;
use std::path::Path;

const LINES: usize = 30_000;
const RECORDS: usize = 100_000;
const MIB: usize = 1 << 20;

type Items = Vec<Vec<u8>>;

/// Writes a folder for each pair, and gives their names.
pub fn write(root: &Path) -> Result<[&'static str; 7]> {
    let pairs = [
        ("a table sorted by another column", resorted_table()),
        ("translations, sorted", sorted_translations()),
        ("12-byte records, shuffled", shuffled(random_records(12))),
        ("16-byte records, shuffled", shuffled(entities())),
        ("12-byte records, a field replaced", replaced_field()),
        ("16-byte records, three fields raised", raised_fields()),
        ("new data twice, 18 MiB apart", far_apart()),
    ];
    for (name, sides) in &pairs {
        for (side, items) in ["old", "new"].into_iter().zip(sides) {
            let folder = root.join(name).join(side);
            fs::create_dir_all(&folder)?;
            fs::write(folder.join("data"), items.concat())?;
        }
    }
    Ok(pairs.map(|(name, _)| name))
}

fn resorted_table() -> [Items; 2] {
    let price = |row| noise(row, 0) % 100_000;
    let line = |&row: &usize| {
        let rarity = ["common", "rare", "epic"][noise(row, 1) as usize % 3];
        let (name, level) = (words(row, 2, "_"), noise(row, 2) % 100);
        format!("{row},{name},{level},{},{rarity}\n", price(row)).into_bytes()
    };
    let mut rows: Vec<_> = (0..LINES).collect();
    let old = rows.iter().map(line).collect();
    rows.sort_by_key(|&row| price(row));
    [old, rows.iter().map(line).collect()]
}

fn sorted_translations() -> [Items; 2] {
    let line = |row| {
        let text = words(LINES + row, 1 + noise(row, 0) % 8, " ");
        format!("ui.{} = \"{text}\"\n", words(row, 2, ".")).into_bytes()
    };
    let old: Items = (0..LINES).map(line).collect();
    let mut new = old.clone();
    new.sort();
    [old, new]
}

fn shuffled(old: Items) -> [Items; 2] {
    let mut order: Vec<_> = (0..old.len()).collect();
    order.sort_by_key(|&place| noise(place, u32::MAX));
    let new = order.into_iter().map(|place| old[place].clone()).collect();
    [old, new]
}

fn replaced_field() -> [Items; 2] {
    let old = random_records(12);
    let edit =
        |(place, record): (usize, &Vec<u8>)| [&bytes(RECORDS + place, 4), &record[4..]].concat();
    let new = old.iter().enumerate().map(edit).collect();
    [old, new]
}

fn raised_fields() -> [Items; 2] {
    [0, 1].map(|times| {
        let record = |place| {
            let rises = [70_000, 300, noise(place, 4) % 10, 0];
            let fields = (0..)
                .zip(rises)
                .map(|(field, rise)| noise(place, field) / 2 + times * rise);
            fields.flat_map(u32::to_le_bytes).collect()
        };
        (0..RECORDS).map(record).collect()
    })
}

fn far_apart() -> [Items; 2] {
    let [old, twice, between] = [1, 2, 18].map(|size| bytes(size, size * MIB));
    [vec![old.clone()], vec![old, twice.clone(), between, twice]]
}

fn random_records(size: usize) -> Items {
    (0..RECORDS).map(|place| bytes(place, size)).collect()
}

/// A number, a position and two small fields.
fn entities() -> Items {
    let record = |place| {
        let position = (noise(place, 0) as f32 / 1e7).to_bits();
        let fields = [
            place as u32,
            position,
            noise(place, 1) % 500,
            noise(place, 2) % 4,
        ];
        fields.into_iter().flat_map(u32::to_le_bytes).collect()
    };
    (0..RECORDS).map(record).collect()
}

fn words(seed: usize, count: u32, separator: &str) -> String {
    const VOCABULARY: usize = 2000;
    let word = |place| {
        let word = noise(seed, 100 + place) as usize % VOCABULARY;
        let letter = |at| char::from(b'a' + (noise(word, 200 + at) % 26) as u8);
        (0..3 + word as u32 % 7).map(letter).collect::<String>()
    };
    (0..count).map(word).collect::<Vec<_>>().join(separator)
}

fn bytes(seed: usize, size: usize) -> Vec<u8> {
    (0..size as u32 / 4)
        .flat_map(|step| noise(seed, step).to_le_bytes())
        .collect()
}
