//! `diff` and `apply`.

use crate::support::{Folder, assert_has};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

fn noise(seed: u32, size: u32) -> Vec<u8> {
    let mix = |value: u32| (value ^ value >> 15).wrapping_mul(0x9e37_79b1);
    (0..size)
        .map(|at| (mix(mix(at + (seed << 24))) >> 24) as u8)
        .collect()
}

/// Folders `old` and `new`, and `patch` between them.
fn release() -> Folder {
    let folder = Folder::new();
    let (kept, level) = (noise(1, 9000), noise(2, 50_000));
    folder.write("old/kept.bin", &kept);
    folder.write("old/gone.txt", "gone");
    folder.write("old/levels/one_0a1b2c3d.bundle", &level);
    folder.write("new/kept.bin", &kept);
    folder.write(
        "new/levels/one_4e5f6a7b.bundle",
        [level, noise(3, 300)].concat(),
    );
    folder.write("new/音楽/new song.ogg", noise(4, 4000));
    folder.write("new/empty.txt", "");
    fs::create_dir(folder.path("new/saves")).unwrap();
    folder.ok("diff old new -o patch");
    folder
}

/// Every path under `root`, with a file's contents.
fn tree(root: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let mut all = BTreeMap::new();
    for entry in fs::read_dir(root).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            all.extend(
                tree(&entry.path())
                    .into_iter()
                    .map(|(inner, it)| (name.join(inner), it)),
            );
        }
        all.insert(name, fs::read(entry.path()).ok());
    }
    all
}

/// The command fails with this message, and changes nothing anywhere.
#[track_caller]
fn refused(folder: &Folder, arguments: &str, message: &[&str]) {
    let before = tree(&folder.path(""));
    assert_has(&folder.fails(arguments), message);
    assert!(
        tree(&folder.path("")) == before,
        "{arguments} changed something"
    );
}

#[test]
fn a_folder_comes_back_exactly() {
    let folder = release();
    assert!(folder.read("patch").len() < 4800);
    assert_eq!(folder.json("apply old patch -o made")["path"], "made");
    assert!(tree(&folder.path("made")) == tree(&folder.path("new")));
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 4);
}

#[test]
fn folder_names_may_end_in_a_slash() {
    let folder = release();
    folder.ok("diff old/ ./new/ -o again");
    assert_eq!(folder.read("again"), folder.read("patch"));
    folder.ok("apply old/ patch -o made/");
    assert!(tree(&folder.path("made")) == tree(&folder.path("new")));
}

#[test]
fn a_file_comes_back_exactly_even_in_place() {
    let folder = Folder::new();
    folder.write("old", noise(1, 30_000));
    folder.write("new", [b"more", &noise(1, 30_000)[..]].concat());
    assert!(
        folder.json("diff old new -o patch")["size"]
            .as_u64()
            .unwrap()
            < 100
    );
    folder.ok("apply old patch -o old");
    assert!(folder.read("old") == folder.read("new"));
    refused(
        &folder,
        "apply old patch -o old",
        &["another old version", "old is different"],
    );
}

#[test]
fn smallest_takes_longer_for_a_smaller_patch() {
    let folder = Folder::new();
    let lines = |seed| {
        let numbers = noise(seed, 9000).into_iter().enumerate();
        let lines = numbers.map(|(at, it)| format!("item_{}.level = {it}\n", at % 61));
        lines.collect::<String>()
    };
    folder.write("old", lines(1));
    folder.write("new", lines(1) + &lines(2));
    let [quick, smallest] = ["", "--smallest"].map(|option| {
        folder.ok(&format!("diff old new -o patch {option}"));
        folder.ok("apply old patch -o made");
        assert!(folder.read("made") == folder.read("new"));
        folder.read("patch").len()
    });
    assert!(smallest < quick && quick < 24_000, "{smallest}, {quick}");
}

#[test]
fn the_report_lists_the_costliest_files_first() {
    let folder = release();
    let report = folder.json("diff old new -o patch");
    assert_eq!(report["size"], folder.read("patch").len());
    let costs = &report["costs"];
    assert_eq!(
        [&costs[0]["file"], &costs[1]["file"]],
        ["音楽/new song.ogg", "levels/one_4e5f6a7b.bundle"]
    );
    assert_eq!(costs[1]["size"], 50_300);
    assert!((250..400).contains(&costs[1]["download"].as_u64().unwrap()));

    let text = folder.ok("diff old new -o patch");
    assert!(text.find("new song.ogg").unwrap() < text.find("one_4e5f6a7b").unwrap());
    assert_has(&text, &["Wrote patch"]);
    assert!(!text.contains("kept.bin"));
}

