//! Constants, state and the tables that hold them.

use super::COUNTER;
use crate::Game;

#[test]
fn state_is_kept_and_changed_constants_take_effect() {
    let mut game = Game::new(&[("m", COUNTER)]);
    game.run("m.bump() m.bump()");
    let edits = [
        ("m", "STEP = 1", "STEP = 10"),
        ("m", "'one'", "'two'"),
        ("m", "count = 0", "count = 500"),
    ];
    assert_eq!(game.try_edit(&edits).unwrap().files, ["scripts/m.lua"]);
    assert_eq!(
        game.eval("m.bump(), m.hits, m.name, m.history(), m == require 'm'"),
        "12 3 two 1,2,12 true"
    );
    game.edit("m", "STEP = 10", "STEP = 100");
    game.edit("m", "count + STEP", "count + STEP * 2");
    assert_eq!(game.eval("m.bump(), m.history()"), "212 1,2,12,212");
}

#[test]
fn constants_copied_into_other_modules_follow() {
    let mut game = Game::new(&[
        (
            "m",
            "print('loading') local SPEED = require('rules').speed * 2 local N <const> = 1
            local label = require 'label' return { get = function() return SPEED, label, N end }",
        ),
        ("rules", "return { speed = 2 }"),
        ("label", "print('label') return 'old'"),
    ]);
    game.take_printed();
    game.try_edit(&[("rules", "2", "3.5"), ("label", "old", "new")])
        .unwrap();
    assert_eq!(game.take_printed(), "label");
    game.edit("m", "= 1", "= 9");
    assert_eq!(game.eval("m.get()"), "7 new 9");
}

#[test]
fn globals_are_merged_and_registrations_are_not_repeated() {
    let events = "local listeners, names = {}, {}
        return {
            on = function(name, f) assert(not names[name], 'twice') names[name] = true listeners[#listeners + 1] = f end,
            emit = function() for _, f in ipairs(listeners) do f() end end,
        }";
    let source = "Score, LIMIT = 0, 3
        Stats = Stats or { deaths = 0 }
        function Hello() return 'one' end
        require('events').on('a', function() print('a1') end)";
    let mut game = Game::new(&[("m", source), ("events", events)]);
    game.run(
        "Score, Stats.deaths = 8, 2 require('events').on('late', function() print('late') end)",
    );
    let second = "print('a2') end)\nrequire('events').on('b', function() print('b') end)";
    game.try_edit(&[
        ("m", "print('a1') end)", second),
        ("m", "0, 3", "1, 4"),
        ("m", "one", "two"),
    ])
    .unwrap();
    game.edit("m", "two", "three");
    game.run("require('events').emit()");
    assert_eq!(game.take_printed(), "a2 late b");
    assert_eq!(
        game.eval("Score, LIMIT, Stats.deaths, Hello()"),
        "8 4 2 three"
    );
}

#[test]
fn a_variable_that_the_game_repointed_does_not_confuse_its_tables() {
    let source = "local menu, play = { speed = 1 }, { speed = 1 }
        local current = menu
        local M = { other = play }
        function M.start() current, M.other = play, menu end
        function M.get() return current.speed, M.other.speed, current.extra end
        return M";
    let mut game = Game::new(&[("m", source)]);
    game.run("m.start()");
    game.edit("m", "{ speed = 1 },", "{ speed = 5, extra = true },");
    assert_eq!(game.eval("m.get()"), "1 5 nil");
    game.edit("m", "{ speed = 1 }", "{ speed = 7 }");
    assert_eq!(game.eval("m.get()"), "7 5 nil");
}

#[test]
fn values_from_the_clock_chance_or_a_factory_are_state() {
    let source = "local function counter(step) local n = 0 return function() n = n + step return n end end
        local M = { id = math.random(1 << 40), next = counter(1), token = task.token(), version = 1 }
        return M";
    let mut game = Game::new(&[("m", source)]);
    game.run("id, token = m.id, m.token m.next() math.randomseed(5) expected = math.random(1 << 40) math.randomseed(5)");
    game.try_edit(&[
        ("m", "version = 1", "version = 2"),
        ("m", "counter(1)", "counter(10)"),
    ])
    .unwrap();
    assert_eq!(
        game.eval(
            "m.id == id, rawequal(m.token, token), m.next(), math.random(1 << 40) == expected"
        ),
        "true true 11 true"
    );
}

#[test]
fn many_reloads_do_not_grow_memory() {
    let mut game = Game::new(&[("m", COUNTER)]);
    let mut memory = Vec::new();
    for step in 1..=200 {
        game.edit(
            "m",
            &format!("STEP = {step}\n"),
            &format!("STEP = {}\n", step + 1),
        );
        game.run("collectgarbage() collectgarbage()");
        memory.push(game.host.lua.used_memory());
    }
    assert_eq!(game.eval("m.bump()"), "201");
    assert!(memory[199] < memory[50] + 8192, "{memory:?}");
}

#[test]
fn an_edit_that_gives_way_to_the_game_is_reported() {
    let mut game = Game::new(&[("m", COUNTER)]);
    game.run("m.bump()");
    let edits = [
        ("m", "count = 0", "count = 5"),
        ("m", "hits = 0", "hits = 5"),
    ];
    let notes = game.try_edit(&edits).unwrap().notes;
    assert_eq!(
        notes,
        ["scripts/m.lua: the game has changed 'count', 'hits', so its value stays"]
    );
    assert_eq!(game.edit("m", "STEP = 1", "STEP = 2").notes.len(), 0);
}

#[test]
fn same_named_locals_keep_their_own_state() {
    let a = "do local n = 0 function M.a() n = n + 1 return n end end\n";
    let source = "local M = {}
        do local n = 0 function M.a() n = n + 1 return n end end
        do local n = 0 function M.b() n = n + 10 return n end end
        return M";
    let mut game = Game::new(&[("m", source)]);
    game.run("m.a() m.b()");
    game.edit(
        "m",
        "do local",
        "do local n = 0 function M.c() n = n + 100 return n end end do local",
    );
    assert_eq!(game.eval("m.a(), m.b(), m.c()"), "2 20 100");
    game.try_edit(&[
        ("m", a, ""),
        (
            "m",
            "return M",
            "do local n = 0 function M.a() n = n + 2 return n end end return M",
        ),
    ])
    .unwrap();
    assert_eq!(game.eval("m.a(), m.b(), m.c()"), "4 30 200");
    game.edit(
        "m",
        "local M = {}",
        "local M, n = {}, 7 function M.d() return n end",
    );
    assert_eq!(game.eval("m.a(), m.b(), m.c(), m.d()"), "6 40 300 7");
}

#[test]
fn same_named_locals_of_a_function_stay_with_its_callbacks() {
    let source = "return function(on)
            do local n = 1 on.a = function() return n end end
            do local n = 2 on.b = function() return n end end
        end";
    let mut game = Game::new(&[("m", source)]);
    game.run("on = {} m(on)");
    let notes = game
        .edit(
            "m",
            "do local",
            "do local n = 3 on.c = function() return -n end end do local",
        )
        .notes;
    assert_eq!(notes.len(), 0);
    game.edit(
        "m",
        "2 on.b = function() return n",
        "2 on.b = function() return n * 10",
    );
    assert_eq!(game.eval("on.a(), on.b()"), "1 20");
}
