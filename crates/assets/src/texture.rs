//! A texture's stored form and its pixels.
//!
//! A texture is stored as [`pixels`], which patches look inside, so that an edited sprite costs
//! about the edit. A JPEG stays as it is, and so does any other file that pixels cannot beat.

use hotwick_delta::pixels::{self, Effort, PixelsError};
use image::ImageFormat;

/// Decoded pixels: rows from the top, four bytes each, sRGB with straight alpha.
#[derive(Debug, PartialEq, Eq)]
pub struct Texture {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
pub enum TextureError {
    #[error(transparent)]
    Image(#[from] image::ImageError),
    #[error(transparent)]
    Stored(#[from] PixelsError),
    #[error(transparent)]
    Storing(#[from] hotwick_delta::Error),
}

impl Texture {
    /// The longest side that every desktop GPU and current phone accepts.
    pub const MAX_SIDE: u32 = 8192;

    /// Turns a PNG, JPEG or WebP file into a bundle's payload, and gives its width and height.
    /// The payload is never larger than the file.
    pub fn import(file: &[u8]) -> Result<(Vec<u8>, [u32; 2]), TextureError> {
        let texture = Texture::from_image(file)?;
        let size = [texture.width, texture.height];
        if image::guess_format(file)? != ImageFormat::Jpeg {
            for effort in [Effort::Quick, Effort::Thorough] {
                let stored = pixels::encode(texture.width, &texture.rgba, effort)?;
                if stored.len() <= file.len() {
                    return Ok((stored, size));
                }
                // More effort cannot make up for this much, as with a lossy WebP.
                if stored.len() / 2 > file.len() {
                    break;
                }
            }
        }
        Ok((file.to_vec(), size))
    }

    /// Reads a payload that [`Texture::import`] made.
    pub fn decode(payload: &[u8]) -> Result<Texture, TextureError> {
        if !payload.starts_with(pixels::MAGIC) {
            return Texture::from_image(payload);
        }
        let (width, height, rgba) = pixels::decode(payload, Self::MAX_SIDE)?;
        Ok(Texture {
            width,
            height,
            rgba,
        })
    }

    fn from_image(file: &[u8]) -> Result<Texture, TextureError> {
        let mut reader = image::ImageReader::new(std::io::Cursor::new(file))
            .with_guessed_format()
            .map_err(image::ImageError::from)?;
        let mut limits = image::Limits::default();
        limits.max_image_width = Some(Self::MAX_SIDE);
        limits.max_image_height = Some(Self::MAX_SIDE);
        reader.limits(limits);
        let image = reader.decode()?.into_rgba8();
        Ok(Texture {
            width: image.width(),
            height: image.height(),
            rgba: image.into_raw(),
        })
    }
}
