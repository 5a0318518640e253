//! Draws any value as editable fields, by its schema. The Inspector, Preferences and `Ui::fields` all use it.
//!
//! [`form`] lays out the rows. [`numbers`], [`collections`], [`references`] and [`untyped`] draw one kind of value
//! each, and [`custom_editors`] calls other plugins' editors. [`component`] edits a component of the selection.
//!
//! Drawing never changes a value. It yields [`edits`], which are then made to each selected entity,
//! so that what the user did not touch stays different among them.

#![forbid(unsafe_code)]

mod collections;
mod component;
mod custom_editors;
mod edits;
mod field_marks;
mod form;
mod numbers;
mod references;
mod untyped;

mortise_sdk::export_plugin!(id = "field_editors");
