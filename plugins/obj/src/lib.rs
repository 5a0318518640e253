//! Imports and exports Wavefront OBJ, with its MTL material libraries.

#![forbid(unsafe_code)]

mod exporting;
mod exporting_materials;
mod material_libraries;
mod materials;
mod mesh_building;
mod parsing;
mod statements;
mod triangulation;

use mortise_sdk::prelude::*;

#[importer("Wavefront OBJ", extensions = &["obj"], max_mebibytes = 2048)]
fn import_obj(import: &mut Import) -> Result<()> {
    let model = parsing::parse(import)?;
    let file_name = import.path().file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let mut builder = mesh_building::Builder::new(&model);
    let mut objects = Vec::new();
    for (name, faces) in model.objects() {
        let (mesh, slots) = builder.mesh(faces)?;
        // An unnamed mesh cannot take the file's name, which may change while scenes refer to the mesh.
        let (name, mesh_name) = if name.is_empty() { (file_name.as_str(), "Mesh") } else { (name, name) };
        objects.push((import.entity(name, None), import.asset(mesh_name, &mesh), slots));
    }
    if objects.is_empty() {
        import.warn("it has no faces");
    }
    import.progress(0.9)?;
    let materials = material_libraries::load(import, &model.libraries, &model.materials);
    for (entity, mesh, slots) in objects {
        let materials = slots.into_iter().map(|slot| materials[slot].clone()).collect();
        import.add(entity, &Transform::default());
        import.add(entity, &MeshRenderer { mesh, materials, ..MeshRenderer::default() });
    }
    Ok(())
}

#[exporter("Wavefront OBJ", extensions = &["obj"])]
fn export_obj(export: &mut Export) -> Result<()> {
    exporting::write(export)
}

export_plugin!(id = "obj");
