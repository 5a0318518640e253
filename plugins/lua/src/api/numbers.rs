//! The quick way between Lua and a component's numbers, vectors and colours.
//!
//! A table that is made or taken apart in Rust costs a protected call for each entry. So only bare numbers cross here, and
//! `numbers.lua` handles the tables. Whatever this cannot do goes the general way, which also words every error.

use crate::runtime::context::{Context, own_chunk};
use crate::runtime::limits::CALL_COST;
use crate::values::entity::LuaEntity;
use crate::values::to_lua::{AXES, CHANNELS, widen};
use mlua::{Function, Lua, Result, Table, UserDataRef, Value as LuaValue, Variadic};
use mortise_sdk::{EntityRef, Type, extensions};
use std::rc::Rc;

/// Each number takes one of a Lua function's 200 local variables.
const MOST_NUMBERS: usize = 64;

/// One component type, for as long as no plugin changes.
#[derive(Clone)]
struct Target {
    context: Rc<Context>,
    component: Rc<str>,
    generation: u64,
}

impl Target {
    /// It takes the object, since a listener may run a script that borrows it.
    fn on(&self, entity: UserDataRef<LuaEntity>) -> Option<EntityRef> {
        self.context.limits.spend(CALL_COST);
        (self.generation == extensions::generation()).then(|| self.context.current_scene().entity(entity.0))
    }

    fn reader(self, lua: &Lua) -> Result<Function> {
        lua.create_function(move |_, (entity, first, count): (UserDataRef<LuaEntity>, usize, usize)| {
            let numbers = &mut [0.0; MOST_NUMBERS][..count];
            let is_read = self.on(entity).is_some_and(|it| it.read_numbers(&self.component, first, numbers).is_ok());
            Ok(Variadic::from_iter(numbers[..if is_read { count } else { 0 }].iter().copied().map(widen)))
        })
    }

    /// A nil leaves its number as it is.
    fn writer(self, lua: &Lua) -> Result<Function> {
        lua.create_function(move |_, (entity, first, given): (UserDataRef<LuaEntity>, usize, Variadic<LuaValue>)| {
            let numbers = &mut [f32::NAN; MOST_NUMBERS][..given.len()];
            for (number, given) in numbers.iter_mut().zip(given.iter()) {
                *number = match *given {
                    LuaValue::Nil => continue,
                    LuaValue::Integer(whole) => whole as f64 as f32,
                    LuaValue::Number(number) if !number.is_nan() => number as f32,
                    _ => return Ok(false),
                };
            }
            Ok(self.on(entity).is_some_and(|it| it.set_numbers(&self.component, first, numbers).is_ok()))
        })
    }
}

/// What `numbers.lua` needs to know of a component type. There is nothing for a name that no type has.
fn describe(lua: &Lua, name: LuaValue) -> Result<Option<Table>> {
    let (context, name) = (Context::of(lua), name.as_string().and_then(|name| name.to_str().ok()));
    let Some(info) = name.as_ref().filter(|name| !name.contains('#')).and_then(|name| context.editor.schema(name).ok())
    else {
        return Ok(None);
    };
    let (described, mut count) = (lua.create_table()?, 0);
    for field in info.ty.fields.iter().filter(|field| field.ty.number_count() > 0) {
        count += field.ty.number_count();
        if count > MOST_NUMBERS {
            break;
        }
        let (keys, meta) = match field.ty {
            Type::Color => (&CHANNELS[..], Some(&context.color)),
            Type::Vector(length) => (&AXES[..length.into()], context.vectors.get(usize::from(length).wrapping_sub(2))),
            _ => (&[][..], None),
        };
        let entry = lua.create_sequence_from(keys.iter().copied())?;
        entry.raw_set("name", field.name.as_str())?;
        entry.raw_set("meta", meta)?;
        described.raw_push(entry)?;
    }
    let target = Target { context, component: info.name.into(), generation: extensions::generation() };
    described.raw_set("is_whole", described.raw_len() == info.ty.fields.len())?;
    described.raw_set("generation", target.generation)?;
    described.raw_set("read", target.clone().reader(lua)?)?;
    described.raw_set("write", target.writer(lua)?)?;
    Ok(Some(described))
}

/// The `__index` and `__newindex` of entities, with `get`, `set`, `position`, `rotation` and `scale`. They are given the
/// general `get` and `set`.
pub fn accessors(lua: &Lua, get: Function, set: Function) -> Result<(Function, Function)> {
    let generation = lua.create_function(|_, ()| Ok(extensions::generation()))?;
    own_chunk(lua, include_str!("numbers.lua")).call((get, set, lua.create_function(describe)?, generation))
}
