//! The Lua values that every quick function keeps at hand, so that it need not look them up.

use crate::runtime::context::Context;
use crate::runtime::stack::{Call, Captured};
use crate::values::to_lua::{AXES, CHANNELS};
use mlua::{Lua, Result, Table, Value};

/// The table with an entity's quick methods.
pub const METHODS: Captured = Captured(0);
const FIRST_METATABLE: usize = 1;
const FIRST_KEY: usize = 5;

/// A vector with 2, 3 or 4 numbers, or a colour.
#[derive(Clone, Copy, PartialEq)]
pub enum Tuple {
    Vector(usize),
    Color,
}

impl Tuple {
    pub fn metatable(self) -> Captured {
        Captured(FIRST_METATABLE + if let Self::Vector(length) = self { length - 2 } else { 3 })
    }

    pub fn names(self) -> &'static [&'static str] {
        if let Self::Vector(length) = self { &AXES[..length] } else { &CHANNELS }
    }

    pub fn keys(self) -> impl ExactSizeIterator<Item = Captured> {
        let first = FIRST_KEY + if self == Self::Color { AXES.len() } else { 0 };
        (first..first + self.names().len()).map(Captured)
    }

    /// Whether the value at a place has this type, and surely no other keys than its own. `prelude.lua` marks a type's
    /// metatable once a script has given one of its values another key.
    pub fn is_plain_at(self, call: &Call, place: i32) -> bool {
        call.has_metatable(place, self.metatable()) && !call.has_items(self.metatable())
    }
}

pub fn values(lua: &Lua, methods: &Table) -> Result<Vec<Value>> {
    let context = Context::of(lua);
    let tables = [methods].into_iter().chain(&context.vectors).chain([&context.color]);
    let keys = AXES.into_iter().chain(CHANNELS).map(|key| lua.create_string(key).map(Value::String));
    tables.map(|table| Ok(Value::Table(table.clone()))).chain(keys).collect()
}
