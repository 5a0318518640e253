//! The move, rotate and scale tools. They reach the viewport only as any plugin's tools do.
//!
//! A drag works out one [`Change`](drag::Change) from where it began, and applies that to the poses
//! that it found then. So errors do not add up, and a group keeps its spacing.

#![forbid(unsafe_code)]

mod anchor;
mod drag;
mod handles;
mod options;
mod resting;
mod targets;

use anchor::Anchors;
use drag::Drag;
use handles::Mode;
use mortise_sdk::prelude::*;
use options::{Options, Snapping};

#[derive(State, Default)]
struct Gizmo {
    #[field(skip)]
    anchors: Anchors,
    #[field(skip)]
    drag: Option<Drag>,
}

macro_rules! tools {
    ($($tool:ident, $command:ident: $id:literal, $title:literal, $icon:ident, $key:literal, $mode:ident;)*) => {$(
        #[tool($title, icon = icons::$icon)]
        fn $tool(ui: &mut Ui, viewport: &mut Viewport, gizmo: &mut Gizmo, options: &mut Options) -> Result<()> {
            let outcome = gizmo.run(ui, viewport, Mode::$mode, options);
            options::toolbar(ui, viewport, Mode::$mode, options).and(outcome)
        }

        /// Puts this gizmo on the selection.
        #[command(named = $id, title = concat!($title, " Tool"), icon = icons::$icon, shortcut = $key)]
        fn $command(editor: &mut Editor) -> Result<()> {
            editor.use_tool(Some($id))
        }
    )*};
}

tools! {
    translate, use_translate: "gizmo.translate", "Move", OPEN_WITH, "W", Move;
    rotate, use_rotate: "gizmo.rotate", "Rotate", ROTATE_RIGHT, "E", Rotate;
    scale, use_scale: "gizmo.scale", "Scale", OPEN_IN_FULL, "R", Scale;
}

impl Gizmo {
    fn run(&mut self, ui: &mut Ui, viewport: &mut Viewport, mode: Mode, options: &Options) -> Result<()> {
        let Some(anchor) = self.anchors.current(&ui.editor(), viewport.scene, mode, options) else { return Ok(()) };
        let handles = handles::lay_out(&viewport.view, anchor, mode);
        let under_pointer = handles::nearest(&handles, viewport.pointer.origin);
        let grab = viewport.grab((), under_pointer.is_some());
        if grab == Grab::Pressed {
            self.drag = under_pointer.map(|part| Drag::begin(viewport, anchor, mode, part, ui.input().alt));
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
            }
        }
        Ok(())
    }
}

export_plugin!(id = "gizmo");
