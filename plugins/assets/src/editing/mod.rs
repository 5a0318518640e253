//! Changes the project's files, each time as an undo step.
//!
//! [`file_operations`] creates, moves and trashes files. [`typed_assets`] edits the fields of a material or another
//! asset that has a schema.

pub mod file_operations;
pub mod typed_assets;
