//! Lists and registries, which both the author and the game change.

use super::BUS;
use crate::Game;

#[test]
fn entries_keep_their_identity_when_a_list_grows_at_the_front() {
    let mut game = Game::new(&[("m", "return { { name = 'axe' }, { name = 'bow' } }")]);
    game.run("held = m[2] held.worn = true");
    game.edit("m", "return { ", "return { { name = 'club' }, ");
    assert_eq!(
        game.eval("#m, m[1].name, m[2].name, m[3] == held, held.name, held.worn"),
        "3 club axe true bow true"
    );
}

#[test]
fn records_keep_their_state_through_swaps_insertions_and_edits() {
    let source = "return { { name = 'axe', damage = 1 }, { name = 'bow', damage = 2 } }";
    let mut game = Game::new(&[("m", source)]);
    game.run("axe, bow = m[1], m[2] axe.worn = 7");
    game.edit(
        "m",
        source,
        "return { { name = 'bow', damage = 1 }, { name = 'club' }, { name = 'axe', damage = 2 } }",
    );
    assert_eq!(
        game.eval("m[1] == bow, m[2].worn, m[3] == axe, axe.worn, axe.damage, bow.damage"),
        "true nil true 7 2 1"
    );
    game.edit("m", "'axe'", "'pike'");
    assert_eq!(
        game.eval("#m, m[3].name, m[3].worn, axe.name"),
        "3 pike nil axe"
    );
}

#[test]
fn records_without_names_are_known_by_resemblance_then_position() {
    let source = "return { { x = 1, y = 2, hp = 5 }, { x = 8, y = 9, hp = 5 } }";
    let mut game = Game::new(&[("m", source)]);
    game.run("a, b = m[1], m[2]");
    game.edit(
        "m",
        source,
        "return { { x = 0, y = 0, hp = 1 }, { x = 8, y = 9, hp = 6 }, { x = 1, y = 2, hp = 6 } }",
    );
    assert_eq!(game.eval("m[2] == b, m[3] == a, a.hp"), "true true 6");
    game.edit("m", "x = 8, y = 9, hp = 6", "x = 30, y = 40, hp = 50");
    assert_eq!(game.eval("m[2] == b, b.x"), "true 30");
}

#[test]
fn retuned_records_and_closures_stay_in_their_places() {
    let source = "local M = { levels = {}, rewards = {} }
        for level = 1, 3 do
            local gold = level * 10
            M.levels[level] = { gold = gold, bats = gold // 5 }
            M.rewards[level] = function() return gold end
        end
        return M";
    let mut game = Game::new(&[("m", source)]);
    game.run("first, second = m.rewards[1], m.rewards[2] m.levels[2].won = true");
    game.edit("m", "* 10", "* 20");
    assert_eq!(
        game.eval("first(), second(), m.levels[1].won, m.levels[2].won, m.levels[2].gold"),
        "20 40 nil true 40"
    );
}

#[test]
fn a_grid_that_grows_keeps_its_cells() {
    let source = "local SIZE, rows = 2, {}
        for y = 1, SIZE do rows[y] = {} for x = 1, SIZE do rows[y][x] = 0 end end
        return rows";
    let mut game = Game::new(&[("m", source)]);
    game.run("m[1][2], m[2][1] = 5, 6");
    game.edit("m", "2, {}", "3, {}");
    assert_eq!(
        game.eval("table.concat(m[1]), table.concat(m[2]), table.concat(m[3])"),
        "050 600 000"
    );
}

#[test]
fn records_that_the_game_has_sorted_still_take_their_edits() {
    let mut game = Game::new(&[("m", "return { { id = 1, cost = 5 }, { id = 2, cost = 3 } }")]);
    game.run("table.sort(m, function(a, b) return a.cost < b.cost end)");
    game.edit("m", "cost = 5", "cost = 6");
    game.edit("m", "cost = 3 }", "cost = 4 }, { id = 3, cost = 9 }");
    game.edit("m", "cost = 9", "cost = 8");
    assert_eq!(game.eval("m[1].cost, m[2].cost, m[3].cost, #m"), "4 6 8 3");
}

#[test]
fn plain_lists_take_both_sides_edits() {
    for (old, played, new, merged) in [
        ("'a','b'", "m[3] = 'x'", "'z','a','b'", "z,a,b,x"),
        ("'a','b'", "m[3] = 'x'", "'b','a'", "b,a,x"),
        ("'a','b'", "m[3] = 'x'", "'b'", "b,x"),
        ("'a','b'", "m[3] = 'x'", "'a','B'", "a,B,x"),
        ("'a','b'", "m[3] = 'x'", "'a','b','c'", "a,b,x,c"),
        ("'a','b'", "m[3] = 'x'", "'a','b','x'", "a,b,x"),
        ("'a','b'", "table.remove(m, 1)", "'z','a','b'", "z,b"),
        ("'a','b'", "m[1] = 'x'", "'y','b'", "x,b"),
        (
            "'a','b','c'",
            "m[1], m[3] = 'c', 'a'",
            "'a','b','d'",
            "d,b,a",
        ),
        ("0,1", "m[1], m[2] = 1, 5", "0,1,2", "1,5,2"),
        ("0,0", "m[1] = 3", "0,5", "3,5"),
        ("0,0", "m[1] = 3", "4,5", "3,5"),
        ("10,20", "m[3] = 99", "5,10,20", "5,10,20,99"),
        ("1,2,3", "", "3,1", "3,1"),
    ] {
        let mut game = Game::new(&[("m", &format!("return {{{old}}}"))]);
        game.run(played);
        game.edit("m", old, new);
        assert_eq!(
            game.eval("table.concat(m, ',')"),
            merged,
            "{old} {played} {new}"
        );
    }
}

#[test]
fn a_handler_moves_between_events_and_the_games_handlers_stay() {
    let source = "require('bus').on('a', function() print('declared') end)";
    let mut game = Game::new(&[("m", source), ("bus", BUS)]);
    game.run("bus = require 'bus' for _, e in ipairs({ 'a', 'b' }) do bus.on(e, function() print('on-' .. e) end) end");
    let emit = "bus.emit('a') bus.emit('b') bus.emit('c')";
    for (from, to, heard) in [
        ("'a'", "'b'", "on-a on-b declared"),
        ("declared", "edited", "on-a on-b edited"),
        ("'b'", "'c'", "on-a on-b edited"),
        ("'c'", "'a'", "on-a edited on-b"),
        ("require", "-- require", "on-a on-b"),
        ("-- require", "require", "on-a edited on-b"),
    ] {
        game.edit("m", from, to);
        game.run(emit);
        assert_eq!(game.take_printed(), heard, "after {to}");
    }
}
