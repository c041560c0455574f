//! The theme: eight bars in C for marimba, strings, bass and a light beat.

use super::synth::{BASS, MARIMBA, STRING, Track, noise, note, slide};

pub fn theme() -> Track {
    let mut track = Track::silent(time(BARS.len(), 0));
    for (bar, (chord, melody)) in BARS.into_iter().enumerate() {
        for (eighth, number) in melody.into_iter().enumerate() {
            let start = time(bar, eighth);
            if number != REST {
                track.play(start, 0.8, 0.5, note(MARIMBA, number));
                track.play(start + 1.5 * BEAT, 0.8, 0.08, note(MARIMBA, number));
            }
            accompany(&mut track, start, eighth, chord);
        }
    }
    track
}

const BEAT: f32 = 60.0 / 112.0;
/// How far through its beat the second eighth note falls.
const SWING: f32 = 0.58;
const OCTAVE: u8 = 12;
const REST: u8 = 0;

/// Each bar's chord, root first, and its melody in eighth notes, as MIDI numbers.
const BARS: [([u8; 3], [u8; 8]); 8] = [
    ([60, 64, 67], [76, REST, 79, 76, REST, 72, 74, 76]),
    ([57, 60, 64], [72, REST, REST, 69, 72, REST, 76, REST]),
    ([53, 57, 60], [77, REST, 81, 77, REST, 72, 74, 77]),
    ([55, 59, 62], [74, REST, REST, 79, REST, REST, REST, REST]),
    ([60, 64, 67], [76, REST, 79, 84, REST, 79, 76, 79]),
    ([57, 60, 64], [81, REST, REST, 76, 72, REST, 76, REST]),
    ([53, 57, 60], [77, 76, 74, 72, REST, 69, 72, REST]),
    ([55, 59, 62], [74, REST, 71, 67, REST, REST, 71, 74]),
];

fn time(bar: usize, eighth: usize) -> f32 {
    ((bar * 4 + eighth / 2) as f32 + (eighth % 2) as f32 * SWING) * BEAT
}

fn accompany(track: &mut Track, start: f32, eighth: usize, chord: [u8; 3]) {
    track.play(start, 0.08, 0.05, noise(1.0, 60.0));
    match eighth {
        0 | 4 => {
            let low = if eighth == 0 { chord[0] } else { chord[2] };
            track.play(start, 1.4 * BEAT, 0.42, note(BASS, low - OCTAVE));
            track.play(start, 0.2, 0.35, slide(140.0, 45.0, 24.0));
        }
        2 | 3 | 6 => {
            for (index, number) in chord.into_iter().enumerate() {
                let strum = index as f32 * 0.012;
                track.play(start + strum, 0.4, 0.11, note(STRING, number));
            }
        }
        _ => {}
    }
}
