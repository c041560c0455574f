//! Leaving a release that fails to boot.

use super::*;
use hotwick_release::format::Version;
use hotwick_release::{Boot, MAX_UNFINISHED_BOOTS};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Release 1 has booted well, and release 2 is installed. The files are those of release 1.
fn on_trial(is_game: bool) -> (Shop, Updater, Files) {
    let mut shop = Shop::new(is_game);
    let (updater, good) = (shop.updater("install"), shop.files.clone());
    shop.publish();
    shop.expect(&updater, &[]);
    boot(&updater).succeeded().unwrap();
    shop.publish_edit();
    shop.expect(&updater, &[]);
    (shop, updater, good)
}

fn boot(updater: &Updater) -> Boot {
    updater.begin_boot(&installed(updater)).unwrap()
}

/// Leaves on disk what a process that dies in the middle of a boot does.
fn crash(shop: &Shop, updater: &Updater) {
    let boot = boot(updater);
    let _watch = super::steps::kill_at(&shop.path("install"), 0);
    drop(boot);
}

#[test]
fn a_failed_release_is_left_for_the_last_good_one_and_not_tried_again() {
    for is_game in [true, false] {
        let (mut shop, updater, good) = on_trial(is_game);
        for _ in 3..=5 {
            shop.publish_edit();
            shop.expect(&updater, &[]);
        }
        assert!(files_of(&boot(&updater).failed().unwrap().unwrap()) == good);

        let later_run = shop.updater("install");
        let update = later_run.update(QUIET).unwrap();
        assert_eq!((update.status, update.offered), (Status::FailedToBoot, 5));
        assert!(files_of(&update.release) == good && update.downloaded < 1000);
        assert_eq!(check(&later_run).status(), Status::FailedToBoot);

        shop.publish_edit();
        assert!(shop.expect(&later_run, &[]) < 2 * SMALL);
        assert!(files_of(&boot(&later_run).failed().unwrap().unwrap()) == good);
    }
}

#[test]
fn a_player_who_quits_early_is_not_rolled_back() {
    let (_shop, updater, _) = on_trial(true);
    for _ in 0..2 * MAX_UNFINISHED_BOOTS {
        drop(boot(&updater));
    }
    let at_once: Vec<_> = (0..2 * MAX_UNFINISHED_BOOTS)
        .map(|_| boot(&updater))
        .collect();
    assert_eq!(installed(&updater).number(), 2);
    drop(at_once);
    assert_eq!(installed(&updater).number(), 2);
}

#[test]
fn crashes_and_panics_during_boot_count() {
    let (shop, updater, good) = on_trial(true);
    for _ in 0..MAX_UNFINISHED_BOOTS {
        assert_eq!(installed(&updater).number(), 2);
        crash(&shop, &updater);
    }
    assert!(files_of(&installed(&shop.updater("install"))) == good);
    assert_eq!(check(&updater).status(), Status::FailedToBoot);

    let (_shop, updater, good) = on_trial(true);
    let panicked = catch_unwind(AssertUnwindSafe(|| {
        let _boot = boot(&updater);
        panic!("in the game's start");
    }));
    assert!(panicked.is_err() && files_of(&installed(&updater)) == good);
}

#[test]
fn a_release_that_has_booted_stays_and_frees_the_one_before() {
    let (shop, updater, good) = on_trial(true);
    crash(&shop, &updater);
    boot(&updater).succeeded().unwrap();
    (0..MAX_UNFINISHED_BOOTS).for_each(|_| crash(&shop, &updater));
    assert!(boot(&updater).failed().unwrap().is_none());
    shop.expect(&updater, &[]);
    let old_level = shop.object("install", blake3::hash(&good["level"]).as_bytes());
    assert!(!old_level.exists());
}

#[test]
fn with_no_good_release_the_one_before_is_tried_and_the_only_one_stays() {
    for mut shop in Shop::both() {
        let updater = shop.updater("install");
        shop.publish();
        shop.expect(&updater, &[]);
        assert!(boot(&updater).failed().unwrap().is_none());
        assert_eq!(check(&updater).status(), Status::UpToDate);
        shop.publish_edit();
        shop.expect(&updater, &[]);
        assert_eq!(boot(&updater).failed().unwrap().unwrap().number(), 1);
    }
}

#[test]
fn a_release_is_not_blamed_for_a_damaged_file() {
    let (shop, updater, _) = on_trial(true);
    let (release, booting) = (installed(&updater), boot(&updater));
    fs::remove_file(release.path("level").unwrap()).unwrap();
    release.read("level").unwrap_err();
    assert!(booting.failed().unwrap().is_none());
    shop.expect(&updater, &[]);
}

#[test]
fn another_engine_or_a_repair_tries_a_failed_release_again() {
    let (shop, updater, _) = on_trial(false);
    boot(&updater).failed().unwrap();
    assert_eq!(updater.repair(QUIET).unwrap().release.number(), 2);
    assert_eq!(boot(&updater).failed().unwrap().unwrap().number(), 1);
    shop.expect(&updater.engine(Version([99, 0, 0])), &[]);
}
