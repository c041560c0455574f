//! Shapes text and draws it as quads, with glyphs rendered at the size that they have on screen.
//!
//! Only a game's own fonts and the built-in one are used, so text looks the same on every machine.

use cosmic_text::{
    Attrs, Buffer, CacheKey, CacheKeyFlags, Family, FontSystem, Metrics, Shaping, SwashCache,
    fontdb,
};
use glam::{Affine2, Vec2};
use hotwick_assets::{Align, Color, TextData, Texture};
use hotwick_render::{Canvas, Layer, Quad};
use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::sync::Arc;
use swash::zeno;

pub struct Typesetter {
    /// By the address of the font's bytes; the built-in font's is 0.
    fonts: Recent<usize, Font>,
    outlines: SwashCache,
}

struct Font {
    system: FontSystem,
    face: Option<fontdb::FaceInfo>,
    /// By text, wrapping width and alignment.
    layouts: Recent<(String, Option<u32>, Align), Arc<Layout>>,
    /// By glyph and outline width in quarter pixels. A space has no image.
    images: Recent<(CacheKey, u32), Option<GlyphImage>>,
}

/// In units of the font size, with y up and the block's middle at 0.
struct Layout {
    glyphs: Vec<(CacheKey, Vec2)>,
    height: f32,
}

struct GlyphImage {
    texture: Arc<Texture>,
    /// From the pen to the bottom left corner, in pixels.
    corner: Vec2,
}

/// Forgets what has not been used for a while.
struct Recent<K, V>(FxHashMap<K, (V, u32)>);

/// Shaping is done once at this size and scaled, so that zooming never rewraps a line.
const SHAPING_SIZE: f32 = 64.0;
const LINE_HEIGHT: f32 = 1.25;
/// Larger glyphs are stretched from this many pixels.
const MAX_GLYPH_SIZE: f32 = 256.0;
/// Far more than a screen can show legibly; the rest of a longer text is not drawn.
const MAX_TEXT_BYTES: usize = 64 << 10;
const FRAMES_REMEMBERED: u32 = 120;

impl Default for Typesetter {
    fn default() -> Self {
        Typesetter {
            fonts: Recent::default(),
            outlines: SwashCache::new(),
        }
    }
}

impl Typesetter {
    /// Draws `text` around the origin of `to_window`.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        layer: Layer,
        to_window: Affine2,
        text: &TextData,
        font: Option<&Arc<[u8]>>,
    ) {
        let font = self
            .fonts
            .get(font.map_or(0, |it| it.as_ptr().addr()), || Font::new(font));
        let layout = font.layout(text);
        let pixels_per_unit = to_window.matrix2.y_axis.length();
        let pixel_size = (text.size * pixels_per_unit)
            .round()
            .clamp(1.0, MAX_GLYPH_SIZE);
        let from_pixels = Affine2::from_mat2(to_window.matrix2 * (text.size / pixel_size));
        let upright = to_window.matrix2.x_axis.y == 0.0;
        let outline = (text.outline / text.size).min(1.0) * pixel_size;

        let mut outline_color = text.outline_color;
        outline_color.0[3] =
            (u16::from(outline_color.0[3]) * u16::from(text.color.0[3]) / 255) as u8;
        let passes: [(u32, Color); 2] = [
            ((outline * 4.0).round() as u32, outline_color),
            (0, text.color),
        ];
        for (quarters, color) in passes.into_iter().skip(usize::from(passes[0].0 == 0)) {
            for &(mut key, pen) in &layout.glyphs {
                key.font_size_bits = pixel_size.to_bits();
                let render = || {
                    render(
                        &mut self.outlines,
                        &mut font.system,
                        key,
                        quarters as f32 / 4.0,
                    )
                };
                let Some(GlyphImage { texture, corner }) = font.images.get((key, quarters), render)
                else {
                    continue;
                };
                let size = Vec2::new(texture.width as f32, texture.height as f32);
                let mut transform =
                    from_pixels * Affine2::from_scale_angle_translation(size, 0.0, *corner);
                // On whole pixels, upright glyphs are sharp.
                let pen = to_window.transform_point2(pen * text.size);
                transform.translation += if upright { pen.round() } else { pen };
                let image = Some((&*texture, [0, 0, texture.width, texture.height]));
                canvas.add(
                    layer,
                    Quad {
                        transform,
                        image,
                        color,
                        radius: 0.0,
                    },
                );
            }
        }
    }

    /// The height of `text` in the built-in font.
    pub fn height(&mut self, text: &TextData) -> f32 {
        self.fonts.get(0, || Font::new(None)).layout(text).height * text.size
    }

    pub fn end_frame(&mut self) {
        self.fonts.age();
        for (font, _) in self.fonts.0.values_mut() {
            font.layouts.age();
            font.images.age();
        }
    }
}

