//! Imports and exports Wavefront OBJ.

mortise_sdk::export_plugin!(id = "obj");
