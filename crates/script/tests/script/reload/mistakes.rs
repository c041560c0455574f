//! Saves that are broken, or that are only halfway there.

use super::COUNTER;
use crate::Game;

#[test]
fn broken_code_changes_nothing_and_names_its_line() {
    let mut game = Game::new(&[("m", COUNTER), ("other", "Flag = 1 return { n = 1 }")]);
    game.run("other = require 'other' m.bump()");
    let good = ("other", "1 return { n = 1 }", "2 return { n = 2 }");
    for (broken, place) in [
        ("STEP = = 2", "scripts/m.lua:3: unexpected symbol"),
        (
            "STEP = 2 Flag = 3 require('other').n = 3 string.rep = nil error('no')",
            "scripts/m.lua:3: no",
        ),
        (
            "STEP = require 'absent'",
            "scripts/m.lua:3: module \"absent\" not found",
        ),
    ] {
        let error = game
            .try_edit(&[good, ("m", "STEP = 1", broken)])
            .unwrap_err()
            .0;
        assert!(error.starts_with(place), "{error}");
        assert_eq!(game.eval("Flag, other.n, ('a'):rep(2)"), "1 1 aa");
    }
    assert_eq!(game.eval("m.bump()"), "2");
    game.try_edit(&[good, ("m", "STEP = 1", "STEP = 5")])
        .unwrap();
    assert_eq!(game.eval("Flag, other.n, m.bump()"), "2 2 7");
}

#[test]
fn a_module_must_go_on_returning_its_table() {
    let mut game = Game::new(&[("m", COUNTER)]);
    game.run("m.bump()");
    for (from, to, line) in [
        (COUNTER, "", 1),
        ("\nreturn M", "\n", 12),
        ("\nreturn M", "\nreturn 1", 13),
    ] {
        let error = game.try_edit(&[("m", from, to)]).unwrap_err().0;
        let expected = format!("scripts/m.lua:{line}: this module no longer returns a table;");
        assert!(error.starts_with(&expected), "{error}");
    }
    assert_eq!(game.eval("m.bump(), m.history()"), "2 1,2");
}

#[test]
fn state_comes_back_with_the_code_that_declared_it() {
    let mut game = Game::new(&[("m", COUNTER)]);
    game.run("bump = m.bump bump()");
    game.edit("m", COUNTER, "local M = {} return M");
    game.run(
        "assert(not m.bump) bump, known = nil, setmetatable({ [bump] = true }, { __mode = 'k' })",
    );
    game.edit("m", "return M", "M.extra = 1 return M");
    game.edit(
        "m",
        "local M = {} M.extra = 1 return M",
        &COUNTER.replace("STEP = 1", "STEP = 5"),
    );
    assert_eq!(
        game.eval("known[m.bump], m.bump(), m.hits, m.history(), m.name"),
        "true 6 2 1,6 one"
    );
    game.edit("m", "STEP = 5", "STEP = 10");
    assert_eq!(game.eval("m.bump()"), "16");
}

#[test]
fn a_local_outlives_the_one_line_that_used_it() {
    let source = "local M, total = {}, 0
        function M.add() total = total + 1 return total end
        return M";
    let mut game = Game::new(&[("m", source)]);
    game.run("m.add()");
    game.edit("m", "total = total + 1 return total", "return 0");
    game.edit("m", "return 0", "total = total + 2 return total");
    assert_eq!(game.eval("m.add()"), "3");
}

#[test]
fn globals_tables_and_records_come_back_after_an_empty_file() {
    let source = "World = { bag = {}, quests = { { name = 'wolf', goal = 3 }, { name = 'well' } } }
        local turns = 0
        function Turn() turns = turns + 1 return turns end";
    let mut game = Game::new(&[("m", source)]);
    game.run("World.bag[1], World.quests[1].done = 'key', 2 Turn()");
    game.edit("m", source, "");
    assert_eq!(game.eval("World, Turn"), "nil nil");
    game.edit("m", "", source);
    game.edit("m", "{ name = 'wolf', goal = 3 }, ", "");
    game.edit("m", "'well' }", "'well' }, { name = 'wolf', goal = 4 }");
    assert_eq!(
        game.eval("World.bag[1], World.quests[2].done, World.quests[2].goal, Turn()"),
        "key 2 4 2"
    );
}

#[test]
fn removed_state_is_let_go_after_twenty_reloads() {
    for (reloads, expected) in [(19, "1"), (20, "nil")] {
        let mut game = Game::new(&[("m", "return { bag = {}, }")]);
        game.run("m.bag.gold = 1");
        game.edit("m", "bag = {},", "");
        for _ in 0..reloads {
            game.edit("m", "return", "return ");
        }
        game.edit("m", "{", "{ bag = {},");
        assert_eq!(game.eval("m.bag.gold"), expected);
    }
}

#[test]
fn a_deleted_module_stays_loaded_and_follows_again_when_restored() {
    let mut game = Game::new(&[
        ("m", "local counter = require 'counter' return {}"),
        ("counter", COUNTER),
    ]);
    game.run("bump = require('counter').bump bump()");
    let error = game.try_delete("counter").unwrap_err().0;
    assert!(
        error.starts_with("scripts/m.lua:1: module \"counter\" not found"),
        "{error}"
    );
    game.edit("m", "local counter = require 'counter'", "local counter");
    let notes = game.try_delete("counter").unwrap().notes;
    assert_eq!(
        notes,
        ["scripts/counter.lua: it was deleted, and stays loaded until the game restarts"]
    );
    assert_eq!(game.edit("m", "{}", "{ 1 }").files, ["scripts/m.lua"]);
    assert!(
        game.try_edit(&[("m", "local counter", "require 'counter'")])
            .is_err()
    );
    assert_eq!(game.eval("bump()"), "2");
    game.edit(
        "counter",
        "",
        &COUNTER.replace("count + STEP", "count + 10"),
    );
    assert_eq!(
        game.eval("bump(), require('counter').history()"),
        "12 1,2,12"
    );
}

#[test]
fn a_top_level_that_fails_in_a_coroutine_leaves_nothing_half_done() {
    let mut game = Game::new(&[("m", COUNTER), ("bad", "error('no')")]);
    game.run("assert(not coroutine.resume(coroutine.create(require), 'bad')) task.spawn(m.bump)");
    game.edit("m", "STEP = 1", "STEP = 2");
    assert_eq!(game.eval("m.bump()"), "3");
}
