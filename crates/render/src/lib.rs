//! Draws a world with wgpu.
