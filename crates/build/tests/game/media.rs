//! Textures, sounds, fonts and other files.

use crate::support::*;
use hotwick_assets::{Bundle, Content, Kind};
use image::ImageFormat;

fn samples() -> [(&'static str, Vec<u8>, Kind); 6] {
    [
        ("PNG", png(9, 9), Kind::Texture),
        ("Jpeg", image(9, 9, ImageFormat::Jpeg), Kind::Texture),
        ("webp", image(9, 9, ImageFormat::WebP), Kind::Texture),
        ("WAV", wav(2, 4000), Kind::Sound),
        ("ttf", dejavu::sans_mono::regular().to_vec(), Kind::Font),
        ("lua", b"\xef\xbb\xbfany\r\nbytes\xff".to_vec(), Kind::Data),
    ]
}

#[test]
fn the_extension_gives_the_kind() {
    for (extension, bytes, kind) in samples() {
        let game = Game::new();
        game.write(&format!("res/1/1/1.{extension}"), &bytes);
        let stored = game.build().read("res/1,1,1").unwrap();
        let bundle = Bundle::decode(&stored).unwrap();
        assert_eq!(bundle.kind, kind);
        assert!(kind == Kind::Texture || bundle.payload == bytes);
    }
}

#[test]
fn empty_and_half_written_files_are_refused() {
    for (extension, bytes, _) in samples().into_iter().filter(|it| it.2 != Kind::Data) {
        for length in [0, bytes.len() / 2] {
            let game = Game::new();
            let file = format!("res/1/1/1.{extension}");
            game.write(&file, &bytes[..length]);
            game.fails(&[&format!("{file}: cannot ")]);
        }
    }
}

#[test]
fn what_a_player_cannot_use_is_refused() {
    let game = Game::new();
    game.write("res/1/1/1.png", png(8193, 1));
    game.write("res/1/1/2.wav", wav(6, 100));
    game.write("res/1/1/3.wav", wav(1, 0));
    game.write(
        "res/1/1/4.bin",
        "version https://git-lfs.github.com/spec/v1\noid sha256:00\n",
    );
    game.fails(&[
        "res/1/1/1.png: … at most 8192 pixels",
        "res/1/1/2.wav: … it has 6 channels",
        "res/1/1/3.wav: … it holds no audio",
        "res/1/1/4.bin: … git lfs pull",
    ]);
}
