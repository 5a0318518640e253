//! The `draw` table, which leaves lines and circles in the viewport for debugging.

use crate::runtime::context::{Context, Role};
use crate::runtime::errors::OrRaise;
use crate::runtime::limits::OUTPUT_COST;
use crate::values::from_lua::{self, Point};
use mlua::{Lua, Result, Value as LuaValue};
use mortise_sdk::glam::Vec3;
use mortise_sdk::{Color, Data};

/// A drawing's colour and how long it stays. Gives none if nothing is to be drawn.
fn pen(lua: &Lua, color: &LuaValue, seconds: Option<f32>) -> Result<Option<(Color, f32)>> {
    let context = Context::of(lua);
    context.limits.spend(OUTPUT_COST / 4);
    let given = || from_lua::convert(&Color::ty(), color).and_then(Color::from_value).or_raise();
    let color = if color.is_nil() { Color::rgb(1.0, 0.85, 0.2) } else { given()? };
    Ok((context.role != Role::ReadingProperties).then_some((color, seconds.unwrap_or_default())))
}

fn line(lua: &Lua, (Point(from), Point(to), color, seconds): (Point, Point, LuaValue, Option<f32>)) -> Result<()> {
    if let Some((color, seconds)) = pen(lua, &color, seconds)? {
        Context::of(lua).editor.debug_line(&[from, to], color, seconds);
    }
    Ok(())
}

fn circle(lua: &Lua, arguments: (Point, f32, LuaValue, Option<f32>, Option<Point>)) -> Result<()> {
    let (Point(center), radius, color, seconds, normal) = arguments;
    if let Some((color, seconds)) = pen(lua, &color, seconds)?.filter(|_| radius.is_finite()) {
        Context::of(lua).editor.debug_circle(center, normal.map_or(Vec3::Y, |normal| normal.0), radius, color, seconds);
    }
    Ok(())
}

pub fn install(lua: &Lua) -> Result<()> {
    let functions = [("line", lua.create_function(line)?), ("circle", lua.create_function(circle)?)];
    lua.globals().set("draw", lua.create_table_from(functions)?)
}
