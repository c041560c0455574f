//! Modules that were first required while the game ran, and read what it had done by then.

use super::BUS;
use crate::Game;

#[test]
fn modules_can_be_added_and_can_depend_on_the_running_game() {
    let late = "local hp, BONUS = Hero.hp, 1 Hero.seen = (Hero.seen or 0) + 1
        Late = {}
        function Late.get() return hp + BONUS, Hero.hp end
        return Late";
    let mut game = Game::new(&[("m", "local M = {} return M"), ("late", late)]);
    game.run("Hero = { hp = 10 } require 'late' Hero.hp = 3");
    game.try_edit(&[
        ("late", "Hero.hp, 1", "Hero.hp, 2"),
        (
            "late",
            "return Late",
            "function Late.hero() return Hero end return Late",
        ),
        (
            "m",
            "return M",
            "local fresh = require 'fresh' function M.get() return fresh.get() end return M",
        ),
        (
            "fresh",
            "",
            "local n = 0 return { get = function() n = n + 1 return n end }",
        ),
    ])
    .unwrap();
    assert_eq!(
        game.eval("m.get(), Hero.seen, Late.hero() == Hero, Late.get()"),
        "1 1 true 12 3"
    );
    game.edit("fresh", "n + 1", "n + 10");
    assert_eq!(game.eval("m.get(), require('fresh').get()"), "11 21");
}

const STATE: &str = "local M, round = { level = 1, players = {}, SCALE = 1 }, 0
    function M.next_round() round = round + 1 end
    function M.round() return round end
    return M";

#[test]
fn a_constant_derived_from_the_games_progress_follows_its_edits() {
    let late = "local state = require 'm'
        local HP, BOSS = state.level * 10 * state.SCALE, { gold = state.round() * 2, seats = #state.players }
        return { get = function() return HP, BOSS.gold, BOSS.seats end }";
    let mut game = Game::new(&[("m", STATE), ("late", late)]);
    game.run("m.level, m.players[1] = 5, {} m.next_round() late = require 'late'");
    game.try_edit(&[
        ("late", "* 10", "* 20"),
        ("late", "* 2,", "* 3,"),
        ("late", ".players", ".players + 1"),
    ])
    .unwrap();
    assert_eq!(game.eval("late.get()"), "100 3 2");
    game.run("m.level = 6 m.next_round()");
    game.edit("late", "* 3,", "* 4,");
    assert_eq!(game.eval("late.get()"), "100 8 2");
    assert_eq!(game.edit("m", "SCALE = 1", "SCALE = 2").notes.len(), 0);
    assert_eq!(
        game.eval("m.level, m.round(), #m.players, late.get()"),
        "6 2 1 240 8 2"
    );
}

#[test]
fn an_alias_of_something_the_game_made_is_that_thing() {
    let late = "local hero = require('m').hero local M = {} return M";
    let mut game = Game::new(&[("m", STATE), ("late", late)]);
    game.run("m.hero, m.pet, Camera = { hp = 3 }, { hp = 1 }, {} late = require 'late'");
    game.edit(
        "late",
        "return M",
        "local camera = Camera function M.get() return hero, camera end return M",
    );
    assert_eq!(
        game.eval("late.get() == m.hero, select(2, late.get()) == Camera"),
        "true true"
    );
    game.edit("late", ".hero", ".pet");
    assert_eq!(game.eval("late.get() == m.pet"), "true");
}

#[test]
fn its_handlers_come_and_go_among_the_games() {
    let late = "local bus = require 'm' bus.on('a', function() print('a1') end)";
    let mut game = Game::new(&[("m", BUS), ("late", late)]);
    game.run("for _, e in ipairs({ 'a', 'b' }) do m.on(e, function() print('on-' .. e) end) end require 'late'");
    let second =
        "end) bus.on('b', function() print('b1') end) bus.on('a', function() print('a3') end)";
    for (from, to, heard) in [
        ("a1", "a2", "on-a a2 on-b"),
        ("end)", second, "on-a a2 a3 on-b b1"),
        ("b1", "b2", "on-a a2 a3 on-b b2"),
        (
            "bus.on('a', function() print('a2') end)",
            "",
            "on-a a3 on-b b2",
        ),
        (
            "bus.on('b', function() print('b2') end)",
            "",
            "on-a a3 on-b",
        ),
    ] {
        game.edit("late", from, to);
        game.run("m.emit('a') m.emit('b')");
        assert_eq!(game.take_printed(), heard, "after {to}");
    }
}

#[test]
fn its_records_in_a_registry_take_its_edits() {
    let registry = "local M = { all = {}, by_name = {} }
        function M.add(it) assert(not M.by_name[it.name], 'twice') M.by_name[it.name] = it table.insert(M.all, it) end
        return M";
    let late = "local add = require('m').add add { name = 'bat', hp = 1 }";
    let mut game = Game::new(&[
        ("m", registry),
        ("late", late),
        ("later", "require('m').add { name = 'rat', hp = 5 }"),
    ]);
    game.run(
        "m.add { name = 'own', hp = 9 } require 'late' require 'later' m.by_name.bat.seen = true",
    );
    game.edit("late", "hp = 1 }", "hp = 2 } add { name = 'imp', hp = 3 }");
    game.try_edit(&[("late", "hp = 3", "hp = 4"), ("later", "5", "6")])
        .unwrap();
    game.run("for _, it in ipairs(m.all) do print(it.name, it.hp, it.seen, m.by_name[it.name] == it) end");
    assert_eq!(
        game.take_printed(),
        "own 9 nil true bat 2 true true imp 4 nil true rat 6 nil true"
    );
}

#[test]
fn what_it_puts_in_a_table_that_the_game_made_is_merged_there() {
    let late =
        "Hero.skills.fire = { damage = 1 } table.insert(Hero.hooks, function() print('one') end)";
    let mut game = Game::new(&[("m", STATE), ("late", late)]);
    game.run("Hero = { skills = {}, hooks = { print } } require 'late' Hero.skills.fire.uses = 4");
    game.edit(
        "late",
        "damage = 1 }",
        "damage = 2 } Hero.skills.ice = { damage = 3 }",
    );
    game.edit("late", "'one'", "'two'");
    game.run("Hero.hooks[2]()");
    assert_eq!(
        game.eval(
            "Hero.skills.fire.damage, Hero.skills.fire.uses, Hero.skills.ice.damage, #Hero.hooks"
        ),
        "2 4 3 2"
    );
    assert_eq!(game.take_printed(), "two");
    assert!(
        game.try_edit(&[(
            "late",
            "Hero.",
            "Hero.skills.fire = nil Hero.level = 9 error('no') Hero."
        )])
        .is_err()
    );
    assert_eq!(game.eval("Hero.level, Hero.skills.fire.uses"), "nil 4");
    game.edit(
        "late",
        "table.insert(Hero.hooks, function() print('two') end)",
        "",
    );
    game.edit("late", "Hero.skills.ice = { damage = 3 }", "");
    assert_eq!(game.eval("#Hero.hooks, Hero.skills.ice"), "1 nil");
}

#[test]
fn it_can_be_edited_after_the_game_has_dropped_what_it_read() {
    let late = "local NAME = require('m').players.first.name return { get = function() return NAME, 1 end }";
    let mut game = Game::new(&[
        ("m", "return { players = { first = { name = 'Ann' } } }"),
        ("late", late),
    ]);
    game.run("late = require 'late' m.players.first = nil");
    game.edit("late", "NAME, 1", "NAME, 2");
    assert_eq!(game.eval("late.get()"), "Ann 2");
}
