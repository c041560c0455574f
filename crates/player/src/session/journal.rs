//! The one path by which a game gets anything from outside: live, live and recorded, or replayed.

use super::{Options, Report};
use crate::input::Event;
use crate::platform::{self, LineFile, SaveFolder};
use crate::recording::{self, Origin};
use crate::updates::Status;
use crate::{Error, Recording};
use hotwick_script::{SaveFiles, Saves};
use std::cell::RefCell;
use std::rc::Rc;

pub struct Journal {
    replay: Option<Recording>,
    file: Option<LineFile>,
    /// How the first game began; a restart goes on in the same recording.
    origin: Option<Origin>,
    /// The saves as the game has left them, for a restart.
    saves: Rc<RefCell<SaveFiles>>,
    folder: Option<Rc<SaveFolder>>,
    steps: u64,
}

impl Journal {
    pub fn new(replay: Option<Recording>) -> Journal {
        Journal {
            replay,
            file: None,
            origin: None,
            saves: Rc::default(),
            folder: None,
            steps: 0,
        }
    }

    pub fn replay_length(&self) -> Option<u64> {
        self.replay.as_ref().map(|it| it.steps)
    }

    /// What a game starts with. A replay neither reads nor changes the player's own saves.
    pub fn begin(
        &mut self,
        game: &str,
        release: Status,
        options: &Options,
    ) -> Result<(Origin, Saves), Error> {
        let origin = match self.origin.take() {
            Some(first) => Origin {
                seed: first.seed.wrapping_add(1),
                release: if self.replay.is_some() {
                    first.release
                } else {
                    release
                },
                ..first
            },
            None => self.first_origin(game, release, options)?,
        };
        let (saves, folder) = (self.saves.clone(), self.folder.clone());
        let persist = move |name: &str, file: Option<&[u8]>| {
            folder
                .iter()
                .try_for_each(|folder| folder.write(name, file))?;
            match file {
                Some(file) => saves.borrow_mut().insert(name.to_owned(), file.to_vec()),
                None => saves.borrow_mut().remove(name),
            };
            Ok(())
        };
        let saves = Saves {
            files: self.saves.borrow().clone(),
            persist: Some(Box::new(persist)),
        };
        Ok((self.origin.insert(origin).clone(), saves))
    }

    /// The events of the next step, given those that have really happened.
    pub fn step(&mut self, mut events: Vec<Event>) -> Result<Vec<Event>, Error> {
        match &mut self.replay {
            Some(replay) if self.steps < replay.steps => {
                events = replay.events.remove(&self.steps).unwrap_or_default()
            }
            Some(_) => events.retain(|it| matches!(it, Event::Loaded(_))),
            None => {
                let now = platform::unix_time();
                events.extend(
                    self.origin
                        .as_ref()
                        .filter(|it| it.time != now)
                        .map(|_| Event::Clock(now)),
                );
            }
        }
        for event in &events {
            match (event, &mut self.origin) {
                (Event::Clock(time), Some(origin)) => origin.time = *time,
                (Event::Release(status), Some(origin)) => origin.release = status.clone(),
                _ => {}
            }
        }
        if let Some(file) = self.file.as_mut().filter(|_| !events.is_empty()) {
            file.write(&recording::step_line(self.steps, &events))?;
        }
        self.steps += 1;
        Ok(events)
    }

    pub fn finish(&mut self) -> Result<(), Error> {
        self.file.take().map_or(Ok(()), |mut file| {
            file.write(&recording::step_line(self.steps, &[]))
        })
    }

    fn first_origin(
        &mut self,
        game: &str,
        release: Status,
        options: &Options,
    ) -> Result<Origin, Error> {
        let origin = match self.replay.as_ref().zip(options.replay.as_ref()) {
            Some((replay, path)) if replay.origin.game != game => {
                return Err(Error::file(
                    path,
                    format!(
                        "it is a recording of {:?}, not {game:?}",
                        replay.origin.game
                    ),
                ));
            }
            Some((replay, _)) => replay.origin.clone(),
            None => {
                let folder = self
                    .folder
                    .insert(Rc::new(SaveFolder::new(options.saves.as_deref(), game)));
                Origin {
                    game: game.to_owned(),
                    seed: options.seed.unwrap_or_else(|| {
                        if options.headless {
                            0
                        } else {
                            platform::entropy()
                        }
                    }),
                    time: platform::unix_time(),
                    saves: folder.read_all(|note| (options.report)(Report::Note(note)))?,
                    release,
                }
            }
        };
        self.saves.replace(origin.saves.clone());
        if let Some(path) = &options.record {
            self.file
                .insert(LineFile::create(path)?)
                .write(&recording::header_line(&origin))?;
        }
        Ok(origin)
    }
}
