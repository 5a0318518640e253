//! Makes an entity for each node of the default scene, with its pose, mesh, camera and light.

use super::json::Json;
use super::meshes::Drawn;
use crate::{ENDLESS, lights};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Camera, Light, LightKind, Morph, Projection};

const LIGHTS: &str = "KHR_lights_punctual";

/// Returns the entity of each node that is in the scene. `meshes` has those of the file's meshes that have triangles.
pub fn read(root: &Json, meshes: &[Option<Drawn>], import: &mut Import) -> Result<Vec<Option<usize>>> {
    let mut entities = vec![None; root.get("nodes").items()?.len()];
    let (mut cameras, mut lit) = (Vec::new(), Vec::new());
    let mut waiting: Vec<(Json, Option<usize>)> =
        roots(root, import)?.into_iter().rev().map(|node| (node, None)).collect();
    while let Some((node, parent)) = waiting.pop() {
        let mesh = node.get("mesh").present().map(|index| index.follow("meshes")).transpose()?;
        let named = mesh.as_ref().filter(|_| !node.get("name").is_present());
        let entity = import.entity(&named.map_or_else(|| node.name("Node"), |mesh| mesh.name("Mesh")), parent);
        entities[node.index] = Some(entity);
        let transform = transform(&node, import)?;
        import.add(entity, &transform);
        if let Some((source, drawn)) = mesh.and_then(|mesh| Some((mesh.clone(), meshes[mesh.index].as_ref()?))) {
            import.add(entity, &drawn.renderer);
            if drawn.morph_targets > 0 {
                import.add(entity, &morph(&node, &source, drawn.morph_targets)?);
            }
        }
        if node.extension("KHR_node_visibility").get("visible").present().is_some_and(|visible| !visible.is_true()) {
            import.switch_off(entity);
        }
        if let Some(index) = node.extension(LIGHTS).get("light").present() {
            lit.push((light(&index.pick(&root.extension(LIGHTS).get("lights"))?)?, entity));
        }
        if let Some(index) = node.get("camera").present() {
            cameras.push((index.follow("cameras")?, entity));
        }
        for child in node.get("children").items()?.iter().rev() {
            waiting.push((child.follow("nodes")?, Some(entity)));
        }
    }
    // glTF has no primary camera, so the file's first stands for it.
    cameras.sort_by_key(|(camera, _)| camera.index);
    for (place, (source, entity)) in cameras.iter().enumerate() {
        import.add(*entity, &Camera { primary: place == 0, ..camera(source)? });
    }
    let ours = root.get("asset").get("generator").text() == Some(lights::GENERATOR);
    let exposure = if ours { 1.0 } else { lights::exposure(lit.iter().map(|(light, _)| light)) };
    for (mut light, entity) in lit {
        light.intensity *= exposure;
        if light.range <= 0.0 {
            light.range = lights::reach(light.intensity);
        }
        import.add(entity, &light);
    }
    Ok(entities)
}

/// The name that the file gives a node, or else its mesh.
pub fn given_name<'a>(node: &Json<'a>) -> Result<Option<&'a str>> {
    let mesh = node.get("mesh").present().map(|index| index.follow("meshes")).transpose()?;
    Ok([node.clone()]
        .into_iter()
        .chain(mesh)
        .find_map(|owner| owner.get("name").text().filter(|name| !name.is_empty())))
}

fn morph(node: &Json, mesh: &Json, targets: usize) -> Result<Morph> {
    let listed = node.get("weights").present().unwrap_or_else(|| mesh.get("weights")).items()?;
    let mut weights = listed.iter().map(|weight| weight.number_or(0.0)).collect::<Result<Vec<_>>>()?;
    weights.resize(targets, 0.0);
    Ok(Morph { weights })
}

/// The parent of each node. It fails unless the nodes are trees, so that a walk down them ends.
pub fn parents(nodes: &[Json]) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; nodes.len()];
    for node in nodes {
        for index in node.get("children").items()? {
            let child = index.follow("nodes")?;
            if parents[child.index].replace(node.index).is_some() {
                return Err(child.error("is a child twice over: nodes must form trees, with no cycle"));
            }
        }
    }
    // Each climb marks its way. To meet its own mark is a cycle, and an earlier one's is a known way up.
    let mut marks = vec![None; nodes.len()];
    for start in 0..nodes.len() {
        for link in std::iter::successors(Some(start), |link| parents[*link]) {
            match marks[link] {
                Some(mark) if mark == start => {
                    return Err(nodes[link].error("is its own ancestor: the nodes form a cycle"));
                }
                Some(_) => break,
                None => marks[link] = Some(start),
            }
        }
    }
    Ok(parents)
}

