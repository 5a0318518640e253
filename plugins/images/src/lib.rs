//! Imports pictures and fonts.

mortise_sdk::export_plugin!(id = "images");
