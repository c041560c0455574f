//! What a running game relies on.

use crate::studio::{Studio, contents, flip_a_byte, noise};
use hotwick_release::{Error, Release, Update, Updater};
use std::sync::Mutex;
use std::{fs, io, thread};

#[test]
fn the_players_types_cross_threads() {
    fn shared<T: Send + Sync + 'static>(value: T) -> T {
        thread::spawn(|| value).join().unwrap()
    }
    let mut studio = Studio::new();
    studio.set("game", "{}").publish();
    let updater: Updater = shared(studio.updater("install"));
    let update: Update = shared(updater.update(&|_, _| {}).unwrap());
    assert_eq!(shared(update.release).number(), 1);
}

#[test]
fn what_is_installed_is_known_without_the_store() {
    let mut studio = Studio::new();
    assert!(studio.updater("install").installed().unwrap().is_none());
    studio.compatibility = 7;
    studio.set("res/2,1,1", "wing").set("empty", "").publish();
    studio.update("install");
    fs::remove_dir_all(studio.path("store")).unwrap();

    let release = studio.updater("install").installed().unwrap().unwrap();
    assert!(release.is_game());
    assert_eq!((release.number(), release.compatibility()), (1, 7));
    assert_eq!(contents(&release), studio.files);
    assert_eq!(
        release.hash("res/2,1,1"),
        Some(blake3::hash(b"wing").into())
    );
    assert_eq!(release.hash("res/2,1,2"), None);
    let absent = release.read("res/2,1,2").unwrap_err();
    assert_eq!(absent.kind(), io::ErrorKind::NotFound);

    let stranger = Updater::new("", &studio.path("install"), Studio::new().key.public());
    assert!(stranger.installed().unwrap().is_none());
}

#[test]
fn a_held_release_outlives_later_updates_and_is_then_cleaned_up() {
    let mut studio = Studio::new();
    studio.set("shared", "same").set("rule", "0").publish();
    let (held, held_files) = (studio.update("install").release, studio.files.clone());
    let object = |studio: &Studio, bytes: &str| {
        studio.object("install", blake3::hash(bytes.as_bytes()).as_bytes())
    };
    for rule in ["1", "2", "3"] {
        studio.set("rule", rule).publish();
        studio.update("install");
    }
    assert_eq!(contents(&held), held_files);
    // The release before the installed one stays, to go back to.
    assert!(!object(&studio, "1").exists() && object(&studio, "2").exists());

    let clone = held.clone();
    drop(held);
    studio.update("install");
    assert_eq!(contents(&clone), held_files);
    drop(clone);
    assert!(!studio.update("install").changed);
    assert!(!object(&studio, "0").exists());
    assert_eq!(
        fs::read_dir(studio.path("install/manifests"))
            .unwrap()
            .count(),
        2
    );
}

#[test]
fn a_release_opened_during_updates_is_always_whole() {
    let mut studio = Studio::new();
    studio.set("a", "0").set("b", "0!").publish();
    studio.update("install");
    let reader = studio.updater("install");
    thread::scope(|scope| {
        let updates = scope.spawn(|| {
            for turn in 1..12 {
                studio
                    .set("a", format!("{turn}"))
                    .set("b", format!("{turn}!"));
                studio.publish();
                studio.update("install");
            }
        });
        while !updates.is_finished() {
            let files = contents(&reader.installed().unwrap().unwrap());
            assert_eq!(files["b"], [&files["a"], &b"!"[..]].concat());
        }
    });
}

#[test]
fn a_poll_reports_a_change_once_even_if_another_updater_made_it() {
    let mut studio = Studio::new();
    studio.set("rule", "0").publish();
    let updater = studio.updater("install");
    let poll = || updater.update(&|_, _| {}).unwrap().changed;
    assert_eq!([poll(), poll()], [true, false]);
    studio.set("rule", "1").publish();
    studio.update("install");
    assert_eq!([poll(), poll()], [true, false]);
}

