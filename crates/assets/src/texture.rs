//! A texture's stored form and its pixels.

/// Decoded pixels: rows from the top, four bytes each, sRGB with straight alpha.
#[derive(Debug, PartialEq, Eq)]
pub struct Texture {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct TextureError(#[from] image::ImageError);

impl Texture {
    /// The longest side that every desktop GPU and current phone accepts.
    pub const MAX_SIDE: u32 = 8192;

    /// Turns a PNG, JPEG or WebP file into a bundle's payload, and gives its width and height.
    pub fn import(file: &[u8]) -> Result<(Vec<u8>, [u32; 2]), TextureError> {
        let texture = Texture::decode(file)?;
        Ok((file.to_vec(), [texture.width, texture.height]))
    }

    /// Reads a payload that [`Texture::import`] made.
    pub fn decode(payload: &[u8]) -> Result<Texture, TextureError> {
        let mut reader = image::ImageReader::new(std::io::Cursor::new(payload))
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
