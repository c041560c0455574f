//! Who is given what: by tag, platform, engine, rollout and key.

use super::*;
use crate::support::assert_has;
use hotwick_release::{PublicKey, Updater};
use serde_json::json;
use std::time::{SystemTime, UNIX_EPOCH};

fn names(update: &Value) -> Vec<String> {
    installed_files(update).into_keys().collect()
}

#[test]
fn files_are_tagged_by_pattern_and_a_player_pays_only_for_its_tags() {
    let folder = studio();
    for (seed, name) in [(2, "hd/a.bin"), (3, "hd/deep/b.bin"), (4, "fr.voice")] {
        folder.write(&format!("data/{name}"), noise(seed, 20_000));
    }
    let publish = format!("{PUBLISH} --tag hd=hd/** --tag voice=*.voice");
    folder.ok(&publish);
    let base = folder.json(&update_command("store"));
    assert!(names(&base).iter().all(|it| !it.starts_with(['h', 'f'])));
    assert!(downloaded(&base) < 102_000);

    folder.write("data/hd/a.bin", noise(5, 20_000));
    edit_level(&folder, 0);
    folder.ok(&publish);
    assert!(downloaded(&folder.json(&update_command("store"))) < 1500);
    let hd = folder.json(&update_command("--tag hd store"));
    assert_eq!(names(&hd).len(), names(&base).len() + 2);
    update(&folder, "--all-tags store");

    for (tag, words) in [
        ("hd=hd", "no untagged file matches"),
        ("hd=*.png", "no untagged file matches"),
        ("hd=a**", "cannot tag `a**`"),
        ("HD=hd/**", "cannot name a tag"),
    ] {
        assert_has(&folder.fails(&format!("{PUBLISH} --tag {tag}")), &[words]);
    }
}

#[test]
fn a_game_is_tagged_by_pack_and_what_is_shared_goes_to_the_base() {
    let folder = studio();
    let settings = |tags: &str| {
        let scenes = "scenes = [{ name = 'start', id = '4,1,1' }, { name = 'cave', id = '2,1,9' }]";
        folder.write(
            "game/game.toml",
            format!("name = 'moth'\n{scenes}\n[tags]\n{tags}\n"),
        );
    };
    folder.write("game/scripts/init.lua", "return {}\n");
    let uses = |names: &[&str]| {
        let child = |name| format!("[[children]]\nprefab = '{name}'\n");
        names.iter().map(child).collect::<String>()
    };
    for (name, text) in [
        ("1/1/1.prefab", uses(&["../../with-base.prefab", "2,1,2"])),
        (
            "2/1/1.prefab",
            uses(&[
                "../../with-base.prefab",
                "../../own.prefab",
                "../../both.prefab",
            ]),
        ),
        ("2/1/2.prefab", uses(&["../../deep.prefab"])),
        ("2/1/9.scene", uses(&[])),
        ("3/1/1.prefab", uses(&["../../both.prefab"])),
        ("4/1/1.scene", uses(&[])),
        ("with-base.prefab", uses(&[])),
        ("own.prefab", uses(&[])),
        ("both.prefab", uses(&[])),
        ("deep.prefab", uses(&[])),
    ] {
        folder.write(&format!("game/res/{name}"), text);
    }
    settings("caves = [2]\nsnow = [3, 4]");
    folder.ok("publish game --to store --key key");
    folder.ok(&update_command("store"));
    let key = PublicKey::read(&folder.path("key.pub")).unwrap();
    let updater = Updater::new("unused", &folder.path("install"), key);
    let release = updater.installed().unwrap().unwrap();
    let tagged = release
        .names()
        .filter_map(|name| Some((name, release.missing_tag(name)?)));
    let expected = [
        ("res/2,1,1", "caves"),
        ("res/2,1,9", "caves"),
        ("res/3,1,1", "snow"),
        ("res/own.prefab", "caves"),
    ];
    assert_eq!(tagged.collect::<Vec<_>>(), expected);

    settings("Caves = [2]\nsnow = [2]");
    let error = folder.fails("publish game --to store --key key");
    assert_has(
        &error,
        &[
            "game.toml:4",
            "cannot name a tag",
            "game.toml:5",
            "already tagged",
        ],
    );
}

