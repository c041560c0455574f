//! Stored patches must apply in every later Hotwick. Never make the fixtures again: if a test here
//! fails, an encoder has changed, and players would have to download whole files.
//!
//! `version-1.patch` turns `old.txt` into one file of these, each holding that text: gzip from zlib
//! 1.2.13 at levels 1, 4, 6 and 9 and with `Z_FILTERED` and `Z_RLE`; a PNG from zlib; AssetBundles
//! from liblz4 and from both eras of the LZMA SDK's search; and stored textures at each effort.
//! `version-1-corrected.patch` makes streams that the models do not match exactly, and
//! `version-1-large.patch` makes enough new text to need an LZMA section. The others shuffle
//! the text's lines, raise two of its columns, and repeat new bytes a mebibyte later.

use crate::samples::{gradients, noise, picture, round_trip};
use hotwick_delta::apply;
use hotwick_delta::pixels::{self, Effort};

const OLD: &[u8] = include_bytes!("../fixtures/old.txt");

#[test]
fn a_version_1_patch_applies_and_the_usual_encoders_are_matched_exactly() {
    let new = apply(OLD, include_bytes!("../fixtures/version-1.patch")).unwrap();
    assert_eq!(new.len(), 155_692);
    assert!(round_trip(OLD, &new) < 450);
}

#[test]
fn a_version_1_patch_with_an_lzma_section_applies() {
    let new = apply(OLD, include_bytes!("../fixtures/version-1-large.patch")).unwrap();
    let lines = (0..60_000).map(|line| format!("line {}\n", line % 700));
    assert!(new == lines.collect::<String>().repeat(2).as_bytes());
}

#[test]
fn a_version_1_patch_with_corrections_applies() {
    let new = apply(OLD, include_bytes!("../fixtures/version-1-corrected.patch")).unwrap();
    assert_eq!(new.len(), 43_735);
}

#[test]
fn textures_are_stored_as_they_always_were() {
    let (mut hasher, mut layouts) = (blake3::Hasher::new(), std::collections::BTreeSet::new());
    let pictures = [1, 3, 0xff].map(|mask| picture(1, 64, 64, mask));
    let speckle = noise(1, 64 * 64)
        .iter()
        .flat_map(|byte| [byte & 1; 4])
        .collect();
    let grain = noise(2, 64 * 64 * 4).into_iter().enumerate();
    let cloud = grain
        .map(|(at, grain)| (at / 256 + at / 4 % 64) as u8 + grain % 16)
        .collect();
    for rgba in pictures
        .into_iter()
        .chain([speckle, cloud])
        .chain(gradients())
    {
        let stored = pixels::encode(64, &rgba, Effort::Quick).unwrap();
        layouts.insert(stored[7]);
        hasher.update(&stored);
    }
    assert_eq!(layouts.len(), 7, "{layouts:?}");
    assert_eq!(&hasher.finalize().to_hex()[..16], "47bac70c93f1c669");
}

#[test]
fn the_built_in_encoders_are_those_that_the_format_names() {
    assert_eq!(lz4::version(), 11_000);
    assert_eq!(zstd::zstd_safe::version_number(), 10_600);
}

#[test]
fn version_1_patches_of_lines_of_columns_and_of_a_far_repeat_apply() {
    let lines = include_bytes!("../fixtures/version-1-lines.patch");
    let columns = include_bytes!("../fixtures/version-1-columns.patch");
    let repeated = include_bytes!("../fixtures/version-1-repeated.patch");
    let sizes = [&lines[..], columns, repeated].map(|patch| apply(OLD, patch).unwrap().len());
    assert_eq!(sizes, [3 * OLD.len(), OLD.len(), 1_049_776]);
}
