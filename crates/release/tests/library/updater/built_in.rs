//! An exported game's own copy of a release.

use super::*;
use hotwick_release::format::EVERYONE;

fn export(shop: &Shop) -> Updater {
    let folder = shop.path("built-in");
    let _ = fs::remove_dir_all(&folder);
    shop.updater("unused")
        .write_built_in(&folder, QUIET)
        .unwrap();
    shop.updater("install").built_in(&folder)
}

#[test]
fn it_starts_offline_updates_by_patches_and_is_never_written_to() {
    for mut shop in Shop::both() {
        shop.set("big", noise(1, LEVEL));
        shop.publish();
        let (updater, first) = (export(&shop), shop.files.clone());
        let exported = files_in(&shop.path("built-in"));
        assert!(exported.values().map(Vec::len).sum::<usize>() < 2 * LEVEL + 1000);
        let offline = Updater::new("gone", &shop.path("install"), shop.key.public());
        let release = installed(&offline.built_in(&shop.path("built-in")));
        updater.begin_boot(&release).unwrap().succeeded().unwrap();
        assert!(files_of(&release) == first && release.path("big").is_ok());
        assert!(!shop.path("install").exists() && !shop.path("unused").exists());
        assert!(shop.expect(&updater, &[]) < 1000);

        shop.publish_edit();
        assert!(shop.expect(&updater, &[]) < SMALL);
        let instead = updater.begin_boot(&installed(&updater)).unwrap().failed();
        assert!(files_of(&instead.unwrap().unwrap()) == first);
        shop.publish_edit();
        assert!(shop.expect(&updater, &[]) < SMALL);
        assert!(files_in(&shop.path("built-in")) == exported);
        // The install stands alone, because a new build of the game replaces the built-in release.
        assert!(files_of(&installed(&shop.updater("install"))) == shop.files);
    }
}

#[test]
fn the_newer_of_the_built_in_and_the_installed_release_is_played() {
    for mut shop in Shop::both() {
        shop.publish();
        let updater = export(&shop);
        shop.publish_edit();
        shop.expect(&updater, &[]);
        assert_eq!(installed(&updater).number(), 2);
        let second = fs::read(shop.path("store/channels/stable")).unwrap();
        shop.publish_edit();
        let updater = export(&shop);
        assert!(files_of(&installed(&updater)) == shop.files);
        fs::write(shop.path("store/channels/stable"), second).unwrap();
        assert!(matches!(updater.update(QUIET), Err(Error::Stale { .. })));
    }
}

#[test]
fn a_tag_is_added_and_damage_is_mended_in_a_copy() {
    for mut shop in Shop::both() {
        shop.set("hd/sky", noise(1, 40_000));
        shop.publish();
        let updater = export(&shop);
        let release = installed(&updater);
        assert!(fetch_tag(&updater, &release, "hd") < 41_000);
        assert!(files_of(&release) == shop.files);
        assert!(shop.expect(&updater, &["hd"]) < 1000);

        let updater = shop.updater("second").built_in(&shop.path("built-in"));
        let release = installed(&updater);
        fs::remove_file(release.path("ui/rule").unwrap()).unwrap();
        release.path("ui/rule").unwrap_err();
        assert!(shop.expect(&updater, &[]) < SMALL);
        assert_eq!(release.read("ui/rule").unwrap(), b"first");
    }
}

#[test]
fn an_export_repeats_skips_a_rollout_and_overwrites_nothing() {
    let mut shop = Shop::new(true);
    shop.publish();
    shop.edit("level", 0);
    shop.publish_with(shop.publisher().rollout(EVERYONE - 1));
    assert_eq!(installed(&export(&shop)).number(), 1);
    let first = files_in(&shop.path("built-in"));
    export(&shop);
    let again = shop
        .updater("unused")
        .write_built_in(&shop.path("built-in"), QUIET);
    assert!(matches!(again, Err(Error::NotAnInstall(_))));
    assert!(files_in(&shop.path("built-in")) == first);

    let lost = shop.updater("install").built_in(&shop.path("nowhere"));
    assert!(matches!(lost.installed(), Err(Error::NotInstalled(_))));
}
