//! Lends a struct to a script as a plain table, and finds out afterward which fields the script has changed.

use crate::runtime::context::Context;
use crate::runtime::errors::OrRaise;
use crate::values::{from_lua, to_lua};
use mlua::{FromLua, Lua, Table, UserDataRef, Value as LuaValue};
use mortise_sdk::{AssetRef, Entity, Result, Type, Value, assets};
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
        Ok((!fields.is_empty()).then(|| self.with_asset_ids(lua, Value::Struct(fields))))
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
