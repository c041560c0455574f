//! Tests that build small game folders. They share one binary, which links once.

mod cache;
mod data;
mod layout;
mod media;
mod names;
mod properties;
mod scripts;
mod support;
