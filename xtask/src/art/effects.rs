//! The sound effects.

use super::synth::{BELL, MARIMBA, STRING, Track, noise, note, slide};

pub fn flap() -> Track {
    let mut track = Track::silent(0.16);
    track.play(0.0, 0.16, 1.0, noise(0.22, 22.0));
    track.play(0.0, 0.16, 0.45, slide(240.0, 720.0, 22.0));
    track
}

pub fn score() -> Track {
    let mut track = Track::silent(0.45);
    track.play(0.0, 0.3, 0.7, note(BELL, 79));
    track.play(0.07, 0.38, 1.0, note(BELL, 84));
    track
}

/// A thud, then the hiss of the flame going out.
pub fn hit() -> Track {
    let mut track = Track::silent(0.6);
    track.play(0.0, 0.35, 1.0, slide(240.0, 45.0, 13.0));
    track.play(0.0, 0.2, 1.0, noise(0.35, 26.0));
    track.play(0.1, 0.5, 0.14, noise(0.95, 7.0));
    track
}

pub fn shot() -> Track {
    let mut track = Track::silent(0.3);
    track.play(0.0, 0.3, 1.0, slide(1300.0, 160.0, 14.0));
    track.play(0.0, 0.25, 0.5, noise(0.6, 16.0));
    track
}

pub fn click() -> Track {
    let mut track = Track::silent(0.09);
    track.play(0.0, 0.09, 1.0, slide(520.0, 980.0, 48.0));
    track
}

pub fn warning() -> Track {
    let mut track = Track::silent(0.36);
    track.play(0.0, 0.13, 1.0, note(STRING, 78));
    track.play(0.16, 0.2, 1.0, note(STRING, 78));
    track
}

pub fn fanfare() -> Track {
    let mut track = Track::silent(0.9);
    for (index, number) in [72, 76, 79, 84, 88].into_iter().enumerate() {
        let start = index as f32 * 0.08;
        track.play(start, 0.55, 1.0, note(MARIMBA, number));
        track.play(start, 0.55, 0.4, note(BELL, number));
    }
    track
}
