use super::*;

const COUNTS_RUNS: &str =
    "function M.start() local n = (save.load('runs') or 0) + 1 print(n, save.store('runs', n)) end";

#[test]
fn saves_last_between_runs_and_a_damaged_one_is_set_aside() {
    let folder = game(COUNTS_RUNS);
    let run = "run g --headless --frames 1 --saves s";
    assert_eq!(
        [folder.ok(run), folder.ok(run)],
        ["1\ttrue\tnil\n", "2\ttrue\tnil\n"]
    );
    assert_eq!(fs::read_dir(folder.path("s")).unwrap().count(), 1);

    let cut = folder.read("s/save-runs.bin")[..9].to_vec();
    folder.write("s/save-runs.bin", &cut);
    let output = folder.command(run).output().unwrap();
    assert_has(
        &String::from_utf8_lossy(&output.stderr),
        &["damaged", "save-runs.unreadable-1"],
    );
    assert_eq!(
        (output.stdout, folder.read("s/save-runs.unreadable-1")),
        (b"1\ttrue\tnil\n".to_vec(), cut)
    );
}

#[test]
fn a_kill_while_saving_leaves_a_whole_save() {
    let folder = game(
        "function M.start()
            local old = save.load('big')
            print('found', old and #old == 1000000 and old == old:sub(1, 1):rep(#old))
            for n = 1, math.maxinteger do save.store('big', string.char(n % 256):rep(1000000)) print('stored') end
        end",
    );
    for round in 0..12 {
        let mut game = folder.start("run g --headless --saves s");
        assert_eq!(
            game.wait_for("found"),
            if round == 0 {
                "found\tnil"
            } else {
                "found\ttrue"
            }
        );
        game.wait_for("stored");
        std::thread::sleep(std::time::Duration::from_micros(round * 900));
    }
}
