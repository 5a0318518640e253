//! Makes and combines vectors and colours quickly. Each function stands in front of its general form in `prelude.lua`.

use super::captured::Tuple;
use crate::runtime::context::Context;
use crate::runtime::layouts::Number;
use crate::runtime::stack::{self, Call, Quick};
use mlua::{Lua, Result, Table, Value};

/// `vec3(x, y, z)`, with all its numbers. `KIND` is an index in [`Tuple::ALL`].
fn new<const KIND: usize>(call: &Call) -> Option<()> {
    let (tuple, mut numbers) = (Tuple::ALL[KIND], [Number::Integer(0); 4]);
    for (number, place) in numbers.iter_mut().take(tuple.names().len()).zip(1..) {
        *number = call.exact_number(place)?;
    }
    call.push_like(tuple.pattern(), tuple.metatable(), |part| numbers[part]);
    Some(())
}

/// As in Lua, two integers give an integer, except in a division.
fn calculate(a: Number, operator: char, b: Number) -> Number {
    match (a, operator, b) {
        (Number::Integer(a), '+', Number::Integer(b)) => Number::Integer(a.wrapping_add(b)),
        (Number::Integer(a), '-', Number::Integer(b)) => Number::Integer(a.wrapping_sub(b)),
        (Number::Integer(a), '*', Number::Integer(b)) => Number::Integer(a.wrapping_mul(b)),
        (_, '+', _) => Number::Float(a.to_float() + b.to_float()),
        (_, '-', _) => Number::Float(a.to_float() - b.to_float()),
        (_, '*', _) => Number::Float(a.to_float() * b.to_float()),
        _ => Number::Float(a.to_float() / b.to_float()),
    }
}

/// `a + b` and the like, where each operand is a number or has this type.
fn combine<const KIND: usize, const OPERATOR: char>(call: &Call) -> Option<()> {
    let (pattern, metatable) = (Tuple::ALL[KIND].pattern(), Tuple::ALL[KIND].metatable());
    let read = |place, parts: &mut [Number; 4]| match call.has_metatable(place, metatable) {
        true => call.read_like(pattern, place, |part, number| parts[part] = number),
        false => call.exact_number(place).map(|number| parts.fill(number)),
    };
    let (mut a, mut b) = ([Number::Integer(0); 4], [Number::Integer(0); 4]);
    read(1, &mut a)?;
    read(2, &mut b)?;
    call.push_like(pattern, metatable, |part| calculate(a[part], OPERATOR, b[part]));
    Some(())
}

fn install_for<const KIND: usize>(lua: &Lua, metatable: &Table, captured: &[Value]) -> Result<()> {
    let (globals, name) = (lua.globals(), metatable.raw_get::<String>("__name")?);
    let functions: [(&Table, &str, Quick); 5] = [
        (&globals, &name, new::<KIND>),
        (metatable, "__add", combine::<KIND, '+'>),
        (metatable, "__sub", combine::<KIND, '-'>),
        (metatable, "__mul", combine::<KIND, '*'>),
        (metatable, "__div", combine::<KIND, '/'>),
    ];
    functions.into_iter().try_for_each(|(table, key, quick)| {
        table.raw_set(key, stack::in_front_of(lua, table.raw_get(key)?, quick, captured)?)
    })
}

pub fn install(lua: &Lua, captured: &[Value]) -> Result<()> {
    let context = Context::of(lua);
    let [vec2, vec3, vec4] = &context.vectors;
    install_for::<0>(lua, vec2, captured)?;
    install_for::<1>(lua, vec3, captured)?;
    install_for::<2>(lua, vec4, captured)?;
    install_for::<3>(lua, &context.color, captured)
}
