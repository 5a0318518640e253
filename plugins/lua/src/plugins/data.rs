//! Declares what a plugin is and what it stores: its version, components, state, settings and asset types.

use super::calls::{self, Plugin};
use super::fields;
use super::options::Options;
use crate::values::from_lua::is_identifier;
use mlua::{Error, IntoLua, Lua, Result, Table};
use mortise_sdk::extensions::point;
use mortise_sdk::kinds::Description;
use mortise_sdk::records::{ComponentInfo, KeptInfo, Requirement};
use mortise_sdk::title_case;

type Declaration = (String, Option<Table>, Options);

pub fn add(lua: &Lua, plugin: &Table) -> Result<()> {
    plugin.set("version", lua.create_function(version)?)?;
    plugin.set("requires", lua.create_function(requires)?)?;
    plugin.set("component", lua.create_function(component)?)?;
    plugin.set("state", lua.create_function(state)?)?;
    plugin.set("settings", lua.create_function(settings)?)?;
    plugin.set("asset_type", lua.create_function(asset_type)?)
}

fn version(lua: &Lua, version: String) -> Result<()> {
    Plugin::of(lua).while_loading(|loading| Ok(std::mem::replace(&mut loading.version, version))).map(drop)
}

fn requires(lua: &Lua, (plugin, version): (String, Option<String>)) -> Result<()> {
    let id = format!("{}.{plugin}", Plugin::of(lua).id);
    let needed = Requirement { plugin, version: version.unwrap_or("*".into()) };
    calls::describe(lua, &id, Description::new(point::REQUIREMENT, &id, &needed))
}

/// The name with the plugin's id in front.
fn own_id(lua: &Lua, name: &str) -> Result<String> {
    if !is_identifier(&name.into_lua(lua)?) {
        return Err(Error::external(format!("the name {name:?} must be one word of letters, digits and _")));
    }
    Ok(Plugin::of(lua).qualified(name))
}

fn component(lua: &Lua, (name, fields, options): Declaration) -> Result<()> {
    let (plugin, id) = (Plugin::of(lua), own_id(lua, &name)?);
    let info = ComponentInfo {
        name: id.clone(),
        ty: fields::schema(lua, &id, fields)?,
        was: options.texts("was")?.iter().map(|name| plugin.qualified(name)).collect(),
        requires: options.texts("requires")?.iter().map(|name| plugin.component_named(lua, name)).collect(),
        doc: options.or_default("doc")?,
        icon: options.or_default("icon")?,
        order: options.or_default("order")?,
        multiple: options.or_default("multiple")?,
        hidden: options.or_default("hidden")?,
        derived: options.or_default("derived")?,
        ..ComponentInfo::default()
    };
    options.finish()?;
    plugin.components.borrow_mut().push(name);
    calls::describe(lua, &id, Description::new(point::COMPONENT, &id, &info))
}

fn state(lua: &Lua, (name, fields, options): Declaration) -> Result<Table> {
    let (plugin, id, persistent) = (Plugin::of(lua), own_id(lua, &name)?, options.or_default("persistent")?);
    let (ty, recovered) = (fields::schema(lua, &id, fields)?, options.or_default::<bool>("recovered")? || persistent);
    options.finish()?;
    let info = KeptInfo { title: title_case(&name), ty, persistent, recovered, ..KeptInfo::default() };
    let (state, own_id) = (lua.clone(), id.clone());
    plugin.while_loading(|loading| {
        loading.add(&id, Description::new(point::STATE, &id, &info), move |call| {
            let (peek,) = call.arguments(point::STATE)?;
            call.reply(point::STATE, &Plugin::of(&state).memory.hand_over(&own_id, peek == Some(true))?);
            Ok(())
        })
    })?;
    plugin.memory.add_state(lua, &id, info.ty)
}

fn settings(lua: &Lua, (name, fields, options): Declaration) -> Result<Table> {
    let (id, title) = (own_id(lua, &name)?, options.get("title")?.unwrap_or_else(|| title_case(&name)));
    let info = KeptInfo {
        title,
        ty: fields::schema(lua, &id, fields)?,
        project: options.or_default("project")?,
        ..KeptInfo::default()
    };
    options.finish()?;
    calls::describe(lua, &id, Description::new(point::SETTINGS, &id, &info))?;
    Plugin::of(lua).memory.add_settings(lua, &id, info.ty)
}

fn asset_type(lua: &Lua, (kind, fields, options): Declaration) -> Result<()> {
    if kind != kind.to_lowercase() {
        return Err(Error::external(format!(
            "the kind {kind:?} is part of its files' names, so it must be in lower case"
        )));
    }
    let (ty, title) = (fields::schema(lua, &own_id(lua, &kind)?, fields)?, options.get("title")?);
    let info = KeptInfo {
        title: title.unwrap_or_else(|| title_case(&kind)),
        ty,
        icon: options.or_default("icon")?,
        ..KeptInfo::default()
    };
    options.finish()?;
    calls::describe(lua, &kind, Description::new(point::ASSET_TYPE, &kind, &info))
}
