//! Collects what an exporter writes: the entities, and the meshes, materials and images that they draw.

use super::export_poses::{self, ExportedJoint};
use super::{AlphaMode, CircleRenderer, GeneratedMesh, Image, Material, Mesh, MeshRenderer};
use super::{SpriteRenderer, Target, TextRenderer, Transform};
use mortise_sdk::assets::{Asset, Export, is_file};
use mortise_sdk::glam::{Mat4, Vec3};
use mortise_sdk::{AssetRef, Color, Component, Editor, Entity, EntityRef, Result, bail};
use std::collections::{BTreeSet, HashMap};

/// The components that draw something without a mesh.
fn flat_components() -> [&'static str; 3] {
    [SpriteRenderer::name(), CircleRenderer::name(), TextRenderer::name()]
}

impl Export {
    /// Collects the roots and their descendants, including hidden ones, with the meshes and materials that they draw.
    /// Missing assets, and components that have no mesh to write, are left out with a warning.
    pub fn contents(&self) -> Contents {
        let entities: Vec<EntityRef> =
            self.roots().iter().flat_map(|root| [*root].into_iter().chain(root.descendants())).collect();
        let numbers: HashMap<Entity, usize> = entities.iter().map(|entity| entity.id()).zip(0..).collect();
        for flat in flat_components() {
            if entities.iter().any(|entity| entity.has_named(flat)) {
                log::warn!("{flat} components have no mesh, so other programs will not show them");
            }
        }
        let mut gathering = Gathering::default();
        for entity in entities {
            let parent = entity.parent().and_then(|parent| numbers.get(&parent.id()).copied());
            let world_from_local = match parent.map(|parent| &gathering.contents.entities[parent]) {
                Some(parent) => parent.world_from_local * export_poses::parent_from_local(entity),
                None => export_poses::world_from_local(entity),
            };
            let drawn = world_from_local.is_finite().then(|| gathering.drawn(entity)).flatten();
            let (mesh, materials) = drawn.unzip();
            gathering.contents.entities.push(ExportedEntity {
                entity,
                parent,
                world_from_local,
                mesh,
                materials: materials.unwrap_or_default(),
                joints: Vec::new(),
                morph_weights: Vec::new(),
            });
        }
        let Contents { entities, meshes, .. } = &mut gathering.contents;
        for index in 0..entities.len() {
            let Some((_, mesh)) = entities[index].mesh.map(|mesh| &meshes[mesh]) else { continue };
            entities[index].joints =
                export_poses::joints(&entities[index], mesh, entities, &numbers).unwrap_or_default();
            entities[index].morph_weights = export_poses::morph_weights(entities[index].entity, mesh);
        }
        gathering.contents
    }

    /// Loads an asset, and returns it with its name. Returns `None` for an empty reference. If the asset is missing, it
    /// logs a warning and returns `None`.
    pub fn asset<T: Asset>(&self, reference: &AssetRef) -> Option<(String, T)> {
        load(reference).map(|asset| (asset_name(reference), asset))
    }

    /// Loads one of a material's maps, and returns its name and its image. Returns `None` for an empty reference. If
    /// the image is missing, malformed or a camera's target, it logs a warning and returns `None`.
    pub fn image(&self, reference: &AssetRef) -> Option<(String, Image)> {
        if !reference.is_empty() && Editor::current().assets().get_now::<Target>(reference).is_ok() {
            log::warn!("the texture {} is left out of the export, since a camera draws it", reference.path);
            return None;
        }
        let (name, image) = self.asset::<Image>(reference)?;
        if image.pixels.0.is_empty()
            || image.pixels.0.len() as u64 / 4 != u64::from(image.width) * u64::from(image.height)
        {
            log::warn!("the image {} is left out of the export: its pixels do not fit its size", reference.path);
            return None;
        }
        Some((name, image))
    }
}

