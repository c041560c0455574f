//! The stored documents: they keep their bytes, leave room to grow, and survive any input.

use crate::studio::{Studio, noise};
use hotwick_release::format::*;
use hotwick_release::{Error, PublicKey};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::BTreeMap;

fn object(byte: u8, size: u64) -> Object {
    let hash = [byte; 32];
    Object { hash, size }
}

fn route() -> Route {
    let step = object(3, 4);
    Route {
        from: 1,
        step,
        size: 60,
    }
}

fn pointer() -> Pointer {
    Pointer {
        game: "g".into(),
        channel: "c".into(),
        sequence: 300,
        release: offer(2),
        rollout: Some(Rollout {
            share: 50,
            release: offer(3),
        }),
        expiry: Some(Expiry {
            at: 100,
            lifetime: 10,
        }),
    }
}

fn offer(number: u8) -> Offer {
    Offer {
        number: number.into(),
        engine: Version([1, 2, 3]),
        record: object(number, 9),
    }
}

fn record() -> Record {
    Record {
        number: 2,
        engine: Version([1, 2, 3]),
        fallback: 1,
        previous: Some(object(7, 9)),
        copy_of: Some(("b".into(), 4)),
        variants: vec![Variant {
            platform: "p".into(),
            manifest: object(1, 9),
            packed_manifest: object(2, 8),
            packs_size: 70,
            routes: vec![route()],
        }],
    }
}

fn step() -> Step {
    Step {
        from: [1; 8],
        manifest_patch: object(2, 5),
        routes: vec![route()],
        recipes: vec![Recipe {
            method: Method::Patch,
            object: object(4, 6),
            old_count: 2,
            old: vec![(1, [5; 8])],
            new: vec![([6; 8], 7)],
        }],
    }
}

fn manifest(names: &[&str]) -> Vec<u8> {
    let head = Head {
        number: 2,
        is_game: false,
        compatibility: 3,
        era: 1,
    };
    let pack = Pack {
        object: object(1, 9),
        unpacked_size: 20,
    };
    let entries = names.iter().map(|name| Entry {
        name,
        hash: &[2; 32],
        size: 5,
        pack: 7,
        offset: 15,
        tag: "hd",
    });
    Manifest::encode(head, &BTreeMap::from([(7, pack)]), entries)
}

/// These bytes are worked out from `docs/store-format.md`. Stores hold them for ever.
#[test]
fn version_1_keeps_its_bytes() {
    let route: &[u8] = &[&[1][..], &[3; 32], &[4, 60]].concat();
    let bytes: [&[u8]; 5] = [
        b"HWPT\x01\x01\x06\x01g\x01c\xac\x02\x03\x25\x02\x01\x02\x03",
        &[2; 32],
        &[9, 4, 38, 50, 3, 1, 2, 3],
        &[3; 32],
        &[9, 5, 2, 100, 10],
    ];
    assert_eq!(pointer().encode(), bytes.concat());
    assert_eq!(Pointer::decode(&bytes.concat()), Ok(pointer()));

    let bytes: [&[u8]; 9] = [
        b"HWRL\x01\x01\x05\x02\x01\x02\x03\x01\x02\x21",
        &[7; 32],
        &[9, 3, 105, 1, b'p'],
        &[1; 32],
        &[9],
        &[2; 32],
        &[8, 70, 1],
        route,
        &[4, 3, 1, b'b', 4],
    ];
    assert_eq!(record().encode(), bytes.concat());
    assert_eq!(Record::decode(&bytes.concat()), Ok(record()));

    let bytes: [&[u8]; 12] = [
        b"HWST\x01\x01\x29",
        &[1; 8],
        &[2; 32],
        &[5, 3, 35],
        route,
        &[5, 55, 1],
        &[4; 32],
        &[6, 2, 1, 1],
        &[5; 8],
        &[1],
        &[6; 8],
        &[7],
    ];
    assert_eq!(step().encode(), bytes.concat());
    assert_eq!(Step::decode(&bytes.concat()), Ok(step()));

    let bytes: [&[u8]; 5] = [
        b"HWMF\x01\x01\x04\x02\x00\x03\x01\x03\x23\x07",
        &[1; 32],
        b"\x09\x14\x05\x29\x01a",
        &[2; 32],
        b"\x05\x07\x0f\x02hd\x00",
    ];
    assert_eq!(manifest(&["a"]), bytes.concat());
    let decoded = Manifest::decode(bytes.concat()).unwrap();
    assert_eq!(decoded.find("a").map(|entry| entry.offset), Some(15));
}

#[test]
fn later_fields_are_skipped_or_ask_for_a_newer_engine() {
    let with = |field: &[u8]| Pointer::decode(&[&pointer().encode(), field].concat());
    assert_eq!(with(&[100, 2, 0, 0]), Ok(pointer()));
    assert_eq!(with(&[101, 2, 0, 0]), Err(FormatError::TooNew));
    assert_eq!(Step::decode(b"HWST\x02"), Err(FormatError::TooNew));
}

