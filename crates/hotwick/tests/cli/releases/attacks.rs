//! A test for each attack that docs/trust.md says is stopped, on stores that the test makes.

use super::faults::{IMPATIENT, REQUESTS, install_earlier, now_installed, two_releases};
use super::server::Fault;
use super::*;
use crate::support::assert_has;
use hotwick_release::PrivateKey;
use hotwick_release::format::{Entry, Expiry, Manifest, Object, Pointer, Record, Signed};
use std::time::{Duration, Instant};

const POINTER: &str = "store/channels/stable";

/// An update from `url` must fail in these words, and leave the install as it was.
#[track_caller]
fn refused(folder: &Folder, url: &str, words: &str) {
    let before = now_installed(folder);
    assert_has(&folder.fails(&update_command(url)), &[words]);
    assert!(now_installed(folder) == before);
}

fn installed_studio() -> Folder {
    let folder = studio();
    folder.ok(PUBLISH);
    update(&folder, "store");
    folder
}

fn pointer(folder: &Folder) -> Pointer {
    let key = PrivateKey::read(&folder.path("key")).unwrap().public();
    let signed = Signed::decode(&folder.read(POINTER)).unwrap();
    signed.verify(&key).unwrap().0.clone()
}

fn sign(folder: &Folder, pointer: &Pointer) {
    folder.write(
        POINTER,
        pointer.sign(&PrivateKey::read(&folder.path("key")).unwrap()),
    );
}

fn object_path(object: &Object) -> String {
    let digits: String = object.hash.iter().map(|it| format!("{it:02x}")).collect();
    format!("store/objects/{}/{}", &digits[..2], &digits[2..])
}

fn record(folder: &Folder) -> Record {
    Record::decode(&folder.read(&object_path(&pointer(folder).release.record))).unwrap()
}

fn manifest(folder: &Folder) -> Manifest {
    let variant = &record(folder).variants[0];
    let packed = folder.read(&object_path(&variant.packed_manifest));
    variant.unpack_manifest(&packed[..]).unwrap()
}

/// The objects that a new install needs for `name`, from the record down.
fn objects_to(folder: &Folder, name: &str) -> [String; 3] {
    let manifest = manifest(folder);
    let pack = manifest.packs[&manifest.find(name).unwrap().pack].object;
    let packed_manifest = record(folder).variants[0].packed_manifest;
    [pointer(folder).release.record, packed_manifest, pack].map(|it| object_path(&it))
}

#[test]
fn an_unsigned_or_altered_pointer_is_refused() {
    let folder = installed_studio();
    folder.ok("keygen other");
    folder.ok("publish --files data --to forged --key other");
    refused(&folder, "forged", "not signed by this key");

    let (file, body) = (folder.read(POINTER), pointer(&folder).encode());
    folder.write(POINTER, &body);
    refused(&folder, "store", "is damaged");
    let start = file.windows(body.len()).position(|it| it == body).unwrap();
    for place in [start + body.len() - 9, start + body.len() + 9] {
        let mut altered = file.clone();
        altered[place] ^= 1;
        folder.write(POINTER, altered);
        refused(&folder, "store", "not signed by this key");
    }
}

#[test]
fn an_altered_file_or_one_of_another_release_is_refused() {
    let folder = studio();
    folder.ok(PUBLISH);
    let earlier = objects_to(&folder, "level.bin").map(|path| folder.read(&path));
    folder.write("data/level.bin", noise(2, 100_000));
    folder.ok(PUBLISH);
    for (path, mixed) in objects_to(&folder, "level.bin").iter().zip(earlier) {
        let right = folder.read(path);
        let mut altered = right.clone();
        altered[right.len() / 2] ^= 1;
        let (longer, shorter) = (
            [&right[..], b"!"].concat(),
            right[..right.len() - 1].to_vec(),
        );
        for wrong in [altered, mixed, longer, shorter] {
            folder.write(path, wrong);
            let error = folder.fails(&update_command("store"));
            assert_has(&error, &[path, "is not what was published"]);
            assert_eq!(now_installed(&folder), None);
            fs::remove_dir_all(folder.path("install")).unwrap();
        }
        folder.write(path, right);
    }
    update(&folder, "store");
}

#[test]
fn a_replayed_pointer_is_refused_once_a_later_one_has_been_seen() {
    let folder = installed_studio();
    let first = folder.read(POINTER);
    edit_level(&folder, 0);
    folder.ok(PUBLISH);
    let second = folder.read(POINTER);
    folder.ok(&update_command("store --check"));
    folder.write(POINTER, first);
    refused(&folder, "store", "(sequence 1) is older");

    folder.write(POINTER, second);
    update(&folder, "store");
    for place in [1, 2] {
        edit_level(&folder, place);
        folder.ok("publish --files data --to remade --key key");
        refused(&folder, "remade", "older than what this install has seen");
    }
}

