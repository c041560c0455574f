//! Data that moved or changed a line or a record at a time, and new data that occurs twice.

use crate::samples::*;
use proptest::prelude::*;

fn shuffled(seed: u64, mut items: Vec<&[u8]>) -> Vec<u8> {
    items.sort_by_cached_key(|item| {
        *blake3::hash(&[item, &seed.to_le_bytes()[..]].concat()).as_bytes()
    });
    items.concat()
}

/// The bytes that it takes to give each of `count` items any place, and `spare` bits more.
fn places(count: usize, spare: f64) -> usize {
    (count as f64 * ((count as f64).log2() + spare) / 8.0) as usize
}

#[test]
fn a_table_in_another_order_costs_little_more_than_its_rows_places() {
    const ROWS: usize = 10_000;
    let (names, numbers) = (text(1, 12 * ROWS), noise(2, 3 * ROWS));
    let rows = names.chunks(12).zip(numbers.as_chunks().0).enumerate();
    let rows: Vec<_> = rows
        .map(|(id, (name, [a, b, c]))| {
            let rarity = ["common", "rare", "epic"][usize::from(*c) % 3];
            format!("{id},{},{a},{b},{rarity}\n", name.escape_ascii())
        })
        .collect();
    let new = shuffled(1, rows.iter().map(String::as_bytes).collect());
    let size = round_trip(rows.concat().as_bytes(), &new);
    // A row's start takes five bits more than its number, and its length about three.
    assert!(size < places(ROWS, 11.0), "{size}");
}

#[test]
fn shuffled_records_cost_little_more_than_their_places() {
    const RECORDS: usize = 20_000;
    for record in [8, 12, 16] {
        let old = noise(1, record * RECORDS);
        let size = round_trip(&old, &shuffled(1, old.chunks(record).collect()));
        assert!(size < places(RECORDS, 2.0), "{record}: {size}");
    }
}

#[test]
fn a_field_that_changed_in_every_record_costs_only_that_field() {
    const RECORDS: usize = 20_000;
    for (record, field) in [(12, 4), (16, 8)] {
        let (old, fields) = (noise(1, record * RECORDS), noise(2, field * RECORDS));
        let pairs = fields.chunks(field).zip(old.chunks(record));
        let new: Vec<_> = pairs
            .flat_map(|(new, old)| [new, &old[field..]].concat())
            .collect();
        let size = round_trip(&old, &new);
        assert!(size < fields.len() * 105 / 100, "{record}: {size}");
    }
}

#[test]
fn new_data_is_stored_once_however_far_apart_it_lies() {
    let (twice, between) = (noise(1, 1 << 20), noise(2, 17 << 20));
    let mut edited = twice.clone();
    edited.iter_mut().step_by(500).for_each(|byte| *byte ^= 1);
    let size = round_trip(
        b"old",
        &[&twice[..], &between, &twice[9..], &edited].concat(),
    );
    assert!(size < twice.len() + between.len() + 10_000, "{size}");
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn shuffled_and_edited_records_come_back(seed: u64, record in 1..300usize, edits in edits(), plain: bool) {
        let old = if plain { text(seed, 90_000) } else { noise(seed, 90_000) };
        round_trip(&old, &edited(&shuffled(seed, old.chunks(record).collect()), &edits));
    }

    #[test]
    fn a_far_repeat_with_edits_comes_back(seed: u64, size in 1..5000usize, edits in edits()) {
        let twice = noise(seed, size);
        round_trip(&twice[..size / 3], &[&twice[..], &noise(1, 1 << 20), &edited(&twice, &edits)].concat());
    }
}
