//! What plugins add to the Inspector.

mod additions;
mod editors;

pub use additions::{ComponentMenu, FieldMark, MarkedField};
pub use editors::{FieldEditor, FieldEditorInfo, Inspector, InspectorInfo};
