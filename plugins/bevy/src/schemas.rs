//! Describes a game's types as Mortise's, with their defaults, docs, ranges and former names.

use crate::handles;
use crate::reading::Reader;
use crate::registry::{Form, Member, Registry, compound, texts};
use mortise_sdk::prelude::*;
use mortise_sdk::{EnumType, Field, Hints, RecursiveType, StructType, Type, Variant};
use serde_json::Value as Json;

/// A few types that each hold the next one twice would make a schema that fills the memory.
const MOST_PARTS: usize = 20_000;
const DEEPEST: usize = 32;

/// How a component that is not a struct becomes one: its fields' names, in order.
pub fn field_names(form: &Form) -> Option<Vec<String>> {
    match form {
        Form::Struct(_) => None,
        Form::Tuple(items) => Some((0..items.len()).map(|index| format!("item_{index}")).collect()),
        _ => Some(vec!["value".into()]),
    }
}

pub struct Schemas<'a> {
    registry: &'a Registry,
    /// The types that are being described, from the outermost inward.
    open: Vec<&'a str>,
    parts: usize,
}

impl<'a> Schemas<'a> {
    pub fn of_component(registry: &'a Registry, path: &'a str) -> Result<StructType> {
        let (mut schemas, form) = (Self { registry, open: Vec::new(), parts: 0 }, registry.form(path)?);
        let (whole, Some(names)) = (schemas.ty(path)?, field_names(&form)) else {
            let Type::Struct(ty) = schemas.ty(path)? else { bail!("it is not a struct") };
            return Ok(ty);
        };
        let default = schemas.default_of(path, &whole);
        let (members, defaults) = match form {
            Form::Tuple(items) => (items, default.items().unwrap_or_default().to_vec()),
            Form::Newtype(only) => (vec![only], vec![default]),
            _ => (vec![Member { name: "", path, entry: &Json::Null }], vec![default]),
        };
        let field = |((member, default), name): ((Member<'a>, Value), String)| {
            Ok(Field { name, default, ..schemas.field(member)? })
        };
        Ok(StructType {
            name: path.into(),
            fields: members.into_iter().zip(defaults).zip(names).map(field).collect::<Result<_>>()?,
        })
    }

    /// The game's own default, if the file has that.
    fn given_default(&self, path: &str) -> Option<Value> {
        Reader::plain(self.registry).value(path, self.registry.entry(path).get("default")?).ok()
    }

    fn default_of(&self, path: &str, ty: &Type) -> Value {
        let made_up = || match self.registry.form(path) {
            Ok(Form::Numbers(_, numbers)) if numbers.contains(&1.0) => {
                Value::Tuple(numbers.into_iter().map(Value::F64).collect())
            }
            _ if path.starts_with("core::num::NonZero") => Value::Int(1),
            _ if path == "char" => "a".to_owned().to_value(),
            _ => ty.default_value(),
        };
        self.given_default(path).filter(|_| !path.starts_with("glam::")).unwrap_or_else(made_up)
    }

    fn field(&mut self, Member { name, path, entry }: Member<'a>) -> Result<Field> {
        let ty = self.ty(path).map_err(|error| if name.is_empty() { error } else { error.within(name) })?;
        let hints = Hints {
            doc: entry["doc"].as_str().unwrap_or_default().into(),
            was: texts(&entry["was"]).map(String::from).collect(),
            range: entry["range"][0].as_f64().zip(entry["range"][1].as_f64()).filter(|(least, most)| least < most),
            unit: if path.contains("::Duration") { "s" } else { "" }.into(),
            asset: path.split_once("::Handle<").map_or("", |(_, asset)| handles::kind(asset)).into(),
            ..Hints::default()
        };
        Ok(Field { name: name.into(), default: self.default_of(path, &ty), ty, hints })
    }

    fn ty(&mut self, path: &'a str) -> Result<Type> {
        self.parts += 1;
        if self.parts > MOST_PARTS || self.open.len() > DEEPEST {
            bail!("it has more than {MOST_PARTS} parts, or they are nested more than {DEEPEST} deep");
        }
        let form = self.registry.form(path)?;
        if self.open.contains(&path) && matches!(form, Form::Struct(_) | Form::Enum(_) | Form::Newtype(_)) {
            return Ok(Type::Recursive(RecursiveType { name: path.into(), ..RecursiveType::default() }));
        }
        self.open.push(path);
        let ty = self.of_form(path, form);
        self.open.pop();
        Ok(ty?.containing_itself(path))
    }

    fn of_form(&mut self, path: &'a str, form: Form<'a>) -> Result<Type> {
        Ok(match form {
            Form::Plain(ty) | Form::Numbers(ty, _) => ty,
            Form::Color(_) => Type::Color,
            Form::Duration => Type::F64,
            Form::Entity => Type::Entity,
            Form::Handle(_) => Type::Asset,
            Form::Option(filled) => Type::Option(self.ty(filled)?.into()),
            Form::List(item) => Type::List(self.ty(item)?.into()),
            Form::Map(key, item) => match self.ty(key)? {
                Type::Enum(ty) if ty.variants.iter().any(|it| it.payload.is_some()) => {
                    bail!("JSON has no keys of the type {key}")
                }
                key @ (Type::Text | Type::Int { .. } | Type::Bool | Type::Enum(_) | Type::Entity) => {
                    Type::Map(key.into(), self.ty(item)?.into())
                }
                _ => bail!("JSON has no keys of the type {key}"),
            },
            Form::Newtype(only) => self.ty(only.path)?,
            Form::Tuple(items) => Type::Tuple(items.iter().map(|item| self.ty(item.path)).collect::<Result<_>>()?),
            Form::Unit => Type::Tuple(Vec::new()),
            Form::Struct(members) => {
                let (mut fields, given) = (
                    members.into_iter().map(|it| self.field(it)).collect::<Result<Vec<_>>>()?,
                    self.given_default(path),
                );
                for field in &mut fields {
                    given
                        .iter()
                        .filter_map(|it| it.field(&field.name))
                        .for_each(|default| field.default = default.clone());
                }
                Type::Struct(StructType { name: path.into(), fields })
            }
            Form::Enum(variants) => {
                let variants = variants
                    .into_iter()
                    .map(|(name, entry)| self.variant(path, name, entry))
                    .collect::<Result<Vec<_>>>()?;
                let simplest =
                    variants.iter().find(|it| it.payload.is_none()).or(variants.first()).map(Variant::default_value);
                let default =
                    self.given_default(path).or(simplest).ok_or_else(|| failure!("{path} has no variants"))?;
                Type::Enum(EnumType { name: path.into(), variants, default })
            }
        })
    }

    fn variant(&mut self, owner: &str, name: &str, entry: &'a Json) -> Result<Variant> {
        let payload = match compound(entry)? {
            Form::Unit => None,
            Form::Newtype(only) => Some(Type::Tuple(vec![self.ty(only.path)?])),
            form => Some(
                self.of_form(entry["typePath"].as_str().unwrap_or_default(), form)
                    .map_err(|error| error.within(name))?,
            ),
        };
        let was = texts(&self.registry.entry(owner)["variantsWere"][name]).map(String::from).collect();
        Ok(Variant { name: name.into(), was, payload })
    }
}
