//! Ways to arrange a strip's pixels so that they compress well.

use crate::error::{Error, Result, sound};

type Pixel = [u8; 4];

/// The numbers are stored, so they never change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// The count of colours less one, the colours in order of first use, and an index per pixel.
    Palette = 0,
    /// The same for up to 16 colours, with indexes of 1, 2 or 4 bits. Rows start on a new byte.
    SmallPalette = 1,
    Rgba = 2,
    /// Each pixel less the one above, with green taken from red and blue.
    Up = 3,
    /// The same less the one to the left.
    Left = 4,
    /// Four planes, each of a channel less the mean of the left and upper one.
    Mean = 5,
    /// Four planes, each of a channel less what the slope of three neighbours suggests.
    Slope = 6,
}

pub const MAX_PALETTE_SIZE: usize = 1 + 256 * size_of::<Pixel>();

impl Layout {
    /// The quickest to decode first.
    pub const ALL: [Layout; 7] = [
        Layout::Palette,
        Layout::SmallPalette,
        Layout::Rgba,
        Layout::Up,
        Layout::Left,
        Layout::Mean,
        Layout::Slope,
    ];

    pub fn numbered(number: u8) -> Result<Layout> {
        Layout::ALL
            .into_iter()
            .find(|layout| *layout as u8 == number)
            .ok_or(Error::Damaged)
    }

    /// Gives `None` if the pixels have too many colours for this layout.
    pub fn arrange(self, width: usize, pixels: &[Pixel]) -> Option<Vec<u8>> {
        Some(match self {
            Layout::Palette => index(pixels, width, false)?,
            Layout::SmallPalette => index(pixels, width, true)?,
            Layout::Rgba => pixels.as_flattened().to_vec(),
            Layout::Up => residuals(width, pixels, up).into_flattened(),
            Layout::Left => residuals(width, pixels, left).into_flattened(),
            Layout::Mean => planes(&residuals(width, pixels, mean)),
            Layout::Slope => planes(&residuals(width, pixels, slope)),
        })
    }

    pub fn restore(self, width: usize, arranged: &[u8], pixels: &mut [Pixel]) -> Result<()> {
        if let Layout::Palette | Layout::SmallPalette = self {
            return look_up(arranged, width, self == Layout::SmallPalette, pixels);
        }
        sound(arranged.len() == size_of_val(pixels))?;
        if let Layout::Mean | Layout::Slope = self {
            let [r, g, b, a] =
                [0, 1, 2, 3].map(|plane| &arranged[plane * pixels.len()..][..pixels.len()]);
            for (pixel, (((&r, &g), &b), &a)) in
                pixels.iter_mut().zip(r.iter().zip(g).zip(b).zip(a))
            {
                *pixel = [r, g, b, a];
            }
        } else {
            pixels.as_flattened_mut().copy_from_slice(arranged);
        }
        match self {
            Layout::Up => add_back(width, pixels, up),
            Layout::Left => add_back(width, pixels, left),
            Layout::Mean => add_back(width, pixels, mean),
            Layout::Slope => add_back(width, pixels, slope),
            Layout::Rgba | Layout::Palette | Layout::SmallPalette => (),
        }
        Ok(())
    }
}

// Pixels are worked on as words, four channels at once, with the high bits kept from carrying.
const HIGH_BITS: u32 = 0x8080_8080;

fn add(a: u32, b: u32) -> u32 {
    ((a & !HIGH_BITS) + (b & !HIGH_BITS)) ^ ((a ^ b) & HIGH_BITS)
}

fn subtract(a: u32, b: u32) -> u32 {
    ((a | HIGH_BITS) - (b & !HIGH_BITS)) ^ ((a ^ !b) & HIGH_BITS)
}

/// A pixel's green, in the places of red and blue.
fn green(pixel: u32) -> u32 {
    (pixel >> 8 & 0xff) * 0x1_0001
}

fn up(_left: u32, up: u32, _corner: u32) -> u32 {
    up
}

fn left(left: u32, _up: u32, _corner: u32) -> u32 {
    left
}

fn mean(left: u32, up: u32, _corner: u32) -> u32 {
    (left & up) + ((left ^ up) >> 1 & !HIGH_BITS)
}

fn slope(left: u32, up: u32, corner: u32) -> u32 {
    add(left, subtract(up, corner))
}

/// Neighbours outside the strip count as zero.
fn residuals(width: usize, pixels: &[Pixel], predict: impl Fn(u32, u32, u32) -> u32) -> Vec<Pixel> {
    let (mut above, mut row) = (vec![0; width + 1], vec![0; width + 1]);
    let mut out = Vec::with_capacity(pixels.len());
    for pixels in pixels.chunks(width) {
        row.truncate(1);
        row.extend(pixels.iter().map(|pixel| u32::from_le_bytes(*pixel)));
        out.extend(row.array_windows().zip(above.array_windows()).map(
            |(&[left, pixel], &[corner, up])| {
                let residual = subtract(pixel, predict(left, up, corner));
                subtract(residual, green(residual)).to_le_bytes()
            },
        ));
        std::mem::swap(&mut above, &mut row);
    }
    out
}

