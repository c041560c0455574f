//! One object's bytes, as one unbroken stream over any number of connections and runs.

use super::http::LEAST_PROGRESS;
use super::{Downloads, Mirror, Request, Response, network};
use crate::disk;
use crate::error::{Error, Result};
use crate::format::{Object, object_path};
use std::fs::{File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// An object's bytes as they arrive. They are not to be believed until [`Downloads::stream`] ends.
pub struct Body<'a> {
    downloads: &'a Downloads<'a>,
    object: &'a Object,
    arrived: &'a dyn Fn(u64),
    pub(super) mirror: usize,
    fresh: bool,
    /// Has every byte given out so far, and so also counts them.
    hasher: blake3::Hasher,
    saved: Option<Saved>,
    connection: Option<Connection>,
    /// How many connections have failed since one was of use.
    setbacks: usize,
    /// Kept apart from what a decoder makes of it: a dropped connection is not a damaged object.
    failure: Option<Error>,
}

/// Smaller objects are not worth writing twice to save downloading them twice.
const WORTH_SAVING: u64 = 512 << 10;
/// How many times each mirror is tried while none makes progress.
const ROUNDS: usize = 4;

/// The start of the object on disk, which is read first and then added to.
struct Saved {
    file: File,
    path: PathBuf,
}

struct Connection {
    response: Response,
    /// How far the object had come when this was opened.
    opened_at: u64,
    /// The time spent waiting, and the bytes that came, since the pace was last judged.
    waited: Duration,
    brought: u64,
}

impl<'a> Body<'a> {
    pub(super) fn new(
        downloads: &'a Downloads,
        object: &'a Object,
        arrived: &'a dyn Fn(u64),
        mirror: usize,
        fresh: bool,
    ) -> Result<Body<'a>> {
        let worth_saving = object.size >= WORTH_SAVING && downloads.source.is_remote();
        let folder = downloads.partial.as_ref().filter(|_| worth_saving);
        let saved = folder.map(|folder| Saved::open(folder.join(hex::encode(object.hash))));
        Ok(Body {
            downloads,
            object,
            arrived,
            mirror,
            fresh,
            hasher: blake3::Hasher::new(),
            saved: saved.transpose()?,
            connection: None,
            setbacks: 0,
            failure: None,
        })
    }

    /// What to say when these bytes make no sense.
    pub fn damaged(&self) -> Error {
        Error::Damaged(self.place())
    }

    /// Gives `result`, if it was made from the right bytes.
    pub(super) fn finish<T>(&mut self, result: Result<T>) -> Result<T> {
        if result.is_ok() {
            // A failure here is recorded.
            let _ = io::copy(self, &mut io::sink());
        }
        if let Some(failure) = self.failure.take() {
            return Err(failure);
        }
        let result = match result {
            Ok(_) if self.hasher.finalize() != self.object.hash || self.goes_on() => {
                Err(self.damaged())
            }
            result => result,
        };
        if let Ok(_) | Err(Error::Damaged(_)) = result
            && let Some(Saved { file, path }) = self.saved.take()
        {
            drop(file);
            disk::remove_file(&path)?;
        }
        result
    }

    fn next(&mut self, buffer: &mut [u8]) -> Result<usize> {
        self.downloads.cancel.check()?;
        if let Some(Saved { file, path }) = &mut self.saved
            && self.connection.is_none()
            && let length @ 1.. = disk::step("read", path, || file.read(buffer))?
        {
            return Ok(length);
        }
        let length = loop {
            match self.receive(buffer) {
                Err(error) if error.is_network() => self.try_elsewhere(error)?,
                received => break received?,
            }
        };
        if let Some(Saved { file, path }) = &mut self.saved {
            disk::step("write", path, || file.write_all(&buffer[..length]))?;
        }
        Ok(length)
    }

    /// Reads at least one new byte from the present mirror.
    fn receive(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let (source, position) = (self.downloads.source, self.hasher.count());
        let mirror = &source.mirrors[self.mirror];
        let connection = match &mut self.connection {
            Some(connection) => connection,
            none => {
                let request = Request {
                    path: &object_path(&self.object.hash),
                    from: position,
                    size: Some(self.object.size),
                    fresh: self.fresh,
                };
                none.insert(Connection {
                    response: source.open(mirror, &request)?,
                    opened_at: position,
                    waited: Duration::ZERO,
                    brought: 0,
                })
            }
        };
        let failure = loop {
            let repeated = position - connection.response.from;
            let room = at_most(buffer, if repeated > 0 { repeated } else { u64::MAX });
            match connection.read(room, source.patience) {
                Ok(length) => {
                    self.downloads.count.fetch_add(length as u64, Relaxed);
                    if repeated == 0 {
                        return Ok(length);
                    }
                    self.downloads.cancel.check()?;
                }
                Err(failure) => break failure,
            }
        };
        Err(match (mirror, failure.kind()) {
            (Mirror::Folder(_), io::ErrorKind::UnexpectedEof) => self.damaged(),
            _ => network(self.place(), failure),
        })
    }

    /// Moves on to the next mirror, pausing after each round of them, or gives up with `error`.
    fn try_elsewhere(&mut self, error: Error) -> Result<()> {
        let mirrors = self.downloads.source.mirrors.len();
        self.mirror = (self.mirror + 1) % mirrors;
        let opened_at = self.connection.take().map(|it| it.opened_at);
        if opened_at.is_some_and(|at| self.hasher.count() - at >= LEAST_PROGRESS) {
            self.setbacks = 0;
            return self.downloads.cancel.check();
        }
        self.setbacks += 1;
        match (self.setbacks / mirrors, self.setbacks % mirrors) {
            (ROUNDS, _) => Err(error),
            (round, 0) => self.downloads.back_off(round as u32),
            _ => self.downloads.cancel.check(),
        }
    }

    /// Whether the response is too long. Finding its end also frees the connection for reuse.
    fn goes_on(&mut self) -> bool {
        let connection = self.connection.take();
        connection.is_some_and(|mut it| matches!(it.response.bytes.read(&mut [0]), Ok(1)))
    }

    pub fn place(&self) -> String {
        self.downloads.source.mirrors[self.mirror].place(&object_path(&self.object.hash))
    }
}