/// What [`Export::contents`] found.
#[derive(Default)]
pub struct Contents {
    /// The entities. Each comes after its parent.
    pub entities: Vec<ExportedEntity>,
    /// Each mesh, listed once, with its name. Every mesh has at least one triangle, only finite numbers, and normals of
    /// length 1.
    pub meshes: Vec<(String, Mesh)>,
    /// Each material with its name. A material is listed once for each [`MeshRenderer::color`] that tints it.
    pub materials: Vec<(String, Material)>,
}

impl Contents {
    /// Warns of the materials' shaders, and of the components that the exporter leaves out. `written` names those that
    /// it writes besides poses and meshes.
    pub fn warn_of_the_rest(&self, written: &[&str]) {
        let shaders = self.materials.iter().map(|(_, material)| &material.shader).filter(|shader| !shader.is_empty());
        for shader in BTreeSet::from_iter(shaders.map(|shader| &shader.path)) {
            log::warn!("the shader {shader} is left out of the export");
        }
        let handled = [written, &flat_components(), &[Transform::name(), MeshRenderer::name()]].concat();
        let types = Editor::current().component_types();
        let shown = types.iter().filter(|known| !known.info.hidden && !known.info.derived).map(|known| &*known.id);
        let is_used = |name: &&str| self.entities.iter().any(|exported| exported.entity.has_named(name));
        let others = Vec::from_iter(shown.filter(|name| !handled.contains(name)).filter(is_used));
        if !others.is_empty() {
            log::warn!("these components are left out of the export: {}", others.join(", "));
        }
    }
}

/// One entity of an export.
pub struct ExportedEntity {
    /// The entity, from which you can read its name and other components.
    pub entity: EntityRef,
    /// Its parent's index in [`Contents::entities`], or `None` if it is one of the roots.
    pub parent: Option<usize>,
    /// The matrix from its local space to world space, by the saved poses.
    pub world_from_local: Mat4,
    /// Its mesh's index in [`Contents::meshes`], if it has a mesh.
    pub mesh: Option<usize>,
    /// An index in [`Contents::materials`] for each of that mesh's [slots](Mesh::slots).
    pub materials: Vec<usize>,
    /// The bones of its [`Skin`](super::Skin), which include all that its mesh names. Without a skin, this is empty.
    pub joints: Vec<ExportedJoint>,
    /// A weight for each of its mesh's morph targets.
    pub morph_weights: Vec<f32>,
}

/// The [`Contents`] collected so far, with the index that each asset has there.
#[derive(Default)]
struct Gathering {
    contents: Contents,
    meshes: HashMap<String, Option<usize>>,
    loaded: HashMap<String, Material>,
    tinted: HashMap<(String, [u32; 4]), usize>,
}

impl Gathering {
    /// Returns the index of an entity's mesh, and the index of each slot's material.
    fn drawn(&mut self, entity: EntityRef) -> Option<(usize, Vec<usize>)> {
        let renderer = entity.get::<MeshRenderer>();
        let generated = entity.is_enabled(GeneratedMesh::name()).then(|| entity.get::<GeneratedMesh>()).flatten();
        let own_material = generated.as_ref().map(|generated| generated.material.clone()).unwrap_or_default();
        let mesh = match generated {
            Some(generated) => self.add_mesh(entity.name(), generated.into())?,
            None => self.shared_mesh(&renderer.as_ref()?.mesh)?,
        };
        let MeshRenderer { color, materials, .. } = renderer.unwrap_or_default();
        let drawn = &self.contents.meshes[mesh].1;
        let (slots, first_drawn) = (drawn.slots(), drawn.slots().iter().position(|slot| !slot.is_empty())?);
        // A slot with no triangles must not bring its material into the export.
        let shown = (0..slots.len()).map(|slot| if slots[slot].is_empty() { first_drawn } else { slot });
        let named = shown.map(|slot| drawn.slot_material(slot, &materials).filter(|named| !named.is_empty()));
        let named: Vec<AssetRef> = named.map(|named| named.unwrap_or(&own_material).clone()).collect();
        Some((mesh, named.iter().map(|named| self.material(named, color)).collect()))
    }

