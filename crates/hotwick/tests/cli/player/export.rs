//! `hotwick export`, and the folder that it makes.

use super::downloads::tagged;
use super::*;
use std::process::Command;

const REPORTER: &str = "local last
    function M.update()
        local now = ('%s in release %d, caves %s'):format(require('words')[1], update.running(), update.has('caves'))
        if now ~= last then print(now) end
        last = now
    end";

/// As a player starts it: with no tools on the path, and from somewhere else.
fn start(folder: &Folder, arguments: &str) -> Running {
    let mut command = Command::new(folder.path("shipped/g"));
    command
        .env_clear()
        .env("XDG_DATA_HOME", folder.path("data-home"));
    Running::start(
        command
            .arg("--headless")
            .args(arguments.split_whitespace())
            .current_dir("/"),
    )
}

fn publish(folder: &Folder, word: &str, store: &str) {
    folder.write("g/scripts/words.lua", format!("return {{ '{word}' }}"));
    folder.ok(&format!("publish g --to {store} --key key"));
}

#[test]
fn an_exported_game_starts_offline_updates_itself_and_follows_a_move() {
    let folder = tagged(REPORTER);
    let key = String::from_utf8(folder.read("key.pub")).unwrap();
    let [mut host, mut other_host] = ["store", "other"].map(|name| {
        fs::create_dir(folder.path(name)).unwrap();
        folder.start(&format!("host {name} --port 0"))
    });
    let (url, other_url) = (host.wait_for_url(), other_host.wait_for_url());
    let release = format!(
        "\nrelease = {{ url = '{url}', public_key = '{}' }}\n",
        key.trim()
    );
    folder.edit("g/game.toml", "\n", &release);
    folder.write("g/scripts/words.lua", "return {}");
    assert_has(
        &folder.fails("export g -o out"),
        &["publish the game first"],
    );
    publish(&folder, "one", "made");
    assert_has(
        &folder.fails("export g -o out --from made --tag cave"),
        &["no tag `cave`"],
    );
    assert_eq!(
        folder.json("export g -o out --from made --tag music")["release"],
        1
    );
    assert_has(
        &folder.fails("export g -o out --from made"),
        &["not an empty folder"],
    );
    fs::rename(folder.path("out"), folder.path("shipped")).unwrap();

    let mut player = start(&folder, "--poll 0.05");
    player.wait_for("one in release 1, caves false");
    folder.edit("g/game.toml", &url, &other_url);
    publish(&folder, "two", "made");
    folder.copy_in(&folder.path("made/objects"), "store/objects");
    folder.copy_in(&folder.path("made/channels"), "store/channels");
    player.wait_for("two in release 2");
    drop((player, host));

    let mut player = start(&folder, "--poll 0.05");
    player.wait_for("two in release 2");
    folder.copy_in(&folder.path("made"), "other");
    publish(&folder, "three", "other");
    player.wait_for("three in release 3");
}

#[test]
fn a_game_with_no_store_is_exported_whole_and_without_its_server() {
    let folder = tagged(REPORTER);
    folder.write("g/scripts/words.lua", "return { 'alone' }");
    folder.write("g/server/init.lua", "local secret = 'server secret'");
    assert_eq!(folder.json("export g -o shipped")["updates"], false);
    let mut search = Command::new("grep");
    search.args(["-rqe", "server secret", "shipped/built-in"]);
    assert_eq!(
        search.current_dir(folder.path("")).status().unwrap().code(),
        Some(1)
    );
    fs::remove_dir_all(folder.path("g")).unwrap();
    let mut player = start(&folder, "--frames 100");
    assert!(player.finish());
    assert_eq!(player.seen, ["alone in release 1, caves true"]);
}

#[test]
fn a_mistyped_platform_is_refused() {
    let folder = tagged(REPORTER);
    let mut command = folder.command("export g -o out --player key --platform windwos");
    let refusal = command.output().unwrap();
    assert_has(&String::from_utf8_lossy(&refusal.stderr), &["windows"]);
    assert!(!refusal.status.success() && !folder.path("out").exists());
}

/// Fetches `caves` at its start if its word is `fetch`.
const FETCHER: &str = "function M.start()
        if require('words')[1] == 'fetch' then
            task.spawn(function() print('fetched', update.fetch('caves')) end)
        end
    end ";

/// A game that is published with this word and exported, and the host of its store.
fn shipped(word: &str) -> (Folder, Running) {
    let folder = tagged(&format!("{FETCHER}{REPORTER}"));
    fs::create_dir(folder.path("store")).unwrap();
    let mut host = folder.start("host store --port 0");
    let key = String::from_utf8(folder.read("key.pub")).unwrap();
    let (url, key) = (host.wait_for_url(), key.trim());
    let release = format!("\nrelease = {{ url = '{url}', public_key = '{key}' }}\n");
    folder.edit("g/game.toml", "\n", &release);
    publish(&folder, word, "store");
    folder.ok("export g -o shipped");
    (folder, host)
}

fn play(folder: &Folder, poll: f32) -> Running {
    let install = folder.path("install");
    start(
        folder,
        &format!("--poll {poll} --install {}", install.display()),
    )
}

/// Runs `act` while the host has nothing to give.
fn offline<T>(folder: &Folder, act: impl FnOnce() -> T) -> T {
    fs::rename(folder.path("store"), folder.path("away")).unwrap();
    let result = act();
    fs::rename(folder.path("away"), folder.path("store")).unwrap();
    result
}

#[test]
fn a_damaged_install_gives_way_to_the_built_in_release_until_it_is_mended() {
    let (folder, _host) = shipped("one");
    publish(&folder, "two", "store");
    play(&folder, 0.0).wait_for("two in release 2");
    for lost in ["install/manifests", "install/objects"] {
        fs::remove_dir_all(folder.path(lost)).unwrap();
        let mut player = offline(&folder, || {
            let mut player = play(&folder, 0.05);
            player.wait_for("one in release 1");
            player
        });
        player.wait_for("two in release 2");
    }
}

#[test]
fn a_game_that_damage_kept_from_starting_starts_once_it_is_mended() {
    let (folder, _host) = shipped("one");
    fs::remove_dir_all(folder.path("shipped/built-in/objects")).unwrap();
    let mut player = offline(&folder, || {
        let mut player = play(&folder, 0.05);
        player.wait_for("is damaged on disk");
        player
    });
    player.wait_for("one in release 1");
}

#[test]
fn a_newer_export_keeps_the_players_tags_even_offline() {
    let (folder, _host) = shipped("fetch");
    play(&folder, 0.0).wait_for("caves true");
    for (word, is_offline) in [("two", true), ("three", false)] {
        publish(&folder, word, "store");
        fs::remove_dir_all(folder.path("shipped")).unwrap();
        folder.ok("export g -o shipped");
        let has_caves = || play(&folder, 0.0).wait_for("caves true");
        let line = match is_offline {
            true => offline(&folder, has_caves),
            false => has_caves(),
        };
        assert_has(&line, &[word]);
    }
}
