//! Checking, downloading and activating, and which release an install takes.

use super::*;
use hotwick_release::PrivateKey;
use hotwick_release::format::{EVERYONE, Version};
use std::sync::mpsc;
use std::thread;

#[test]
fn the_size_is_known_first_and_nothing_changes_until_activation() {
    for mut shop in Shop::both() {
        shop.publish();
        let updater = shop.updater("install");
        assert!(matches!(updater.activate(), Err(Error::NotInstalled(_))));
        for number in 1..=3 {
            let before = updater.installed().unwrap().map(|it| files_of(&it));
            let offer = check(&updater);
            assert_eq!(
                (offer.status(), offer.number()),
                (Status::Available, number)
            );
            assert!(offer.downloaded() < SMALL && offer.size() > 40_000);
            assert_eq!(download(&updater, &offer), offer.size());
            assert!(updater.installed().unwrap().map(|it| files_of(&it)) == before);

            let later_run = shop.updater("install");
            assert_eq!(check(&later_run).status(), Status::Downloaded);
            assert!(files_of(&later_run.activate().unwrap()) == shop.files);
            assert_eq!(check(&later_run).status(), Status::UpToDate);
            assert_eq!(later_run.activate().unwrap().number(), number);
            shop.set("added", noise(number as usize, 50_000));
            shop.publish_edit();
        }
    }
}

#[test]
fn a_cancelled_download_keeps_the_old_release_and_what_had_arrived() {
    for mut shop in Shop::both() {
        shop.publish();
        let (updater, old) = (shop.updater("install"), shop.files.clone());
        shop.expect(&updater, &[]);
        for seed in 1..=30 {
            shop.set(&format!("new/{seed}"), noise(seed, 40_000));
        }
        shop.publish();
        let (offer, cancel) = (check(&updater), Cancel::default());
        let stop = |done, total| {
            if done > total / 2 {
                cancel.cancel();
            }
        };
        let result = updater.download(&offer, &stop, &cancel);
        assert!(matches!(result, Err(Error::Cancelled)), "{result:?}");
        assert!(files_of(&updater.activate().unwrap()) == old);
        assert!(shop.expect(&updater, &[]) < offer.size() * 3 / 4);
    }
}

#[test]
fn while_one_downloads_others_can_read_check_boot_and_stop_waiting() {
    let mut shop = Shop::new(true);
    shop.publish();
    let updater = shop.updater("install");
    shop.expect(&updater, &[]);
    shop.publish_edit();
    let offer = check(&updater);
    let meanwhile = |_, _| {
        let other = shop.updater("install");
        let release = installed(&other);
        assert_eq!(release.number(), 1);
        other.begin_boot(&release).unwrap().succeeded().unwrap();
        let (offer, cancel) = (check(&other), Cancel::default());
        let (started, has_started) = mpsc::channel();
        thread::scope(|scope| {
            let waiting = scope.spawn(|| {
                started.send(()).unwrap();
                other.download(&offer, QUIET, &cancel)
            });
            has_started.recv().unwrap();
            cancel.cancel();
            assert!(matches!(waiting.join().unwrap(), Err(Error::Cancelled)));
        });
    };
    (updater.download(&offer, &meanwhile, &Cancel::default())).unwrap();
    assert_eq!(updater.activate().unwrap().number(), 2);
}

#[test]
fn an_offer_that_has_been_overtaken_does_not_take_the_install_back() {
    let mut shop = Shop::new(false);
    shop.publish();
    let updater = shop.updater("install");
    let first = check(&updater);
    shop.publish_edit();
    shop.expect(&shop.updater("install"), &[]);
    download(&updater, &first);
    assert_eq!(updater.activate().unwrap().number(), 2);
}

#[test]
fn a_rollback_is_followed_and_a_withdrawn_download_is_not_activated() {
    for mut shop in Shop::both() {
        shop.publish();
        let first = shop.files.clone();
        let [taken, waiting] = ["taken", "waiting"].map(|name| shop.updater(name));
        shop.expect(&waiting, &[]);
        shop.publish_edit();
        shop.expect(&taken, &[]);
        download(&waiting, &check(&waiting));

        shop.publisher().rollback(None, QUIET).unwrap();
        shop.files = first;
        assert!(shop.expect(&taken, &[]) < SMALL);
        assert_eq!(check(&waiting).size(), 0);
        assert_eq!(waiting.activate().unwrap().number(), 1);
    }
}

#[test]
fn a_rollout_takes_the_same_installs_each_time_and_only_adds_to_them() {
    let mut shop = Shop::new(true);
    shop.publish();
    shop.edit("level", 0);
    shop.publish_with(shop.publisher().rollout(EVERYONE / 4));
    let inside = || -> Vec<usize> {
        let offered = |it: &usize| check(&shop.updater(&format!("install{it}"))).number() == 2;
        (0..100).filter(offered).collect()
    };
    let quarter = inside();
    // Chance misses these bounds less than once in a million runs.
    assert!((5..=50).contains(&quarter.len()), "{quarter:?}");
    assert_eq!(inside(), quarter);
    shop.publisher().widen(EVERYONE * 3 / 4).unwrap();
    let most = inside();
    assert!(most.len() > quarter.len() && quarter.iter().all(|it| most.contains(it)));

    let updater = shop.updater(&format!("install{}", quarter[0]));
    shop.expect(&updater, &[]);
    shop.publisher().halt(QUIET).unwrap();
    shop.edit("level", 0);
    assert!(shop.expect(&updater, &[]) < SMALL);
}

