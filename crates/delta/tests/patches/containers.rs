//! Random edits inside each container come back exactly, and cost about the edit.

use crate::samples::*;
use hotwick_delta::pixels::{self, Effort, PixelsError};
use proptest::prelude::*;

/// More than the largest of the random edits costs.
const EDIT: usize = 700;

fn tables() -> impl Strategy<Value = Method> {
    prop::sample::select(vec![
        Method::Stored,
        Method::Lzma,
        Method::Lz4,
        Method::Lz4Hc(12),
    ])
}

/// The paddings and table positions from Unity 5.3 to 6.
fn layouts() -> impl Strategy<Value = Bundle> {
    let formats = vec![
        (6, false, false),
        (6, true, false),
        (7, true, false),
        (7, true, true),
        (8, true, true),
    ];
    (prop::sample::select(formats), any::<bool>(), tables()).prop_map(
        |((format, pads_header, pads_blocks), table_last, table)| Bundle {
            format,
            pads_header,
            pads_blocks,
            table_last,
            table,
            ..Bundle::UNITY_6
        },
    )
}

fn painted(rgba: &[u8], spots: &[(usize, u8)]) -> Vec<u8> {
    let mut rgba = rgba.to_vec();
    for &(at, value) in spots {
        let at = at % rgba.len();
        rgba[at..]
            .iter_mut()
            .take(24)
            .for_each(|byte| *byte ^= value);
    }
    rgba
}

