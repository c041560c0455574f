//! Stored references to functions.

use crate::Game;

#[test]
fn stored_callbacks_run_new_code_and_keep_their_identity() {
    let source = "local M = {}
        local function greet() return 'hello' end
        function M.named() return greet end
        function M.counter(step)
            local total = 0
            return function()
                total = total + step
                return 'v1', total
            end
        end
        return M";
    let mut game = Game::new(&[("m", source)]);
    game.run("stored, set, a, b = m.named(), { [m.named] = 'found' }, m.counter(1), m.counter(10) a() b()");
    game.try_edit(&[("m", "'hello'", "'bye'"), ("m", "'v1'", "'v2'")])
        .unwrap();
    assert_eq!(
        game.eval("stored(), stored == m.named(), set[m.named], a()"),
        "bye true found v2 2"
    );
    game.try_edit(&[
        ("m", "local M = {}", "local M, TAG = {}, 'v3'"),
        ("m", "'v2'", "TAG"),
    ])
    .unwrap();
    assert_eq!(
        game.eval("select(2, pcall(b)), (function() return b() end)()"),
        "v3 v3 30"
    );
}

#[test]
fn callbacks_are_told_apart_when_others_are_added_around_them() {
    let source = "local M = {}
        function M.start(on)
            on('a', function() return 'A1' end)
            on('b', function() return 'B1' end)
        end
        return M";
    let mut game = Game::new(&[("m", source)]);
    game.run("on = {} m.start(function(name, f) on[name] = f end)");
    let edits = [
        (
            "m",
            "on('a'",
            "on('new', function() return 'N' end)\non('a'",
        ),
        ("m", "B1", "B2"),
    ];
    game.try_edit(&edits).unwrap();
    assert_eq!(game.eval("on.a(), on.b(), on.new"), "A1 B2 nil");
}

#[test]
fn a_function_that_lacks_a_new_capture_keeps_its_code_and_says_so() {
    let source = "return { make = function(a, b)\n return function() return a end\n end }";
    let mut game = Game::new(&[("m", source)]);
    game.run("f = m.make(1, 2)");
    let reloaded = game.edit("m", "return a", "return a + b");
    assert_eq!(game.eval("f(), m.make(1, 2)()"), "1 3");
    assert!(
        reloaded.notes[0].starts_with("scripts/m.lua:2: ") && reloaded.notes[0].ends_with("'b'")
    );
}

#[test]
fn live_objects_get_new_changed_and_removed_methods() {
    let source = "local Enemy = {}
        Enemy.__index = Enemy
        function Enemy.new() return setmetatable({ hp = 10 }, Enemy) end
        function Enemy:hit() self.hp = self.hp - 1 end
        function Enemy:gone() end
        return Enemy";
    let mut game = Game::new(&[("m", source)]);
    game.run("e = m.new() e:hit()");
    let added = "function Enemy:twin() return setmetatable({ hp = self.hp }, Enemy) end";
    game.try_edit(&[
        ("m", "- 1", "- 5"),
        ("m", "function Enemy:gone() end", added),
    ])
    .unwrap();
    game.run("e:hit()");
    assert_eq!(
        game.eval("e.hp, e.gone, getmetatable(e:twin()) == m, getmetatable(m.new()) == m"),
        "4 nil true true"
    );
}

#[test]
fn a_suspended_call_finishes_its_old_code_with_shared_state() {
    let source = "local M, STEP, total = {}, 1, 0
        local function step() total = total + STEP end
        function M.loop() while true do task.wait() step() print('old', total) end end
        return M";
    let mut game = Game::new(&[("m", source)]);
    game.run("task.spawn(m.loop)");
    game.advance(1.0);
    game.try_edit(&[
        ("m", "{}, 1", "{}, 2"),
        ("m", "+ STEP", "+ STEP * 10"),
        ("m", "'old'", "'new'"),
    ])
    .unwrap();
    game.run("collectgarbage()");
    game.advance(1.0);
    assert_eq!(game.take_printed(), "old 1 old 21");
}

const MENU: &str = "return { items = function() return {
        { label = 'Play', action = function() return 'play' end },
        { label = 'Quit', action = function() return 'quit' end },
    } end }";

#[test]
fn a_callback_never_takes_the_code_of_a_neighbour_with_its_label() {
    let mut game = Game::new(&[("m", MENU)]);
    game.run("items = m.items()");
    let edits = [
        (
            "m",
            "{ label = 'Quit', action = function() return 'quit' end },",
            "",
        ),
        (
            "m",
            "{ label",
            "{ label = 'Wipe', action = function() return 'wipe' end }, { label",
        ),
        ("m", "'play'", "'play 2'"),
    ];
    let notes = game.try_edit(&edits).unwrap().notes;
    assert_eq!(
        game.eval("items[1].action(), items[2].action()"),
        "play 2 quit"
    );
    assert!(notes[0].starts_with("scripts/m.lua:2: this counts as a new function"));
}

