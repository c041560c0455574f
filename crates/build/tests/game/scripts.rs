//! Lua files, and the ids in them.

use crate::support::*;

#[test]
fn scripts_ship_from_two_folders() {
    let game = Game::new();
    game.write("scripts/a/B.LUA", "\u{feff}return 1");
    game.write("common/1 rules.lua", "return 2");
    let build = game.build();
    assert_eq!(
        names(&build),
        [
            "common/1 rules.lua",
            "game",
            "scripts/a/B.lua",
            "scripts/init.lua"
        ]
    );
    assert_eq!(payload(&build, "scripts/a/B.lua"), b"return 1");
}

#[test]
fn a_syntax_error_follows_its_file_through_a_rename() {
    let game = Game::new();
    game.write("scripts/a.lua", "local a = 1\nif a then\nreturn a +\nend");
    game.fails(&["scripts/a.lua:4: unexpected symbol near 'end'"]);
    game.rename("scripts/a.lua", "scripts/b.lua");
    game.fails(&["scripts/b.lua:4: unexpected symbol near 'end'"]);
}

#[test]
fn only_check_refuses_a_script_that_loads_a_missing_id() {
    let game = Game::new();
    game.write("res/1/1/1.txt", "");
    game.write(
        "scripts/init.lua",
        r#"assets.load("1,1,1") -- assets.load("9,9,1")
        --[==[ ]] world.spawn("9,9,2")
        ]==] world.spawn("(9, 9, 3)", 0, 0)
        local later, text = "9,9,4", "\\" .. "\" play('9,9,5')"
        audio.play("9,9,6" .. later); reload("9,9,7"); play(text, "9,9,8")
        scope:load_async '9，9，9'
        audio.music( -- the theme
            [[9,9,10]])
        assets.read("9,9,11")"#,
    );
    game.build();
    let expected = [(3, 3), (6, 9), (8, 10), (9, 11)]
        .map(|(line, res)| format!("scripts/init.lua:{line}: there is no resource 9,9,{res};"));
    assert_problems(
        &game.check().unwrap_err(),
        &expected.each_ref().map(String::as_str),
    );
}

#[test]
fn resources_that_nothing_names_are_listed_by_id() {
    let game = Game::new();
    for file in ["1.txt", "2.txt", "3.prefab", "9.txt", "10.txt"] {
        game.write(&format!("res/1/1/{file}"), "");
    }
    game.write(
        "res/1/1/4.prefab",
        "prefab = '3.prefab'\nbehaviours.init.drops = ['1,1,2']",
    );
    game.write("scripts/init.lua", "local A = '1,1,1' -- '1,1,9'");
    let listed = game.check().unwrap().unmentioned;
    let ids: Vec<_> = listed
        .iter()
        .map(|bundle| bundle.name.to_string())
        .collect();
    assert_eq!(ids, ["1,1,4", "1,1,9", "1,1,10"]);
}

#[test]
fn only_check_refuses_a_script_that_requires_a_missing_module() {
    let game = Game::new();
    game.write("common/rules.lua", "package.preload['made'] = print");
    game.write("scripts/ui/init.lua", "package.loaded.given = {}");
    game.write("server/secret.lua", "");
    game.write(
        "scripts/init.lua",
        r#"require "rules"; require("ui"); require "ui/init"; require "string"; require "hotwick.task"
        require "made"; require "given"; require("levels." .. n); other.require "a"; -- require "b"
        pcall(require, "c"); pcall(function() return (require("d")) end)
        require "nosuch"
        local function later() return "" .. require([[rulse]]) end
        require "rules.lua"
        require "hotwick.wrold"
        require "task"
        require "secret""#,
    );
    game.build();
    assert_problems(
        &game.check().unwrap_err(),
        &[
            r#"scripts/init.lua:4: there is no module "nosuch"; … pcall(require, ...)"#,
            r#"scripts/init.lua:5: … did you mean "rules"?"#,
            r#"scripts/init.lua:6: … did you mean "rules"?"#,
            r#"scripts/init.lua:7: … did you mean "hotwick.world"?"#,
            r#"scripts/init.lua:8: … did you mean "hotwick.task"?"#,
            r#"scripts/init.lua:9: there is no module "secret";"#,
        ],
    );
    game.write("scripts/packed.lua", "package.preload[name] = print");
    game.check().unwrap();
}

#[test]
fn what_other_programs_leave_in_a_script_is_named_or_passed_over() {
    let game = Game::new();
    for (text, problem) in [
        (
            "x = 1\rlocal\u{a0}a = 1",
            "2: … no-break or full-width space",
        ),
        ("print(“hi”)", "1: … type plain quotes"),
        ("print（1）", "1: … type plain quotes, commas, brackets"),
        ("```lua\nx = 1\n```", "1: … delete the ``` lines"),
        ("x = 1\n<<<<<<< HEAD", "2: … finish the merge"),
        ("#!lua it's\r\rrequire 'no'", "3: there is no module"),
    ] {
        game.write("scripts/init.lua", text);
        assert_problems(
            &game.check().unwrap_err(),
            &[&format!("scripts/init.lua:{problem}")],
        );
    }
}
