//! Where sound goes: a device, a file, or nowhere.

use crate::Error;
use kira::backend::{Backend, Renderer};
use kira::sound::SoundData;
use kira::{AudioManager, AudioManagerSettings};
use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

pub enum Speaker {
    Silent,
    Device(Box<AudioManager>),
    Offline(Box<Offline>),
}

/// Mixes one step's worth of sound after each step.
pub struct Offline {
    mixer: AudioManager<Unplugged>,
    wav: hound::WavWriter<BufWriter<File>>,
    path: PathBuf,
}

struct Unplugged(Option<Renderer>);

const SAMPLE_RATE: u32 = 48_000;
const CHANNELS: u16 = 2;
const SAMPLES_PER_STEP: usize = SAMPLE_RATE as usize / 60 * CHANNELS as usize;

impl Speaker {
    pub fn open() -> Result<Speaker, String> {
        let mixer = AudioManager::new(AudioManagerSettings::default());
        mixer
            .map(|it| Speaker::Device(Box::new(it)))
            .map_err(|_| "no sound device works".into())
    }

    pub fn into_file(path: &Path) -> Result<Speaker, Error> {
        let spec = hound::WavSpec {
            channels: CHANNELS,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let wav = hound::WavWriter::create(path, spec).map_err(|error| Error::file(path, error))?;
        let Ok(mixer) = AudioManager::new(AudioManagerSettings::default());
        Ok(Speaker::Offline(Box::new(Offline {
            mixer,
            wav,
            path: path.to_owned(),
        })))
    }

    /// Drops the sound if too many are playing.
    pub fn play<Sound: SoundData>(&mut self, sound: Sound) -> Option<Sound::Handle> {
        match self {
            Speaker::Silent => None,
            Speaker::Device(mixer) => mixer.play(sound).ok(),
            Speaker::Offline(offline) => offline.mixer.play(sound).ok(),
        }
    }

    pub fn end_step(&mut self) -> Result<(), Error> {
        let Speaker::Offline(offline) = self else {
            return Ok(());
        };
        let mut samples = [0.0; SAMPLES_PER_STEP];
        if let Unplugged(Some(renderer)) = offline.mixer.backend_mut() {
            renderer.on_start_processing();
            renderer.process(&mut samples, CHANNELS);
        }
        let write = |sample: &f32| {
            offline
                .wav
                .write_sample((sample * f32::from(i16::MAX)) as i16)
        };
        samples
            .iter()
            .try_for_each(write)
            .map_err(|error| Error::file(&offline.path, error))
    }

    pub fn finish(self) -> Result<(), Error> {
        let Speaker::Offline(offline) = self else {
            return Ok(());
        };
        offline
            .wav
            .finalize()
            .map_err(|error| Error::file(&offline.path, error))
    }
}

impl Backend for Unplugged {
    type Settings = ();
    type Error = std::convert::Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Self::Error> {
        Ok((Unplugged(None), SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Self::Error> {
        self.0 = Some(renderer);
        Ok(())
    }
}
