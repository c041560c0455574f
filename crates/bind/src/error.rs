//! What a binding says when a script makes a mistake.

use std::fmt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A message for the script's author. It reaches Lua as a string that starts with file and line.
///
/// It is one pointer wide, which keeps a hot call's `Result` in registers.
pub struct Error(Box<Box<str>>);

/// Returns an [`Error`] with a formatted message.
#[macro_export]
macro_rules! bail {
    ($($message:tt)*) => {
        return Err($crate::Error::new(format_args!($($message)*)))
    };
}

impl Error {
    #[cold]
    pub fn new(message: impl fmt::Display) -> Error {
        Error(Box::new(message.to_string().into()))
    }
}

impl<E: std::error::Error + 'static> From<E> for Error {
    #[cold]
    fn from(error: E) -> Error {
        match (&error as &dyn std::any::Any).downcast_ref() {
            Some(lua_error) => Error::new(lua_message(lua_error)),
            None => Error::new(error),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// An mlua error as Lua itself would word it.
pub fn lua_message(error: &mlua::Error) -> String {
    match error {
        mlua::Error::SyntaxError { message, .. }
        | mlua::Error::RuntimeError(message)
        | mlua::Error::DeserializeError(message) => message.clone(),
        mlua::Error::CallbackError { cause, .. } => lua_message(cause),
        other => other.to_string(),
    }
}

/// `; did you mean "x"?` for the known word nearest to `word`, or nothing if none is near.
pub fn did_you_mean<S: AsRef<str>>(word: &str, known: impl IntoIterator<Item = S>) -> String {
    const NEAR: f64 = 0.8;
    let word = word.to_lowercase();
    known
        .into_iter()
        .map(|known| (strsim::jaro_winkler(&word, known.as_ref()), known))
        .filter(|(likeness, _)| *likeness >= NEAR)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, known)| format!("; did you mean {:?}?", known.as_ref()))
        .unwrap_or_default()
}
