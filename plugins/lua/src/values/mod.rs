//! Converts between the editor's values and Lua's, by their schemas.
//!
//! [`to_lua`] and [`from_lua`] go one way each. [`entity`] is the Lua value that stands for an entity.

pub mod entity;
pub mod from_lua;
pub mod to_lua;
