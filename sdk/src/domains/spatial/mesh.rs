//! Meshes, images and fonts, which a plugin can create for the renderer to draw.

use super::MorphTarget;
use mortise_sdk::glam::{Vec2, Vec3, Vec4};
use mortise_sdk::{Asset, AssetRef, Bytes, Color, Component, Packed, Result, bail, record};

record! {
    /// A triangle mesh. To draw one, put it in the asset store and refer to it from a
    /// [`MeshRenderer`](super::MeshRenderer), or convert it into a [`GeneratedMesh`].
    pub struct Mesh {
        /// Each vertex's position.
        positions: Packed<Vec3>,
        /// Each vertex's normal. If this is empty, each normal is computed from the triangles around the vertex.
        normals: Packed<Vec3>,
        /// Each vertex's texture coordinates, measured from the top left corner. This may be empty.
        uvs: Packed<Vec2>,
        /// Three vertex indices for each triangle, anticlockwise as seen from its front.
        indices: Packed<u32>,
        /// Each vertex's colour in linear light, with alpha. It multiplies the material's colour. This may be empty.
        colors: Packed<Vec4>,
        /// Each vertex's tangent, with the bitangent's sign last, as in glTF. This may be empty.
        tangents: Packed<Vec4>,
        /// How many of the indices each *material slot* draws, in order. A slot is a part of the mesh that has its own
        /// material. If this is empty, one slot draws the whole mesh.
        submeshes: Vec<u32>,
        /// Whether a mesh with no normals is flat-shaded. Each triangle is then lit by its own normal, and is not
        /// smoothed into its neighbours.
        flat: bool,
        /// Where each slot came from, if the mesh's model has been exported again. [`Mesh::slot_material`] reads this.
        slot_origins: Vec<SlotOrigin>,
        /// The four joints that move each vertex, as indices in [`Skin::joints`](super::Skin). This may be empty.
        joints: Packed<[u16; 4]>,
        /// How much each of those joints moves the vertex. The four weights add up to 1.
        weights: Packed<Vec4>,
        /// The shapes that a [`Morph`](super::Morph) blends it toward.
        morphs: Vec<MorphTarget>,
    }

    /// What a model's file says about one material slot of a mesh.
    pub struct SlotOrigin {
        /// The material that the file gives the slot.
        material: AssetRef,
        /// Whether a later export added the slot. Older renderers then list no material for it.
        is_added: bool,
        /// The earlier slot that was removed in the export that added this one.
        replaces: Option<usize>,
    }

    /// A picture, for use as a texture.
    pub struct Image {
        /// The width in pixels.
        width: u32,
        /// The height in pixels.
        height: u32,
        /// The pixels, row by row from the top. Each is four bytes: sRGB red, green and blue, and alpha.
        pixels: Bytes,
        /// For an image of high dynamic range, the same pixels as linear light, which can be brighter than white. Each is
        /// four bytes, as in a Radiance file: red, green, blue and a shared exponent. This may be empty.
        radiance: Bytes,
        /// The PNG, JPEG or WebP file that the pixels came from, which an export writes as it is. This may be empty, and
        /// you must empty it if you change the pixels.
        file: Bytes,
        /// How a photo must be turned to stand upright, as an EXIF orientation from 2 to 8. Any other number leaves it as it
        /// is. Sprites are turned, but a mesh's texture coordinates refer to the pixels as they are stored.
        orientation: u8,
    }

    /// A typeface.
    pub struct Font {
        /// The contents of a TTF or OTF file.
        file: Bytes,
    }
}

impl Asset for Mesh {
    const KIND: &'static str = "mesh";
}

impl Asset for Image {
    const KIND: &'static str = "image";
}

impl Asset for Font {
    const KIND: &'static str = "font";
}

impl Mesh {
    /// Adds a vertex, and returns its index.
    pub fn vertex(&mut self, position: Vec3, normal: Vec3, uv: Vec2) -> u32 {
        self.positions.0.push(position);
        self.normals.0.push(normal);
        self.uvs.0.push(uv);
        self.positions.0.len() as u32 - 1
    }

    /// Adds a triangle whose vertices run anticlockwise.
    pub fn triangle(&mut self, vertices: [u32; 3]) {
        self.indices.0.extend(vertices);
    }

    /// Adds two triangles between four vertices that run anticlockwise.
    pub fn quad(&mut self, [a, b, c, d]: [u32; 4]) {
        self.indices.0.extend([a, b, c, a, c, d]);
    }

    /// Returns the range of `indices` that each material slot draws.
    pub fn slots(&self) -> Vec<std::ops::Range<usize>> {
        let counts = self
            .submeshes
            .iter()
            .map(|count| *count as usize)
            .chain(self.submeshes.is_empty().then_some(self.indices.0.len()));
        counts.scan(0, |start, count| Some(std::mem::replace(start, *start + count)..*start)).collect()
    }

