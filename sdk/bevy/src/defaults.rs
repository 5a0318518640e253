//! Writes a type's default value as JSON, in the form that `values` reads.

use crate::values::{is_handle, is_option, uses_serde};
use bevy_ecs::prelude::*;
use bevy_reflect::enums::VariantType;
use bevy_reflect::std_traits::ReflectDefault;
use bevy_reflect::{PartialReflect, ReflectRef, ReflectSerialize, TypeRegistration, TypeRegistry};
use serde_json::{Value as Json, json};

/// A default that differs each time, such as a random id, is left out.
pub(crate) fn of(known: &TypeRegistration, registry: &TypeRegistry) -> Option<Json> {
    let make = || written(known.data::<ReflectDefault>()?.default().as_partial_reflect(), registry);
    make().filter(|first| Some(first) == make().as_ref())
}

fn written(value: &dyn PartialReflect, registry: &TypeRegistry) -> Option<Json> {
    let info = value.get_represented_type_info()?;
    let inner = |value: &dyn PartialReflect| written(value, registry);
    let list = |items: Vec<&dyn PartialReflect>| items.into_iter().map(inner).collect::<Option<Json>>();
    let unnamed = |items: Vec<&dyn PartialReflect>| if let [only] = items[..] { inner(only) } else { list(items) };
    let named = |fields: Vec<(&str, &dyn PartialReflect)>| {
        Json::from_iter(fields.into_iter().filter_map(|(name, value)| Some((name, inner(value)?))))
    };
    match value.reflect_ref() {
        _ if let Some(entity) = value.try_downcast_ref::<Entity>() => Some(entity.to_bits().into()),
        _ if let Some(name) = value.try_downcast_ref::<Name>() => Some(name.as_str().into()),
        // Neither JSON nor the editor has infinite numbers.
        _ if let Some(number) = value.try_downcast_ref::<f32>() => {
            number.clamp(f32::MIN, f32::MAX).to_string().parse::<f64>().ok().map(Json::from)
        }
        _ if let Some(number) = value.try_downcast_ref::<f64>() => Some(number.clamp(f64::MIN, f64::MAX).into()),
        _ if is_handle(info) => Some(json!({ "Uuid": bevy_asset::AssetId::<()>::DEFAULT_UUID.to_string() })),
        _ if uses_serde(info) => {
            let serializable =
                registry.get_type_data::<ReflectSerialize>(info.type_id())?.get_serializable(value.try_as_reflect()?);
            // By way of its digits, so that 0.1 stays 0.1.
            serde_json::from_str(&serde_json::to_string(&*serializable).ok()?).ok()
        }
        ReflectRef::Struct(own) => {
            Some(named((0..own.field_len()).filter_map(|index| own.name_at(index).zip(own.field_at(index))).collect()))
        }
        ReflectRef::TupleStruct(own) => unnamed(own.iter_fields().collect()),
        ReflectRef::Tuple(own) => list(own.iter_fields().collect()),
        ReflectRef::List(own) => list(own.iter().collect()),
        ReflectRef::Array(own) => list(own.iter().collect()),
        ReflectRef::Set(own) => {
            let mut items = own.iter().map(inner).collect::<Option<Vec<Json>>>()?;
            items.sort_by_key(Json::to_string);
            Some(items.into())
        }
        ReflectRef::Map(own) => {
            let text = |key: Json| key.as_str().map_or(key.to_string(), String::from);
            let mut entries =
                own.iter().map(|(key, item)| Some((text(inner(key)?), inner(item)?))).collect::<Option<Vec<_>>>()?;
            entries.sort_by(|one, other| one.0.cmp(&other.0));
            Some(Json::from_iter(entries))
        }
        ReflectRef::Enum(own) if is_option(info) => own.field_at(0).map_or(Some(Json::Null), inner),
        ReflectRef::Enum(own) => Some(match own.variant_type() {
            VariantType::Unit => own.variant_name().into(),
            VariantType::Tuple => {
                json!({ own.variant_name(): unnamed(own.iter_fields().map(|field| field.value()).collect())? })
            }
            VariantType::Struct => {
                json!({ own.variant_name(): named(own.iter_fields().filter_map(|field| Some((field.name()?, field.value()))).collect()) })
            }
        }),
        _ => None,
    }
}
