//! Poses, pictures, the Scene panel and its tools, over the built libraries and by real input.

mod bench;
mod camera;
mod examples;
mod geometry;
mod gizmo_cases;
mod gizmos;
mod hooks;
mod pictures;
mod poses;
mod selecting;