fn add_back(width: usize, pixels: &mut [Pixel], predict: impl Fn(u32, u32, u32) -> u32) {
    let zeros = vec![[0; 4]; width];
    let mut above = &zeros[..];
    for row in pixels.chunks_mut(width) {
        // A pass of its own, because it has no chain from pixel to pixel and so is vectorised.
        for pixel in &mut *row {
            let residual = u32::from_le_bytes(*pixel);
            *pixel = add(residual, green(residual)).to_le_bytes();
        }
        let (mut left, mut corner) = (0, 0);
        for (pixel, up) in row.iter_mut().zip(above) {
            let up = u32::from_le_bytes(*up);
            left = add(u32::from_le_bytes(*pixel), predict(left, up, corner));
            (*pixel, corner) = (left.to_le_bytes(), up);
        }
        above = row;
    }
}

fn planes(pixels: &[Pixel]) -> Vec<u8> {
    let mut planes = Vec::with_capacity(size_of_val(pixels));
    for shift in [0, 8, 16, 24] {
        planes.extend(
            pixels
                .iter()
                .map(|pixel| (u32::from_le_bytes(*pixel) >> shift) as u8),
        );
    }
    planes
}

fn index_bits(colours: usize) -> usize {
    match colours {
        ..=2 => 1,
        3..=4 => 2,
        _ => 4,
    }
}

fn index(pixels: &[Pixel], width: usize, small: bool) -> Option<Vec<u8>> {
    let mut palette: Vec<Pixel> = Vec::new();
    let mut lately = [0u8; 1 << 12];
    let mut indexes = Vec::with_capacity(pixels.len());
    for pixel in pixels {
        let guess =
            &mut lately[(u32::from_le_bytes(*pixel).wrapping_mul(0x9e37_79b1) >> 20) as usize];
        if palette.get(usize::from(*guess)) != Some(pixel) {
            let at = palette
                .iter()
                .position(|colour| colour == pixel)
                .unwrap_or(palette.len());
            *guess = u8::try_from(at).ok().filter(|at| !small || *at < 16)?;
            palette.extend((at == palette.len()).then_some(pixel));
        }
        indexes.push(*guess);
    }
    let mut out = [&[(palette.len() - 1) as u8], palette.as_flattened()].concat();
    if small {
        let bits = index_bits(palette.len());
        let groups = indexes.chunks(width).flat_map(|row| row.chunks(8 / bits));
        out.extend(groups.map(|group| group.iter().rfold(0, |byte, index| byte << bits | index)));
    } else {
        out.extend(indexes);
    }
    Some(out)
}

fn look_up(arranged: &[u8], width: usize, small: bool, pixels: &mut [Pixel]) -> Result<()> {
    let (&last, rest) = arranged.split_first().ok_or(Error::Damaged)?;
    let colours = usize::from(last) + 1;
    let (listed, indexes) = rest
        .split_at_checked(colours * size_of::<Pixel>())
        .ok_or(Error::Damaged)?;
    let mut palette = [[0; 4]; 256];
    palette[..colours].copy_from_slice(listed.as_chunks().0);
    match if small { index_bits(colours) } else { 8 } {
        1 => spread::<8>(&palette, indexes, width, pixels),
        2 => spread::<4>(&palette, indexes, width, pixels),
        4 => spread::<2>(&palette, indexes, width, pixels),
        _ => spread::<1>(&palette, indexes, width, pixels),
    }
}

/// Turns each byte into the `N` pixels that it indexes.
fn spread<const N: usize>(
    palette: &[Pixel; 256],
    indexes: &[u8],
    width: usize,
    pixels: &mut [Pixel],
) -> Result<()> {
    sound(indexes.len() == width.div_ceil(N) * (pixels.len() / width))?;
    let groups: [[Pixel; N]; 256] = std::array::from_fn(|byte| {
        std::array::from_fn(|at| palette[(byte >> (at * 8 / N)) % (1 << (8 / N))])
    });
    for (row, indexes) in pixels
        .chunks_mut(width)
        .zip(indexes.chunks(width.div_ceil(N)))
    {
        let (whole, rest) = row.as_chunks_mut();
        whole
            .iter_mut()
            .zip(indexes)
            .for_each(|(group, &byte)| *group = groups[usize::from(byte)]);
        rest.copy_from_slice(&groups[usize::from(indexes[indexes.len() - 1])][..rest.len()]);
    }
    Ok(())
}
