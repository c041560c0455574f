//! What the publisher finds to make patches from.

use crate::publisher::{QUIET, assert_refused};
use crate::studio::{Studio, noise};

fn starts(studio: &Studio) -> Vec<u64> {
    studio.variant().routes.iter().map(|it| it.from).collect()
}

#[test]
fn thousands_of_files_named_by_their_hashes_are_matched_by_content() {
    const FILES: usize = 4200;
    let mut studio = Studio::new();
    for version in [0, 1] {
        let files = (0..FILES).map(|number| {
            let bytes = [noise(number, 1000), vec![version]].concat();
            (blake3::hash(&bytes).to_hex()[..32].to_owned(), bytes)
        });
        studio.files = files.collect();
        let published = studio.publish();
        if version == 1 {
            assert_eq!(studio.last_step().recipes.len(), 2);
            let patches: u64 = published.costs.iter().map(|cost| cost.download).sum();
            assert!(patches < FILES as u64 * 20, "{patches}");
        }
        studio.update("install");
    }
}

#[test]
fn data_copied_from_any_unchanged_file_is_found() {
    const PIECE: usize = 20_000;
    let mut studio = Studio::new();
    // More than the publisher hands to the delta engine unseen, and none near the copies in size.
    for number in 0..24 {
        studio.set(&format!("level{number:02}"), noise(number, 1 << 20));
    }
    studio.set("menu", noise(99, 3000)).publish();
    studio.update("install");
    let piece = |number| noise(number, 1 << 20)[777_777..][..PIECE].to_vec();
    let (added, edited) = ([piece(2), piece(23)], [noise(99, 3000), piece(21)]);
    studio
        .set("added", added.concat())
        .set("menu", edited.concat())
        .publish();
    let downloaded = studio.update("install").downloaded;
    assert!(downloaded < 2000, "{downloaded}");
}

#[test]
fn direct_routes_span_the_history_where_they_beat_the_chain() {
    let mut studio = Studio::new();
    studio.set("level", noise(0, 50_000)).publish();
    let rewrite = |studio: &mut Studio, number| {
        studio.set("level", [noise(0, 45_000), noise(number, 2000)].concat());
    };
    for number in 2..=18 {
        studio.update(&format!("on {}", number - 1));
        rewrite(&mut studio, number);
        studio.publish();
        let expected: &[u64] = match number {
            17 => &[16, 13, 1],
            5 | 9 | 13 => &[number as u64 - 1, number as u64 - 4],
            _ => &[number as u64 - 1],
        };
        assert_eq!(starts(&studio), expected);
    }
    // Each route carries 2000 new bytes. From 1 there are two, and from 4 five instead of fourteen.
    assert!((4000..6500).contains(&studio.update("on 1").downloaded));
    assert!((10_000..15_000).contains(&studio.update("on 4").downloaded));

    rewrite(&mut studio, 19);
    let publish = |from| (studio.publisher().patch_from([from])).publish(studio.as_game(), QUIET);
    assert_refused(publish(19), "no such release");
    publish(2).unwrap();
    assert_eq!(starts(&studio), [18, 2]);
    assert!(studio.update("on 2").downloaded < 3500);
}

#[test]
fn a_direct_route_that_costs_more_than_the_chain_is_left_out() {
    let mut studio = Studio::new();
    studio.set("level", noise(0, 50_000)).publish();
    let first = studio.manifest();
    studio.update("install");
    studio.edit("level", 0).publish();
    // With the first release's pack gone, nothing is left to patch from.
    std::fs::remove_file(studio.object("store", &first.packs[&0].object.hash)).unwrap();
    studio.edit("level", 1);
    let publisher = studio.publisher().patch_from([1]);
    publisher.publish(studio.as_game(), QUIET).unwrap();
    assert_eq!(starts(&studio), [2]);
    assert!(studio.update("install").downloaded < 2000);
}
