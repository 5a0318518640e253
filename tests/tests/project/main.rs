//! A whole project and a team: one history for scenes and files, identity that survives git, and `mortise check`.

mod check;
mod file_browser;
mod history;
mod identity;
mod instances;
mod linked_models;
mod lua_plugins;
mod merging;
mod models;
mod own_assets;
mod random;
mod several;
mod studio;
mod typed_assets;
mod variants;
