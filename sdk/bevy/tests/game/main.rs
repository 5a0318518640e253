//! Real Bevy with no renderer, and the real editor. This test is called `game`, as the template's program is, so the
//! template's types have the same paths here.

mod components;
#[path = "../../../../assets/templates/bevy/src/gameplay.rs"]
mod gameplay;
mod levels;
mod project;
mod template;
mod types_file;
