//! The Dialogue panel: a canvas with a node for each line, and a wire for each reply.
//!
//! It edits a copy of the asset in each frame, and writes that back if it differs. So every edit can be undone.

use crate::node::{self, Action};
use crate::tree::Dialogue;
use mortise_sdk::prelude::*;
use mortise_sdk::ui::CanvasView;

/// The kind of what is dragged from a reply's socket: the id of its line, and its index there.
pub const WIRE: &str = "dialogue.wire";
const GRID: f32 = 40.0;

#[derive(State, Default)]
#[state(persistent)]
pub struct Graph {
    asset: AssetRef,
    /// `None` until the panel has framed the graph.
    view: Option<CanvasView>,
    pub selected: Option<u32>,
    /// Where in its node the pointer took hold of a line.
    pub grip: Vec2,
    /// Where the context menu was opened.
    menu_position: Vec2,
}

impl Graph {
    pub fn open(&mut self, editor: &Editor, asset: AssetRef) -> Result<()> {
        *self = Self { asset, ..Self::default() };
        editor.show_panel("dialogue.graph")
    }
}

/// The rectangle around all nodes, with a margin.
pub fn extent(ui: &Ui, dialogue: &Dialogue) -> Option<Rect> {
    dialogue.lines.iter().map(|line| node::rect(ui, line).shrink(Vec2::splat(-20.0))).reduce(Rect::union)
}

#[panel("Dialogue", icon = icons::NOTES, dock = Dock::Center, closed, full_bleed)]
fn graph(ui: &mut Ui, graph: &mut Graph) -> Result<()> {
    let assets = ui.editor().assets();
    let Ok(before) = assets.get::<Dialogue>(&graph.asset) else {
        ui.hint(icons::NOTES, "Double-click a dialogue in the Project panel to edit it here.");
        return Ok(());
    };
    let mut dialogue = before.clone();
    let input = ui.input();
    if input.panel_focused && !input.typing {
        if let Some(selected) = graph.selected.take_if(|_| ui.take_key("Delete")) {
            dialogue.remove_line(selected);
        }
        graph.view.take_if(|_| ui.take_key("F"));
    }
    let framed = || {
        extent(ui, &dialogue).map_or_else(CanvasView::default, |all| CanvasView::framing(all, ui.available().size()))
    };
    let mut view = graph.view.unwrap_or_else(framed);
    ui.paint_rect(ui.available(), 0.0, Role::Field, Stroke::NONE);
    ui.canvas("Dialogue graph", &mut view, |ui, background| contents(ui, background, graph, &mut dialogue));
    graph.view = Some(view);
    if dialogue == before { Ok(()) } else { assets.update(&graph.asset, |saved: &mut Dialogue| *saved = dialogue) }
}

fn contents(ui: &mut Ui, background: Response, graph: &mut Graph, dialogue: &mut Dialogue) {
    let pointer = ui.input().pointer;
    paint_grid(ui);
    paint_wires(ui, dialogue, pointer);
    if dialogue.lines.is_empty() {
        ui.paint_text(ui.visible(), Vec2::splat(0.5), Text::new("Right-click to add the first line.").weak());
    }
    if background.clicked() {
        graph.selected = None;
    }
    if background.secondary_clicked() {
        graph.menu_position = pointer;
    }
    if background.context_menu(|ui| ui.menu_item(icons::ADD, "Add Line")) == Some(true) {
        graph.selected = Some(dialogue.add_line(graph.menu_position));
    }

    let (start, mut actions) = (dialogue.start, Vec::new());
    for line in &mut dialogue.lines {
        if node::rect(ui, line).intersects(ui.visible()) || graph.selected == Some(line.id) {
            actions
                .extend(ui.scope(line.id, |ui| node::show(ui, graph, line, line.id == start)).map(|it| (line.id, it)));
        }
    }
    for (id, action) in actions {
        match action {
            Action::Start => dialogue.start = id,
            Action::Delete => dialogue.remove_line(id),
        }
    }

    // A wire that is let go over nothing gets a new line to lead to.
    if let Some((from, index)) = ui.dropped::<(u32, usize)>(WIRE, &background) {
        let under = dialogue.lines.iter().rfind(|line| node::rect(ui, line).contains(pointer)).map(|line| line.id);
        let to = under.unwrap_or_else(|| dialogue.add_line(pointer - node::INLET));
        let reply = dialogue.lines.iter_mut().find(|line| line.id == from).and_then(|line| line.replies.get_mut(index));
        reply.into_iter().for_each(|reply| reply.to = Some(to));
    }
}

fn paint_grid(ui: &mut Ui) {
    let (visible, stroke) = (ui.visible(), Stroke::new(1.0, Role::Border.color().with_alpha(0.35)));
    let steps = |from: f32, to: f32| ((from / GRID).ceil() as i32..=(to / GRID) as i32).map(|step| step as f32 * GRID);
    for x in steps(visible.min.x, visible.max.x) {
        ui.paint_line(&[vec2(x, visible.min.y), vec2(x, visible.max.y)], stroke);
    }
    for y in steps(visible.min.y, visible.max.y) {
        ui.paint_line(&[vec2(visible.min.x, y), vec2(visible.max.x, y)], stroke);
    }
}

fn paint_wires(ui: &mut Ui, dialogue: &Dialogue, pointer: Vec2) {
    let dragged = ui.dragged::<(u32, usize)>(WIRE);
    for line in &dialogue.lines {
        for (index, reply) in line.replies.iter().enumerate() {
            let inlet = || Some(dialogue.line(reply.to?)?.position + node::INLET);
            let Some(end) = (dragged == Some((line.id, index))).then_some(pointer).or_else(inlet) else { continue };
            let start = node::socket(ui, line, index);
            let pull = Vec2::X * ((end.x - start.x).abs() / 2.0).max(50.0);
            ui.paint_curve([start, start + pull, end - pull, end], Stroke::new(2.0, Role::Accent));
        }
    }
}
