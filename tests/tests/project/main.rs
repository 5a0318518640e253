//! A whole project and a team: one history for scenes and files, identity that survives git, `mortise check`, and games.

mod bevy;
mod builds;
mod check;
mod comments;
mod file_browser;
mod games;
mod gltf_components;
mod history;
mod identity;
mod instances;
mod large_index;
mod linked_models;
mod lua_plugins;
mod merging;
mod models;
mod numbers;
mod own_assets;
mod physics;
mod random;
mod several;
mod sound;
mod studio;
mod typed_assets;
mod variants;
