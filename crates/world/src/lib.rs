//! Scenes, entities and physics, with no graphics.
