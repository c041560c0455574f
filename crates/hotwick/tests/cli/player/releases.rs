//! `hotwick play` taking releases while it runs.

use super::*;

/// Prints the code's version, the data's version and the update status whenever one changes.
const REPORTER: &str = "local last
    function M.start() print('started') update.hold() end
    function M.update()
        local now = ('code %d data %s running %d waiting %s restart %s'):format(
            require('rules').version, assets.read('1,1,1'), update.running(), update.waiting(), update.needs_restart())
        if now ~= last then print(now) end
        last = now
        if update.needs_restart() and update.waiting() == 5 then game.restart() end
        if update.waiting() == 3 then update.allow() end
    end";

fn publish(folder: &Folder, version: u32, more_code: &str, options: &str) {
    folder.write(
        "g/scripts/rules.lua",
        format!("{more_code} return {{ version = {version} }}"),
    );
    folder.write("g/res/1/1/1.txt", version.to_string());
    folder.ok(&format!("publish g --to store --key key {options}"));
}

fn playing(init: &str) -> (Folder, Running, Running) {
    let folder = game(init);
    folder.ok("keygen key");
    publish(&folder, 1, "", "");
    let mut host = folder.start("host store --port 0");
    let url = host.wait_for_url();
    let player = folder.start(&format!(
        "play {url} install --trust key.pub --poll 0.05 --headless"
    ));
    (folder, host, player)
}

#[test]
fn a_release_waits_for_the_game_and_a_marked_one_for_a_restart() {
    let (folder, _host, mut player) = playing(REPORTER);
    player.wait_for("code 1 data 1 running 1 waiting nil");
    publish(&folder, 2, "", "");
    player.wait_for("code 1 data 1 running 1 waiting 2 restart false");
    publish(&folder, 3, "", "");
    player.wait_for("code 3 data 3 running 3 waiting nil");
    publish(&folder, 4, "", "--restart");
    player.wait_for("code 3 data 3 running 3 waiting 4 restart true");
    assert_eq!(player.seen.iter().filter(|it| *it == "started").count(), 1);
    publish(&folder, 5, "", "");
    player.wait_for("started");
    player.wait_for("code 5 data 5 running 5 waiting nil restart false");
    for line in player.seen.iter().filter(|it| it.starts_with("code")) {
        let words: Vec<_> = line.split(' ').collect();
        assert_eq!(
            [words[1], words[3]],
            [words[5]; 2],
            "a frame saw two releases"
        );
    }
}

#[test]
fn a_release_that_fails_to_load_changes_neither_code_nor_assets() {
    let (folder, host, mut player) = playing(&REPORTER.replace("update.hold()", ""));
    player.wait_for("code 1 data 1");
    publish(&folder, 2, "error('bad release')", "");
    player.wait_for("scripts/rules.lua:1: bad release");
    player.wait_for("code 1 data 1 running 1 waiting 2 restart true");
    publish(&folder, 3, "", "");
    player.wait_for("code 3 data 3");

    drop(host);
    player.wait_for("Cannot update");
    drop(player);
    let offline = folder.ok("play gone install --trust key.pub --headless --frames 1");
    assert_has(&offline, &["code 3 data 3"]);
    folder.fails("play gone empty --trust key.pub --headless --frames 1");
}
