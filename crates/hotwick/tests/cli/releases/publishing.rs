//! From a key to an install, when nothing goes wrong but what the user asks for.

use super::server::Server;
use super::*;
use crate::support::assert_has;
use hotwick_release::{PublicKey, Release, Updater};

const PUBLISH_GAME: &str = "publish game --to store --key key";

fn game(folder: &Folder) {
    folder.write("game/game.toml", "name = \"moth\"\ncompatibility = 4\n");
    folder.write("game/scripts/init.lua", "return {}\n");
    folder.write("game/res/1 data/1 text/1 greeting.txt", "hello");
}

fn installed(folder: &Folder) -> Release {
    let key = PublicKey::read(&folder.path("key.pub")).unwrap();
    let updater = Updater::new("unused", &folder.path("install"), key);
    updater.installed().unwrap().unwrap()
}

#[test]
fn keygen_keeps_a_key_private_and_never_overwrites() {
    let folder = Folder::new();
    let result = folder.json("keygen keys/game.key");
    let pair = files(&folder.path("keys"));
    let public = format!("{}\n", result["public_key"].as_str().unwrap());
    assert_eq!(pair["game.key.pub"], public.as_bytes());
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let mode = folder.path("keys/game.key").metadata().unwrap().mode();
        assert_eq!(mode & 0o777, 0o600);
    }
    assert_has(
        &folder.fails("keygen keys/game.key"),
        &["game.key already exists"],
    );
    assert_eq!(files(&folder.path("keys")), pair);

    fs::remove_file(folder.path("keys/game.key")).unwrap();
    assert_has(
        &folder.fails("keygen keys/game.key"),
        &["game.key.pub already exists"],
    );
    assert!(!folder.path("keys/game.key").exists());
    assert_eq!(folder.read("keys/game.key.pub"), pair["game.key.pub"]);
}

#[test]
fn keys_are_read_as_editors_save_them_and_not_mixed_up() {
    let folder = studio();
    for name in ["key", "key.pub"] {
        let text = String::from_utf8(folder.read(name)).unwrap();
        folder.write(name, format!("\u{feff}{}\r\n\r\n", text.trim()));
    }
    folder.ok(PUBLISH);
    update(&folder, "store");
    let error = folder.fails("publish --files data --to store --key key.pub");
    assert_has(
        &error,
        &["key.pub is not a Hotwick private key", "the public one"],
    );
    let error = folder.fails("update store install --trust key");
    assert_has(
        &error,
        &["key is not a Hotwick public key", "the private one"],
    );
}

#[test]
fn a_folder_arrives_exactly_and_a_change_as_a_patch() {
    let folder = studio();
    let server = Server::start(folder.path("store"));
    let first = folder.json(PUBLISH);
    let install = update(&folder, &server.url);
    assert_eq!(install["downloaded"], first["install_size"]);
    assert_eq!(downloaded(&install), server.take_sent().iter().sum::<u64>());

    edit_level(&folder, 500);
    fs::remove_dir_all(folder.path("data/ui")).unwrap();
    folder.write("data/ui", "a folder has become a file");
    let second = folder.json(PUBLISH);
    let patched = update(&folder, &server.url);
    assert_eq!(
        (&patched["release"], &patched["changed"]),
        (&2.into(), &true.into())
    );
    assert_eq!(patched["downloaded"], second["update_size"]);
    assert_eq!(downloaded(&patched), server.take_sent().iter().sum::<u64>());
    assert!(downloaded(&patched) < 1500);

    let again = update(&folder, &server.url);
    assert_eq!(
        (&again["changed"], &again["path"]),
        (&false.into(), &patched["path"])
    );
    assert_eq!(server.take_sent(), [downloaded(&again)]);
    assert!(downloaded(&again) < 300);
}

#[test]
fn the_report_lists_the_most_costly_files_first() {
    let folder = studio();
    folder.ok(PUBLISH);
    edit_level(&folder, 500);
    folder.write("data/a.bin", noise(2, 40_000));
    folder.write("data/z.bin", noise(3, 60_000));
    let text = folder.ok(PUBLISH);
    let lines: Vec<&str> = text.lines().collect();
    assert_eq!(lines[0], "Published release 2 of data to stable");
    assert_has(lines[1], &["58.6", "z.bin (whole"]);
    assert_has(lines[2], &["39.0", "a.bin (whole"]);
    assert_has(lines[3], &[" B  level.bin (patch"]);
    assert_has(lines[4], &["An update downloads 9"]);
}