fn spots() -> impl Strategy<Value = Vec<(usize, u8)>> {
    prop::collection::vec((any::<usize>(), 1..=255u8), 1..5)
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn plain_bytes(seed: u64, size in 0..30_000usize, is_text: bool, edits in edits()) {
        let old = if is_text { text(seed, size) } else { noise(seed, size) };
        prop_assert!(round_trip(&old, &edited(&old, &edits)) < EDIT / 2);
    }

    #[test]
    fn bundles_that_liblz4_made(
        seed: u64,
        edits in edits(),
        layout in layouts(),
        blocks in prop::sample::select(vec![Method::Stored, Method::Lz4, Method::Lz4Hc(9), Method::Lz4Hc(12)]),
    ) {
        let (bundle, plain) = (Bundle { blocks, ..layout }, text(seed, 100_000));
        // Dropping the start changes every block throughout.
        let new = edited(&plain[5001..], &edits);
        prop_assert!(round_trip(&bundle.of(&plain), &bundle.of(&new)) < EDIT);
    }

    #[test]
    fn bundles_that_need_corrections(
        seed: u64,
        edits in edits(),
        layout in layouts(),
        blocks in prop::sample::select(vec![Method::Lzma, Method::Lz4Hc(4)]),
    ) {
        let (bundle, plain) = (Bundle { blocks, block_size: 40_000, ..layout }, text(seed, 50_000));
        let new = bundle.of(&[b"!", &edited(&plain, &edits)[..]].concat());
        prop_assert!(round_trip(&bundle.of(&plain), &new) < new.len() / 4);
    }

    #[test]
    fn gzip_files(seed: u64, edits in edits(), level in 0..10u8) {
        let plain = text(seed, 80_000);
        let new = gzip(&edited(&plain, &edits), level);
        let size = round_trip(&gzip(&plain, level), &new);
        // Below level 5 this encoder is nothing like zlib, so only exactness is promised.
        prop_assert!(level < 5 || size < new.len() / 4);
    }

    #[test]
    fn zip_files(seed: u64, edits in edits(), descriptors: bool) {
        let (kept, plain) = (text(!seed, 60_000), text(seed, 40_000));
        let archive = |plain| zip(&[(&kept, 1), (plain, 6), (b"", 6), (b"stored", 0)], u8::from(descriptors) * 8);
        let new = edited(&plain, &edits);
        prop_assert!(round_trip(&archive(&plain), &archive(&new)) < gzip(&plain, 6).len() / 4);
    }

    #[test]
    fn png_images(seed: u64, width in 60..90usize, chunk in 2000..90_000usize, interlaced: bool, spots in spots()) {
        let rgba = picture(seed, width, 150, 0xff);
        let [old, new] = [&rgba, &painted(&rgba, &spots)].map(|rgba| png(rgba, width, chunk, interlaced));
        prop_assert!(round_trip(&old, &new) < new.len() / 3);
    }

    #[test]
    fn stored_textures(
        seed: u64,
        width in 1..200usize,
        mask in prop::sample::select(vec![0, 1, 3, 0xff]),
        effort in prop::sample::select(vec![Effort::Quick, Effort::Thorough, Effort::Utmost]),
        spots in spots(),
    ) {
        let old = picture(seed, width, 70, mask);
        let new = painted(&old, &spots);
        let [old_stored, new_stored] = [&old, &new].map(|rgba| pixels::encode(width as u32, rgba, effort).unwrap());
        prop_assert!(pixels::decode(&new_stored, 200) == Ok((width as u32, 70, new)));
        let bundle = |stored: &[u8]| [b"HWBN\x01\x03\0\0\0\0", stored].concat();
        prop_assert!(round_trip(&bundle(&old_stored[..]), &bundle(&new_stored[..])) < EDIT / 2);
    }

    #[test]
    fn containers_within_containers(seed: u64, edits in edits(), level in prop::sample::select(vec![0, 6])) {
        let apk = |plain: &[u8]| {
            let inner = Bundle::UNITY_6.of(&[&text(1, 9000), &gzip(plain, 6)[..]].concat());
            zip(&[(b"manifest", 6), (&inner, level)], 0)
        };
        let plain = text(seed, 60_000);
        let new = apk(&[b"!", &edited(&plain, &edits)[..]].concat());
        prop_assert!(round_trip(&apk(&plain), &new) < new.len() / 3);
    }
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn a_damaged_container_is_bytes(kind in 0..6usize, layout in layouts(), edits in edits(), flips in spots(), cut: usize) {
        let (plain, rgba) = (text(3, 2000), picture(3, 16, 16, 3));
        let sound = match kind {
            0 => layout.of(&plain),
            1 => Bundle { blocks: Method::Lzma, ..layout }.of(&plain),
            2 => zip(&[(&plain, 6), (&plain, 1)], 0),
            3 => gzip(&plain, 6),
            4 => png(&rgba, 16, 100, false),
            _ => pixels::encode(16, &rgba, Effort::Quick).unwrap(),
        };
        let mut flipped = sound.clone();
        // Headers are where a parser is most likely to trip.
        flipped[flips[0].0 % sound.len().min(if cut % 2 == 0 { 130 } else { usize::MAX })] ^= flips[0].1;
        round_trip(&sound, &flipped);
        round_trip(&flipped, &sound);
        round_trip(&edited(&sound, &edits), &sound[..cut % sound.len()]);
        if let Ok((width, height, rgba)) = pixels::decode(&flipped, 4096) {
            prop_assert_eq!(rgba.len(), (width * height * 4) as usize);
        }
    }
}

#[test]
fn an_encrypted_zip_is_bytes() {
    let archive = |plain: &[u8], flags| zip(&[(plain, 6)], flags);
    let (old, new) = (text(1, 50_000), [text(2, 3000), text(1, 50_000)].concat());
    let [open, encrypted] =
        [0, 1].map(|flags| round_trip(&archive(&old, flags), &archive(&new, flags)));
    assert!(encrypted > 3 * open, "{encrypted} and {open}");
}

#[test]
fn nesting_past_the_limit_is_bytes() {
    let nest = |seed| {
        (0..20).fold(text(seed, 3000), |inner, _| {
            gzip(&[inner, text(5, 200)].concat(), 6)
        })
    };
    round_trip(&nest(1), &nest(2));
}

