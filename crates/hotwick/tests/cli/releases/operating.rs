//! `promote`, `rollback`, `rollout`, `releases` and `clean`.

use super::*;
use crate::support::assert_has;
use serde_json::json;

const ROLLBACK: &str = "rollback store --key key";

/// Publishes an edit, and gives the files that were published.
fn publish_edit(folder: &Folder, place: usize, options: &str) -> BTreeMap<String, Vec<u8>> {
    edit_level(folder, place);
    folder.ok(&format!("{PUBLISH} {options}"));
    files(&folder.path("data"))
}

/// One field of each of stable's releases, newest first.
fn listed(folder: &Folder, field: &str) -> Value {
    let list = folder.json("releases store --channel stable");
    let releases = list["channels"][0]["releases"].as_array().unwrap();
    releases.iter().map(|it| it[field].clone()).collect()
}

#[test]
fn a_rollback_arrives_as_a_patch_and_the_bad_release_cannot_be_replayed() {
    let folder = studio();
    let [first, second, third] = [1, 2, 3].map(|place| publish_edit(&folder, place, ""));
    update(&folder, "store");
    let bad_pointer = folder.read("store/channels/stable");
    fs::remove_dir_all(folder.path("data")).unwrap();

    let back = folder.json(ROLLBACK);
    assert_eq!(back["release"], 4);
    assert_eq!(back["copy_of"], json!({"channel": "stable", "release": 2}));
    let arrived = folder.json(&update_command("store"));
    assert!(installed_files(&arrived) == second);
    assert_eq!(arrived["downloaded"], back["update_size"]);
    assert!(downloaded(&arrived) < 1500);

    assert_has(&folder.ok(ROLLBACK), &["release 5", "stable's release 1"]);
    assert!(installed_files(&folder.json(&update_command("store"))) == first);
    assert_has(&folder.fails(ROLLBACK), &["no earlier release"]);
    assert_has(
        &folder.fails(&format!("{ROLLBACK} --to 9")),
        &["there is none"],
    );
    for is_new in [true, false] {
        assert_eq!(
            folder.json(&format!("{ROLLBACK} --to 3"))["changed"],
            is_new
        );
    }
    assert!(installed_files(&folder.json(&update_command("store"))) == third);
    folder.write("store/channels/stable", bad_pointer);
    assert_has(&folder.fails(&update_command("store")), &["older than"]);
}

#[test]
fn a_promotion_gives_stable_the_very_files_that_beta_tried() {
    const PROMOTE: &str = "promote store --from beta --key key";
    let folder = studio();
    publish_edit(&folder, 1, "--channel beta");
    assert_eq!(folder.json(PROMOTE)["release"], 1);
    update(&folder, "store");
    let second = publish_edit(&folder, 2, "--channel beta");
    publish_edit(&folder, 3, "--channel beta");
    let size = || {
        files(&folder.path("store"))
            .values()
            .map(Vec::len)
            .sum::<usize>()
    };
    let before = size();
    let promoted = folder.json(PROMOTE);
    assert!(size() - before < 2000, "its packs are beta's");
    assert_eq!(promoted["release"], 2);
    assert_eq!(
        promoted["copy_of"],
        json!({"channel": "beta", "release": 3})
    );
    assert!(downloaded(&update(&folder, "store")) < 1500);
    assert_eq!(folder.json(PROMOTE)["changed"], false);

    // A release that beta is only trying out is not promoted unasked.
    publish_edit(&folder, 4, "--channel beta --rollout 5");
    assert_eq!(folder.json(PROMOTE)["changed"], false);
    folder.ok(&format!("{PROMOTE} --release 2"));
    assert!(installed_files(&folder.json(&update_command("store"))) == second);
    let trial = folder.json(&format!("{PROMOTE} --release 4 --rollout 20"));
    assert_eq!(trial["percent"], 20.0);

    assert_has(
        &folder.fails("promote store --from nightly --key key"),
        &["`nightly`"],
    );
    assert_has(
        &folder.fails("promote store --from stable --key key"),
        &["to itself"],
    );
}

