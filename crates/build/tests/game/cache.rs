//! Builds are incremental, and nothing about the cache changes their result.

use crate::support::*;
use hotwick_assets::Content;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const DATA: &str = "res/1/1/1.txt";

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                files(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

fn modified(path: &Path) -> SystemTime {
    path.metadata().unwrap().modified().unwrap()
}

fn set_modified(path: &Path, time: SystemTime) {
    File::options()
        .write(true)
        .open(path)
        .unwrap()
        .set_modified(time)
        .unwrap();
}

/// Waits until the files written so far are old enough for their stamps to be trusted.
fn settle() {
    std::thread::sleep(Duration::from_millis(2200));
}

#[test]
fn quick_edits_of_the_same_size_and_time_are_seen() {
    let game = Game::new();
    let time = SystemTime::now();
    for digit in b'0'..=b'9' {
        game.write(DATA, [digit]);
        set_modified(&game.path(DATA), time);
        assert_eq!(payload(&game.build(), "res/1,1,1"), [digit]);
    }
}

#[test]
fn a_settled_game_writes_nothing_and_still_sees_a_backdated_edit() {
    let game = Game::new();
    game.write(DATA, "old");
    settle();
    let first = game.build();
    let index = game.path(".hotwick/cache/index");
    set_modified(&index, SystemTime::UNIX_EPOCH);
    assert_eq!(hashes(&game.build()), hashes(&first));
    assert_eq!(modified(&index), SystemTime::UNIX_EPOCH);

    let before = modified(&game.path(DATA));
    game.write(DATA, "new");
    // Only Unix records a change that leaves both size and time as they were.
    let earlier = Duration::from_secs(if cfg!(unix) { 0 } else { 60 });
    set_modified(&game.path(DATA), before - earlier);
    settle();
    assert_eq!(payload(&game.build(), "res/1,1,1"), b"new");
}

#[test]
fn an_edit_during_a_build_is_seen_by_the_next() {
    let game = Game::new();
    game.write(DATA, "old");
    settle();
    let edit = |done, total| {
        if done == total {
            game.write(DATA, "new");
        }
    };
    let during = hotwick_build::build(game.root(), &edit).unwrap();
    assert_eq!(payload(&during, "res/1,1,1"), b"old");
    assert_eq!(payload(&game.build(), "res/1,1,1"), b"new");
}

#[test]
fn a_moved_file_resolves_its_references_from_its_new_folder() {
    let game = Game::new();
    game.write("res/1/1/1.prefab", "sprite.image = 'a.png'");
    game.write("res/1/1/a.png", png(1, 1));
    game.build();
    game.rename("res/1/1", "res/1/2");
    assert_eq!(dependencies(&game.build(), "res/1,2,1"), ["res/1/2/a.png"]);
}

#[test]
fn held_builds_stay_readable_and_dropped_ones_are_swept() {
    let game = Game::new();
    game.write(".hotwick/api/hotwick.lua", "kept");
    game.write(DATA, "first");
    let first = game.build();
    let count = || files(&game.path(".hotwick")).len();
    let at_first = count();
    for round in 0..20 {
        game.write(DATA, round.to_string());
        game.build();
    }
    assert_eq!(payload(&first, "res/1,1,1"), b"first");
    assert_eq!(count(), at_first + 2, "one more bundle and one more lease");
    drop(first);
    game.build();
    assert_eq!(count(), at_first);
    assert_eq!(
        fs::read(game.path(".hotwick/api/hotwick.lua")).unwrap(),
        b"kept"
    );
    assert_eq!(fs::read(game.path(".hotwick/.gitignore")).unwrap(), b"*\n");
}

#[test]
fn any_damage_to_the_cache_is_repaired() {
    let game = Game::new();
    game.write(DATA, "data");
    settle();
    let clean = hashes(&game.build());
    let harms: [fn(&Path); 4] = [
        |path| fs::remove_file(path).unwrap(),
        |path| fs::write(path, "").unwrap(),
        |path| fs::write(path, vec![7; fs::read(path).unwrap().len()]).unwrap(),
        |path| fs::write(path, [fs::read(path).unwrap(), vec![0]].concat()).unwrap(),
    ];
    for path in files(&game.path(".hotwick/cache")) {
        for harm in harms {
            harm(&path);
            let build = game.build();
            assert_eq!(hashes(&build), clean);
            assert!(
                names(&build).iter().all(|name| build.read(name).is_ok()),
                "{path:?}"
            );
        }
    }
}

#[test]
fn a_bundle_that_rots_unseen_is_refused_then_rebuilt() {
    let game = Game::new();
    let build = game.build();
    let path = build.path(build.bundles().next().unwrap());
    let time = modified(&path);
    fs::write(&path, vec![0; fs::read(&path).unwrap().len()]).unwrap();
    set_modified(&path, time);
    assert!(
        build
            .read("game")
            .unwrap_err()
            .to_string()
            .contains("damaged")
    );
    game.build();
    build.read("game").unwrap();
}

#[test]
fn builds_of_one_folder_may_overlap() {
    let game = Game::new();
    let edit_and_build = |thread| {
        for round in 0..10 {
            let text = format!("{thread} {round}");
            game.write(&format!("res/1/1/{thread}.txt"), &text);
            let build = game.build();
            assert_eq!(
                payload(&build, &format!("res/1,1,{thread}")),
                text.as_bytes()
            );
            assert!(names(&build).iter().all(|name| build.read(name).is_ok()));
        }
    };
    std::thread::scope(|scope| {
        for thread in 0..4 {
            scope.spawn(move || edit_and_build(thread));
        }
    });
}