impl Read for Body<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let buffer = at_most(buffer, self.object.size - self.hasher.count());
        if buffer.is_empty() {
            return Ok(0);
        }
        if self.failure.is_none() {
            match self.next(buffer) {
                Ok(length) => {
                    self.hasher.update(&buffer[..length]);
                    (self.arrived)(length as u64);
                    return Ok(length);
                }
                Err(failure) => self.failure = Some(failure),
            }
        }
        Err(io::ErrorKind::Other.into())
    }
}

impl Saved {
    fn open(path: PathBuf) -> Result<Saved> {
        disk::create_parent(&path)?;
        let mut options = OpenOptions::new();
        options.read(true).append(true).create(true);
        let file = disk::step("create", &path, || options.open(&path))?;
        Ok(Saved { file, path })
    }
}

impl Connection {
    /// Reads at least one byte, unless the server has been too slow.
    fn read(&mut self, buffer: &mut [u8], patience: Duration) -> io::Result<usize> {
        if self.waited >= patience {
            if self.brought < LEAST_PROGRESS {
                return Err(io::Error::other("the server is too slow"));
            }
            (self.waited, self.brought) = (Duration::ZERO, 0);
        }
        let start = Instant::now();
        let length = self.response.bytes.read(buffer)?;
        if length == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.waited += start.elapsed();
        self.brought += length as u64;
        self.response.from += length as u64;
        Ok(length)
    }
}

fn at_most(buffer: &mut [u8], length: u64) -> &mut [u8] {
    let length = length.min(buffer.len() as u64) as usize;
    &mut buffer[..length]
}
