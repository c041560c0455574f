//! What is wrong with a game, and where.

use serde::Serialize;
use std::fmt;

/// Every problem of one build, sorted by file and line. Displays one on each line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Problems(Vec<Problem>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Problem {
    /// Relative to the game folder, with `/` between folders.
    pub file: String,
    /// Absent when the problem is with the file as a whole.
    pub line: Option<u32>,
    /// The cause, a semicolon, and the cure.
    pub message: String,
}

impl Problems {
    pub fn as_slice(&self) -> &[Problem] {
        &self.0
    }

    pub(crate) fn new(mut problems: Vec<Problem>) -> Problems {
        problems.sort();
        problems.dedup();
        Problems(problems)
    }
}

impl Problem {
    pub(crate) fn new(
        file: &str,
        line: impl Into<Option<u32>>,
        message: impl Into<String>,
    ) -> Problem {
        Problem {
            file: file.to_owned(),
            line: line.into(),
            // Messages quote their files, and each must stay on one line.
            message: message.into().replace(char::is_control, " "),
        }
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Problems {
        Problems(vec![problem])
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.0.iter().map(Problem::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.message),
            None => write!(f, "{}: {}", self.file, self.message),
        }
    }
}
