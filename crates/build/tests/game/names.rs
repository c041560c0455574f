//! Names that look like something else: sizes, editors' files, and folders in another letter case.

use crate::support::*;

#[test]
fn a_size_is_not_a_resource_number() {
    let game = Game::new();
    for file in [
        "32x32.png",
        "32×16.png",
        "64X64/a.png",
        "32 hero.png",
        "2x.png",
    ] {
        game.write(&format!("res/1/1/{file}"), png(1, 1));
    }
    game.write("res/1/1/1.prefab", "sprite.image = '32x64_missing.png'");
    game.fails(&[r#"res/1/1/1.prefab:1: there is no file "32x64_missing.png";"#]);
    game.write("res/1/1/1.prefab", "sprite.image = '32x32.png'");
    let report = game.check().unwrap();
    assert_eq!(
        dependencies(&report.build, "res/1,1,1"),
        ["res/1/1/32x32.png"]
    );
    assert!(names(&report.build).contains(&"res/1,1,2"));
    assert!(report.unused[0].reason.ends_with("starts with a size"));
}

#[test]
fn a_path_that_matches_by_number_alone_is_listed() {
    let game = Game::new();
    game.write("res/1/1/2 knight.png", png(1, 1));
    game.write(
        "res/1/1/1.prefab",
        "sprite.image = '2 knight.png'
        children = [{ sprite.image = '1,1,2' }, { sprite.image = './2 hero.png' }]",
    );
    let renamed = game.check().unwrap().renamed;
    let listed: Vec<_> = renamed
        .iter()
        .map(|it| (it.line, &*it.written, &*it.found))
        .collect();
    assert_eq!(listed, [(2, "./2 hero.png", "res/1/1/2 knight.png")]);
}

#[test]
fn editors_own_files_never_ship() {
    let game = Game::new();
    game.write("res/1/1/3 hero.png", png(1, 1));
    for file in ["1/3 hero.PSD", "1/4 hero.aseprite", "5 high.blend"] {
        game.write(&format!("res/1/{file}"), "layers");
    }
    let report = game.check().unwrap();
    assert_eq!(
        names(&report.build),
        ["game", "res/1,1,3", "scripts/init.lua"]
    );
    assert_eq!(report.unused.len(), 3);
    game.write("res/1/1/1.prefab", "sprite.image = '3 hero.PSD'");
    game.fails(&[r#"res/1/1/1.prefab:1: "3 hero.PSD" is an editor's own file"#]);
}

#[test]
fn folders_in_another_letter_case_are_not_passed_over() {
    let game = Game::new();
    game.write("Common/rules.lua", "");
    game.write("RES/1/1/1.txt", "");
    game.rename("scripts", "Scripts");
    game.fails(&[
        "Common: letter case matters; rename it to common",
        "RES: letter case matters; rename it to res",
        "Scripts: letter case matters; rename it to scripts",
        "scripts/init.lua: every game needs this file",
    ]);
    assert!(hotwick_build::is_input("Common/rules.lua".as_ref()));
}

#[cfg(unix)]
#[test]
fn no_link_leads_into_or_through_the_servers_folder_in_any_letter_case() {
    let game = Game::new();
    let link = |target, name| std::os::unix::fs::symlink(target, game.path(name)).unwrap();
    for file in [
        "Server/secret.lua",
        "vault/keys.lua",
        "common/rules.lua",
        "res/1/1/a.txt",
    ] {
        game.write(file, "");
    }
    link("../vault", "Server/vault");
    link("../common", "Server/common");
    game.build();

    link("../Server/secret.lua", "scripts/a.lua");
    link("../Server", "scripts/b");
    link("../Server/vault/keys.lua", "scripts/c.lua");
    link("../Server/vault", "scripts/d");
    link("../../../scripts/c.lua", "res/1/1/1.txt");
    game.fails(&[
        "res/1/1/1.txt: this leads into Server/",
        "scripts/a.lua: this leads into Server/",
        "scripts/b: this leads into Server/",
        "scripts/c.lua: this leads into Server/",
        "scripts/d: this leads into Server/",
    ]);
}