#[test]
fn the_same_input_gives_the_same_store_and_no_second_release() {
    let folder = studio();
    for place in [1, 2] {
        edit_level(&folder, place);
        folder.ok(PUBLISH);
        folder.ok("publish --files data --to twin --key key");
    }
    let store = files(&folder.path("store"));
    assert!(store == files(&folder.path("twin")));
    assert_eq!(
        folder.ok(PUBLISH),
        "Nothing has changed since release 2 of data\n"
    );
    assert!(store == files(&folder.path("store")));

    for (name, bytes) in &store {
        let hash = hex(&hotwick_release::format::Object::of(bytes).hash);
        let by_hash = format!("objects/{}/{}", &hash[..2], &hash[2..]);
        assert!(
            [&*by_hash, "channels/stable", "backup/stable", ".lock"].contains(&&**name),
            "{name}"
        );
    }
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn channels_keep_apart_and_an_install_can_move_between_them() {
    let folder = studio();
    folder.ok(PUBLISH);
    let stable = files(&folder.path("data"));
    folder.write("trial/level.bin", &stable["level.bin"]);
    folder.ok("publish --files trial --to store --key key --channel beta");
    update(&folder, "store");
    let beta = folder.json("update store install --trust key.pub --channel beta");
    assert!(installed_files(&beta) == files(&folder.path("trial")));
    assert!(downloaded(&beta) < 1000);
    update(&folder, "store");

    let error = folder.fails("update store install --trust key.pub --channel nightly");
    assert_has(&error, &["does not exist", "`nightly`"]);
    for command in [PUBLISH, &update_command("store")] {
        let error = folder.fails(&format!("{command} --channel ../key"));
        assert_has(&error, &["cannot name a channel"]);
    }
}

#[test]
fn publish_refuses_what_would_harm_the_studio_or_its_players() {
    let folder = studio();
    folder.ok(PUBLISH);
    let store = files(&folder.path("store"));
    let refused = |command: &str, words: &[&str]| {
        assert_has(&folder.fails(command), words);
        assert!(store == files(&folder.path("store")));
    };
    for inside in ["data", "data/ui/store", "nowhere/../data/store"] {
        refused(
            &format!("publish --files data --to {inside} --key key"),
            &["inside it"],
        );
    }
    assert!(!folder.path("data/ui/store").exists());
    refused(
        "publish --files data --to . --key key",
        &["inside the store"],
    );
    refused(
        "publish --files data --to http://127.0.0.1/store --key key",
        &["give the folder or the s3://"],
    );
    refused("publish --files absent --to store --key key", &["absent"]);
    fs::create_dir(folder.path("bare")).unwrap();
    refused(
        "publish --files bare --to store --key key",
        &["bare: it has no files"],
    );
    refused(&format!("{PUBLISH} --name other"), &["holds `data`"]);

    folder.ok("keygen second");
    refused(
        "publish --files data --to store --key second",
        &["not signed by this key"],
    );
    folder.write("data/ui/notes.txt", folder.read("second"));
    refused(PUBLISH, &["ui/notes.txt: it holds a private key"]);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../key", folder.path("data/link")).unwrap();
        refused(PUBLISH, &["data/link: it is a link"]);
    }
}

#[test]
fn a_game_is_published_without_its_server_or_a_key() {
    let folder = studio();
    game(&folder);
    folder.write("game/server/secret.lua", "return 'secret'\n");
    folder.write("game/key", folder.read("key"));
    folder.ok(PUBLISH_GAME);
    assert_eq!(folder.json(&update_command("store"))["name"], "moth");
    let first = installed(&folder);
    assert!(first.is_game() && first.compatibility() == 4);
    assert!(first.names().eq(["game", "res/1,1,1", "scripts/init.lua"]));

    folder.write("game/res/1 data/1 text/1 greeting.txt", "goodbye");
    let published = folder.json(&format!("{PUBLISH_GAME} --restart"));
    assert_eq!(
        published["costs"][0]["file"],
        "res/1 data/1 text/1 greeting.txt"
    );
    folder.ok(&update_command("store"));
    assert!(installed(&folder).needs_restart_from(&first));
    assert!(
        installed(&folder)
            .read("res/1,1,1")
            .unwrap()
            .ends_with(b"goodbye")
    );
    assert!(
        first.read("res/1,1,1").unwrap().ends_with(b"hello"),
        "held across processes"
    );

    assert_has(&folder.fails(PUBLISH), &["it holds a game"]);
    let error = folder.fails("publish game --to game/res/store --key key");
    assert_has(&error, &["inside it"]);
    folder.write("game/res/1 data/1 text/2 oops.txt", folder.read("key"));
    assert_has(
        &folder.fails(PUBLISH_GAME),
        &["2 oops.txt: it holds a private key"],
    );
}

#[test]
fn a_one_line_fix_among_10_000_resources_downloads_at_most_2_kb() {
    let folder = studio();
    game(&folder);
    for number in 0..10_000 {
        let name = format!("game/res/2 levels/{}/{} a.txt", number / 100, number % 100);
        folder.write(&name, format!("resource {number}"));
    }
    let line = |number| format!("rules.rule_{number} = {}\n", number * 7919 % 1009);
    let rules: String = (0..1000).map(line).collect();
    let script =
        |speed| format!("local rules = {{}}\n{rules}rules.speed = {speed}\nreturn rules\n");
    folder.write("game/scripts/rules.lua", script(2));
    assert_eq!(folder.json(PUBLISH_GAME)["files"], 10_004);
    let server = Server::start(folder.path("store"));
    folder.ok(&update_command(&server.url));
    assert!(server.take_sent().len() < 10, "small files share requests");

    folder.write("game/scripts/rules.lua", script(3));
    folder.ok(PUBLISH_GAME);
    let update = folder.json(&update_command(&server.url));
    let sent: u64 = server.take_sent().iter().sum();
    assert_eq!(downloaded(&update), sent);
    assert!(sent <= 2000, "{sent} bytes");
    let arrived = installed(&folder).read("scripts/rules.lua").unwrap();
    assert!(arrived.ends_with(script(3).as_bytes()));
}
