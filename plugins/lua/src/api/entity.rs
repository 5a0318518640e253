//! The fields and methods that scripts use on an entity.

use crate::runtime::context::Context;
use crate::runtime::errors::OrRaise;
use crate::runtime::limits::SPAWN_COST;
use crate::values::entity::{LuaEntity, list};
use crate::values::from_lua::{self, Point};
use crate::values::to_lua;
use mlua::{AnyUserData, Error, Lua, MetaMethod, Result, UserDataFields, UserDataMethods};
use mlua::{LuaString, UserDataRegistry, Value as LuaValue};
use mortise_sdk::{Data, EntityRef, Value, short_name};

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

/// Adds a component or changes one, and gives the entity's object back.
fn write(
    lua: &Lua,
    (object, component, table): (AnyUserData, LuaString, LuaValue),
    write: fn(EntityRef, &str, &Value) -> mortise_sdk::Result<()>,
) -> Result<AnyUserData> {
    let (context, this, component) = (Context::of(lua), *object.borrow::<LuaEntity>()?, component.to_str()?);
    let ty = context.schema(&component)?;
    let given = if table.is_nil() { Ok(Value::fields([])) } else { from_lua::stored(&context, &ty, &table) };
    let mut fields = given.map_err(|error| error.within(&*component)).or_raise()?;
    this.edit(lua, |entity| {
        if &*component == "Script" {
            (context.scripts.gather_properties)(&context, entity, &mut fields)?;
        }
        write(entity, &component, &fields)
    })?;
    Ok(object)
}

fn get(lua: &Lua, this: LuaEntity, component: &str) -> Result<LuaValue> {
    let context = Context::of(lua);
    match (context.schema(component), this.anywhere(lua).value(component)) {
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

pub fn vector(lua: &Lua, vector: mortise_sdk::glam::Vec3) -> Result<LuaValue> {
    to_lua::convert(lua, &mortise_sdk::Type::Vector(3), &vector.to_value())
}

pub fn describe(api: &mut UserDataRegistry<LuaEntity>) {
    api.add_field_method_get("id", |_, this| Ok(this.0.to_string()));
    api.add_field_method_get("exists", |lua, this| Ok(this.anywhere(lua).exists()));
    api.add_field_method_get("name", |lua, this| Ok(this.live(lua)?.name()));
    api.add_field_method_get("active", |lua, this| Ok(this.live(lua)?.is_active()));
    api.add_field_method_get("parent", |lua, this| Ok(this.live(lua)?.parent().map(LuaEntity::from)));
    api.add_field_method_get("children", |lua, this| Ok(list(this.live(lua)?.children())));
    api.add_field_method_get("script", |lua, this| Ok((Context::of(lua).scripts.self_of)(lua, this.0)));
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

    api.add_function("add", |lua, arguments| write(lua, arguments, EntityRef::add_named));
    api.add_function("set", |lua, arguments| write(lua, arguments, EntityRef::set_value));
    api.add_method("get", |lua, this, component: LuaString| get(lua, *this, &component.to_str()?));
    api.add_method("has", |lua, this, component: String| Ok(this.anywhere(lua).has_named(&component)));
    api.add_method("remove", |lua, this, component: String| this.live(lua)?.remove_named(&component).or_raise());
    api.add_method("components", |lua, this, ()| {
        Ok(this.live(lua)?.components().into_iter().map(|attached| attached.name).collect::<Vec<_>>())
    });
    api.add_method("is_enabled", |lua, this, component: String| Ok(this.live(lua)?.is_enabled(&component)));
    api.add_method("set_enabled", |lua, this, (component, enabled): (String, LuaValue)| {
        let enabled = enabled.as_boolean().ok_or_else(|| mlua::Error::external("set_enabled needs true or false"))?;
        this.live(lua)?.set_enabled(&component, enabled).or_raise()
    });

    api.add_method("set_parent", |lua, this, (parent, keep_pose): (Option<LuaEntity>, Option<bool>)| {
        this.live(lua)?.place(parent.map(|parent| parent.0), None, keep_pose.unwrap_or(true)).or_raise()
    });
    api.add_method("world_position", |lua, this, ()| vector(lua, this.live(lua)?.world_position()));
    api.add_method("forward", |lua, this, ()| vector(lua, this.live(lua)?.forward()));
    api.add_method("look_at", |lua, this, Point(point)| this.live(lua)?.look_at(point).or_raise());
    api.add_method("duplicate", |lua, this, ()| duplicate(lua, this.live(lua)?));
    api.add_method("destroy", |lua, this, ()| this.live(lua)?.destroy_now().or_raise());
    api.add_meta_method(MetaMethod::ToString, |lua, this, ()| {
        Ok(this.live(lua).map_or_else(|_| format!("Entity({})", this.0), |live| format!("Entity({:?})", live.name())))
    });
}