#[test]
fn a_manifest_past_the_limits_is_refused() {
    let (mut pointer, mut record) = (pointer(), record());
    record.variants[0].manifest.size = MAX_MANIFEST + 1;
    assert_eq!(Record::decode(&record.encode()), Err(FormatError::TooNew));
    pointer.release.record.size = MAX_RECORD + 1;
    assert_eq!(Pointer::decode(&pointer.encode()), Err(FormatError::TooNew));
    assert!(Manifest::decode(manifest(&["b", "a"])).is_err());
    assert!(Manifest::decode(manifest(&["a", "a"])).is_err());

    let mut studio = Studio::new();
    let mut file = studio.set("a", "a").new_files().remove(0);
    (file.name, file.source, file.path) = Default::default();
    let error = studio
        .try_publish(vec![file; MAX_FILES + 1], false)
        .unwrap_err();
    assert!(
        error.to_string().contains("at most 1000000 files"),
        "{error}"
    );
}

#[test]
fn a_signed_name_that_leaves_the_install_is_refused() {
    let mut studio = Studio::new();
    studio.set("a", "a").publish();
    for name in [
        "../a",
        "b/../../a",
        "/a",
        "..\\a",
        "c:a",
        ".. /a",
        "a/",
        "a\0",
    ] {
        let bytes = manifest(&[name]);
        studio.alter(|variant| {
            variant.manifest = Object::of(&bytes);
            variant.packed_manifest = studio.add_object(&zstd::encode_all(&*bytes, 1).unwrap());
        });
        let error = studio.updater("install").update(&|_, _| {}).unwrap_err();
        assert!(matches!(error, Error::Damaged(_)), "{name}: {error}");
    }
}

#[test]
fn any_change_to_a_signed_pointer_is_noticed() {
    let key = Studio::new().key;
    let file = pointer().sign(&key);
    let believed =
        |file: &[u8]| Signed::decode(file).is_ok_and(|it| it.verify(&key.public()).is_some());
    assert!(believed(&file));
    for place in 0..file.len() {
        let mut altered = file.clone();
        altered[place] ^= 1;
        assert!(!believed(&altered) && !believed(&file[..place]), "{place}");
    }
}

#[test]
fn a_private_key_is_found_anywhere_in_a_file_however_it_was_saved() {
    let mut studio = Studio::new();
    let key = std::fs::read(studio.path("key")).unwrap();
    let each =
        |letter: fn(u8) -> Vec<u8>| key.trim_ascii().iter().copied().flat_map(letter).collect();
    let encodings: [Vec<u8>; 4] = [
        key.clone(),
        each(|letter| vec![letter, 0]),
        each(|letter| vec![0, letter]),
        each(|letter| vec![letter, 0, 0, 0]),
    ];
    let places = [0, 9, (256 << 10) - 40, (256 << 10) - 300, 600_000];
    for (key, before) in encodings.iter().flat_map(|key| places.map(|it| (key, it))) {
        let files = (studio.set("res/1,1,1", [noise(0, before), key.clone()].concat())).new_files();
        let error = studio.try_publish(files, false).unwrap_err().to_string();
        assert!(
            error.contains("res/1,1,1: it holds a private key"),
            "{error}"
        );
    }
    assert!(!studio.path("store/objects").exists());
    let public = studio.key.public().to_string();
    assert_eq!(public.parse::<PublicKey>().unwrap(), studio.key.public());
    let about_keys = format!("keys start with hotwick-private-1: or look like {public}");
    assert!(studio.set("res/1,1,1", about_keys).publish().changed);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_altered_document_is_refused_or_is_sound(
        which in 0..4_usize,
        changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
        cut in prop::option::weighted(0.2, any::<prop::sample::Index>()),
    ) {
        let mut bytes = [pointer().encode(), record().encode(), step().encode(), manifest(&["a/b", "c"])][which].clone();
        for (place, byte) in changes {
            *place.get_mut(&mut bytes) = byte;
        }
        bytes.truncate(cut.map_or(bytes.len(), |cut| cut.index(bytes.len())));
        if let Ok(pointer) = Pointer::decode(&bytes) {
            prop_assert_eq!(Pointer::decode(&pointer.encode()), Ok(pointer));
        }
        if let Ok(record) = Record::decode(&bytes) {
            prop_assert_eq!(Record::decode(&record.encode()), Ok(record));
        }
        if let Ok(step) = Step::decode(&bytes) {
            prop_assert_eq!(Step::decode(&step.encode()), Ok(step));
        }
        if let Ok(manifest) = Manifest::decode(bytes) {
            for entry in manifest.entries() {
                prop_assert_eq!(manifest.find(entry.name), Some(entry));
                prop_assert!(entry.offset + entry.size <= manifest.packs[&entry.pack].unpacked_size);
            }
        }
    }
}
