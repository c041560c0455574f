use super::*;

/// Uses every source of chance that a script has.
const CHANCY: &str = "function M.start()
        math.randomseed()
        print(save.load('n'), math.random(1 << 40), os.time())
        save.store('n', (save.load('n') or 0) + 1)
        local set = {}
        for i = 1, 20 do set[world.create { position = { i / 9, i }, body = {}, collider = { circle = 0.5 } }] = i set[{}] = -i end
        world.create { position = { 0, -2 }, collider = { box = { 50, 1 } } }
        task.spawn(function()
            print(assets.load_async('1,1,1').kind, task.now())
            task.wait(3)
            for key, i in pairs(set) do print(i, i > 0 and ('%a'):format(key.x)) end
        end)
    end";

#[test]
fn a_replay_repeats_seed_clock_saves_loads_and_physics() {
    let folder = game(CHANCY);
    folder.write("g/res/1/1/1.txt", "");
    folder.ok("run g --headless --frames 1");
    let recorded = folder.ok("run g --headless --frames 200 --seed 99 --record r");
    assert!(
        recorded.starts_with("1\t") && recorded.lines().count() == 42,
        "{recorded}"
    );
    assert_eq!(folder.ok("run g --headless --replay r"), recorded);
    assert!(
        folder.ok("run g --headless --frames 1").starts_with("2\t"),
        "the replay changed the saves"
    );

    // The recording decides the clock, and the step in which a load ends.
    let header = r#"{"hotwick_recording":1,"game":"g","seed":1,"time":12345,"saves":{}}"#;
    folder.write(
        "r",
        format!(
            "{header}\r\n{}\r\n",
            r#"{"step":30,"events":[{"loaded":1}]}"#
        ),
    );
    assert_has(
        &folder.ok("run g --headless --replay r"),
        &["\t12345\n", "data\t0.50000001"],
    );
}

#[test]
fn a_bad_recording_is_refused_with_its_line() {
    let folder = game("");
    let header = r#"{"hotwick_recording":1,"game":"g","seed":1,"time":1,"saves":{}}"#;
    for (text, cause) in [
        ("hello".to_owned(), "r: line 1: this is not a recording"),
        (header.replace(":1,\"game", ":2,\"game"), "a newer Hotwick"),
        (
            header.replace("\"g\"", "\"other\""),
            "a recording of \"other\"",
        ),
        (
            format!(
                "{header}\n{}",
                r#"{"step":1,"events":[{"key_down":"spice"}]}"#
            ),
            "line 2: there is no key \"spice\"",
        ),
    ] {
        folder.write("r", text);
        assert_has(&folder.fails("run g --headless --replay r"), &[cause]);
    }
}