#[test]
fn a_restart_is_needed_across_any_marked_release() {
    let mut studio = Studio::new();
    let mut releases: Vec<Release> = Vec::new();
    for (turn, restart) in [true, false, true, false, false].into_iter().enumerate() {
        studio.set("rule", format!("{turn}"));
        studio.compatibility = u32::from(turn == 4);
        studio.try_publish(studio.new_files(), restart).unwrap();
        releases.push(studio.update("install").release);
    }
    let needs = |from: usize, to: usize| releases[to].needs_restart_from(&releases[from]);
    assert!(!needs(0, 0) && !needs(0, 1) && !needs(2, 3));
    assert!(needs(1, 2) && needs(0, 3) && needs(1, 3));
    assert!(needs(3, 4), "the compatibility number differs");
}

#[test]
fn a_forgotten_restart_can_be_published_alone_once() {
    let mut studio = Studio::new();
    studio.set("rule", "0").publish();
    let running = studio.update("install").release;
    let restart = || {
        studio
            .try_publish(studio.new_files(), true)
            .unwrap()
            .changed
    };
    assert_eq!([restart(), restart()], [true, false]);
    assert!(
        studio
            .update("install")
            .release
            .needs_restart_from(&running)
    );
}

#[test]
fn a_damaged_file_is_refused_and_fetched_again() {
    let mut studio = Studio::new();
    for (seed, name) in ["altered", "deleted", "good"].into_iter().enumerate() {
        studio.set(name, noise(seed, 50_000));
    }
    studio.publish();
    let release = studio.update("install").release;
    let path = |name| studio.object("install", &release.hash(name).unwrap());
    flip_a_byte(&path("altered"));
    fs::remove_file(path("deleted")).unwrap();
    for name in ["altered", "deleted"] {
        let error = release.read(name).unwrap_err().to_string();
        assert!(error.starts_with(&format!("{name} is damaged")), "{error}");
    }

    let update = studio.update("install");
    assert!(!update.changed && (100_000..101_000).contains(&update.downloaded));
    assert_eq!(contents(&release), studio.files);
    assert!(studio.update("install").downloaded < 1000);
}

#[test]
fn a_damaged_file_of_an_older_held_release_is_fetched_again() {
    let mut studio = Studio::new();
    studio.set("rule", "old").publish();
    let held = studio.update("install").release;
    studio.set("rule", "new").publish();
    studio.update("install");
    flip_a_byte(&studio.object("install", &held.hash("rule").unwrap()));
    held.read("rule").unwrap_err();
    studio.update("install");
    assert_eq!(held.read("rule").unwrap(), b"old");
}

#[test]
fn damaged_bookkeeping_is_rebuilt_without_downloading_the_files() {
    let mut studio = Studio::new();
    studio.set("level", noise(0, 50_000)).publish();
    studio.update("install");
    let manifest = format!("manifests/{}", hex::encode(studio.variant().manifest.hash));
    for name in ["hotwick.state", &manifest] {
        flip_a_byte(&studio.path("install").join(name));
        let error = studio.updater("install").installed().unwrap_err();
        assert!(matches!(error, Error::Damaged(_)), "{error}");
        assert!(studio.update("install").downloaded < 1000);
        assert!(studio.updater("install").installed().unwrap().is_some());
    }
}

#[test]
fn progress_ends_at_the_bytes_of_the_files() {
    let mut studio = Studio::new();
    studio.set("level", noise(0, 500_000)).publish();
    let seen = Mutex::new(Vec::new());
    let record = |done, total| seen.lock().unwrap().push((done, total));
    studio.updater("install").update(&record).unwrap();
    let (seen, total) = (seen.into_inner().unwrap(), studio.manifest().packed_size());
    assert!(seen.is_sorted() && seen[0].0 < total);
    assert_eq!(seen.last(), Some(&(total, total)));
}
