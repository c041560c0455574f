//! Whatever the network, the store or the disk does, an install is one whole release.

use super::server::{Fault, Server};
use super::*;
use crate::support::assert_has;
use hotwick_release::{PublicKey, Updater};
use std::process::Stdio;
use std::sync::mpsc;

/// The requests of an update between [`two_releases`]: the pointer, the record, the step, the manifest or
/// its patch, the patch to `level.bin`, and the pack of `added.bin`.
const REQUESTS: usize = 6;

/// A hosted store with two releases, and beside it `earlier`, a store with only the first.
fn two_releases() -> (Folder, Server) {
    let folder = studio();
    folder.ok(PUBLISH);
    folder.ok("publish --files data --to earlier --key key");
    edit_level(&folder, 0);
    folder.write("data/added.bin", noise(2, 50_000));
    folder.ok(PUBLISH);
    let server = Server::start(folder.path("store"));
    (folder, server)
}

fn install_earlier(folder: &Folder) -> BTreeMap<String, Vec<u8>> {
    installed_files(&folder.json(&update_command("earlier")))
}

fn now_installed(folder: &Folder) -> BTreeMap<String, Vec<u8>> {
    let key = PublicKey::read(&folder.path("key.pub")).unwrap();
    let updater = Updater::new("unused", &folder.path("install"), key);
    files(&updater.installed().unwrap().unwrap().folder().unwrap())
}

#[test]
fn a_spoilt_response_leaves_one_whole_release() {
    let (folder, server) = two_releases();
    for fault in [
        Fault::LoginPage,
        Fault::Altered,
        Fault::CutShort,
        Fault::Endless,
    ] {
        for request in 0..REQUESTS {
            let old = install_earlier(&folder);
            server.spoil(request, fault.clone());
            // Only the pointer, the record and a whole file have no other way to arrive.
            let is_fatal =
                matches!(fault, Fault::CutShort) || [0, 1, REQUESTS - 1].contains(&request);
            if is_fatal {
                assert_has(&folder.fails(&update_command(&server.url)), &[&server.url]);
                assert!(now_installed(&folder) == old);
            }
            update(&folder, &server.url);
            fs::remove_dir_all(folder.path("install")).unwrap();
        }
    }
}

#[test]
fn a_killed_update_leaves_the_old_release_and_the_next_finishes() {
    let (folder, server) = two_releases();
    for request in 0..REQUESTS {
        let old = install_earlier(&folder);
        let (stalled, has_stalled) = mpsc::channel();
        server.spoil(request, Fault::Stall(stalled));
        let mut updater = folder
            .command(&update_command(&server.url))
            .spawn()
            .unwrap();
        has_stalled.recv().unwrap();
        assert!(now_installed(&folder) == old);
        updater.kill().unwrap();
        updater.wait().unwrap();
        assert!(now_installed(&folder) == old);

        server.take_sent();
        update(&folder, &server.url);
        let requests_saved = request.saturating_sub(3);
        assert_eq!(server.take_sent().len(), REQUESTS - requests_saved);
        fs::remove_dir_all(folder.path("install")).unwrap();
    }
}

#[test]
fn a_pointer_must_be_this_keys_this_games_this_channels_and_the_latest() {
    let folder = studio();
    folder.ok(PUBLISH);
    let first = folder.read("store/channels/stable");
    edit_level(&folder, 0);
    folder.ok(PUBLISH);
    let good = installed_files(&update(&folder, "store"));
    let refused = |url: &str, words: &str| {
        assert_has(&folder.fails(&update_command(url)), &[words]);
        assert!(now_installed(&folder) == good);
    };

    folder.ok("keygen other");
    folder.ok("publish --files data --to forged --key other");
    refused("forged", "not signed by this key");
    folder.ok("publish --files data --to sequel --key key --name sequel");
    refused("sequel", "is for the game `sequel`, not `data`");
    let error = folder.fails("update sequel new --trust key.pub --name data");
    assert_has(&error, &["is for the game `sequel`"]);
    for place in [1, 2] {
        edit_level(&folder, place);
        folder.ok("publish --files data --to remade --key key");
        refused("remade", "older than what this install has seen");
    }

    folder.ok(&format!("{PUBLISH} --channel beta"));
    folder.write("store/channels/stable", folder.read("store/channels/beta"));
    refused("store", "is for the channel `beta`");
    folder.write("store/channels/stable", first);
    refused("store", "(sequence 1) is older");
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
        fs::write(path.join("level.bin"), noise(7, 100_000)).unwrap();
        fs::remove_file(path.join(".empty")).unwrap();
        fs::write(path.join("stray"), "").unwrap();
    };
    spoil(update(&folder, "store"));
    spoil(update(&folder, "--repair store"));
    folder.write("data/added", "by the next release");
    folder.ok(PUBLISH);
    fs::remove_dir_all(update(&folder, "store")["path"].as_str().unwrap()).unwrap();
    assert!(downloaded(&update(&folder, "store")) < 300);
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