#[test]
fn a_platform_downloads_only_its_variant_and_common_files_are_stored_once() {
    let folder = studio();
    folder.write("data/icon", "plain");
    for (seed, platform) in [(2, "android"), (3, "ios")] {
        folder.write(&format!("{platform}/atlas"), noise(seed, 20_000));
    }
    folder.write("ios/icon", "rounded");
    let publish = format!("{PUBLISH} --variant android=android");
    let both = format!("{publish} --variant ios=ios");
    let take = |platform: &str| {
        let command = format!("update store on-{platform} --trust key.pub --platform {platform}");
        let (arrived, mut expected) = (folder.json(&command), files(&folder.path("data")));
        expected.extend(files(&folder.path(platform)));
        assert!(installed_files(&arrived) == expected);
        downloaded(&arrived)
    };
    let first = folder.json(&both);
    assert_eq!(first["variants"][0]["install_size"], take("android"));
    assert!(take("ios") < 122_000);
    assert!(
        files(&folder.path("store"))
            .values()
            .map(Vec::len)
            .sum::<usize>()
            < 143_000
    );
    let error = folder.fails(&update_command("--platform switch store"));
    assert_has(&error, &["android", "ios"]);

    folder.write("android/atlas", noise(4, 20_000));
    edit_level(&folder, 0);
    assert_has(&folder.ok(&both), &["atlas [android] (", "[ios]"]);
    assert!(take("android") > 20_000 && take("ios") < 1500);
    folder.ok("rollback store --key key");
    assert!(downloaded(&folder.json("update store on-ios --trust key.pub --platform ios")) < 1500);

    assert_has(&folder.fails(&publish), &["--drop-variant ios"]);
    assert_has(
        &folder.fails(&format!("{both} --variant ios=android")),
        &["given twice"],
    );
    folder.write("any/note", "for the rest");
    folder.ok(&format!("{publish} --drop-variant ios --variant any=any"));
    let ios = folder.json("update store on-ios --trust key.pub --platform ios");
    assert!(names(&ios).contains(&"note".to_owned()) && downloaded(&ios) < 2000);
    let apart = folder.json("publish --variant ios=ios --name moth --to apart --key key");
    assert_eq!(apart["files"], 2);
}

#[test]
fn an_old_engine_stays_where_it_is_until_a_rollback_lowers_the_need() {
    let folder = studio();
    let release_for = |engine: &str| {
        folder.json(&format!(
            "update store {engine} --trust key.pub --engine {engine}"
        ))["release"]
            .clone()
    };
    folder.ok(PUBLISH);
    assert_eq!(release_for("1.9"), 1);
    assert_eq!(
        folder.json(&format!("{PUBLISH} --min-engine 1.10"))["release"],
        2
    );
    edit_level(&folder, 0);
    folder.ok(PUBLISH);
    assert_eq!([release_for("1.9"), release_for("1.10")], [1, 3]);
    folder.ok("rollback store --key key --to 1");
    assert_eq!(release_for("1.9"), 4);
}

#[test]
fn a_halt_takes_back_the_installs_that_a_rollout_reached() {
    const INSTALLS: usize = 24;
    let folder = studio();
    let update_all = || {
        let command = |install| format!("update store {install} --trust key.pub");
        Vec::from_iter((0..INSTALLS).map(|install| folder.json(&command(install))))
    };
    folder.ok(PUBLISH);
    let good = files(&folder.path("data"));
    edit_level(&folder, 0);
    folder.ok(&format!("{PUBLISH} --rollout 50"));
    let reached = update_all().iter().filter(|it| it["release"] == 2).count();
    assert!((1..INSTALLS).contains(&reached));
    folder.ok("rollout store halt --key key");
    for arrived in update_all() {
        assert!(installed_files(&arrived) == good && downloaded(&arrived) < 1500);
    }
}

#[test]
fn installs_follow_rotated_keys_and_the_old_ones_sign_no_more() {
    const ROTATIONS: usize = 6;
    let folder = studio();
    folder.ok(PUBLISH);
    folder.ok("promote store --from stable --channel beta --key key");
    update(&folder, "store");
    let mut key = "key".to_owned();
    for turn in 0..ROTATIONS {
        folder.ok(&format!("keygen key{turn}"));
        let rotated = folder.json(&format!("rotate store --key {key} --new-key key{turn}"));
        assert_eq!(rotated["changed"], json!(["beta", "stable"]));
        key = format!("key{turn}");
    }
    edit_level(&folder, 0);
    assert_has(&folder.fails(PUBLISH), &["this key has been replaced"]);
    folder.ok(&format!("{PUBLISH}5"));
    assert_eq!(update(&folder, "store")["release"], 2);
    folder.ok("update store late --trust key3.pub --channel beta");

    folder.ok(&format!("{PUBLISH}5 --restart --rollout 0.01"));
    folder.ok("renew store --days 30 --key key5");
    assert!(folder.read("store/channels/stable").len() < 1000);
    folder.ok("keygen stranger");
    let error = folder.fails("rotate store --key stranger --new-key key");
    assert_has(&error, &["not signed by this key"]);
}

#[test]
fn a_pointer_keeps_its_lifetime_until_it_is_renewed_for_ever() {
    const WEEK: u64 = 7 * 24 * 60 * 60;
    let folder = studio();
    let expires = || folder.json("releases store")["channels"][0]["expires"].as_u64();
    let now = || {
        SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .unwrap()
            .as_secs()
    };
    folder.ok(PUBLISH);
    assert_eq!(expires(), None);
    assert_has(
        &folder.ok("renew store --days 7 --key key"),
        &["it expires in"],
    );
    edit_level(&folder, 0);
    let before = now();
    folder.ok(PUBLISH);
    assert!((before + WEEK..=now() + WEEK).contains(&expires().unwrap()));
    update(&folder, "store");
    assert_has(
        &folder.fails("renew store --days 3651 --key key"),
        &["up to 3650 days"],
    );
    folder.ok("renew store --days 0 --key key");
    assert_eq!(expires(), None);
}
