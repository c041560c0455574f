use crate::support::{Folder, assert_has};

#[test]
fn a_script_gets_its_arguments_neighbours_and_the_engine() {
    let folder = Folder::new();
    folder.write("tools/near.lua", "return 'near'");
    folder.write(
        "tools/main.lua",
        "#!/usr/bin/env -S hotwick lua
        print(arg[0], (require 'near'), ...)
        local ball = require('hotwick.world').create { body = {} }
        require('hotwick.task').wait(0.1)
        io.write(tostring(ball.y < 0), ' ', 1 << 62)",
    );
    assert_eq!(
        folder.ok("lua tools/main.lua a --json -3"),
        "tools/main.lua\tnear\ta\t--json\t-3\ntrue 4611686018427387904"
    );
}

#[test]
fn errors_name_file_and_line() {
    let folder = Folder::new();
    assert_has(&folder.fails("lua absent.lua"), &["cannot read absent.lua"]);
    for (script, error) in [
        ("\nx = = 1", "s.lua:2: unexpected symbol"),
        ("\n\nerror('boom')", "s.lua:3: boom"),
        (
            "local function f() return 1 + f() end f()",
            "s.lua:1: stack overflow",
        ),
        (
            "require 'hotwick.audio'",
            "s.lua:1: the engine has no module \"hotwick.audio\" here",
        ),
    ] {
        folder.write("s.lua", script);
        assert_has(&folder.fails("lua s.lua"), &[error]);
    }
}

#[test]
fn files_need_trust_and_resources_need_a_game() {
    let folder = Folder::new();
    folder.write(
        "s.lua",
        "print(io.open and io.open('s.lua'):read(5), os.execute ~= nil)",
    );
    assert_eq!(folder.ok("lua s.lua"), "nil\tfalse\n");
    assert_eq!(folder.ok("lua --trusted s.lua"), "print\ttrue\n");

    folder.ok("new g");
    folder.write(
        "s.lua",
        "print(require('rules').jump, require('hotwick.assets').load_async('2,1,2').kind)",
    );
    assert_eq!(folder.ok("lua --game g s.lua"), "12\tprefab\n");
}