#[test]
fn a_new_channel_shares_the_packs_of_an_old_one() {
    let folder = studio();
    for seed in 0..200 {
        folder.write(&format!("data/small/{seed}"), noise(seed, 1000));
    }
    folder.ok(PUBLISH);
    update(&folder, "store");
    folder.write(
        "data/a fix",
        "first in order, so it would shift every other",
    );
    folder.ok(&format!("{PUBLISH} --channel beta"));
    folder.ok("promote store --from beta --key key");
    assert!(downloaded(&update(&folder, "store")) < 800);
    assert!(folder.json("clean store")["kept_size"].as_u64().unwrap() < 340_000);
}

#[test]
fn a_rollout_starts_widens_and_finishes_or_halts() {
    let folder = studio();
    let rollout = |change| format!("rollout store {change} --key key");
    assert_has(
        &folder.fails(&format!("{PUBLISH} --rollout 10")),
        &["first release"],
    );
    publish_edit(&folder, 1, "");
    for change in ["50", "halt"] {
        assert_has(&folder.fails(&rollout(change)), &["no rollout under way"]);
    }
    let second = publish_edit(&folder, 2, "--rollout 0.5");
    assert_eq!(listed(&folder, "percent"), json!([0.5, 99.5]));
    assert_eq!(
        folder.ok(&rollout("25%")),
        "stable offers release 2 to 25% of players\n"
    );
    assert_has(
        &folder.fails(&rollout("10")),
        &["25% of players", "only widen"],
    );
    let same = folder.json(&format!("{PUBLISH} --rollout 40"));
    assert_eq!(
        (&same["changed"], &same["percent"]),
        (&json!(false), &json!(40.0))
    );
    edit_level(&folder, 3);
    assert_has(&folder.fails(PUBLISH), &["release 2 is being rolled out"]);
    assert_has(
        &folder.fails(&format!("{PUBLISH} --rollout 5")),
        &["only widen"],
    );
    assert_eq!(folder.json(&rollout("finish"))["percent"], 100.0);
    assert!(installed_files(&folder.json(&update_command("store"))) == second);

    publish_edit(&folder, 4, "--rollout 10");
    publish_edit(&folder, 5, "--rollout 10");
    assert_eq!(folder.json(&rollout("halt"))["copy_of"]["release"], 2);
    assert_eq!(
        listed(&folder, "percent"),
        json!([100.0, 0.0, 0.0, 0.0, 0.0])
    );
    assert!(installed_files(&folder.json(&update_command("store"))) == second);
    assert_eq!(folder.json(ROLLBACK)["copy_of"]["release"], 1);

    for percent in ["0", "101", "half", "NaN"] {
        let refusal = folder.command(&rollout(percent)).output().unwrap();
        assert_has(&String::from_utf8_lossy(&refusal.stderr), &["0.01 to 100"]);
    }
}

#[test]
fn the_list_gives_the_sizes_that_players_download() {
    let folder = studio();
    folder.ok(PUBLISH);
    update(&folder, "store");
    publish_edit(&folder, 1, "--min-engine 0.1");
    let patched = update(&folder, "store");
    let whole = folder.json("update store new --trust key.pub");
    let sizes = json!([{
        "platform": "any",
        "install_size": whole["downloaded"],
        "update_size": patched["downloaded"],
    }]);
    assert_eq!(listed(&folder, "variants")[0], sizes);
    folder.ok(ROLLBACK);
    folder.ok("promote store --from stable --channel beta --key key");
    let text = folder.ok("releases store");
    let lines: Vec<&str> = text.lines().collect();
    assert_eq!((lines[0], lines[4]), ("beta of data", "stable of data"));
    assert_has(
        lines[6],
        &[" 3 ", "KiB", "offered to 100%, copy of stable 1"],
    );
    assert_has(lines[7], &[" 2 ", "needs 0.1.0"]);
    assert_has(
        &folder.fails("releases store --channel x"),
        &["no channel `x`"],
    );
}

