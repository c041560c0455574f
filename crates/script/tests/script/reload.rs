use crate::Game;

const COUNTER: &str = "
local M = { hits = 0, name = 'one' }
local STEP = 1
local count = 0
local history = {}
local function bump()
    count = count + STEP
    history[#history + 1] = count
    return count
end
function M.bump() M.hits = M.hits + 1 return bump() end
function M.history() return table.concat(history, ',') end
return M";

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
fn a_hook_migrates_state_and_a_failing_one_is_undone() {
    let source = "local Hero, made = {}, 0
        Hero.__index = Hero
        function Hero.new() made = made + 1 return setmetatable({ hp = 10 }, Hero) end
        function Hero:show() return self.hp, made end
        return Hero";
    let mut game = Game::new(&[("m", source)]);
    game.run("a, b = m.new(), m.new() b.hp = 4");
    let hook = "self.health.now, made end
        function Hero.on_reload(heroes)
            made = #heroes * 100
            for _, hero in ipairs(heroes) do hero.health, hero.hp = hero.health or { now = hero.hp }, nil end
        end";
    let failing = hook.replace("nil end", "nil end error('halfway')");
    let error = game
        .try_edit(&[("m", "self.hp, made end", &failing)])
        .unwrap_err()
        .0;
    assert!(error.starts_with("scripts/m.lua:7: halfway"), "{error}");
    assert_eq!(game.eval("a.health, m.on_reload, b:show()"), "nil nil 4 2");
    game.edit("m", "self.hp, made end", hook);
    assert_eq!(game.eval("a.hp, b:show()"), "nil 4 200");
}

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
