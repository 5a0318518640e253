//! Changes the project's files, each time as an undo step.
//!
//! [`operations`] creates, moves and trashes files. [`typed`] edits the fields of a typed asset, such as a material.

pub mod operations;
pub mod typed;