#[test]
fn a_bomb_in_a_file_is_bytes() {
    // A literal, then 258 more of it with each 13 bits: 413 MB in all.
    let bits = |text: &'static str| text.bytes().map(|digit| digit - b'0');
    let all: Vec<u8> = bits("11000110000")
        .chain(bits("1100010100000").cycle().take(13 * 1_600_000))
        .chain(bits("0000000"))
        .collect();
    let mut bomb = b"\x1f\x8b\x08\0\0\0\0\0\0\x03".to_vec();
    bomb.extend(
        all.chunks(8)
            .map(|bits| bits.iter().rfold(0, |byte, bit| byte << 1 | bit)),
    );
    assert!(round_trip(&bomb[..bomb.len() / 1000], &bomb) < 5000);
}

#[test]
fn streams_longer_than_their_windows() {
    let plain = [text(1, 9000).repeat(100), vec![0; 700_000], text(2, 60_000)].concat();
    let new = [b"!", &plain[..]].concat();
    let lzma = Bundle {
        blocks: Method::Lzma,
        block_size: 1 << 30,
        ..Bundle::UNITY_6
    };
    for pack in [&|plain: &[u8]| gzip(plain, 6), &|plain: &[u8]| {
        lzma.of(plain)
    }] as [&dyn Fn(&[u8]) -> Vec<u8>; 2]
    {
        let new = pack(&new);
        assert!(round_trip(&pack(&plain), &new) < new.len() / 3);
    }
}

#[test]
fn containers_are_opened_wherever_they_lie_in_a_large_file() {
    const MIB: usize = 1 << 20;
    let containers = |cut: usize| {
        let plain = |seed| [&text(seed, 900_000)[cut..], &noise(seed, 400_000)].concat();
        let rgba = painted(&picture(1, 500, 500, 0x33), &[(2000, cut as u8)]);
        [
            Bundle::UNITY_6.of(&plain(1)),
            gzip(&plain(2), 1),
            png(&rgba, 500, 8192, false),
            pixels::encode(500, &rgba, Effort::Quick).unwrap(),
        ]
    };
    let (old, new) = (containers(0), containers(7));
    let apart = round_trip(&old.concat(), &new.concat());
    // A large file is read 24 MiB at a time, and each of these starts just before such a cut.
    let mut large = Vec::new();
    for container in &new {
        large.resize(large.len() + 24 * MIB - 100, 0);
        large.extend(container);
    }
    let size = round_trip(&[old.concat(), vec![0; MIB]].concat(), &large);
    assert!(size < apart + 1000, "{size} and {apart}");
}

#[test]
fn a_texture_of_many_strips_costs_only_the_edit() {
    let old = picture(1, 700, 900, 0x11);
    let new = painted(&old, &[(5000, 1), (2_000_000, 16)]);
    let [old, new] = [old, new].map(|rgba| pixels::encode(700, &rgba, Effort::Quick).unwrap());
    assert!(new.len() > 100_000);
    assert!(round_trip(&old, &new) < 200);
}

#[test]
fn smooth_pictures_of_every_slope_come_back() {
    for rgba in gradients() {
        let stored = pixels::encode(64, &rgba, Effort::Quick).unwrap();
        assert!(stored.len() < rgba.len() * 3 / 4);
        assert!(pixels::decode(&stored, 64) == Ok((64, 64, rgba)));
    }
}

#[test]
fn a_texture_that_is_too_large_or_too_new_is_refused() {
    let mut stored = pixels::encode(9, &[7; 36], Effort::Quick).unwrap();
    assert_eq!(pixels::decode(&stored, 8), Err(PixelsError::TooLarge(9, 1)));
    assert_eq!(
        pixels::decode(&stored[..stored.len() - 1], 9),
        Err(PixelsError::Damaged)
    );
    stored[4] += 1;
    assert_eq!(pixels::decode(&stored, 9), Err(PixelsError::TooNew));
}
