//! Converts between the editor's values and Lua's, by their schemas.
//!
//! [`to_lua`] and [`from_lua`] go one way each. [`entity`] is the Lua value that stands for an entity.
//! [`edited`] lends a struct to a script as a table, and [`hints`] reads the options of a `property`.

pub mod edited;
pub mod entity;
pub mod from_lua;
pub mod hints;
pub mod to_lua;
