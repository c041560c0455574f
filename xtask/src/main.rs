//! Automation for this workspace: `cargo xtask --help`.

mod art;
mod bench;

use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Draw the images and synthesise the sounds of examples/flappy
    Art,
    /// Measure an area's targets beside their peers; fails on a miss or an absent peer
    Bench { area: bench::Area },
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Art => art::run(),
        Task::Bench { area } => bench::run(area),
    }
}
