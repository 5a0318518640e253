//! Reads a value from the JSON in which Bevy's reflection has it. What is missing is left to the field's default.

use crate::registry::{Form, Member, Registry, compound, texts};
use crate::schemas::field_names;
use crate::skein::{HANDLE_START, node_of_bits};
use color::{AlphaColor, ColorSpaceTag, DynamicColor, Srgb};
use mortise_sdk::Type;
use mortise_sdk::prelude::*;
use serde_json::Value as Json;

pub struct Reader<'a> {
    pub registry: &'a Registry,
    /// The entity of each node.
    pub entities: &'a [Entity],
    /// The node's list of the assets that its handles stand for.
    pub assets: &'a Json,
}

fn plain(json: &Json) -> Option<Value> {
    match json {
        Json::Bool(flag) => Some(Value::Bool(*flag)),
        Json::Number(number) => number.as_i128().map(Value::Int).or(number.as_f64().map(Value::F64)),
        Json::String(text) => Some(text.to_value()),
        Json::Array(items) => items.iter().map(plain).collect::<Option<_>>().map(Value::Tuple),
        _ => None,
    }
}

/// Blender's floats have more digits than an `f32` can hold.
fn narrowed(mut value: Value) -> Value {
    value.visit_mut(&mut |value| {
        if let Some(number) = value.as_f64() {
            *value = Value::F32(number as f32);
        }
    });
    value
}

fn color(space: &str, json: &Json) -> Option<Value> {
    let get = |name: &str| json[name].as_f64().map(|number| number as f32);
    let (tag, [first, second, third]) = match space {
        "Srgba" => (ColorSpaceTag::Srgb, [get("red")?, get("green")?, get("blue")?]),
        "LinearRgba" => (ColorSpaceTag::LinearSrgb, [get("red")?, get("green")?, get("blue")?]),
        "Hsla" => (ColorSpaceTag::Hsl, [get("hue")?, get("saturation")? * 100.0, get("lightness")? * 100.0]),
        "Hsva" => (
            ColorSpaceTag::Hwb,
            [get("hue")?, (1.0 - get("saturation")?) * get("value")? * 100.0, (1.0 - get("value")?) * 100.0],
        ),
        "Hwba" => (ColorSpaceTag::Hwb, [get("hue")?, get("whiteness")? * 100.0, get("blackness")? * 100.0]),
        "Laba" => (ColorSpaceTag::Lab, [get("lightness")? * 100.0, get("a")? * 100.0, get("b")? * 100.0]),
        "Lcha" => (ColorSpaceTag::Lch, [get("lightness")? * 100.0, get("chroma")? * 100.0, get("hue")?]),
        "Oklaba" => (ColorSpaceTag::Oklab, [get("lightness")?, get("a")?, get("b")?]),
        "Oklcha" => (ColorSpaceTag::Oklch, [get("lightness")?, get("chroma")?, get("hue")?]),
        "Xyza" => (ColorSpaceTag::XyzD65, [get("x")?, get("y")?, get("z")?]),
        _ => return None,
    };
    let given = DynamicColor { cs: tag, flags: Default::default(), components: [first, second, third, get("alpha")?] };
    let converted: AlphaColor<Srgb> = given.to_alpha_color();
    // This makes white exactly white.
    Some(
        Vec4::from(converted.components)
            .map(|it| if space == "Srgba" { it } else { (it * 1e5).round() / 1e5 })
            .to_value(),
    )
}

impl<'a> Reader<'a> {
    /// One for values that refer to nothing.
    pub fn plain(registry: &'a Registry) -> Self {
        Self { registry, entities: &[], assets: &Json::Null }
    }

    pub fn component(&self, path: &str, json: &Json) -> Result<Value> {
        let (form, value) = (self.registry.form(path)?, self.value(path, json)?);
        let Some(names) = field_names(&form) else { return Ok(value) };
        let items =
            if matches!(form, Form::Tuple(_)) { value.items().unwrap_or_default().to_vec() } else { vec![value] };
        Ok(Value::fields(names.iter().map(String::as_str).zip(items)))
    }

