//! Lays out the panel: the name, a section for each component, and Add Component.

use crate::pickers;
use crate::section::{self, Copied};
use crate::subject::Subject;
use mortise_sdk::assets::services::INSPECT;
use mortise_sdk::prelude::*;
use mortise_sdk::ui::Choice;
use mortise_sdk::{short_name, title_case};

#[derive(State, Default)]
struct Inspected {
    #[field(skip)]
    subject: Subject,
}

/// Makes one undo step of an action on each selected entity.
pub fn for_each(ui: &Ui, entities: &[EntityRef], label: &str, action: impl Fn(EntityRef) -> Result<()>) -> Result<()> {
    ui.editor().transaction(label, || entities.iter().copied().try_for_each(action))
}

#[panel("Inspector", dock = Dock::Right, icon = icons::TUNE, min_width = 320.0)]
fn panel(ui: &mut Ui, inspected: &mut Inspected, copied: &mut Copied) -> Result<()> {
    inspected.subject.refresh(ui.editor());
    let subject = &inspected.subject;
    let Some(last) = subject.entities.last() else {
        if !(ui.editor().provides(INSPECT) && ui.editor().call(INSPECT, ())?) {
            ui.hint(icons::TUNE, "Select an entity to see its components.");
        }
        return Ok(());
    };
    // A field that has the keyboard must not pass what was typed on to the next selection.
    let identity = (last.id(), subject.entities.len());
    ui.scope(identity, |ui| header(ui, subject))?;
    ui.scroll("sections", |ui| {
        ui.scope(identity, |ui| {
            for shown in &subject.sections {
                ui.scope(&shown.name, |ui| section::draw(ui, shown, &subject.entities, copied))?;
            }
            if subject.partial {
                ui.label(Text::new("Components that only some of the selection has are not shown.").weak().wrap());
            }
            ui.space(6.0);
            add_component(ui, subject)
        })
    })
}

fn header(ui: &mut Ui, Subject { entities, name, active, .. }: &Subject) -> Result<()> {
    ui.horizontal(|ui| {
        let mut on = active.value;
        if ui.bare_checkbox("Active", &mut on, active.mixed).tooltip("Whether it is shown").changed() {
            for_each(ui, entities, if on { "Show" } else { "Hide" }, |entity| entity.set_active(on))?;
        }
        if entities.len() > 1 {
            ui.label(Text::new(format!("{} entities", entities.len())).weak());
        }
        let mut text = if name.mixed { String::new() } else { name.value.clone() };
        if ui.text_edit(TextEdit::new("Name").mixed(name.mixed), &mut text).changed() {
            for_each(ui, entities, "Rename", |entity| entity.set_name(&text))?;
        }
        Ok(())
    })
}

fn add_component(ui: &mut Ui, subject: &Subject) -> Result<()> {
    let button = Button::new(format!("{} Add Component", icons::ADD)).size(vec2(ui.available().width(), 26.0));
    let (button, types) = (ui.button(button), ui.editor().component_types());
    let picked = pickers::pick(ui, &button, "Find component", |query| {
        let query = query.replace(' ', "");
        let mut found: Vec<_> = types.iter().filter(|known| !known.info.hidden && !known.info.derived).collect();
        found.retain(|known| subject.sections.iter().all(|section| section.name != known.id));
        found.retain(|known| known.id.to_lowercase().contains(&query));
        found.sort_by_key(|known| (!short_name(&known.id).to_lowercase().starts_with(&query), short_name(&known.id)));
        found.into_iter().map(|known| {
            let icon = if known.info.icon.is_empty() { icons::EXTENSION } else { &known.info.icon };
            Choice::new(icon, title_case(short_name(&known.id)), known.id.to_value()).hint(&known.plugin)
        })
    });
    let Some(name) = picked.as_ref().and_then(Value::as_str) else { return Ok(()) };
    for_each(ui, &subject.entities, &format!("Add {}", title_case(short_name(name))), |entity| {
        if entity.has_named(name) { Ok(()) } else { entity.add_named(name, &Value::fields([])) }
    })
}
