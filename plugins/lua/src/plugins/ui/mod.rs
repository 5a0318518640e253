//! The `ui` object, whose methods are those of the SDK's [`Ui`].
//!
//! [`widgets`], [`layout`], [`paint`] and [`input`] each add some. [`response`] is what a widget returns, and
//! [`arguments`] converts points, rectangles and colours.

mod arguments;
mod input;
mod layout;
mod paint;
mod response;
mod widgets;

pub use arguments::{Area, Flat, Key, Tint};

use super::calls::Plugin;
use mlua::{AnyUserData, Error, FromLuaMulti, Function, IntoLuaMulti, Lua, MultiValue, Result};
use mlua::{UserDataMethods, UserDataRegistry};
use mortise_sdk::ui::Ui;

/// Names the one `ui` object in Lua's registry.
const OBJECT: &str = "ui";

/// It holds nothing, since the editor knows where it is drawing.
struct LuaUi;

struct Methods<'a>(&'a mut UserDataRegistry<LuaUi>);

impl Methods<'_> {
    fn add<A: FromLuaMulti + 'static, R: IntoLuaMulti + 'static>(
        &mut self,
        name: &str,
        method: fn(&Lua, &mut Ui, A) -> Result<R>,
    ) {
        self.0.add_method(name, move |lua, _, arguments| method(lua, &mut current(lua)?, arguments));
    }

    /// Adds a method that returns nothing and cannot fail.
    fn add_plain<A: FromLuaMulti + 'static>(&mut self, name: &str, method: fn(&mut Ui, A)) {
        self.0.add_method(name, move |lua, _, arguments| current(lua).map(|mut ui| method(&mut ui, arguments)));
    }
}

pub fn install(lua: &Lua) -> Result<()> {
    lua.register_userdata_type(|api| {
        for add in [widgets::add, layout::add, paint::add, input::add] {
            add(&mut Methods(api));
        }
    })?;
    lua.set_named_registry_value(OBJECT, lua.create_any_userdata(LuaUi)?)
}

pub fn object(lua: &Lua) -> Result<AnyUserData> {
    lua.named_registry_value(OBJECT)
}

pub fn current(lua: &Lua) -> Result<Ui> {
    let misplaced = || Error::external("ui can be used only inside a function that draws, such as a panel's");
    Plugin::of(lua).is_drawing.get().then(Ui::current).ok_or_else(misplaced)
}

/// Runs the function that draws a container's contents.
pub fn fill(lua: &Lua, contents: &Function) -> Result<MultiValue> {
    contents.call(object(lua)?)
}