#[test]
fn a_callback_survives_an_edit_to_its_own_label_or_a_move() {
    let mut game = Game::new(&[("m", MENU)]);
    game.run("items = m.items()");
    game.edit("m", "'Quit'", "'Leave'");
    game.edit(
        "m",
        "action = function() return 'quit'",
        "action = -- the last\n function() return 'bye'",
    );
    assert_eq!(
        game.eval("items[1].action(), items[2].action()"),
        "play bye"
    );
}

#[test]
fn bare_callbacks_are_followed_by_position_only_where_that_is_sure() {
    let source = "return function() return {
            function() return 'a', 1 end,
            function() return 'b', 2 end,
        } end";
    let mut game = Game::new(&[("m", source)]);
    game.run("f = m()");
    game.try_edit(&[("m", "'a', 1", "'a', 10"), ("m", "'b', 2", "'b', 20")])
        .unwrap();
    assert_eq!(game.eval("select(2, f[1]()), f[2]()"), "10 b 20");
    let edits = [("m", "'a', 10", "'c', 30"), ("m", "'b', 20", "'a', 11")];
    assert_eq!(game.try_edit(&edits).unwrap().notes.len(), 1);
    assert_eq!(game.eval("select(2, f[1]()), f[2]()"), "10 b 20");
}

#[test]
fn same_named_methods_are_told_apart_by_their_tables() {
    let source = "local M = {}
        M.idle = { enter = function() return 'idle' end }
        M.run = {
            enter = function() return 'run' end,
        }
        return M";
    let mut game = Game::new(&[("m", source)]);
    game.run("idle, run = m.idle.enter, m.run.enter");
    let edits = [
        (
            "m",
            "M.idle = { enter = function() return 'idle' end }",
            "M.jump = { enter = function() return 'jump' end }",
        ),
        ("m", "'run'", "'run 2'"),
    ];
    game.try_edit(&edits).unwrap();
    assert_eq!(
        game.eval("idle(), run(), m.jump.enter(), m.idle"),
        "idle run 2 jump nil"
    );
}

#[test]
fn text_that_only_looks_like_a_function_is_passed_over() {
    let source = "\u{feff}#!function (
        local M = { text = 'function() \\' end', [ [[function]] ] = [==[ ]] function( ]==] } -- function(
        --[[ function() { ]] function M.f(functional) return 1 - -1, functional end
        return M";
    let mut game = Game::new(&[("m", source)]);
    game.run("f = m.f");
    game.edit("m", "1 - -1", "3");
    assert_eq!(game.eval("f()"), "3 nil");
}

#[test]
fn closures_made_in_a_loop_follow_and_keep_their_own_state() {
    let source = "local M = { list = {} }
        for _, name in ipairs({ 'a', 'b' }) do
            local calls, step = 0, 1
            M['on_' .. name] = function() return 'v1' end
            table.insert(M.list, function() calls = calls + step return name .. calls end)
        end
        return M";
    let mut game = Game::new(&[("m", source)]);
    game.run("on_b, a, b = m.on_b, m.list[1], m.list[2] b()");
    game.edit("m", "'v1'", "'v2' .. name");
    game.try_edit(&[("m", "{ 'a'", "{ 'z', 'a'"), ("m", "0, 1", "0, 10")])
        .unwrap();
    assert_eq!(
        game.eval("on_b(), a(), b(), m.list[1](), m.list[3] == b"),
        "v2b a10 b11 z10 true"
    );
    game.try_edit(&[
        ("m", "'on_' .. name", "('on_%s'):format(name)"),
        ("m", "'v2'", "'v3'"),
    ])
    .unwrap();
    assert_eq!(game.eval("on_b(), m.on_a()"), "v3b v3a");
}

#[test]
fn a_function_follows_its_name_however_it_is_written() {
    let source = "local M, n = {}, 0
        function M.f() n = n + 1 return 'one', n end
        return M";
    let mut game = Game::new(&[("m", source)]);
    game.run("f = m.f f()");
    let edits = [
        ("m", "function M.f", "local function impl"),
        ("m", "'one', n end", "'two', n end M.f = impl"),
    ];
    game.try_edit(&edits).unwrap();
    assert_eq!(game.eval("f()"), "two 2");
    game.edit("m", "'two'", "'three'");
    assert_eq!(game.eval("m.f(), f()"), "three three 4");
    let edits = [
        ("m", "local function impl", "function M.f"),
        ("m", "'three', n end M.f = impl", "'four', n end"),
    ];
    game.try_edit(&edits).unwrap();
    assert_eq!(game.eval("m.f(), f()"), "four four 6");
}
