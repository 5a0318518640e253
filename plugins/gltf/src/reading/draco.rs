//! Decodes a primitive that Draco has compressed.

use super::buffers::{Buffers, Scalar, vector_width};
use super::json::Json;
use super::limits;
use draco_core::{DataType, DecodeLimits, DecoderBuffer, MeshDecoder};
use mortise_sdk::prelude::*;

pub const EXTENSION: &str = "KHR_draco_mesh_compression";

pub struct Draco<'a> {
    extension: Json<'a>,
    mesh: draco_core::Mesh,
}

impl<'a> Draco<'a> {
    /// Decodes the primitive, if it is compressed.
    pub fn of(primitive: &Json<'a>, buffers: &Buffers) -> Result<Option<Self>> {
        /// This is room for sixteen attributes of four floats.
        const BYTES_PER_VERTEX: u64 = 256;
        let Some(extension) = primitive.extension(EXTENSION).present() else { return Ok(None) };
        // The accessors' counts have passed the model's limits, so the stream may not be much larger than they say.
        let faces = 2 * limits::triangles_of(primitive)?;
        let points = 2 * limits::vertices_of(primitive).max(faces * 3 / 2);
        let bytes = (points * BYTES_PER_VERTEX).min(limits::MAX_UNPACKED_BYTES);
        let limits =
            DecodeLimits::default().with_max_faces(faces).with_max_points(points).with_max_decoded_bytes(bytes);
        let packed = buffers.view(&extension.get("bufferView").follow("bufferViews")?)?;
        let mut mesh = draco_core::Mesh::new();
        let decoded = MeshDecoder::new().decode(&mut DecoderBuffer::new(packed).with_limits(limits), &mut mesh);
        decoded.map_err(|error| extension.error(format_args!("is corrupt: {error}")))?;
        if mesh.num_points() as u64 > points {
            return Err(extension.error("is corrupt: it has far more vertices than its accessors say"));
        }
        Ok(Some(Self { extension, mesh }))
    }

    /// Three indices for each triangle.
    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().as_flattened().iter().map(|corner| corner.0).collect()
    }

    pub fn has(&self, attribute: &str) -> bool {
        self.extension.get("attributes").get(attribute).is_present()
    }

    /// Like [`Buffers::vectors`], for the attribute with this name. `index` names the accessor that describes it.
    pub fn vectors<const N: usize>(&self, name: &str, index: &Json, fill: [f32; N]) -> Result<Vec<[f32; N]>> {
        let (accessor, width) = (index.follow("accessors")?, vector_width(index, N)?);
        let id = self.extension.get("attributes").get(name);
        let attribute = self.mesh.attribute_by_unique_id(id.whole()? as u32);
        let attribute = attribute.filter(|attribute| usize::from(attribute.num_components()) >= width);
        let attribute = attribute.ok_or_else(|| id.error(format_args!("names no attribute of {width} numbers")))?;
        let is_scaled = accessor.get("normalized").is_true() && attribute.data_type() != DataType::Float32;
        let kind = Scalar::of(&accessor)?;
        let element = |numbers: &[f32]| {
            let mut element = fill;
            for (own, number) in element.iter_mut().zip(numbers) {
                *own = if is_scaled { kind.normalize(*number) } else { *number };
            }
            element
        };
        Ok(attribute.read_f32s(self.mesh.num_points(), width).chunks_exact(width).map(element).collect())
    }
}
