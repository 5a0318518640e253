//! Keeps each material slot of a mesh in its place when the model is exported again.
//!
//! A renderer lists its materials by position. A slot is named after the material that the file gives it, so the mesh
//! is rearranged to have its slots where they were. A slot that has gone stays, with no triangles.

use super::parts::Part;
use mortise_sdk::Packed;
use mortise_sdk::assets::ImportedEntity;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::SlotOrigin;
use std::collections::{HashMap, VecDeque};

/// For each slot as scenes know it, which of the file's slots it is now.
type Order = Vec<Option<usize>>;

/// Arranges a model's meshes, which come with their parts and the store keys of their references, and the renderers
/// among its entities. `slot_name` gives the name of a slot that has this material, and `material_of` does the reverse.
pub fn arrange_slots<'a>(
    meshes: impl Iterator<Item = (String, &'a mut Part, &'a mut Value)>,
    entities: &mut [ImportedEntity],
    slot_name: impl Fn(&AssetRef) -> String,
    material_of: impl Fn(&str) -> AssetRef,
) -> Result<()> {
    let components = entities.iter_mut().flat_map(|entity| &mut entity.components);
    let mut renderers: HashMap<String, Vec<&mut Value>> = HashMap::new();
    for (_, fields) in components.filter(|(name, _)| name == MeshRenderer::name()) {
        if let Some(Value::Asset(mesh)) = fields.field("mesh") {
            renderers.entry(mesh.key().into()).or_default().push(fields);
        }
    }
    for (key, part, value) in meshes {
        let Some(renderers) = renderers.remove(&key) else { continue };
        let count = value.field("submeshes").and_then(Value::items).map_or(0, <[_]>::len).max(1);
        let own = materials(renderers[0], count)?;
        let order = follow(part, own.iter().map(&slot_name).collect());
        if order.iter().copied().eq((0..count).map(Some)) && part.added_slots == 0 {
            continue;
        }
        let mut mesh = Mesh::from_value(std::mem::take(value))?;
        mesh.check()?;
        rearrange(&mut mesh, &order);
        // A slot that has gone is still given its material, since it may come back.
        let in_order = |materials: &[AssetRef]| -> Vec<AssetRef> {
            let material = |(place, name): (&Option<usize>, &String)| {
                place.map_or_else(|| material_of(name), |place| materials[place].clone())
            };
            order.iter().zip(&part.slots).map(material).collect()
        };
        mesh.slot_origins = origins(part, in_order(&own));
        *value = mesh.to_value();
        for renderer in renderers {
            let arranged = in_order(&materials(renderer, count)?).to_value();
            renderer.field_mut("materials").into_iter().for_each(|listed| *listed = arranged.clone());
        }
    }
    Ok(())
}

/// The material that a renderer gives each of so many slots.
fn materials(renderer: &Value, count: usize) -> Result<Vec<AssetRef>> {
    let mut listed = renderer.field("materials").cloned().map_or(Ok(Vec::new()), Vec::<AssetRef>::from_value)?;
    listed.resize(count, listed.last().cloned().unwrap_or_default());
    Ok(listed)
}

/// Finds the part's slots among those that the file has now, and adds the new ones to it.
fn follow(part: &mut Part, names: Vec<String>) -> Order {
    let mut places: HashMap<&str, VecDeque<usize>> = HashMap::new();
    names.iter().enumerate().for_each(|(place, name)| places.entry(name).or_default().push_back(place));
    let mut order: Order = part.slots.iter().map(|name| places.get_mut(name.as_str())?.pop_front()).collect();
    let mut new: Vec<usize> = places.into_values().flatten().collect();
    new.sort_unstable();
    let gone: Vec<usize> = (0..order.len()).filter(|slot| order[*slot].is_none()).collect();
    let just_gone: Vec<usize> =
        gone.iter().copied().filter(|slot| part.gone_slots.binary_search(slot).is_err()).collect();
    // As many slots came as went, or the one that went had no material and so may be any new one.
    if just_gone.len() == new.len() || matches!(just_gone[..], [slot] if part.slots[slot].is_empty()) {
        part.replaced_slots.extend((order.len()..order.len() + new.len()).zip(just_gone));
    }
    part.added_slots += if part.slots.is_empty() { 0 } else { new.len() };
    part.gone_slots = gone;
    part.slots.extend(new.iter().map(|place| names[*place].clone()));
    order.extend(new.into_iter().map(Some));
    order
}

fn origins(part: &Part, materials: Vec<AssetRef>) -> Vec<SlotOrigin> {
    let (first_added, replaced) = (materials.len().saturating_sub(part.added_slots), &part.replaced_slots);
    let replaced: HashMap<usize, usize> = replaced.iter().copied().collect();
    let origin = |(slot, material)| SlotOrigin {
        material,
        is_added: slot >= first_added,
        replaces: replaced.get(&slot).copied(),
    };
    materials.into_iter().enumerate().map(origin).collect()
}

fn rearrange(mesh: &mut Mesh, order: &Order) {
    let slots = mesh.slots();
    let ranges = order.iter().map(|place| place.map(|place| slots[place].clone()).unwrap_or_default());
    mesh.submeshes = ranges.clone().map(|range| range.len() as u32).collect();
    mesh.indices = Packed(ranges.flat_map(|range| &mesh.indices.0[range]).copied().collect());
}
