//! Ids, references, and which files ship.

use crate::support::*;
use hotwick_assets::{Content, EntityData};
use hotwick_build::is_input;
use std::path::Path;

fn knight_game() -> Game {
    let game = Game::new();
    let scenes = "scenes = [{ name = 'menu', id = 'res/1 scenes/1 main/menu.scene' }]";
    game.write("game.toml", format!("name = 'test'\n{scenes}"));
    game.write(
        "res/1 scenes/1 main/menu.scene",
        "[[entities]]\nprefab = '（2，1，1）'",
    );
    game.write(
        "res/2 model/1 hero/1 knight.prefab",
        r"sprite.image = '3 parts\body.atlas'
        children = [{ sprite.image = '../../03 art/1_ui/7 icon.png' }, { sprite.image = '(3, 1, 7)' }]",
    );
    let atlas = "image = './../../../loose/Skin.PNG'\ngrid = [2, 1]";
    game.write("res/2 model/1 hero/3 parts/body.atlas", atlas);
    game.write("res/loose/Skin.PNG", png(4, 2));
    game.write("res/03 art/1_ui/7 icon.png", png(1, 1));
    game
}

#[test]
fn references_become_bundle_names_and_dependencies() {
    let game = knight_game();
    let build = game.build();
    let atlas = "res/2/1/3/body.atlas";
    let (scene, skin) = ("res/1/1/menu.scene", "res/loose/Skin.PNG");
    let all = [
        "game",
        scene,
        "res/2,1,1",
        atlas,
        "res/3,1,7",
        skin,
        "scripts/init.lua",
    ];
    assert_eq!(names(&build), all);
    assert_eq!(build.settings.scenes[0].id.as_str(), scene);
    assert_eq!(dependencies(&build, "game"), [""; 0]);
    assert_eq!(dependencies(&build, scene), ["res/2,1,1"]);
    assert_eq!(dependencies(&build, "res/2,1,1"), [atlas, "res/3,1,7"]);
    assert_eq!(dependencies(&build, atlas), [skin]);
    let knight: EntityData = serde_json::from_slice(&payload(&build, "res/2,1,1")).unwrap();
    assert_eq!(knight.sprite.unwrap().image.unwrap().as_str(), atlas);
    for bundle in build.bundles() {
        let bytes = std::fs::read(build.path(bundle)).unwrap();
        assert_eq!(blake3::hash(&bytes), bundle.hash);
        assert_eq!(bytes.len() as u64, bundle.size);
    }
    assert_eq!(
        build.bundles().nth(4).unwrap().source,
        "res/03 art/1_ui/7 icon.png"
    );
    assert_eq!(build.hash("res/9,9,9"), None);
    assert!(build.read("res/9,9,9").is_err());
}

#[test]
fn renaming_the_text_after_numbers_changes_no_bundle() {
    let game = knight_game();
    let before = hashes(&game.build());
    game.rename(
        "res/03 art/1_ui/7 icon.png",
        "res/03 art/1_ui/007-badge.png",
    );
    game.rename("res/03 art", "res/3美术");
    game.rename("res/1 scenes", "res/1");
    game.rename("res/2 model/1 hero/3 parts", "res/2 model/1 hero/3 limbs");
    game.rename("res/2 model", "res/２ people");
    assert_eq!(hashes(&game.build()), before);
    std::fs::remove_dir_all(game.path(".hotwick")).unwrap();
    assert_eq!(hashes(&game.build()), before);
}

#[test]
fn accents_match_however_the_system_stores_them() {
    let game = Game::new();
    game.write("res/1/1/cafe\u{301}/e\u{301}.png", png(1, 1));
    game.write("res/1/1/1.prefab", "sprite.image = 'café/é.png'");
    assert_eq!(
        dependencies(&game.build(), "res/1,1,1"),
        ["res/1/1/café/é.png"]
    );
}

