//! The project's files as assets.

mortise_sdk::export_plugin!(id = "assets");
