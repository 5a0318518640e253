//! The fields and methods that scripts use on an entity.

use super::numbers;
use crate::runtime::context::Context;
use crate::runtime::errors::OrRaise;
use crate::runtime::limits::SPAWN_COST;
use crate::values::entity::{LuaEntity, list};
use crate::values::from_lua::{self, Point};
use crate::values::to_lua::{self, data};
use mlua::{AnyUserData, Error, Lua, MetaMethod, Result, UserDataFields, UserDataMethods};
use mlua::{LuaString, Table, UserDataRegistry, Value as LuaValue};
use mortise_sdk::spatial::{Bounds, inverse_pose};
use mortise_sdk::{EntityRef, Value, bail, short_name, type_name};
use std::borrow::Cow;

impl LuaEntity {
    /// Makes an edit, and asks whether the entity exists only if that fails.
    pub fn edit<T>(self, lua: &Lua, edit: impl FnOnce(EntityRef) -> mortise_sdk::Result<T>) -> Result<T> {
        edit(self.anywhere(lua)).or_raise().map_err(|error| self.live(lua).err().unwrap_or(error))
    }

    fn anywhere(self, lua: &Lua) -> EntityRef {
        Context::scene(lua).entity(self.0)
    }

    /// It in the scene being edited, where it must exist.
    pub fn live(self, lua: &Lua) -> Result<EntityRef> {
        let gone = || Error::external(format!("the entity {} is not in the scene any more", self.0));
        Some(self.anywhere(lua)).filter(|entity| entity.exists()).ok_or_else(gone)
    }
}

/// The name that means one of an entity's components of a type. Without an index, that is the first.
pub fn name_at(entity: EntityRef, component: &str, index: Option<usize>) -> mortise_sdk::Result<Cow<'_, str>> {
    match index.map(|index| index.checked_sub(1)) {
        None => Ok(component.into()),
        Some(None) => bail!("the index of a component starts at 1"),
        Some(Some(index)) => entity.name_at(component, index).map(Cow::Owned),
    }
}

fn fields(context: &Context, component: &str, table: &LuaValue) -> Result<Value> {
    let ty = context.schema(component)?;
    let given = if table.is_nil() { Ok(Value::fields([])) } else { from_lua::stored(context, &ty, table) };
    given.map_err(|error| error.within(component)).or_raise()
}

/// Adds a component, and gives the entity's object back.
fn add(lua: &Lua, (object, component, table): (AnyUserData, LuaString, LuaValue)) -> Result<AnyUserData> {
    let (context, this, component) = (Context::of(lua), *object.borrow::<LuaEntity>()?, component.to_str()?);
    let mut fields = fields(&context, &component, &table)?;
    this.edit(lua, |entity| {
        if &*component == "Script" {
            (context.scripts.gather_properties)(&context, None, &mut fields)?;
        }
        entity.add_named(&component, &fields)
    })?;
    Ok(object)
}

/// Changes a component, and gives the entity's object back.
fn set(
    lua: &Lua,
    (object, component, table, index): (AnyUserData, LuaString, LuaValue, Option<usize>),
) -> Result<AnyUserData> {
    let (context, this, component) = (Context::of(lua), *object.borrow::<LuaEntity>()?, component.to_str()?);
    let mut fields = fields(&context, &component, &table)?;
    this.edit(lua, |entity| {
        let name = name_at(entity, &component, index)?;
        if &*component == "Script" {
            (context.scripts.gather_properties)(&context, entity.value(&name).ok(), &mut fields)?;
        }
        entity.set_value(&name, &fields)
    })?;
    Ok(object)
}

fn all(lua: &Lua, this: LuaEntity, component: &str) -> Result<Vec<LuaValue>> {
    let count = this.live(lua)?.component_numbers(component).len();
    let copies = (1..=count).map(|index| get(lua, this, component, Some(index)));
    copies.filter(|copy| !matches!(copy, Ok(LuaValue::Nil))).collect()
}

fn bounds(lua: &Lua, entity: EntityRef) -> Result<Option<Table>> {
    let corners =
        |bounds: Bounds| lua.create_table_from([("min", data(lua, &bounds.min)?), ("max", data(lua, &bounds.max)?)]);
    entity.bounds().map(corners).transpose()
}

fn get(lua: &Lua, this: LuaEntity, component: &str, index: Option<usize>) -> Result<LuaValue> {
    let (context, entity) = (Context::of(lua), this.anywhere(lua));
    match (context.schema(component), name_at(entity, component, index).and_then(|name| entity.value(&name))) {
        (Ok(ty), Ok(value)) => to_lua::convert(lua, &ty, &value),
        // A known name fails only if two plugins share it, and nil would hide that.
        (Err(error), _) if context.editor.component_types().iter().any(|known| short_name(&known.id) == component) => {
            Err(error)
        }
        _ => this.live(lua).map(|_| LuaValue::Nil),
    }
}

fn duplicate(lua: &Lua, entity: EntityRef) -> Result<LuaEntity> {
    let copy = entity.duplicate().or_raise()?;
    let limits = &Context::of(lua).limits;
    limits.spend(SPAWN_COST * (1 + copy.descendants().len() as u64));
    limits.check(lua).map(|()| copy.into())
}

/// Gives entities their fields and methods.
pub fn install(lua: &Lua) -> Result<()> {
    lua.register_userdata_type(describe)?;
    numbers::install(lua)
}

