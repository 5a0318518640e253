//! Makes a reflected value from a level's JSON, with its entities and handles resolved.
//!
//! It goes by a type's fields, as the editor does. Bevy's own deserializer prefers the type's serde form, which the editor
//! cannot know, and its errors do not name the field.

use crate::former_names;
use bevy_asset::{AssetServer, UntypedHandle};
use bevy_ecs::prelude::*;
use bevy_reflect::array::DynamicArray;
use bevy_reflect::enums::{DynamicEnum, DynamicVariant, EnumInfo, VariantInfo};
use bevy_reflect::list::DynamicList;
use bevy_reflect::map::{DynamicMap, Map};
use bevy_reflect::set::{DynamicSet, Set};
use bevy_reflect::std_traits::ReflectDefault;
use bevy_reflect::structs::DynamicStruct;
use bevy_reflect::tuple::DynamicTuple;
use bevy_reflect::tuple_struct::DynamicTupleStruct;
use bevy_reflect::{
    NamedField, PartialReflect, ReflectDeserialize, ReflectFromReflect, TypeInfo, TypeRegistry, UnnamedField,
};
use serde_json::Value as Json;
use std::collections::HashMap;

/// The editor writes a reference to a node as an entity of this generation, whose low bits are the node's index plus one.
const NODE_GENERATION: u64 = 0x1F_0000;
/// The editor writes a handle as a UUID that begins so, and ends with an index into the node's list of assets.
const HANDLE_START: &str = "6d6f7274-6973-4000-8000-";

type Reflected = Box<dyn PartialReflect>;

pub(crate) struct Misfit {
    pub field: String,
    pub cause: String,
}

pub(crate) struct Reader<'a> {
    pub registry: &'a TypeRegistry,
    pub server: &'a AssetServer,
    /// The entity of each node that is referred to.
    pub nodes: &'a HashMap<u64, Entity>,
    pub assets: &'a Json,
    /// The way from the component to the value that is being read.
    pub place: String,
    /// The values for which the type has no field. The rest of their component is still used.
    pub unused: Vec<Misfit>,
}

pub(crate) fn is_option(info: &TypeInfo) -> bool {
    info.type_path().starts_with("core::option::Option<")
}

pub(crate) fn is_handle(info: &TypeInfo) -> bool {
    info.type_path().starts_with("bevy_asset::handle::Handle<")
}

/// Whether its JSON is what serde makes of it. A vector is a struct to reflection, but a list in JSON.
pub(crate) fn uses_serde(info: &TypeInfo) -> bool {
    matches!(info, TypeInfo::Opaque(_)) || info.type_path().starts_with("glam::")
}

/// The paths that a type says it had. A name with no module was in the type's present one.
pub(crate) fn former_paths(info: &TypeInfo) -> Vec<String> {
    let attributes = match info {
        TypeInfo::Struct(info) => info.custom_attributes(),
        TypeInfo::TupleStruct(info) => info.custom_attributes(),
        TypeInfo::Enum(info) => info.custom_attributes(),
        _ => return Vec::new(),
    };
    let module = info.ty().module_path().unwrap_or_default();
    former_names(attributes)
        .map(|name| if name.contains("::") { name.into() } else { format!("{module}::{name}") })
        .collect()
}

