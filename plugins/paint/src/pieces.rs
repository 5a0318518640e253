//! A model or prefab as something to paint with. Its box says whether it is a tile, a wall or a prop.

use mortise_sdk::prelude::*;
use mortise_sdk::spatial::models::SHAPE;
use mortise_sdk::spatial::{Shape, Whole};

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Kind {
    /// It fills one or more cells.
    Tile,
    /// It stands on the edge between two cells.
    Wall,
    /// It is smaller than a cell, or of an odd size.
    Prop,
}

impl Kind {
    /// The kind of a piece of this size.
    pub fn of(size: Vec3, cell: f32) -> Self {
        let fills_cells = |side: f32| side > cell * 0.5 && (side / cell - (side / cell).round()).abs() < 0.15;
        let (long, short) = (size.x.max(size.z), size.x.min(size.z));
        match (fills_cells(long), fills_cells(short)) {
            (true, true) => Self::Tile,
            (true, false) if short < cell * 0.5 => Self::Wall,
            _ => Self::Prop,
        }
    }
}

#[derive(Clone)]
pub struct Piece {
    pub asset: AssetRef,
    pub shape: Shape,
}

impl Piece {
    /// It is `None` while a model is loading, and if it cannot be read.
    pub fn new(editor: &Editor, asset: &AssetRef) -> Result<Option<Self>> {
        let asset = editor.assets().current(asset);
        // A prefab may be only a light, a sprite or a marker.
        let marker = Shape { meshes: Vec::new(), bounds: Bounds::default().grown(0.125).moved(Vec3::Y * 0.125) };
        let shape = SHAPE.call_if_provided((asset.clone(),))?.flatten();
        Ok(shape.or(asset.path.ends_with(".prefab.ron").then_some(marker)).map(|shape| Self { asset, shape }))
    }

    /// The cell that it fills, which is its longest side on the ground. Details may stick out a little.
    pub fn own_cell(&self) -> f32 {
        let side = self.shape.bounds.size().with_y(0.0).max_element();
        let is_near = |rounded: &f32| (rounded - side).abs() <= side * 0.03;
        [1.0, 2.0, 4.0, 10.0]
            .into_iter()
            .map(|parts| (side * parts).round() / parts)
            .find(is_near)
            .unwrap_or(side)
            .max(0.01)
    }

    /// Whether it is clearly a floor or a wall, whatever the cell is.
    pub fn is_modular(&self) -> bool {
        let (size, cell) = (self.shape.bounds.size(), self.own_cell());
        match Kind::of(size, cell) {
            Kind::Tile => size.y < cell * 0.25,
            Kind::Wall => size.y > cell * 0.5 && size.x.min(size.z) < cell * 0.34,
            Kind::Prop => false,
        }
    }

    pub fn is_shown_by(&self, entity: EntityRef) -> bool {
        let file = |asset: &AssetRef| asset.path.split('#').next().map(String::from);
        entity.shown_asset().is_some_and(|shown| file(&Editor::current().assets().current(&shown)) == file(&self.asset))
    }
}

/// Whether an entity is a placed model or prefab. Painting replaces and erases nothing else.
pub fn is_placed(entity: EntityRef) -> bool {
    entity.owner().is_none() && (entity.linked_asset().is_some() || entity.has::<Whole>())
}
