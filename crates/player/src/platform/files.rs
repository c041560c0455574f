//! Saves, recordings, screenshots and tests on disk.

use crate::Error;
use hotwick_script::{SaveFiles, Saves};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// A folder of files named `save-NAME.bin`. The prefix keeps a name from being one that Windows reserves.
pub struct SaveFolder(PathBuf);

/// Unbuffered, so that what was written survives a crash.
pub struct LineFile(File, PathBuf);

pub fn read_file(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    if file.metadata()?.len() > limit {
        return Err(io::Error::other(format!(
            "it is larger than {} MiB",
            limit >> 20
        )));
    }
    let mut bytes = Vec::new();
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn read_text(path: &Path, limit: u64) -> Result<String, Error> {
    let bytes = read_file(path, limit).map_err(|error| Error::file(path, error))?;
    String::from_utf8(bytes).map_err(|error| Error::file(path, error))
}

pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    fs::write(path, bytes).map_err(|error| Error::file(path, error))
}

/// The Lua files in `folder` under `root` and its subfolders, as sorted paths from `root`.
pub fn lua_files(root: &Path, folder: &str) -> Result<Vec<String>, Error> {
    let mut found = Vec::new();
    for (name, path) in list(&root.join(folder))? {
        if name.starts_with('.') {
            continue;
        } else if path.is_dir() {
            found.extend(lua_files(root, &format!("{folder}/{name}"))?);
        } else if name.ends_with(".lua") {
            found.push(format!("{folder}/{name}"));
        }
    }
    Ok(found)
}

/// Where each game's saves and updates are kept.
pub fn user_folder() -> PathBuf {
    dirs::data_dir().unwrap_or_default().join("hotwick")
}

impl SaveFolder {
    pub fn new(chosen: Option<&Path>, game: &str) -> SaveFolder {
        let usual = || user_folder().join(game);
        SaveFolder(chosen.map_or_else(usual, Path::to_owned))
    }

    /// A save that cannot be read is set aside, so that the game can neither trip on it nor replace it.
    pub fn read_all(&self, note: impl Fn(&str)) -> Result<SaveFiles, Error> {
        let mut saves = SaveFiles::new();
        for (file_name, path) in list(&self.0)? {
            let Some(name) = file_name
                .strip_prefix("save-")
                .and_then(|it| it.strip_suffix(".bin"))
            else {
                continue;
            };
            let file = read_file(&path, Saves::MAX_SIZE as u64)
                .map_err(|error| Error::file(&path, error))?;
            if Saves::is_intact(&file) {
                saves.insert(name.to_owned(), file);
                continue;
            }
            let unused = (1..)
                .map(|n| path.with_extension(format!("unreadable-{n}")))
                .find(|it| !it.exists());
            let aside = unused.unwrap_or_default();
            fs::rename(&path, &aside).map_err(|error| Error::file(&path, error))?;
            note(&format!(
                "A save is damaged or from a newer Hotwick; it is now {}",
                aside.display()
            ));
        }
        Ok(saves)
    }

    pub fn write(&self, name: &str, file: Option<&[u8]>) -> io::Result<()> {
        let path = self.0.join(format!("save-{name}.bin"));
        let Some(file) = file else {
            return fs::remove_file(path).or_else(absent_is_fine);
        };
        fs::create_dir_all(&self.0)?;
        let mut temporary = tempfile::NamedTempFile::new_in(&self.0)?;
        temporary.write_all(file)?;
        temporary.as_file().sync_all()?;
        temporary.persist(path)?;
        #[cfg(unix)]
        File::open(&self.0)?.sync_all()?;
        Ok(())
    }
}

impl LineFile {
    pub fn create(path: &Path) -> Result<LineFile, Error> {
        let file = File::create(path).map_err(|error| Error::file(path, error))?;
        Ok(LineFile(file, path.to_owned()))
    }

    pub fn write(&mut self, line: &str) -> Result<(), Error> {
        self.0
            .write_all(line.as_bytes())
            .map_err(|error| Error::file(&self.1, error))
    }
}

/// Sorted names and paths. A folder that does not exist is empty.
fn list(folder: &Path) -> Result<Vec<(String, PathBuf)>, Error> {
    let named = |entry: fs::DirEntry| {
        (
            entry.file_name().to_string_lossy().into_owned(),
            entry.path(),
        )
    };
    let entries = fs::read_dir(folder).and_then(|it| it.map(|entry| entry.map(named)).collect());
    let mut entries: Vec<_> = entries
        .or_else(absent_is_fine)
        .map_err(|error| Error::file(folder, error))?;
    entries.sort();
    Ok(entries)
}

fn absent_is_fine<T: Default>(error: io::Error) -> io::Result<T> {
    if error.kind() == io::ErrorKind::NotFound {
        Ok(T::default())
    } else {
        Err(error)
    }
}
