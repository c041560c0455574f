//! A mono track, and the voices that play on it. A voice maps seconds since its start to a sample.

use std::f32::consts::TAU;
use std::io::Cursor;

pub struct Track(Vec<f32>);

impl Track {
    pub fn silent(seconds: f32) -> Track {
        Track(vec![0.0; samples(seconds)])
    }

    /// Mixes in a voice. What runs past the end comes round to the start, so a loop has no seam.
    pub fn play(&mut self, start: f32, seconds: f32, gain: f32, mut voice: impl FnMut(f32) -> f32) {
        let length = self.0.len();
        for index in 0..samples(seconds) {
            let time = index as f32 / RATE as f32;
            let fade = (time / ATTACK).min((seconds - time) / RELEASE).min(1.0);
            self.0[(samples(start) + index) % length] += voice(time) * gain * fade;
        }
    }

    /// A 16-bit file whose loudest sample is at `PEAK`.
    pub fn to_wav(&self) -> hound::Result<Vec<u8>> {
        let format = hound::WavSpec {
            channels: 1,
            sample_rate: RATE,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let loudest = self.0.iter().map(|it| it.abs()).fold(0.0, f32::max);
        let mut file = Cursor::new(Vec::new());
        let mut writer = hound::WavWriter::new(&mut file, format)?;
        for sample in &self.0 {
            writer.write_sample((sample / loudest * PEAK * f32::from(i16::MAX)) as i16)?;
        }
        writer.finalize()?;
        Ok(file.into_inner())
    }
}

/// Each overtone's multiple of the note's frequency, its loudness, and how fast it dies away.
pub type Timbre = &'static [(f32, f32, f32)];

pub const MARIMBA: Timbre = &[(1.0, 1.0, 6.0), (2.0, 0.12, 9.0), (4.0, 0.25, 24.0)];
pub const BELL: Timbre = &[(1.0, 1.0, 9.0), (2.0, 0.35, 14.0), (3.0, 0.12, 22.0)];
pub const BASS: Timbre = &[(1.0, 1.0, 3.5), (2.0, 0.5, 6.0), (3.0, 0.2, 10.0)];
pub const STRING: Timbre = &[(1.0, 1.0, 9.0), (2.0, 0.5, 13.0), (3.0, 0.3, 18.0)];

/// A struck note, by its MIDI number.
pub fn note(timbre: Timbre, number: u8) -> impl FnMut(f32) -> f32 {
    let hertz = 440.0 * ((f32::from(number) - 69.0) / 12.0).exp2();
    move |time| {
        let overtone = |&(multiple, gain, decay): &(f32, f32, f32)| {
            (TAU * hertz * multiple * time).sin() * gain * (-decay * time).exp()
        };
        timbre.iter().map(overtone).sum()
    }
}

/// A dying tone that slides from one frequency towards another.
pub fn slide(from: f32, to: f32, decay: f32) -> impl FnMut(f32) -> f32 {
    move |time| {
        let left = (-decay * time).exp();
        (TAU * (to * time + (from - to) * (1.0 - left) / decay)).sin() * left
    }
}

/// Dying noise, from a rumble at a `brightness` near 0 to a hiss at 1.
pub fn noise(brightness: f32, decay: f32) -> impl FnMut(f32) -> f32 {
    let (mut state, mut smoothed) = (1u32, 0.0);
    move |time| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        smoothed += (state as i32 as f32 / i32::MAX as f32 - smoothed) * brightness;
        smoothed * (-decay * time).exp()
    }
}

const RATE: u32 = 22_050;
const PEAK: f32 = 0.8;
/// Seconds of fading at each end of a voice, which would otherwise click.
const ATTACK: f32 = 0.003;
const RELEASE: f32 = 0.02;

fn samples(seconds: f32) -> usize {
    (seconds * RATE as f32) as usize
}
