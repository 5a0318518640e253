//! Describes the game's components as Bevy's `registry.schema` does, and adds defaults, docs, ranges and former names.

use crate::values::{former_paths, is_handle};
use crate::{defaults, former_names};
use bevy_ecs::prelude::*;
use bevy_ecs::relationship::RelationshipAccessor;
use bevy_reflect::attributes::CustomAttributes;
use bevy_reflect::enums::{EnumInfo, VariantInfo};
use bevy_reflect::std_traits::ReflectDefault;
use bevy_reflect::{
    NamedField, ReflectDeserialize, ReflectSerialize, Type, TypeInfo, TypeRegistration, TypeRegistry, UnnamedField,
};
use serde_json::{Value as Json, json};
use std::any::TypeId;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// Each type's entry, by its path.
pub(crate) type Types = BTreeMap<String, Json>;

/// The components, and the types that they are made of.
pub(crate) fn describe(world: &mut World) -> Types {
    let registry = world.resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let is_component =
        |known: &&TypeRegistration| known.contains::<ReflectComponent>() && !known.contains::<ReflectResource>();
    let mut describer = Describer {
        registry: &registry,
        waiting: registry.iter().filter(is_component).map(TypeRegistration::type_id).collect(),
    };
    // A relationship is known as one only once both its sides are registered.
    registry.iter_with_data::<ReflectComponent>().for_each(|(_, component)| _ = component.register_component(world));
    let mut types = Types::new();
    while let Some(id) = describer.waiting.pop() {
        let Some(known) = registry.get(id).filter(|known| !types.contains_key(known.type_info().type_path())) else {
            continue;
        };
        let mut entry = describer.entry(known);
        let component = known.data::<ReflectComponent>().map(|component| component.register_component(world));
        if let Some(RelationshipAccessor::RelationshipTarget { .. }) =
            component.and_then(|id| world.components().get_info(id)?.relationship_accessor())
        {
            entry["componentInfo"]["relationshipKind"] = "RelationshipTarget".into();
        }
        types.insert(known.type_info().type_path().into(), entry);
    }
    types
}

/// Gives each component the path that it had in the `old` file, if it has moved to another module or crate since.
pub(crate) fn note_moves(types: &mut Types, old: &Types) {
    let is_component = |entry: &Json| entry["reflectTypes"][0] == "Component";
    let former = |entry: &Json| {
        Vec::from_iter(entry["was"].as_array().into_iter().flatten().filter_map(Json::as_str).map(String::from))
    };
    let (mut gone, mut new) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
    for (names, own, other) in [(&mut gone, old, &*types), (&mut new, &*types, old)] {
        for (path, entry) in own.iter().filter(|(path, entry)| is_component(entry) && !other.contains_key(*path)) {
            names.entry(entry["shortPath"].to_string()).or_default().push(path.clone());
        }
    }
    let present = Vec::from_iter(types.keys().cloned());
    for (path, entry) in types.iter_mut().filter(|(_, entry)| is_component(entry)) {
        let name = entry["shortPath"].to_string();
        let before = match (gone.get(&name).map(Vec::as_slice), new.get(&name).map(Vec::as_slice)) {
            (Some([from]), Some([to])) if to == path => from,
            _ => path,
        };
        let mut was = [former(entry), old.get(before).map(former).unwrap_or_default(), vec![before.clone()]].concat();
        was.retain(|path| present.binary_search(path).is_err());
        was.sort();
        was.dedup();
        put(entry, "was", was);
    }
}

/// Sets a member, unless the value is empty.
fn put(entry: &mut Json, name: &str, value: impl Into<Json>) {
    let value = value.into();
    if ![Json::Null, json!(""), json!([])].contains(&value) {
        entry[name] = value;
    } else if let Some(members) = entry.as_object_mut() {
        members.remove(name);
    }
}

/// The first paragraph of a doc comment, on one line.
fn summary(docs: Option<&str>) -> String {
    Vec::from_iter(docs.unwrap_or_default().trim().lines().map(str::trim).take_while(|line| !line.is_empty())).join(" ")
}

fn range(attributes: &CustomAttributes) -> Option<Json> {
    macro_rules! of_any {
        ($($number:ty),*) => {
            None$(.or_else(|| attributes.get::<RangeInclusive<$number>>().map(|range| json!([range.start(), range.end()]))))*
        };
    }
    of_any!(f32, f64, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize)
}

struct Describer<'a> {
    registry: &'a TypeRegistry,
    /// The types that have been referred to, and may still need an entry.
    waiting: Vec<TypeId>,
}