#[test]
fn another_games_or_channels_pointer_is_refused() {
    let folder = installed_studio();
    folder.ok("publish --files data --to sequel --key key --name sequel");
    refused(&folder, "sequel", "is for the game `sequel`, not `data`");
    let error = folder.fails("update sequel new --trust key.pub --name data");
    assert_has(&error, &["is for the game `sequel`"]);

    folder.ok(&format!("{PUBLISH} --channel beta"));
    folder.write(POINTER, folder.read("store/channels/beta"));
    refused(&folder, "store", "is for the channel `beta`");
}

#[test]
fn a_frozen_pointer_is_noticed_when_it_expires() {
    let folder = installed_studio();
    let mut pointer = pointer(&folder);
    for (at, is_fresh) in [(1 << 40, true), (1_000_000, false)] {
        pointer.sequence += 1;
        pointer.expiry = Some(Expiry { at, lifetime: 1 });
        sign(&folder, &pointer);
        match is_fresh {
            true => drop(update(&folder, "store")),
            false => refused(&folder, "store", "has expired"),
        }
    }
}

#[test]
fn rotation_retires_the_old_key_and_undoes_a_fast_forward() {
    let folder = installed_studio();
    let (honest, mut stolen) = (folder.read(POINTER), pointer(&folder));
    stolen.sequence = 1 << 40;
    sign(&folder, &stolen);
    update(&folder, "store");
    folder.write(POINTER, honest);
    refused(&folder, "store", "is older than");

    folder.ok("keygen new");
    folder.ok("rotate store --key key --new-key new");
    edit_level(&folder, 0);
    folder.ok("publish --files data --to store --key new");
    update(&folder, "store");
    stolen.sequence += 1;
    sign(&folder, &stolen);
    refused(&folder, "store", "not signed by this key");
}

#[test]
fn endless_or_trickled_data_ends_the_update_soon() {
    let (folder, server) = two_releases();
    install_earlier(&folder);
    for (fault, first, words) in [
        (Fault::Endless, 0, "is damaged"),
        (Fault::Endless, REQUESTS - 1, "is not what was published"),
        (Fault::TrickledHead, 0, "timeout"),
        (Fault::Trickle, 0, "timeout"),
        (Fault::Trickle, 1, "cannot download"),
    ] {
        server.spoil(first..usize::MAX, &fault);
        let start = Instant::now();
        refused(&folder, &format!("{} {IMPATIENT}", server.url), words);
        assert!(start.elapsed() < Duration::from_secs(30));
    }
    fs::remove_dir_all(folder.path("install")).unwrap();
    install_earlier(&folder);
    server.misbehave(|request| (request.size > 40_000).then_some(Fault::Trickle));
    refused(&folder, &format!("{} {IMPATIENT}", server.url), "too slow");
    let on_disk: usize = files(&folder.path("install")).values().map(Vec::len).sum();
    assert!(on_disk < 300_000, "{on_disk}");
}

#[test]
fn not_even_a_signed_name_leaves_the_install() {
    let folder = installed_studio();
    let (mut pointer, mut record, honest) = (pointer(&folder), record(&folder), manifest(&folder));
    let add = |bytes: &[u8]| {
        folder.write(&object_path(&Object::of(bytes)), bytes);
        Object::of(bytes)
    };
    let mut offer = |name: &str| {
        let entry = Entry {
            name,
            ..honest.find("level.bin").unwrap()
        };
        let bytes = Manifest::encode(honest.head, &honest.packs, [entry]);
        record.variants[0].manifest = Object::of(&bytes);
        record.variants[0].packed_manifest = add(&zstd::encode_all(&bytes[..], 1).unwrap());
        pointer.release.record = add(&record.encode());
        pointer.sequence += 1;
        sign(&folder, &pointer);
    };
    let absolute = folder.path("escaped").display().to_string();
    for name in [
        "../../../escaped",
        "a/../../../../escaped",
        "..\\escaped",
        "c:escaped",
        &absolute,
    ] {
        offer(name);
        refused(&folder, "store", "is damaged");
        assert!(!folder.path("escaped").exists());
    }
    offer("stays/inside");
    folder.ok(&update_command("store"));
    assert!(
        now_installed(&folder)
            .unwrap()
            .into_keys()
            .eq(["stays/inside"])
    );
}
