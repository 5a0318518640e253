//! The Inspector panel: the name and the components of the selected entities.
//!
//! [`panel`] lays it out, with a [`section`] for each component. [`selection`] reads the selection. The fields inside
//! a section are drawn by the `field_editors` plugin.

#![forbid(unsafe_code)]

mod add_component;
mod panel;
mod section;
mod selection;
mod unclaimed;

mortise_sdk::export_plugin!(id = "inspector");
