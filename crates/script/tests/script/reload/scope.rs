//! Which top levels a change reaches.

use crate::Game;

/// Each top level that starts with this has its runs listed, quiet or not.
const COUNTED: &str = "require('hotwick.probe').ran((...)) ";

#[test]
fn only_the_modules_that_a_change_can_reach_run_again() {
    let counted = |source| format!("{COUNTED}{source}");
    let mut game = Game::new(&[
        (
            "m",
            &counted(
                "return { require 'rules', require 'user', require 'holder', require 'other' }",
            ),
        ),
        (
            "rules",
            &counted("return { speed = require('util').double(1) }"),
        ),
        (
            "user",
            &counted("return { speed = require('rules').speed }"),
        ),
        (
            "holder",
            &counted(
                "local rules = require 'rules' return { get = function() return rules.speed end }",
            ),
        ),
        (
            "other",
            &counted("return { n = require('util').double(1) }"),
        ),
        (
            "util",
            &counted("return { double = function(n) return n * 2 end }"),
        ),
    ]);
    game.take_runs();
    game.edit("rules", "(1)", "(2)");
    assert_eq!(game.take_runs(), "m rules util user m rules util user");
    assert_eq!(game.eval("m[2].speed, m[3].get(), m[4].n"), "4 4 2");
    game.edit("util", "* 2", "* 3");
    assert_eq!(game.eval("m[2].speed, m[3].get(), m[4].n"), "6 6 3");
}

#[test]
fn a_change_travels_through_globals_libraries_and_metatables() {
    let mut game = Game::new(&[
        ("m", "require 'a' require 'heir' return require 'b'"),
        (
            "a",
            "LIMIT = 1 function string.shout(s) return s .. '!' end return { kind = 'x' }",
        ),
        ("heir", "return setmetatable({}, { __index = require 'a' })"),
        (
            "b",
            "return { limit = LIMIT, extra = EXTRA, word = require 'c', kind = require('d').kind }",
        ),
        ("c", "return ('hi'):shout()"),
        ("d", "return { kind = require('heir').kind }"),
    ]);
    game.edit("a", "LIMIT = 1", "LIMIT = 2 EXTRA = 3");
    game.edit("a", "'!'", "'?'");
    game.edit("a", "'x'", "'y'");
    assert_eq!(game.eval("m.limit, m.extra, m.word, m.kind"), "2 3 hi? y");
}

#[test]
fn new_code_may_use_modules_that_the_old_did_not() {
    let mut game = Game::new(&[
        (
            "m",
            "require 'settings' require 'ids' require 'first' return require 'user'",
        ),
        ("settings", "SPEED = 2"),
        (
            "ids",
            "local last = 0 return { next = function() last = last + 1 return last end }",
        ),
        ("first", "return { id = require('ids').next() }"),
        ("user", "print('user') return {}"),
    ]);
    game.take_printed();
    game.edit(
        "user",
        "{}",
        "{ speed = SPEED * 2, id = require('ids').next() }",
    );
    assert_eq!(game.take_printed(), "user");
    assert_eq!(game.eval("m.speed, m.id, require('ids').next()"), "4 2 3");
    game.try_edit(&[
        ("user", "{ ", "{ fresh = require('fresh').n, "),
        ("fresh", "", "return { n = require('first').id + SPEED }"),
    ])
    .unwrap();
    assert_eq!(game.eval("m.fresh"), "3");
}

#[test]
fn a_top_level_that_walks_the_globals_sees_every_module() {
    let mut game = Game::new(&[
        ("m", "require 'a' return require 'b'"),
        ("a", "Rule_a = 1"),
        (
            "b",
            "local sum = 0 for k, v in pairs(_G) do sum = sum + (k:find('^Rule_') and v or 0) end return { sum = sum }",
        ),
    ]);
    game.edit("a", "1", "1 Rule_b = 2");
    assert_eq!(game.eval("m.sum"), "3");
}

#[test]
fn a_module_that_begins_to_return_a_table_gives_it_to_those_that_required_it() {
    let mut game = Game::new(&[
        ("m", "require 'a' return require 'b'"),
        ("a", "local M = {}"),
        ("b", "return { a = require 'a' }"),
    ]);
    game.edit("a", "{}", "{ n = 1 } return M");
    assert_eq!(game.eval("m.a.n, m.a == require 'a'"), "1 true");
}

#[test]
fn data_that_a_top_level_read_follows_its_file() {
    let source = "local assets = require 'hotwick.assets'
        local speed, lives = assets.read('1,1,1'):match('(%d+),(%d+)')
        return { speed = assert(tonumber(speed), 'bad data'), lives = tonumber(lives), extra = assets.exists('1,1,2') }";
    let mut game = Game::new(&[
        (
            "m",
            "return { double = require('data').speed * 2, data = require 'data' }",
        ),
        ("data", source),
        ("res/1,1,1", "2,3"),
    ]);
    game.run("m.data.lives = 1");
    game.edit("res/1,1,1", "2,3", "5,9");
    assert_eq!(game.eval("m.double, m.data.lives"), "10 1");
    game.try_edit(&[
        ("res/1,1,1", "5", "6"),
        ("res/1,1,2", "", ""),
        ("m", "* 2", "* 3"),
    ])
    .unwrap();
    assert_eq!(game.eval("m.double, m.data.extra"), "18 true");
    let error = game.try_edit(&[("res/1,1,1", "6", "x")]).unwrap_err().0;
    assert!(error.starts_with("scripts/data.lua:3: bad data"), "{error}");
    game.edit("res/1,1,1", "6", "7");
    assert_eq!(game.eval("m.double"), "21");
}
