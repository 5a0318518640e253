//! Importers and exporters, through the real `mortise` binary.

mod exports;
mod gltf;
mod hazel;
mod images;
mod obj;
mod reading;
mod samples;
