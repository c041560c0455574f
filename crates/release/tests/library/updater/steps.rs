//! An update's file-system steps: how many there are, their order, and each one failing.

use super::*;
use hotwick_release::{DiskWatch, Host, watch_disk};
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

#[derive(Clone, Copy, Debug)]
enum Fault {
    /// One step fails.
    Passing,
    /// No later step happens either.
    Kill,
    /// From then on, files can only be read and removed.
    FullDisk,
}

/// Fails every step in `folder` from this one on.
pub fn kill_at(folder: &Path, step: usize) -> DiskWatch {
    let taken = AtomicUsize::new(0);
    watch_disk(folder, move |_, _| {
        match taken.fetch_add(1, Relaxed) < step {
            true => Ok(()),
            false => Err(ErrorKind::Other.into()),
        }
    })
}

/// What an updater does to `folder` during `work`.
fn steps_of(folder: &Path, work: impl FnOnce()) -> Vec<(&'static str, PathBuf)> {
    let steps = Arc::new(Mutex::new(Vec::new()));
    let log = steps.clone();
    let _watch = watch_disk(folder, move |action, path| {
        log.lock().unwrap().push((action, path.to_owned()));
        Ok(())
    });
    work();
    steps.lock().unwrap().clone()
}

/// Fails each step of `work` in each way, on an install that `prepare` makes afresh from `url`.
/// Every time, the install must be as before or be `new`, and `work` must then succeed.
fn fail_every_step(
    shop: &Shop,
    url: &str,
    new: &Files,
    prepare: impl Fn(&Path),
    work: impl Fn(&Updater) -> Result<(), Error>,
) {
    let install = shop.path("install");
    let updater = || Updater::new(url, &install, shop.key.public());
    let now = || updater().installed().unwrap().map(|it| readable(&it));
    for fault in [Fault::Passing, Fault::Kill, Fault::FullDisk] {
        for failing in 0.. {
            prepare(&install);
            let (old, taken) = (now(), Arc::new(AtomicUsize::new(0)));
            let counter = taken.clone();
            let watch = watch_disk(&install, move |action, _| {
                let step = counter.fetch_add(1, Relaxed);
                let fails = match fault {
                    Fault::Passing => step == failing,
                    Fault::Kill => step >= failing,
                    Fault::FullDisk => {
                        step >= failing && ["create", "write", "link"].contains(&action)
                    }
                };
                if fails {
                    Err(ErrorKind::StorageFull.into())
                } else {
                    Ok(())
                }
            });
            let result = work(&updater());
            drop(watch);

            let context = format!("{fault:?} at step {failing}: {result:?}");
            let is_new = now().as_ref() == Some(new);
            assert!(is_new || (result.is_err() && now() == old), "{context}");
            if let Some(release) = updater().installed().unwrap()
                && new.keys().all(|name| tag_of(name).is_none())
            {
                files_of(&release);
            }
            work(&updater()).expect(&context);
            assert!(files_of(&installed(&updater())) == *new, "{context}");
            fs::remove_dir_all(&install).unwrap();
            if taken.load(Relaxed) <= failing {
                assert!(failing > 20 && result.is_ok(), "{context}");
                break;
            }
        }
    }
}

fn update(updater: &Updater) -> Result<(), Error> {
    updater.update(QUIET).map(drop)
}

/// Keeps the store as it is now under `name`, and gives a way to install from it.
fn snapshot(shop: &Shop, name: &str) -> impl Fn(&Path) + use<> {
    write_all(&shop.path(name), &files_in(&shop.path("store")));
    let (store, key) = (shop.path(name), shop.key.public());
    move |install| update(&Updater::new(store.to_str().unwrap(), install, key)).unwrap()
}

fn store(shop: &Shop) -> String {
    shop.path("store").to_str().unwrap().to_owned()
}

#[test]
fn a_first_install_survives_a_failure_at_every_step() {
    for mut shop in Shop::both() {
        // Large enough to be saved for resuming.
        shop.set("film", noise(1, 530_000)).set("copy", "first");
        shop.publish();
        let host = Host::bind(&shop.path("store"), ([127, 0, 0, 1], 0).into()).unwrap();
        let url = host.url();
        std::thread::spawn(|| host.serve());
        fail_every_step(&shop, &url, &shop.files, |_| {}, update);
    }
}

