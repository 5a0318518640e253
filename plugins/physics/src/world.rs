//! Rapier's world, and what ties it to a scene.

use crate::groups::Group;
use crate::shapes::Shapes;
use crate::touches::Touches;
use indexmap::IndexMap;
use mortise_sdk::prelude::*;
use mortise_sdk::{Changes, EntityHasher, EntityMap, StateGuard};
use rapier3d::prelude::{ColliderHandle, Group as Layers, InteractionGroups, InteractionTestMode, PhysicsWorld};
use std::collections::BTreeSet;
use std::hash::BuildHasherDefault;

/// In seconds. It is Rapier's default too.
pub const STEP: f64 = 1.0 / 60.0;

#[derive(Default)]
pub struct World {
    pub rapier: PhysicsWorld,
    pub scene: Scene,
    /// Counts how often it has been made anew.
    pub serial: u64,
    pub changes: Changes,
    /// By their roots. They lie in the order in which they were built, which is mostly that of a sweep over the scene.
    pub groups: IndexMap<Entity, Group, BuildHasherDefault<EntityHasher>>,
    /// For each entity, the roots of the groups that must hear when it changes. Some may have gone.
    pub dependents: EntityMap<BTreeSet<Entity>>,
    /// The groups that are on their way to a pose, and those that are inside another body.
    pub steered: BTreeSet<Entity>,
    pub nested: BTreeSet<Entity>,
    /// The groups that have been built or changed since the last step. Rapier does not list them as awake yet.
    pub touched: BTreeSet<Entity>,
    pub shapes: Shapes,
    pub layers: Vec<String>,
}

#[derive(State, Default)]
pub struct Worlds {
    #[field(skip)]
    playing: World,
    /// For the rays and moves of scripts that are run by hand.
    #[field(skip)]
    edited: World,
    pub touches: Touches,
    /// The seconds by which the playing world is ahead of the game's clock.
    pub lead: f64,
}

impl Worlds {
    /// The worlds, with that of the active scene up to date.
    pub fn current(editor: &Editor) -> Result<StateGuard<Self>> {
        let mut worlds = editor.state::<Self>()?;
        worlds.of(editor.scene()).0.sync(editor.scene());
        Ok(worlds)
    }

    pub fn of(&mut self, scene: Scene) -> (&mut World, &mut Touches) {
        (if scene.original().is_some() { &mut self.playing } else { &mut self.edited }, &mut self.touches)
    }
}

#[on_stop]
fn forget(worlds: &mut Worlds) {
    *worlds = Worlds::default();
}

pub fn to_user_data(entity: Entity) -> u128 {
    u128::from_le_bytes(entity.0)
}

pub fn from_user_data(data: u128) -> Entity {
    Entity(data.to_le_bytes())
}

impl World {
    pub fn entity_of(&self, collider: ColliderHandle) -> Entity {
        self.rapier.colliders.get(collider).map_or(Entity::NONE, |collider| from_user_data(collider.user_data))
    }

    /// A layer gets its number when a collider first names it. Rapier has 32, of which the first is the unnamed one.
    fn layer(&mut self, name: &str) -> Layers {
        if !name.is_empty() && !self.layers.iter().any(|known| known == name) {
            self.layers.push(name.into());
            if self.layers.len() > 31 {
                log::warn!("the layer {name:?} is taken for the unnamed one, since a scene can have 31 layers at most");
            }
        }
        self.known_layer(name).unwrap_or(Layers::GROUP_1)
    }

    pub fn known_layer(&self, name: &str) -> Option<Layers> {
        let index =
            [""].into_iter().chain(self.layers.iter().map(String::as_str)).take(32).position(|known| known == name);
        index.map(|index| Layers::from_bits_retain(1 << index))
    }

    pub fn interaction(&mut self, layer: &str, ignores: &[String]) -> InteractionGroups {
        let ignored = Layers::from_iter(ignores.iter().map(|name| self.layer(name)));
        InteractionGroups::new(self.layer(layer), !ignored, InteractionTestMode::And)
    }

    /// Lets rays and characters find a group where it is now, which Rapier would otherwise learn only at the next step.
    pub fn publish(&mut self, root: Entity) {
        let (rapier, Some(group)) = (&mut self.rapier, self.groups.get(&root)) else { return };
        let body = &rapier.bodies[group.body];
        for handle in body.colliders() {
            let collider = &mut rapier.colliders[*handle];
            collider.set_position(*body.position() * collider.position_wrt_parent().copied().unwrap_or_default());
            rapier.broad_phase.set_aabb(&rapier.integration_parameters, *handle, collider.compute_aabb());
        }
    }
}
