//! Text and buttons.

mod buttons;
mod text;

pub use buttons::Buttons;
pub use text::Typesetter;
