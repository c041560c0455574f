//! Textures, sounds and fonts: each is decoded once here, so that no player is the first to try.

use hotwick_assets::Texture;
use std::io::Cursor;
use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

const MAX_CHANNELS: usize = 2;

pub fn texture(bytes: &[u8]) -> Result<(Vec<u8>, [u32; 2]), String> {
    Texture::import(bytes).map_err(|error| {
        let side = Texture::MAX_SIDE;
        format!(
            "cannot read this image ({}); export it again as PNG, JPEG or WebP, \
             at most {side} pixels on a side",
            error.to_string().trim_end()
        )
    })
}

pub fn sound(bytes: &[u8]) -> Result<(), String> {
    decode_sound(bytes).map_err(|cause| {
        format!(
            "cannot play this sound ({cause}); export it again in mono or stereo, \
             as uncompressed WAV, Ogg Vorbis, FLAC or MP3"
        )
    })
}

pub fn font(bytes: &[u8]) -> Result<(), String> {
    let refuse = |cause: &dyn std::fmt::Display| {
        format!(
            "cannot read this font ({cause}); replace it with a whole TrueType or OpenType file"
        )
    };
    let face = ttf_parser::Face::parse(bytes, 0).map_err(|error| refuse(&error))?;
    let mut tables = face.raw_face().table_records.into_iter();
    if tables.any(|table| u64::from(table.offset) + u64::from(table.length) > bytes.len() as u64) {
        return Err(refuse(&"its end is missing"));
    }
    match face.tables().cmap {
        Some(_) => Ok(()),
        None => Err(refuse(&"it maps no characters")),
    }
}

fn decode_sound(bytes: &[u8]) -> Result<(), Box<dyn std::error::Error>> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let (hint, options, metadata) = Default::default();
    let mut format = symphonia::default::get_probe().probe(&hint, stream, options, metadata)?;
    let silent = "it holds no audio";
    let track = format.default_track(TrackType::Audio).ok_or(silent)?;
    let id = track.id;
    let parameters = track
        .codec_params
        .as_ref()
        .and_then(|it| it.audio())
        .ok_or(silent)?;
    let codecs = symphonia::default::get_codecs();
    let mut decoder = codecs.make_audio_decoder(parameters, &Default::default())?;
    let mut frames = 0;
    loop {
        let packet = match format.next_packet() {
            Ok(Some(packet)) if packet.track_id == id => packet,
            Ok(Some(_)) => continue,
            Ok(None) => break,
            Err(Error::IoError(_)) => return Err("its end is missing".into()),
            Err(error) => return Err(error.into()),
        };
        let audio = decoder.decode(&packet)?;
        let channels = audio.spec().channels().count();
        if channels > MAX_CHANNELS {
            return Err(format!("it has {channels} channels").into());
        }
        if audio.spec().rate() == 0 {
            return Err("its sample rate is 0".into());
        }
        frames += audio.frames();
    }
    if frames == 0 {
        Err(silent.into())
    } else {
        Ok(())
    }
}
