//! `.atlas` files. Whether their frames fit the texture is for `link` to say.

use super::{Facts, Importer, document, to_json};
use crate::link::missing_frame;
use hotwick_assets::{AtlasData, Kind};

const MAX_FPS: f32 = 1000.0;

pub fn import(importer: &mut Importer, text: &str) -> Option<String> {
    let (mut atlas, document) = document::read::<AtlasData>(importer, text)?;
    let root = document.root();
    importer.refer(
        root.field("image").line(),
        &mut atlas.image,
        &[Kind::Texture],
    );
    let grid_line = root.field("grid").line();
    if atlas.first_frame().is_none() {
        let cure = "add `grid = [columns, rows]` or a [frames] table";
        importer.fault(grid_line, format!("this atlas has no frames; {cure}"));
    }
    if atlas.grid.is_some_and(|grid| grid.contains(&0)) {
        importer.fault(
            grid_line,
            "the grid is empty; give it at least 1 column and 1 row",
        );
    }
    let mut frame_lines = Vec::new();
    for (name, [_, _, width, height]) in &atlas.frames {
        let line = root.field("frames").field(name).line();
        frame_lines.push(line);
        if *width == 0 || *height == 0 {
            let cure = "write [left, top, width, height] with a width and height above 0";
            importer.fault(line, format!("frame {name:?} is empty; {cure}"));
        }
    }
    for (name, animation) in &atlas.animations {
        let place = root.field("animations").field(name);
        if animation.fps <= 0.0 || animation.fps > MAX_FPS {
            let cure = format!("give it an fps above 0 and at most {MAX_FPS}");
            let message = format!("animation {name:?} cannot play at this speed; {cure}");
            importer.fault(place.field("fps").line(), message);
        }
        let frames = place.field("frames");
        if animation.frames.is_empty() {
            let message = format!("animation {name:?} has no frames; list at least one");
            importer.fault(frames.line(), message);
        }
        for (index, frame) in animation.frames.iter().enumerate() {
            if let Some(cure) = missing_frame(&atlas, frame) {
                let message = format!("this atlas has no frame {frame}; {cure}");
                importer.fault(frames.item(index).line(), message);
            }
        }
    }
    let json = to_json(&atlas);
    importer.imported.facts = Facts::Atlas {
        json: json.clone(),
        grid_line,
        frame_lines,
    };
    Some(json)
}