impl Font {
    fn new(file: Option<&Arc<[u8]>>) -> Font {
        let mut database = fontdb::Database::new();
        if let Some(file) = file {
            database.load_font_source(fontdb::Source::Binary(Arc::new(file.clone())));
        }
        database.load_font_source(fontdb::Source::Binary(Arc::new(dejavu::sans::bold())));
        let face = database.faces().next().cloned();
        Font {
            system: FontSystem::new_with_locale_and_db("en-US".into(), database),
            face,
            layouts: Recent::default(),
            images: Recent::default(),
        }
    }

    fn layout(&mut self, data: &TextData) -> Arc<Layout> {
        let text = &data.text[..data.text.floor_char_boundary(MAX_TEXT_BYTES)];
        let width = data.width.map(|width| width / data.size * SHAPING_SIZE);
        let shape = || {
            let mut attrs = Attrs::new().cache_key_flags(CacheKeyFlags::DISABLE_HINTING);
            if let Some((face, (family, _))) = self
                .face
                .as_ref()
                .and_then(|it| Some((it, it.families.first()?)))
            {
                attrs = attrs
                    .family(Family::Name(family))
                    .weight(face.weight)
                    .style(face.style)
                    .stretch(face.stretch);
            }
            let mut buffer = Buffer::new_empty(Metrics::relative(SHAPING_SIZE, LINE_HEIGHT));
            buffer.set_size(width, None);
            buffer.set_text(
                text,
                &attrs,
                Shaping::Advanced,
                Some(cosmic_text::Align::Left),
            );
            buffer.shape_until_scroll(&mut self.system, false);
            Arc::new(Layout::of(&buffer, data.align))
        };
        self.layouts
            .get(
                (text.to_owned(), width.map(f32::to_bits), data.align),
                shape,
            )
            .clone()
    }
}

impl Layout {
    fn of(buffer: &Buffer, align: Align) -> Layout {
        let height = buffer
            .layout_runs()
            .last()
            .map_or(0.0, |it| it.line_top + it.line_height);
        let anchor = match align {
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
        };
        let mut glyphs = Vec::new();
        for line in buffer.layout_runs() {
            let left = line.glyphs.iter().map(|it| it.x).fold(f32::MAX, f32::min);
            let start = Vec2::new(-left - line.line_w * anchor, height / 2.0 - line.line_y);
            glyphs.extend(line.glyphs.iter().map(|glyph| {
                let pen = (start + Vec2::new(glyph.x, -glyph.y)) / SHAPING_SIZE
                    + Vec2::new(glyph.x_offset, glyph.y_offset);
                (
                    CacheKey::new(
                        glyph.font_id,
                        glyph.glyph_id,
                        0.0,
                        (0.0, 0.0),
                        glyph.font_weight,
                        glyph.cache_key_flags,
                    )
                    .0,
                    pen,
                )
            }));
        }
        Layout {
            glyphs,
            height: height / SHAPING_SIZE,
        }
    }
}

/// The glyph itself, or with an `outline` the band that reaches that far beyond its edge.
fn render(
    outlines: &mut SwashCache,
    fonts: &mut FontSystem,
    key: CacheKey,
    outline: f32,
) -> Option<GlyphImage> {
    let path = outlines.get_outline_commands_uncached(fonts, key)?;
    let mut mask = zeno::Mask::new(&*path);
    if outline > 0.0 {
        mask.style(*zeno::Stroke::new(outline * 2.0).join(zeno::Join::Round));
    }
    let (
        coverage,
        zeno::Placement {
            left,
            top,
            width,
            height,
        },
    ) = mask.render();
    // The mask has y down and the path y up, so its rows are taken last to first. An empty border
    // lets the edge fade when the glyph is turned or stretched.
    let mut rgba = vec![0; ((width + 2) * (height + 2) * 4) as usize];
    let rows = rgba
        .as_chunks_mut::<4>()
        .0
        .chunks_mut(width as usize + 2)
        .skip(1);
    for (row, coverage) in rows.zip(coverage.rchunks(width.max(1) as usize)) {
        for (pixel, alpha) in row[1..].iter_mut().zip(coverage) {
            *pixel = [255, 255, 255, *alpha];
        }
    }
    (!coverage.is_empty()).then(|| GlyphImage {
        texture: Arc::new(Texture {
            width: width + 2,
            height: height + 2,
            rgba,
        }),
        corner: Vec2::new(left as f32, top as f32) - 1.0,
    })
}

impl<K: Hash + Eq, V> Recent<K, V> {
    fn get(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        let (value, idle) = self.0.entry(key).or_insert_with(|| (make(), 0));
        *idle = 0;
        value
    }

    fn age(&mut self) {
        self.0.retain(|_, (_, idle)| {
            *idle += 1;
            *idle <= FRAMES_REMEMBERED
        });
    }
}

impl<K, V> Default for Recent<K, V> {
    fn default() -> Self {
        Recent(FxHashMap::default())
    }
}
