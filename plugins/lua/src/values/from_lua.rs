//! Converts Lua's values to the editor's.
//!
//! A type only settles what a table stands for. A value that does not fit it is passed on as it is,
//! and the editor, which checks every write, says what is wrong with it.

use crate::runtime::context::Context;
use crate::runtime::errors::OrRaise;
use crate::values::entity::LuaEntity;
use crate::values::to_lua::{AXES, CHANNELS, field_type};
use mlua::{FromLua, Lua, Table, Value as LuaValue};
use mortise_sdk::glam::Vec3;
use mortise_sdk::{AssetRef, Data, Entity, Result, Type, Value, assets, bail, failure};
use std::cell::Cell;

/// Deeper than any value that the editor accepts, and shallow enough to stop a table that contains itself.
const MOST_NESTING: usize = 100;

/// The bytes that one value may take. A small table can hold the same large one many times over.
const MOST_WEIGHT: usize = 256 << 20;
const ITEM_WEIGHT: usize = 64;

/// How deep a value lies, and the weight of all that has been converted.
#[derive(Clone, Copy)]
struct Depth<'a>(usize, &'a Cell<usize>);

pub fn convert(ty: &Type, value: &LuaValue) -> Result<Value> {
    nested(ty, value, Depth(0, &Cell::new(0)))
}

/// [`convert`] for a value that the editor will keep. It counts against the script's limit.
pub fn stored(context: &Context, ty: &Type, value: &LuaValue) -> Result<Value> {
    let weight = Cell::new(0);
    let converted = nested(ty, value, Depth(0, &weight));
    context.limits.spend(weight.get() as u64 / 8);
    let mut converted = converted?;
    complete_items(ty, &mut converted);
    // A script names an asset by its path, and the scene keeps its stable id as well.
    converted.visit_mut(&mut |value| match value {
        Value::Asset(asset) if assets::is_file(asset) => **asset = context.editor.assets().current(asset),
        _ => {}
    });
    Ok(converted)
}

/// A script may leave out a struct's fields, which then keep their values. In a list, a map or a variant it writes whole
/// items, so there they get their defaults.
fn complete_items(ty: &Type, value: &mut Value) {
    match (&*ty.unfolded(), value) {
        (ty @ Type::Struct(_), Value::Struct(fields)) => {
            fields.iter_mut().for_each(|(name, value)| complete_items(field_type(ty, name), value));
        }
        (ty, value) => ty.complete(value),
    }
}

fn nested(ty: &Type, value: &LuaValue, depth: Depth<'_>) -> Result<Value> {
    if let Type::Recursive(_) = ty {
        return nested(&ty.unfolded(), value, depth);
    }
    depth.1.set(depth.1.get() + ITEM_WEIGHT + value.as_string().map_or(0, |text| text.as_bytes().len()));
    if depth.1.get() > MOST_WEIGHT {
        bail!("the value is larger than {} MiB", MOST_WEIGHT >> 20);
    }
    Ok(match (ty, value) {
        (Type::Entity, _) if value.is_nil() || value.is_null() => Value::Entity(Entity::NONE),
        (Type::Asset, _) if value.is_nil() || value.is_null() => AssetRef::default().to_value(),
        _ if value.is_nil() || value.is_null() => Value::None,
        (Type::Option(inner), _) => Value::Some(Box::new(nested(inner, value, depth)?)),
        (Type::Asset, LuaValue::String(path)) => AssetRef::new(&*path.to_str()?).to_value(),
        (_, LuaValue::Boolean(flag)) => Value::Bool(*flag),
        (_, LuaValue::Integer(number)) => Value::Int((*number).into()),
        (_, LuaValue::Number(number)) => Value::F64(*number),
        (_, LuaValue::String(text)) => {
            let text = text.to_str()?.to_owned();
            match ty.payload(&text) {
                Some(payload) => Value::Variant(text.into(), Some(Box::new(payload.default_value()))),
                None => Value::Text(text),
            }
        }
        (_, LuaValue::UserData(data)) if data.is::<LuaEntity>() => Value::Entity(data.borrow::<LuaEntity>()?.0),
        (_, LuaValue::Table(_)) if depth.0 >= MOST_NESTING => bail!("the table contains itself, or nests too deep"),
        (_, LuaValue::Table(contents)) => {
            let depth = Depth(depth.0 + 1, depth.1);
            usual(ty, contents, depth).map_or_else(|| table(ty, contents, depth), Ok)?
        }
        _ => bail!("a {} cannot be stored", value.type_name()),
    })
}

/// The numbers of a table that has exactly the first few of these keys.
fn by_keys(table: &Table, keys: [&str; 4], count: usize) -> Option<Vec<Value>> {
    keys.get(..count)?.iter().map(|&key| table.raw_get::<f64>(key).ok().map(Value::F64)).collect()
}

