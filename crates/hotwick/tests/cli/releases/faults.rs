//! Whatever the network, the store or the disk does, an install is one whole release.

use super::server::{Fault, Server};
use super::*;
use crate::support::assert_has;
use hotwick_release::{PublicKey, Updater};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Instant;

/// The requests of an update between [`two_releases`]: the pointer, the record, the step, the
/// manifest or its patch, the patch to `level.bin`, and the pack of `added.bin`.
pub const REQUESTS: usize = 6;
/// Shortens the waits for a server, and with them the pauses between tries.
pub const IMPATIENT: &str = "--timeout 0.5";

/// A hosted store with two releases, and beside it `earlier`, a store with only the first.
pub fn two_releases() -> (Folder, Server) {
    let folder = studio();
    folder.ok(PUBLISH);
    folder.ok("publish --files data --to earlier --key key");
    edit_level(&folder, 0);
    folder.write("data/added.bin", noise(2, 50_000));
    folder.ok(PUBLISH);
    let server = Server::start(folder.path("store"));
    (folder, server)
}

pub fn install_earlier(folder: &Folder) -> Option<BTreeMap<String, Vec<u8>>> {
    Some(installed_files(&folder.json(&update_command("earlier"))))
}

pub fn now_installed(folder: &Folder) -> Option<BTreeMap<String, Vec<u8>>> {
    let key = PublicKey::read(&folder.path("key.pub")).unwrap();
    let updater = Updater::new("unused", &folder.path("install"), key);
    Some(files(&updater.installed().unwrap()?.folder().unwrap()))
}

#[test]
fn a_network_that_goes_bad_leaves_the_old_release_and_the_next_run_finishes() {
    let (folder, server) = two_releases();
    let url = format!("{} {IMPATIENT}", server.url);
    for fault in [Fault::LoginPage, Fault::Altered, Fault::Status(502)] {
        for first in 0..REQUESTS {
            let old = install_earlier(&folder);
            server.spoil(first..usize::MAX, &fault);
            let error = folder.fails(&update_command(&url));
            assert_has(&error, &[&server.url]);
            if let (Fault::LoginPage, 0) = (&fault, first) {
                assert_has(&error, &["sign in to the network"]);
            }
            assert!(now_installed(&folder) == old);
            server.behave();
            assert!(downloaded(&update(&folder, &server.url)) < 55_000);
            fs::remove_dir_all(folder.path("install")).unwrap();
        }
    }
}

#[test]
fn one_dropped_connection_costs_neither_the_update_nor_its_patches() {
    let (folder, server) = two_releases();
    for turn in 0..REQUESTS {
        install_earlier(&folder);
        server.spoil(turn..turn + 1, &Fault::CutShort);
        assert!(downloaded(&update(&folder, &server.url)) < 55_000);
        assert_eq!(server.take_log().len(), REQUESTS + 1);
        fs::remove_dir_all(folder.path("install")).unwrap();
    }
}

#[test]
fn an_update_killed_while_stalled_leaves_the_old_release_and_its_work() {
    let (folder, server) = two_releases();
    for (turn, requests_saved) in [0, 0, 0, 0, 1, 2].into_iter().enumerate() {
        let old = install_earlier(&folder);
        let (stalled, has_stalled) = mpsc::channel();
        server.spoil(turn..turn + 1, &Fault::Stall(stalled));
        let mut updater = folder
            .command(&update_command(&server.url))
            .spawn()
            .unwrap();
        has_stalled.recv().unwrap();
        assert!(now_installed(&folder) == old);
        updater.kill().unwrap();
        updater.wait().unwrap();
        assert!(now_installed(&folder) == old);

        server.behave();
        update(&folder, &server.url);
        assert_eq!(server.take_log().len(), REQUESTS - requests_saved);
        fs::remove_dir_all(folder.path("install")).unwrap();
    }
}