#[test]
fn an_edit_changes_one_bundle() {
    let game = knight_game();
    let before = hashes(&game.build());
    game.write("res/loose/Skin.PNG", png(8, 2));
    let mut changed = hashes(&game.build());
    changed.retain(|bundle| !before.contains(bundle));
    assert_eq!(changed.len(), 1);
    assert_eq!(changed[0].0, "res/loose/Skin.PNG");
}

#[test]
fn unneeded_files_do_not_ship_even_if_broken() {
    let game = Game::new();
    game.write("res/1/1/old.prefab", "sprite.image = 'old.png'");
    game.write("res/1/1/old.png", "not a picture");
    game.write("res/1/1/drafts/64 square.png", "");
    game.write("res/1/1/drafts/64 wide.png", "");
    game.write("scripts/notes.txt", "");
    game.write("server/main.lua", "return {}");
    game.write("tests/main.lua", "return {}");
    let report = game.check().unwrap();
    assert_eq!(names(&report.build), ["game", "scripts/init.lua"]);
    assert_eq!(report.unused.len(), 5);
    assert!(
        report.unused[0]
            .reason
            .contains("a folder above it has no number")
    );
    game.write("res/1/1/1.prefab", "prefab = 'old.prefab'");
    game.fails(&["res/1/1/old.png: cannot read this image"]);
}

#[test]
fn misplaced_and_duplicate_numbers_are_named() {
    let game = Game::new();
    for file in [
        "1 a/1 b/1 x.txt",
        "1 a/1 b/01 y.csv",
        "1 a/1 c/2.txt",
        "1 a/5 high.txt",
    ] {
        game.write(&format!("res/{file}"), "");
    }
    game.write("res/1 a/1 b/2 deep/1 low.txt", "");
    game.write("res/1 left behind/.DS_Store", "");
    game.fails(&[
        "res/1 a/1 b: it has the same number as res/1 a/1 c;",
        "res/1 a/1 b/01 y.csv: it has the same number as res/1 a/1 b/1 x.txt;",
        "res/1 a/1 b/2 deep/1 low.txt: it has a number but no id",
        "res/1 a/5 high.txt: it has a number but no id",
    ]);
}

