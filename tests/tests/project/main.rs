//! A whole project and a team: one history for scenes and files, identity that survives git, and `mortise check`.

mod check;
mod history;
mod identity;
mod instances;
mod merging;
mod models;
mod random;
mod studio;
mod typed_assets;
