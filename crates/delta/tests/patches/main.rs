//! Tests of the delta engine through its public interface.

mod containers;
mod files;
mod refusals;
mod reordered;
mod samples;
mod stability;
