//! Patches between lists of files, and large data.

use crate::samples::*;
use hotwick_delta::{
    Apply, Input, Options, Report, apply_files, apply_paths, diff, diff_files, diff_paths,
};
use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;

/// Applies the patch with only the old files that it says it uses.
fn patch_files(old: &[(&str, &[u8])], new: &[(&str, &[u8])]) -> Report {
    let folder = tempfile::tempdir().unwrap();
    let paths = |side, count| {
        (0..count)
            .map(|at| folder.path().join(format!("{side}{at}")))
            .collect()
    };
    let [old_paths, new_paths, made]: [Vec<PathBuf>; 3] = [
        paths("old", old.len()),
        paths("new", new.len()),
        paths("made", new.len()),
    ];
    let [old_inputs, new_inputs] = [(old, &old_paths), (new, &new_paths)].map(|(files, paths)| {
        let inputs = files.iter().zip(paths).map(|((name, bytes), path)| {
            fs::write(path, bytes).unwrap();
            Input {
                name: name.to_string(),
                path: path.clone(),
            }
        });
        inputs.collect::<Vec<_>>()
    });
    let (mut patch, seen) = (Vec::new(), Mutex::new(Vec::new()));
    let progress = &|done, total| seen.lock().unwrap().push((done, total));
    let report = diff_files(&old_inputs, &new_inputs, &mut patch, progress).unwrap();
    assert_eq!(report.size, patch.len() as u64);
    assert!(report.costs.iter().sum::<u64>() < report.size);
    let seen = seen.into_inner().unwrap();
    let total = seen[0].1;
    assert!(seen.iter().all(|&(done, of)| of == total && done <= total));
    assert_eq!([seen[0].0, seen[seen.len() - 1].0], [0, total]);

    for (_, path) in old_paths
        .iter()
        .enumerate()
        .filter(|(at, _)| !report.old_used.contains(at))
    {
        fs::remove_file(path).unwrap();
    }
    let max_size = new.iter().map(|(_, bytes)| bytes.len() as u64).sum();
    let job = Apply {
        old: &old_paths,
        new: &made,
        scratch: folder.path(),
        max_size,
        progress: &|_, _| (),
    };
    apply_files(&mut &patch[..], job).unwrap();
    for ((name, bytes), path) in new.iter().zip(made) {
        assert!(fs::read(path).unwrap() == *bytes, "{name}");
    }
    report
}

#[test]
fn data_is_found_after_moving_between_renamed_bundles() {
    let [a, b, c] = [1, 2, 3].map(|seed| text(seed, 400_000));
    let bundle = |parts: &[&[u8]]| Bundle::UNITY_6.of(&parts.concat());
    let report = patch_files(
        &[
            ("ui_0a1b2c3d", &bundle(&[&a, &b])),
            ("unused", &noise(4, 9000)),
            ("maps_4e5f6a7b", &bundle(&[&c])),
        ],
        &[
            ("levels", &bundle(&[&b[7..], &c])),
            ("menus", &bundle(&[&a[3..]])),
        ],
    );
    assert!(report.size < 900, "{}", report.size);
    assert_eq!(report.old_used, [0, 2]);
}

#[test]
fn data_is_found_in_a_file_that_did_not_change() {
    let kept = Bundle::UNITY_6.of(&text(1, 90_000));
    let copy = Bundle::UNITY_6.of(&text(1, 90_000)[11..]);
    assert!(patch_files(&[("a", &kept)], &[("a", &kept), ("b", &copy)]).size < 300);
}

#[test]
fn costs_follow_what_each_file_adds() {
    let (old, fresh) = (noise(1, 50_000), noise(2, 20_000));
    let longer = [&old[..], &noise(3, 2000)].concat();
    let new: [(&str, &[u8]); 5] = [
        ("kept", &old),
        ("longer", &longer),
        ("fresh", &fresh),
        ("twin", &fresh),
        ("empty", b""),
    ];
    let costs = patch_files(&[("kept", &old)], &new).costs;
    assert!(
        matches!(costs[..], [0, 1900..2200, 19_900..20_400, 0, 0..4]),
        "{costs:?}"
    );
}

