//! An `.atlas` file: named frames of one texture, and animations made of them.

use crate::BundleName;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AtlasData {
    pub image: BundleName,
    /// Columns and rows of equal frames, named 1, 2, 3... in reading order.
    pub grid: Option<[u32; 2]>,
    /// Left, top, width and height, in pixels.
    #[serde(default)]
    pub frames: BTreeMap<String, [u32; 4]>,
    #[serde(default)]
    pub animations: BTreeMap<String, AnimationData>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AnimationData {
    pub frames: Vec<FrameName>,
    pub fps: f32,
    /// An animation that does not loop stops on its last frame.
    #[serde(rename = "loop", default = "yes")]
    pub looping: bool,
}

/// A grid frame's number, or a key of `frames`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a frame's number or name")]
pub enum FrameName {
    Number(u32),
    Name(String),
}

impl AtlasData {
    /// A frame's left, top, width and height, in a texture of the given size.
    pub fn rectangle(&self, frame: &FrameName, [width, height]: [u32; 2]) -> Option<[u32; 4]> {
        match frame {
            FrameName::Name(name) => self.frames.get(name).copied(),
            FrameName::Number(number) => {
                let [columns, rows] = self.grid?;
                let index = number.checked_sub(1)?;
                let row = index.checked_div(columns).filter(|row| *row < rows)?;
                let (width, height) = (width / columns, height / rows);
                Some([index % columns * width, row * height, width, height])
            }
        }
    }

    /// The frame that a sprite shows until it is given another.
    pub fn first_frame(&self) -> Option<FrameName> {
        match self.grid {
            Some(_) => Some(FrameName::Number(1)),
            None => self.frames.keys().next().cloned().map(FrameName::Name),
        }
    }
}

impl std::fmt::Display for FrameName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            FrameName::Number(number) => number.fmt(f),
            FrameName::Name(name) => write!(f, "{name:?}"),
        }
    }
}

fn yes() -> bool {
    true
}
