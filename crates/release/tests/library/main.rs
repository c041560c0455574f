//! Tests of the library as the player calls it. They share one binary, which links once.

mod engines;
mod formats;
mod holding;
mod matching;
mod mending;
mod operating;
mod pointers;
mod publisher;
mod routes;
mod studio;
mod updater;
