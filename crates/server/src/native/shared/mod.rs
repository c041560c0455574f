//! What services share without a message. `lua/annotations/shared.lua` gives each function's arguments.

pub mod data;
pub mod multicast;
pub mod stm;
pub mod tables;
mod tree;
