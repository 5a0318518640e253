//! Calls other plugins' overlays and the tool in use, and lets the user choose that tool.
//!
//! The choice is state of its own and is never borrowed across a call, so a tool can change it.

use mortise_sdk::extensions::{Listed, OrNone, Point};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::{Icon, USE_TOOL};
use mortise_sdk::spatial::{Overlay, Tool, ToolInfo};

#[derive(State, Default)]
#[state(persistent)]
struct Toolbox {
    /// While there is no tool of this id, the first one stands in.
    chosen: String,
    select_only: bool,
}

impl Toolbox {
    fn in_use<'a>(&self, tools: &'a [Listed<ToolInfo>]) -> Option<&'a str> {
        let tool = tools.iter().find(|tool| tool.id == self.chosen).or(tools.first());
        tool.filter(|_| !self.select_only).map(|tool| tool.id.as_str())
    }
}

#[service(USE_TOOL)]
fn use_tool(toolbox: &mut Toolbox, id: Option<String>) {
    toolbox.select_only = id.is_none();
    toolbox.chosen = id.unwrap_or_default();
}

/// Puts the tools away, so that the pointer only selects.
#[command("viewport.select", title = "Select Tool", icon = icons::ARROW_SELECTOR_TOOL, shortcut = "Q")]
fn select(toolbox: &mut Toolbox) {
    use_tool(toolbox, None);
}

/// Whether the tool in use is one that places things.
pub fn is_placing(editor: &Editor) -> Result<bool> {
    let tools = Tool::POINT.list();
    let in_use = editor.state::<Toolbox>()?.in_use(&tools);
    Ok(tools.iter().any(|tool| Some(tool.id.as_str()) == in_use && tool.info.places))
}

/// Runs them all for one frame, and gives the icons that they drew.
pub fn run(ui: &mut Ui, viewport: &mut Viewport, overlays: bool) -> Result<Vec<Icon>> {
    let (editor, tools, mut icons) = (ui.editor(), Tool::POINT.list(), Vec::new());
    // The buttons come first in the toolbar but are drawn last, above every handle.
    let mut buttons = viewport.clone();
    viewport.toolbar_room.min.x += 12.0 + 24.0 * (tools.len() + 1) as f32;
    for overlay in Overlay::POINT.list().iter().filter(|_| overlays) {
        icons.extend(call(Overlay::POINT, &overlay.id, viewport));
    }
    let in_use = editor.state::<Toolbox>()?.in_use(&tools);
    if let Some(id) = in_use {
        icons.extend(call(Tool::POINT, id, viewport));
    }
    buttons.toolbar(ui, |ui| {
        let mut toolbox = editor.state::<Toolbox>()?;
        if button(ui, "viewport.select", icons::ARROW_SELECTOR_TOOL, "Select", in_use.is_none()) {
            use_tool(&mut toolbox, None);
        }
        for Listed { id, info, .. } in tools.iter() {
            if button(ui, id, &info.icon, &info.title, in_use == Some(id)) {
                use_tool(&mut toolbox, Some(id.clone()));
            }
        }
        Ok(icons)
    })
}

fn button(ui: &mut Ui, id: &str, icon: &str, title: &str, in_use: bool) -> bool {
    let commands = ui.editor().commands();
    let command = commands.iter().find(|command| command.id == id && !command.info.shortcut.is_empty());
    let label = command.map_or(title.into(), |command| format!("{title} ({})", command.info.shortcut));
    ui.button(Button::icon(icon, &label).selected(in_use)).clicked()
}

/// Calls a tool or an overlay. Its failure stops none of the others.
fn call<I: Data>(point: &Point<I, (Viewport,), OrNone<Viewport>>, id: &str, viewport: &mut Viewport) -> Vec<Icon> {
    let argument = Viewport { caller: id.into(), ghosts: Vec::new(), ..viewport.clone() };
    let Some(OrNone(Some(drawn))) = point.call_or_log(id, (argument,)) else { return Vec::new() };
    (viewport.pointer, viewport.toolbar_room) = (drawn.pointer, drawn.toolbar_room);
    viewport.ghosts.extend(drawn.ghosts);
    drawn.icons
}
