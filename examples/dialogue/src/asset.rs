//! Makes a dialogue a first-class asset: its inspector, thumbnail and checks, and what a double click and a drop do.

use crate::Conversation;
use crate::graph::{self, Graph};
use crate::tree::Dialogue;
use mortise_sdk::prelude::*;
use mortise_sdk::{Asset, register_asset_type};

impl Asset for Dialogue {
    const KIND: &'static str = "dialogue";
}

register_asset_type!(Dialogue, icon = icons::NOTES);

#[asset_inspector]
fn inspect(ui: &mut Ui, asset: AssetRef, dialogue: &mut Dialogue, graph: &mut Graph) -> Result<()> {
    ui.default_fields(dialogue);
    ui.property("Lines", |ui| ui.label(dialogue.lines.len().to_string()));
    if ui.button(format!("{} Open Graph", icons::ACCOUNT_TREE)).clicked() {
        graph.open(&ui.editor(), asset)
    } else {
        Ok(())
    }
}

#[on_asset_open(kind = Dialogue::KIND)]
fn open(editor: &mut Editor, asset: AssetRef, graph: &mut Graph) -> Result<()> {
    graph.open(editor, asset)
}

/// Paints a map of the graph.
#[asset_thumbnail]
fn thumbnail(ui: &mut Ui, dialogue: &Dialogue, room: Rect) {
    let Some(all) = graph::extent(ui, dialogue) else {
        ui.paint_text(room, Vec2::splat(0.5), Text::new(icons::NOTES).size(room.height() * 0.7).weak());
        return;
    };
    let scale = (room.size() / all.size()).min_element();
    let on_map = |point: Vec2| room.center() + (point - all.center()) * scale;
    let middle = |ui: &Ui, line| on_map(crate::node::rect(ui, line).center());
    for line in &dialogue.lines {
        for next in line.replies.iter().filter_map(|reply| dialogue.line(reply.to?)) {
            ui.paint_line(&[middle(ui, line), middle(ui, next)], Stroke::new(1.0, Role::WeakText));
        }
    }
    for line in &dialogue.lines {
        let (node, is_start) = (crate::node::rect(ui, line), line.id == dialogue.start);
        let fill = if is_start { Role::Accent } else { Role::WeakText };
        ui.paint_rect(Rect::between(on_map(node.min), on_map(node.max)), 2.0, fill, Stroke::NONE);
    }
}

/// The entity under the pointer gets the conversation. Anywhere else a new entity does.
#[on_asset_drop(kind = Dialogue::KIND)]
fn drop_on_scene(dialogue: AssetRef, landing: Landing) -> Result<Option<EntityRef>> {
    match landing.onto {
        Some(entity) => landing.scene.entity(entity).add(Conversation { dialogue }).map(|_| None),
        None => landing.spawn("Speaker")?.add(Conversation { dialogue }).map(Some),
    }
}

#[asset_check]
fn check(dialogue: &Dialogue) -> Vec<String> {
    let reachable = dialogue.reachable();
    let missing = reachable.iter().filter(|id| dialogue.line(**id).is_none() && !dialogue.lines.is_empty());
    let unreached = dialogue.lines.iter().filter(|line| !reachable.contains(&line.id));
    let silent = dialogue.lines.iter().filter(|line| line.text.trim().is_empty());
    missing
        .map(|id| format!("line {id} is needed, but is missing"))
        .chain(unreached.map(|line| format!("no reply leads to line {}", line.id)))
        .chain(silent.map(|line| format!("line {} has no text", line.id)))
        .collect()
}
