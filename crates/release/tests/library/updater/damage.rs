//! Files that change on disk after they are installed.

use super::*;
use crate::studio::flip_a_byte;

/// More than an update's spot checks look at.
const MANY: usize = 300;

fn installed_shop(is_game: bool) -> (Shop, Release) {
    let mut shop = Shop::new(is_game);
    for number in 0..MANY {
        shop.set(&format!("many/{number:03}"), format!("{number}"));
    }
    shop.publish();
    let release = shop.updater("install").update(QUIET).unwrap().release;
    (shop, release)
}

/// Changes a byte, and leaves the size and time as they were.
fn rot(path: &Path) {
    let time = path.metadata().unwrap().modified().unwrap();
    flip_a_byte(path);
    fs::File::open(path).unwrap().set_modified(time).unwrap();
}

#[test]
fn installed_files_are_read_only_however_they_came() {
    for mut shop in Shop::both() {
        shop.publish();
        shop.expect(&shop.updater("install"), &[]);
        shop.set("copy", "first");
        shop.publish_edit();
        let release = shop.updater("install").update(QUIET).unwrap().release;
        for name in ["level", "ui/rule", "copy"] {
            let found = release.path(name).unwrap().metadata().unwrap();
            assert!(found.permissions().readonly(), "{name}");
        }
    }
}

#[test]
fn an_edited_or_deleted_file_is_found_and_does_not_reach_later_releases() {
    for is_game in [true, false] {
        let (mut shop, release) = installed_shop(is_game);
        flip_a_byte(&release.path("level").unwrap());
        fs::remove_file(release.path("many/007").unwrap()).unwrap();
        if let Some(folder) = release.folder() {
            fs::create_dir_all(folder.join("many/007/in its way")).unwrap();
            fs::write(folder.join("stray"), "").unwrap();
        }
        drop(release);
        shop.expect(&shop.updater("install"), &[]);
        for rule in ["second", "third"] {
            shop.set("ui/rule", rule);
            shop.publish();
            assert!(shop.expect(&shop.updater("install"), &[]) < SMALL);
        }
    }
}

#[test]
fn asking_for_a_files_path_finds_damage_and_the_next_download_mends_it() {
    let (mut shop, release) = installed_shop(false);
    let updater = shop.updater("install");
    shop.expect(&updater, &[]);
    flip_a_byte(&release.path("level").unwrap());
    let error = release.path("level").unwrap_err().to_string();
    assert!(error.starts_with("level is damaged"), "{error}");
    assert_eq!(check(&updater).status(), Status::Available);

    shop.set("ui/rule", "second");
    shop.publish();
    assert!(shop.expect(&updater, &[]) < LEVEL as u64 + SMALL);
    assert_eq!(release.read("level").unwrap(), shop.files["level"]);
    assert_eq!(check(&updater).status(), Status::UpToDate);
}

#[test]
fn updates_alone_come_round_to_every_file() {
    let (mut shop, release) = installed_shop(false);
    flip_a_byte(&release.path("level").unwrap());
    drop(release);
    for turn in 0..3 {
        shop.set("ui/rule", format!("{turn}"));
        shop.publish();
        shop.updater("install").update(QUIET).unwrap();
    }
    assert!(files_of(&installed(&shop.updater("install"))) == shop.files);
}

#[test]
fn damage_that_keeps_the_size_and_time_is_found_by_reading_or_by_repair() {
    for is_game in [true, false] {
        let (mut shop, release) = installed_shop(is_game);
        let updater = shop.updater("install");
        rot(&release.path("level").unwrap());
        release.read("level").unwrap_err();
        shop.expect(&updater, &[]);
        rot(&release.path("many/299").unwrap());
        drop(release);
        assert!(files_of(&updater.repair(QUIET).unwrap().release) == shop.files);
        shop.publish_edit();
        shop.expect(&updater, &[]);
    }
}

#[test]
fn a_copied_install_or_a_lost_state_costs_no_download() {
    for is_game in [true, false] {
        let (mut shop, _) = installed_shop(is_game);
        write_all(&shop.path("copy"), &files_in(&shop.path("install")));
        assert!(shop.expect(&shop.updater("copy"), &[]) < 1000);
        fs::remove_file(shop.path("install/hotwick.state")).unwrap();
        assert!(shop.expect(&shop.updater("install"), &[]) < 1000);
        shop.publish_edit();
        for name in ["install", "copy"] {
            assert!(shop.expect(&shop.updater(name), &[]) < SMALL);
        }
    }
}
