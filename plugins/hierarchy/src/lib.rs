//! The Hierarchy panel, and the commands that create, copy and arrange entities.

#![forbid(unsafe_code)]

mod commands;
mod dropping;
mod index;
mod menus;
mod panel;
mod row;
mod rows;
mod search;
mod toggles;
mod tree;

mortise_sdk::export_plugin!(id = "hierarchy");