    fn shared_mesh(&mut self, reference: &AssetRef) -> Option<usize> {
        if let Some(known) = self.meshes.get(reference.key()) {
            return *known;
        }
        let number = load(reference).and_then(|mesh| self.add_mesh(asset_name(reference), mesh));
        self.meshes.insert(reference.key().into(), number);
        number
    }

    fn add_mesh(&mut self, name: String, mut mesh: Mesh) -> Option<usize> {
        if mesh.indices.0.is_empty() {
            return None;
        }
        complete(&mut mesh).map_err(|error| log::warn!("the mesh {name:?} is left out of the export: {error}")).ok()?;
        self.contents.meshes.push((name, mesh));
        Some(self.contents.meshes.len() - 1)
    }

    fn material(&mut self, reference: &AssetRef, tint: Color) -> usize {
        let key = (reference.key().to_owned(), <[f32; 4]>::from(tint).map(f32::to_bits));
        *self.tinted.entry(key).or_insert_with(|| {
            let loaded = self.loaded.entry(reference.key().into());
            // The renderer draws both sides of a mesh that has no material.
            let plain = || Material { double_sided: true, ..Material::default() };
            let mut material = loaded.or_insert_with(|| load(reference).unwrap_or_else(plain)).clone();
            if material.alpha == AlphaMode::Opaque {
                material.color.a = 1.0;
            }
            if tint.a < 1.0 {
                material.alpha = AlphaMode::Blend;
            }
            material.color = Color::from_linear(material.color.to_linear() * tint.to_linear());
            let name = if reference.is_empty() { "Default".into() } else { asset_name(reference) };
            self.contents.materials.push((name, material));
            self.contents.materials.len() - 1
        })
    }
}

pub(super) fn load<T: Asset>(reference: &AssetRef) -> Option<T> {
    if reference.is_empty() {
        return None;
    }
    let warn = |_| log::warn!("the {} {} is missing, and is left out of the export", T::KIND, reference.path);
    Editor::current().assets().get_now(reference).map_err(warn).ok()
}

/// Returns an asset's name inside its file. For a whole file, returns the file's name without any extension.
fn asset_name(reference: &AssetRef) -> String {
    let reference = &Editor::current().assets().current(reference);
    let file = reference.path.rsplit(['/', '\\']).next().unwrap_or_default();
    match file.rsplit_once(if is_file(reference) { '#' } else { ':' }) {
        Some((_, part)) => part.into(),
        None => file.split('.').next().unwrap_or_default().into(),
    }
}

/// Checks a mesh, and fills in the normals with which the renderer draws it.
fn complete(mesh: &mut Mesh) -> Result<()> {
    mesh.check()?;
    if !mesh.uvs.0.iter().all(|uv| uv.is_finite()) || !mesh.colors.0.iter().all(|color| color.is_finite()) {
        bail!("it has a texture coordinate or a colour that is not finite");
    }
    let mut offsets = mesh.morphs.iter().flat_map(|target| target.positions.0.iter().chain(&target.normals.0));
    if !offsets.all(|offset| offset.is_finite()) || !mesh.weights.0.iter().all(|weights| weights.is_finite()) {
        bail!("it has a morph target or a joint's weight that is not finite");
    }
    if mesh.flat && mesh.normals.0.is_empty() {
        *mesh = mesh.faceted();
    }
    let positions = &mesh.positions.0;
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for corners in mesh.indices.0.chunks_exact(3) {
        let [a, b, c] = [0, 1, 2].map(|corner| positions[corners[corner] as usize]);
        corners.iter().for_each(|corner| sums[*corner as usize] += (b - a).cross(c - a));
    }
    mesh.normals.0.resize(positions.len(), Vec3::ZERO);
    for (normal, sum) in mesh.normals.0.iter_mut().zip(sums) {
        *normal = normal.try_normalize().unwrap_or_else(|| sum.normalize_or(Vec3::Y));
    }
    Ok(())
}