#[test]
fn changing_channel_and_promotion_reuse_what_is_installed() {
    for mut shop in Shop::both() {
        shop.publish();
        let (stable, beta) = (
            shop.updater("install"),
            shop.updater("install").channel("beta"),
        );
        shop.expect(&stable, &[]);
        shop.expect(&shop.updater("other"), &[]);
        shop.set("ui/rule", "on trial");
        shop.publish_with(shop.publisher().channel("beta"));
        assert!(shop.expect(&beta, &[]) < SMALL);

        shop.publisher().promote("beta", None, QUIET).unwrap();
        assert_eq!(check(&stable).size(), 0);
        assert!(shop.expect(&stable, &[]) < SMALL);
        assert!(shop.expect(&shop.updater("other"), &[]) < SMALL);
    }
}

#[test]
fn a_direct_patch_is_taken_in_place_of_a_chain() {
    let mut shop = Shop::new(false);
    shop.publish();
    let [direct, chained] = ["direct", "chained"].map(|name| shop.updater(name));
    shop.expect(&direct, &[]);
    let rewrite_start = |shop: &mut Shop, seed| {
        shop.files.get_mut("level").unwrap()[..5000].copy_from_slice(&noise(seed, 5000));
    };
    for seed in 2..=6 {
        rewrite_start(&mut shop, seed);
        shop.publish();
        if seed == 2 {
            shop.expect(&chained, &[]);
        }
    }
    rewrite_start(&mut shop, 7);
    shop.publish_with(shop.publisher().patch_from([1]));
    assert!(shop.expect(&direct, &[]) < 5000 + SMALL);
    assert!((10_000..40_000).contains(&shop.expect(&chained, &[])));
}

#[test]
fn only_this_platforms_variant_is_downloaded() {
    let mut shop = Shop::new(true);
    let mut contents = shop.contents();
    let mut textures = Vec::new();
    for (seed, platform) in [(1, std::env::consts::OS), (2, "console")] {
        let mut files = shop.set("texture", noise(seed, LEVEL)).new_files();
        files.retain(|file| file.name == "texture");
        contents = contents.variant(platform, files);
        textures.push(shop.files.clone());
    }
    shop.publisher().publish(contents, QUIET).unwrap();

    let level = LEVEL as u64;
    let console = shop.updater("install").platform("console");
    for (updater, files, size) in [(shop.updater("install"), 0, 2 * level), (console, 1, level)] {
        shop.files = textures[files].clone();
        assert!((size..size + SMALL).contains(&shop.expect(&updater, &[])));
    }
    let error = shop.updater("install").platform("toaster").update(QUIET);
    let error = error.unwrap_err().to_string();
    assert!(
        error.contains("`toaster`") && error.contains("console"),
        "{error}"
    );
}

#[test]
fn a_release_for_a_newer_engine_is_reported_and_not_taken() {
    let mut shop = Shop::new(true);
    shop.publish();
    let updater = shop.updater("install").engine(Version([1, 9, 0]));
    shop.expect(&updater, &[]);
    shop.edit("level", 0);
    shop.publish_with(shop.publisher().min_engine(Version([1, 10, 0])));

    let needs = Status::NeedsEngine("1.10.0".to_owned());
    let offer = check(&updater);
    assert_eq!((offer.status(), offer.number()), (needs.clone(), 2));
    let update = updater.update(QUIET).unwrap();
    assert_eq!((update.release.number(), update.changed), (1, false));
    assert_eq!((update.status, update.offered), (needs, 2));
    let new = shop.updater("new").engine(Version([1, 9, 0])).update(QUIET);
    assert!(matches!(new, Err(Error::NeedsEngine { number: 2, .. })));
    shop.expect(&updater.engine(Version([1, 10, 0])), &[]);
}

#[test]
fn a_rotated_key_is_followed_and_either_key_opens_the_install() {
    let mut shop = Shop::new(false);
    shop.publish();
    let [awake, asleep] = ["install", "asleep"].map(|name| shop.updater(name));
    shop.expect(&asleep, &[]);
    shop.expect(&awake, &[]);
    for name in ["second", "third"] {
        let key = PrivateKey::create(&shop.path(name)).unwrap();
        shop.publisher().rotate(&key).unwrap();
        shop.key = key;
        assert_eq!(check(&awake).status(), Status::UpToDate);
        assert_eq!(installed(&shop.updater("install")).number(), 1);
    }
    shop.publish_edit();
    for updater in [awake, asleep] {
        assert!(shop.expect(&updater, &[]) < SMALL);
        assert_eq!(installed(&updater).number(), 2);
    }
}

#[test]
fn folders_that_are_in_use_stay_whole_and_the_rest_are_reused() {
    let mut shop = Shop::new(false);
    let mut held = Vec::new();
    for turn in 0..5 {
        shop.files.retain(|name, _| !name.starts_with("swap"));
        shop.set(["swap", "swap/deep/er"][turn % 2], format!("{turn}"));
        shop.publish_edit();
        let release = shop.updater("install").update(QUIET).unwrap().release;
        held.push((release, shop.files.clone()));
    }
    assert!(held.iter().all(|(it, files)| files_of(it) == *files));
    drop(held);
    for _ in 0..4 {
        shop.publish_edit();
        assert!(shop.expect(&shop.updater("install"), &[]) < SMALL);
    }
    assert_eq!(fs::read_dir(shop.path("install/files")).unwrap().count(), 3);
}
