//! How the world and the screen map onto the window.

use crate::World;
use glam::{Affine2, Vec2};
use hotwick_assets::{CameraData, Color};

/// Both have y pointing up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Space {
    /// Seen through the camera.
    World,
    /// Drawn over the world, in pixels of the window size in `game.toml`, from the bottom left.
    Screen,
}

#[derive(Clone, Copy)]
pub struct View {
    /// In pixels.
    pub size: Vec2,
    pub background: Color,
    world: Affine2,
    screen: Affine2,
}

impl View {
    /// A view with no game behind it, in which both spaces are the window's pixels.
    pub fn blank(size: Vec2) -> View {
        View {
            size,
            background: CameraData::default().background,
            world: flip(size),
            screen: flip(size),
        }
    }

    /// From a space to the window's pixels, which count from the top left.
    pub fn to_window(&self, space: Space) -> Affine2 {
        match space {
            Space::World => self.world,
            Space::Screen => self.screen,
        }
    }

    pub fn from_window(&self, space: Space, pixel: Vec2) -> Vec2 {
        self.to_window(space).inverse().transform_point2(pixel)
    }
}

impl World {
    pub fn view(&self) -> View {
        let size = self.window_size;
        let camera = self.cameras.last().and_then(|it| self.tree.place(*it).ok());
        let data = camera
            .and_then(|it| it.node.details.camera.clone())
            .unwrap_or_default();
        let eye = camera.map_or(Affine2::IDENTITY, |camera| {
            let Affine2 {
                matrix2,
                translation,
            } = camera.transform;
            Affine2::from_angle_translation(matrix2.x_axis.to_angle(), translation)
        });
        let zoom = Vec2::splat(size.y / data.height);
        let lens = Affine2::from_scale_angle_translation(zoom, 0.0, size / 2.0);
        View {
            size,
            background: data.background,
            world: flip(size) * lens * eye.inverse(),
            screen: flip(size) * Affine2::from_scale(size / self.tree.screen_size),
        }
    }

    /// Sets the window's size in pixels. The screen is then the size in `game.toml`, widened or
    /// heightened to the window's shape.
    pub fn resize(&mut self, size: Vec2) {
        self.window_size = size.max(Vec2::ONE);
        let window = &self.resources.settings.window;
        let reference = Vec2::new(window.width as f32, window.height as f32);
        self.tree.screen_size = self.window_size / (self.window_size / reference).min_element();
    }
}

fn flip(size: Vec2) -> Affine2 {
    Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y * size.y)
}
