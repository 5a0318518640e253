//! The Inspector panel: the name and the components of the selected entities.
//!
//! [`panel`] lays it out, with a [`section`] for each component. [`subject`] reads the selection. The fields inside
//! a section are drawn by the `field_editors` plugin.

#![forbid(unsafe_code)]

mod add_component;
mod panel;
mod section;
mod subject;
mod unclaimed;

mortise_sdk::export_plugin!(id = "inspector");
