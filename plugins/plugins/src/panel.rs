//! Lays out the panel: a toolbar, and a table with a row for each plugin.

use crate::deferred_commands::Requests;
use crate::details;
use mortise_sdk::extensions::host_functions::{ENABLE_PLUGIN, NEW_PLUGIN, RELOAD_PLUGIN};
use mortise_sdk::prelude::*;
use mortise_sdk::records::PluginInfo;
use mortise_sdk::title_case;
use mortise_sdk::ui::{Flow, ROW_HEIGHT};
use std::collections::BTreeSet;

#[derive(State, Default)]
struct Table {
    search: String,
    /// The ids of the plugins whose details are shown.
    open: BTreeSet<String>,
    /// The name being typed for a new plugin.
    new_name: String,
    /// The place of its language in [`LANGUAGES`].
    new_language: usize,
}

const LANGUAGES: [&str; 3] = ["Rust", "Lua", "C"];
const HEADINGS: [&str; 5] = ["Plugin", "Version", "State", "Per frame", "Registered"];

/// The cells under [`HEADINGS`], and the room for a row's buttons.
fn columns(mut row: Rect) -> ([Rect; 5], Rect) {
    let controls = row.take_right(56.0);
    row.take_left(20.0);
    let scale = (row.width() / 520.0).min(1.0);
    let [name, version, state, time] = [130.0, 64.0, 76.0, 76.0].map(|width| row.take_left(width * scale));
    ([name, version, state, time, row], controls)
}

#[panel("Plugins", dock = Dock::Bottom, icon = icons::EXTENSION, min_width = 320.0)]
fn panel(ui: &mut Ui, table: &mut Table, requests: &mut Requests) -> Result<()> {
    ui.horizontal(|ui| {
        let outcome = new_plugin(ui, &mut table.new_name, &mut table.new_language, requests);
        ui.search("Search plugins", &mut table.search);
        outcome
    })?;
    let header = ui.allocate("Columns", vec2(ui.available().width(), 16.0), Sense::default());
    for (cell, heading) in columns(header.rect()).0.into_iter().zip(HEADINGS) {
        ui.paint_cell(cell, Text::new(heading).size(11.5).weak());
    }
    let (mut plugins, search) = (ui.editor().plugins()?, table.search.trim().to_lowercase());
    plugins.retain(|plugin| plugin.id.to_lowercase().contains(&search));
    plugins.sort_by(|a, b| a.id.cmp(&b.id));
    if plugins.is_empty() {
        ui.hint(icons::SEARCH, "No plugin matches the search.");
    }
    ui.scroll("plugins", |ui| {
        ui.set_spacing(vec2(4.0, 0.0));
        plugins.iter().try_for_each(|plugin| ui.scope(&plugin.id, |ui| row(ui, plugin, table, requests)))
    })
}

fn row(ui: &mut Ui, plugin: &PluginInfo, table: &mut Table, requests: &mut Requests) -> Result<()> {
    let id = &plugin.id;
    let row = ui.list_row(&format!("Plugin {id}"), false, Sense::CLICK).tooltip(&plugin.path);
    if row.clicked() && !table.open.remove(id) {
        table.open.insert(id.clone());
    }
    let open = table.open.contains(id);
    let arrow = if open { icons::EXPAND_MORE } else { icons::CHEVRON_RIGHT };
    ui.paint_icon(row.rect().take_left(20.0), arrow, Role::WeakText);
    let state = match plugin.state.as_str() {
        "running" if plugin.problem.is_empty() => Role::Success,
        "running" => Role::Warning,
        "disabled" => Role::WeakText,
        _ => Role::Error,
    };
    let texts = [
        Text::new(id).bold(),
        Text::new(&plugin.version).weak(),
        Text::new(title_case(&plugin.state)).color(state),
        Text::new(format!("{:.2} ms", plugin.frame_time * 1000.0)).weak(),
        match plugin.problem.lines().next() {
            Some(problem) => Text::new(problem).color(state),
            None => Text::new(details::summary(plugin)).weak(),
        },
    ];
    let (cells, controls) = columns(row.rect());
    cells.into_iter().zip(texts).for_each(|(cell, text)| _ = ui.paint_cell(cell, text));
    ui.place(controls, Flow::RIGHT, |ui| {
        let mut enabled = plugin.state != "disabled";
        // Without this panel there would be no box to tick again.
        let switchable = id != "plugins";
        let switch = ui.enabled(switchable, |ui| ui.bare_checkbox(&format!("Enable {id}"), &mut enabled, false));
        if switch.tooltip("Enabled").changed() {
            requests.ask(ui.editor(), ENABLE_PLUGIN, (id.clone(), enabled))?;
        }
        let reload = ui.enabled(enabled, |ui| ui.button(Button::icon(icons::REFRESH, &format!("Reload {id}"))));
        if reload.clicked() { requests.ask(ui.editor(), RELOAD_PLUGIN, (id.clone(),)) } else { Ok(()) }
    })?;
    if open {
        details::draw(ui, plugin);
    }
    Ok(())
}

fn new_plugin(ui: &mut Ui, name: &mut String, language: &mut usize, requests: &mut Requests) -> Result<()> {
    let button = ui.button(format!("{} New Plugin…", icons::ADD));
    let form = |ui: &mut Ui| {
        if ui.editor().project().is_none() {
            ui.label(Text::new("Open a project first: the plugin goes into its plugins folder.").wrap());
            return Ok(());
        }
        let about =
            "Makes a plugin in the project's plugins folder, and reloads it at each save. Lua needs no compiler.";
        ui.label(Text::new(about).weak().wrap());
        ui.horizontal(|ui| {
            for (index, title) in LANGUAGES.into_iter().enumerate() {
                if ui.button(Button::new(title).selected(index == *language).size(vec2(60.0, 0.0))).clicked() {
                    *language = index;
                }
            }
        });
        let field = ui.text_edit(TextEdit::new("Plugin name").hint("A name, such as spinner"), name);
        if button.clicked() {
            field.focus();
        }
        let (named, entered) = (!name.trim().is_empty(), field.lost_focus() && ui.key_pressed("Enter"));
        let create = Button::new("Create Plugin").size(vec2(ui.available().width(), ROW_HEIGHT));
        if (ui.enabled(named, |ui| ui.button(create)).clicked() || entered) && named {
            ui.close();
            let language = LANGUAGES.get(*language).map(|title| title.to_lowercase());
            requests.ask(ui.editor(), NEW_PLUGIN, (std::mem::take(name).trim().to_owned(), language))?;
        }
        Ok(())
    };
    button.popup(|ui| ui.group(Flow::DOWN, 260.0, form)).unwrap_or(Ok(()))
}
