//! Poses, pictures, the Scene panel and its tools, over the built libraries and by real input.

mod animation;
mod bench;
mod camera;
mod examples;
mod flats;
mod game;
mod geometry;
mod gizmo_cases;
mod gizmos;
mod hooks;
mod lamps;
mod level;
mod materials;
mod meshes;
mod painting;
mod pictures;
mod poses;
mod scale;
mod selecting;
mod shaders;
mod snapping;
mod studio;
mod targets_and_sheets;
mod texts;
mod walk;
mod wholes;