    /// Returns the material that a slot is drawn with, given a renderer's list of materials.
    ///
    /// A slot beyond the end of the list takes the list's last material. But if a later export added that slot, it
    /// takes the material from the model's file. And if it replaces a slot for which the user had chosen another
    /// material, it takes the user's choice.
    pub fn slot_material<'a>(&'a self, slot: usize, materials: &'a [AssetRef]) -> Option<&'a AssetRef> {
        let added =
            |slot: usize| self.slot_origins.get(slot).filter(|origin| origin.is_added && slot >= materials.len());
        let listed = |slot: usize| materials.get(slot).or(materials.last());
        let Some(origin) = added(slot).filter(|_| !materials.is_empty()) else { return listed(slot) };
        let earlier = |slot: &usize| added(*slot)?.replaces.filter(|earlier| earlier < slot);
        let first = std::iter::successors(Some(slot), earlier).last().filter(|first| added(*first).is_none());
        let chosen =
            first.and_then(|first| listed(first).filter(|own| own.key() != self.slot_origins[first].material.key()));
        chosen.or(Some(&origin.material))
    }

    /// Returns a flat-shaded copy, in which each triangle has its own vertices and normal. The mesh must have passed
    /// [`Mesh::check`].
    #[must_use]
    pub fn faceted(&self) -> Self {
        fn spread<T: Copy>(values: &Packed<T>, indices: &[u32]) -> Packed<T> {
            Packed(indices.iter().filter_map(|index| values.0.get(*index as usize).copied()).collect())
        }
        let indices = &self.indices.0;
        let positions = spread(&self.positions, indices);
        let normals =
            positions.0.chunks_exact(3).flat_map(|at| [(at[1] - at[0]).cross(at[2] - at[0]).normalize_or(Vec3::Y); 3]);
        let morph = |target: &MorphTarget| MorphTarget {
            name: target.name.clone(),
            positions: spread(&target.positions, indices),
            normals: Packed::default(),
        };
        Self {
            normals: Packed(normals.collect()),
            positions,
            uvs: spread(&self.uvs, indices),
            colors: spread(&self.colors, indices),
            indices: Packed((0..indices.len() as u32).collect()),
            submeshes: self.submeshes.clone(),
            slot_origins: self.slot_origins.clone(),
            joints: spread(&self.joints, indices),
            weights: spread(&self.weights, indices),
            morphs: self.morphs.iter().map(morph).collect(),
            ..Self::default()
        }
    }

    /// Checks that the mesh can be drawn. If it cannot, the error says what is wrong.
    pub fn check(&self) -> Result<()> {
        let vertices = self.positions.0.len();
        let morphs = self.morphs.iter().flat_map(|target| [&target.positions, &target.normals]);
        let counts = [
            ("normals", self.normals.0.len()),
            ("uvs", self.uvs.0.len()),
            ("colours", self.colors.0.len()),
            ("tangents", self.tangents.0.len()),
            ("sets of joints", self.joints.0.len()),
        ];
        if self.joints.0.len() != self.weights.0.len() {
            bail!("it has {} sets of joints but {} of weights", self.joints.0.len(), self.weights.0.len());
        }
        for (name, count) in counts.into_iter().chain(morphs.map(|moved| ("vertices in a morph target", moved.0.len())))
        {
            if count != 0 && count != vertices {
                bail!("it has {vertices} positions but {count} {name}");
            }
        }
        if !self.indices.0.len().is_multiple_of(3) {
            bail!("its {} indices are not whole triangles", self.indices.0.len());
        }
        let drawn: usize = self.submeshes.iter().map(|count| *count as usize).sum();
        if !self.submeshes.is_empty()
            && (drawn != self.indices.0.len() || self.submeshes.iter().any(|count| count % 3 != 0))
        {
            bail!("its submeshes do not divide its {} indices into whole triangles", self.indices.0.len());
        }
        if let Some(index) = self.indices.0.iter().find(|index| **index as usize >= vertices) {
            bail!("it names vertex {index}, but has only {vertices}");
        }
        if !self.positions.0.iter().all(|position| position.is_finite()) {
            bail!("it has a position that is not finite");
        }
        Ok(())
    }
}

impl Image {
    /// Fails if no graphics adapter accepts an image of this size. An importer should call this before it decodes the
    /// pixels.
    pub fn check_size(width: u32, height: u32) -> Result<()> {
        const LONGEST_SIDE: u32 = 16384;
        if width.min(height) == 0 || width.max(height) > LONGEST_SIDE {
            bail!("it is {width} by {height} pixels, and a side must be from 1 to {LONGEST_SIDE}");
        }
        Ok(())
    }

