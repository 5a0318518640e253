//! A plugin's state and settings. Each is a plain table that the plugin keeps, and that is filled in before its code runs.

use crate::runtime::context::Context;
use crate::runtime::errors::OrRaise;
use crate::values::edited::{Edited, check, whole};
use mlua::{Lua, Result, Table};
use mortise_sdk::{Field, StructType, Type, Value, log};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

struct State {
    fields: Edited,
    /// Whether the table has the state. Otherwise the host has it.
    is_fetched: bool,
}

/// Both are listed by their ids.
#[derive(Default)]
pub struct Memory {
    states: RefCell<BTreeMap<String, State>>,
    settings: RefCell<BTreeMap<String, Edited>>,
}

fn defaults(lua: &Lua, ty: StructType) -> Result<(Table, Edited)> {
    let default = ty.default_value();
    Edited::new(lua, Rc::new(Type::Struct(ty)), default).map(|fields| (fields.table.clone(), fields))
}

impl Memory {
    pub fn add_state(&self, lua: &Lua, id: &str, ty: StructType) -> Result<Table> {
        let (table, fields) = defaults(lua, ty)?;
        self.states.borrow_mut().insert(id.into(), State { fields, is_fetched: false });
        Ok(table)
    }

    pub fn add_settings(&self, lua: &Lua, id: &str, ty: StructType) -> Result<Table> {
        let (table, fields) = defaults(lua, ty)?;
        self.settings.borrow_mut().insert(id.into(), fields);
        Ok(table)
    }

    /// Brings the tables up to date, before the plugin's code runs.
    pub fn fetch(&self, lua: &Lua) -> Result<()> {
        let editor = Context::of(lua).editor;
        for (id, state) in self.states.borrow_mut().iter_mut().filter(|(_, state)| !state.is_fetched) {
            state.fields.replace(lua, editor.initial_state(id).or_raise()?)?;
            state.is_fetched = true;
        }
        let mut settings = self.settings.borrow_mut();
        settings.iter_mut().try_for_each(|(id, fields)| fields.replace(lua, editor.settings_value(id).or_raise()?))
    }

    /// Saves the settings that the plugin's code has changed.
    pub fn store(&self, lua: &Lua) -> Result<()> {
        for (id, fields) in &*self.settings.borrow() {
            fields
                .changes(lua)?
                .map_or(Ok(()), |changes| Context::of(lua).editor.set_settings(id, changes))
                .or_raise()?;
        }
        Ok(())
    }

    /// A state's value for the host, if the table has it. Unless the host only peeks, it has the state from now on.
    pub fn hand_over(&self, id: &str, is_peek: bool) -> mortise_sdk::Result<Value> {
        let mut states = self.states.borrow_mut();
        let Some(state) = states.get_mut(id).filter(|state| state.is_fetched) else { return Ok(Value::None) };
        let Type::Struct(ty) = &*state.fields.ty else { return Ok(Value::None) };
        state.is_fetched = is_peek;
        let read = |field: &Field| {
            let value = whole(&field.ty, &state.fields.table.raw_get(&*field.name).ok()?);
            let value = value.and_then(|mut value| check(&field.ty, &mut value, &|_| None).map(|()| value));
            if let (Err(error), false) = (&value, is_peek) {
                log::warn!("{id}.{} goes back to its default: {error}", field.name);
            }
            value.ok()
        };
        Ok(Value::fields(ty.fields.iter().filter_map(|field| Some((field.name.as_str(), read(field)?)))))
    }
}
