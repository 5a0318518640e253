//! A scene's 2D shapes, which are its sprites, circles and texts, each with its pose.

use super::Flags;
use crate::text::{Layout, Typesetter};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Anchor, CircleRenderer, SpriteRenderer, TextRenderer};
use mortise_sdk::{Assets, EntityMap};
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(PartialEq)]
pub enum Figure {
    Sprite(SpriteRenderer),
    Circle(CircleRenderer),
    Text(TextRenderer, Rc<Layout>),
}

#[derive(PartialEq)]
pub struct Shape2d {
    pub figure: Figure,
    /// A text's size is in here, so that its layout is in ems.
    pub world_from_local: Mat4,
    pub flags: Flags,
}

impl Shape2d {
    /// Where on the screen it is anchored, unless it stands in the world.
    pub fn anchor(&self) -> Option<Vec2> {
        match &self.figure {
            Figure::Sprite(SpriteRenderer { anchor, .. }) | Figure::Text(TextRenderer { anchor, .. }, _) => *anchor,
            Figure::Circle(_) => Anchor::World,
        }
        .place()
    }

    /// Its sorting layer.
    pub fn layer(&self) -> i32 {
        match &self.figure {
            Figure::Sprite(SpriteRenderer { layer, .. })
            | Figure::Circle(CircleRenderer { layer, .. })
            | Figure::Text(TextRenderer { layer, .. }, _) => *layer,
        }
    }

    /// What it covers of its own XY plane.
    pub fn extent(&self) -> Rect {
        match &self.figure {
            Figure::Text(_, layout) => layout.extent,
            Figure::Sprite(_) | Figure::Circle(_) => Rect::centered(Vec2::ZERO, Vec2::ONE),
        }
    }

    /// Its box in the world, unless it is on the screen.
    pub fn bounds(&self) -> Option<Bounds> {
        let Rect { min, max } = self.extent();
        let own = Bounds { min: min.extend(0.0), max: max.extend(0.0) };
        self.anchor().is_none().then(|| own.transformed(self.world_from_local))
    }
}

#[derive(Default)]
pub struct Shapes2d {
    /// By entity and kind: on one entity, a circle lies over a sprite and a text over both.
    pub all: BTreeMap<(Entity, usize), Shape2d>,
    /// The order of their entities in the hierarchy.
    ranks: OnceCell<EntityMap<usize>>,
}

impl Shapes2d {
    /// The component of each kind.
    pub fn components() -> [&'static str; 3] {
        [SpriteRenderer::name(), CircleRenderer::name(), TextRenderer::name()]
    }

    pub fn of(&self, entity: Entity) -> impl Iterator<Item = &Shape2d> {
        self.all.range((entity, 0)..(entity, usize::MAX)).map(|(_, shape_2d)| shape_2d)
    }

    /// Of two in one plane, the one of higher rank is on top.
    pub fn rank(&self, scene: Scene, entity: Entity) -> usize {
        let ranks = self.ranks.get_or_init(|| {
            let holders = self.all.keys().map(|(entity, _)| scene.entity(*entity)).collect();
            scene.in_order(holders).into_iter().map(EntityRef::id).zip(0..).collect()
        });
        ranks.get(&entity).copied().unwrap_or_default()
    }

    /// Notes that the hierarchy's order has changed, and gives whether that may show.
    pub fn reorder(&mut self) -> bool {
        self.ranks.take().is_some()
    }

    /// Lays out again the texts whose font has been replaced.
    pub fn refresh_fonts(&mut self, assets: Assets, typesetter: &mut Typesetter) {
        for shape_2d in self.all.values_mut() {
            if let Figure::Text(text, layout) = &mut shape_2d.figure {
                *layout = typesetter.lay_out(assets, text, Some(layout));
            }
        }
    }

    /// Reads an entity again, and gives whether its 2D shapes changed.
    pub fn read(
        &mut self,
        entity: EntityRef,
        pose: Mat4,
        flags: Flags,
        assets: Assets,
        typesetter: &mut Typesetter,
    ) -> bool {
        let mut changed = false;
        for (kind, component) in Self::components().into_iter().enumerate() {
            let key = (entity.id(), kind);
            let before = self.all.remove(&key);
            let mut world_from_local = pose;
            let figure = match kind {
                _ if !entity.is_enabled(component) => None,
                0 => entity.get().map(Figure::Sprite),
                1 => entity.get().map(Figure::Circle),
                _ => entity.get().map(|text: TextRenderer| {
                    let known = before.as_ref().and_then(|shape_2d| match &shape_2d.figure {
                        Figure::Text(_, layout) => Some(layout),
                        _ => None,
                    });
                    world_from_local *= Mat4::from_scale(Vec3::splat(text.size.max(0.0)));
                    let layout = typesetter.lay_out(assets, &text, known);
                    Figure::Text(text, layout)
                }),
            };
            let shape_2d = figure.filter(|_| world_from_local.is_finite());
            let shape_2d = shape_2d.map(|figure| Shape2d { figure, world_from_local, flags });
            changed |= shape_2d != before;
            if let Some(shape_2d) = shape_2d {
                if before.is_none() {
                    self.reorder();
                }
                self.all.insert(key, shape_2d);
            }
        }
        changed
    }
}
