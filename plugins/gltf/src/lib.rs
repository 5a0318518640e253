//! Imports and exports glTF.

mortise_sdk::export_plugin!(id = "gltf");
