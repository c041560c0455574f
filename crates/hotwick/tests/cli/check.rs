//! `hotwick check`.

use crate::support::{Folder, assert_has};
use serde_json::json;

fn game() -> Folder {
    let folder = Folder::new();
    folder.write("game/game.toml", "name = 'demo'");
    folder.write("game/scripts/init.lua", "assets.load('1,1,1')");
    folder.write("game/res/1 a/1 b/1 named.txt", "");
    folder.write("game/res/1 a/1 b/2 computed.txt", "");
    folder.write("game/res/1 a/1 b/draft.png", "broken");
    folder
}

#[test]
fn unused_files_are_listed_and_do_not_fail() {
    let folder = game();
    let text = folder.ok("check game");
    assert_has(
        &text,
        &[
            "Unused, so not shipped:\n  res/1 a/1 b/draft.png: nothing needs it\n",
            "ids:\n  1,1,2  res/1 a/1 b/2 computed.txt\n",
            "demo has no problems: 4 bundles",
        ],
    );
    let result = folder.json("check game");
    assert_eq!(
        (&result["ok"], &result["bundles"]),
        (&json!(true), &json!(4))
    );
    assert_eq!(result["unused"][0]["file"], "res/1 a/1 b/draft.png");
    let unmentioned = json!([{ "id": "1,1,2", "file": "res/1 a/1 b/2 computed.txt" }]);
    assert_eq!(result["unmentioned"], unmentioned);
}

#[test]
fn long_lists_are_cut_unless_all_is_asked_for() {
    let folder = game();
    for number in 0..59 {
        folder.write(&format!("game/res/old/file{number}.txt"), "");
    }
    assert_has(
        &folder.ok("check game"),
        &["and 10 more, which --all lists"],
    );
    assert_eq!(
        folder
            .ok("check game --all")
            .matches("nothing needs it")
            .count(),
        60
    );
}

#[test]
fn every_problem_is_reported_with_file_and_line() {
    let folder = game();
    folder.write("game/scripts/init.lua", "\nworld.spawn('1,1,7')");
    folder.write("game/res/1 a/1 b/3.prefab", "tag = []");
    assert_eq!(
        folder.fails("check game"),
        "res/1 a/1 b/3.prefab:1: unknown field `tag`; did you mean `tags`?\n\
         scripts/init.lua:2: there is no resource 1,1,7; \
         correct the id, or add a file numbered 7 to group 1 of pack 1 in res/\n\
         error: found 2 problems\n"
    );
    let output = folder.command("check game --json").output().unwrap();
    assert!(!output.status.success());
    let result: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(result["ok"], false);
    assert_eq!(result["problems"][1]["file"], "scripts/init.lua");
    assert_eq!(result["problems"][1]["line"], 2);
}

#[test]
fn a_folder_that_is_no_game_is_refused() {
    assert_has(
        &game().fails("check gmae"),
        &["game.toml", "gmae", "hotwick new"],
    );
}

#[test]
fn a_build_in_use_outlives_builds_by_other_processes() {
    use hotwick_assets::Content;
    let folder = game();
    let held = hotwick_build::build(&folder.path("game"), &|_, _| {}).unwrap();
    for text in ["return 1", "return 2"] {
        folder.write("game/scripts/init.lua", text);
        folder.ok("check game");
    }
    let script = held.read("scripts/init.lua").unwrap();
    assert!(script.ends_with(b"assets.load('1,1,1')"));
}

#[test]
fn publish_refuses_what_check_does() {
    let folder = game();
    folder.ok("keygen key");
    for (script, problem) in [
        ("require 'nosuch'", "there is no module \"nosuch\""),
        ("assets.load('9,9,9')", "there is no resource 9,9,9"),
    ] {
        folder.write("game/scripts/init.lua", script);
        for command in ["check game", "publish game --to store --key key"] {
            assert_has(&folder.fails(command), &["scripts/init.lua:1: ", problem]);
        }
    }
    folder.write(
        "game/scripts/init.lua",
        "require 'hotwick.task' pcall(require, 'nosuch')",
    );
    folder.ok("publish game --to store --key key");
}

#[cfg(target_os = "linux")]
#[test]
fn a_game_folder_that_cannot_hold_the_cache_is_built_in_the_users() {
    let folder = game();
    // Permissions would not stop a test that runs as root, and a file in the way stops anyone.
    folder.write("game/.hotwick", "");
    let check = |cache| {
        let mut command = folder.command("check game");
        command
            .env("XDG_CACHE_HOME", folder.path(cache))
            .output()
            .unwrap()
    };
    assert!(check("cache").status.success());
    let caches = std::fs::read_dir(folder.path("cache/hotwick/games"));
    assert_eq!(caches.unwrap().count(), 1);
    let refused = check("game/game.toml").stderr;
    assert_has(
        &String::from_utf8_lossy(&refused),
        &[".hotwick: cannot write the cache"],
    );
}

#[test]
fn the_servers_scripts_are_compiled_and_may_require_anything() {
    let folder = game();
    folder.write("game/server/init.lua", "require 'skynet' require 'cjson'");
    folder.write("game/server/.init.lua", "left by an editor");
    folder.ok("check game");
    folder.write("game/server/rooms/lobby.lua", "\nlocal = 1");
    assert_has(
        &folder.fails("check game"),
        &[
            "server/rooms/lobby.lua:2: <name> expected",
            "found 1 problem",
        ],
    );
}
