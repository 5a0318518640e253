//! An editor in a window with no screen, whose frames are timed one by one.
//!
//! A frame's time is that of `Window::frame`: every plugin, the layout, the uploads and the recording
//! of render passes. The passes are checked but not run, and egui's shapes are not tessellated.
//! The adapter's own share of an upload is done between frames.

use crate::lab::{Lab, median, time};
use egui::{Event, Modifiers, PointerButton, Pos2};
use mortise_core::Editor;
use mortise_value::glam::{Vec2, vec3};
use mortise_value::{Data, Entity, Result, Value, failure};
use mortise_window::Offscreen;
use std::rc::Rc;

pub struct Screen {
    pub editor: Rc<Editor>,
    pub window: Rc<Offscreen>,
}

impl Screen {
    pub fn new(lab: &Lab) -> Result<Self> {
        let editor = lab.editor(true)?;
        mortise_window::gpu::device(&editor)?.skips_passes.set(true);
        let screen = Self { window: Offscreen::new(editor.clone(), [1600, 900]), editor };
        screen.window.settle().map(|()| screen)
    }

    /// Opens the standard scene, and gives the time of the first frame after that. The view then looks
    /// at `Cube 55`, and across the rest.
    pub fn open(&self, lab: &Lab, entities: usize) -> Result<f64> {
        self.editor.tabs.open_instead(lab.scene(entities)?.as_ref())?;
        let first = self.frame()?;
        self.run("viewport.look", (vec3(-8.0, 10.0, -8.0), vec3(7.5, 1.5, 7.5)))?;
        self.window.settle().map(|()| first)
    }

    pub fn run(&self, command: &str, arguments: impl Data) -> Result<Value> {
        self.editor.run(command, arguments)
    }

    pub fn frame(&self) -> Result<f64> {
        self.window.harness()?.step();
        mortise_window::gpu::device(&self.editor)?.finish_uploads()?;
        Ok(self.editor.calls.profile.latest().as_secs_f64())
    }

    pub fn usual_frame(&self) -> Result<f64> {
        median((0..15).map(|_| self.frame()))
    }

    /// The times of the frames that the window asks for from now on.
    pub fn frames_until_idle(&self) -> Result<Vec<f64>> {
        let mut times = vec![self.frame()?];
        while self.window.harness()?.ctx.has_requested_repaint() && times.len() < 1000 {
            times.push(self.frame()?);
        }
        Ok(times)
    }

    /// The time of an action and of the frame that shows it.
    pub fn shown<T>(&self, action: impl FnOnce() -> Result<T>) -> Result<f64> {
        Ok(time(action)? + self.frame()?)
    }

    /// The longest of the frames that show an action, and the time of them all. The first includes the action.
    pub fn longest_frame<T>(&self, action: impl FnOnce() -> Result<T>) -> Result<(f64, f64)> {
        let (action, mut frames) = (time(action)?, self.frames_until_idle()?);
        frames[0] += action;
        Ok((frames.iter().copied().fold(0.0, f64::max), frames.iter().sum()))
    }

    /// The time of the frame that takes this input.
    pub fn input(&self, event: Event) -> Result<f64> {
        self.window.harness()?.event(event);
        self.frame()
    }

    pub fn button(&self, pos: Pos2, pressed: bool) -> Result<f64> {
        self.input(Event::PointerMoved(pos))?;
        self.input(Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE })
    }

    pub fn entity(&self, name: &str) -> Result<Entity> {
        self.editor
            .scenes
            .read(self.editor.scenes.active(), |document| document.find(name).ok_or_else(|| failure!("no {name}")))
    }

    pub fn select(&self, entities: &[Entity]) -> Result<()> {
        self.editor.transactions.edit(self.editor.scenes.active(), |document| {
            document.select(entities);
            Ok(())
        })
    }

    pub fn all(&self) -> Result<Vec<Entity>> {
        self.editor
            .scenes
            .read(self.editor.scenes.active(), |document| Ok(document.descendants(Entity::NONE).collect()))
    }

    /// The middle of the Scene panel.
    pub fn focus(&self) -> Result<Pos2> {
        let view = self.run("viewport.view", ())?;
        let corner = |name| view.field("rect").and_then(|rect| rect.field(name)).cloned().unwrap_or_default();
        Ok(Vec2::from_value(corner("min"))?.midpoint(Vec2::from_value(corner("max"))?).to_array().into())
    }
}
