//! The stored form of a game's textures, beside the PNG files that they came from.

use super::{ROUNDS, read_folder};
use crate::bench::{Row, median};
use anyhow::{Result, ensure};
use hotwick_assets::Texture;
use std::path::Path;
use std::time::Instant;

/// The size and the decoding time of the PNG files in `folder`.
pub fn rows(name: &str, folder: &Path) -> Result<[Row; 2]> {
    let mut files = read_folder(folder)?;
    files.retain(|path, _| path.extension().is_some_and(|extension| extension == "png"));
    let (mut pngs, mut stored) = (Vec::new(), Vec::new());
    for png in files.into_values() {
        // A game cannot have an image that is past the limit, or no image at all.
        if let Ok((payload, _)) = Texture::import(&png) {
            ensure!(
                Texture::decode(&payload)? == Texture::decode(&png)?,
                "a stored texture has other pixels than its PNG"
            );
            stored.push(payload);
            pngs.push(png);
        }
    }
    ensure!(!pngs.is_empty(), "{} has no PNG", folder.display());
    let pairs = stored.iter().zip(&pngs);
    let larger = pairs.filter(|(ours, png)| ours.len() > png.len()).count();
    let size = |files: &[Vec<u8>]| files.iter().map(Vec::len).sum::<usize>();

    let (mut ours, mut peer) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        ours.push(decoding_ms(&stored)?);
        peer.push(decoding_ms(&pngs)?);
    }
    let (ours, peer) = (median(ours), median(peer));
    Ok([
        Row {
            measure: format!("Stored size of {name}'s {} textures", pngs.len()),
            ours: format!("{} bytes, {larger} larger than its PNG", size(&stored)),
            peer: format!("PNG {}", size(&pngs)),
            target: "none larger".to_owned(),
            met: larger == 0,
        },
        Row {
            measure: "Decoding them, on one core".to_owned(),
            ours: format!("{ours:.0} ms"),
            peer: format!("the png crate {peer:.0} ms"),
            target: "no slower".to_owned(),
            met: ours <= peer,
        },
    ])
}

fn decoding_ms(payloads: &[Vec<u8>]) -> Result<f64> {
    let start = Instant::now();
    for payload in payloads {
        std::hint::black_box(Texture::decode(payload)?);
    }
    Ok(start.elapsed().as_secs_f64() * 1e3)
}
