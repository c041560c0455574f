//! `on_reload`.

use crate::Game;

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
fn a_hook_gets_the_instances_of_subclasses_but_not_the_subclasses() {
    let base = "local Unit = {} Unit.__index = Unit return Unit";
    let knight =
        "local Knight = setmetatable({}, require 'm') Knight.__index = Knight return Knight";
    let mut game = Game::new(&[("m", base), ("knight", knight)]);
    game.run(
        "Knight = require 'knight' Paladin = setmetatable({ pray = print }, { __index = Knight })
        all = { setmetatable({ n = 1 }, m), setmetatable({ n = 2 }, Knight), setmetatable({ n = 3 }, { __index = Paladin }) }",
    );
    game.edit("m", "return Unit", "function Unit.on_reload(units) for _, it in ipairs(units) do print(it.n) end end return Unit");
    assert_eq!(game.take_printed(), "1 2 3");
    game.edit("knight", "return Knight", "Knight.hp = 1 return Knight");
    assert_eq!(game.take_printed(), "");
}

#[test]
fn a_hook_works_where_a_class_keeps_its_methods_in_another_table() {
    let library = "return function(super)
            local methods = {}
            methods.__index = methods
            for name, method in pairs(super and super.methods or {}) do
                if name ~= '__index' then methods[name] = method end
            end
            local class = { methods = methods, super = super }
            function class.new(n) return setmetatable({ class = class, n = n }, methods) end
            return setmetatable(class, { __index = methods, __newindex = function(_, k, v) methods[k] = v end })
        end";
    let mut game = Game::new(&[
        ("m", "local Unit = require('class')() return Unit"),
        ("knight", "return require('class')(require 'm')"),
        ("class", library),
    ]);
    game.run("all = { m.new(1), require('knight').new(2), require('class')().new(3) }");
    game.edit("m", "return Unit", "function Unit.on_reload(units) for _, it in ipairs(units) do print(it.n) end end return Unit");
    assert_eq!(game.take_printed(), "1 2");
}
