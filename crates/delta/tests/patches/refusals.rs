//! Patches that must not be applied.

use crate::samples::*;
use hotwick_delta::{Error, Options, apply, apply_paths, apply_within, diff};
use proptest::prelude::*;
use std::fs;
use std::sync::LazyLock;

/// Where the hash of the new files lies, and the table after it.
const NEW_HASH: usize = 21;
const TABLE: usize = 37;

/// An old file, a new one and their patch.
static SAMPLE: LazyLock<[Vec<u8>; 3]> = LazyLock::new(|| {
    let file = |plain: &[u8]| [Bundle::UNITY_6.of(plain), gzip(plain, 6), plain.to_vec()].concat();
    let (old, new) = (
        file(&text(1, 4000)),
        file(&[b"start", &text(1, 4000)[..]].concat()),
    );
    let patch = diff(&old, &new).unwrap();
    [old, new, patch]
});

fn sealed(body: &[u8]) -> Vec<u8> {
    [body, &crc32fast::hash(body).to_le_bytes()].concat()
}

/// A patch from the sample's old file, with a table and a frame that are not compressed.
fn forged(table: &[u8], layout: &[u8], moves: &[u8]) -> Vec<u8> {
    let section = |bytes: &[u8]| [&number(bytes.len() as u64 * 4), bytes].concat();
    sealed(
        &[
            &SAMPLE[2][..TABLE],
            &section(&[table, &[0]].concat()),
            &section(layout),
            &section(moves),
            &[0; 4],
        ]
        .concat(),
    )
}

fn number(value: u64) -> Vec<u8> {
    match value {
        ..0x80 => vec![value as u8],
        _ => [vec![value as u8 | 0x80], number(value >> 7)].concat(),
    }
}

fn numbers(values: &[u64]) -> Vec<u8> {
    values.iter().copied().flat_map(number).collect()
}

#[test]
fn every_cut_and_every_changed_byte_is_damage() {
    let [old, _, patch] = &*SAMPLE;
    for at in 0..patch.len() {
        assert!(
            matches!(apply(old, &patch[..at]), Err(Error::Damaged)),
            "cut at {at}"
        );
        let mut changed = patch.clone();
        changed[at] ^= 0x10;
        match (at, apply(old, &changed)) {
            (..4, Err(Error::NotAPatch)) | (4, Err(Error::TooNew)) | (5.., Err(Error::Damaged)) => {
            }
            (_, result) => panic!("changed at {at}: {:?}", result.err()),
        }
    }
    assert!(matches!(
        apply(old, &[patch, &[0][..]].concat()),
        Err(Error::Damaged)
    ));
}

#[test]
fn a_wrong_old_file_is_told_from_damage() {
    let needs_nothing = diff(b"old", b"new").unwrap();
    assert!(matches!(
        apply(b"other", &needs_nothing),
        Err(Error::WrongOld(_))
    ));

    let [old, new, patch] = &*SAMPLE;
    for wrong in [&old[1..], new, &[]] {
        assert!(matches!(apply(wrong, patch), Err(Error::WrongOld(_))));
    }
}

#[test]
fn a_client_notices_when_it_makes_other_bytes_than_the_publisher() {
    let [old, _, patch] = &*SAMPLE;
    let mut body = patch[..patch.len() - 4].to_vec();
    body[NEW_HASH] ^= 1;
    assert!(matches!(
        apply(old, &sealed(&body)),
        Err(Error::EncoderDiffers)
    ));
}

#[test]
fn a_bomb_is_refused() {
    let [old, new, patch] = &*SAMPLE;
    let size = new.len() as u64;
    assert!(apply_within(old, patch, size).is_ok());
    assert!(matches!(
        apply_within(old, patch, size - 1),
        Err(Error::TooLarge { .. })
    ));

    let honest = forged(&numbers(&[1, 1, 1 << 40, 0, 1, 0, 0, 0]), &[], &[]);
    assert!(matches!(
        apply(old, &honest),
        Err(Error::TooLarge {
            size: 0x100_0000_0000,
            ..
        })
    ));

    let unpacks_old = forged(
        &numbers(&[1, 1, 9, 0, 1, 0, 0, 1, 0, 0, 0, (1 << 31) - 1]),
        &[],
        &[],
    );
    assert!(matches!(
        apply(old, &unpacks_old),
        Err(Error::TooLarge { .. })
    ));

    let table = numbers(&[1, 1, 9, 0, 1, 0, 0, 0]);
    let makes_more_than_it_says =
        forged(&table, &numbers(&[2 + 4000, 0]), &numbers(&[0, 4000, 0, 0]));
    assert!(matches!(
        apply(old, &makes_more_than_it_says),
        Err(Error::EncoderDiffers)
    ));

    let packs_too_much = forged(&table, &numbers(&[1, 0, (1 << 31) - 1, 0]), &[]);
    let nests_too_deep = forged(&table, &numbers(&[2, 0, 1].repeat(50_000)), &[]);
    for patch in [packs_too_much, nests_too_deep] {
        assert!(matches!(apply(old, &patch), Err(Error::Damaged)));
    }
}

#[test]
fn a_path_that_leaves_the_folder_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let [old, patch, new, outside] =
        ["old", "patch", "new", "outside"].map(|name| folder.path().join(name));
    fs::create_dir(&old).unwrap();
    for name in [
        "../../outside",
        "a/../../../outside",
        outside.to_str().unwrap(),
        "a//b",
        "./a",
        "",
    ] {
        let listing = diff(b"", &[name.as_bytes(), b"\0f"].concat()).unwrap();
        let body = [
            b"HWPD\x01".as_slice(),
            &[0; 9],
            &number(listing.len() as u64),
            &listing,
        ]
        .concat();
        fs::write(&patch, sealed(&body)).unwrap();
        let options = Options {
            max_size: 100,
            replace: false,
            progress: &|_, _| (),
        };
        let error = apply_paths(&old, &patch, &new, options).unwrap_err();
        assert!(
            matches!(&error, Error::UnsafePath(refused) if refused == name),
            "{name}: {error}"
        );
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }
}

proptest! {
    #![proptest_config(config(500))]

    #[test]
    fn a_resealed_patch_gives_the_new_file_or_an_error(at: usize, byte: u8) {
        let [old, new, patch] = &*SAMPLE;
        let mut body = patch[..patch.len() - 4].to_vec();
        let at = TABLE + at % (body.len() - TABLE);
        body[at] = byte;
        prop_assert!(apply_within(old, &sealed(&body), 1 << 20).ok().is_none_or(|made| made == *new));
    }

    #[test]
    fn a_forged_patch_is_an_error(
        [streams, layout, moves] in prop::array::uniform3(prop::collection::vec(
            prop_oneof![6 => 0..6u64, 3 => 0..5000u64, 1 => any::<u64>(), 1 => Just(u64::MAX)],
            0..14,
        )),
        unpacks: bool,
    ) {
        let streams = if unpacks { [&[1], &streams[..]].concat() } else { vec![0] };
        let table = numbers(&[&[1, 1, 9000, 0, 1, 0, 0], &streams[..]].concat());
        prop_assert!(apply(&SAMPLE[0], &forged(&table, &numbers(&layout), &numbers(&moves))).is_err());
    }
}
