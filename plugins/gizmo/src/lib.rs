//! The move, rotate and scale tools. They reach the viewport only as any plugin's tools do.
//!
//! A drag works out one [`Change`](drag::Change) from where it began, and applies that to the poses
//! that it found then. So errors do not add up, and a group keeps its spacing.

#![forbid(unsafe_code)]

mod anchor;
mod drag;
mod dragged_entities;
mod drop_to_surface;
mod handles;
mod options;
mod snapping;

use anchor::Anchors;
use drag::Drag;
use handles::{Mode, Part};
use mortise_sdk::prelude::*;
use options::{Options, Snapping};

#[derive(State, Default)]
struct Gizmo {
    #[field(skip)]
    anchors: Anchors,
    #[field(skip)]
    drag: Option<Drag>,
}

#[tool("Move", icon = icons::OPEN_WITH)]
fn translate(ui: &mut Ui, viewport: &mut Viewport, gizmo: &mut Gizmo, options: &mut Options) -> Result<()> {
    gizmo.run(ui, viewport, Mode::Move, options)
}

/// Moves the selection by handles in the viewport.
#[command("gizmo.translate", title = "Move Tool", icon = icons::OPEN_WITH, shortcut = "W")]
fn use_translate(editor: &mut Editor) -> Result<()> {
    editor.use_tool(Some("gizmo.translate"))
}

#[tool("Rotate", icon = icons::ROTATE_RIGHT)]
fn rotate(ui: &mut Ui, viewport: &mut Viewport, gizmo: &mut Gizmo, options: &mut Options) -> Result<()> {
    gizmo.run(ui, viewport, Mode::Rotate, options)
}

/// Turns the selection by handles in the viewport.
#[command("gizmo.rotate", title = "Rotate Tool", icon = icons::ROTATE_RIGHT, shortcut = "E")]
fn use_rotate(editor: &mut Editor) -> Result<()> {
    editor.use_tool(Some("gizmo.rotate"))
}

#[tool("Scale", icon = icons::OPEN_IN_FULL)]
fn scale(ui: &mut Ui, viewport: &mut Viewport, gizmo: &mut Gizmo, options: &mut Options) -> Result<()> {
    gizmo.run(ui, viewport, Mode::Scale, options)
}

/// Scales the selection by handles in the viewport.
#[command("gizmo.scale", title = "Scale Tool", icon = icons::OPEN_IN_FULL, shortcut = "R")]
fn use_scale(editor: &mut Editor) -> Result<()> {
    editor.use_tool(Some("gizmo.scale"))
}

impl Gizmo {
    fn run(&mut self, ui: &mut Ui, viewport: &mut Viewport, mode: Mode, options: &mut Options) -> Result<()> {
        let outcome = self.work_handles(ui, viewport, mode, options);
        options::toolbar(ui, viewport, mode, options).and(outcome)
    }

    fn work_handles(&mut self, ui: &mut Ui, viewport: &mut Viewport, mode: Mode, options: &Options) -> Result<()> {
        let anchor = self.anchors.current(viewport.scene, mode, options);
        let by_vertex = mode == Mode::Move && ui.key_down(snapping::VERTEX_KEY) && !ui.input().typing;
        let vertex = if by_vertex && viewport.pointer.free { snapping::own_vertex(viewport)? } else { None };
        let shown = anchor.filter(|_| !by_vertex);
        let handles = shown.map(|anchor| handles::lay_out(&viewport.view, anchor, mode)).unwrap_or_default();
        let under_pointer = handles::nearest(&handles, viewport.pointer.origin).or(vertex.map(|_| Part::Screen));
        let grab = viewport.grab((), under_pointer.is_some());
        if grab == Grab::Pressed {
            let begin = |(anchor, part)| Drag::begin(viewport, anchor, mode, part, vertex, ui.input().alt);
            self.drag = anchor.zip(under_pointer).map(begin);
        }
        match (grab, &mut self.drag) {
            (Grab::Pressed | Grab::Dragged, Some(drag)) => {
                drag.follow(ui, viewport, options, &ui.editor().settings::<Snapping>()?)?;
                drag.paint(ui, viewport);
            }
            (Grab::Cancelled, Some(drag)) => drag.cancel(viewport.scene)?,
            _ => {
                let hovered = under_pointer.filter(|_| grab == Grab::Hovered);
                handles.iter().rev().for_each(|handle| handle.paint(ui, hovered == Some(handle.part)));
                vertex.into_iter().for_each(|vertex| snapping::paint_vertex(ui, viewport, vertex));
            }
        }
        Ok(())
    }
}

export_plugin!(id = "gizmo");
