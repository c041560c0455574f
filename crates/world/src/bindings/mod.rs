//! `hotwick.world`, `hotwick.scene`, `hotwick.assets` and their classes.

mod assets;
mod batch;
mod entity;
mod fields;
mod parts;
mod scene;
mod values;
mod world;

pub(crate) use assets::Asset;
pub use values::Resource;

/// The bindings that a [`Simulation`](crate::Simulation) serves, its script host's included.
pub fn declarations() -> Vec<hotwick_bind::Declaration> {
    let mut declarations = hotwick_script::declarations();
    declarations.extend([
        assets::module::declaration(),
        assets::asset::declaration(),
        assets::scope::declaration(),
        batch::class::declaration(),
        entity::class::declaration(),
        parts::class::declaration(),
        scene::module::declaration(),
        world::module::declaration(),
    ]);
    declarations
}
