//! Tests of the `hotwick` command, as users call it. They share one binary, which links once.

mod check;
mod releases;
mod support;
