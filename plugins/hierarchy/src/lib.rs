//! The Hierarchy panel: the scene's entities as a tree.
//!
//! [`panel`] lays it out, [`row`] draws one entity, and [`listed_rows`] knows which rows there are. The commands in its
//! menus, such as Copy and Delete, belong to the `editing` plugin.

#![forbid(unsafe_code)]

mod drag_and_drop;
mod listed_rows;
mod menus;
mod panel;
mod panel_state;
mod row;
mod row_list;
mod search;
mod services;
mod toggles;

mortise_sdk::export_plugin!(id = "hierarchy");
