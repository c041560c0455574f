//! Many copies of one sprite, kept in the form that the GPU takes.

use hotwick_assets::{Color, FrameName};
use hotwick_bind::{Result, bail};

/// Draws its entity's sprite once at each position.
#[derive(Default)]
pub struct Batch {
    pub positions: Vec<[f32; 2]>,
    /// One for each position, or none while all look the same.
    pub looks: Vec<Look>,
    /// Changes whenever `looks` does.
    pub looks_version: u64,
    /// One for each position, or none while the engine moves nothing.
    velocities: Vec<[f32; 2]>,
    pub(crate) bounds: Option<Bounds>,
}

/// How one copy differs from the sprite.
#[derive(Clone)]
pub struct Look {
    pub angle: f32,
    pub scale: f32,
    pub color: Color,
    pub frame: Option<FrameName>,
}

#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub min: [f32; 2],
    pub max: [f32; 2],
    /// Whether a copy that leaves comes in at the other side, instead of turning back.
    pub wrap: bool,
}

const MAX_COPIES: usize = 4_000_000;

impl Batch {
    pub(crate) fn resize(&mut self, count: usize) -> Result<()> {
        if count > MAX_COPIES {
            bail!("a batch holds at most {MAX_COPIES} sprites");
        }
        self.positions.resize(count, [0.0; 2]);
        if !self.velocities.is_empty() {
            self.velocities_mut();
        }
        if !self.looks.is_empty() {
            self.looks_mut();
        }
        Ok(())
    }

    /// Where the sprite that Lua numbers `number` is kept.
    #[inline]
    pub(crate) fn index(&self, number: i64) -> Result<usize> {
        let (index, count) = (number.wrapping_sub(1) as usize, self.positions.len());
        if index >= count {
            bail!("there is no sprite {number} in a batch of {count}");
        }
        Ok(index)
    }

    pub(crate) fn velocities_mut(&mut self) -> &mut [[f32; 2]] {
        self.velocities.resize(self.positions.len(), [0.0; 2]);
        &mut self.velocities
    }

    pub(crate) fn looks_mut(&mut self) -> &mut [Look] {
        self.looks_version += 1;
        self.looks.resize(self.positions.len(), Look::PLAIN);
        &mut self.looks
    }

    /// The loops have no branches, so that they compile to vector instructions.
    pub(crate) fn step(&mut self, seconds: f32) {
        let moving = self.positions.iter_mut().zip(&mut self.velocities);
        let unbounded = Bounds {
            min: [f32::MIN; 2],
            max: [f32::MAX; 2],
            wrap: false,
        };
        let Bounds { min, max, wrap } = self.bounds.unwrap_or(unbounded);
        let select = |condition: bool, yes: f32, no: f32| if condition { yes } else { no };
        if wrap {
            moving.for_each(|(position, velocity)| {
                for axis in 0..2 {
                    let (at, span) = (
                        position[axis] + velocity[axis] * seconds,
                        max[axis] - min[axis],
                    );
                    position[axis] =
                        at + select(at < min[axis], span, 0.0) - select(at > max[axis], span, 0.0);
                }
            });
        } else {
            moving.for_each(|(position, velocity)| {
                for axis in 0..2 {
                    let (at, speed) = (
                        position[axis] + velocity[axis] * seconds,
                        velocity[axis].abs(),
                    );
                    velocity[axis] = select(
                        at < min[axis],
                        speed,
                        select(at > max[axis], -speed, velocity[axis]),
                    );
                    position[axis] = at;
                }
            });
        }
    }
}

impl Look {
    pub const PLAIN: Look = Look {
        angle: 0.0,
        scale: 1.0,
        color: Color::WHITE,
        frame: None,
    };
}
