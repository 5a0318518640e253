//! Sections of the Inspector that show more than plain fields: a mesh's figures, the names of its morph targets, and the
//! parameters of a material's shader.

use crate::draw::surface_shader::Shader;
use crate::scene::Pace;
use crate::services::so_far;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Material, Morph};
use mortise_sdk::{StructType, Type};

#[inspector]
fn mesh_renderer(ui: &mut Ui, component: &mut MeshRenderer, entity: EntityRef) -> Result<()> {
    ui.default_fields(component);
    let editor = ui.editor();
    let render_scene = so_far(&editor, ui.scene(), Pace::Idle)?;
    let Some((model, _)) = render_scene.batches.find(entity.id()).filter(|(model, _)| !model.placeholder) else {
        return Ok(());
    };
    let (levels, triangles) = match model.coarser(editor) {
        Some(coarser) => {
            let counts = std::iter::once(&model.mesh.whole).chain(coarser).map(|level| level.detail.indices.len() / 3);
            ((coarser.len() + 1).to_string(), counts.map(|count| count.to_string()).collect::<Vec<_>>().join(", "))
        }
        None => ("Simplifying…".into(), model.mesh.triangle_count().to_string()),
    };
    ui.separator();
    ui.property("Vertices", |ui| ui.label(model.mesh.positions().len().to_string()));
    ui.property("Triangles", |ui| ui.label(model.mesh.triangle_count().to_string()));
    ui.property("Material Slots", |ui| ui.label(model.mesh.slot_centers.len().to_string()));
    ui.property_with_tooltip("LODs", &format!("Triangles in each level of detail: {triangles}"), |ui| ui.label(levels));
    Ok(())
}

#[inspector]
fn morph(ui: &mut Ui, morph: &mut Morph, entity: EntityRef) -> Result<()> {
    let render_scene = so_far(&ui.editor(), ui.scene(), Pace::Idle)?;
    let targets = render_scene.batches.find(entity.id()).map_or(&[][..], |(model, _)| model.mesh.morphs());
    if targets.is_empty() {
        ui.label(Text::new("The mesh has no morph targets.").weak());
    }
    for (index, target) in targets.iter().enumerate() {
        let name = if target.name.is_empty() { format!("Target {}", index + 1) } else { target.name.clone() };
        let mut weight = morph.weights.get(index).copied().unwrap_or_default();
        if ui
            .scope(index, |ui| ui.property(&name, |ui| ui.number(Number::new(&name).step(0.005), &mut weight)))
            .changed()
        {
            morph.weights.resize(morph.weights.len().max(index + 1), 0.0);
            morph.weights[index] = weight;
        }
    }
    Ok(())
}

#[asset_inspector]
fn material(ui: &mut Ui, material: &mut Material) {
    ui.default_fields(material);
    let shader =
        Some(&material.shader).filter(|shader| !shader.is_empty()).map(|shader| ui.editor().assets().get(shader));
    let Some(Ok(Shader { parameters, .. })) = shader else { return };
    let before = Value::fields(parameters.iter().map(|it| (it.field.name.as_str(), it.value(&material.parameters))));
    let ty = StructType { name: "Parameters".into(), fields: parameters.iter().map(|it| it.field.clone()).collect() };
    let mut after = before.clone();
    ui.separator();
    ui.scope("parameters", |ui| ui.fields(&Type::Struct(ty), &mut after));
    let Value::Struct(fields) = after else { return };
    let changed = fields.into_iter().filter(|(name, value)| before.field(name) != Some(value));
    material.parameters.extend(changed.map(|(name, value)| (name.to_string(), value)));
}
