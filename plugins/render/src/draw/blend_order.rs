//! The order in which see-through things are blended: back to front.

use mortise_sdk::prelude::*;
use mortise_sdk::spatial::View;
use std::collections::BTreeMap;

/// Something to blend, and where it is.
#[derive(Clone, Copy)]
pub struct Layer<T> {
    pub thing: T,
    pub center: Vec3,
    /// The normal of its plane if it is flat, and otherwise zero.
    pub normal: Vec3,
    /// A higher one is on top, however far away it is.
    pub sorting_layer: i32,
    /// Settles a tie: the higher is on top.
    pub rank: usize,
}

/// Sorts the layers, and gives whether some are flat and may cut through others, which no order can show.
pub fn back_to_front<T: Copy>(layers: &mut [Layer<T>], view: &View) -> bool {
    sort_by_distance(layers, |layer| view.depth(layer.center));
    // From aside, a small sprite just in front of a large one can have the farther centre. So parallel
    // layers share out their places again, by the distance of their planes.
    let mut families: BTreeMap<[i32; 3], Vec<usize>> = BTreeMap::new();
    for (place, layer) in layers.iter().enumerate() {
        let [front, back] =
            [1000.0, -1000.0].map(|scale| (layer.normal * scale).round().to_array().map(|part| part as i32));
        families.entry(front.max(back)).or_default().push(place);
    }
    for places in families.values() {
        let normal = layers[places[0]].normal;
        if normal == Vec3::ZERO {
            continue;
        }
        let (eye, heading) = (view.eye.dot(normal), view.forward.dot(normal).signum());
        let mut family: Vec<_> = places.iter().map(|place| layers[*place]).collect();
        sort_by_distance(&mut family, |layer| {
            // Rounding keeps the layers of one slanted plane level with each other.
            let plane = (f64::from(layer.center.dot(normal)) * 5e4).round() / 5e4;
            let offset = plane as f32 - eye;
            if view.orthographic { offset * heading } else { offset.abs() }
        });
        places.iter().zip(family).for_each(|(place, layer)| layers[*place] = layer);
    }
    layers.sort_by_key(|layer| layer.sorting_layer);
    // Sorting layers overrule depth.
    families.len() > 1 && layers[0].sorting_layer == layers[layers.len() - 1].sorting_layer
}

fn sort_by_distance<T: Copy>(layers: &mut [Layer<T>], distance: impl Fn(&Layer<T>) -> f32) {
    let mut keyed: Vec<_> = layers.iter().map(|layer| (distance(layer), *layer)).collect();
    keyed.sort_by(|(a, first), (b, second)| b.total_cmp(a).then(first.rank.cmp(&second.rank)));
    layers.iter_mut().zip(keyed).for_each(|(place, (_, layer))| *place = layer);
}
