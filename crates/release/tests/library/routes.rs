//! What an update downloads.

use crate::studio::{Studio, flip_a_byte, noise};
use hotwick_release::Error;
use hotwick_release::format::{Method, Object};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::fs;

const LEVEL: usize = 200_000;

/// A studio that has published an edit to one large file, and an install from before the edit.
fn one_edit_behind() -> Studio {
    let mut studio = Studio::new();
    for number in 0..40 {
        studio.set(&format!("small/{number}"), format!("{number}"));
    }
    studio.set("level", noise(0, LEVEL)).publish();
    studio.update("install");
    studio.edit("level", 5000).publish();
    studio
}

#[test]
fn publish_foretells_what_is_downloaded() {
    let mut studio = one_edit_behind();
    assert!(studio.update("install").downloaded < 1200);
    let published = (studio.edit("level", 9).set("added", noise(1, 40_000))).publish();
    assert_eq!(
        published.update_size,
        Some(studio.update("install").downloaded)
    );
    assert_eq!(published.install_size, studio.update("new").downloaded);
    let costs = published.costs.iter().map(|it| (&*it.source, it.patched));
    assert!(costs.eq([("added", false), ("level", true)]));
}

#[test]
fn files_are_matched_by_content() {
    let mut studio = Studio::new();
    let (a, b) = (noise(1, LEVEL), noise(2, LEVEL));
    studio.set("a_11ff.bundle", &*a).set("b_22ee.bundle", &*b);
    studio.set("renamed", noise(3, LEVEL)).publish();
    studio.update("install");

    studio.files.clear();
    studio.set(
        "x_33dd.bundle",
        [&b[..LEVEL / 2], b"new", &a[LEVEL / 2..]].concat(),
    );
    studio.set("y_44cc.bundle", [&a[..LEVEL / 2], &b[LEVEL / 2..]].concat());
    studio.set("other name", noise(3, LEVEL)).publish();
    assert!(studio.update("install").downloaded < 2000);

    studio
        .set("edited copy", noise(3, LEVEL))
        .edit("edited copy", 7)
        .publish();
    assert!(studio.update("install").downloaded < 2000);
}

#[test]
fn a_player_far_behind_follows_the_patches() {
    let mut studio = one_edit_behind();
    for turn in 0..10 {
        studio
            .edit("level", turn * 1000)
            .set("rule", format!("{turn}"));
        studio.publish();
    }
    let update = studio.update("install");
    assert_eq!(update.release.number(), 12);
    assert!(update.downloaded < 10_000, "{}", update.downloaded);
}

#[test]
fn a_player_far_behind_skips_files_that_came_and_went() {
    let mut studio = one_edit_behind();
    for turn in 1..=3 {
        studio.set("advert", noise(turn, LEVEL)).edit("level", turn);
        studio.publish();
    }
    let downloaded = studio.update("install").downloaded as usize;
    assert!((LEVEL..LEVEL + 5000).contains(&downloaded), "{downloaded}");
}

#[test]
fn a_player_far_behind_takes_a_much_rewritten_file_whole() {
    let mut studio = one_edit_behind();
    for turn in 1..=5 {
        let map = [noise(9, LEVEL / 2), noise(turn, LEVEL / 2)].concat();
        studio.set("map", map).edit("level", turn).publish();
        if turn == 1 {
            studio.update("install");
        }
    }
    let downloaded = studio.update("install").downloaded as usize;
    assert!((LEVEL..LEVEL + 5000).contains(&downloaded), "{downloaded}");
}

#[test]
fn data_that_moves_out_of_a_replaced_file_is_found() {
    let mut studio = one_edit_behind();
    studio.update("install");
    let moved = [&studio.files["level"], &b"more"[..]].concat();
    studio
        .set("moved", moved)
        .set("level", noise(1, 40_000))
        .publish();
    assert!(studio.update("install").downloaded < 42_000);
}

#[test]
fn more_changes_than_one_patch_holds_are_all_patched() {
    let mut studio = Studio::new();
    let name = |number| format!("{number:05}");
    for number in 0..4200 {
        studio.set(&name(number), noise(number, 400));
    }
    studio.publish();
    studio.update("install");
    for number in 0..4200 {
        studio.edit(&name(number), 0);
    }
    assert!(studio.publish().costs.iter().all(|cost| cost.patched));
    assert_eq!(studio.last_step().recipes.len(), 2);
    assert!(studio.update("install").downloaded < 4200 * 150);
}

#[test]
fn a_large_patch_to_a_file_since_removed_is_skipped() {
    let mut studio = one_edit_behind();
    studio.set("event", noise(1, LEVEL)).publish();
    studio.update("install");
    let longer = [noise(1, LEVEL), noise(2, 4 * LEVEL)].concat();
    studio
        .set("event", longer)
        .set("small/1", "edited")
        .publish();
    studio.files.remove("event");
    studio.publish();
    studio.edit("level", 0).publish();
    assert!(studio.update("install").downloaded < 5000);
}

#[test]
fn a_file_added_and_then_edited_does_not_break_the_chain() {
    let mut studio = one_edit_behind();
    studio.set("added", noise(1, 40_000)).publish();
    studio.edit("added", 0).edit("level", 0).publish();
    assert!(studio.update("install").downloaded < 45_000);
}

