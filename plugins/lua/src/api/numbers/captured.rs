//! The Lua values that every quick function keeps at hand, so that it need not look them up.

use crate::runtime::context::Context;
use crate::runtime::stack::Captured;
use crate::values::to_lua::{AXES, CHANNELS};
use mlua::{Lua, Result, Table, Value};

/// The table with an entity's quick methods. The metatable of each [`Tuple`] follows, and then the pattern of each.
pub const METHODS: Captured = Captured(0);

/// A vector with 2, 3 or 4 numbers, or a colour.
#[derive(Clone, Copy, PartialEq)]
pub enum Tuple {
    Vector(usize),
    Color,
}

impl Tuple {
    /// In the order of the context's metatables.
    pub const ALL: [Self; 4] = [Self::Vector(2), Self::Vector(3), Self::Vector(4), Self::Color];

    pub fn metatable(self) -> Captured {
        Captured(if let Self::Vector(length) = self { length - 1 } else { 4 })
    }

    pub fn pattern(self) -> Captured {
        Captured(self.metatable().0 + Self::ALL.len())
    }

    pub fn names(self) -> &'static [&'static str] {
        if let Self::Vector(length) = self { &AXES[..length] } else { &CHANNELS }
    }
}

pub fn values(lua: &Lua, methods: &Table) -> Result<Vec<Value>> {
    let context = Context::of(lua);
    let pattern = |tuple: Tuple| {
        let table = lua.create_table_with_capacity(0, tuple.names().len())?;
        tuple.names().iter().zip(0..).try_for_each(|(name, part): (_, i64)| table.raw_set(*name, part)).map(|()| table)
    };
    let tables = [methods].into_iter().chain(&context.vectors).chain([&context.color]).cloned().map(Ok);
    tables.chain(Tuple::ALL.map(pattern)).map(|table| table.map(Value::Table)).collect()
}
