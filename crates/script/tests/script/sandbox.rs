use crate::Game;

#[test]
fn lua_has_its_usual_semantics() {
    let game = Game::new(&[]);
    assert_eq!(
        game.eval("_VERSION, 7 // 2, 7 / 2, math.maxinteger + 1 == math.mininteger"),
        "Lua 5.4 3 3.5 true"
    );
    let walk = "local seen = {}
        for i, v in ipairs { 'a', 'b', nil, 'd' } do seen[#seen + 1] = i .. v end
        for k in pairs(setmetatable({}, { __pairs = function() return next, { z = 1 } end })) do seen[#seen + 1] = k end
        for n in coroutine.wrap(function() coroutine.yield(1) coroutine.yield(2) end) do seen[#seen + 1] = n end
        return table.concat(seen, ' ')";
    assert_eq!(game.run(walk), "1a 2b z 1 2");
    game.run(
        "function string.shout(s) return s:upper() .. '!' end print(('hi'):shout(), nil, 1.5)",
    );
    assert_eq!(game.take_printed(), "HI! nil 1.5");
}

#[test]
fn pairs_repeats_whatever_the_keys_are() {
    let order = "local set, order = {}, {}
        for i = 1, 50 do
            set[{}], set[function() return i end], set['k' .. i], set[coroutine.create(print)] = i, -i, i * 100, i + 0.5
            set[task.token()] = i * 1000
        end
        for _, v in pairs(set) do order[#order + 1] = v end
        return table.concat(order, ' '), math.random(1 << 40)";
    // Both are alive at once, so their objects lie at different addresses.
    let (first, second) = (Game::new(&[]), Game::new(&[]));
    assert_eq!(first.run(order), second.run(order));
}

#[test]
fn scripts_get_no_shell_files_or_native_code() {
    let game = Game::new(&[]);
    for name in [
        "os.execute",
        "os.remove",
        "os.rename",
        "os.getenv",
        "os.exit",
        "os.tmpname",
        "io.open",
        "io.popen",
        "io.lines",
        "dofile",
        "loadfile",
        "package.loadlib",
        "package.searchers",
        "debug.getregistry",
        "debug.getupvalue",
        "debug.sethook",
        "debug.getinfo(1).func",
        "require('os').execute",
        "load('return io.open')()",
        "load(string.dump(function() end))",
    ] {
        assert_eq!(game.eval(&format!("({name})")), "nil", "{name}");
    }
    for name in ["internals", "natives", "reload", "../secret", "/etc/passwd"] {
        assert!(
            game.try_run(&format!("require '{name}'"))
                .unwrap_err()
                .0
                .contains("not found")
        );
    }
    assert_eq!(
        game.eval("os.time(), os.date('!%Y-%m-%d')"),
        "86400 1970-01-02"
    );
}

#[test]
fn require_looks_in_scripts_and_then_common() {
    let game = Game::new(&[
        ("both", "return 'scripts'"),
        ("common/both.lua", "return 'common'"),
        ("common/deep/only.lua", "return ..."),
        ("scripts/pack/init.lua", "\u{feff}return {}"),
        ("a", "require 'b'"),
        ("b", "require 'a'"),
    ]);
    assert_eq!(
        game.eval("m, (require 'deep.only'), require 'pack' == require 'pack'"),
        "scripts deep.only true"
    );
    let error = |code| game.try_run(code).unwrap_err().0;
    assert!(
        error("require 'a'")
            .starts_with("scripts/b.lua:1: modules require each other: a -> b -> a")
    );
    assert!(
        error("\nrequire 'gone'")
            .starts_with("test.lua:2: module \"gone\" not found; looked for scripts/gone.lua")
    );
    assert!(error("require 'hotwick.tasks'").contains("did you mean \"hotwick.task\"?"));
}

#[test]
fn a_mistake_is_a_string_with_file_and_line() {
    let game = Game::new(&[("fine", "return {}"), ("eager", "\ntask.spawn(print)")]);
    assert_eq!(
        game.run("\nreturn pcall(function() task.spawn(5) end)"),
        "false test.lua:2: task.spawn: bad body: expected a function, got 5"
    );
    assert!(
        game.eval("pcall(function() task.token().cancel() end)")
            .contains("call a method with ':'")
    );
    let error = game.try_run("require 'eager'").unwrap_err().0;
    assert!(
        error.starts_with("scripts/eager.lua:2: task.spawn: not allowed at a module's top level"),
        "{error}"
    );
    game.run("task.spawn(print)");
}

#[test]
fn errors_that_lua_gives_no_place_get_one() {
    let game = Game::new(&[]);
    for (code, start) in [
        ("\nlocal _ = os.date('%Q')", "test.lua:2: bad argument"),
        ("\nerror({})", "test.lua:2: the error is a table"),
    ] {
        let error = game.try_run(code).unwrap_err().0;
        assert!(error.starts_with(start), "{error}");
    }
    game.run("package.path = package.path .. ';?.lua' io.write('a'):write('b')");
    assert_eq!(game.take_printed(), "ab");
}

#[test]
fn another_thread_can_stop_every_kind_of_loop() {
    let game = Game::new(&[]);
    let interrupter = hotwick_bind::raw::Interrupter::of(&game.host.lua);
    for endless in [
        "while true do end",
        "repeat local a = 1 until a == 2",
        "for _ = 1, math.huge do end",
        "for _ in os.clock do end",
        "local function f() return f() end f()",
        "while true do pcall(function() while true do end end) end",
        "coroutine.wrap(function() while true do end end)()",
    ] {
        let stopper = std::thread::spawn(move || {
            std::thread::sleep(std::time::Duration::from_millis(20));
            interrupter.interrupt();
        });
        let error = game.try_run(&format!("\n{endless}")).unwrap_err().0;
        assert!(error.contains("test.lua:2: stopped after"), "{error}");
        stopper.join().unwrap();
        assert_eq!(
            game.run("local n = 0 for i = 1, 3 do n = n + i end return n"),
            "6"
        );
    }
}
