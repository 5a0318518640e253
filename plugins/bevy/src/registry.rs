//! The types of a game as Bevy's `registry.schema` describes them, and the form that each has in JSON.

use mortise_sdk::Type;
use mortise_sdk::prelude::*;
use serde_json::{Map, Value as Json};
use std::path::Path;

const MOST_MEBIBYTES: u64 = 64;

pub struct Registry(pub Map<String, Json>);

/// A field of a struct, or an item of a tuple.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub name: &'a str,
    pub path: &'a str,
    /// It may have a `doc`, a `range` and former names.
    pub entry: &'a Json,
}

/// What a type is, one level deep. Other types are named by their paths.
pub enum Form<'a> {
    /// A number, a text or a truth value, which is the same in both worlds.
    Plain(Type),
    /// A list of so many numbers. With it comes its default.
    Numbers(Type, Vec<f64>),
    /// It has the name of its colour space, unless it is Bevy's `Color`, which can be in any.
    Color(Option<&'a str>),
    /// It is edited in seconds.
    Duration,
    Entity,
    /// It has the path of the asset's type.
    Handle(&'a str),
    Option(&'a str),
    List(&'a str),
    Map(&'a str, &'a str),
    /// A tuple struct with one field is written as that field.
    Newtype(Member<'a>),
    Tuple(Vec<Member<'a>>),
    Struct(Vec<Member<'a>>),
    Enum(Vec<(&'a str, &'a Json)>),
    /// A variant with no data.
    Unit,
}

fn referred(entry: &Json) -> Result<&str> {
    entry["type"]["$ref"]
        .as_str()
        .and_then(|it| it.strip_prefix("#/$defs/"))
        .ok_or_else(|| failure!("a field of it has no type"))
}

pub fn texts(list: &Json) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Json::as_str)
}

fn plain(path: &str) -> Option<Type> {
    let whole = |name: &str| {
        let bits = match name.get(1..)? {
            "size" | "128" => 64,
            bits @ ("8" | "16" | "32" | "64") => bits.parse().ok()?,
            _ => return None,
        };
        name.starts_with(['i', 'u']).then_some(Type::Int { bits, signed: name.starts_with('i') })
    };
    match path {
        "bool" => Some(Type::Bool),
        "f32" => Some(Type::F32),
        "f64" => Some(Type::F64),
        "char"
        | "alloc::string::String"
        | "alloc::borrow::Cow<str>"
        | "std::path::PathBuf"
        | "smol_str::SmolStr"
        | "uuid::Uuid" => Some(Type::Text),
        "bevy_ecs::name::Name" => Some(Type::Text),
        _ => whole(&path.strip_prefix("core::num::NonZero").map_or(path.into(), str::to_lowercase)),
    }
}

/// The schema lists these as structs, but they are written as lists.
fn numbers(name: &str) -> Option<Form<'static>> {
    let identity = |side: usize, count: usize| {
        Vec::from_iter((0..count).map(|at| f64::from(at % (side + 1) == 0 && at < side * side)))
    };
    let (item, name) = match name.split_at_checked(1)? {
        ("D", rest) => (Type::F64, rest),
        ("B", rest) => (Type::Bool, rest),
        ("I" | "U", _) => {
            let (prefix, rest) = name.split_at(name.find("Vec")?);
            (plain(&if prefix.len() == 1 { format!("{prefix}32") } else { prefix.into() }.to_lowercase())?, rest)
        }
        _ => (Type::F32, name),
    };
    let default = match name.trim_end_matches('A') {
        "Vec2" => vec![0.0; 2],
        "Vec3" => vec![0.0; 3],
        "Vec4" => vec![0.0; 4],
        "Quat" => vec![0.0, 0.0, 0.0, 1.0],
        "Mat2" => identity(2, 4),
        "Mat3" => identity(3, 9),
        "Mat4" => identity(4, 16),
        "Affine2" => identity(2, 6),
        "Affine3" => identity(3, 12),
        _ => return None,
    };
    let ty = if item == Type::F32 && default.len() <= 4 {
        Type::Vector(default.len() as u8)
    } else {
        Type::Tuple(vec![item; default.len()])
    };
    Some(Form::Numbers(ty, default))
}

/// The form of a struct, a tuple or a variant's data.
pub fn compound(entry: &Json) -> Result<Form<'_>> {
    let member = |name, entry| Ok(Member { name, path: referred(entry)?, entry });
    Ok(match entry["kind"].as_str() {
        Some("Struct") => {
            let fields = entry["properties"].as_object().into_iter().flatten().map(|(name, entry)| member(name, entry));
            let mut fields = fields.collect::<Result<Vec<_>>>()?;
            // Bevy's own dump keeps the order of only those fields that are not options.
            let listed =
                |field: &Member| texts(&entry["required"]).position(|name| name == field.name).unwrap_or(usize::MAX);
            fields.sort_by_key(|field| (field.entry["index"].as_u64(), listed(field)));
            Form::Struct(fields)
        }
        Some(_) => match entry["prefixItems"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|item| member("", item))
            .collect::<Result<Vec<_>>>()?
        {
            // A tuple of one is still a list, but a variant of one is not.
            only if only.len() == 1 && !entry["typePath"].as_str().is_some_and(|path| path.starts_with('(')) => {
                Form::Newtype(only[0])
            }
            items => Form::Tuple(items),
        },
        None => Form::Unit,
    })
}

impl Registry {
    pub fn read(file: &Path) -> Result<Self> {
        if file.metadata()?.len() > MOST_MEBIBYTES << 20 {
            bail!("it is larger than {MOST_MEBIBYTES} MiB");
        }
        let mut types: Map<String, Json> = serde_json::from_str(&encoding_rs::UTF_8.decode(&std::fs::read(file)?).0)?;
        // This is the whole answer to a remote call.
        if let Some(Json::Object(result)) = types.remove("result") {
            types = result;
        }
        match types.iter().find(|(_, entry)| !entry["kind"].is_string()) {
            Some((path, _)) => bail!("{path:?} has no \"kind\", so this is not what Bevy's registry.schema gives"),
            None => Ok(Self(types)),
        }
    }

    pub fn entry(&self, path: &str) -> &Json {
        self.0.get(path).unwrap_or(&Json::Null)
    }

    pub fn reflects(&self, path: &str, name: &str) -> bool {
        texts(&self.entry(path)["reflectTypes"]).any(|own| own == name)
    }

    pub fn form<'a>(&'a self, path: &'a str) -> Result<Form<'a>> {
        let inside = |start: &str| path.strip_prefix(start)?.strip_suffix('>');
        let entry = self.entry(path);
        Ok(match (path, entry["kind"].as_str()) {
            _ if let Some(ty) = plain(path) => Form::Plain(ty),
            _ if let Some(form) = path.strip_prefix("glam::").and_then(numbers) => form,
            _ if let Some(asset) = inside("bevy_asset::handle::Handle<") => Form::Handle(asset),
            _ if let Some(filled) = inside("core::option::Option<") => Form::Option(filled),
            ("bevy_color::color::Color", _) => Form::Color(None),
            ("bevy_color::srgba::Srgba" | "bevy_color::linear_rgba::LinearRgba", _) => {
                Form::Color(path.rsplit(':').next())
            }
            ("core::time::Duration" | "bevy_utils::Duration", _) => Form::Duration,
            ("bevy_ecs::entity::Entity", _) => Form::Entity,
            (_, Some("Struct" | "Tuple" | "TupleStruct")) => compound(entry)?,
            (_, Some("List" | "Set")) => Form::List(referred(&entry["items"])?),
            (_, Some("Array")) => {
                let length = path
                    .trim_end_matches(']')
                    .rsplit("; ")
                    .next()
                    .and_then(|it| it.parse().ok())
                    .filter(|length| *length <= 1024);
                let item = Member { name: "", path: referred(&entry["items"])?, entry: &Json::Null };
                Form::Tuple(vec![item; length.ok_or_else(|| failure!("{path} has more than 1024 items"))?])
            }
            (_, Some("Map")) => Form::Map(referred(&entry["keyType"])?, referred(&entry["valueType"])?),
            (_, Some("Enum")) => {
                let named = |variant: &'a Json| Some((variant.as_str().or(variant["shortPath"].as_str())?, variant));
                Form::Enum(entry["oneOf"].as_array().into_iter().flatten().filter_map(named).collect())
            }
            (_, Some(_)) => bail!("{path} is opaque to Bevy's reflection"),
            (_, None) => bail!("{path} is not in the file"),
        })
    }
}
