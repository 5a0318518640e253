//! Makes a level's lights, cameras and hidden entities look as they do in the editor.

use crate::levels::NOTES;
use bevy_camera::visibility::Visibility;
use bevy_camera::{Camera, Exposure, Projection, ScalingMode};
use bevy_color::{Color, ColorToComponents, LinearRgba};
use bevy_ecs::prelude::*;
use bevy_light::{DirectionalLight, PointLight, SpotLight};
use serde_json::Value as Json;

pub(crate) fn match_the_editor(world: &mut World, nodes: &[(Entity, Json)]) {
    let primary =
        nodes.iter().find(|(_, extras)| extras[NOTES]["camera"]["primary"] == true).map(|(entity, _)| *entity);
    for (entity, extras) in nodes {
        let Ok(mut node) = world.get_entity_mut(*entity) else { continue };
        if extras["mortiseNotes"]["inactive"] == true {
            node.insert(Visibility::Hidden);
        }
        if let Some((mut camera, primary)) = node.get_mut::<Camera>().zip(primary) {
            camera.is_active = *entity == primary;
        }
        if let Some((mut projection, height)) =
            node.get_mut::<Projection>().zip(extras[NOTES]["camera"]["height"].as_f64())
            && let Projection::Orthographic(lens) = &mut *projection
        {
            lens.scaling_mode = ScalingMode::FixedVertical { viewport_height: height as f32 };
        }
        if let Some(shadows) = extras[NOTES]["shadows"].as_bool() {
            // Bevy gives a node's light an entity of its own.
            let children = node.get::<Children>().map(|children| children.to_vec()).unwrap_or_default();
            children.into_iter().for_each(|child| match_light(world.entity_mut(child), shadows));
        }
    }
}

fn match_light(mut entity: EntityWorldMut, shadows: bool) {
    // The editor's lights are for an exposure of 1.
    let scale = 1.0 / Exposure::default().exposure();
    // Bevy has taken glTF's linear numbers for sRGB.
    let linear = |color: Color| LinearRgba::from_f32_array(color.to_srgba().to_f32_array()).into();
    if let Some(mut sun) = entity.get_mut::<DirectionalLight>() {
        (sun.color, sun.illuminance, sun.shadow_maps_enabled) = (linear(sun.color), sun.illuminance * scale, shadows);
    } else if let Some(mut lamp) = entity.get_mut::<PointLight>() {
        (lamp.color, lamp.intensity, lamp.shadow_maps_enabled) = (linear(lamp.color), lamp.intensity * scale, shadows);
    } else if let Some(mut spot) = entity.get_mut::<SpotLight>() {
        (spot.color, spot.intensity, spot.shadow_maps_enabled) = (linear(spot.color), spot.intensity * scale, shadows);
        // Bevy has made the bulb as large as its range.
        spot.radius = 0.0;
    }
}
