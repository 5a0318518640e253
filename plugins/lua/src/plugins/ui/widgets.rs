//! The methods of `ui` that add a widget. One that edits a value returns the new value, and then its response.

use super::arguments::styled;
use super::response::LuaResponse;
use super::{Flat, Methods, Tint};
use crate::api::entity::name_at;
use crate::plugins::options::Options;
use crate::runtime::context::Context;
use crate::runtime::errors::OrRaise;
use crate::values::edited::{self, whole};
use crate::values::entity::LuaEntity;
use crate::values::to_lua::{self, data};
use mlua::{Error, Lua, Result, Table, Value as LuaValue, Variadic};
use mortise_sdk::ui::{Button, Number, Sense, TextEdit, Ui};
use mortise_sdk::{Type, Value, icons};

pub fn add(methods: &mut Methods<'_>) {
    methods.add("label", |_, ui, (text, style): (LuaValue, Options)| {
        let text = styled(&text, &style)?;
        style.finish().map(|()| LuaResponse(ui.label(text)))
    });
    methods.add("button", button);
    methods.add("checkbox", |_, ui, (label, mut value): (String, bool)| {
        let response = ui.checkbox(&label, &mut value);
        Ok((value, LuaResponse(response)))
    });
    methods.add("number", number);
    methods.add("text_edit", text_edit);
    methods.add("color_edit", |lua, ui, (label, Tint(mut color), options): (String, Tint, Options)| {
        let response = labelled(ui, &label, options, |ui| ui.color_edit(&label, &mut color, false))?;
        Ok((data(lua, &color)?, LuaResponse(response)))
    });
    methods.add("choice", choice);
    methods.add("default_fields", default_fields);
    methods.add("component", component);
    methods.add("list_row", |_, ui, (text, selected): (String, bool)| {
        let row = ui.list_row(&text, selected, Sense::CLICK | Sense::DRAG);
        ui.paint_cell(row.rect().shrink((6.0, 0.0).into()), text);
        Ok(LuaResponse(row))
    });
    methods.add("menu_item", |_, ui, (text, icon): (String, Option<String>)| {
        Ok(LuaResponse(ui.button(format!("{}\t{text}", icon.unwrap_or_default()))))
    });
    methods.add("command_item", |_, ui, id: String| ui.command_item(&id).or_raise());
    methods.add_plain("hint", |ui, (text, icon): (String, Option<String>)| {
        ui.hint(icon.as_deref().unwrap_or(icons::INFO), &text)
    });
    methods.add_plain("separator", |ui, ()| ui.separator());
}

/// Draws a field beside its label, as the Inspector does, unless the options say that it is `bare`.
fn labelled<R>(ui: &mut Ui, label: &str, options: Options, field: impl FnOnce(&mut Ui) -> R) -> Result<R> {
    let is_bare = options.or_default("bare")?;
    options.finish().map(|()| if is_bare { field(ui) } else { ui.property(label, field) })
}

fn button(_: &Lua, ui: &mut Ui, (text, options): (String, Options)) -> Result<LuaResponse> {
    let button = options.get::<String>("icon")?.map_or_else(|| Button::new(&text), |icon| Button::icon(&icon, &text));
    let mut button = button.hint(&options.or_default::<String>("hint")?).selected(options.or_default("selected")?);
    if options.or_default("flat")? {
        button = button.flat();
    }
    if let Some(Flat(size)) = options.get("size")? {
        button = button.size(size);
    }
    options.finish().map(|()| LuaResponse(ui.button(button)))
}

fn number(
    _: &Lua,
    ui: &mut Ui,
    (label, mut value, options): (String, f64, Options),
) -> Result<(LuaValue, LuaResponse)> {
    let range = options.get("min")?.unwrap_or(f64::MIN)..=options.get("max")?.unwrap_or(f64::MAX);
    let mut field = Number::new(&label)
        .range(range)
        .unit(&options.or_default::<String>("unit")?)
        .width(options.or_default("width")?);
    let is_integer = options.or_default("integer")?;
    field = if is_integer { field.integer().step(0.1) } else { field };
    field = if options.or_default("slider")? { field.slider() } else { field };
    if let Some(step) = options.get("step")? {
        field = field.step(step);
    }
    let response = labelled(ui, &label, options, |ui| ui.number_f64(field, &mut value))?;
    Ok((if is_integer { LuaValue::Integer(value as i64) } else { LuaValue::Number(value) }, LuaResponse(response)))
}