#[test]
fn an_update_survives_a_failure_at_every_step() {
    for mut shop in Shop::both() {
        shop.set("gone/soon", "!")
            .set("swap", "file")
            .set("moves", "far");
        shop.publish();
        let first = snapshot(&shop, "first");
        shop.publish_edit();
        let second = snapshot(&shop, "second");
        shop.files
            .retain(|name, _| !["gone/soon", "swap", "moves"].contains(&&**name));
        shop.set("swap/folder", "now")
            .set("moved", "far")
            .set("added", noise(1, 40_000));
        shop.publish_edit();
        shop.edit("added", 0)
            .set("twin", "now")
            .set("ui/rule", "last");
        shop.publish_edit();
        let prepare = |install: &Path| [&first, &second].iter().for_each(|it| it(install));
        fail_every_step(&shop, &store(&shop), &shop.files, prepare, update);
    }
}

#[test]
fn fetching_a_tag_survives_a_failure_at_every_step() {
    for mut shop in Shop::both() {
        shop.set("hd/sky", noise(1, 40_000))
            .set("hd/sea/deep", "blue");
        shop.publish();
        let fetch = |updater: &Updater| {
            let release = updater.activate()?;
            (updater.fetch_tag(&release, "hd", QUIET, &Cancel::default())).map(drop)
        };
        fail_every_step(
            &shop,
            &store(&shop),
            &shop.files,
            snapshot(&shop, "first"),
            fetch,
        );
    }
}

#[test]
fn the_work_of_a_one_file_update_does_not_grow_with_the_release() {
    for is_game in [true, false] {
        let [few, many] = [256, 2560].map(|files| {
            let mut shop = Shop::new(is_game);
            for number in shop.files.len()..files {
                shop.set(&format!("{}/{number}", number % 50), format!("{number}"));
            }
            shop.publish();
            let (install, updater) = (shop.path("install"), shop.updater("install"));
            update(&updater).unwrap();
            let counts = [(); 3].map(|()| {
                shop.publish_edit();
                steps_of(&install, || update(&shop.updater("install")).unwrap()).len()
            });
            let start_up = steps_of(&install, || drop(installed(&shop.updater("install"))));
            assert!(start_up.len() < 10, "{start_up:?}");
            shop.expect(&updater, &[]);
            counts.into_iter().max().unwrap()
        });
        assert!(few < 256 && many <= few + 2, "{few} steps, then {many}");
    }
}

#[test]
fn looking_for_damage_reads_no_file() {
    for shop in Shop::both() {
        shop.publish();
        let release = shop.updater("install").update(QUIET).unwrap().release;
        let level = release.path("level").unwrap();
        let steps = steps_of(&level, || update(&shop.updater("install")).unwrap());
        // One step finds its size and time, and hashing it would be a second.
        assert_eq!(steps.len(), 1, "{steps:?}");
    }
}

#[test]
fn new_files_are_flushed_before_the_state_names_them() {
    for mut shop in Shop::both() {
        let updater = shop.updater("install");
        for _ in 0..2 {
            shop.publish_edit();
            let offer = check(&updater);
            let steps = steps_of(&shop.path("install"), || _ = download(&updater, &offer));
            let last = |action, path: &Path| {
                let mut steps = steps.iter();
                steps
                    .rposition(|step| (step.0, &*step.1) == (action, path))
                    .unwrap()
            };
            let commit = last("write", &shop.path("install/hotwick.state"));
            let level = updater.activate().unwrap().path("level").unwrap();
            for path in [&level, level.parent().unwrap()] {
                assert!((last("write", &level)..commit).contains(&last("flush", path)));
            }
        }
    }
}

#[test]
fn a_disk_without_links_gets_copies() {
    let mut shop = Shop::new(false);
    let no_links = |action, _: &Path| match action {
        "link" => Err(ErrorKind::Unsupported.into()),
        _ => Ok(()),
    };
    let _watch = watch_disk(&shop.path("install"), no_links);
    shop.set("copy", "first");
    shop.publish();
    shop.expect(&shop.updater("install"), &[]);
    for _ in 0..2 {
        shop.publish_edit();
        assert!(shop.expect(&shop.updater("install"), &[]) < SMALL);
    }
}
