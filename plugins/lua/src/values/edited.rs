//! Lends a struct to a script as a plain table, and finds out afterward which fields the script has changed.

use crate::runtime::context::Context;
use crate::runtime::errors::OrRaise;
use crate::values::{from_lua, to_lua};
use mlua::{FromLua, Lua, Table, UserDataRef, Value as LuaValue};
use mortise_sdk::{AssetRef, Entity, Error, Result, StructType, Type, Value, assets, bail, failure};
use std::rc::Rc;

/// Names, in Lua's registry, the table that has the type of each table that has been lent.
const TYPES: &str = "lent types";

fn types(lua: &Lua) -> mlua::Result<Table> {
    if let Some(types) = lua.named_registry_value(TYPES)? {
        return Ok(types);
    }
    let types = lua.create_table()?;
    types.set_metatable(Some(lua.create_table_from([("__mode", "k")])?))?;
    lua.set_named_registry_value(TYPES, &types).map(|()| types)
}

/// The type of the struct that a table was lent for.
pub fn type_of(lua: &Lua, table: &Table) -> mlua::Result<Option<Rc<Type>>> {
    Ok(types(lua)?.raw_get::<Option<UserDataRef<Rc<Type>>>>(table)?.map(|ty| Rc::clone(&ty)))
}

/// The metatable that makes it an error to assign to a misspelled field.
fn only_declared_fields(lua: &Lua) -> mlua::Result<Table> {
    const NAME: &str = "only declared fields";
    if let Some(metatable) = lua.named_registry_value(NAME)? {
        return Ok(metatable);
    }
    let assign = lua.create_function(|lua, (table, name, value): (Table, String, LuaValue)| {
        match type_of(lua, &table)?.as_deref() {
            Some(Type::Struct(ty)) if ty.field(&name).is_none() => Err(no_such_field(ty, &name)).or_raise(),
            _ => table.raw_set(name, value),
        }
    })?;
    let metatable = lua.create_table_from([("__newindex", assign)])?;
    lua.set_named_registry_value(NAME, &metatable).map(|()| metatable)
}

fn no_such_field(ty: &StructType, name: &str) -> Error {
    failure!(
        "there is no field {name:?}; there are {}",
        Vec::from_iter(ty.fields.iter().map(|it| &*it.name)).join(", ")
    )
}

pub struct Edited {
    pub table: Table,
    pub ty: Rc<Type>,
    original: Value,
    /// The table as it was lent, converted back. A value can lose a little on its way through Lua.
    before: Value,
}

impl Edited {
    pub fn new(lua: &Lua, ty: Rc<Type>, value: Value) -> mlua::Result<Self> {
        let mut edited = Self { table: lua.create_table()?, ty, original: Value::None, before: Value::None };
        types(lua)?.raw_set(&edited.table, lua.create_any_userdata(edited.ty.clone())?)?;
        edited.table.set_metatable(Some(only_declared_fields(lua)?))?;
        edited.replace(lua, value).map(|()| edited)
    }

    /// Puts another value in the same table.
    pub fn replace(&mut self, lua: &Lua, value: Value) -> mlua::Result<()> {
        let converted = Table::from_lua(to_lua::convert(lua, &self.ty, &value)?, lua)?;
        if let Type::Struct(ty) = &*self.ty {
            for field in &ty.fields {
                self.table.raw_set(&*field.name, converted.raw_get::<LuaValue>(&*field.name)?)?;
            }
        } else {
            self.table = converted.clone();
        }
        (self.original, self.before) = (value, whole(&self.ty, &LuaValue::Table(converted)).or_raise()?);
        Ok(())
    }

    /// The fields that the script has changed, as a struct, or `None` if there are none.
    pub fn changes(&self, lua: &Lua) -> mlua::Result<Option<Value>> {
        let Value::Struct(mut fields) = whole(&self.ty, &LuaValue::Table(self.table.clone())).or_raise()? else {
            return Ok(None);
        };
        fields.retain(|(name, value)| self.before.field(name) != Some(value));
        if fields.is_empty() {
            return Ok(None);
        }
        let mut changes = Value::Struct(fields);
        check(&self.ty, &mut changes, &|_| None).or_raise()?;
        Ok(Some(self.with_asset_ids(lua, changes)))
    }

