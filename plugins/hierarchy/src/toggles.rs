//! The switches at the right of a row: hide, lock against picking, and isolate.

use crate::panel_state::with_selection;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Isolated, Locked};

struct Toggle {
    /// The verb and icon while it is off, then while it is on.
    looks: [(&'static str, &'static str); 2],
    /// The component that marks an entity; hiding needs none.
    mark: Option<&'static str>,
}

impl Toggle {
    fn is_on(&self, entity: EntityRef) -> bool {
        self.mark.map_or_else(|| !entity.is_active(), |mark| entity.has_named(mark))
    }

    fn switch(&self, entity: EntityRef, on: bool) -> Result<()> {
        match self.mark {
            _ if self.is_on(entity) == on => Ok(()),
            None => entity.set_active(!on),
            Some(mark) if on => entity.add_named(mark, &Value::fields([])),
            Some(mark) => entity.remove_named(mark),
        }
    }
}

/// Draws the switches that are on, or all of them on a `hovered` row, and takes their room from
/// `cells`.
pub fn draw(ui: &mut Ui, entity: EntityRef, name: &str, cells: &mut Rect, hovered: bool) -> Result<()> {
    let toggles = [
        Toggle { looks: [("Hide", icons::VISIBILITY), ("Show", icons::VISIBILITY_OFF)], mark: None },
        Toggle { looks: [("Lock", icons::LOCK_OPEN), ("Unlock", icons::LOCK)], mark: Some(Locked::name()) },
        Toggle {
            looks: [("Isolate", icons::FILTER_CENTER_FOCUS), ("Stop isolating", icons::FILTER_CENTER_FOCUS)],
            mark: Some(Isolated::name()),
        },
    ];
    let (types, mut free) = (ui.editor().component_types(), *cells);
    free.take_right(4.0);
    for toggle in toggles {
        if toggle.mark.is_some_and(|mark| !types.iter().any(|known| known.id == mark)) {
            continue;
        }
        let (on, cell) = (toggle.is_on(entity), free.take_right(20.0));
        let (verb, icon) = toggle.looks[usize::from(on)];
        let button = ui.interact(&format!("{verb} {name}"), toggle.mark, cell, Sense::CLICK).tooltip(verb);
        if on || hovered {
            ui.paint_icon(cell, icon, if on || button.hovered() { Role::Text } else { Role::WeakText });
            cells.max.x = cell.min.x;
        }
        if button.clicked() {
            let switch = || with_selection(entity).into_iter().try_for_each(|each| toggle.switch(each, !on));
            ui.editor().transaction(verb, switch)?;
        }
    }
    Ok(())
}

/// Says why most of the scene is out of sight, and offers the way back.
pub fn isolation_banner(ui: &mut Ui) -> Result<()> {
    let isolated = ui.scene().with::<Isolated>();
    if isolated.is_empty() {
        return Ok(());
    }
    let text = format!("{} {} isolated: show all", icons::FILTER_CENTER_FOCUS, isolated.len());
    let button = Button::new(text).label("Stop isolating").selected(true).size(vec2(ui.available().width(), 0.0));
    if ui.button(button).clicked() { isolated.into_iter().try_for_each(EntityRef::remove::<Isolated>) } else { Ok(()) }
}
