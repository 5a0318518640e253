//! Imports Hazel scenes.

mortise_sdk::export_plugin!(id = "hazel");
