//! The frame loop, window, audio and input.
