//! Files that are downloaded only when asked for.

use super::*;
use std::io::ErrorKind;

fn tagged_shops() -> [Shop; 2] {
    Shop::both().map(|mut shop| {
        for seed in 1..=10 {
            shop.set(&format!("hd/{seed}"), noise(seed, 50_000));
        }
        shop.set("voice/hello", noise(11, 40_000));
        shop.publish();
        shop
    })
}

#[test]
fn a_tag_is_listed_with_its_size_fetched_on_demand_and_kept() {
    for mut shop in tagged_shops() {
        let updater = shop.updater("install");
        assert!(shop.expect(&updater, &[]) < LEVEL as u64 + SMALL);
        let (release, tags) = (installed(&updater), installed(&updater).tags());
        let listed = tags.iter().map(|it| (&*it.name, it.size, it.installed));
        assert!(listed.eq([("hd", 500_000, false), ("voice", 40_000, false)]));
        assert_eq!(release.missing_tag("hd/1"), Some("hd"));
        let error = release.path("hd/1").unwrap_err();
        assert_eq!(error.kind(), ErrorKind::NotFound);
        assert!(error.to_string().contains("fetch the tag `hd`"));

        assert_eq!(fetch_tag(&updater, &release, "hd"), tags[0].download);
        assert!(files_of(&release) == shop.files_with(&["hd"]));
        assert!(release.tags()[0].installed && release.tags()[0].download == 0);
        assert_eq!(fetch_tag(&updater, &release, "hd"), 0);
        let error = updater.fetch_tag(&release, "4k", QUIET, &Cancel::default());
        assert!(
            error
                .unwrap_err()
                .to_string()
                .contains(r#"["hd", "voice"]"#)
        );

        drop(release);
        for place in 0..2 {
            shop.edit("hd/1", place)
                .set("voice/hello", noise(20 + place, 40_000));
            shop.publish();
            assert!(shop.expect(&shop.updater("install"), &["hd"]) < SMALL);
        }
    }
}

#[test]
fn tags_can_be_asked_for_with_the_base() {
    for shop in tagged_shops() {
        shop.expect(&shop.updater("install").tag("voice"), &["voice"]);
        shop.expect(&shop.updater("install"), &["voice"]);
        let all = shop.updater("install").all_tags();
        let offer = check(&all);
        assert_eq!(offer.status(), Status::Available);
        assert_eq!(download(&all, &offer), offer.size());
        shop.expect(&shop.updater("install"), &TAGS);
    }
}

#[test]
fn a_tag_fetched_for_the_running_release_is_there_in_those_that_wait() {
    for mut shop in tagged_shops() {
        let updater = shop.updater("install");
        let running = updater.update(QUIET).unwrap().release;
        shop.publish_edit();
        let current = updater.update(QUIET).unwrap().release;
        shop.publish_edit();
        download(&updater, &check(&updater));
        assert!(fetch_tag(&updater, &running, "voice") < 41_000);
        for release in [running, current, updater.activate().unwrap()] {
            assert_eq!(files_of(&release)["voice/hello"], shop.files["voice/hello"]);
        }
    }
}

#[test]
fn a_cancelled_tag_is_not_forced_on_the_player_and_resumes_when_asked_for() {
    for mut shop in tagged_shops() {
        for name in ["resumes", "gives up"] {
            let (updater, cancel) = (shop.updater(name), Cancel::default());
            let release = updater.update(QUIET).unwrap().release;
            let stop = |done, _| {
                if done > 400_000 {
                    cancel.cancel();
                }
            };
            updater
                .fetch_tag(&release, "hd", &stop, &cancel)
                .unwrap_err();
            assert_eq!(release.missing_tag("hd/1"), Some("hd"));
            assert!(shop.updater(name).update(QUIET).unwrap().downloaded < 1000);
        }
        let updater = shop.updater("resumes");
        assert!(fetch_tag(&updater, &installed(&updater), "hd") < 400_000);
        shop.expect(&updater, &["hd"]);
        for _ in 0..2 {
            shop.publish_edit();
            assert!(shop.expect(&shop.updater("gives up"), &[]) < SMALL);
        }
    }
}