#[test]
fn a_folder_with_files_is_replaced_only_on_request_or_in_place() {
    let folder = release();
    folder.write("made/notes.txt", "mine");
    refused(
        &folder,
        "apply old patch -o made",
        &["made exists", "--replace"],
    );
    folder.ok("apply old patch -o made --replace");
    folder.ok("apply old patch -o old");
    for result in ["made", "old"] {
        assert!(tree(&folder.path(result)) == tree(&folder.path("new")));
    }
}

#[test]
fn a_wrong_old_file_is_named() {
    for name in ["kept.bin", "gone.txt", "one_0a1b2c3d.bundle"] {
        let folder = release();
        let within = if name.ends_with("bundle") {
            "old/levels"
        } else {
            "old"
        };
        folder.write(&format!("{within}/{name}"), "altered");
        refused(
            &folder,
            "apply old patch -o old",
            &["another old version", name, "is different"],
        );
    }
}

#[test]
fn a_wrong_old_folder_is_refused() {
    let folder = release();
    refused(
        &folder,
        "apply old/kept.bin patch -o made",
        &["is a file", "for a folder"],
    );
    folder.write("old/.DS_Store", "");
    refused(
        &folder,
        "apply old patch -o made",
        &[".DS_Store was not there"],
    );
    fs::remove_file(folder.path("old/.DS_Store")).unwrap();
    fs::remove_file(folder.path("old/kept.bin")).unwrap();
    refused(
        &folder,
        "apply old patch -o made",
        &["has 2 files and not 3"],
    );
}

#[test]
fn a_damaged_patch_leaves_the_destination_as_it_was() {
    let folder = release();
    folder.write("made/notes.txt", "mine");
    let patch = folder.read("patch");
    for at in [6, 40, patch.len() / 2, patch.len() - 1] {
        let mut altered = patch.clone();
        altered[at] ^= 1;
        for bad in [&patch[..at], &altered] {
            folder.write("bad", bad);
            refused(
                &folder,
                "apply old bad -o made --replace",
                &["bad", "cut short or altered"],
            );
        }
    }
    refused(
        &folder,
        "apply old old/gone.txt -o other",
        &["not a Hotwick patch"],
    );
    folder.write("bad", b"HWPD\x02");
    refused(&folder, "apply old bad -o other", &["newer Hotwick"]);
}

#[test]
fn a_patch_that_unpacks_past_the_limit_is_refused() {
    let folder = Folder::new();
    folder.write("old", [0; 4096]);
    folder.write("new", vec![0; 3 << 20]);
    folder.ok("diff old new -o patch");
    refused(
        &folder,
        "apply old patch -o made --max-size 2",
        &["3145728 bytes", "--max-size"],
    );
    folder.ok("apply old patch -o made --max-size 3");
}

#[test]
fn inputs_are_never_overwritten() {
    let folder = release();
    refused(&folder, "diff old new -o new/patch", &["would change new"]);
    refused(
        &folder,
        "diff old/kept.bin new/kept.bin -o old/kept.bin",
        &["would change"],
    );
    for destination in ["patch", ".", "old/levels"] {
        refused(
            &folder,
            &format!("apply old patch -o {destination} --replace"),
            &["would change"],
        );
    }
}

#[test]
fn bad_paths_are_named() {
    let folder = release();
    refused(&folder, "diff absent new -o other", &["absent"]);
    refused(&folder, "diff old new -o absent/patch", &["absent"]);
    refused(
        &folder,
        "diff old new/kept.bin -o other",
        &["both be files or both be folders"],
    );
    for (arguments, message) in [
        ("apply old absent -o made", "absent: there is no such file"),
        ("apply old patch -o absent/made", "absent: there is no such"),
        ("apply old new -o made", "new: it is a folder; name a file"),
        ("apply old patch -o new/kept.bin", "kept.bin: it is a file"),
        (
            "apply old patch -o new/kept.bin/a",
            "takes a file for a folder",
        ),
        (
            "diff old/levels new/levels -o new/saves",
            "saves: it names a folder",
        ),
        ("diff old new -o other/", "other/: it names a folder"),
    ] {
        refused(&folder, arguments, &[message]);
    }
}

