//! The quick way between Lua and a component's numbers, vectors and colours.
//!
//! An entity's `get`, `set`, `position`, `rotation` and `scale` come here first. These functions work on Lua's stack
//! directly, which is several times faster than going through `mlua`. Whatever they cannot do, they pass on to the general
//! function of the same name, which also words every error.

mod arithmetic;
mod captured;
mod shapes;

use crate::runtime::layouts::Number;
use crate::runtime::limits::CALL_COST;
use crate::runtime::stack::{self, Call, Key};
use crate::values::entity::LuaEntity;
use crate::values::to_lua::widen;
use captured::{METHODS, Tuple};
use mlua::{Lua, ObjectLike, Result};
use mortise_sdk::{Entity, EntityRef};
use shapes::{MOST_NUMBERS, PoseField, Shape};

/// The entity that is the first argument.
#[inline(always)]
fn entity(call: &Call) -> Option<EntityRef> {
    let (context, id) = (call.context(), call.label(1)?);
    context.limits.spend(CALL_COST);
    Some(context.current_scene().entity(Entity(id)))
}

/// That entity, and the shape of one of its types.
fn target(call: &Call, component: &[u8]) -> Option<(EntityRef, &'static Shape)> {
    entity(call).zip(Shape::of(call.context(), component))
}

#[inline(always)]
fn push_field(call: &Call, tuple: Option<Tuple>, numbers: &[f32]) {
    match tuple {
        Some(tuple) => call.push_like(tuple.pattern(), tuple.metatable(), |part| Number::Float(widen(numbers[part]))),
        None => call.push_number(widen(numbers[0])),
    }
}

/// Reads the value on top of the stack. A table must have just the field's keys, or just as many items.
#[inline(always)]
fn read_field(call: &Call, tuple: Option<Tuple>, numbers: &mut [f32]) -> Option<()> {
    match tuple {
        Some(tuple) => {
            if call.read_like(tuple.pattern(), -1, |part, number| numbers[part] = number.to_float() as f32).is_none() {
                read_entries(call, tuple, numbers)?;
            }
        }
        None => numbers[0] = call.number(-1)? as f32,
    }
    // The host would take a NaN for "leave this number as it is". The general function refuses it.
    (!numbers.iter().any(|number| number.is_nan())).then_some(())
}

/// Reads a table that a script has written out, such as `{ 1, 2, 3 }`.
fn read_entries(call: &Call, tuple: Tuple, numbers: &mut [f32]) -> Option<()> {
    let (mut named, mut listed) = (0, 0);
    call.each_entry(-1, |key| {
        let (part, count) = match key {
            Key::Text(text) => (tuple.names().iter().position(|name| name.as_bytes() == text)?, &mut named),
            Key::Index(index) => (index.checked_sub(1)?, &mut listed),
        };
        *count += 1;
        *numbers.get_mut(part)? = call.number(-1)? as f32;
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
        push_field(call, field.tuple, &numbers[field.place.clone()]);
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
        read_field(call, field.tuple, &mut numbers[field.place.clone()])
    })?;
    entity.set_numbers(&shape.component, 0, numbers).ok().map(|()| call.push_copy(1))
}

/// The entity, and the field of its `Transform` that the second argument names.
#[inline(always)]
fn pose_field(call: &Call) -> Option<(EntityRef, PoseField)> {
    let field = PoseField::named(call.context(), call.text(2)?)?;
    Some((entity(call)?, field))
}

/// `entity[key]`
fn index(call: &Call) -> Option<()> {
    let Some((entity, field)) = pose_field(call) else { return call.push_entry(METHODS, 2) };
    let numbers = &mut [0.0; 3];
    entity.read_numbers(field.component, field.first, numbers).ok()?;
    push_field(call, PoseField::TUPLE, numbers);
    Some(())
}

/// `entity[key] = value`
fn new_index(call: &Call) -> Option<()> {
    let ((entity, field), numbers) = (pose_field(call)?, &mut [0.0; 3]);
    read_field(call, PoseField::TUPLE, numbers)?;
    entity.set_numbers(field.component, field.first, numbers).ok()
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
