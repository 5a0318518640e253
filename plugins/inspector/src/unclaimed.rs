//! Shows the data that no loaded plugin claims, and lets the user discard it.

use crate::panel::for_each;
use crate::selection::{Section, unclaimed};
use mortise_sdk::extensions::host_functions;
use mortise_sdk::prelude::*;
use mortise_sdk::ui::Flow;

/// A longer value is cut short; the scene's file has all of it.
const MOST_LETTERS: usize = 400;

/// The room that the Discard button takes at the end of a row.
const BUTTON_ROOM: f32 = 28.0;

/// The component in which `mortise merge` leaves an entity's conflicts.
const CONFLICTS: &str = "MergeConflict";

pub fn draw(ui: &mut Ui, section: &Section) -> Result<()> {
    let (name, known) = (&section.name, section.info.is_some());
    if known && section.unclaimed.is_empty() {
        return Ok(());
    }
    ui.frame(Role::Warning.color().with_alpha(0.08), vec2(6.0, 6.0), |ui| {
        let why = match known {
            _ if name == CONFLICTS => {
                "A merge kept your values, and lists the other side's here. Edit what should change."
            }
            true => "No field claims these values. They are saved, and come back when a field fits them.",
            false => "No loaded plugin knows this component. It is saved, and comes back with its plugin.",
        };
        ui.label(Text::new(why).color(Role::Warning).wrap());
        for kept in &section.unclaimed {
            let text: String = kept.value.to_string().chars().take(MOST_LETTERS).collect();
            let discard = ui.property(&kept.path, |ui| {
                let width = (ui.available().width() - BUTTON_ROOM).max(20.0);
                ui.group(Flow::RIGHT, width, |ui| ui.label(Text::new(&text).monospace()).tooltip(&text));
                known && ui.button(Button::icon(icons::DELETE, &format!("Discard {}", kept.path))).clicked()
            });
            if discard {
                for_each(ui, &format!("Discard {}", kept.path), |entity| {
                    let has_it = unclaimed(entity, name).iter().any(|other| other.key == kept.key);
                    if has_it { entity.discard_unclaimed(name, Some(&kept.key)) } else { Ok(()) }
                })?;
            }
        }
        ui.horizontal(|ui| {
            if ui.button(if name == CONFLICTS { "Mark as Settled" } else { "Discard" }).clicked() {
                for_each(ui, "Discard Unclaimed Data", |entity| {
                    if known { entity.discard_unclaimed(name, None) } else { entity.remove_named(name) }
                })?;
            }
            let everywhere = ui.button("Discard in Project…");
            everywhere.popup(|ui| ui.group(Flow::DOWN, 260.0, |ui| confirm(ui, name))).unwrap_or(Ok(()))
        })
    })
}

fn confirm(ui: &mut Ui, component: &str) -> Result<()> {
    let warning = format!(
        "This discards the unclaimed data of {component} in every scene and prefab of the project. \
         Those that are not open are rewritten at once. You can undo this."
    );
    ui.label(Text::new(warning).wrap());
    if !ui.button(Button::new(Text::new("Discard Everywhere").color(Role::Error))).clicked() {
        return Ok(());
    }
    ui.close();
    host_functions::DISCARD_UNCLAIMED_IN_PROJECT.call((component.to_owned(),)).map(drop)
}
