//! A mesh renderer's section of the Inspector: its fields, and the figures of its mesh.

use crate::services::Renderer;
use mortise_sdk::prelude::*;

#[inspector]
fn mesh_renderer(ui: &mut Ui, component: &mut MeshRenderer, entity: EntityRef) -> Result<()> {
    ui.default_fields(component);
    let editor = ui.editor();
    // The fields may show thumbnails, which need the renderer, so it is borrowed only now.
    let mut renderer = editor.state::<Renderer>()?;
    let render_scene = renderer.scenes.current(&editor, ui.scene());
    let Some((model, _)) = render_scene.batches.find(entity.id()).filter(|(model, _)| !model.placeholder) else {
        return Ok(());
    };
    let (levels, triangles) = match model.coarser(editor) {
        Some(coarser) => {
            let counts = std::iter::once(&model.whole).chain(coarser).map(|level| level.detail.indices.len() / 3);
            ((coarser.len() + 1).to_string(), counts.map(|count| count.to_string()).collect::<Vec<_>>().join(", "))
        }
        None => ("Simplifying…".into(), model.triangles().len().to_string()),
    };
    ui.separator();
    ui.property("Vertices", |ui| ui.label(model.vertex_count().to_string()));
    ui.property("Triangles", |ui| ui.label(model.triangles().len().to_string()));
    ui.property("Material Slots", |ui| ui.label(model.slot_centers.len().to_string()));
    ui.property_with_tooltip("LODs", &format!("Triangles in each level of detail: {triangles}"), |ui| ui.label(levels));
    Ok(())
}
