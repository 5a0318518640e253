//! The methods of `ui` that arrange widgets. A container calls a function for its contents, and returns its results.

use super::response::LuaResponse;
use super::{Area, Flat, Key, Methods, Tint, fill, object};
use crate::values::to_lua::data;
use mlua::{Function, Lua, MultiValue, Result, Table};
use mortise_sdk::glam::Vec2;
use mortise_sdk::ui::{CanvasView, Flow, Rows, Sense, Ui};

pub fn add(methods: &mut Methods<'_>) {
    methods.add("horizontal", |lua, ui, contents| ui.horizontal(|_| fill(lua, &contents)));
    methods.add("vertical", |lua, ui, contents| ui.vertical(|_| fill(lua, &contents)));
    methods.add("align_right", |lua, ui, contents| ui.align_right(|_| fill(lua, &contents)));
    methods.add("indent", |lua, ui, contents| ui.indent(|_| fill(lua, &contents)));
    methods.add("property", |lua, ui, (label, contents): (String, _)| ui.property(&label, |_| fill(lua, &contents)));
    methods.add("scope", |lua, ui, (key, contents): (Key, _)| ui.scope(key, |_| fill(lua, &contents)));
    methods.add("enabled", |lua, ui, (enabled, contents)| ui.enabled(enabled, |_| fill(lua, &contents)));
    methods.add("frame", |lua, ui, (Tint(color), margin, contents)| {
        ui.frame(color, Vec2::splat(margin), |_| fill(lua, &contents))
    });
    methods.add("scroll", |lua, ui, (key, contents): (Key, _)| ui.scroll(key, |_| fill(lua, &contents)));
    methods.add("place", |lua, ui, (Area(rect), contents)| ui.place(rect, Flow::DOWN, |_| fill(lua, &contents)));
    methods.add("rows", |lua, ui, (key, count, draw): (Key, usize, Function)| {
        ui.rows(key, Rows::new(count), |_, mut shown| shown.try_for_each(|row| draw.call((object(lua)?, row + 1))))
    });
    methods.add("canvas", canvas);
    methods.add("menu", |lua, ui, (text, contents): (String, _)| {
        ui.menu(&text, |_| fill(lua, &contents)).transpose().map(drop)
    });
    methods.add("modal", |lua, ui, (title, width, contents): (String, f32, _)| {
        let mut outcome = Ok(());
        let response = ui.modal(&title, width, |_| outcome = fill(lua, &contents).map(drop));
        outcome.map(|()| LuaResponse(response))
    });
    methods.add_plain("close", |ui, ()| ui.close());
    methods.add_plain("space", |ui, amount| ui.space(amount));
    methods.add("available", |_, ui, ()| Ok(Area(ui.available())));
    methods.add("visible", |_, ui, ()| Ok(Area(ui.visible())));
    methods.add("allocate", |_, ui, (label, Flat(size)): (String, Flat)| {
        Ok(LuaResponse(ui.allocate(&label, size, Sense::CLICK | Sense::DRAG)))
    });
    methods.add("interact", |_, ui, (label, Area(rect), key): (String, Area, Option<Key>)| {
        let own_label = key.is_none().then_some(&label);
        Ok(LuaResponse(ui.interact(&label, (own_label, key), rect, Sense::CLICK | Sense::DRAG)))
    });
}

/// The view is a table that the plugin keeps. It may start empty.
fn canvas(lua: &Lua, ui: &mut Ui, (label, table, contents): (String, Table, Function)) -> Result<MultiValue> {
    let corner = table.get::<Option<Flat>>("corner")?.map_or(Vec2::ZERO, |corner| corner.0);
    let before = CanvasView { corner, zoom: table.get::<Option<f32>>("zoom")?.unwrap_or(1.0) };
    let mut view = before;
    let outcome = ui.canvas(&label, &mut view, |_, background| contents.call((object(lua)?, LuaResponse(background))));
    if view != before {
        table.set("corner", data(lua, &view.corner)?)?;
        table.set("zoom", view.zoom)?;
    }
    outcome
}
