//! The Lua value that stands for an entity. Its methods are in `api::entity`.

use crate::runtime::context::Context;
use crate::runtime::stack;
use mlua::{AnyUserData, Error, FromLua, IntoLua, Lua, Result, Value as LuaValue};
use mortise_sdk::{Entity, EntityRef};

/// Only an id, so it still names its entity after an undo or after the scene is opened again.
#[derive(Clone, Copy)]
pub struct LuaEntity(pub Entity);

impl From<EntityRef> for LuaEntity {
    fn from(entity: EntityRef) -> Self {
        Self(entity.id())
    }
}

pub fn list(entities: Vec<EntityRef>) -> Vec<LuaEntity> {
    entities.into_iter().map(LuaEntity::from).collect()
}

impl IntoLua for LuaEntity {
    fn into_lua(self, lua: &Lua) -> Result<LuaValue> {
        let known: Option<AnyUserData> = Context::of(lua).entities.raw_get(lua.create_string(self.0.0)?)?;
        known.map_or_else(|| self.new_object(lua), Ok).map(LuaValue::UserData)
    }
}

impl FromLua for LuaEntity {
    fn from_lua(value: LuaValue, _: &Lua) -> Result<Self> {
        let entity = value.as_userdata().and_then(|object| object.borrow::<Self>().ok()).map(|entity| *entity);
        entity.ok_or_else(|| Error::external(format!("needs an entity, but has the type {}", value.type_name())))
    }
}

impl LuaEntity {
    /// Its object, given that scripts hold none yet.
    pub fn new_object(self, lua: &Lua) -> Result<AnyUserData> {
        let (context, object) = (Context::of(lua), lua.create_any_userdata(self)?);
        let id = lua.create_string(self.0.0)?;
        stack::label(lua, &object, &id)?;
        context.entities.raw_set(id, &object)?;
        if let Some((ranks, count)) = &context.ranks {
            ranks.raw_set(&object, count.replace(count.get() + 1))?;
        }
        Ok(object)
    }
}
