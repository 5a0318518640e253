//! The pointer of a window with no screen: clicks, drags and the wheel.

use super::Offscreen;
use egui::{Event, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, TouchPhase};
use mortise_value::glam::Vec2;
use mortise_value::interface::host::{self, Held};
use mortise_value::{Data, Result, Value, bail, failure};
use std::rc::Rc;

/// A drag goes in this many moves.
const MOVES: u8 = 6;

fn button_and_keys(held: Option<Held>) -> Result<(PointerButton, Modifiers)> {
    let Held { button, ctrl, shift, alt } = held.unwrap_or_default();
    let button = match button.as_str() {
        "" | "left" => PointerButton::Primary,
        "right" => PointerButton::Secondary,
        "middle" => PointerButton::Middle,
        _ => bail!("the button must be left, right or middle, and not {button:?}"),
    };
    Ok((button, Modifiers { ctrl, command: ctrl, shift, alt, ..Modifiers::NONE }))
}

impl Offscreen {
    pub(super) fn provide_pointer(self: &Rc<Self>) {
        self.provide(host::CLICK, |this, (place, held)| {
            let (button, keys) = button_and_keys(held)?;
            this.click_at(this.reach(place)?, button, keys)
        });
        self.provide(host::RIGHT_CLICK, |this, (place,)| {
            this.click_at(this.reach(place)?, PointerButton::Secondary, Modifiers::NONE)
        });
        self.provide(host::DOUBLE_CLICK, |this, (place,)| this.double_click_at(this.reach(place)?));
        self.provide(host::HOVER, |this, (place,)| {
            this.send([Event::PointerMoved(this.reach(place)?)])?;
            // Tooltips wait for the pointer to rest.
            this.let_time_pass().and_then(|()| this.settle())
        });
        self.provide(host::DRAG, |this, (from, to, held)| {
            let ((button, keys), from, to) = (button_and_keys(held)?, this.reach(from)?, this.locate(to)?);
            this.holding(keys, || this.hold(from, to, button).and_then(|()| this.release(to, button)))
        });
        self.provide(host::SCROLL, |this, (place, amount, held)| {
            let (modifiers, at, delta) = (button_and_keys(held)?.1, this.locate(place)?, egui::vec2(0.0, amount));
            let wheel = Event::MouseWheel {
                unit: MouseWheelUnit::Point,
                delta,
                phase: TouchPhase::Move,
                source: MouseWheelSource::Wheel,
                modifiers,
            };
            this.holding(modifiers, || this.send([Event::PointerMoved(at), wheel]))
        });
        self.provide(host::CORNERS, |this, (label,)| {
            let rect = this.settle().and_then(|()| this.find(&label))?;
            Ok((Vec2::new(rect.min.x, rect.min.y), Vec2::new(rect.max.x, rect.max.y)))
        });
    }

    /// Where a place is now. It is a label, a list of two numbers, or a struct with `x` and `y`.
    fn locate(&self, place: Value) -> Result<Pos2> {
        self.settle()?;
        if let Some(label) = place.as_str() {
            return Ok(self.find(label)?.center());
        }
        let named = place.field("x").zip(place.field("y")).map(|(x, y)| Value::Tuple(vec![x.clone(), y.clone()]));
        let point = Vec2::from_value(named.unwrap_or(place)).ok().filter(|point| point.is_finite());
        point.map(|point| point.to_array().into()).ok_or_else(|| failure!("a place must be a label, or {{ x, y }}"))
    }

    /// Like `locate`, but first scrolls a widget into view.
    fn reach(&self, place: Value) -> Result<Pos2> {
        if let Some(label) = place.as_str() {
            self.settle()?;
            self.with_widget(label, |widget, _| widget.scroll_to_me())?;
        }
        self.locate(place)
    }

    fn holding(&self, keys: Modifiers, act: impl FnOnce() -> Result<()>) -> Result<()> {
        self.send([Event::ModifiersChanged(keys)])?;
        act().and_then(|()| self.send([Event::ModifiersChanged(Modifiers::NONE)]))
    }

    /// Keeps the next click from making a double click with the last.
    pub fn let_time_pass(&self) -> Result<()> {
        let mut harness = self.harness()?;
        harness.input_mut().time = Some(harness.ctx.input(|input| input.time) + 1.0);
        harness.step();
        // A time that is left in the input would stop the clock for good.
        harness.input_mut().time = None;
        Ok(())
    }

    pub fn click_at(&self, pos: Pos2, button: PointerButton, modifiers: Modifiers) -> Result<()> {
        let press = |pressed| Event::PointerButton { pos, button, pressed, modifiers };
        self.let_time_pass()?;
        let held = Event::ModifiersChanged;
        self.send([Event::PointerMoved(pos), held(modifiers), press(true), press(false), held(Modifiers::NONE)])
    }

    pub fn click(&self, label: &str) -> Result<()> {
        self.click_at(self.reach(Value::Text(label.into()))?, PointerButton::Primary, Modifiers::NONE)
    }

    pub fn double_click_at(&self, pos: Pos2) -> Result<()> {
        let press =
            |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
        self.let_time_pass()?;
        self.send([Event::PointerMoved(pos), press(true), press(false), press(true), press(false)])
    }

    /// Presses a button at `from` and moves to `to`, without letting go.
    pub fn hold(&self, from: Pos2, to: Pos2, button: PointerButton) -> Result<()> {
        self.let_time_pass()?;
        self.send([Event::PointerMoved(from)])?;
        self.send([self.button(from, button, true)?])?;
        self.send((1..=MOVES).map(|step| Event::PointerMoved(from.lerp(to, f32::from(step) / f32::from(MOVES)))))
    }

    pub fn release(&self, at: Pos2, button: PointerButton) -> Result<()> {
        self.send([self.button(at, button, false)?])
    }

    fn button(&self, pos: Pos2, button: PointerButton, pressed: bool) -> Result<Event> {
        Ok(Event::PointerButton { pos, button, pressed, modifiers: self.harness()?.ctx.input(|input| input.modifiers) })
    }
}
