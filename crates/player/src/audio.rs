//! `hotwick.audio`. Nothing here feeds back into the simulation, so a silent run plays the same.

use crate::platform::Speaker;
use hotwick_assets::{Asset, AssetRef, BundleName, Kind};
use hotwick_bind::{Result, Shared, bindings};
use hotwick_world::{Resource, World};
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::sound::streaming::{StreamingSoundData, StreamingSoundHandle};
use kira::sound::{FromFileError, PlaybackState};
use kira::{Decibels, Tween};
use rustc_hash::FxHashMap;
use std::io::Cursor;
use std::sync::{Arc, Weak};
use std::time::Duration;

pub struct Audio {
    speaker: Shared<Speaker>,
    /// Each effect's samples, for as long as the file that they came from is loaded.
    effects: FxHashMap<BundleName, (Weak<[u8]>, StaticSoundData)>,
    music: Option<Music>,
    effects_volume: f32,
    music_volume: f32,
    /// What has been played, where a test wants to know.
    pub log: Option<Vec<String>>,
}

struct Music {
    asset: AssetRef,
    file: Arc<[u8]>,
    volume: f32,
    voice: Option<Voice>,
}

/// Music is decoded as it plays, except into a file, where a late decoder would leave gaps.
enum Voice {
    Streamed(StreamingSoundHandle<FromFileError>),
    Whole(StaticSoundHandle),
}

macro_rules! on_either {
    ($voice:expr, $handle:ident => $body:expr) => {
        match $voice {
            Voice::Streamed($handle) => $body,
            Voice::Whole($handle) => $body,
        }
    };
}

const FADE: Duration = Duration::from_millis(150);

impl Audio {
    pub fn new(speaker: Shared<Speaker>) -> Audio {
        Audio {
            speaker,
            effects: FxHashMap::default(),
            music: None,
            effects_volume: 1.0,
            music_volume: 1.0,
            log: None,
        }
    }

    /// Frees released effects, and carries on from the same moment in music that has been swapped.
    pub fn follow_assets(&mut self) {
        self.effects.retain(|_, (file, _)| file.strong_count() > 0);
        let swapped = |music: &mut Music| !matches!(music.asset.get(), Asset::File(_, file) if Arc::ptr_eq(&file, &music.file));
        if let Some(old) = self.music.take_if(swapped)
            && let Asset::File(_, file) = old.asset.get()
        {
            let position = old
                .voice
                .as_ref()
                .map_or(0.0, |voice| on_either!(voice, it => it.position()));
            self.start_music(old.asset.clone(), file, old.volume, position);
        }
    }

    fn start_music(&mut self, asset: AssetRef, file: Arc<[u8]>, volume: f32, position: f64) {
        let (speaker, level) = (
            &mut *self.speaker.borrow_mut(),
            decibels(volume * self.music_volume),
        );
        macro_rules! play {
            ($data:ty) => {
                <$data>::from_cursor(Cursor::new(file.clone()))
                    .ok()
                    .and_then(|data| {
                        let position =
                            position % data.duration().as_secs_f64().max(f64::MIN_POSITIVE);
                        speaker.play(data.loop_region(..).start_position(position).volume(level))
                    })
            };
        }
        let voice = match speaker {
            Speaker::Silent => None,
            Speaker::Device(_) => play!(StreamingSoundData<_>).map(Voice::Streamed),
            Speaker::Offline(_) => play!(StaticSoundData).map(Voice::Whole),
        };
        self.music = Some(Music {
            asset,
            file,
            volume,
            voice,
        });
    }

    fn apply_music_volume(&mut self) {
        if let Some(Music {
            voice: Some(voice),
            volume,
            ..
        }) = &mut self.music
        {
            on_either!(voice, it => it.set_volume(decibels(*volume * self.music_volume), Tween::default()));
        }
    }
}

impl Drop for Music {
    fn drop(&mut self) {
        if let Some(voice) = &mut self.voice {
            on_either!(voice, it => if it.state() != PlaybackState::Stopped {
                it.stop(Tween { duration: FADE, ..Tween::default() });
            });
        }
    }
}

/// Sound effects and music. Volumes are amplitudes, with 1 as recorded. With no sound device, all
/// of this works and is silent.
#[bindings(module = "hotwick.audio")]
pub mod module {
    use super::*;

    /// Plays a sound once. A `pitch` of 2 is an octave up and twice as fast.
    fn play(
        audio: &mut Audio,
        world: &mut World,
        id: Resource,
        volume: Option<f32>,
        pitch: Option<f32>,
    ) -> Result<()> {
        const PITCHES: (f32, f32) = (1.0 / 16.0, 16.0);
        let (_, file) = world.resources.file(&id.0, Kind::Sound)?;
        audio
            .log
            .iter_mut()
            .for_each(|log| log.push(id.0.to_string()));
        let speaker = &mut *audio.speaker.borrow_mut();
        if matches!(speaker, Speaker::Silent) {
            return Ok(());
        }
        let current = Arc::downgrade(&file);
        if !audio
            .effects
            .get(&id.0)
            .is_some_and(|(known, _)| known.ptr_eq(&current))
        {
            // The build has decoded it once already, and a failure here must not change the game.
            let Ok(samples) = StaticSoundData::from_cursor(Cursor::new(file)) else {
                return Ok(());
            };
            audio.effects.insert(id.0.clone(), (current, samples));
        }
        let sound = audio.effects[&id.0]
            .1
            .volume(decibels(volume.unwrap_or(1.0) * audio.effects_volume));
        speaker
            .play(sound.playback_rate(f64::from(pitch.unwrap_or(1.0).clamp(PITCHES.0, PITCHES.1))));
        Ok(())
    }

    /// Loops a sound in place of any other music, also across scenes. If it is playing already, only
    /// its volume changes.
    fn music(
        audio: &mut Audio,
        world: &mut World,
        id: Resource,
        volume: Option<f32>,
    ) -> Result<()> {
        let ((asset, file), volume) = (
            world.resources.file(&id.0, Kind::Sound)?,
            volume.unwrap_or(1.0),
        );
        if let Some(music) = audio.music.as_mut().filter(|it| *it.asset.name() == id.0) {
            music.volume = volume;
            audio.apply_music_volume();
        } else {
            audio
                .log
                .iter_mut()
                .for_each(|log| log.push(id.0.to_string()));
            audio.start_music(asset, file, volume, 0.0);
        }
        Ok(())
    }

    /// Fades the music out.
    fn stop_music(audio: &mut Audio) {
        audio.music = None;
    }

    /// Scales later effects and all music, as a player's settings would.
    fn set_volumes(audio: &mut Audio, effects: f32, music: f32) {
        (audio.effects_volume, audio.music_volume) = (effects, music);
        audio.apply_music_volume();
    }
}

fn decibels(amplitude: f32) -> Decibels {
    const LOUDEST: f32 = 4.0;
    Decibels((20.0 * amplitude.clamp(0.0, LOUDEST).log10()).max(Decibels::SILENCE.0))
}
