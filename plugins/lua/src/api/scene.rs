//! The `scene` table.

use crate::runtime::context::Context;
use crate::runtime::errors::OrRaise;
use crate::runtime::limits::SPAWN_COST;
use crate::values::entity::{LuaEntity, list};
use crate::values::from_lua::Point;
use crate::values::to_lua::data;
use mlua::{AnyUserData, Lua, LuaString, Result, Table};
use mortise_sdk::spatial::Hit;

fn spawn(lua: &Lua, (name, parent): (LuaString, Option<LuaEntity>)) -> Result<AnyUserData> {
    let (scene, name) = (Context::scene(lua), name.to_str()?);
    Context::of(lua).limits.spend(SPAWN_COST + name.len() as u64);
    let spawned = match parent {
        Some(parent) => parent.edit(lua, |parent| parent.spawn_child(&name)),
        None => scene.spawn(&name).or_raise(),
    };
    LuaEntity::from(spawned?).new_object(lua)
}

fn find(lua: &Lua, name_or_id: String) -> Result<Option<LuaEntity>> {
    let scene = Context::scene(lua);
    let by_id = name_or_id.parse().ok().map(|id| scene.entity(id)).filter(|entity| entity.exists());
    Ok(by_id.or_else(|| scene.find(&name_or_id)).map(LuaEntity::from))
}

fn with(lua: &Lua, component: String) -> Result<Vec<LuaEntity>> {
    let scene = Context::scene(lua);
    Ok(list(scene.in_order(scene.ids_with(&component).into_iter().map(|id| scene.entity(id)).collect())))
}

fn raycast(lua: &Lua, (Point(origin), Point(direction)): (Point, Point)) -> Result<Option<Table>> {
    Context::scene(lua).raycast(origin, direction).or_raise()?.map(|found| hit(lua, found)).transpose()
}

pub fn hit(lua: &Lua, hit: Hit) -> Result<Table> {
    let table = lua.create_table_from([("point", data(lua, &hit.point)?), ("normal", data(lua, &hit.normal)?)])?;
    table.set("entity", LuaEntity(hit.entity))?;
    table.set("distance", data(lua, &hit.distance)?).map(|()| table)
}

pub fn table(lua: &Lua) -> Result<Table> {
    lua.create_table_from([
        ("spawn", lua.create_function(spawn)?),
        ("instantiate", crate::api::commands::function(lua, "prefab.instantiate")?),
        ("load", crate::api::commands::function(lua, mortise_sdk::play::services::LOAD_SCENE)?),
        ("find", lua.create_function(find)?),
        ("with", lua.create_function(with)?),
        ("raycast", lua.create_function(raycast)?),
        ("roots", lua.create_function(|lua, ()| Ok(list(Context::scene(lua).roots())))?),
        ("count", lua.create_function(|lua, ()| Ok(Context::scene(lua).count()))?),
    ])
}
