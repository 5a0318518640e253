//! One component's section: its header, its menu and the place for its fields.

use crate::panel::for_each;
use crate::selection::Section;
use crate::unclaimed;
use mortise_sdk::declare::ComponentMenu;
use mortise_sdk::panels::EDIT_COMPONENT;
use mortise_sdk::prelude::*;
use mortise_sdk::records::ComponentInfo;
use mortise_sdk::ui::Flow;
use std::collections::BTreeSet;

/// The components whose sections the user has folded.
#[derive(State, Default)]
struct FoldedSections {
    components: BTreeSet<String>,
}

/// Whether a component's section is open, after a click on its header if `clicked`.
fn is_open(editor: Editor, component: &str, clicked: bool) -> Result<bool> {
    let folded = &mut editor.state::<FoldedSections>()?.components;
    if clicked && !folded.remove(component) {
        folded.insert(component.into());
    }
    Ok(!folded.contains(component))
}

/// The values that Copy Values took.
#[derive(State, Default)]
pub struct Copied {
    component: String,
    values: Value,
}

pub fn draw(ui: &mut Ui, section: &Section, copied: &mut Copied) -> Result<()> {
    ui.space(2.0);
    if !header(ui, section, copied)? {
        return Ok(());
    }
    if !EDIT_COMPONENT.is_provided() {
        ui.label(Text::new("No plugin draws fields. Enable field_editors in the Plugins panel.").weak().wrap());
    } else if section.info.is_some() {
        EDIT_COMPONENT.call((section.name.clone(), section.revision))?;
    }
    unclaimed::draw(ui, section)
}

/// Gives whether the section is open.
fn header(ui: &mut Ui, section: &Section, copied: &mut Copied) -> Result<bool> {
    let title = &section.title;
    let bar = ui.allocate(&format!("{title} section"), vec2(ui.available().width(), 26.0), Sense::CLICK);
    let open = is_open(ui.editor(), &section.name, bar.clicked())?;
    let mut cells = bar.rect();
    ui.paint_rect(cells, 4.0, if bar.hovered() { Role::Hover } else { Role::Header }, Stroke::NONE);
    ui.paint_icon(cells.take_left(20.0), if open { icons::EXPAND_MORE } else { icons::CHEVRON_RIGHT }, Role::WeakText);
    let (icon, color) = match &section.info {
        None => (icons::WARNING, Role::Warning),
        Some(info) if info.icon.is_empty() => (icons::EXTENSION, Role::Accent),
        Some(info) => (info.icon.as_str(), Role::Accent),
    };
    ui.paint_icon(cells.take_left(18.0), icon, color);
    cells.take_left(5.0);
    let controls = cells.take_right(52.0).shrink(Vec2::splat(2.0));
    let dimmed = section.info.is_none() || !(section.enabled.value || section.enabled.mixed);
    ui.paint_cell(cells, Text::new(title).bold().color(if dimmed { Role::WeakText } else { Role::Text }));
    let Some(info) = &section.info else { return Ok(open) };
    bar.tooltip(&info.doc);
    bar.context_menu(|ui| menu(ui, section, info, copied)).transpose()?;
    ui.place(controls, Flow::LEFT, |ui| {
        let button = ui.button(Button::icon(icons::MORE_VERT, &format!("{title} menu")));
        button.menu(|ui| menu(ui, section, info, copied)).transpose()?;
        let (mut on, label) = (section.enabled.value, format!("{title} enabled"));
        if !info.essential && ui.bare_checkbox(&label, &mut on, section.enabled.mixed).tooltip("Enabled").changed() {
            let label = format!("{} {title}", if on { "Enable" } else { "Disable" });
            for_each(ui, &label, |entity| entity.set_enabled(&section.name, on))?;
        }
        Ok(open)
    })
}

fn menu(ui: &mut Ui, section: &Section, info: &ComponentInfo, copied: &mut Copied) -> Result<()> {
    let (name, title) = (&section.name, &section.title);
    if ui.menu_item(icons::RESTART_ALT, "Reset") {
        let defaults = info.ty.default_value();
        for_each(ui, &format!("Reset {title}"), |entity| entity.set_value(name, &defaults))?;
    }
    if ui.menu_item(icons::CONTENT_COPY, "Copy Values")
        && let Some(last) = ui.scene().last_selected()
    {
        *copied = Copied { component: info.name.clone(), values: last.value(name)? };
    }
    if ui.enabled(copied.component == info.name, |ui| ui.menu_item(icons::CONTENT_PASTE, "Paste Values")) {
        // The component's plugin may have lost a field since the copy.
        if let Value::Struct(fields) = &mut copied.values {
            fields.retain(|(field, _)| info.ty.field(field).is_some());
        }
        for_each(ui, &format!("Paste {title}"), |entity| entity.set_value(name, &copied.values))?;
    }
    for items in ComponentMenu::POINT.list().iter() {
        ComponentMenu::POINT.call(&items.id, (name.clone(),))?;
    }
    ui.separator();
    if ui.enabled(!info.essential, |ui| ui.menu_item(icons::DELETE, "Remove")) {
        for_each(ui, &format!("Remove {title}"), |entity| entity.remove_named(name))?;
    }
    Ok(())
}
