//! Lays out the panel: the name, a section for each component, and Add Component.

use crate::add_component;
use crate::section::{self, Copied};
use crate::selection::Selection;
use mortise_sdk::assets::services::INSPECT;
use mortise_sdk::prelude::*;

#[derive(State, Default)]
struct Inspected {
    #[field(skip)]
    selection: Selection,
}

/// Makes one undo step of an action on each selected entity.
pub fn for_each(ui: &Ui, label: &str, action: impl Fn(EntityRef) -> Result<()>) -> Result<()> {
    ui.editor().transaction(label, || ui.scene().selected().into_iter().try_for_each(action))
}

#[panel("Inspector", dock = Dock::Right, icon = icons::TUNE, min_width = 320.0)]
fn panel(ui: &mut Ui, inspected: &mut Inspected, copied: &mut Copied) -> Result<()> {
    inspected.selection.refresh(ui.editor());
    let (selection, count) = (&inspected.selection, ui.scene().selection_count());
    if selection.is_comparing {
        ui.hint(icons::TUNE, &format!("Comparing {count} entities…"));
        ui.repaint_after(0.0);
        return Ok(());
    }
    let Some(last) = selection.last() else {
        if INSPECT.call_if_provided(())? != Some(true) {
            ui.hint(icons::TUNE, "Select an entity to see its components.");
        }
        return Ok(());
    };
    // A field that has the keyboard must not pass what was typed on to the next selection.
    let identity = (last.id(), count);
    ui.scope(identity, |ui| header(ui, selection, count))?;
    ui.scroll("sections", |ui| {
        ui.scope(identity, |ui| {
            for shown in &selection.sections {
                ui.scope(&shown.name, |ui| section::draw(ui, shown, copied))?;
            }
            if selection.partial {
                ui.label(Text::new("Components that only some of the selection has are not shown.").weak().wrap());
            }
            ui.space(6.0);
            add_component::button(ui, selection)
        })
    })
}

fn header(ui: &mut Ui, Selection { name, active, .. }: &Selection, count: usize) -> Result<()> {
    ui.horizontal(|ui| {
        let mut on = active.value;
        if ui.bare_checkbox("Active", &mut on, active.mixed).tooltip("Whether it is shown").changed() {
            for_each(ui, if on { "Show" } else { "Hide" }, |entity| entity.set_active(on))?;
        }
        if count > 1 {
            ui.label(Text::new(format!("{count} entities")).weak());
        }
        let mut text = if name.mixed { String::new() } else { name.value.clone() };
        if ui.text_edit(TextEdit::new("Name").mixed(name.mixed), &mut text).changed() {
            for_each(ui, "Rename", |entity| entity.set_name(&text))?;
        }
        Ok(())
    })
}
