//! The Project panel: the project's [`folders`] as a tree, and one folder's files as [`tiles`].
//!
//! It only draws. The files, the selected asset and every operation on them belong to the `assets` plugin, which it
//! reaches through commands and [`services`].

#![forbid(unsafe_code)]

mod browser;
mod folders;
mod menus;
mod panel;
mod paths;
mod tiles;

mortise_sdk::export_plugin!(id = "project");
