//! Reads a table of options, and refuses those that nothing has asked for, which are usually misspelled.

use mlua::{Either, Error, FromLua, Function, Lua, Result, Table, Value as LuaValue};
use std::cell::RefCell;

pub struct Options {
    table: Option<Table>,
    asked: RefCell<Vec<&'static str>>,
    lua: Lua,
}

impl FromLua for Options {
    fn from_lua(value: LuaValue, lua: &Lua) -> Result<Self> {
        Ok(Self { table: FromLua::from_lua(value, lua)?, asked: RefCell::default(), lua: lua.clone() })
    }
}

impl Options {
    /// Reads the last arguments of a declaration, which are a function, with or without options before it.
    pub fn and_function(lua: &Lua, first: LuaValue, second: Option<Function>) -> Result<(Self, Function)> {
        match (first, second) {
            (LuaValue::Function(function), None) => Ok((Self::from_lua(LuaValue::Nil, lua)?, function)),
            (options, Some(function)) => Ok((Self::from_lua(options, lua)?, function)),
            _ => Err(Error::external("the last argument must be a function")),
        }
    }

    /// The table, for other code that reads the options with these names.
    pub fn shared(&self, names: &[&'static str]) -> Option<&Table> {
        self.asked.borrow_mut().extend(names);
        self.table.as_ref()
    }

    pub fn get<T: FromLua>(&self, name: &'static str) -> Result<Option<T>> {
        let value = self.shared(&[name]).map_or(Ok(LuaValue::Nil), |table| table.raw_get(name))?;
        FromLua::from_lua(value, &self.lua).map_err(|error| Error::external(format!("the option {name}: {error}")))
    }

    pub fn or_default<T: FromLua + Default>(&self, name: &'static str) -> Result<T> {
        self.get(name).map(Option::unwrap_or_default)
    }

    /// An option that is one text, or a list of them.
    pub fn texts(&self, name: &'static str) -> Result<Vec<String>> {
        Ok(self
            .get::<Either<String, Vec<String>>>(name)?
            .map_or(Vec::new(), |given| given.right_or_else(|one| vec![one])))
    }

    pub fn finish(self) -> Result<()> {
        let asked = self.asked.into_inner();
        for entry in self.table.iter().flat_map(Table::pairs::<LuaValue, LuaValue>) {
            let name = entry?.0.to_string()?;
            if !asked.contains(&name.as_str()) {
                return Err(Error::external(format!(
                    "there is no option {name:?} here; there are {}",
                    asked.join(", ")
                )));
            }
        }
        Ok(())
    }
}
