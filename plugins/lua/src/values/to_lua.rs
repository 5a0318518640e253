//! Converts the editor's values to Lua's.

use crate::runtime::context::Context;
use crate::values::entity::LuaEntity;
use mlua::{IntoLua, Lua, Result, Value as LuaValue};
use mortise_sdk::{Data, Type, Value, assets};

pub const AXES: [&str; 4] = ["x", "y", "z", "w"];
pub const CHANNELS: [&str; 4] = ["r", "g", "b", "a"];

/// The number that was typed, not its binary approximation: `0.1` rather than `0.10000000149`.
#[inline]
pub fn widen(number: f32) -> f64 {
    let is_exact = number as i32 as f32 == number || !number.is_finite() || number.abs() >= 1e7;
    if is_exact { f64::from(number) } else { shortest_decimal(number) }
}

/// The decimal with the fewest digits that rounds to this number.
fn shortest_decimal(number: f32) -> f64 {
    /// These are exact, so a quotient by one is what its digits would parse to.
    const POWERS_OF_TEN: [f64; 15] = [1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let exact = f64::from(number);
    // Any shorter decimal comes back when it is rounded to six digits, so the search can begin at those.
    let places = [1e4, 1e3, 1e2, 1e1, 1.0, 0.1, 0.01].into_iter().take_while(|limit| exact.abs() < *limit).count();
    // Nine digits are always enough, and they fit in 32 bits.
    let mut rounded = POWERS_OF_TEN[places..].iter().map(|scale| f64::from((exact.abs() * scale + 0.5) as u32) / scale);
    let shortest = rounded.find(|rounded| *rounded as f32 == number.abs());
    shortest.map_or_else(|| number.to_string().parse().unwrap_or(exact), |shortest| shortest.copysign(exact))
}

/// Like [`convert`], with `none` in place of a nil that would leave a hole in a table.
fn item(lua: &Lua, ty: &Type, value: &Value) -> Result<LuaValue> {
    convert(lua, ty, value).map(|item| if item.is_nil() { LuaValue::NULL } else { item })
}

fn vector(lua: &Lua, ty: &Type, numbers: &[Value]) -> Result<LuaValue> {
    let context = Context::of(lua);
    let (keys, meta) = match ty {
        Type::Color => (CHANNELS, &context.color),
        _ => (AXES, &context.vectors[numbers.len() - 2]),
    };
    let table = lua.create_table_with_capacity(0, numbers.len())?;
    for (key, number) in keys.into_iter().zip(numbers) {
        table.raw_set(key, convert(lua, &Type::F32, number)?)?;
    }
    table.set_metatable(Some(meta.clone()))?;
    Ok(LuaValue::Table(table))
}

/// A value says nearly everything about itself; its type tells a colour from a vector from a tuple.
pub fn convert(lua: &Lua, ty: &Type, value: &Value) -> Result<LuaValue> {
    if let Type::Recursive(_) = ty {
        return convert(lua, &ty.unfolded(), value);
    }
    let inner = match ty {
        Type::Option(inner) | Type::List(inner) | Type::Map(_, inner) => inner,
        _ => &Type::Any,
    };
    match value {
        Value::None => Ok(LuaValue::Nil),
        Value::Some(value) => convert(lua, inner, value),
        Value::Bool(flag) => flag.into_lua(lua),
        Value::Int(number) => number.into_lua(lua),
        Value::F32(number) => widen(*number).into_lua(lua),
        Value::F64(number) => number.into_lua(lua),
        Value::Text(text) => text.as_str().into_lua(lua),
        Value::Bytes(bytes) => lua.create_string(bytes).map(LuaValue::String),
        Value::Entity(entity) => entity.some().map(LuaEntity).into_lua(lua),
        Value::Asset(asset) if !assets::is_file(asset) => asset.path.as_str().into_lua(lua),
        Value::Asset(asset) => Context::of(lua).editor.assets().current(asset).path.into_lua(lua),
        Value::Tuple(items)
            if !matches!(ty, Type::Tuple(_))
                && (2..=4).contains(&items.len())
                && items.iter().all(|item| matches!(item, Value::F32(_) | Value::F64(_))) =>
        {
            vector(lua, ty, items)
        }
        Value::List(items) | Value::Tuple(items) => {
            let ty_at =
                |index: usize| if let Type::Tuple(types) = ty { types.get(index).unwrap_or(inner) } else { inner };
            let items = items.iter().enumerate().map(|(index, value)| item(lua, ty_at(index), value));
            items.collect::<Result<Vec<_>>>()?.into_lua(lua)
        }
        Value::Map(entries) => {
            let (table, key_ty) = (lua.create_table()?, if let Type::Map(key, _) = ty { key } else { &Type::Any });
            for (key, value) in entries {
                table.raw_set(item(lua, key_ty, key)?, item(lua, inner, value)?)?;
            }
            Ok(LuaValue::Table(table))
        }
        Value::Struct(fields) => {
            let table = lua.create_table_with_capacity(0, fields.len())?;
            for (name, value) in fields {
                table.raw_set(name.as_str(), convert(lua, field_type(ty, name), value)?)?;
            }
            Ok(LuaValue::Table(table))
        }
        Value::Variant(name, None) => name.as_str().into_lua(lua),
        Value::Variant(name, Some(payload)) => {
            let payload = match (ty.payload(name).unwrap_or(&Type::Any), &**payload) {
                (Type::Tuple(types), Value::Tuple(items)) if items.len() == 1 => item(lua, &types[0], &items[0])?,
                (ty, payload) => item(lua, ty, payload)?,
            };
            lua.create_table_from([(name.as_str(), payload)]).map(LuaValue::Table)
        }
    }
}

pub fn data<T: Data>(lua: &Lua, data: &T) -> Result<LuaValue> {
    convert(lua, &T::ty(), &data.to_value())
}

pub fn field_type<'a>(ty: &'a Type, name: &str) -> &'a Type {
    let field = if let Type::Struct(ty) = ty { ty.field(name) } else { None };
    field.map_or(&Type::Any, |field| &field.ty)
}
