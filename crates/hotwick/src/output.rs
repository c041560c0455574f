//! Results go to standard output; progress and errors go to standard error.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::fmt::Display;
use std::io::Write;

/// Writes fail only when nobody is reading, which is no reason to stop a game or a publish.
#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints a command's result: `json` under `--json`, otherwise `text`.
    pub fn result(&self, text: impl Display, json: serde_json::Value) {
        let _ = match self.json {
            true => writeln!(std::io::stdout(), "{json}"),
            false => writeln!(std::io::stdout(), "{text}"),
        };
    }

    /// Passes on what a script printed, at once. Under `--json` standard output is the result's alone.
    pub fn printed(&self, text: &[u8]) {
        let _ = match self.json {
            true => std::io::stderr().write_all(text),
            false => std::io::stdout()
                .write_all(text)
                .and_then(|()| std::io::stdout().flush()),
        };
    }

    pub fn note(&self, message: impl Display) {
        let _ = writeln!(std::io::stderr(), "{message}");
    }

    pub fn error(&self, message: impl Display) {
        self.note(format_args!("error: {message}"));
    }

    /// A bar that shows only on a terminal and clears itself when dropped.
    pub fn progress(&self, doing: &'static str) -> ProgressBar {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% {eta}")
            .expect("the template is valid");
        ProgressBar::no_length()
            .with_style(style)
            .with_message(doing)
            .with_finish(ProgressFinish::AndClear)
    }
}

/// Moves a bar, as a library's progress callback.
pub fn moving(bar: &ProgressBar) -> impl Fn(u64, u64) + Sync {
    |done, total| {
        bar.set_length(total);
        bar.set_position(done);
    }
}
