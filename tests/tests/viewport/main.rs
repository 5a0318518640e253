//! Poses, pictures, the Scene panel and its tools, over the built libraries and by real input.

mod bench;
mod camera;
mod examples;
mod flats;
mod game;
mod geometry;
mod gizmo_cases;
mod gizmos;
mod hooks;
mod materials;
mod meshes;
mod pictures;
mod poses;
mod scale;
mod selecting;
mod studio;
mod texts;
mod walk;