    /// A script sees only an asset's path. A reference that was there before keeps its id, even if its file is missing.
    fn with_asset_ids(&self, lua: &Lua, mut value: Value) -> Value {
        let (store, mut known) = (Context::of(lua).editor.assets(), Vec::<(String, AssetRef)>::new());
        self.original.visit(&mut |value| match value {
            Value::Asset(asset) if assets::is_file(asset) => known.push((store.current(asset).path, *asset.clone())),
            _ => {}
        });
        value.visit_mut(&mut |value| match value {
            Value::Asset(asset) if assets::is_file(asset) => {
                let before = known.iter().find(|(path, _)| *path == asset.path);
                **asset = before.map_or_else(|| store.current(asset), |(_, before)| before.clone());
            }
            _ => {}
        });
        value
    }
}

/// Converts a Lua value that stands for all of a value. So a nil in a table empties its field, and numbers have exactly
/// their fields' types. What does not fit is left as it is, for the editor to refuse.
pub fn whole(ty: &Type, value: &LuaValue) -> Result<Value> {
    let mut converted = from_lua::convert(ty, value)?;
    settle(ty, &mut converted);
    Ok(converted)
}

/// Refuses a [`whole`] value's unknown fields, and its plain values of the wrong type. The editor would refuse them too,
/// but only when the script's place is no longer known. `entity` says which entity a number stands for.
pub fn check(ty: &Type, value: &mut Value, entity: &dyn Fn(i128) -> Option<Entity>) -> Result<()> {
    let needed = match (&*ty.unfolded(), &mut *value) {
        (Type::Struct(ty), Value::Struct(fields)) => {
            return fields.iter_mut().try_for_each(|(name, value)| {
                let field = ty.field(name).ok_or_else(|| no_such_field(ty, name))?;
                check(&field.ty, value, entity).map_err(|error| error.within(&field.name))
            });
        }
        (Type::List(ty), Value::List(items)) => return items.iter_mut().try_for_each(|item| check(ty, item, entity)),
        (Type::Map(_, ty), Value::Map(all)) => return all.iter_mut().try_for_each(|(_, item)| check(ty, item, entity)),
        (Type::Option(ty), Value::Some(value)) => return check(ty, value, entity),
        (Type::Entity, Value::Int(number)) if let Some(entity) = entity(*number) => {
            *value = Value::Entity(entity);
            return Ok(());
        }
        (Type::Bool, given) if !matches!(given, Value::Bool(_)) => "true or false",
        (Type::Int { .. }, given) if !matches!(given, Value::Int(_)) => "a whole number",
        (Type::F32 | Type::F64, given) if given.as_f64().is_none() => "a number",
        (Type::Text, given) if !matches!(given, Value::Text(_)) => "a text",
        (Type::Entity, given) if !matches!(given, Value::Entity(_)) => "an entity",
        _ => return Ok(()),
    };
    bail!("it needs {needed}, but has {value}")
}

fn settle(ty: &Type, value: &mut Value) {
    let (number, integer) = (value.as_f64(), value.as_int());
    match (&*ty.unfolded(), &mut *value) {
        (Type::F32, _) if let Some(number) = number => *value = Value::F32(number as f32),
        (Type::F64, _) if let Some(number) = number => *value = Value::F64(number),
        (Type::Int { .. }, _) if let Some(integer) = integer => *value = Value::Int(integer),
        (Type::Enum(_), Value::Text(name)) => *value = Value::Variant(name.as_str().into(), None),
        (ty @ Type::Enum(_), Value::Variant(name, Some(payload))) => {
            settle(ty.payload(name).unwrap_or(&Type::Any), payload)
        }
        (Type::Vector(_) | Type::Color, Value::Tuple(parts)) => {
            parts.iter_mut().for_each(|part| settle(&Type::F32, part))
        }
        (Type::Option(inner), Value::Some(value)) => settle(inner, value),
        (Type::List(item), Value::List(items)) => items.iter_mut().for_each(|value| settle(item, value)),
        (Type::Tuple(types), Value::Tuple(items)) => types.iter().zip(items).for_each(|(ty, item)| settle(ty, item)),
        (Type::Map(key_type, item), Value::Map(entries)) => entries.iter_mut().for_each(|(key, value)| {
            settle(key_type, key);
            settle(item, value);
        }),
        (Type::Struct(ty), Value::Struct(fields)) => {
            let mut given = std::mem::take(fields);
            for field in &ty.fields {
                let mut value = match (given.extract_if(.., |(name, _)| *name == field.name).next(), &field.ty) {
                    (Some((_, value)), _) => value,
                    (None, Type::Option(_)) => Value::None,
                    (None, Type::Entity) => Value::Entity(Entity::NONE),
                    (None, _) => field.default.clone(),
                };
                settle(&field.ty, &mut value);
                fields.push((field.name.as_str().into(), value));
            }
            given.sort_by(|a, b| a.0.cmp(&b.0));
            fields.append(&mut given);
        }
        _ => {}
    }
}
