//! Draws a game, and the error that it has if any.

use crate::Error;
use glam::{Affine2, Vec2};
use hotwick_assets::{Align, Asset, Color, Filter, TextData};
use hotwick_render::{Counts, Gpu, Layer, Quad, Renderer, Target};
use hotwick_ui::Typesetter;
use hotwick_world::{View, World};
use image::ImageEncoder;

pub struct Painter {
    pub gpu: Gpu,
    renderer: Renderer,
    typesetter: Typesetter,
}

/// What there is to see.
pub struct Scene<'a> {
    pub world: Option<&'a World>,
    pub view: View,
    pub error: Option<&'a str>,
}

const ERROR_BACKGROUND: Color = Color([0x3a, 0x0d, 0x14, 0xfa]);
const ERROR_LINES: usize = 12;

impl Painter {
    pub fn new(gpu: Gpu) -> Painter {
        Painter {
            renderer: Renderer::new(&gpu),
            typesetter: Typesetter::default(),
            gpu,
        }
    }

    pub fn draw(&mut self, scene: &Scene, target: &Target) -> Counts {
        let view = &scene.view;
        self.renderer.begin(view);
        if let Some(world) = scene.world {
            world.tree.visit_visible(|placed| {
                self.renderer.add_sprite(world, view, &placed);
                if let Some(text) = &placed.node.text {
                    let font = match text.font.as_ref().map(|it| it.get()) {
                        Some(Asset::File(_, font)) => Some(font),
                        _ => None,
                    };
                    // A button's label would otherwise be hidden by its own sprite.
                    let floor = placed
                        .node
                        .sprite
                        .as_ref()
                        .map_or(i32::MIN, |it| it.data.order);
                    let layer = Layer {
                        space: placed.space,
                        order: text.data.order.max(floor),
                    };
                    let to_window = view.to_window(placed.space) * placed.transform;
                    self.typesetter.draw(
                        &mut self.renderer.canvas,
                        layer,
                        to_window,
                        &text.data,
                        font.as_ref(),
                    );
                }
            });
        }
        scene
            .error
            .inspect(|error| self.draw_error(error, view.size));
        self.typesetter.end_frame();
        let filter = scene
            .world
            .map_or(Filter::Smooth, |it| it.resources.settings.window.filter);
        self.renderer.finish(view, filter, target)
    }

    pub fn png(&mut self, scene: &Scene) -> Result<Vec<u8>, Error> {
        let target = self.gpu.image(scene.view.size.as_uvec2().into());
        self.draw(scene, &target);
        let ([width, height], pixels) = target.read(&self.gpu)?;
        let mut png = Vec::new();
        let encoded = image::codecs::png::PngEncoder::new(&mut png).write_image(
            &pixels,
            width,
            height,
            image::ExtendedColorType::Rgba8,
        );
        encoded.map_err(|error| hotwick_render::RenderError::Device(error.to_string()))?;
        Ok(png)
    }

    fn draw_error(&mut self, error: &str, window: Vec2) {
        let size = (window.max_element() / 60.0).max(12.0).round();
        let text = TextData {
            text: error
                .lines()
                .take(ERROR_LINES)
                .collect::<Vec<_>>()
                .join("\n"),
            size,
            align: Align::Left,
            width: Some(window.x - 2.0 * size),
            ..TextData::default()
        };
        let height = self.typesetter.height(&text) + 2.0 * size;
        let transform = Affine2::from_scale(Vec2::new(window.x, height));
        self.renderer.canvas.add(
            Layer::TOP,
            Quad {
                transform,
                image: None,
                color: ERROR_BACKGROUND,
                radius: 0.0,
            },
        );
        let to_window = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::new(size, height / 2.0));
        self.typesetter.draw(
            &mut self.renderer.canvas,
            Layer::TOP,
            to_window,
            &text,
            None,
        );
    }
}
