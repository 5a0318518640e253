//! Declares the functions that run when something happens: listeners, checks, and the hooks of saving and of Play.

use super::calls::{self, Pace, Plugin};
use crate::runtime::context::Context;
use crate::runtime::errors::OrRaise;
use crate::values::edited::Edited;
use crate::values::entity::LuaEntity;
use mlua::{Either, Function, IntoLua, Lua, Result, Table};
use mortise_sdk::declare::{Listener, OnAwake, OnDestroy, OnPlay, OnSave, OnSaved, OnStart, OnStop, OnUpdate};
use mortise_sdk::extensions::point;
use mortise_sdk::kinds::{Argument, Description, Kind, Param};
use mortise_sdk::play::{HookInfo, HookPoint, OnEvent};
use mortise_sdk::{Entity, EntityRef, Event, Packed, Scene, exact_name, number_of, type_name};
use std::path::PathBuf;

/// What a check returns: nothing, one problem, or a list of them.
pub type Problems = Option<Either<String, Vec<String>>>;

pub fn listed(problems: Problems) -> Vec<String> {
    problems.map_or(Vec::new(), |problems| problems.right_or_else(|one| vec![one]))
}

/// Adds `plugin.NAME(function)`. `declare` gets the function, and an id for its extension.
fn hook(
    lua: &Lua,
    plugin: &Table,
    name: &'static str,
    declare: impl Fn(&Lua, &str, Function) -> Result<()> + 'static,
) -> Result<()> {
    plugin.set(name, lua.create_function(move |lua, function| declare(lua, &Plugin::of(lua).next_id(name), function))?)
}

pub fn add(lua: &Lua, plugin: &Table) -> Result<()> {
    hook(lua, plugin, "listener", listener)?;
    hook(lua, plugin, "check", |lua, id, check| {
        calls::declare(lua, id, Description::new(point::CHECK, id, &()), Pace::OnDemand, move |_, call| {
            check.call(()).map(|problems| call.reply(point::CHECK, &listed(problems)))
        })
    })?;
    for (name, point) in [("on_load", point::LOAD), ("on_unload", point::UNLOAD)] {
        hook(lua, plugin, name, move |lua, id, run| {
            calls::declare(lua, id, Description::new(point, id, &()), Pace::OnDemand, move |_, _| run.call(()))
        })?;
    }
    hook(lua, plugin, "on_save", |lua, id, run| saving_hook(lua, id, OnSave::new("", ""), run))?;
    hook(lua, plugin, "on_saved", |lua, id, run| saving_hook(lua, id, OnSaved::new("", ""), run))?;
    for (name, point) in [("on_play", OnPlay::POINT), ("on_stop", OnStop::POINT)] {
        hook(lua, plugin, name, move |lua, id, run| {
            calls::declare(
                lua,
                id,
                Description::new(point, id, &HookInfo::default()),
                Pace::OnDemand,
                move |lua, call| calls::in_scene(lua, call.arguments(point).or_raise()?.0, || run.call(())),
            )
        })?;
    }
    plugin.set("on_event", lua.create_function(event_hook)?)?;
    let lifecycle = [
        ("on_awake", OnAwake::POINT),
        ("on_start", OnStart::POINT),
        ("on_update", OnUpdate::POINT),
        ("on_destroy", OnDestroy::POINT),
    ];
    for (name, point) in lifecycle {
        let declare = move |lua: &Lua, (component, run): (String, Function)| {
            component_hook(
                lua,
                point,
                &Plugin::of(lua).next_id(name),
                Plugin::of(lua).component_named(lua, &component),
                run,
            )
        };
        plugin.set(name, lua.create_function(declare)?)?;
    }
    Ok(())
}

fn saving_hook(lua: &Lua, id: &str, kind: impl Kind + 'static, run: Function) -> Result<()> {
    calls::declare(lua, id, kind, Pace::Repeating, move |lua, call| {
        let path = call.lent::<PathBuf>().or_raise()?.to_string_lossy();
        calls::in_scene(lua, *call.lent::<Scene>().or_raise()?, || run.call(&*path))
    })
}

