//! A key, a store, a game to publish to it, and installs to update from it.

use hotwick_release::format::{Manifest, Object, Pointer, Record, Signed, Step, Variant};
use hotwick_release::{
    Contents, NewFile, PrivateKey, Published, Publisher, Release, Update, Updater,
};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

pub struct Studio {
    folder: tempfile::TempDir,
    pub key: PrivateKey,
    pub compatibility: u32,
    pub files: BTreeMap<String, Vec<u8>>,
}

impl Studio {
    pub fn new() -> Studio {
        // These tests are mostly flushes, which cost nothing in memory. The command's use a disk.
        let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir());
        let folder = folder.unwrap();
        fs::create_dir(folder.path().join("built")).unwrap();
        Studio {
            key: PrivateKey::create(&folder.path().join("key")).unwrap(),
            folder,
            compatibility: 0,
            files: BTreeMap::new(),
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn set(&mut self, name: &str, bytes: impl Into<Vec<u8>>) -> &mut Studio {
        self.files.insert(name.to_owned(), bytes.into());
        self
    }

    /// Changes one byte of a file.
    pub fn edit(&mut self, name: &str, place: usize) -> &mut Studio {
        self.files.get_mut(name).unwrap()[place] ^= 0xff;
        self
    }

    pub fn new_files(&self) -> Vec<NewFile> {
        let files = self.files.iter().map(|(name, bytes)| {
            let Object { hash, size } = Object::of(bytes);
            let path = self.path("built").join(hex::encode(hash));
            if !path.exists() {
                fs::write(&path, bytes).unwrap();
            }
            NewFile {
                name: name.clone(),
                hash,
                size,
                path,
                source: name.clone(),
                tag: String::new(),
            }
        });
        files.collect()
    }

    pub fn try_publish(
        &self,
        files: Vec<NewFile>,
        restart: bool,
    ) -> hotwick_release::Result<Published> {
        let contents = Contents::game("moth", self.compatibility, files, Vec::new());
        let store = self.path("store");
        let publisher = Publisher::new(&store, &self.key).restart(restart);
        publisher.publish(contents, &|_, _| {})
    }

    pub fn publish(&self) -> Published {
        self.try_publish(self.new_files(), false).unwrap()
    }

    pub fn updater(&self, install: &str) -> Updater {
        let store = self.path("store");
        Updater::new(
            store.to_str().unwrap(),
            &self.path(install),
            self.key.public(),
        )
    }

    /// Updates an install, and checks that it then holds exactly the studio's files.
    #[track_caller]
    pub fn update(&self, install: &str) -> Update {
        let update = self.updater(install).update(&|_, _| {}).unwrap();
        assert!(contents(&update.release) == self.files);
        update
    }

    /// Where `folder`, a store or an install, keeps the bytes with this hash.
    pub fn object(&self, folder: &str, hash: &[u8; 32]) -> PathBuf {
        let digits = hex::encode(hash);
        self.path(&format!(
            "{folder}/objects/{}/{}",
            &digits[..2],
            &digits[2..]
        ))
    }

    pub fn add_object(&self, bytes: &[u8]) -> Object {
        let object = Object::of(bytes);
        let path = self.object("store", &object.hash);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        object
    }

    pub fn pointer(&self) -> Pointer {
        let file = fs::read(self.path("store/channels/stable")).unwrap();
        let signed = Signed::decode(&file).unwrap();
        signed.verify(&self.key.public()).unwrap().0.clone()
    }

    /// The latest release's.
    pub fn record(&self) -> Record {
        let path = self.object("store", &self.pointer().latest().record.hash);
        Record::decode(&fs::read(path).unwrap()).unwrap()
    }

    pub fn variant(&self) -> Variant {
        self.record().variants.remove(0)
    }

    /// Changes the latest release, and signs that.
    pub fn alter(&self, change: impl FnOnce(&mut Variant)) {
        let (mut pointer, mut record) = (self.pointer(), self.record());
        change(&mut record.variants[0]);
        pointer.release.record = self.add_object(&record.encode());
        pointer.sequence += 1;
        self.point(&pointer);
    }

    pub fn point(&self, pointer: &Pointer) {
        fs::write(self.path("store/channels/stable"), pointer.sign(&self.key)).unwrap();
    }

    pub fn manifest(&self) -> Manifest {
        let packed = fs::read(self.object("store", &self.variant().packed_manifest.hash));
        Manifest::decode(zstd::decode_all(packed.unwrap().as_slice()).unwrap()).unwrap()
    }

    pub fn last_step(&self) -> Step {
        let path = self.object("store", &self.variant().routes[0].step.hash);
        Step::decode(&fs::read(path).unwrap()).unwrap()
    }
}

pub fn contents(release: &Release) -> BTreeMap<String, Vec<u8>> {
    let read = |name: &str| (name.to_owned(), release.read(name).unwrap());
    release.names().map(read).collect()
}

/// Bytes that do not compress.
pub fn noise(seed: usize, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    let mut hasher = blake3::Hasher::new();
    hasher.update(&seed.to_le_bytes());
    hasher.finalize_xof().fill(&mut bytes);
    bytes
}

pub fn flip_a_byte(path: &Path) {
    let mut bytes = fs::read(path).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    let mut permissions = path.metadata().unwrap().permissions();
    #[expect(clippy::permissions_set_readonly_false)]
    permissions.set_readonly(false);
    fs::set_permissions(path, permissions).unwrap();
    fs::write(path, bytes).unwrap();
}