/// The default scene's roots.
fn roots<'a>(root: &Json<'a>, import: &mut Import) -> Result<Vec<Json<'a>>> {
    let nodes = root.get("nodes").items()?;
    let parents = parents(&nodes)?;
    let scenes = root.get("scenes").items()?;
    if scenes.len() > 1 {
        import.warn("scenes other than the default one are left out");
    }
    let named = root.get("scene").present().filter(|_| !scenes.is_empty()).map(|index| index.follow("scenes"));
    let Some(scene) = named.transpose()?.or(scenes.into_iter().next()) else {
        return Ok(nodes.into_iter().filter(|node| parents[node.index].is_none()).collect());
    };
    let mut roots =
        scene.get("nodes").items()?.iter().map(|index| index.follow("nodes")).collect::<Result<Vec<_>>>()?;
    // Some exporters list every node of a scene, and not only its roots.
    let mut listed = vec![false; nodes.len()];
    roots.retain(|node| !std::mem::replace(&mut listed[node.index], true));
    roots.retain(|node| !std::iter::successors(parents[node.index], |link| parents[*link]).any(|link| listed[link]));
    Ok(roots)
}

fn transform(node: &Json, import: &mut Import) -> Result<Transform> {
    let mut transform = Transform::at(node.get("translation").numbers_or([0.0; 3])?.into());
    transform.scale = node.get("scale").numbers_or([1.0; 3])?.into();
    let rotation = Vec4::from(node.get("rotation").numbers_or(Vec4::W.into())?);
    transform.set_quat(Quat::from_vec4(rotation.normalize_or(Vec4::W)));
    let matrix = Mat4::from_cols_array(&node.get("matrix").numbers_or(Mat4::IDENTITY.to_cols_array())?);
    if matrix != Mat4::IDENTITY && !transform.set_matrix(matrix) {
        import.warn("shear in a node's matrix is left out");
    }
    Ok(transform)
}

fn camera(source: &Json) -> Result<Camera> {
    /// An orthographic camera's depth is linear, so it cannot be endless.
    const ORTHOGRAPHIC_FAR: f32 = 100_000.0;
    let plain = Camera::default();
    let orthographic = source.get("type").text() == Some("orthographic");
    let lens = source.get(if orthographic { "orthographic" } else { "perspective" });
    let (near, far) = (
        lens.get("znear").number_or(plain.near)?,
        lens.get("zfar").number_or(if orthographic { ORTHOGRAPHIC_FAR } else { ENDLESS })?,
    );
    if orthographic {
        let half = |key| lens.get(key).number_or(1.0).map(|half| half.abs().max(0.0005));
        let (size, aspect) = (half("ymag")? * 2.0, (half("xmag")? / half("ymag")?).max(0.01));
        return Ok(Camera {
            projection: Projection::Orthographic,
            size,
            fixed_aspect: true,
            aspect,
            near,
            far,
            ..plain
        });
    }
    let fov = lens.get("yfov").number_or(plain.fov.to_radians())?.to_degrees().clamp(1.0, 179.0);
    let aspect = Some(lens.get("aspectRatio").number_or(0.0)?).filter(|aspect| *aspect >= 0.01);
    Ok(Camera { fov, near, far, fixed_aspect: aspect.is_some(), aspect: aspect.unwrap_or(plain.aspect), ..plain })
}

/// A light whose range is 0 if the file gives none.
fn light(source: &Json) -> Result<Light> {
    let half_angle = source.get("spot").get("outerConeAngle").number_or(std::f32::consts::FRAC_PI_4)?;
    let inner_angle = source.get("spot").get("innerConeAngle").number_or(0.0)?;
    let is_spot = source.get("type").text() == Some("spot");
    let softness = if is_spot && half_angle > 0.0 { 1.0 - inner_angle / half_angle } else { Light::default().softness };
    Ok(Light {
        kind: match source.get("type").text() {
            Some("directional") => LightKind::Directional,
            Some("point") => LightKind::Point,
            Some("spot") => LightKind::Spot,
            _ => return Err(source.get("type").error("must be directional, point or spot")),
        },
        color: Color::from_linear(Vec3::from(source.get("color").numbers_or([1.0; 3])?).extend(1.0)),
        intensity: source.get("intensity").number_or(1.0)?.max(0.0) / lights::UNIT,
        range: source.get("range").number_or(0.0)?,
        angle: (half_angle.to_degrees() * 2.0).clamp(1.0, 179.0),
        softness: softness.clamp(0.0, 1.0),
        ..Light::default()
    })
}