fn component_hook(lua: &Lua, point: &'static HookPoint, id: &str, component: String, run: Function) -> Result<()> {
    let description = Description::new(point, id, &HookInfo { component: component.clone(), late: false });
    calls::declare(lua, id, description, Pace::Repeating, move |lua, call| {
        let (scene, time, Packed(entities), numbers) = call.arguments(point).or_raise()?;
        let numbers = numbers.unwrap_or_default().0;
        for (index, entity) in scene.entities(entities).into_iter().enumerate() {
            let name = exact_name(&component, numbers.get(index).copied().unwrap_or(1));
            run_on_component(lua, entity, &name, &run, time.delta)?;
        }
        Ok(())
    })
}

fn event_hook(lua: &Lua, (name, component, run): (String, String, Function)) -> Result<()> {
    let (id, component) = (Plugin::of(lua).next_id("on_event"), Plugin::of(lua).component_named(lua, &component));
    calls::declare(lua, &id, Description::new(OnEvent::POINT, &id, &()), Pace::Repeating, move |lua, call| {
        let (scene, events) = call.arguments(OnEvent::POINT).or_raise()?;
        for event in
            events.0.iter().filter(|event| event.name == name && scene.entity(event.entity).is_enabled(&component))
        {
            run_on_component(lua, scene.entity(event.entity), &component, &run, event.other.some().map(LuaEntity))?;
        }
        Ok(())
    })
}

/// Calls a function with an entity, the fields of one of its components and a further argument, and stores what it changes
/// in those fields.
fn run_on_component(lua: &Lua, entity: EntityRef, component: &str, run: &Function, last: impl IntoLua) -> Result<()> {
    // An earlier call may have removed it.
    let Ok(value) = entity.value(component) else { return Ok(()) };
    let fields = Edited::new(lua, Context::of(lua).schema(type_name(component))?, value)?;
    calls::in_scene(lua, entity.scene(), || run.call::<()>((LuaEntity::from(entity), &fields.table, last)))?;
    let changes = fields.changes(lua)?.filter(|_| entity.has_named(component));
    changes.map_or(Ok(()), |changes| entity.set_value(component, &changes).or_raise())
}

fn listener(lua: &Lua, id: &str, hear: Function) -> Result<()> {
    calls::declare(lua, id, Listener::new("", "").batch(), Pace::Repeating, move |lua, call| {
        let events = <[Event] as Param<Listener>>::fetch(call).or_raise()?;
        let scene = <Scene as Argument<Listener>>::fetch(call, 0, "scene").or_raise()?;
        let is_undoing = scene.is_replaying();
        calls::in_scene(lua, scene, || {
            for (event, kind) in events.iter().filter_map(|event| Some((event, kind_of(event)?))) {
                let table = lua.create_table_from([("kind", kind)])?;
                table.set("entity", event.entity().map(LuaEntity))?;
                table.set("component", event.component().map(|(_, name)| type_name(name)))?;
                let index = |(entity, name): (Entity, &str)| {
                    let numbers = scene.entity(entity).component_numbers(type_name(name));
                    numbers.iter().position(|number| *number == number_of(name)).map(|index| index + 1)
                };
                table.set("index", event.component().and_then(index))?;
                table.set("undoing", is_undoing)?;
                hear.call::<()>(table)?;
            }
            Ok(())
        })
    })
}

/// A plugin does not hear the log, in which it would hear itself.
fn kind_of(event: &Event) -> Option<&'static str> {
    Some(match event {
        Event::Reset => "reset",
        Event::EntityCreated(_) => "entity_created",
        Event::EntityDeleted(_) => "entity_deleted",
        Event::EntityRenamed(_) => "entity_renamed",
        Event::EntityMoved(_) => "entity_moved",
        Event::EntityActiveChanged(_) => "entity_active_changed",
        Event::ComponentAdded(..) => "component_added",
        Event::ComponentRemoved(..) => "component_removed",
        Event::ComponentChanged(..) => "component_changed",
        Event::SceneChanged => "scene_changed",
        Event::Selected(_) => "selected",
        Event::Deselected(_) => "deselected",
        Event::SelectionCleared => "selection_cleared",
        _ => return None,
    })
}
