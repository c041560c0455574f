//! What a game may know and say about its own releases, and about ending.

use hotwick_bind::bindings;
use serde::{Deserialize, Serialize};

#[derive(Default)]
pub struct Control {
    pub status: Status,
    pub held: bool,
    pub restart: bool,
    pub quit: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub running: Option<u64>,
    /// Downloaded and not yet applied.
    pub waiting: Option<u64>,
    pub needs_restart: bool,
}

/// Chooses when a downloaded release takes effect. Left alone, each does before the next frame.
#[bindings(module = "hotwick.update")]
pub mod update {
    use super::*;

    /// Keeps releases waiting until `allow`, as for the length of a match. Saves in `hotwick run`
    /// are never held.
    fn hold(control: &mut Control) {
        control.held = true;
    }

    /// Ends a hold. A waiting release takes effect before the next frame.
    fn allow(control: &mut Control) {
        control.held = false;
    }

    /// The number of the release that is running; nil when playing from loose files.
    fn running(control: &Control) -> Option<i64> {
        control.status.running.map(|it| it as i64)
    }

    /// The number of a release that is downloaded and waiting, or nil.
    fn waiting(control: &Control) -> Option<i64> {
        control.status.waiting.map(|it| it as i64)
    }

    /// Whether the waiting release can take effect only by `game.restart` or at the next launch.
    fn needs_restart(control: &Control) -> bool {
        control.status.needs_restart
    }
}

/// The running game as a whole.
#[bindings(module = "hotwick.game")]
pub mod game {
    use super::*;

    /// Starts again after this step, on the newest release, with nothing kept but save data.
    fn restart(control: &mut Control) {
        control.restart = true;
    }

    /// Ends the game after this step.
    fn quit(control: &mut Control) {
        control.quit = true;
    }
}
