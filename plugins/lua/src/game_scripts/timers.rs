//! The `timer` table. A timer is the running script's, and ends when that does.

use super::instances::Instances;
use crate::runtime::context::Context;
use crate::runtime::errors::OrRaise;
use crate::runtime::limits::SPAWN_COST;
use mlua::{Error, Function, Lua, Result, UserData, UserDataFields, UserDataMethods};
use mortise_sdk::play::Timer;
use mortise_sdk::{Editor, Entity};
use std::rc::Rc;

const MOST_TIMERS: usize = 200_000;

struct Handle(Timer);

impl UserData for Handle {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_field_method_get("pending", |_, this| Ok(this.0.is_pending()));
    }

    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_method("cancel", |_, this, ()| {
            this.0.cancel();
            Ok(())
        });
    }
}

/// `ticket` has one more owner for each pending timer.
fn set(lua: &Lua, ticket: &Rc<()>, repeats: bool, (seconds, action): (f64, Function)) -> Result<Handle> {
    // Where a script is run only for its properties, there is no game.
    let Some(instances) = Instances::of(lua) else { return Ok(Handle(Timer::default())) };
    let instance = instances.running.borrow().clone();
    let instance =
        instance.ok_or_else(|| Error::external("set timers in awake, start or later, not as a file loads"))?;
    if Rc::strong_count(ticket) > MOST_TIMERS {
        return Err(Error::external(format!("a game can have {MOST_TIMERS} timers at most")));
    }
    let context = Context::of(lua);
    context.limits.spend(SPAWN_COST);
    let (entity, state, ticket) = (instance.entity, lua.weak(), ticket.clone());
    let fire = move || {
        let _counted = &ticket;
        state.try_upgrade().inspect(|lua| instances.run(lua, &instance, &action, &instance.object));
        Ok(())
    };
    let timer = match (entity.id() == Entity::NONE, repeats) {
        (true, true) => context.editor.every(seconds, move |_: &mut Editor| fire()),
        (true, false) => context.editor.after(seconds, move |_| fire()),
        (false, true) => entity.every(seconds, move |_| fire()),
        (false, false) => entity.after(seconds, move |_| fire()),
    };
    timer.map(Handle).or_raise()
}

pub fn install(lua: &Lua) -> Result<()> {
    let (table, ticket) = (lua.create_table()?, Rc::new(()));
    for (name, repeats) in [("after", false), ("every", true)] {
        let ticket = ticket.clone();
        table.set(name, lua.create_function(move |lua, arguments| set(lua, &ticket, repeats, arguments))?)?;
    }
    lua.globals().set("timer", table)
}
