//! The Inspector panel, and the service that draws any value by its schema.
//!
//! Drawing never changes a value. It yields [`edits`], which are then made to each selected entity,
//! so that what the user did not touch stays different among them.

#![forbid(unsafe_code)]

mod collections;
mod custom;
mod edits;
mod form;
mod marks;
mod numbers;
mod panel;
mod pickers;
mod section;
mod subject;
mod unclaimed;
mod untyped;

mortise_sdk::export_plugin!(id = "inspector");
