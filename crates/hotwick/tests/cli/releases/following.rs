//! What `update` says about tags, platforms and engines, and what `--check` does.

use super::*;
use crate::support::assert_has;
use serde_json::json;

#[test]
fn check_gives_the_size_and_installs_nothing() {
    let folder = studio();
    folder.ok(PUBLISH);
    let check = || folder.json(&update_command("store --check"));
    let offer = check();
    assert_eq!(
        [&offer["status"], &offer["offered"]],
        [&json!("available"), &json!(1)]
    );
    assert!(!folder.path("install/files").exists());
    let whole = downloaded(&offer) + offer["size"].as_u64().unwrap();
    assert_eq!(downloaded(&update(&folder, "store")), whole);
    assert_eq!(check()["status"], "up-to-date");
}

#[test]
fn options_choose_tags_and_the_platform() {
    let folder = studio();
    folder.write("phone/texture", "small");
    folder.ok(&format!("{PUBLISH} --tag ui=ui/** --variant phone=phone"));
    let error = folder.fails(&update_command("store"));
    assert_has(&error, &["no variant for", "only for: phone"]);

    let base = folder.json(&update_command("store --platform phone"));
    assert!(
        installed_files(&base)
            .into_keys()
            .eq([".empty", "level.bin", "texture"])
    );
    let tag = &base["tags"][0];
    assert_eq!(
        [&tag["name"], &tag["installed"]],
        [&json!("ui"), &json!(false)]
    );
    folder.write("data/texture", "small");
    update(&folder, "store --platform phone --tag ui");
    fs::remove_dir_all(folder.path("install")).unwrap();
    update(&folder, "store --platform phone --all-tags");
    assert_has(
        &folder.fails(&update_command("store --tag UI")),
        &["cannot name a tag"],
    );
}

#[test]
fn a_release_for_a_newer_engine_is_reported() {
    let folder = studio();
    folder.ok(PUBLISH);
    update(&folder, "store");
    edit_level(&folder, 0);
    folder.ok(&format!("{PUBLISH} --min-engine 9.1"));
    let stays = folder.json(&update_command("store"));
    let said = ["status", "release", "offered"].map(|key| stays[key].clone());
    assert_eq!(said, [json!("needs-engine"), json!(1), json!(2)]);
    let error = folder.fails("update store new --trust key.pub");
    assert_has(&error, &["needs engine 9.1.0", "update the engine"]);
    update(&folder, "store --engine 9.1");
}
