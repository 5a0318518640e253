//! The Hierarchy panel: the scene's entities as a tree.
//!
//! [`panel`] lays it out, [`row`] draws one entity, and [`tree`] holds its state. The commands in its menus, such as
//! Copy and Delete, belong to the `editing` plugin.

#![forbid(unsafe_code)]

mod dropping;
mod index;
mod menus;
mod panel;
mod row;
mod rows;
mod search;
mod services;
mod toggles;
mod tree;

mortise_sdk::export_plugin!(id = "hierarchy");