fn text_edit(
    _: &Lua,
    ui: &mut Ui,
    (label, mut text, options): (String, String, Options),
) -> Result<(String, LuaResponse)> {
    let mut field =
        TextEdit::new(&label).hint(&options.or_default::<String>("hint")?).width(options.or_default("width")?);
    field = if options.or_default("multiline")? { field.multiline() } else { field };
    field = if options.or_default("monospace")? { field.monospace() } else { field };
    let response = labelled(ui, &label, options, |ui| ui.text_edit(field, &mut text))?;
    Ok((text, LuaResponse(response)))
}

fn choice(
    _: &Lua,
    ui: &mut Ui,
    (label, value, names, options): (String, String, Vec<String>, Options),
) -> Result<String> {
    let width = options.or_default("width")?;
    let list = |ui: &mut Ui| {
        let mut picked = None;
        for name in &names {
            picked = picked.or(ui.button(Button::new(name).selected(*name == value)).clicked().then_some(name));
        }
        picked.cloned()
    };
    let picked = labelled(ui, &label, options, |ui| ui.combo(&label, &value, width, list))?;
    Ok(picked.flatten().unwrap_or(value))
}

/// Draws the fields of a table that the editor has lent, or those of them that are named.
fn default_fields(lua: &Lua, ui: &mut Ui, (table, names): (Table, Variadic<String>)) -> Result<bool> {
    let unknown =
        || Error::external("default_fields needs a component, asset, state or settings that the editor has passed");
    let Type::Struct(mut ty) = Type::clone(&*edited::type_of(lua, &table)?.ok_or_else(unknown)?) else {
        return Err(unknown());
    };
    if let Some(name) = names.iter().find(|name| ty.field(name).is_none()) {
        return Err(Error::external(format!("{} has no field {name:?}", ty.name)));
    }
    let mut values = Vec::new();
    for field in &mut ty.fields {
        // The others are still there for the fields that depend on them.
        field.hints.hidden |= !names.is_empty() && !names.contains(&field.name);
        let value = whole(&field.ty, &table.raw_get(&*field.name)?).map_err(|error| error.within(&field.name));
        values.push((field.name.as_str().into(), value.or_raise()?));
    }
    let (before, ty) = (Value::Struct(values), Type::Struct(ty));
    let changes = edit(ui, &ty, &before);
    for (name, value) in &changes {
        table.raw_set(name.as_str(), to_lua::convert(lua, to_lua::field_type(&ty, name), value)?)?;
    }
    Ok(!changes.is_empty())
}

/// Draws the fields of an entity's component, and applies the edits.
fn component(lua: &Lua, ui: &mut Ui, (entity, component, index): (LuaEntity, String, Option<usize>)) -> Result<bool> {
    let (ty, entity) = (Context::of(lua).schema(&component)?, entity.live(lua)?);
    let component = name_at(entity, &component, index).or_raise()?;
    let before = entity.value(&component).or_raise()?;
    let changes = ui.scope((entity.id(), &component), |ui| edit(ui, &ty, &before));
    let is_changed = !changes.is_empty();
    if is_changed { entity.set_value(&component, &Value::Struct(changes)).or_raise().map(|()| true) } else { Ok(false) }
}

/// Draws a struct, and gives the fields that the user has changed.
fn edit(ui: &mut Ui, ty: &Type, before: &Value) -> Vec<(mortise_sdk::Name, Value)> {
    let mut after = before.clone();
    ui.fields(ty, &mut after);
    let Value::Struct(mut fields) = after else { return Vec::new() };
    fields.retain(|(name, value)| before.field(name) != Some(value));
    fields
}
