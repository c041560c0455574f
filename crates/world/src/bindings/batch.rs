//! `SpriteBatch`.

use super::parts::lacks;
use super::values::{Frame, Tint};
use crate::batch::Bounds;
use crate::{Batch, Entity, Look, World};
use hotwick_bind::raw::read_numbers;
use hotwick_bind::{Key, Numbers, Result, bail, bindings};

/// It shares its entity's key.
#[derive(Clone, Copy)]
pub struct SpriteBatch(pub Key);

hotwick_bind::handle!(SpriteBatch);

/// Many copies of one entity's sprite, numbered from 1, for crowds, bullets and particles. Positions
/// are relative to the entity.
#[bindings(class = SpriteBatch)]
pub mod class {
    use super::*;

    /// The entity that draws it. Destroying that ends the batch.
    #[get]
    fn entity(this: SpriteBatch) -> Entity {
        Entity(this.0)
    }

    /// How many sprites it has. New ones stand still at 0, 0.
    #[get]
    fn count(this: SpriteBatch, world: &World) -> Result<usize> {
        Ok(read(this, world)?.positions.len())
    }

    #[set]
    fn set_count(this: SpriteBatch, world: &mut World, value: usize) -> Result<()> {
        write(this, world)?.resize(value)
    }

    /// One sprite's x and y.
    fn position(this: SpriteBatch, world: &World, number: i64) -> Result<(f32, f32)> {
        let batch = read(this, world)?;
        Ok(batch.positions[batch.index(number)?].into())
    }

    /// Moves one sprite.
    fn set_position(
        this: SpriteBatch,
        world: &mut World,
        number: i64,
        x: f32,
        y: f32,
    ) -> Result<()> {
        let batch = write(this, world)?;
        let index = batch.index(number)?;
        batch.positions[index] = [x, y];
        Ok(())
    }

    /// Moves every sprite, from two lists with an entry for each.
    fn set_positions(this: SpriteBatch, world: &mut World, xs: Numbers, ys: Numbers) -> Result<()> {
        read_pairs(&xs, &ys, &mut write(this, world)?.positions)
    }

    /// Has the engine move one sprite, in units a second.
    fn set_velocity(
        this: SpriteBatch,
        world: &mut World,
        number: i64,
        x: f32,
        y: f32,
    ) -> Result<()> {
        let batch = write(this, world)?;
        let index = batch.index(number)?;
        batch.velocities_mut()[index] = [x, y];
        Ok(())
    }

    /// Has the engine move every sprite, from two lists with an entry for each.
    fn set_velocities(
        this: SpriteBatch,
        world: &mut World,
        xs: Numbers,
        ys: Numbers,
    ) -> Result<()> {
        read_pairs(&xs, &ys, write(this, world)?.velocities_mut())
    }

    /// Turns moving sprites back at these edges, or with `wrap` brings them in at the opposite one.
    fn set_bounds(
        this: SpriteBatch,
        world: &mut World,
        left: f32,
        bottom: f32,
        right: f32,
        top: f32,
        wrap: Option<bool>,
    ) -> Result<()> {
        if left > right || bottom > top {
            bail!("the order is left, bottom, right, top");
        }
        let (min, max, wrap) = ([left, bottom], [right, top], wrap.unwrap_or(false));
        write(this, world).map(|batch| batch.bounds = Some(Bounds { min, max, wrap }))
    }

    /// Turns, scales and tints one sprite.
    fn set_look(
        this: SpriteBatch,
        world: &mut World,
        number: i64,
        angle: f32,
        scale: Option<f32>,
        color: Option<Tint>,
    ) -> Result<()> {
        let look = look(this, world, number)?;
        look.angle = angle;
        look.scale = scale.unwrap_or(look.scale);
        look.color = color.map_or(look.color, |it| it.0);
        Ok(())
    }

    /// Shows one sprite with a frame of its own from the atlas.
    fn show_frame(this: SpriteBatch, world: &mut World, number: i64, frame: Frame) -> Result<()> {
        let sprite = world.tree.node(Entity(this.0))?.sprite.as_ref();
        sprite.ok_or_else(|| lacks("sprite"))?.rectangle(&frame.0)?;
        look(this, world, number).map(|look| look.frame = Some(frame.0))
    }
}

#[inline]
fn read(batch: SpriteBatch, world: &World) -> Result<&Batch> {
    world
        .tree
        .node(Entity(batch.0))?
        .batch
        .as_deref()
        .ok_or_else(|| lacks("batch"))
}

#[inline]
fn write(batch: SpriteBatch, world: &mut World) -> Result<&mut Batch> {
    world
        .tree
        .node_mut(Entity(batch.0))?
        .batch
        .as_deref_mut()
        .ok_or_else(|| lacks("batch"))
}

fn look(batch: SpriteBatch, world: &mut World, number: i64) -> Result<&mut Look> {
    let batch = write(batch, world)?;
    let index = batch.index(number)?;
    Ok(&mut batch.looks_mut()[index])
}

fn read_pairs(xs: &Numbers, ys: &Numbers, pairs: &mut [[f32; 2]]) -> Result<()> {
    read_numbers(&xs.0, pairs, 0)?;
    read_numbers(&ys.0, pairs, 1)
}