impl Describer<'_> {
    fn reference(&mut self, ty: &Type) -> Json {
        self.waiting.push(ty.id());
        json!({ "type": { "$ref": format!("#/$defs/{}", ty.path()) } })
    }

    fn field(&mut self, ty: &Type, docs: Option<&str>, attributes: &CustomAttributes) -> Json {
        let mut field = self.reference(ty);
        put(&mut field, "doc", summary(docs));
        put(&mut field, "range", range(attributes));
        put(&mut field, "was", Vec::from_iter(former_names(attributes)));
        field
    }

    fn named(&mut self, fields: &[NamedField]) -> Json {
        let mut properties = json!({});
        for (index, field) in fields.iter().enumerate() {
            properties[field.name()] = self.field(field.ty(), field.docs(), field.custom_attributes());
            properties[field.name()]["index"] = index.into();
        }
        let required =
            fields.iter().filter(|field| !field.type_path().starts_with("core::option::Option<")).map(NamedField::name);
        json!({ "kind": "Struct", "type": "object", "properties": properties, "required": Json::from_iter(required) })
    }

    fn unnamed(&mut self, kind: &str, fields: &[UnnamedField]) -> Json {
        let items =
            Json::from_iter(fields.iter().map(|field| self.field(field.ty(), field.docs(), field.custom_attributes())));
        json!({ "kind": kind, "type": "array", "prefixItems": items, "items": false })
    }

    fn variants(&mut self, info: &EnumInfo) -> Json {
        let is_plain = info.iter().all(|variant| matches!(variant, VariantInfo::Unit(_)));
        let mut entry = json!({ "kind": "Enum", "type": if is_plain { "string" } else { "object" } });
        let mut described = Vec::new();
        for variant in info.iter() {
            let mut own = match variant {
                VariantInfo::Unit(_) => json!({}),
                VariantInfo::Tuple(own) => self.unnamed("Tuple", own.iter().as_slice()),
                VariantInfo::Struct(own) => self.named(own.iter().as_slice()),
            };
            (own["shortPath"], own["typePath"]) = (variant.name().into(), info.variant_path(variant.name()).into());
            described.push(if is_plain { variant.name().into() } else { own });
            if former_names(variant.custom_attributes()).next().is_some() {
                entry["variantsWere"][variant.name()] = Json::from_iter(former_names(variant.custom_attributes()));
            }
        }
        entry["oneOf"] = described.into();
        entry
    }

    fn entry(&mut self, known: &TypeRegistration) -> Json {
        let info = known.type_info();
        let mut entry = match info {
            _ if is_handle(info) => json!({ "kind": "Value", "type": "object" }),
            TypeInfo::Struct(own) => self.named(own.iter().as_slice()),
            TypeInfo::TupleStruct(own) => self.unnamed("TupleStruct", own.iter().as_slice()),
            TypeInfo::Tuple(own) => self.unnamed("Tuple", own.iter().as_slice()),
            TypeInfo::List(own) => json!({ "kind": "List", "type": "array", "items": self.reference(&own.item_ty()) }),
            TypeInfo::Array(own) => {
                json!({ "kind": "Array", "type": "array", "items": self.reference(&own.item_ty()) })
            }
            TypeInfo::Set(own) => json!({ "kind": "Set", "type": "set", "items": self.reference(&own.value_ty()) }),
            TypeInfo::Map(own) => {
                json!({ "kind": "Map", "type": "object", "keyType": self.reference(&own.key_ty()), "valueType": self.reference(&own.value_ty()) })
            }
            TypeInfo::Enum(own) => self.variants(own),
            TypeInfo::Opaque(_) => json!({ "kind": "Value", "type": "object" }),
        };
        let reflected = [
            ("Component", known.contains::<ReflectComponent>()),
            ("Resource", known.contains::<ReflectResource>()),
            ("Default", known.contains::<ReflectDefault>()),
            ("Serialize", known.contains::<ReflectSerialize>()),
            ("Deserialize", known.contains::<ReflectDeserialize>()),
        ];
        put(
            &mut entry,
            "reflectTypes",
            Json::from_iter(reflected.into_iter().filter(|(_, has)| *has).map(|(name, _)| name)),
        );
        put(&mut entry, "shortPath", info.ty().short_path());
        put(&mut entry, "typePath", info.type_path());
        put(&mut entry, "modulePath", info.ty().module_path());
        put(&mut entry, "crateName", info.ty().crate_name());
        put(&mut entry, "doc", summary(info.docs()));
        put(&mut entry, "default", defaults::of(known, self.registry));
        put(&mut entry, "was", former_paths(info));
        entry
    }
}
