//! The methods of `ui` for the pointer, the keys, and drag and drop.

use super::Methods;
use super::response::LuaResponse;
use crate::runtime::context::Context;
use crate::runtime::errors::OrRaise;
use crate::values::from_lua;
use crate::values::to_lua::{self, data};
use mlua::{Lua, Result, Table, UserDataRef, Value as LuaValue};
use mortise_sdk::ui::{Buttons, Ui};
use mortise_sdk::{Type, Value, assets};

pub fn add(methods: &mut Methods<'_>) {
    methods.add("input", input);
    methods.add("key_down", |_, ui, key: String| Ok(ui.key_down(&key)));
    methods.add("key_pressed", |_, ui, keys: String| Ok(ui.key_pressed(&keys)));
    methods.add("take_key", |_, ui, keys: String| Ok(ui.take_key(&keys)));
    methods.add("start_drag", |lua, ui, (kind, value, text): (String, LuaValue, Option<String>)| {
        let ty = if kind == assets::DRAG { Type::Asset } else { Type::Any };
        let value = from_lua::stored(&Context::of(lua), &ty, &value).or_raise();
        value.map(|value| ui.start_drag(&kind, &value, &text.unwrap_or_default()))
    });
    methods.add("dragged", |lua, ui, kind: String| payload(lua, ui.dragged(&kind)));
    methods.add("dropped", |lua, ui, (kind, on): (String, UserDataRef<LuaResponse>)| {
        payload(lua, ui.dropped(&kind, &on.0))
    });
    methods.add_plain("set_cursor", |ui, name: String| ui.set_cursor(&name));
    methods.add_plain("repaint_after", |ui, seconds| ui.repaint_after(seconds));
}

fn payload(lua: &Lua, value: Option<Value>) -> Result<LuaValue> {
    to_lua::convert(lua, &Type::Any, &value.unwrap_or_default())
}

fn input(lua: &Lua, ui: &mut Ui, (): ()) -> Result<Table> {
    let input = ui.input();
    let table = lua.create_table_from([
        ("left", input.down.has(Buttons::PRIMARY)),
        ("right", input.down.has(Buttons::SECONDARY)),
        ("middle", input.down.has(Buttons::MIDDLE)),
        ("ctrl", input.ctrl),
        ("shift", input.shift),
        ("alt", input.alt),
        ("typing", input.typing),
        ("panel_focused", input.panel_focused),
    ])?;
    let points = [
        ("pointer", input.pointer),
        ("pointer_delta", input.pointer_delta),
        ("press_origin", input.press_origin),
        ("scroll", input.scroll),
    ];
    points.into_iter().try_for_each(|(name, point)| table.raw_set(name, data(lua, &point)?))?;
    table.raw_set("time", input.time).map(|()| table)
}
