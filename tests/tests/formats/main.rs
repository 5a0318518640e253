//! Importers and exporters, through the real `mortise` binary.

mod exports;
mod gltf;
mod gltf_animation;
mod gltf_building;
mod gltf_compression;
mod hazel;
mod images;
mod obj;
mod reading;
mod samples;