#[test]
fn a_clean_up_keeps_what_any_channel_needs_and_nothing_else() {
    const CLEAN: &str = "clean store --keep 1 --grace 0";
    let folder = studio();
    let publish = |seed, options| {
        folder.write("data/level.bin", noise(seed, 100_000));
        publish_edit(&folder, 0, options)
    };
    let first = publish(1, "");
    folder.ok("promote store --from stable --channel lts --key key");
    publish(2, "");
    update(&folder, "store");
    publish(3, "");
    let [fourth, _] = [4, 5].map(|seed| publish(seed, ""));
    folder.write("store/objects/README", "not an object");
    let before = files(&folder.path("store"));
    assert_eq!(folder.json("clean store")["objects"], 0);
    let rehearsed = folder.json(&format!("{CLEAN} --dry-run"));
    assert!(before == files(&folder.path("store")));

    let cleaned = folder.json(CLEAN);
    let after = files(&folder.path("store"));
    let gone = before.iter().filter(|(name, _)| !after.contains_key(*name));
    let freed: usize = gone.map(|(_, bytes)| bytes.len()).sum();
    assert!((200_000..210_000).contains(&freed), "releases 2 and 3");
    assert_eq!(
        (&cleaned["size"], &rehearsed["size"]),
        (&json!(freed), &json!(freed))
    );
    assert!(after.contains_key("objects/README"));
    assert_eq!(
        listed(&folder, "stored"),
        json!([true, true, false, false, true])
    );

    update(&folder, "store");
    let lts = folder.json("update store lts --trust key.pub --channel lts");
    assert!(installed_files(&lts) == first);
    assert_has(
        &folder.fails(&format!("{ROLLBACK} --to 3")),
        &["cleaned up"],
    );
    folder.ok(ROLLBACK);
    assert!(installed_files(&folder.json(&update_command("store"))) == fourth);
}

#[test]
fn a_mistyped_store_is_not_created() {
    let folder = studio();
    for command in [
        "clean",
        "releases",
        "rollback --key key",
        "renew --days 1 --key key",
    ] {
        assert_has(
            &folder.fails(&format!("{command} stor")),
            &["stor as a store", "no channels"],
        );
        assert!(!folder.path("stor").exists());
    }
}

#[test]
fn another_channel_does_not_let_in_another_key_game_or_kind() {
    let folder = studio();
    folder.ok(PUBLISH);
    folder.ok("keygen other");
    folder.write("game/game.toml", "name = \"data\"\n");
    folder.write("game/scripts/init.lua", "return {}\n");
    let store = files(&folder.path("store"));
    for (what, words) in [
        ("--files data --key other", "not signed by this key"),
        ("--files data --key key --name sequel", "holds `data`"),
        ("game --key key", "it holds files"),
    ] {
        let error = folder.fails(&format!("publish {what} --to store --channel beta"));
        assert_has(&error, &[words]);
        assert!(store == files(&folder.path("store")));
    }
}

#[test]
fn a_key_saved_as_utf_16_still_signs_and_is_still_not_published() {
    let folder = studio();
    let text = format!("\u{feff}{}", String::from_utf8(folder.read("key")).unwrap());
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder.write("key", &wide);
    folder.ok(PUBLISH);
    folder.write("data/notes.txt", wide);
    assert_has(
        &folder.fails(PUBLISH),
        &["notes.txt: it holds a private key"],
    );
}

#[test]
fn a_mistyped_bucket_is_not_taken_for_a_folder() {
    let folder = studio();
    let error = folder.fails("publish --files data --to s3:/bucket/x --key key");
    assert_has(&error, &["s3://BUCKET/PREFIX"]);
    assert!(!folder.path("s3:").exists());
}

#[test]
fn the_report_gives_the_engine_and_warns_when_it_drops() {
    let folder = studio();
    folder.ok(PUBLISH);
    let report = folder.ok(&format!("{PUBLISH} --min-engine 2.0"));
    assert_has(&report, &["It needs engine 2.0.0"]);
    assert_eq!(folder.json(PUBLISH)["min_engine"], "2.0.0");
    let notes = folder.command(ROLLBACK).output().unwrap().stderr;
    assert_has(&String::from_utf8_lossy(&notes), &["needed engine 2.0.0"]);
}
