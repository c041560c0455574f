//! Seeded random histories of an install.

use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Some are files at one time and folders at another.
const NAMES: [&str; 7] = ["a", "a/b", "a/b/c", "a/d", "e/f", "hd/g", "hd/h/i"];
/// Enough for updates to trust what they do not change.
const BYSTANDERS: usize = 130;

#[derive(Clone, Debug)]
enum Event {
    /// Gives names one of a few contents, or none.
    Publish(Vec<(usize, usize)>),
    Update,
    Download,
    /// Downloads with every file-system step failing from this one on.
    Kill(usize),
    Hold,
    LetGo,
    FetchTag,
    Boot(bool),
}

fn event() -> impl Strategy<Value = Event> {
    let changes = prop::collection::vec((0..NAMES.len(), 0..5_usize), 1..4);
    prop_oneof![
        5 => changes.prop_map(Event::Publish),
        4 => Just(Event::Update),
        1 => Just(Event::Download),
        3 => (20..220_usize).prop_map(Event::Kill),
        1 => Just(Event::Hold),
        1 => Just(Event::LetGo),
        1 => Just(Event::FetchTag),
        2 => any::<bool>().prop_map(Event::Boot),
    ]
}

fn live(is_game: bool, events: Vec<Event>) {
    let mut shop = Shop::new(is_game);
    shop.set("level", "small").set("hd/sky", "blue");
    for number in 0..BYSTANDERS {
        shop.set(&format!("still/{number}"), format!("{number}"));
    }
    shop.publish();
    shop.expect(&shop.updater("install"), &[]);
    let (mut published, mut held) = (vec![shop.files.clone()], Vec::new());
    for event in events {
        let updater = shop.updater("install");
        match event {
            Event::Publish(changes) => {
                for (name, content) in changes {
                    let name = NAMES[name];
                    let clashes = |other: &str| {
                        Path::new(other).starts_with(name) || Path::new(name).starts_with(other)
                    };
                    shop.files.retain(|other, _| !clashes(other));
                    if content > 0 {
                        shop.set(name, noise(0, 1000 * (content - 1)));
                    }
                }
                shop.publish_edit();
                published.push(shop.files.clone());
            }
            Event::Update => drop(updater.update(QUIET).unwrap()),
            Event::Download => _ = download(&updater, &check(&updater)),
            Event::Kill(step) => {
                let _watch = super::steps::kill_at(&shop.path("install"), step);
                let _ = updater.update(QUIET);
            }
            Event::Hold => held.push(installed(&updater)),
            Event::LetGo => held.clear(),
            Event::FetchTag => {
                let release = held.last().cloned().unwrap_or_else(|| installed(&updater));
                fetch_tag(&updater, &release, "hd");
                assert_eq!(release.missing_tag("hd/sky"), None);
            }
            Event::Boot(is_good) => {
                let boot = updater.begin_boot(&installed(&updater)).unwrap();
                match is_good {
                    true => boot.succeeded().unwrap(),
                    false => drop(boot.failed().unwrap()),
                }
            }
        }
        for release in held.iter().chain([&installed(&updater)]) {
            let mut expected = published[release.number() as usize - 1].clone();
            expected.retain(|name, _| release.missing_tag(name).is_none());
            assert!(readable(release) == expected);
            // A tag may be on its way in, or have come since this was opened.
            let base = |files: Files| files.into_iter().filter(|it| tag_of(&it.0).is_none());
            assert!(
                release
                    .folder()
                    .is_none_or(|it| base(files_in(&it)).eq(base(expected)))
            );
        }
    }
    shop.publish_edit();
    shop.expect(&shop.updater("install").all_tags(), &TAGS);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_happens_every_release_in_use_is_whole(
        is_game in prop::bool::weighted(0.3),
        events in prop::collection::vec(event(), 10..25),
    ) {
        live(is_game, events);
    }

    /// The checksum is put right, so that the parser and all that follows it see the changes.
    #[test]
    fn no_state_file_causes_a_panic(
        states in prop::collection::vec(any::<[(prop::sample::Index, u8); 2]>(), 20),
    ) {
        let mut shop = Shop::new(false);
        for _ in 0..2 {
            shop.publish_edit();
            shop.expect(&shop.updater("install").tag("hd"), &[]);
        }
        let path = shop.path("install/hotwick.state");
        let sound = fs::read(&path).unwrap();
        for changes in states {
            let mut state = sound[..sound.len() - blake3::OUT_LEN].to_vec();
            changes.iter().for_each(|(place, byte)| *place.get_mut(&mut state) = *byte);
            fs::write(&path, [&state[..], blake3::hash(&state).as_bytes()].concat()).unwrap();
            if let Ok(update) = shop.updater("install").update(QUIET) {
                assert_eq!(update.release.game(), "moth");
            }
        }
    }
}
