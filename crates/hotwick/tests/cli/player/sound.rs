//! What is heard, through `--sound`.

use super::*;

/// The peak and the pitch of the left channel between two moments.
fn listen(folder: &Folder, from: f32, to: f32) -> (f32, f32) {
    let wav = hound::WavReader::open(folder.path("out.wav")).unwrap();
    let left: Vec<i16> = wav.into_samples().step_by(2).map(Result::unwrap).collect();
    let part = &left[(from * 48_000.0) as usize..(to * 48_000.0) as usize];
    let peak = f32::from(*part.iter().max().unwrap()) / 32_768.0;
    let rises = part
        .windows(2)
        .filter(|pair| pair[0] < 0 && pair[1] >= 0)
        .count();
    (
        (peak * 100.0).round() / 100.0,
        (rises as f32 / (to - from) / 20.0).round() * 20.0,
    )
}

#[test]
fn effects_and_music_have_their_volume_pitch_and_length() {
    let folder = game(
        "function M.start() task.spawn(function()
            audio.play('1,1,1') task.wait(1)
            audio.play('1,1,1', 0.5, 2) task.wait(1)
            audio.music('1,1,1', 0.8) task.wait(1)
            audio.set_volumes(1, 0.5) task.wait(1)
            audio.stop_music()
        end) end",
    );
    folder.write("g/res/1/1/1.wav", tone(400.0, 0.5));
    folder.ok("run g --headless --frames 300 --sound out.wav");
    assert_eq!(listen(&folder, 0.1, 0.4), (0.5, 400.0));
    assert_eq!(listen(&folder, 0.6, 0.9), (0.0, 0.0));
    assert_eq!(listen(&folder, 1.02, 1.22), (0.25, 800.0));
    assert_eq!(listen(&folder, 1.3, 1.9), (0.0, 0.0));
    assert_eq!(listen(&folder, 2.6, 2.9), (0.4, 400.0));
    assert_eq!(listen(&folder, 3.2, 3.9), (0.2, 400.0));
    assert_eq!(listen(&folder, 4.3, 4.9), (0.0, 0.0));
}

#[test]
fn a_changed_sound_swaps_in_as_music_and_as_an_effect() {
    let folder = game(
        "function M.start() audio.music('1,1,1') audio.play('1,1,2', 0) print('playing') end
        function M.update()
            if assets.read('1,1,3') == 'new' and not M.ending then
                M.ending = task.spawn(function()
                    print(('swapped at %f'):format(task.now())) task.wait(0.7)
                    audio.stop_music() task.wait(0.3)
                    audio.play('1,1,2') task.wait(0.5) game.quit()
                end)
            end
        end",
    );
    folder.write("g/res/1/1/1.wav", tone(400.0, 0.5));
    folder.write("g/res/1/1/2.wav", tone(400.0, 0.5));
    folder.write("g/res/1/1/3.txt", "old");
    let mut game = folder.start("run g --headless --sound out.wav");
    game.wait_for("playing");
    folder.replace("g/res/1/1/1.wav", tone(1000.0, 0.5));
    folder.replace("g/res/1/1/2.wav", tone(600.0, 0.5));
    folder.replace("g/res/1/1/3.txt", "new");
    let swapped: f32 = game.wait_for("swapped at ")["swapped at ".len()..]
        .parse()
        .unwrap();
    assert!(game.finish());
    assert_eq!(listen(&folder, swapped + 0.3, swapped + 0.6), (0.5, 1000.0));
    assert_eq!(listen(&folder, swapped + 1.1, swapped + 1.4), (0.5, 600.0));
}
