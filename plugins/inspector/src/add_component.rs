//! The Add Component button, and its searchable list of component types.

use crate::panel::for_each;
use crate::selection::Selection;
use mortise_sdk::prelude::*;
use mortise_sdk::ui::{Choice, Chooser, Flow};
use mortise_sdk::{short_name, title_case};

#[derive(State, Default)]
struct ComponentPicker {
    #[field(skip)]
    chooser: Chooser<Value>,
}

/// A popup under `button` that lists what `find` gives for the lower-case search text.
fn pick(ui: &Ui, button: &Response, find: impl FnOnce(&str) -> Vec<Choice<Value>>) -> Option<Value> {
    let mut picker = ui.editor().state::<ComponentPicker>().ok()?;
    if button.clicked() {
        picker.chooser = Chooser::default();
    }
    button.popup(|ui| {
        let list = |ui: &mut Ui| picker.chooser.show(ui, "Find component", |text| find(&text.to_lowercase()));
        ui.group(Flow::DOWN, button.rect().width().max(240.0), list).inspect(|_| ui.close())
    })?
}

pub fn button(ui: &mut Ui, selection: &Selection) -> Result<()> {
    let button = Button::new(format!("{} Add Component", icons::ADD)).size(vec2(ui.available().width(), 26.0));
    let (button, types) = (ui.button(button), ui.editor().component_types());
    let picked = pick(ui, &button, |query| {
        let query = query.replace(' ', "");
        let mut found: Vec<_> = types.iter().filter(|known| !known.info.hidden && !known.info.derived).collect();
        found.retain(|known| known.info.multiple || selection.sections.iter().all(|section| section.name != known.id));
        found.retain(|known| known.id.to_lowercase().contains(&query));
        found.sort_by_key(|known| (!short_name(&known.id).to_lowercase().starts_with(&query), short_name(&known.id)));
        found
            .into_iter()
            .map(|known| {
                let icon = if known.info.icon.is_empty() { icons::EXTENSION } else { &known.info.icon };
                Choice::new(icon, title_case(short_name(&known.id)), known.id.to_value()).hint(&known.plugin)
            })
            .collect()
    });
    let Some(name) = picked.as_ref().and_then(Value::as_str) else { return Ok(()) };
    let is_multiple = types.iter().any(|known| known.id == name && known.info.multiple);
    for_each(ui, &format!("Add {}", title_case(short_name(name))), |entity| {
        if entity.has_named(name) && !is_multiple { Ok(()) } else { entity.add_named(name, &Value::fields([])) }
    })
}