    pub fn value(&self, mut path: &'a str, json: &Json) -> Result<Value> {
        // Every other form takes one level off the JSON, so only these could go round for ever.
        let mut options = 0;
        for _ in 0..64 {
            path = match self.registry.form(path)? {
                Form::Newtype(only) => only.path,
                Form::Option(_) if json.is_null() => return Ok(Value::None),
                Form::Option(filled) => {
                    options += 1;
                    filled
                }
                form => {
                    return Ok((0..options).fold(self.of_form(path, form, json)?, |value, _| Value::Some(value.into())));
                }
            };
        }
        bail!("{path} holds nothing but itself")
    }

    fn fields(&self, members: &[Member<'a>], json: &Json) -> Result<Value> {
        let given = |member: &Member| {
            [member.name].into_iter().chain(texts(&member.entry["was"])).find_map(|name| json.get(name))
        };
        let read = |member: &Member<'a>| {
            given(member).map(|json| {
                Ok((member.name.into(), self.value(member.path, json).map_err(|it| it.within(member.name))?))
            })
        };
        members.iter().filter_map(read).collect::<Result<_>>().map(Value::Struct)
    }

    fn of_form(&self, path: &'a str, form: Form<'a>, json: &Json) -> Result<Value> {
        let read = match (form, json) {
            (Form::Plain(Type::F32) | Form::Numbers(Type::Vector(_), _), _) => plain(json).map(narrowed),
            (Form::Plain(_) | Form::Numbers(..), _) => plain(json),
            (Form::Color(Some(space)), _) => color(space, json),
            (Form::Color(None), Json::Object(only)) => only.iter().next().and_then(|(space, json)| color(space, json)),
            (Form::Duration, _) => {
                json["secs"].as_f64().zip(json["nanos"].as_f64()).map(|(secs, nanos)| Value::F64(secs + nanos / 1e9))
            }
            (Form::Entity, _) => Some(Value::Entity(
                json.as_u64().and_then(node_of_bits).and_then(|it| self.entities.get(it).copied()).unwrap_or_default(),
            )),
            (Form::Handle(_), _) => {
                let index =
                    json["Uuid"].as_str().and_then(|it| usize::from_str_radix(it.strip_prefix(HANDLE_START)?, 16).ok());
                Some(
                    AssetRef::new(index.and_then(|index| self.assets[index]["source"].as_str()).unwrap_or_default())
                        .to_value(),
                )
            }
            (Form::List(item), Json::Array(items)) => {
                Some(Value::List(items.iter().map(|it| self.value(item, it)).collect::<Result<_>>()?))
            }
            (Form::Map(key, item), Json::Object(entries)) => {
                let is_text = matches!(self.registry.form(key)?, Form::Plain(Type::Text));
                let as_key = |name: &String| {
                    serde_json::from_str(name).ok().filter(|it: &Json| !is_text && (it.is_number() || it.is_boolean()))
                };
                let entry = |(name, json): (&String, &Json)| {
                    Ok((self.value(key, &as_key(name).unwrap_or(name.as_str().into()))?, self.value(item, json)?))
                };
                Some(Value::Map(entries.iter().map(entry).collect::<Result<_>>()?))
            }
            (Form::Tuple(members), Json::Array(items)) if members.len() == items.len() => Some(Value::Tuple(
                members.iter().zip(items).map(|(it, json)| self.value(it.path, json)).collect::<Result<_>>()?,
            )),
            (Form::Struct(members), Json::Object(_) | Json::Null) => Some(self.fields(&members, json)?),
            (Form::Enum(variants), _) => {
                let only =
                    json.as_object().and_then(|only| only.iter().next()).map(|(name, data)| (name.as_str(), data));
                let (name, data) = only.unwrap_or((json.as_str().unwrap_or_default(), &Json::Null));
                let was_called = |own: &str| {
                    own == name || texts(&self.registry.entry(path)["variantsWere"][own]).any(|it| it == name)
                };
                let Some((name, entry)) = variants.into_iter().find(|(own, _)| was_called(own)) else {
                    bail!("{path} has no variant {name:?}")
                };
                let payload = match compound(entry)? {
                    Form::Unit => None,
                    Form::Newtype(only) => Some(Value::Tuple(vec![self.value(only.path, data)?])),
                    form => Some(self.of_form(path, form, data)?),
                };
                Some(Value::Variant(name.into(), payload.map(Box::new)))
            }
            _ => None,
        };
        read.ok_or_else(|| failure!("{:.60} is not a value of {path}", json.to_string()))
    }
}
