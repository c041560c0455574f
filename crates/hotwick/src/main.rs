//! The `hotwick` command: arguments, progress and messages. No other crate prints.

mod commands;
mod editor;
mod output;
#[cfg(feature = "player")]
mod watch;

use clap::Parser;
use std::process::ExitCode;

/// An engine for live online games: change code, art and data while people play.
#[derive(Parser)]
#[command(version)]
struct Cli {
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let output = output::Output { json: cli.json };
    match cli.command.run(&output) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output.error(format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}
