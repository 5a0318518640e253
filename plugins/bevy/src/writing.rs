//! Writes a component as the JSON from which Bevy's reflection makes it.

use crate::registry::{Form, Registry, compound};
use crate::schemas::field_names;
use crate::skein::{HANDLE_START, NO_ENTITY, NO_HANDLE, node_bits};
use mortise_sdk::EntityMap;
use mortise_sdk::prelude::*;
use serde_json::{Value as Json, json};

pub struct Writer<'a> {
    pub registry: &'a Registry,
    pub nodes: &'a EntityMap<usize>,
    /// The nodes that have been referred to.
    pub referred: Vec<usize>,
    /// The assets that have been referred to, each with the path of its handle's type.
    pub assets: Vec<(AssetRef, &'a str)>,
    pub has_lost_reference: bool,
}

fn plain(value: &Value) -> Json {
    match value {
        Value::Bool(flag) => json!(flag),
        Value::Int(number) => json!(serde_json::Number::from_i128(*number)),
        // By way of its digits, so that 0.1 stays 0.1.
        Value::F32(number) => json!(number.to_string().parse::<f64>().ok()),
        Value::Text(text) => json!(text),
        Value::Tuple(items) => items.iter().map(plain).collect(),
        other => json!(other.as_f64()),
    }
}

impl<'a> Writer<'a> {
    pub fn component(&mut self, path: &'a str, fields: &Value) -> Result<Json> {
        let form = self.registry.form(path)?;
        let Some(names) = field_names(&form) else { return self.value(path, fields) };
        let mut items = Vec::from_iter(names.iter().filter_map(|name| fields.field(name).cloned()));
        self.value(
            path,
            &if matches!(form, Form::Tuple(_)) { Value::Tuple(items) } else { items.pop().unwrap_or_default() },
        )
    }

    fn value(&mut self, path: &'a str, value: &Value) -> Result<Json> {
        match (self.registry.form(path)?, value) {
            (_, Value::Text(text)) if path == "char" && text.chars().count() != 1 => {
                bail!("needs one character, but has {text:?}")
            }
            (_, Value::Int(0)) if path.starts_with("core::num::NonZero") => bail!("must not be 0"),
            // Serde writes a struct with no fields in this way.
            (Form::Struct(fields), _) if fields.is_empty() && self.registry.reflects(path, "Deserialize") => {
                Ok(Json::Null)
            }
            (form, _) => self.of_form(form, value),
        }
    }

    fn of_form(&mut self, form: Form<'a>, value: &Value) -> Result<Json> {
        let items = value.items().unwrap_or_default();
        Ok(match (form, value) {
            (Form::Plain(_) | Form::Numbers(..), _) => plain(value),
            (Form::Color(space), _) => {
                let linear = Color::from_value(value.clone())?.to_linear().to_value();
                let numbers = plain(if space == Some("LinearRgba") { &linear } else { value });
                let color = json!({ "red": numbers[0], "green": numbers[1], "blue": numbers[2], "alpha": numbers[3] });
                if space.is_some() { color } else { json!({ "Srgba": color }) }
            }
            (Form::Duration, _) => {
                let time = std::time::Duration::try_from_secs_f64(value.as_f64().unwrap_or_default());
                time.map(|it| json!({ "secs": it.as_secs(), "nanos": it.subsec_nanos() }))
                    .map_err(|_| failure!("{value} s is not a length of time"))?
            }
            (Form::Entity, Value::Entity(id)) => {
                let node = self.nodes.get(id).copied();
                self.has_lost_reference |= node.is_none() && *id != Entity::NONE;
                self.referred.extend(node);
                node.map_or(NO_ENTITY, node_bits).into()
            }
            (Form::Handle(_), Value::Asset(asset)) if asset.is_empty() => json!({ "Uuid": NO_HANDLE }),
            (Form::Handle(kind), Value::Asset(asset)) => {
                self.assets.push(((**asset).clone(), kind));
                json!({ "Uuid": format!("{HANDLE_START}{:012x}", self.assets.len() - 1) })
            }
            (Form::Option(filled), Value::Some(inner)) => self.value(filled, inner)?,
            (Form::Option(_) | Form::Unit, _) => Json::Null,
            (Form::List(item), _) => items.iter().map(|value| self.value(item, value)).collect::<Result<_>>()?,
            (Form::Map(key, item), Value::Map(entries)) => {
                let entry = |(name, value): &(Value, Value)| {
                    let name = self.value(key, name)?;
                    Ok((name.as_str().map_or(name.to_string(), String::from), self.value(item, value)?))
                };
                entries.iter().map(entry).collect::<Result<_>>()?
            }
            (Form::Newtype(only), _) => self.value(only.path, value)?,
            (Form::Tuple(members), _) => {
                members.iter().zip(items).map(|(it, value)| self.value(it.path, value)).collect::<Result<_>>()?
            }
            (Form::Struct(members), _) => {
                let given = members.iter().filter_map(|member| Some((member, value.field(member.name)?)));
                given
                    .map(|(it, value)| {
                        Ok((it.name, self.value(it.path, value).map_err(|error| error.within(it.name))?))
                    })
                    .collect::<Result<_>>()?
            }
            (Form::Enum(_), Value::Variant(name, None)) => json!(name.as_str()),
            (Form::Enum(variants), Value::Variant(name, Some(payload))) => {
                let (name, entry) = variants
                    .into_iter()
                    .find(|it| it.0 == name)
                    .ok_or_else(|| failure!("the game has no variant {name}"))?;
                let data = match (compound(entry)?, payload.items()) {
                    (Form::Newtype(only), Some([inner])) => self.value(only.path, inner)?,
                    (form, _) => self.of_form(form, payload)?,
                };
                json!({ name: data })
            }
            _ => bail!("{} does not fit the game's type", value.describe()),
        })
    }
}
