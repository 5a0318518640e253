//! Dropping entities or an asset on the list: where they would go, the marker that shows it, and the move.

use crate::panel_state::Tree;
use crate::row::indent;
use mortise_sdk::prelude::*;
use mortise_sdk::ui::{Buttons, ROW_HEIGHT};
use mortise_sdk::{EntitySet, assets};

pub const KIND: &str = "entities";
/// Within this distance of the list's top or bottom, a drag scrolls it.
const SCROLL_EDGE: f32 = 24.0;

struct Target {
    parent: Option<EntityRef>,
    before: Option<EntityRef>,
    /// A line between two rows if it has no height, and otherwise the parent's row.
    marker: Rect,
}

/// Where rows are on the screen. It counts from the first in sight, which stays exact in a long list.
#[derive(Clone, Copy)]
pub struct Ruler {
    pub first: usize,
    pub top: f32,
}

impl Ruler {
    pub fn y(self, at: usize) -> f32 {
        self.top + (at as isize - self.first as isize) as f32 * ROW_HEIGHT
    }
}

/// Follows a drag over the list.
pub fn track(ui: &mut Ui, tree: &mut Tree, ruler: Ruler) -> Result<()> {
    let (input, view) = (ui.input(), ui.visible());
    let (entities, asset) = (ui.dragged::<Vec<Entity>>(KIND), ui.dragged::<AssetRef>(assets::DRAG));
    if !view.contains(input.pointer) || (entities.is_none() && asset.is_none()) {
        return Ok(());
    }
    let past = |distance: f32| (1.0 - distance / SCROLL_EDGE).max(0.0);
    let pull = past(view.max.y - input.pointer.y) - past(input.pointer.y - view.min.y);
    if pull != 0.0 {
        ui.scroll_by(pull * 700.0 * input.delta.min(0.05));
        ui.repaint_after(0.0);
    }

    let (scene, dragged): (_, EntitySet) = (ui.scene(), entities.into_iter().flatten().collect());
    let is_dragged = |entity: EntityRef| dragged.contains(&entity.id());
    let Target { parent, before, marker } = target(scene, tree, view, ruler, input.pointer.y);
    let possible = !parent.is_some_and(|parent| is_dragged(parent) || parent.ancestors().any(is_dragged));
    let stroke = Stroke::new(2.0, if possible { Role::Accent } else { Role::Error });
    if marker.height() > 0.0 {
        ui.paint_rect(marker.shrink(Vec2::ONE), 3.0, Color::TRANSPARENT, stroke);
    } else {
        ui.paint_line(&[marker.min, marker.max], stroke);
        ui.paint_circle(marker.min, 3.0, Role::Panel, stroke);
    }
    if !possible {
        ui.set_cursor("not-allowed");
    } else if let Some(asset) = asset.filter(|_| input.released.has(Buttons::PRIMARY)) {
        assets::services::PLACE.call((asset, parent.map(EntityRef::id)))?;
    } else if input.released.has(Buttons::PRIMARY) {
        let before = std::iter::successors(before, |sibling| sibling.next_sibling()).find(|&next| !is_dragged(next));
        let all = dragged.iter().map(|&id| scene.entity(id));
        let moved = scene.in_order(all.filter(|each| each.exists() && !each.ancestors().any(is_dragged)).collect());
        let (parent, before) = (parent.map(EntityRef::id), before.map(EntityRef::id));
        let place = || moved.iter().try_for_each(|entity| entity.place(parent, before, true));
        ui.editor().transaction("Move in Hierarchy", place)?;
        tree.reveal = moved.first().map(|entity| entity.id());
    }
    Ok(())
}

/// The middle of a row means into it, and its edges mean beside it.
fn target(scene: Scene, tree: &Tree, view: Rect, ruler: Ruler, pointer: f32) -> Target {
    let rows = &tree.index.rows;
    let y = |at: usize| ruler.y(at);
    let line = |at: usize, depth: u32| {
        let left = view.min.x + indent(depth, view.width()) + 16.0;
        Rect::between(vec2(left, y(at)), vec2(view.max.x, y(at)))
    };
    let before = |at: usize| {
        let entity = scene.entity(rows[at].entity);
        Target { parent: entity.parent(), before: Some(entity), marker: line(at, rows[at].depth) }
    };
    let place = ((pointer - ruler.top) / ROW_HEIGHT).max(0.0);
    let at = ruler.first + place as usize;
    let Some(row) = rows.get(at) else { return Target { parent: None, before: None, marker: line(rows.len(), 0) } };
    let entity = scene.entity(row.entity);
    match place.fract() {
        ..0.25 => before(at),
        ..0.75 => {
            let marker = Rect::between(vec2(view.min.x, y(at)), vec2(view.max.x, y(at + 1)));
            Target { parent: Some(entity), before: None, marker }
        }
        _ if tree.index.is_open(at) => before(at + 1),
        _ => Target { parent: entity.parent(), before: entity.next_sibling(), marker: line(at + 1, row.depth) },
    }
}
