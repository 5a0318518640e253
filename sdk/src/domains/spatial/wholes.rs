//! Which entities count as one thing, such as a model with its parts, and which asset that thing comes from.

use super::{MeshRenderer, SpriteRenderer};
use mortise_sdk::{AssetRef, Component, Data, EntityRef};

/// A click on any of this entity's descendants selects this entity first. A prefab instance needs no such mark.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(view = "Whole", hidden)]
pub struct Whole {}

impl EntityRef {
    /// Returns the things that this entity is a part of, from the outermost to the entity itself. Those are its ancestors
    /// that are marked as [`Whole`], its prefab instance, and the instances that are nested in that.
    pub fn wholes(self) -> Vec<Self> {
        let (owner, mut wholes) = (self.owner(), vec![self]);
        for above in self.ancestors() {
            let is_nested = owner.is_some() && above.owner() == owner && above.has_named("NestedPrefab");
            if Some(above) == owner || is_nested || above.has::<Whole>() {
                wholes.push(above);
            }
        }
        wholes.reverse();
        wholes
    }

    /// Returns the outermost of the [`wholes`](Self::wholes), which is what a first click selects.
    pub fn whole(self) -> Self {
        self.wholes()[0]
    }

    /// Returns the prefab or the model that this entity is an instance of.
    pub fn linked_asset(self) -> Option<AssetRef> {
        let link = ["Prefab", "NestedPrefab"].into_iter().find(|name| self.has_named(name))?;
        AssetRef::from_value(self.value(link).ok()?.field("source")?.clone()).ok()
    }

    /// Returns the asset that this entity shows: its [linked asset](Self::linked_asset), its mesh or its sprite's picture.
    /// For a model that is not linked, it is the model's first mesh.
    pub fn shown_asset(self) -> Option<AssetRef> {
        let mesh = |entity: Self| entity.get::<MeshRenderer>().map(|renderer| renderer.mesh);
        let picture = || self.get::<SpriteRenderer>().map(|sprite| sprite.texture);
        let first_mesh = || self.has::<Whole>().then(|| self.descendants().into_iter().find_map(mesh))?;
        self.linked_asset().or_else(|| mesh(self)).or_else(picture).or_else(first_mesh).filter(|it| !it.is_empty())
    }
}
