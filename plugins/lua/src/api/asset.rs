//! A material or another typed asset, as `editor.asset` gives it to scripts.

use crate::runtime::context::Context;
use crate::runtime::errors::OrRaise;
use crate::values::from_lua;
use crate::values::to_lua;
use mlua::{AnyUserData, Lua, MetaMethod, Result, UserData, UserDataFields, UserDataMethods, Value as LuaValue};
use mortise_sdk::assets::{AssetType, browsing};
use mortise_sdk::extensions::{Callable, Extensible};
use mortise_sdk::{AssetRef, Editor, Type, Value};

/// It holds the asset's id, so it still names its asset after the file has moved.
pub struct LuaAsset(AssetRef);

pub fn find(lua: &Lua, path: String) -> Result<LuaAsset> {
    let assets = Context::of(lua).editor.assets();
    let asset = assets.current(&AssetRef::new(path));
    assets.read_fields(&asset).or_raise().map(|_| LuaAsset(asset))
}

/// Reads an asset that an importer has made, or any other of this kind.
pub fn read(lua: &Lua, (path, kind): (String, String)) -> Result<LuaValue> {
    let assets = Context::of(lua).editor.assets();
    let (ty, value) = of_kind(&assets.current(&AssetRef::new(path)), &kind).or_raise()?;
    to_lua::convert(lua, &ty, &value)
}

/// An asset from the store, with its type if it is a typed asset.
pub fn of_kind(asset: &AssetRef, kind: &str) -> mortise_sdk::Result<(Type, Value)> {
    let types = AssetType::POINT.list();
    let ty = types.iter().find(|known| known.id == kind).map_or(Type::Any, |known| Type::Struct(known.info.ty.clone()));
    Ok((ty, Editor::current().assets().get_value_now(asset, kind)?))
}

pub fn file(lua: &Lua, path: String) -> Result<String> {
    let assets = Context::of(lua).editor.assets();
    Ok(assets.file(&assets.current(&AssetRef::new(path))).or_raise()?.to_string_lossy().into_owned())
}

/// Makes a typed asset's file. Its path from the project's folder ends in its kind, as `assets/chest.loot.ron` does.
pub fn create(lua: &Lua, (path, fields): (String, LuaValue)) -> Result<AnyUserData> {
    let (editor, (folder, name)) = (Context::of(lua).editor, path.rsplit_once('/').unwrap_or(("", &path)));
    let make = || {
        let object = lua.create_userdata(find(lua, browsing::CREATE.call((folder.into(), name.into()))?)?)?;
        Ok(if fields.is_nil() { object } else { set(lua, (object, fields))? })
    };
    editor.transaction(&format!("Create {name}"), make).or_raise()
}

impl LuaAsset {
    fn path(&self, lua: &Lua) -> String {
        Context::of(lua).editor.assets().current(&self.0).path
    }
}

/// Changes some fields, and gives the asset's object back.
fn set(lua: &Lua, (object, table): (AnyUserData, LuaValue)) -> Result<AnyUserData> {
    let (context, asset) = (Context::of(lua), object.borrow::<LuaAsset>()?.0.clone());
    let (ty, _) = context.editor.assets().read_fields(&asset).or_raise()?;
    let fields = from_lua::stored(&context, &ty, &table).map_err(|error| error.within(&asset.path)).or_raise()?;
    context.editor.assets().set_fields(&asset, &fields).or_raise().map(|()| object)
}

impl UserData for LuaAsset {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_field_method_get("path", |lua, this| Ok(this.path(lua)));
    }

    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_method("get", |lua, this, ()| {
            let (ty, fields) = Context::of(lua).editor.assets().read_fields(&this.0).or_raise()?;
            to_lua::convert(lua, &ty, &fields)
        });
        methods.add_function("set", set);
        methods.add_meta_method(MetaMethod::ToString, |lua, this, ()| Ok(format!("Asset({:?})", this.path(lua))));
    }
}
