//! Tests of the library as the player calls it. They share one binary, which links once.

mod formats;
mod holding;
mod matching;
mod mending;
mod operating;
mod publisher;
mod routes;
mod studio;
mod updater;
