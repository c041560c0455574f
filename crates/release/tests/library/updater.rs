//! The updater, on a game's bundles and on a folder's files alike.

mod boots;
mod built_in;
mod damage;
mod histories;
mod offers;
mod steps;
mod tags;

use crate::publisher::{Files, QUIET};
use crate::studio::{Studio, noise};
use hotwick_release::{
    Cancel, Contents, Error, Offer, Published, Publisher, Release, Status, Updater,
};

use std::fs;
use std::ops::{Deref, DerefMut};
use std::path::Path;

/// Files in folders with these names are given that tag.
const TAGS: [&str; 2] = ["hd", "voice"];
const LEVEL: usize = 100_000;
/// A download that holds no whole level is smaller than this.
const SMALL: u64 = 4000;

/// A studio that publishes either kind of release.
struct Shop {
    studio: Studio,
    is_game: bool,
}

impl Shop {
    fn new(is_game: bool) -> Shop {
        let mut studio = Studio::new();
        studio.set("level", noise(0, LEVEL)).set("ui/rule", "first");
        Shop { studio, is_game }
    }

    fn both() -> [Shop; 2] {
        [true, false].map(Shop::new)
    }

    fn contents(&self) -> Contents {
        let mut contents = match self.is_game {
            true => self.as_game(),
            false => {
                let folder = self.path("moth");
                let _ = fs::remove_dir_all(&folder);
                write_all(&folder, &self.files);
                Contents::folder(&folder, QUIET).unwrap()
            }
        };
        for tag in TAGS {
            if self.files.keys().any(|name| tag_of(name) == Some(tag)) {
                contents = contents.tag(tag, &format!("{tag}/**")).unwrap();
            }
        }
        contents
    }

    fn publish(&self) -> Published {
        self.publish_with(self.publisher())
    }

    fn publish_with(&self, publisher: Publisher) -> Published {
        publisher.publish(self.contents(), QUIET).unwrap()
    }

    /// Publishes a small change to the level.
    fn publish_edit(&mut self) -> Published {
        let level = self.files.get_mut("level").unwrap();
        level[0] = level[0].wrapping_add(1);
        self.publish()
    }

    /// The files of the base and of these tags.
    fn files_with(&self, tags: &[&str]) -> Files {
        let mut files = self.files.clone();
        files.retain(|name, _| tag_of(name).is_none_or(|tag| tags.contains(&tag)));
        files
    }

    /// Updates, checks that the install then has exactly the base and `tags`, and gives the bytes.
    #[track_caller]
    fn expect(&self, updater: &Updater, tags: &[&str]) -> u64 {
        let update = updater.update(QUIET).unwrap();
        assert!(files_of(&update.release) == self.files_with(tags));
        update.downloaded
    }
}

impl Deref for Shop {
    type Target = Studio;

    fn deref(&self) -> &Studio {
        &self.studio
    }
}

impl DerefMut for Shop {
    fn deref_mut(&mut self) -> &mut Studio {
        &mut self.studio
    }
}

fn tag_of(name: &str) -> Option<&str> {
    let folder = name.split_once('/')?.0;
    TAGS.contains(&folder).then_some(folder)
}

fn check(updater: &Updater) -> Offer {
    updater.check(&Cancel::default()).unwrap()
}

fn download(updater: &Updater, offer: &Offer) -> u64 {
    updater.download(offer, QUIET, &Cancel::default()).unwrap()
}

fn installed(updater: &Updater) -> Release {
    updater.installed().unwrap().unwrap()
}

fn fetch_tag(updater: &Updater, release: &Release, tag: &str) -> u64 {
    (updater.fetch_tag(release, tag, QUIET, &Cancel::default())).unwrap()
}

/// Every file that can be read by name.
fn readable(release: &Release) -> Files {
    let names = (release.names()).filter(|name| release.missing_tag(name).is_none());
    (names.map(|name| (name.to_owned(), release.read(name).unwrap()))).collect()
}

/// The same, once it is known that the release's folder holds just that.
#[track_caller]
fn files_of(release: &Release) -> Files {
    let files = readable(release);
    assert!(release.folder().is_none_or(|it| files_in(&it) == files));
    files
}

fn write_all(folder: &Path, files: &Files) {
    for (name, bytes) in files {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), bytes).unwrap();
    }
}

/// An empty folder shows as a name that ends in a slash.
fn files_in(folder: &Path) -> Files {
    let mut found = Files::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            let mut inside = files_in(&entry.path());
            inside.extend(inside.is_empty().then(Default::default));
            found.extend((inside.into_iter()).map(|(rest, it)| (format!("{name}/{rest}"), it)));
        } else {
            found.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    found
}
