//! What a widget returns: what the user did to it, and the popups that can be attached to it.

use super::{Area, current, fill};
use mlua::{Function, UserData, UserDataFields, UserDataMethods};
use mortise_sdk::ui::Response;

#[derive(Clone, Copy)]
pub struct LuaResponse(pub Response);

type Question = fn(&Response) -> bool;

const QUESTIONS: [(&str, Question); 13] = [
    ("clicked", Response::clicked),
    ("double_clicked", Response::double_clicked),
    ("right_clicked", Response::secondary_clicked),
    ("hovered", Response::hovered),
    ("contains_pointer", Response::contains_pointer),
    ("drag_started", Response::drag_started),
    ("dragged", Response::dragged),
    ("drag_stopped", Response::drag_stopped),
    ("held", Response::held),
    ("changed", Response::changed),
    ("has_focus", Response::has_focus),
    ("lost_focus", Response::lost_focus),
    ("dismissed", Response::dismissed),
];

impl UserData for LuaResponse {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        for (name, ask) in QUESTIONS {
            fields.add_field_method_get(name, move |_, this| Ok(ask(&this.0)));
        }
        fields.add_field_method_get("rect", |_, this| Ok(Area(this.0.rect())));
    }

    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_method("focus", |lua, this, ()| current(lua).map(|_| this.0.focus()));
        methods.add_method("tooltip", |lua, this, text: String| current(lua).map(|_| Self(this.0.tooltip(&text))));
        methods.add_method("menu", |lua, this, contents: Function| {
            current(lua).and_then(|_| this.0.menu(|_| fill(lua, &contents)).transpose()).map(drop)
        });
        methods.add_method("context_menu", |lua, this, contents: Function| {
            current(lua).and_then(|_| this.0.context_menu(|_| fill(lua, &contents)).transpose()).map(drop)
        });
        methods.add_method("popup", |lua, this, contents: Function| {
            current(lua).and_then(|_| this.0.popup(|_| fill(lua, &contents)).transpose()).map(drop)
        });
    }
}