impl Reader<'_> {
    pub fn misfit(&self, cause: impl ToString) -> Misfit {
        Misfit { field: self.place.clone(), cause: cause.to_string() }
    }

    fn needs(&self, what: impl std::fmt::Display, json: &Json) -> Misfit {
        self.misfit(format_args!("it needs {what}, but the level has {:.60}", json.to_string()))
    }

    /// Does `work` one step further inside the component.
    fn at<T>(&mut self, step: &str, work: impl FnOnce(&mut Self) -> T) -> T {
        let length = self.place.len();
        self.place.push_str(step);
        let outcome = work(self);
        self.place.truncate(length);
        outcome
    }

    fn inner(&mut self, step: &str, info: Option<&'static TypeInfo>, json: &Json) -> Result<Reflected, Misfit> {
        self.at(step, |this| this.value(info.ok_or_else(|| this.misfit("its type is known only at run time"))?, json))
    }

    pub fn value(&mut self, info: &'static TypeInfo, json: &Json) -> Result<Reflected, Misfit> {
        let name = info.ty().short_path();
        Ok(match (info, json) {
            _ if info.is::<Entity>() => Box::new(self.entity(json)?),
            (_, Json::String(text)) if info.is::<Name>() => Box::new(Name::new(text.clone())),
            _ if uses_serde(info) => {
                let reading = self.registry.get_type_data::<ReflectDeserialize>(info.type_id());
                let reading =
                    reading.ok_or_else(|| self.misfit(format_args!("{name} needs #[reflect(Deserialize)]")))?;
                reading
                    .deserialize(json)
                    .map_err(|_| self.needs(format_args!("a value of {name}"), json))?
                    .into_partial_reflect()
            }
            (TypeInfo::Enum(_), _)
                if is_handle(info) && json["Uuid"].as_str().is_some_and(|it| it.starts_with(HANDLE_START)) =>
            {
                self.handle(info, json)?
            }
            (TypeInfo::Enum(_), Json::Null) if is_option(info) => Box::new(DynamicEnum::new("None", ())),
            (TypeInfo::Enum(own), _) if is_option(info) => self.variant(own, "Some", json)?,
            (TypeInfo::Enum(own), Json::String(variant)) => self.variant(own, variant, &Json::Null)?,
            (TypeInfo::Enum(own), Json::Object(only)) if let Some((variant, data)) = only.iter().next() => {
                self.variant(own, variant, data)?
            }
            (TypeInfo::Struct(own), Json::Object(_) | Json::Null) => {
                let has_default = self.registry.get_type_data::<ReflectDefault>(info.type_id()).is_some();
                Box::new(self.fields(own.iter().as_slice(), json, has_default)?)
            }
            (TypeInfo::TupleStruct(own), _) => {
                Box::new(DynamicTupleStruct::from(self.unnamed(own.iter().as_slice(), json)?))
            }
            (TypeInfo::Tuple(own), _) => {
                Box::new(DynamicTuple::from_iter(self.items(own.iter().map(UnnamedField::type_info).collect(), json)?))
            }
            (TypeInfo::Array(own), _) => {
                Box::new(DynamicArray::from_iter(self.items(vec![own.item_info(); own.capacity()], json)?))
            }
            (TypeInfo::List(own), Json::Array(items)) => {
                Box::new(DynamicList::from_iter(self.items(vec![own.item_info(); items.len()], json)?))
            }
            (TypeInfo::Set(own), Json::Array(items)) => {
                let (mut set, item_info) = (DynamicSet::default(), self.registry.get_type_info(own.value_ty().id()));
                for (index, item) in items.iter().enumerate() {
                    set.insert_boxed(self.key(&format!("[{index}]"), item_info, item)?);
                }
                Box::new(set)
            }
            (TypeInfo::Map(own), Json::Object(entries)) => {
                let mut map = DynamicMap::default();
                for (key, item) in entries {
                    let (step, unquoted) = (format!("[{key:?}]"), serde_json::from_str(key).unwrap_or_default());
                    // JSON quotes every key, even a number.
                    let key = self
                        .key(&step, own.key_info(), &key.as_str().into())
                        .or_else(|misfit| self.key(&step, own.key_info(), &unquoted).map_err(|_| misfit))?;
                    map.insert_boxed(key, self.inner(&step, own.value_info(), item)?);
                }
                Box::new(map)
            }
            _ => return Err(self.needs(format_args!("a value of {name}"), json)),
        })
    }

    fn entity(&self, json: &Json) -> Result<Entity, Misfit> {
        match json.as_u64() {
            Some(bits) if bits == Entity::PLACEHOLDER.to_bits() => Ok(Entity::PLACEHOLDER),
            Some(bits)
                if bits >> 32 == NODE_GENERATION
                    && let Some(entity) = self.nodes.get(&u64::from((bits as u32).wrapping_sub(1))) =>
            {
                Ok(*entity)
            }
            _ => Err(self.needs("an entity of this level", json)),
        }
    }

    fn handle(&self, info: &TypeInfo, json: &Json) -> Result<Reflected, Misfit> {
        let index =
            json["Uuid"].as_str().and_then(|uuid| usize::from_str_radix(uuid.strip_prefix(HANDLE_START)?, 16).ok());
        let asset = &self.assets[index.unwrap_or(usize::MAX)];
        let path = asset["path"].as_str().ok_or_else(|| {
            self.misfit(format_args!("Bevy cannot load {}; `mortise check` says why", asset["source"]))
        })?;
        let kind = info.generics().first().ok_or_else(|| self.needs("a handle", json))?;
        match self.server.load_builder().load_erased(kind.type_id(), path.to_owned()) {
            UntypedHandle::Strong(strong) => {
                Ok(Box::new(DynamicEnum::new("Strong", DynamicTuple::from_iter([Box::new(strong) as Reflected]))))
            }
            UntypedHandle::Uuid { .. } => Err(self.misfit(format_args!("Bevy refuses the path {path:?}"))),
        }
    }

    /// A key of a map or an item of a set, which Bevy must be able to hash.
    fn key(&mut self, step: &str, info: Option<&'static TypeInfo>, json: &Json) -> Result<Reflected, Misfit> {
        let key = self.inner(step, info, json)?;
        let convert = info.and_then(|info| self.registry.get_type_data::<ReflectFromReflect>(info.type_id()));
        let concrete =
            convert.and_then(|convert| convert.from_reflect(&*key)).map(PartialReflect::into_partial_reflect);
        let hashed = [key].into_iter().chain(concrete).find(|key| key.reflect_hash().is_some());
        hashed.ok_or_else(|| self.misfit("the type of its keys needs #[reflect(Hash)]"))
    }

    fn items(&mut self, infos: Vec<Option<&'static TypeInfo>>, json: &Json) -> Result<Vec<Reflected>, Misfit> {
        let items = json.as_array().filter(|items| items.len() == infos.len());
        let items = items.ok_or_else(|| self.needs(format_args!("a list of {} items", infos.len()), json))?;
        infos
            .into_iter()
            .zip(items)
            .enumerate()
            .map(|(index, (info, item))| self.inner(&format!("[{index}]"), info, item))
            .collect()
    }

    /// The fields of a tuple struct or a variant. A single one stands for the whole.
    fn unnamed(&mut self, fields: &[UnnamedField], json: &Json) -> Result<DynamicTuple, Misfit> {
        Ok(DynamicTuple::from_iter(match fields {
            [only] => vec![self.inner("", only.type_info(), json)?],
            _ => self.items(fields.iter().map(UnnamedField::type_info).collect(), json)?,
        }))
    }

    /// A field that the level lacks gets the struct's default, or else that of its own type.
    fn fields(&mut self, fields: &[NamedField], json: &Json, has_default: bool) -> Result<DynamicStruct, Misfit> {
        let (mut made, mut used) = (DynamicStruct::default(), Vec::new());
        for field in fields {
            let step = format!(".{}", field.name());
            let given = [field.name()]
                .into_iter()
                .chain(former_names(field.custom_attributes()))
                .find(|name| json.get(name).is_some());
            let value = match (given, self.registry.get_type_data::<ReflectDefault>(field.type_id())) {
                (Some(name), _) => self.inner(&step, field.type_info(), &json[name])?,
                (None, _) if has_default => continue,
                (None, Some(own)) => own.default().into_partial_reflect(),
                (None, None) if field.type_info().is_some_and(is_option) => Box::new(DynamicEnum::new("None", ())),
                (None, None) => {
                    return Err(
                        self.at(&step, |this| this.misfit("the level has no value for it, and it has no default"))
                    );
                }
            };
            used.extend(given);
            made.insert_boxed(field.name(), value);
        }
        for name in json
            .as_object()
            .into_iter()
            .flat_map(|members| members.keys())
            .filter(|name| !used.contains(&name.as_str()))
        {
            let misfit = self.at(&format!(".{name}"), |this| this.misfit("the type has no such field any more"));
            self.unused.push(misfit);
        }
        Ok(made)
    }

    fn variant(&mut self, info: &EnumInfo, name: &str, data: &Json) -> Result<Reflected, Misfit> {
        let variant = info
            .variant(name)
            .or_else(|| info.iter().find(|own| former_names(own.custom_attributes()).any(|was| was == name)));
        let variant =
            variant.ok_or_else(|| self.misfit(format_args!("{} has no variant {name:?}", info.ty().short_path())))?;
        let data = match variant {
            VariantInfo::Unit(_) => DynamicVariant::Unit,
            VariantInfo::Tuple(own) => self.unnamed(own.iter().as_slice(), data)?.into(),
            VariantInfo::Struct(own) => self.fields(own.iter().as_slice(), data, false)?.into(),
        };
        Ok(Box::new(DynamicEnum::new(variant.name(), data)))
    }
}