    /// Returns the image as its [`orientation`](Self::orientation) says to show it.
    #[must_use]
    pub fn upright(self) -> Self {
        let (Self { width, height, orientation, .. }, stored) = (&self, self.pixels.0.as_chunks::<4>().0);
        if !(2..=8).contains(orientation) || stored.len() != *width as usize * *height as usize {
            return self;
        }
        let (is_swapped, flips_x, flips_y) =
            (*orientation >= 5, [2, 3, 7, 8].contains(orientation), [3, 4, 6, 7].contains(orientation));
        let (columns, rows) = if is_swapped { (*height, *width) } else { (*width, *height) };
        let pixel = |column: u32, row: u32| {
            let (x, y) = if is_swapped { (row, column) } else { (column, row) };
            let (x, y) = (if flips_x { width - 1 - x } else { x }, if flips_y { height - 1 - y } else { y });
            stored[y as usize * *width as usize + x as usize]
        };
        Self::new(columns, rows, (0..rows).flat_map(|row| (0..columns).flat_map(move |it| pixel(it, row))).collect())
    }

    /// Creates an image by calling `paint` with the column and row of each pixel.
    pub fn from_fn(width: u32, height: u32, mut paint: impl FnMut(u32, u32) -> Color) -> Self {
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let channels = places.flat_map(|(x, y)| <[f32; 4]>::from(paint(x, y)));
        Self::new(width, height, channels.map(|channel| (channel * 255.0).round() as u8).collect())
    }

    /// Creates an image from its [`pixels`](Self::pixels).
    pub fn new(width: u32, height: u32, pixels: Vec<u8>) -> Self {
        Self { width, height, pixels: Packed(pixels), ..Self::default() }
    }

    /// Creates an image of high dynamic range, by calling `light` with the column and row of each pixel.
    pub fn from_light(width: u32, height: u32, mut light: impl FnMut(u32, u32) -> Vec3) -> Self {
        let mut radiance = Vec::with_capacity(width as usize * height as usize * 4);
        let image = Self::from_fn(width, height, |x, y| {
            let light = light(x, y).max(Vec3::ZERO);
            let exponent = (light.max_element().log2().floor() + 1.0).clamp(-100.0, 127.0);
            let [red, green, blue] = (light * (8.0 - exponent).exp2()).to_array().map(|part| part as u8);
            radiance.extend([red, green, blue, (exponent + 128.0) as u8]);
            Color::from_linear(light.min(Vec3::ONE).extend(1.0))
        });
        Self { radiance: Packed(radiance), ..image }
    }

    /// Returns the linear light of the pixel with this index, or black if there is no such pixel.
    pub fn light(&self, index: usize) -> Vec3 {
        let bytes = |all: &Bytes| {
            all.0.get(index * 4..index * 4 + 4).map(|at| Vec4::from([0, 1, 2, 3].map(|part| f32::from(at[part]))))
        };
        match (bytes(&self.radiance), bytes(&self.pixels).unwrap_or_default() / 255.0) {
            (Some(shared), _) => shared.truncate() * (shared.w - 136.0).exp2(),
            (None, color) => Color::rgb(color.x, color.y, color.z).to_linear().truncate(),
        }
    }
}

/// A mesh that is computed from other components. A `#[system(editing)]` returns one.
///
/// It is drawn instead of the mesh of the entity's [`MeshRenderer`](super::MeshRenderer), and is also drawn if the
/// entity has no renderer. It is neither saved nor in the undo history. Its fields mean the same as those of a
/// [`Mesh`].
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[component(view = "GeneratedMesh", derived, hidden)]
pub struct GeneratedMesh {
    /// Each vertex's position.
    pub positions: Vec<Vec3>,
    /// Each vertex's normal. This may be empty.
    pub normals: Vec<Vec3>,
    /// Each vertex's texture coordinates. This may be empty.
    pub uvs: Vec<Vec2>,
    /// Three vertex indices for each triangle.
    pub indices: Vec<u32>,
    /// The [`Material`](super::Material) to draw it with, unless a `MeshRenderer` names one.
    #[field(asset = "material")]
    pub material: AssetRef,
}

impl GeneratedMesh {
    /// Returns this mesh with a [`Material`](super::Material) from the asset store.
    #[must_use]
    pub fn with_material(self, material: AssetRef) -> Self {
        Self { material, ..self }
    }
}

impl From<Mesh> for GeneratedMesh {
    fn from(Mesh { positions, normals, uvs, indices, .. }: Mesh) -> Self {
        Self { positions: positions.0, normals: normals.0, uvs: uvs.0, indices: indices.0, ..Self::default() }
    }
}

impl From<GeneratedMesh> for Mesh {
    fn from(GeneratedMesh { positions, normals, uvs, indices, .. }: GeneratedMesh) -> Self {
        Self {
            positions: Packed(positions),
            normals: Packed(normals),
            uvs: Packed(uvs),
            indices: Packed(indices),
            ..Self::default()
        }
    }
}