/// What only Unix has: links, pipes, modes and limits.
#[cfg(unix)]
mod unix {
    use super::*;
    use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, symlink};
    use std::process::Command;

    fn mode(folder: &Folder, name: &str) -> u32 {
        fs::metadata(folder.path(name)).unwrap().mode() & 0o7777
    }

    fn set_mode(folder: &Folder, name: &str, mode: u32) {
        fs::set_permissions(folder.path(name), fs::Permissions::from_mode(mode)).unwrap();
    }

    /// Runs a script in which `$0` is `hotwick`, and gives its standard error.
    fn shell(folder: &Folder, script: &str) -> String {
        let mut command = Command::new("sh");
        command.args(["-c", script, env!("CARGO_BIN_EXE_hotwick")]);
        let output = command.current_dir(folder.path("")).output().unwrap();
        String::from_utf8(output.stderr).unwrap()
    }

    #[test]
    fn a_folder_is_patched_in_place_however_it_is_named() {
        for (old, new) in [
            ("link", "link"),
            ("link/", "link/"),
            ("old/", "old/."),
            ("old", "link"),
            ("old/levels/..", "old/levels/.."),
        ] {
            let folder = release();
            symlink("old", folder.path("link")).unwrap();
            folder.ok(&format!("apply {old} patch -o {new}"));
            assert!(
                tree(&folder.path("old")) == tree(&folder.path("new")),
                "{new}"
            );
            assert!(folder.path("link").is_symlink());
            assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 4);
        }
    }

    #[test]
    fn whoever_works_in_the_patched_folder_sees_the_new_files() {
        let folder = release();
        shell(
            &folder,
            "cd old && $0 apply . ../patch -o . && cp -R . ../seen",
        );
        assert!(tree(&folder.path("seen")) == tree(&folder.path("new")));
        assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 4);
    }

    #[test]
    fn a_file_is_patched_through_its_link_and_keeps_its_permissions() {
        let folder = release();
        folder.ok("diff old/gone.txt new/kept.bin -o patch");
        symlink("old/gone.txt", folder.path("link")).unwrap();
        set_mode(&folder, "link", 0o600);
        folder.ok("apply link patch -o copy");
        folder.ok("apply link patch -o link");
        assert!(folder.path("link").is_symlink());
        for name in ["copy", "old/gone.txt"] {
            assert!(folder.read(name) == folder.read("new/kept.bin"));
            assert_eq!(mode(&folder, name), 0o600);
        }
        symlink("absent", folder.path("stray")).unwrap();
        refused(
            &folder,
            "diff old new -o stray",
            &["stray", "leads nowhere"],
        );
    }

    #[test]
    fn what_is_replaced_in_a_folder_keeps_its_permissions() {
        let folder = release();
        for side in ["old", "new"] {
            folder.write(&format!("{side}/levels/tool"), side);
        }
        set_mode(&folder, "new/levels/tool", 0o755);
        folder.ok("diff old new -o patch");
        set_mode(&folder, "old/levels/tool", 0o640);
        let kept = [
            ("old", 0o750),
            ("old/levels", 0o700),
            ("old/kept.bin", 0o400),
        ];
        kept.iter()
            .for_each(|&(name, it)| set_mode(&folder, name, it));
        folder.ok("apply old patch -o old");
        assert_eq!(kept.map(|(name, _)| (name, mode(&folder, name))), kept);
        assert_eq!(mode(&folder, "old/levels/tool"), 0o750);
    }

    #[test]
    fn a_patch_may_come_from_a_pipe_but_a_pipe_is_never_replaced() {
        let folder = release();
        shell(
            &folder,
            "mkfifo pipe; cat patch > pipe & $0 apply old pipe -o made",
        );
        assert!(tree(&folder.path("made")) == tree(&folder.path("new")));
        for arguments in [
            "diff old new -o pipe",
            "apply old patch -o pipe",
            "diff pipe new -o other",
        ] {
            assert_has(
                &folder.fails(arguments),
                &["pipe: it is a pipe", "name a plain file"],
            );
        }
        assert!(
            fs::metadata(folder.path("pipe"))
                .unwrap()
                .file_type()
                .is_fifo()
        );
    }

    #[test]
    fn a_write_that_fails_names_the_file_and_the_cure() {
        let folder = release();
        for (arguments, file) in [
            ("apply old patch -o made", "made/kept.bin"),
            ("diff old new -o made", "made"),
        ] {
            let message = shell(
                &folder,
                &format!("trap '' XFSZ; ulimit -f 2; $0 {arguments}"),
            );
            assert_has(
                &message,
                &[&format!("cannot use {file}: "), "use another disk"],
            );
            assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 3);
        }
    }

    #[test]
    fn programs_stay_executable_and_links_are_refused() {
        let folder = release();
        set_mode(&folder, "new/kept.bin", 0o755);
        folder.ok("diff old new -o patch");
        folder.ok("apply old patch -o made");
        let runs = |name| mode(&folder, name) & 0o100 != 0;
        assert!(runs("made/kept.bin") && !runs("made/empty.txt"));

        symlink("kept.bin", folder.path("new/alias")).unwrap();
        refused(&folder, "diff old new -o patch", &["alias", "link"]);
    }
}
