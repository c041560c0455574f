//! Draws a world with wgpu.
//!
//! Everything is a textured quad. Small textures share pages, so a frame of sprites and text is
//! usually one draw call, and a sprite batch is one more.

mod canvas;
mod gpu;
mod pages;
mod renderer;
mod sprites;

pub use canvas::{Canvas, Layer, Quad};
pub use gpu::{Gpu, RenderError, Target};
pub use renderer::{Counts, Renderer};
