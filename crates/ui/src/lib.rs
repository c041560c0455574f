//! Text layout and buttons.
