//! Retries, resuming, mirrors and parallel requests.

use super::faults::{IMPATIENT, REQUESTS, install_earlier, two_releases};
use super::server::{Fault, Server};
use super::*;
use crate::support::assert_has;
use std::sync::{Arc, Condvar, Mutex, mpsc};
use std::time::{Duration, Instant};

const FILM: usize = 2_000_000;

fn with_a_film() -> (Folder, Server) {
    let folder = studio();
    folder.write("data/film", noise(9, FILM));
    folder.ok(PUBLISH);
    let server = Server::start(folder.path("store"));
    (folder, server)
}

/// Where each request for the film began.
fn film_requests(server: &Server) -> Vec<usize> {
    let log = server.take_log().into_iter();
    (log.filter(|it| it.from + it.size >= FILM).map(|it| it.from)).collect()
}

#[test]
fn a_connection_that_keeps_dropping_is_resumed_where_it_stopped() {
    let (folder, server) = with_a_film();
    let whole = downloaded(&update(&folder, &server.url));
    fs::remove_dir_all(folder.path("install")).unwrap();
    server.misbehave(|request| (request.size > 20_000).then_some(Fault::CutShort));
    assert_eq!(downloaded(&update(&folder, &server.url)), whole);
    let starts = film_requests(&server);
    assert!(starts.len() > 6 && starts.is_sorted(), "{starts:?}");
}

#[test]
fn a_stalled_connection_is_given_up_and_resumed() {
    let (folder, server) = with_a_film();
    let stall = Fault::Stall(mpsc::channel().0);
    server.misbehave(move |request| (request.size >= FILM).then(|| stall.clone()));
    update(&folder, &format!("{} --timeout 1", server.url));
    assert!(film_requests(&server)[1] >= FILM / 2);
}

#[test]
fn a_server_without_ranges_still_works() {
    let (folder, server) = with_a_film();
    server.misbehave(|request| match request.from {
        0 => (request.size >= FILM).then_some(Fault::CutShort),
        _ => Some(Fault::IgnoresRange),
    });
    assert!(downloaded(&update(&folder, &server.url)) > FILM as u64 * 3 / 2);
}

#[test]
fn the_next_run_resumes_a_large_file_unless_what_was_saved_is_wrong() {
    let (folder, server) = with_a_film();
    for is_spoilt in [false, true] {
        // The network goes down behind a login page half way through.
        server.misbehave(|request| match request.from {
            0 => (request.size >= FILM).then_some(Fault::CutShort),
            _ => Some(Fault::LoginPage),
        });
        folder.fails(&update_command(&server.url));
        let (name, mut saved) = files(&folder.path("install/partial")).pop_first().unwrap();
        saved[1000] ^= u8::from(is_spoilt);
        folder.write(&format!("install/partial/{name}"), &saved);

        server.behave();
        update(&folder, &server.url);
        let mut expected = vec![saved.len()];
        expected.extend(is_spoilt.then_some(0));
        assert_eq!(film_requests(&server), expected);
        assert!(saved.len() >= FILM / 2 && !folder.path("install/partial").exists());
        fs::remove_dir_all(folder.path("install")).unwrap();
    }
}

#[test]
fn a_busy_server_is_asked_again_after_growing_pauses() {
    let (folder, server) = two_releases();
    install_earlier(&folder);
    let times = Arc::new(Mutex::new(Vec::new()));
    let log = times.clone();
    server.misbehave(move |request| {
        log.lock().unwrap().push(Instant::now());
        (1..=3)
            .contains(&request.turn)
            .then_some(Fault::Status(503))
    });
    update(&folder, &format!("{} --timeout 2", server.url));
    let times = times.lock().unwrap();
    assert_eq!(times.len(), REQUESTS + 3);
    for (turn, least) in [(1, 25), (2, 75), (3, 225)] {
        assert!(times[turn + 1] - times[turn] >= Duration::from_millis(least));
    }
}

#[test]
fn whatever_one_mirror_does_wrong_the_next_is_used() {
    let (folder, bad) = two_releases();
    let good = Server::start(folder.path("store"));
    let mirrors = format!("{} --mirror {} {IMPATIENT}", bad.url, good.url);
    let (down, absent) = (Fault::Status(500), Fault::Status(404));
    for fault in [
        down,
        absent,
        Fault::LoginPage,
        Fault::Altered,
        Fault::Endless,
        Fault::TrickledHead,
    ] {
        for first in [0, 1] {
            install_earlier(&folder);
            bad.spoil(first..usize::MAX, &fault);
            assert!(downloaded(&update(&folder, &mirrors)) < 140_000);
            assert!(
                bad.take_log().len() <= 3,
                "{fault:?}: it is not asked for everything"
            );
            fs::remove_dir_all(folder.path("install")).unwrap();
        }
    }

    update(&folder, "store");
    update(&folder, &format!("earlier --mirror {}", good.url));
    let error = folder.fails(&update_command("nowhere --mirror earlier"));
    assert_has(&error, &["nowhere/channels/stable does not exist"]);
}

#[test]
fn a_cache_that_holds_wrong_answers_is_told_to_look_again() {
    let (folder, server) = two_releases();
    for fault in [Fault::Status(404), Fault::LoginPage, Fault::Altered] {
        install_earlier(&folder);
        server.misbehave(move |request| (!request.fresh).then(|| fault.clone()));
        update(&folder, &server.url);
        let log = server.take_log();
        assert_eq!(
            (&*log[0].path, log.len()),
            ("/channels/stable", 2 * REQUESTS - 1)
        );
        fs::remove_dir_all(folder.path("install")).unwrap();
    }
}

#[test]
fn four_files_are_downloaded_at_once() {
    let folder = studio();
    (0..8).for_each(|seed| folder.write(&format!("data/{seed}"), noise(20 + seed, 40_000)));
    folder.ok(PUBLISH);
    let (server, waiting) = (
        Server::start(folder.path("store")),
        (Mutex::new(0), Condvar::new()),
    );
    // No pack is sent until four have been asked for.
    server.misbehave(move |request| {
        let (count, changed) = &waiting;
        if request.size < 40_000 {
            return None;
        }
        *count.lock().unwrap() += 1;
        changed.notify_all();
        drop(changed.wait_while(count.lock().unwrap(), |count| *count < 4));
        None
    });
    update(&folder, &server.url);
    let paths: Vec<_> = server.take_log().into_iter().map(|it| it.path).collect();
    assert!(
        paths
            .iter()
            .all(|path| paths.iter().filter(|it| *it == path).count() == 1)
    );
}