#[test]
fn bad_references_say_what_was_meant() {
    let game = Game::new();
    game.write("res/1 a/1 b/Wing.png", png(1, 1));
    game.write("res/1 a/1 b/2 hit.wav", wav(1, 10));
    game.write("res/loose/sky.png", png(1, 1));
    game.write("server/secret.png", png(1, 1));
    let cases = [
        (
            "wing.png",
            r#"there is no file "wing.png"; did you mean "Wing.png"?"#,
        ),
        ("wnig.png", r#"there is no file … did you mean "Wing.png"?"#),
        ("Wing.jpg", r#"there is no file … did you mean "Wing.png"?"#),
        (
            "sky.png",
            r#"there is no file … did you mean "../../loose/sky.png"?"#,
        ),
        ("zebra.png", "there is no file … add it"),
        ("1,1,9", "there is no resource 1,1,9;"),
        (
            "1,1,2",
            r#""1,1,2" is the sound file res/1 a/1 b/2 hit.wav; … texture or atlas"#,
        ),
        ("2,1", r#""2,1" is not a resource id"#),
        ("1.1.2", r#""1.1.2" is not a resource id"#),
        ("", r#""" is not a resource id"#),
        ("../../../server/secret.png", "\" … is outside res/"),
        ("../../../../res/loose/sky.png", "\" … is outside res/"),
        (r"C:\art\wing.png", "\" … is an absolute path"),
    ];
    for (written, message) in cases {
        game.write(
            "res/1 a/1 b/1.prefab",
            format!("[sprite]\nimage = '{written}'"),
        );
        game.fails(&[&format!("res/1 a/1 b/1.prefab:2: {message}")]);
    }
}

#[test]
fn strays_are_ignored_and_not_watched() {
    let game = Game::new();
    game.write("res/1/1/1 a.txt", "");
    let strays = ".DS_Store|._1 a.txt|Thumbs.db|Desktop.ini|1 a.txt~|1 a.swp|#1 a.txt#|.#1 a.txt|\
        ~$1 a.xlsx|1 a.TMP|1 a.bak|1 a.txt.orig|1 a.txt.meta|4913|1 a.txt___jb_tmp___|1 a.blend1|\
        .svn/1 a.txt|1 a.txt.tmp.41.1700|__MACOSX/a.txt";
    for path in strays.split('|').map(|stray| format!("res/1/1/{stray}")) {
        game.write(&path, "");
        assert!(!is_input(Path::new(&path)), "{path}");
    }
    let report = game.check().unwrap();
    assert_eq!(
        names(&report.build),
        ["game", "res/1,1,1", "scripts/init.lua"]
    );
    assert_eq!(report.unused, []);
    for path in [
        "",
        ".hotwick/cache/index",
        ".git/HEAD",
        "tests/a.lua",
        "server/a.lua",
        "a.md",
    ] {
        assert!(!is_input(Path::new(path)), "{path}");
    }
    for path in [
        "game.toml",
        "./res",
        "res/1 a",
        "scripts/a/b.lua",
        "common/c.lua",
    ] {
        assert!(is_input(Path::new(path)), "{path}");
    }
}

#[test]
fn a_game_needs_its_two_files_and_other_folders_get_no_cache() {
    let game = Game::new();
    game.rename("scripts/init.lua", "scripts/main.lua");
    game.fails(&["scripts/init.lua: every game needs this file; create it"]);
    game.rename("game.toml", "other.toml");
    std::fs::remove_dir_all(game.path(".hotwick")).unwrap();
    game.fails(&["game.toml: there is no such file in … hotwick new"]);
    assert!(!game.path(".hotwick").exists());
    game.rename("scripts/main.lua", "scripts/init.lua");
    game.fails(&["game.toml: every game needs this file; create it"]);
}

#[test]
fn folders_too_deep_and_files_too_large_are_refused() {
    let game = Game::new();
    game.write(&format!("res/{}b.txt", "a/".repeat(40)), "");
    for (file, size) in [("res/1/1/1.bin", 1025 << 20), ("res/1/1/2.scene", 65 << 20)] {
        game.write(file, "");
        std::fs::File::create(game.path(file))
            .unwrap()
            .set_len(size)
            .unwrap();
    }
    game.fails(&[
        "res/1/1/1.bin: … at most 1024 MiB",
        "res/1/1/2.scene: … at most 64 MiB",
        "res/a/ … more than 32 deep",
    ]);
}

#[cfg(unix)]
#[test]
fn names_that_no_release_could_hold_are_refused() {
    let game = Game::new();
    game.write("scripts/a:b.lua", "");
    game.write("res/1/1/1 a:b.txt", "only its number is kept");
    game.fails(&["scripts/a:b.lua: a release cannot hold"]);
}

#[cfg(unix)]
#[test]
fn links_are_followed_but_never_into_private_folders() {
    let game = Game::new();
    let link = |target, name| std::os::unix::fs::symlink(target, game.path(name)).unwrap();
    game.write("art/1/1 a.txt", "linked");
    game.write("res/1/1/readme.txt", "");
    game.write("server/secret.lua", "return 1");
    game.write("tests/fixture.txt", "");
    link("../art", "res/2 art");
    link("nowhere", "res/1/1/unneeded.png");
    assert_eq!(payload(&game.build(), "res/2,1,1"), b"linked");

    link("server", "common");
    link("../server/secret.lua", "scripts/secret.lua");
    link("../../../tests/fixture.txt", "res/1/1/1.txt");
    link("nowhere", "res/1/1/2.txt");
    link("nowhere", "res/3 lost");
    link("..", "res/loop");
    game.fails(&[
        "common: this leads into server/",
        "res/1/1/1.txt: this leads into tests/",
        "res/1/1/2.txt: this link leads nowhere",
        "res/3 lost: this link leads nowhere",
        "res/loop: this link leads to a folder that holds it",
        "scripts/secret.lua: this leads into server/",
    ]);
}
