//! Declares how a kind of asset is shown, checked, opened and dropped.

use super::calls::{self, Pace, Plugin};
use super::hooks::listed;
use super::ui::{self, Area};
use crate::api::asset::of_kind;
use crate::runtime::context::Context;
use crate::runtime::errors::OrRaise;
use crate::values::edited::Edited;
use crate::values::entity::LuaEntity;
use crate::values::to_lua;
use mlua::{Function, Lua, Result, Table, Value as LuaValue};
use mortise_sdk::assets::{AssetCheck, AssetInspector, AssetKindInfo, AssetThumbnail, OnAssetDrop, OnAssetOpen};
use mortise_sdk::extensions::Point;
use mortise_sdk::kinds::Description;
use mortise_sdk::{AssetRef, Data, Type};
use std::rc::Rc;

/// One call of a plugin's function for a kind of asset.
struct Handler<'a> {
    lua: &'a Lua,
    kind: &'a str,
    function: &'a Function,
}

impl Handler<'_> {
    /// Lends the asset's fields to `work`. If it is a typed asset, their changes are then written to its file.
    fn with_fields<R>(&self, asset: &AssetRef, work: impl FnOnce(LuaValue) -> Result<R>) -> Result<R> {
        let (ty, value) = of_kind(asset, self.kind).or_raise()?;
        if ty == Type::Any {
            return work(to_lua::convert(self.lua, &ty, &value)?);
        }
        let fields = Edited::new(self.lua, Rc::new(ty), value)?;
        let result = work(LuaValue::Table(fields.table.clone()))?;
        let write = |changes| Context::of(self.lua).editor.assets().set_fields(asset, &changes);
        fields.changes(self.lua)?.map_or(Ok(()), write).or_raise().map(|()| result)
    }
}

/// Adds `plugin.NAME(kind, function)`.
fn offer<A: Data, R: Data>(
    (lua, plugin): (&Lua, &Table),
    name: &'static str,
    point: &'static Point<AssetKindInfo, A, R>,
    pace: Pace,
    answer: fn(Handler<'_>, A) -> Result<R>,
) -> Result<()> {
    let declare = move |lua: &Lua, (kind, function): (String, Function)| {
        let id = Plugin::of(lua).next_id(name);
        calls::declare(
            lua,
            &id,
            Description::new(point, &id, &AssetKindInfo { kind: kind.clone() }),
            pace,
            move |lua, call| {
                let result =
                    answer(Handler { lua, kind: &kind, function: &function }, call.arguments(point).or_raise()?)?;
                call.reply(point, &result);
                Ok(())
            },
        )
    };
    plugin.set(name, lua.create_function(declare)?)
}

pub fn add(lua: &Lua, plugin: &Table) -> Result<()> {
    offer((lua, plugin), "asset_inspector", AssetInspector::POINT, Pace::Drawing, |this, (asset,)| {
        this.with_fields(&asset, |fields| this.function.call((ui::object(this.lua)?, fields, &*asset.path)))
    })?;
    offer((lua, plugin), "asset_thumbnail", AssetThumbnail::POINT, Pace::Drawing, |this, (asset, room)| {
        this.with_fields(&asset, |fields| this.function.call((ui::object(this.lua)?, fields, Area(room))))
    })?;
    offer((lua, plugin), "asset_check", AssetCheck::POINT, Pace::Repeating, |this, (asset,)| {
        let (ty, value) = of_kind(&asset, this.kind).or_raise()?;
        this.function.call((to_lua::convert(this.lua, &ty, &value)?, &*asset.path)).map(listed)
    })?;
    offer((lua, plugin), "on_asset_open", OnAssetOpen::POINT, Pace::OnDemand, |this, (asset,)| {
        this.with_fields(&asset, |fields| this.function.call((fields, &*asset.path)))
    })?;
    offer((lua, plugin), "on_asset_drop", OnAssetDrop::POINT, Pace::OnDemand, |this, (asset, landing)| {
        let place = this
            .lua
            .create_table_from([("parent", landing.parent.map(LuaEntity)), ("onto", landing.onto.map(LuaEntity))])?;
        let drop = |fields| this.function.call::<Option<LuaEntity>>((fields, &*asset.path, place));
        Ok(calls::in_scene(this.lua, landing.scene, || this.with_fields(&asset, drop))?.map(|entity| entity.0))
    })
}