#[test]
fn two_hundred_kills_at_random_moments_break_no_install() {
    const KILLS: usize = 200;
    const KILLS_IN_A_ROW: usize = 3;
    let folder = studio();
    let releases = [0, 1, 2, 3].map(|turn| {
        edit_level(&folder, turn as usize);
        let _ = fs::remove_dir_all(folder.path("data/new"));
        for seed in 0..12 {
            let name = format!("data/new/{}/{seed}", (seed + turn) % 3);
            folder.write(&name, noise(seed + 4 * turn, 6000 * seed as usize));
        }
        folder.ok(PUBLISH);
        (
            folder.read("store/channels/stable"),
            Some(files(&folder.path("data"))),
        )
    });
    let server = Server::start(folder.path("store"));
    let command = update_command(&server.url);
    let mut moments = noise(4, 100 * KILLS).into_iter();
    let (mut kills, mut left_old, mut left_new) = (0, 0, 0);
    // How long an update takes, which each one that is not killed in time says again.
    let mut whole = std::time::Duration::from_secs(1);
    while kills < KILLS {
        let mut old = &None;
        for (pointer, new) in &releases {
            folder.write("store/channels/stable", pointer);
            for _ in 0..KILLS_IN_A_ROW {
                let moment = whole.mul_f64(f64::from(moments.next().unwrap()) / 200.0);
                let mut child = folder
                    .command(&command)
                    .stdout(Stdio::null())
                    .spawn()
                    .unwrap();
                let start = Instant::now();
                while start.elapsed() < moment && child.try_wait().unwrap().is_none() {
                    std::thread::sleep(std::time::Duration::from_micros(200));
                }
                child.kill().unwrap();
                let (status, now) = (child.wait().unwrap(), now_installed(&folder));
                assert!(now == *old || now == *new, "after {kills} kills");
                match status.success() {
                    true => whole = start.elapsed(),
                    false => kills += 1,
                }
                assert!(status.success() || cfg!(windows) || status.code().is_none());
                if now == *new {
                    left_new += 1;
                    break;
                }
                left_old += 1;
            }
            let start = Instant::now();
            assert!(Some(installed_files(&folder.json(&command))) == *new);
            whole = whole.max(start.elapsed());
            old = new;
        }
        fs::remove_dir_all(folder.path("install")).unwrap();
    }
    assert!(
        left_old > 0 && left_new > 0,
        "the kills missed the moment of change"
    );
}

#[test]
fn publishers_and_updaters_at_once_take_turns() {
    let folder = studio();
    let together = |commands: [String; 4]| {
        let start = |command: String| folder.command(&command).stdout(Stdio::null()).spawn();
        for child in commands.map(start) {
            assert!(child.unwrap().wait().unwrap().success());
        }
    };
    together([1, 2, 3, 4].map(|turn| {
        folder.write(&format!("v{turn}/level.bin"), noise(turn, 100_000));
        format!("publish --files v{turn} --to store --key key")
    }));
    assert_eq!(folder.json(PUBLISH)["release"], 5);
    together([(); 4].map(|()| update_command("store")));
    assert_eq!(update(&folder, "store")["changed"], false);
}

#[test]
fn a_publish_that_fails_leaves_the_channel_as_it_was() {
    let folder = studio();
    folder.ok(PUBLISH);
    let pointer = folder.read("store/channels/stable");
    // A file stands where each new object's folder would go.
    let folders = (0..=u8::MAX).map(|byte| folder.path(&format!("store/objects/{byte:02x}")));
    let blocks: Vec<_> = folders.filter(|path| !path.exists()).collect();
    blocks.iter().for_each(|path| fs::write(path, "").unwrap());
    edit_level(&folder, 0);
    assert_has(&folder.fails(PUBLISH), &["cannot create", "objects"]);
    assert_eq!(folder.read("store/channels/stable"), pointer);

    blocks
        .iter()
        .for_each(|path| fs::remove_file(path).unwrap());
    assert_eq!(folder.json(PUBLISH)["release"], 2);
    update(&folder, "store");
}

#[test]
fn a_folder_that_was_written_to_is_mended() {
    let folder = studio();
    folder.ok(PUBLISH);
    let spoil = |update: Value| {
        let path = Path::new(update["path"].as_str().unwrap());
        fs::remove_file(path.join("level.bin")).unwrap();
        fs::write(path.join("level.bin"), noise(7, 100_000)).unwrap();
        fs::remove_file(path.join(".empty")).unwrap();
        fs::write(path.join("stray"), "").unwrap();
    };
    spoil(update(&folder, "store"));
    spoil(update(&folder, "store"));
    spoil(update(&folder, "--repair store"));
    folder.write("data/added", "by the next release");
    folder.ok(PUBLISH);
    fs::remove_dir_all(update(&folder, "store")["path"].as_str().unwrap()).unwrap();
    update(&folder, "store");
}

#[test]
fn update_leaves_other_peoples_folders_alone() {
    let folder = studio();
    folder.ok(PUBLISH);
    folder.write("install/files/thesis/draft.txt", "mine");
    assert_has(
        &folder.fails(&update_command("store")),
        &["choose an empty folder"],
    );
    assert_eq!(files(&folder.path("install")).len(), 1);
}
