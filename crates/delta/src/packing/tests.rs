//! A patch's notes and an old file's streams may hold anything. These reach the codecs directly,
//! because random changes to a whole patch rarely get past its compressed sections.

use super::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn packings() -> impl Strategy<Value = Packing> {
    prop_oneof![
        Just(Packing::Deflate),
        (1..3000usize).prop_map(|block| Packing::Lz4 { block }),
        (0..225usize, 1..5000usize).prop_filter_map("shape", |(properties, dictionary)| {
            lzma::Shape::new(properties, dictionary).map(Packing::Lzma)
        }),
        (0..40usize, 1..=8usize)
            .prop_map(|(length, pixel)| Packing::Png(png::Rows { length, pixel })),
        (1..6usize).prop_map(|width| Packing::Pixels { width }),
    ]
}

/// The start of sound notes, so that the corrections after it are reached.
fn settings(packing: Packing, choice: u8) -> Vec<u8> {
    let deflate = [choice % 10, 1, 4 + choice % 3];
    match packing {
        Packing::Deflate => deflate.to_vec(),
        Packing::Lz4 { .. } => vec![choice % 13],
        Packing::Lzma(_) => vec![32, choice % 2, 1],
        Packing::Png(_) => [[0x78, 0x9c, 2, choice % 128, 100].as_slice(), &deflate].concat(),
        Packing::Pixels { .. } => vec![choice % 7, 1],
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_notes_pack_or_fail(
        packing in packings(),
        choice: u8,
        corrections in vec(prop_oneof![9 => 0..12u8, 1 => any::<u8>()], 0..40),
        plain in vec(0..3u8, 240),
    ) {
        for notes in [[settings(packing, choice), corrections.clone()].concat(), corrections] {
            let result = packing.pack(&notes, &mut &plain[..], plain.len(), &mut Vec::new());
            prop_assert!(matches!(result, Ok(()) | Err(Error::Damaged)));
        }
    }

    #[test]
    fn what_is_packed_unpacks_and_when_damaged_keeps_its_size(
        packing in packings(),
        choice: u8,
        plain in vec(0..3u8, 240),
        (at, flip) in (any::<usize>(), 1..=255u8),
    ) {
        let mut notes = settings(packing, choice);
        if let Packing::Lz4 { .. } = packing {
            notes.resize(1 + plain.len(), 0);
        }
        let (mut packed, mut unpacked) = (Vec::new(), Vec::new());
        if packing.pack(&notes, &mut &plain[..], plain.len(), &mut packed).is_err() {
            return Ok(());
        }
        packing.unpack(&mut &packed[..], plain.len(), &mut unpacked).unwrap();
        prop_assert_eq!(&unpacked, &plain);

        let at = at % packed.len();
        packed[at] ^= flip;
        unpacked.clear();
        if packing.unpack(&mut &packed[..], plain.len(), &mut unpacked).is_ok() {
            prop_assert_eq!(unpacked.len(), plain.len());
        }
    }
}
