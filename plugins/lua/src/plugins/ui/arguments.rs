//! The values that drawing takes and gives: points, rectangles, colours, keys and styles of text.

use crate::plugins::options::Options;
use crate::runtime::errors::OrRaise;
use crate::values::entity::LuaEntity;
use crate::values::from_lua;
use crate::values::to_lua::data;
use mlua::{Error, FromLua, IntoLua, Lua, Result, Table, Value as LuaValue};
use mortise_sdk::glam::Vec2;
use mortise_sdk::ui::{Rect, Role, Text};
use mortise_sdk::{Color, Data};

fn read<T: Data>(value: &LuaValue) -> Result<T> {
    from_lua::convert(&T::ty(), value).and_then(T::from_value).or_raise()
}

/// A point or a size on the screen.
pub struct Flat(pub Vec2);

impl FromLua for Flat {
    fn from_lua(value: LuaValue, _: &Lua) -> Result<Self> {
        read(&value).map(Self)
    }
}

/// A rectangle. Its `min` and `max` count, and its `size` and `center` are only for reading.
pub struct Area(pub Rect);

impl FromLua for Area {
    fn from_lua(value: LuaValue, lua: &Lua) -> Result<Self> {
        let corners = || Table::from_lua(value, lua).and_then(|table| Ok((table.get("min")?, table.get("max")?)));
        let (Flat(min), Flat(max)) =
            corners().map_err(|_| Error::external("needs a rectangle, such as rect(corner, size)"))?;
        Ok(Self(Rect { min, max }))
    }
}

impl IntoLua for Area {
    fn into_lua(self, lua: &Lua) -> Result<LuaValue> {
        let (table, Self(rect)) = (lua.create_table()?, self);
        for (name, point) in [("min", rect.min), ("max", rect.max), ("size", rect.size()), ("center", rect.center())] {
            table.raw_set(name, data(lua, &point)?)?;
        }
        Ok(LuaValue::Table(table))
    }
}

/// A colour, or the name of one of the theme's.
pub struct Tint(pub Color);

impl Tint {
    pub fn or(given: Option<Self>, role: Role) -> Color {
        given.map_or_else(|| role.color(), |tint| tint.0)
    }
}

impl FromLua for Tint {
    fn from_lua(value: LuaValue, _: &Lua) -> Result<Self> {
        let Some(name) = value.as_string() else { return read(&value).map(Self) };
        Role::ALL.iter().find(|(known, _)| name == known).map(|(_, role)| Self(role.color())).ok_or_else(|| {
            let names = Vec::from_iter(Role::ALL.iter().map(|(name, _)| *name)).join(", ");
            Error::external(format!("the theme has no colour {:?}; it has {names}", name.to_string_lossy()))
        })
    }
}

/// Any value that tells a widget or a handle from the others. An entity keeps its key when it is renamed.
#[derive(Hash)]
pub struct Key(String);

impl FromLua for Key {
    fn from_lua(value: LuaValue, lua: &Lua) -> Result<Self> {
        LuaEntity::from_lua(value.clone(), lua)
            .map(|entity| entity.0.to_string())
            .or_else(|_| value.to_string())
            .map(Self)
    }
}

/// Any value as text, in the style that the options give.
pub fn styled(value: &LuaValue, style: &Options) -> Result<Text> {
    let mut text = Text::new(value.to_string()?);
    type Styling = fn(Text) -> Text;
    let flags: [(&'static str, Styling); 4] =
        [("bold", Text::bold), ("weak", Text::weak), ("wrap", Text::wrap), ("monospace", Text::monospace)];
    for (name, apply) in flags {
        text = if style.or_default(name)? { apply(text) } else { text };
    }
    let text = text.size(style.or_default("size")?);
    Ok(match style.get("color")? {
        Some(Tint(color)) => text.color(color),
        None => text,
    })
}