#[test]
fn either_list_may_be_empty() {
    assert!(patch_files(&[], &[("a", b"new")]).old_used.is_empty());
    assert!(patch_files(&[("a", b"old")], &[]).old_used.is_empty());
}

#[test]
fn unchanged_files_cost_almost_nothing() {
    let contents: Vec<_> = (0..2000).map(|seed| noise(seed, 20)).collect();
    let old: Vec<_> = contents.iter().map(|bytes| ("", &bytes[..])).collect();
    let mut new = old.clone();
    new[1000].1 = b"changed";
    assert!(patch_files(&old, &new).size < 110);
}

#[test]
fn applying_holds_no_list_of_the_files() {
    const FILES: u64 = 6000;
    const EDITED: u64 = 16;
    /// The old paths take 5 MiB, and are held only while they are sorted.
    const MOST: u64 = 10 << 20;
    let folder = tempfile::tempdir().unwrap();
    let [old, new, made, patch] = ["old", "new", "made", "patch"].map(|it| folder.path().join(it));
    let deep = vec!["long".repeat(50); 3].join("/");
    let name = |number: u64| format!("{deep}/{number:0200}");
    let edited = |number| [noise(number, 64), b"more".to_vec()].concat();
    for root in [&old, &new] {
        fs::create_dir_all(root.join(&deep)).unwrap();
    }
    // Links are much quicker to make than files.
    let empty = folder.path().join("empty");
    fs::write(&empty, "").unwrap();
    for number in 0..FILES {
        let [old, new] = [&old, &new].map(|root| root.join(name(number)));
        let written = match number % EDITED {
            0 => fs::write(old, noise(number, 64)).and(fs::write(new, edited(number))),
            _ => fs::hard_link(&empty, old).and(fs::hard_link(&empty, new)),
        };
        written.unwrap();
    }
    diff_paths(&old, &new, &patch, &|_, _| ()).unwrap();
    let options = Options {
        max_size: u64::MAX,
        replace: false,
        progress: &|_, _| (),
    };
    let held = allocation_counter::measure(|| apply_paths(&old, &patch, &made, options).unwrap());
    assert!(held.bytes_max < MOST, "{}", held.bytes_max);
    assert_eq!(
        fs::read_dir(made.join(&deep)).unwrap().count() as u64,
        FILES
    );
    let last = FILES - EDITED;
    assert_eq!(fs::read(made.join(name(last))).unwrap(), edited(last));
}

#[test]
fn a_one_line_fix_costs_little_more_than_the_line() {
    let old = text(1, 20_000);
    let new = [&old[..9000], b"if hero then\n", &old[9000..]].concat();
    assert!(round_trip(&old, &new) < 100);
    assert!(round_trip(&old, &old) < 60);
    assert!(round_trip(b"", b"") < 60);
}

#[test]
fn shifted_addresses_in_a_program_cost_less_than_a_byte_each() {
    let old = noise(1, 400_000);
    let mut new = old.clone();
    new.iter_mut()
        .step_by(20)
        .for_each(|byte| *byte = byte.wrapping_add(16));
    assert!(round_trip(&old, &new) < 1000);
}

#[test]
fn much_new_data_is_compressed() {
    let (old, fresh) = (text(1, 100_000), text(1, 900_000));
    assert!(round_trip(&old, &fresh) < zstd::bulk::compress(&fresh[100_000..], 12).unwrap().len());
}

#[test]
fn a_file_of_many_parts_and_frames() {
    let old = noise(1, 1 << 20);
    let new = [old.repeat(50), noise(2, 20 << 20), old.clone()].concat();
    assert!(patch_files(&[("a", &old)], &[("a", &new), ("b", &old[5..])]).size < 21 << 20);
}

#[test]
fn a_patch_does_not_depend_on_the_count_of_cores() {
    let [old, new] = [0, 9].map(|cut| {
        zip(
            &[
                (&text(1, 1_500_000)[cut..], 0),
                (&text(2, 50_000)[cut..], 6),
            ],
            0,
        )
    });
    let [one, many] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| diff(&old, &new).unwrap())
    });
    assert_eq!(one, many);
}
