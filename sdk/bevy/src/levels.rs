//! Spawns a level's glTF file, and gives its entities the components that its nodes carry.

use crate::appearance;
use crate::values::{Misfit, Reader, former_paths};
use bevy_asset::{AssetPath, AssetServer};
use bevy_ecs::prelude::*;
use bevy_gltf::{GltfAssetLabel, GltfExtras};
use bevy_reflect::{ReflectFromReflect, TypeRegistration, TypeRegistry};
use bevy_world_serialization::{WorldAssetRoot, WorldInstanceReady, WorldInstanceSpawner};
use serde_json::Value as Json;
use std::collections::HashMap;
use std::fmt;

/// The member of a node's `extras` that has what Skein's form has no place for.
pub(crate) const NOTES: &str = "mortiseBevy";

/// Spawns a level as this entity's children. Change it to go to another level, and despawn the entity to remove the level.
#[derive(Component, Clone, Debug)]
pub struct Level {
    /// Its path in the game's assets, such as `levels/main.glb`.
    pub path: String,
}

impl Level {
    /// The level with this path in the game's assets.
    pub fn new(path: impl Into<String>) -> Self {
        Self { path: path.into() }
    }

    pub(crate) fn scene(&self) -> AssetPath<'static> {
        GltfAssetLabel::Scene(0).from_asset(self.path.clone())
    }
}

/// Triggered when the entities of a level have all their components. That happens again each time the level is saved.
#[derive(EntityEvent, Clone, Debug)]
pub struct LevelReady {
    /// The entity that holds the level.
    pub entity: Entity,
    /// What did not fit the game's types. These have been logged too.
    pub errors: Vec<LevelError>,
}

/// A value in a level that does not fit the game's types.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LevelError {
    /// The name of its entity.
    pub entity: String,
    /// The path of its component's type.
    pub component: String,
    /// The way to it inside that component, such as `.stops[2].wait`. It is empty for the whole component.
    pub field: String,
    /// What is wrong.
    pub cause: String,
}

impl fmt::Display for LevelError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{} of {:?}: {}", self.component, self.field, self.entity, self.cause)
    }
}

impl std::error::Error for LevelError {}

pub(crate) fn load(levels: Query<(Entity, &Level), Changed<Level>>, assets: Res<AssetServer>, mut commands: Commands) {
    for (entity, level) in &levels {
        commands.entity(entity).insert(WorldAssetRoot(assets.load(level.scene())));
    }
}

pub(crate) fn fill_when_spawned(ready: On<WorldInstanceReady>, mut commands: Commands) {
    let ready = *ready;
    commands.queue(move |world: &mut World| fill(world, ready));
}

fn fill(world: &mut World, WorldInstanceReady { entity: root, instance_id }: WorldInstanceReady) {
    let with_extras =
        |entity: Entity| Some((entity, serde_json::from_str(&world.get::<GltfExtras>(entity)?.value).ok()?));
    let spawned = world.resource::<WorldInstanceSpawner>().iter_instance_entities(instance_id);
    let mut nodes: Vec<(Entity, Json)> = spawned.filter_map(with_extras).collect();
    nodes.sort_by_key(|(entity, _)| entity.index());
    appearance::match_the_editor(world, &nodes);

    let referred = HashMap::from_iter(
        nodes.iter().filter_map(|(entity, extras)| Some((extras[NOTES]["node"].as_u64()?, *entity))),
    );
    let (registry, server) = (world.resource::<AppTypeRegistry>().clone(), world.resource::<AssetServer>().clone());
    let (registry, mut errors) = (registry.read(), Vec::new());
    for (entity, extras) in &nodes {
        let name = world.get::<Name>(*entity).map(Name::to_string).unwrap_or_default();
        for (path, json) in extras["skein"].as_array().into_iter().flatten().filter_map(Json::as_object).flatten() {
            let assets = &extras[NOTES]["assets"];
            let mut reader = Reader {
                registry: &registry,
                server: &server,
                nodes: &referred,
                assets,
                place: String::new(),
                unused: Vec::new(),
            };
            let failure = insert(world, *entity, path, json, &mut reader).err();
            let describe =
                |Misfit { field, cause }| LevelError { entity: name.clone(), component: path.clone(), field, cause };
            errors.extend(reader.unused.into_iter().chain(failure).map(describe));
        }
    }
    drop(registry);
    let file =
        world.get::<WorldAssetRoot>(root).and_then(|root| root.0.path()).map(|path| path.without_label().to_string());
    errors.iter().for_each(|error| tracing::error!("{}: {error}", file.as_deref().unwrap_or("a level")));
    if world.get::<WorldAssetRoot>(root).is_some() {
        world.trigger(LevelReady { entity: root, errors });
    }
}

/// The type with this path. If there is none, it is the one that had it, or else the one that has moved to another module.
fn find<'a>(registry: &'a TypeRegistry, path: &str) -> Option<&'a TypeRegistration> {
    let renamed = || registry.iter().find(|known| former_paths(known.type_info()).iter().any(|was| was == path));
    let moved = || {
        registry
            .get_with_short_type_path(path.rsplit("::").next()?)
            .filter(|known| known.type_info().ty().crate_name() == path.split("::").next())
    };
    registry.get_with_type_path(path).or_else(renamed).or_else(moved)
}

fn insert(world: &mut World, entity: Entity, path: &str, json: &Json, reader: &mut Reader) -> Result<(), Misfit> {
    let known = find(reader.registry, path)
        .ok_or_else(|| reader.misfit("the game has no such type, or has not registered it"))?;
    let component =
        known.data::<ReflectComponent>().ok_or_else(|| reader.misfit("its type needs #[reflect(Component)]"))?;
    let value = reader.value(known.type_info(), json)?;
    // Bevy would panic at a value that it cannot convert.
    let value = known.data::<ReflectFromReflect>().and_then(|convert| convert.from_reflect(&*value));
    let value = value.ok_or_else(|| reader.misfit("Bevy's reflection cannot make a value of this type"))?;
    // An observer of an earlier component may have despawned it.
    if let Ok(mut entity) = world.get_entity_mut(entity) {
        component.insert(&mut entity, value.as_partial_reflect(), reader.registry);
    }
    Ok(())
}