#[test]
fn whatever_fails_in_a_short_cut_the_long_way_is_taken() {
    let patch = |studio: &Studio| {
        let recipe = &studio.last_step().recipes[0];
        assert_eq!(recipe.method, Method::Patch);
        studio.object("store", &recipe.object.hash)
    };
    let faults: [&dyn Fn(&Studio); 5] = [
        &|studio| flip_a_byte(&patch(studio)),
        &|studio| fs::remove_file(patch(studio)).unwrap(),
        &|studio| flip_a_byte(&studio.object("store", &studio.variant().routes[0].step.hash)),
        &|studio| flip_a_byte(&studio.object("install", &Object::of(&noise(0, LEVEL)).hash)),
        // A sound patch that makes other bytes, as an encoder that differs would.
        &|studio| {
            let input = |name: &str, bytes| {
                fs::write(studio.path(name), bytes).unwrap();
                let (name, path) = (name.to_owned(), studio.path(name));
                [hotwick_delta::Input { name, path }]
            };
            let mut other = noise(0, LEVEL);
            other[0] ^= 1;
            let (old, new) = (input("old", noise(0, LEVEL)), input("other", other));
            let mut patch = Vec::new();
            hotwick_delta::diff_files(&old, &new, &mut patch, &|_, _| {}).unwrap();
            let mut step = studio.last_step();
            step.recipes[0].object = studio.add_object(&patch);
            studio.alter(|it| it.routes[0].step = studio.add_object(&step.encode()));
        },
    ];
    for fault in faults {
        let studio = one_edit_behind();
        fault(&studio);
        assert!(studio.update("install").downloaded > LEVEL as u64);
    }

    let studio = one_edit_behind();
    flip_a_byte(&studio.object("store", &studio.last_step().manifest_patch.hash));
    let downloaded = studio.update("install").downloaded;
    assert!((studio.variant().packed_manifest.size..5000).contains(&downloaded));
}

#[test]
fn an_unchanged_file_is_opened_neither_here_nor_in_the_store() {
    let mut studio = one_edit_behind();
    studio.update("install");
    let manifest = studio.manifest();
    let pack = manifest.packs[&manifest.find("small/1").unwrap().pack];
    let watch =
        hotwick_release::watch_disk(&studio.object("store", &pack.object.hash), |action, _| {
            assert_eq!(action, "find");
            Ok(())
        });
    let files = studio.edit("level", 1).new_files();
    for file in files.iter().filter(|file| file.name != "level") {
        fs::remove_file(&file.path).unwrap();
    }
    assert_eq!(studio.try_publish(files, false).unwrap().number, 3);
    drop(watch);
    studio.update("install");
}

#[test]
fn small_files_share_packs_and_new_installs_shed_unused_bytes() {
    let mut studio = Studio::new();
    for number in 0..500 {
        studio.set(&format!("{number:03}"), noise(number, 2000));
    }
    studio.publish();
    assert_eq!(studio.manifest().packs.len(), 4);
    studio.files.retain(|name, _| name.ends_with('0'));
    studio.publish();
    assert!(studio.update("install").downloaded < 50 * 2000 + 5000);
}

#[test]
fn a_file_that_changes_meanwhile_stops_the_publish() {
    for bytes in ["othe", "longer", ""] {
        let mut studio = Studio::new();
        let files = studio.set("rule", "rule").new_files();
        fs::write(&files[0].path, bytes).unwrap();
        let error = studio.try_publish(files, false).unwrap_err().to_string();
        assert!(error.contains("rule: it changed while"), "{error}");
        assert!(!studio.path("store/channels/stable").exists());
    }
}

#[test]
fn server_code_and_bad_names_are_not_published() {
    let long = "n".repeat(1025);
    for name in [
        "server/secret.lua",
        "../out",
        "/root",
        "c:x",
        "a\\b",
        "a//b",
        &long,
    ] {
        let mut studio = Studio::new();
        let files = studio.set(name, "x").new_files();
        let error = studio.try_publish(files, false).unwrap_err();
        assert!(matches!(
            error,
            Error::Refused { .. } | Error::BadName { .. }
        ));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Few names and few contents, so that files are swapped, copied, emptied and brought back.
    #[test]
    fn any_history_can_be_followed_from_anywhere(
        history in prop::collection::vec(
            (prop::collection::vec((0..5, 0..4_usize, 0..3_usize), 1..4), any::<bool>()),
            2..8,
        ),
    ) {
        let mut studio = Studio::new();
        studio.set("anchor", noise(9, 40_000)).publish();
        studio.update("seldom");
        studio.update("sometimes");
        for (changes, updates) in history {
            for (name, kind, edit) in changes {
                let (name, size) = (format!("f{name}"), [0, 0, 3000, 40_000][kind]);
                match kind {
                    0 => drop(studio.files.remove(&name)),
                    1 => drop(studio.set(&name, "")),
                    _ => drop(studio.set(&name, noise(kind, size)).edit(&name, edit)),
                }
            }
            studio.publish();
            if updates {
                studio.update("sometimes");
            }
        }
        for install in ["sometimes", "seldom", "new"] {
            studio.update(install);
        }
    }
}
