//! The properties that a script declares, and the values that an entity has for them.

use super::declarations;
use crate::runtime::context::Context;
use crate::values::{from_lua, hints};
use mlua::{Lua, Table, Value as LuaValue};
use mortise_sdk::prelude::*;
use mortise_sdk::{Field, Hints, Type};
use std::collections::BTreeMap;

/// The members of `self` and the fields of the component, which are not a script's to declare.
const TAKEN: [&str; 7] = ["entity", "script", "properties", "awake", "start", "update", "destroy"];

pub struct Property {
    pub field: Field,
    /// Its default is written as a whole number, so whole values are given as such.
    pub whole: bool,
}

/// The type that a plain default suggests.
pub fn type_of(lua: &Lua, default: &LuaValue) -> Result<Type> {
    let context = Context::of(lua);
    let Some(table) = default.as_table() else {
        return Ok(match default {
            LuaValue::Boolean(_) => Type::Bool,
            LuaValue::Integer(_) | LuaValue::Number(_) => Type::F64,
            LuaValue::String(_) => Type::Text,
            _ if default.is_null() => Type::Entity,
            _ => bail!("a {} cannot be a property", default.type_name()),
        });
    };
    let meta = table.metatable();
    Ok(match context.vectors.iter().position(|vector| Some(vector) == meta.as_ref()) {
        Some(index) => Type::Vector(index as u8 + 2),
        None if meta.as_ref() == Some(&context.color) => Type::Color,
        None => Type::Any,
    })
}

fn property(lua: &Lua, name: &str, declared: LuaValue) -> Result<Property> {
    let kind = declared.as_table().map(|table| table.raw_get::<Option<String>>("__kind")).transpose()?.flatten();
    let mut hints = Hints::default();
    let (ty, default) = match (kind.as_deref(), declared.as_table()) {
        (Some(kind), Some(table)) => {
            if let Some(options) = table.raw_get::<Option<Table>>("options")? {
                hints::read(&options, &mut hints)?;
            }
            hints.asset = table.raw_get::<Option<String>>("asset")?.unwrap_or_default();
            let ty = match kind {
                "integer" => i64::ty(),
                "text" => Type::Text,
                "entity" => Type::Entity,
                "asset" => Type::Asset,
                _ => Type::F64,
            };
            (ty, table.raw_get("default")?)
        }
        _ => (type_of(lua, &declared)?, declared),
    };
    let given = if default.is_nil() { ty.default_value() } else { from_lua::convert(&ty, &default)? };
    let fitted = fit(&ty, &given).ok_or_else(|| failure!("{} cannot be its default", given.describe()))?;
    Ok(Property { whole: default.is_integer(), field: Field { name: name.into(), ty, default: fitted, hints } })
}

/// What a script's `properties` table declares, by name.
pub fn declared(lua: &Lua, script: &LuaValue) -> Result<Vec<Property>> {
    let table = script.as_table().map(|script| script.raw_get::<LuaValue>("properties")).transpose()?;
    let Some(LuaValue::Table(table)) = table else { return Ok(Vec::new()) };
    let mut properties = Vec::new();
    for entry in table.pairs::<LuaValue, LuaValue>() {
        let (key, value) = entry?;
        let name = key.to_string()?;
        if !from_lua::is_identifier(&key) || TAKEN.contains(&name.as_str()) {
            bail!("{name:?} cannot be the name of a property");
        }
        properties.push(property(lua, &name, value).map_err(|error| error.within(format_args!("property {name}")))?);
    }
    properties.sort_by(|a, b| a.field.name.cmp(&b.field.name));
    Ok(properties)
}

/// A stored value as one of this type, if it can be.
pub fn fit(ty: &Type, value: &Value) -> Option<Value> {
    let numbers = |length: usize| {
        let items = value.items().filter(|items| items.len() == length)?;
        items.iter().map(|item| Some(Value::F32(item.as_f64()? as f32))).collect::<Option<Vec<_>>>()
    };
    match (ty, value) {
        (Type::F64, _) => value.as_f64().filter(|number| number.is_finite()).map(Value::F64),
        (Type::Int { .. }, _) => value.as_int().map(Value::Int),
        (Type::Vector(length), _) => numbers(usize::from(*length)).map(Value::Tuple),
        (Type::Color, _) => {
            numbers(4).or_else(|| Some([numbers(3)?, vec![Value::F32(1.0)]].concat())).map(Value::Tuple)
        }
        (Type::Entity, Value::None) => Some(Value::Entity(Entity::NONE)),
        (Type::Asset, Value::None) => Some(AssetRef::default().to_value()),
        (Type::Asset, Value::Text(path)) => Some(AssetRef::new(path).to_value()),
        (Type::Bool, Value::Bool(_))
        | (Type::Text, Value::Text(_))
        | (Type::Entity, Value::Entity(_))
        | (Type::Asset, Value::Asset(_))
        | (Type::Any, _) => Some(value.clone()),
        _ => None,
    }
}

impl Property {
    /// An entity's own value if it has one that fits, and else the default.
    pub fn value(&self, own: Option<&Value>) -> Value {
        own.and_then(|own| fit(&self.field.ty, own)).unwrap_or_else(|| self.field.default.clone())
    }
}

/// Lets a write to a `Script` name properties as if they were its fields. They join those it has.
/// Those that a script run by hand writes will be saved, so they get the types that the file declares.
pub fn gather(context: &Context, present: Option<Value>, fields: &mut Value) -> Result<()> {
    let Value::Struct(fields) = fields else { return Ok(()) };
    let loose = fields.extract_if(.., |(name, _)| name != "script" && name != "properties");
    let mut written: BTreeMap<String, Value> = loose.map(|(name, value)| (name.to_string(), value)).collect();
    let replacement = fields.extract_if(.., |(name, _)| name == "properties").next();
    if written.is_empty() && replacement.is_none() {
        return Ok(());
    }
    let mut script = present.map(super::Script::from_value).transpose()?.unwrap_or_default();
    if let Some((_, all)) = replacement {
        script.properties.clear();
        written = BTreeMap::from_value(all)?.into_iter().chain(written).collect();
    }
    if let Some((_, file)) = fields.iter().find(|(name, _)| name == "script") {
        script.script = file.as_str().map_or_else(|| Data::from_value(file.clone()), |path| Ok(AssetRef::new(path)))?;
    }
    let is_typed = !context.role.is_sandboxed() && !script.script.is_empty();
    // A file that cannot be read declares nothing, and is reported when it is to run.
    let declared =
        is_typed.then(|| declarations::of(context.editor, &script.script).ok()).flatten().unwrap_or_default().1;
    for (name, value) in written {
        let Some(Property { field, .. }) = declared.properties.iter().find(|known| known.field.name == name) else {
            script.properties.insert(name, value);
            continue;
        };
        match fit(&field.ty, &value) {
            None => bail!("Script.{name} cannot be {}: its default is {}", value.describe(), field.default),
            Some(value) if value == field.default => script.properties.remove(&name),
            Some(Value::Asset(asset)) => {
                script.properties.insert(name, context.editor.assets().current(&asset).to_value())
            }
            Some(value) => script.properties.insert(name, value),
        };
    }
    fields.push(("properties".into(), script.properties.to_value()));
    Ok(())
}
