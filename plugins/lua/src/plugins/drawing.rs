//! Declares the places where a plugin draws: inspectors, panels, bars, tools and overlays.

use super::calls::{self, Pace, Plugin};
use super::commands::USUAL_ORDER;
use super::options::Options;
use super::ui;
use super::viewport::LuaViewport;
use crate::runtime::context::Context;
use crate::runtime::errors::OrRaise;
use crate::values::edited::Edited;
use crate::values::entity::LuaEntity;
use mlua::{Error, Function, Lua, Result, Table, Value as LuaValue};
use mortise_sdk::declare::{Inspector, InspectorInfo, Overlay, Tool};
use mortise_sdk::extensions::{OrNone, Point, point};
use mortise_sdk::kinds::Description;
use mortise_sdk::records::{CommandInfo, PanelInfo};
use mortise_sdk::spatial::{ToolInfo, Viewport};
use mortise_sdk::{Data, Value, icons, short_name};

const DOCKS: [&str; 6] = ["left", "center", "right", "bottom", "bottom_left", "floating"];

type Declaration = (String, LuaValue, Option<Function>);

pub fn add(lua: &Lua, plugin: &Table) -> Result<()> {
    plugin.set("inspector", lua.create_function(inspector)?)?;
    plugin.set("panel", lua.create_function(panel)?)?;
    plugin.set("tool", lua.create_function(tool)?)?;
    let overlay = |lua: &Lua, draw| in_viewport(lua, Overlay::POINT, &Plugin::of(lua).next_id("overlay"), &(), draw);
    plugin.set("overlay", lua.create_function(overlay)?)?;
    for point in [point::TOOLBAR, point::STATUS] {
        plugin.set(point.name(), lua.create_function(move |lua, draw| bar(lua, point, draw))?)?;
    }
    Ok(())
}

/// The id for something with a title: `Loot Table` gives `loot.loot_table`.
pub fn id_for(lua: &Lua, title: &str) -> String {
    let words = title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    Plugin::of(lua).qualified(&Vec::from_iter(words).join("_").to_lowercase())
}

fn inspector(lua: &Lua, (component, draw): (String, Function)) -> Result<()> {
    let component = Plugin::of(lua).component_named(lua, &component);
    let id = Plugin::of(lua).next_id(&format!("inspect_{}", short_name(&component)));
    let description = Description::new(Inspector::POINT, &id, &InspectorInfo { component: component.clone() });
    calls::declare(lua, &id, description, Pace::Drawing, move |lua, call| {
        let (scene, entity, fields, index) = call.arguments(Inspector::POINT).or_raise()?;
        let fields = Edited::new(lua, Context::of(lua).schema(&component)?, fields)?;
        let arguments = (ui::object(lua)?, &fields.table, LuaEntity(entity), index.unwrap_or(0) + 1);
        calls::in_scene(lua, scene, || draw.call::<()>(arguments))?;
        call.reply(Inspector::POINT, &fields.changes(lua)?.unwrap_or_else(|| Value::fields([])));
        Ok(())
    })
}

fn panel(lua: &Lua, (title, second, third): Declaration) -> Result<()> {
    let (options, draw) = Options::and_function(lua, second, third)?;
    let id = options.get::<String>("id")?.map_or_else(|| id_for(lua, &title), |id| Plugin::of(lua).qualified(&id));
    let dock: String = options.get("dock")?.unwrap_or("right".into());
    if !DOCKS.contains(&dock.as_str()) {
        return Err(Error::external(format!("a panel cannot dock at {dock:?}; there are {}", DOCKS.join(", "))));
    }
    let info = PanelInfo {
        title,
        dock: dock.replace('_', ""),
        icon: options.or_default("icon")?,
        closed: options.or_default("closed")?,
        multiple: options.or_default("multiple")?,
        full_bleed: options.or_default("full_bleed")?,
        min_width: options.get("min_width")?.unwrap_or(160.0),
    };
    options.finish()?;
    calls::declare(lua, &id, Description::new(point::PANEL, &id, &info), Pace::Drawing, move |lua, call| {
        draw.call((ui::object(lua)?, call.arguments(point::PANEL).or_raise()?.0 + 1))
    })
}

fn bar(lua: &Lua, point: &Point<(), (), ()>, draw: Function) -> Result<()> {
    let id = Plugin::of(lua).next_id(point.name());
    calls::declare(lua, &id, Description::new(point, &id, &()), Pace::Drawing, move |lua, _| {
        draw.call(ui::object(lua)?)
    })
}

fn tool(lua: &Lua, (title, second, third): Declaration) -> Result<()> {
    let (id, (options, draw)) = (id_for(lua, &title), Options::and_function(lua, second, third)?);
    let (icon, shortcut): (String, _) = (options.get("icon")?.unwrap_or(icons::BUILD.into()), options.get("shortcut")?);
    let places = options.or_default("places")?;
    options.finish()?;
    in_viewport(lua, Tool::POINT, &id, &ToolInfo { title: title.clone(), icon: icon.clone(), places }, draw)?;
    let Some(shortcut) = shortcut else { return Ok(()) };
    let (info, tool) =
        (CommandInfo { title, icon, shortcut, order: USUAL_ORDER, ..CommandInfo::default() }, id.clone());
    calls::declare(lua, &id, Description::new(point::COMMAND, &id, &info), Pace::OnDemand, move |lua, _| {
        Context::of(lua).editor.use_tool(Some(&tool)).or_raise()
    })
}

fn in_viewport<I: Data>(
    lua: &Lua,
    point: &'static Point<I, (Viewport,), OrNone<Viewport>>,
    id: &str,
    info: &I,
    draw: Function,
) -> Result<()> {
    calls::declare(lua, id, Description::new(point, id, info), Pace::Drawing, move |lua, call| {
        let (viewport,) = call.arguments(point).or_raise()?;
        let (scene, object) = (viewport.scene, lua.create_userdata(LuaViewport(viewport))?);
        calls::in_scene(lua, scene, || draw.call::<()>((ui::object(lua)?, &object)))?;
        call.reply(point, &OrNone(Some(object.take::<LuaViewport>()?.0)));
        Ok(())
    })
}
