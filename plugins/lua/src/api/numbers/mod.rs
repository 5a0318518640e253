//! The quick way between Lua and a component's numbers, vectors and colours.
//!
//! An entity's `get`, `set`, `position`, `rotation` and `scale` come here first. These functions work on Lua's stack
//! directly, which is several times faster than going through `mlua`. Whatever they cannot do, they pass on to the general
//! function of the same name, which also words every error.

mod arithmetic;
mod captured;
mod shapes;

use crate::runtime::limits::CALL_COST;
use crate::runtime::number_tables::Number;
use crate::runtime::stack::{self, Call, Key};
use crate::values::entity::LuaEntity;
use crate::values::to_lua::widen;
use captured::METHODS;
use mlua::{Lua, ObjectLike, Result};
use mortise_sdk::{Entity, EntityRef};
use shapes::{MOST_NUMBERS, NumericField, Shape};

/// The entity that is the first argument.
fn entity(call: &Call) -> Option<EntityRef> {
    let (context, id) = (call.context(), call.tag(1)?);
    context.limits.spend(CALL_COST);
    Some(context.current_scene().entity(Entity(id)))
}

/// That entity, and the shape of one of its types.
fn target(call: &Call, component: &[u8]) -> Option<(EntityRef, &'static Shape)> {
    entity(call).zip(Shape::of(call.context(), component))
}

fn push_field(call: &Call, field: &NumericField, numbers: &[f32]) {
    match field.tuple {
        Some(tuple) => call.push_like(tuple.pattern(), tuple.metatable(), |part| Number::Float(widen(numbers[part]))),
        None => call.push_number(widen(numbers[0])),
    }
}

/// Reads the value on top of the stack. A table must have just the field's keys, or just as many items.
fn read_field(call: &Call, field: &NumericField, numbers: &mut [f32]) -> Option<()> {
    let narrow = |number: Option<f64>| number.filter(|number| !number.is_nan()).map(|number| number as f32);
    let Some(tuple) = field.tuple else { return narrow(call.number(-1)).map(|number| numbers[0] = number) };
    if let Some(given) = call.read_like(tuple.pattern(), -1) {
        let mut parts = numbers.iter_mut().zip(given);
        return parts.try_for_each(|(part, given)| narrow(Some(given.to_float())).map(|number| *part = number));
    }
    let (mut named, mut listed) = (0, 0);
    call.each_entry(-1, |key| {
        let (part, count) = match key {
            Key::Text(text) => (tuple.names().iter().position(|name| name.as_bytes() == text)?, &mut named),
            Key::Index(index) => (index.checked_sub(1)?, &mut listed),
        };
        *count += 1;
        *numbers.get_mut(part)? = narrow(call.number(-1))?;
        Some(())
    })?;
    (named.max(listed) == numbers.len() && named.min(listed) == 0).then_some(())
}

/// `entity:get(component)`
fn get(call: &Call) -> Option<()> {
    let (entity, shape) = target(call, call.text(2).filter(|_| call.is_absent(3))?)?;
    let numbers = &mut [0.0; MOST_NUMBERS][..shape.count];
    shape.is_whole.then(|| entity.read_numbers(&shape.component, 0, numbers).ok())??;
    call.push_table(shape.fields.iter(), |field| {
        call.push_text(&field.name);
        push_field(call, field, &numbers[field.place.clone()]);
    });
    Some(())
}

/// `entity:set(component, fields)`
fn set(call: &Call) -> Option<()> {
    let (entity, shape) = target(call, call.text(2).filter(|_| call.is_absent(4))?)?;
    // A NaN leaves its number as it is.
    let numbers = &mut [f32::NAN; MOST_NUMBERS][..shape.count];
    (shape.count > 0).then_some(())?;
    call.each_entry(3, |key| {
        let Key::Text(name) = key else { return None };
        let field = shape.field(name)?;
        read_field(call, field, &mut numbers[field.place.clone()])
    })?;
    entity.set_numbers(&shape.component, 0, numbers).ok().map(|()| call.push_copy(1))
}

/// The field of the entity's `Transform` that the second argument names.
fn pose_field(call: &Call) -> Option<(EntityRef, &'static str, &'static NumericField)> {
    let name = call.text(2).filter(|name| matches!(*name, b"position" | b"rotation" | b"scale"))?;
    let (entity, shape) = (entity(call)?, Shape::of_transform(call.context())?);
    Some((entity, &shape.component, shape.field(name)?))
}

/// `entity[key]`
fn index(call: &Call) -> Option<()> {
    let Some((entity, component, field)) = pose_field(call) else { return call.push_entry(METHODS, 2) };
    let numbers = &mut [0.0; 4][..field.place.len()];
    entity.read_numbers(component, field.place.start, numbers).ok().map(|()| push_field(call, field, numbers))
}

/// `entity[key] = value`
fn new_index(call: &Call) -> Option<()> {
    let (entity, component, field) = pose_field(call)?;
    let numbers = &mut [0.0; 4][..field.place.len()];
    read_field(call, field, numbers)?;
    entity.set_numbers(component, field.place.start, numbers).ok()
}

/// Puts these functions in front of the general ones, which entities must already have.
pub fn install(lua: &Lua) -> Result<()> {
    let methods = lua.create_table()?;
    let captured = captured::values(lua, &methods)?;
    arithmetic::install(lua, &captured)?;
    let in_front_of = |general, quick| stack::in_front_of(lua, general, quick, &captured);
    let sample = lua.create_any_userdata(LuaEntity(Entity::NONE))?;
    methods.raw_set("get", in_front_of(sample.get("get")?, get)?)?;
    methods.raw_set("set", in_front_of(sample.get("set")?, set)?)?;
    let metatable = stack::metatable(lua, &sample)?;
    metatable.raw_set("__index", in_front_of(metatable.raw_get("__index")?, index)?)?;
    metatable.raw_set("__newindex", in_front_of(metatable.raw_get("__newindex")?, new_index)?)
}
