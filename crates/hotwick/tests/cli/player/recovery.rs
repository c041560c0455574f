//! What a game does when its scripts fail, loop or are told to end.

use super::*;

fn with_scene(init: &str, scene: &str) -> Folder {
    let folder = game(init);
    folder.write(
        "g/game.toml",
        "name = 'g'\nscenes = [{ name = 's', id = '1,1,1' }]",
    );
    folder.write("g/res/1/1/1.scene", scene);
    folder
}

#[test]
fn a_good_save_attaches_starts_and_restarts_what_had_failed() {
    let folder = with_scene("", "entities = [{ behaviours.hero = { hp = 7 } }]");
    let hero = "g/scripts/hero.lua";
    folder.write(
        hero,
        "local Hero = {} error('one')
        function Hero:patrol() require('hotwick.task').wait() error('three') print('patrols with ' .. self.hp) end
        function Hero:start() error('two') self.entity:task(self.patrol, self) end
        return Hero",
    );
    let mut game = folder.start("run g --headless");
    for (line, error) in [(1, "one"), (3, "two"), (2, "three")] {
        game.wait_for(&format!("scripts/hero.lua:{line}: {error}"));
        folder.edit(hero, &format!("error('{error}')"), "");
    }
    game.wait_for("patrols with 7");
}

#[test]
fn an_endless_loop_is_an_error_that_a_save_cures() {
    let folder = game("function M.update()\n while true do end end");
    let mut game = folder.start("run g --headless --script-timeout 1");
    game.wait_for("scripts/init.lua:2: stopped after running too long");
    folder.edit(
        "g/scripts/init.lua",
        "while true do end end",
        "end\n repeat until false",
    );
    game.wait_for("scripts/init.lua:3: stopped after running too long");
    folder.edit(
        "g/scripts/init.lua",
        "end\n repeat until false",
        "game.quit() end",
    );
    assert!(game.finish());

    folder.write(
        "g/tests/a.lua",
        "require('hotwick.test').case('loops', function() while true do end end)",
    );
    assert_has(
        &folder.fails("test g --script-timeout 1"),
        &["tests/a.lua:1: stopped after"],
    );
}

#[test]
fn a_release_logs_each_error_once_and_its_recording_replays_past_them() {
    let entities = "entities = [{ behaviours.a = {} }, { behaviours.b = {} }]";
    let folder = with_scene("function M.update() print('step') end", entities);
    for name in ["a", "b"] {
        folder.write(
            &format!("g/scripts/{name}.lua"),
            "return { update = function() error({}) end }",
        );
    }
    folder.ok("keygen key");
    folder.ok("publish g --to store --key key");
    for command in [
        "play store install --trust key.pub --frames 5 --record r",
        "run g --replay r",
    ] {
        let log = folder.fails(&format!("{command} --headless --json"));
        for (text, count) in [
            ("step\n", 5),
            ("a.lua:1: the error is a table", 1),
            ("b.lua:1: the error", 1),
        ] {
            assert_eq!(log.matches(text).count(), count, "{log}");
        }
    }
}

#[test]
fn control_c_calls_stop_and_finishes_the_files() {
    let folder =
        game("function M.update() print('running') end function M.stop() print('stopped') end");
    let mut game = folder.start("run g --headless --size 30x20 --sound a.wav --screenshot a.png");
    game.wait_for("running");
    game.press_control_c();
    game.wait_for("stopped");
    assert!(game.finish());
    assert_eq!(folder.picture("a.png").dimensions(), (30, 20));
    assert!(hound::WavReader::open(folder.path("a.wav")).unwrap().len() > 0);
}

#[test]
fn tests_follow_restarts_and_have_a_clock_of_their_own() {
    let folder = game(
        "function M.update() if input.pressed('r') then game.restart() elseif input.pressed('q') then game.quit() end end
        function M.stop() save.store('left', os.time()) end",
    );
    folder.write(
        "g/tests/a.lua",
        "local test, save = require 'hotwick.test', require 'hotwick.save'
        test.case('followed', function() test.skip_time(3600) test.step(120) test.press('r') test.step(999) end, function()
            test.equal({ os.date('!%F %T', save.load('left')), test.has_quit() }, { '2030-01-01 13:00:02', false })
            test.press('q')
            assert(test.has_quit())
        end)
        test.case('surprised', function() test.press('r') test.step() end)",
    );
    assert_has(
        &folder.fails("test g"),
        &["ok     tests/a.lua: followed", "the game restarted"],
    );
}

#[test]
fn data_and_settings_swap_in_and_unnamed_entities_keep_their_own_state() {
    let folder = with_scene(
        "local last
        function M.update()
            local now = assets.read('1,1,2') .. ' ' .. world.screen_size()
            for _, e in ipairs(world.tagged('rock')) do
                if not last and e.x == 2 then e:add_tag('hit') end
                now = now .. (' %g:%s:%s'):format(e.x, e:has_tag('hit'), e:has_tag('big'))
            end
            if now ~= last then print(now) end
            last = now
        end",
        "entities = [{ tags = ['rock'], position = [1, 0] }, { tags = ['rock'], position = [2, 0] }]",
    );
    folder.write("g/res/1/1/2.txt", "old");
    let mut game = folder.start("run g --headless");
    game.wait_for("old 960.0 1:false:false 2:true:false");
    folder.edit("g/res/1/1/1.scene", "[{", "[{ tags = ['rock'] }, {");
    game.wait_for("1:false:false 2:true:false 0:false:false");
    folder.edit(
        "g/res/1/1/1.scene",
        "['rock'], position = [2",
        "['rock', 'big'], position = [2",
    );
    game.wait_for("2:true:true");
    folder.replace("g/res/1/1/2.txt", "new");
    game.wait_for("new 960");
    folder.edit(
        "g/game.toml",
        "\n",
        "\nwindow = { width = 480, height = 270 }\n",
    );
    game.wait_for("new 480");
}