/// Offers a field of the `Transform` as a field of the entity.
fn pose_field(api: &mut UserDataRegistry<LuaEntity>, name: &'static str) {
    api.add_field_method_get(name, move |lua, this| match get(lua, *this, "Transform", None)? {
        LuaValue::Table(pose) => pose.raw_get(name),
        absent => Ok(absent),
    });
    api.add_field_function_set(name, move |lua, object, value: LuaValue| {
        let fields = LuaValue::Table(lua.create_table_from([(name, value)])?);
        set(lua, (object, lua.create_string("Transform")?, fields, None)).map(drop)
    });
}

fn describe(api: &mut UserDataRegistry<LuaEntity>) {
    api.add_field_method_get("id", |_, this| Ok(this.0.to_string()));
    api.add_field_method_get("exists", |lua, this| Ok(this.anywhere(lua).exists()));
    api.add_field_method_get("name", |lua, this| Ok(this.live(lua)?.name()));
    api.add_field_method_get("active", |lua, this| Ok(this.live(lua)?.is_active()));
    api.add_field_method_get("parent", |lua, this| Ok(this.live(lua)?.parent().map(LuaEntity::from)));
    api.add_field_method_get("children", |lua, this| Ok(list(this.live(lua)?.children())));
    let selves = |lua: &Lua, this: &LuaEntity| (Context::of(lua).scripts.selves_of)(lua, this.anywhere(lua));
    api.add_field_method_get("script", move |lua, this| Ok(selves(lua, this).into_iter().next()));
    api.add_field_method_get("scripts", move |lua, this| Ok(selves(lua, this)));
    // A listener may run a script during a write, so the object is not borrowed across one.
    api.add_field_function_set("name", |lua, this, name: String| {
        let this = *this.borrow::<LuaEntity>()?;
        Context::of(lua).limits.spend(name.len() as u64);
        this.live(lua)?.set_name(&name).or_raise()
    });
    api.add_field_function_set("parent", |_, _, _: LuaValue| {
        Err(mlua::Error::external("use set_parent to move an entity"))
    });
    api.add_field_function_set("active", |lua, this, active: LuaValue| {
        let active = active.as_boolean().ok_or_else(|| mlua::Error::external("active needs true or false"))?;
        let this = *this.borrow::<LuaEntity>()?;
        this.live(lua)?.set_active(active).or_raise()
    });

    ["position", "rotation", "scale"].into_iter().for_each(|name| pose_field(api, name));
    for (method, verb) in [(MetaMethod::Index, "get"), (MetaMethod::NewIndex, "set")] {
        api.add_meta_function(method, move |_, (_, key): (AnyUserData, LuaValue)| -> Result<()> {
            Err(Error::external(format!("attempt to {verb} an unknown field '{}'", key.to_string()?)))
        });
    }

    api.add_function("add", add);
    api.add_function("set", set);
    api.add_method("get", |lua, this, (component, index): (LuaString, _)| get(lua, *this, &component.to_str()?, index));
    api.add_method("all", |lua, this, component: String| all(lua, *this, &component));
    api.add_method("has", |lua, this, component: String| Ok(this.anywhere(lua).has_named(&component)));
    api.add_method("remove", |lua, this, (component, index): (String, _)| {
        let entity = this.live(lua)?;
        name_at(entity, &component, index).and_then(|name| entity.remove_named(&name)).or_raise()
    });
    api.add_method("components", |lua, this, ()| {
        Ok(Vec::from_iter(this.live(lua)?.components().iter().map(|attached| type_name(&attached.name).to_owned())))
    });
    api.add_method("is_enabled", |lua, this, (component, index): (String, _)| {
        let entity = this.live(lua)?;
        Ok(name_at(entity, &component, index).is_ok_and(|name| entity.is_enabled(&name)))
    });
    api.add_method("set_enabled", |lua, this, (component, enabled, index): (String, LuaValue, _)| {
        let enabled = enabled.as_boolean().ok_or_else(|| mlua::Error::external("set_enabled needs true or false"))?;
        let entity = this.live(lua)?;
        name_at(entity, &component, index).and_then(|name| entity.set_enabled(&name, enabled)).or_raise()
    });

    api.add_method("set_parent", |lua, this, (parent, keep_pose): (Option<LuaEntity>, Option<bool>)| {
        this.live(lua)?.place(parent.map(|parent| parent.0), None, keep_pose.unwrap_or(true)).or_raise()
    });
    api.add_method("world_position", |lua, this, ()| data(lua, &this.live(lua)?.world_position()));
    api.add_method("set_world_position", |lua, this, Point(point)| {
        this.live(lua)?.set_world_position(point).or_raise()
    });
    api.add_method("to_world", |lua, this, Point(point)| {
        data(lua, &this.live(lua)?.world_matrix().transform_point3(point))
    });
    api.add_method("to_local", |lua, this, Point(point)| {
        data(lua, &inverse_pose(this.live(lua)?.world_matrix()).transform_point3(point))
    });
    api.add_method("bounds", |lua, this, ()| bounds(lua, this.live(lua)?));
    api.add_method("forward", |lua, this, ()| data(lua, &this.live(lua)?.forward()));
    api.add_method("look_at", |lua, this, Point(point)| this.live(lua)?.look_at(point).or_raise());
    api.add_method("duplicate", |lua, this, ()| duplicate(lua, this.live(lua)?));
    api.add_method("destroy", |lua, this, ()| this.live(lua)?.destroy_now().or_raise());
    api.add_meta_method(MetaMethod::ToString, |lua, this, ()| {
        Ok(this.live(lua).map_or_else(|_| format!("Entity({})", this.0), |live| format!("Entity({:?})", live.name())))
    });
}