/// The quick way with a vector of numbers, or a struct of its own fields. It gives up on the rest.
fn usual(ty: &Type, table: &Table, depth: Depth<'_>) -> Option<Value> {
    let odd = || mlua::Error::runtime("");
    match ty {
        Type::Vector(length) => {
            let (mut numbers, mut named) = (vec![Value::None; usize::from(*length)], 0);
            let visit = |key: LuaValue, number: LuaValue| {
                let axis = key.as_string().and_then(|key| AXES.iter().position(|axis| key == axis));
                named += usize::from(axis.is_some());
                let index = axis.or_else(|| key.as_usize()?.checked_sub(1));
                let number = number.as_number().or(number.as_integer().map(|whole| whole as f64));
                *index.and_then(|index| numbers.get_mut(index)).ok_or_else(odd)? = Value::F64(number.ok_or_else(odd)?);
                Ok(())
            };
            table.for_each(visit).ok()?;
            ([0, numbers.len()].contains(&named) && !numbers.contains(&Value::None)).then_some(Value::Tuple(numbers))
        }
        // Giving up on a struct inside others would convert its fields twice for each of them.
        Type::Struct(ty) if depth.0 == 1 => {
            let mut fields = Vec::new();
            let visit = |key: LuaValue, value: LuaValue| {
                let name = key.as_string().ok_or_else(odd)?.as_bytes();
                let field = ty.fields.iter().find(|field| field.name.as_bytes() == &*name).ok_or_else(odd)?;
                fields.push((field.name.as_str().into(), nested(&field.ty, &value, depth).map_err(|_| odd())?));
                Ok(())
            };
            table.for_each(visit).ok().map(|()| Value::Struct(fields))
        }
        _ => None,
    }
}

fn table(ty: &Type, table: &Table, depth: Depth<'_>) -> Result<Value> {
    let mut entries: Vec<(LuaValue, LuaValue)> = table.pairs().collect::<mlua::Result<_>>()?;
    let is_sequence = entries.len() == table.raw_len() && entries.iter().all(|(key, _)| key.is_integer());
    let sequence = |entries: &mut Vec<(LuaValue, LuaValue)>| -> Result<Vec<Value>> {
        entries.sort_by_key(|(key, _)| key.as_integer());
        let item_type = |index: usize| match ty {
            Type::List(item) => item,
            Type::Tuple(items) => items.get(index).unwrap_or(&Type::Any),
            _ => &Type::Any,
        };
        let items = entries.iter().enumerate();
        items.map(|(at, (_, item))| nested(item_type(at), item, depth).map_err(|error| error.within(at + 1))).collect()
    };
    let named = || by_keys(table, AXES, entries.len()).or_else(|| by_keys(table, CHANNELS, entries.len()));
    match ty {
        Type::Vector(_) | Type::Color => {
            let numbers = if is_sequence { Some(sequence(&mut entries)?) } else { named() };
            let mut numbers = numbers.ok_or_else(|| failure!("needs all its numbers, in order or by name"))?;
            if *ty == Type::Color && numbers.len() == 3 {
                numbers.push(Value::F32(1.0));
            }
            Ok(Value::Tuple(numbers))
        }
        Type::Any
            if table.has_metatable()
                && !is_sequence
                && let Some(numbers) = named() =>
        {
            Ok(Value::Tuple(numbers))
        }
        Type::Map(key, item) => map(key, item, &entries, depth),
        Type::Tuple(_) if is_sequence => sequence(&mut entries).map(Value::Tuple),
        Type::Struct(_) if entries.is_empty() => Ok(Value::fields([])),
        Type::Enum(_) if let [(LuaValue::String(name), payload)] = &entries[..] => {
            let name = name.to_str()?.to_owned();
            let payload = match ty.payload(&name).unwrap_or(&Type::Any) {
                Type::Tuple(items) if items.len() == 1 => {
                    nested(&items[0], payload, depth).map(|one| Value::Tuple(vec![one]))
                }
                ty => nested(ty, payload, depth),
            };
            let payload = payload.map_err(|error| error.within(&name))?;
            Ok(Value::Variant(name.into(), Some(Box::new(payload))))
        }
        _ if is_sequence => sequence(&mut entries).map(Value::List),
        _ if entries.iter().all(|(key, _)| is_identifier(key)) => {
            let mut fields = Vec::new();
            for (name, value) in &entries {
                let name = name.to_string()?;
                let value = nested(field_type(ty, &name), value, depth).map_err(|error| error.within(&name))?;
                fields.push((name, value));
            }
            // Lua's order of keys differs from run to run, and a scene's bytes must not.
            fields.sort_by(|a, b| a.0.cmp(&b.0));
            Ok(Value::Struct(fields.into_iter().map(|(name, value)| (name.into(), value)).collect()))
        }
        _ => map(&Type::Any, &Type::Any, &entries, depth),
    }
}

pub fn is_identifier(key: &LuaValue) -> bool {
    key.as_string().is_some_and(|key| {
        let key = key.as_bytes();
        key.first().is_some_and(|first| !first.is_ascii_digit())
            && key.iter().all(|&letter| letter.is_ascii_alphanumeric() || letter == b'_')
    })
}

fn map(key_type: &Type, item_type: &Type, entries: &[(LuaValue, LuaValue)], depth: Depth<'_>) -> Result<Value> {
    let mut converted = Vec::new();
    for (key, item) in entries {
        let key = nested(key_type, key, depth)?;
        let item = nested(item_type, item, depth).map_err(|error| error.within(&key))?;
        converted.push((key, item));
    }
    converted.sort_by_cached_key(|(key, _)| (key.as_int(), key.as_str().map_or_else(|| key.to_string(), String::from)));
    Ok(Value::Map(converted))
}

/// An argument that is a point or a direction.
pub struct Point(pub Vec3);

impl FromLua for Point {
    fn from_lua(value: LuaValue, _: &Lua) -> mlua::Result<Self> {
        let point = convert(&Vec3::ty(), &value).and_then(Vec3::from_value).or_raise()?;
        if point.is_finite() { Ok(Self(point)) } else { Err(mlua::Error::external("needs finite numbers")) }
    }
}
