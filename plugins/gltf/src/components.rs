//! Components as plain JSON in a node's `extras`, and the reader of those.

use mortise_sdk::assets::extras::{NodeExtras, READ, ReadExtras};
use mortise_sdk::prelude::*;
use mortise_sdk::{Type, type_name};
use serde_json::Value as Json;

/// The member of `extras` that has the components by their stored names.
pub const COMPONENTS: &str = "mortise";
/// The member that says what is switched off, and what plain JSON cannot tell apart.
pub const NOTES: &str = "mortiseNotes";
pub const NODE: &str = "$node";
pub const ASSET: &str = "$asset";
/// The way to an asset's file from the glTF file.
pub const URI: &str = "$uri";

/// With no note and no schema, such a list is taken for a vector or a colour.
pub fn looks_like_vector(items: &[Json]) -> bool {
    (2..=4).contains(&items.len()) && items.iter().all(Json::is_f64)
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}

struct Reader<'a> {
    entities: &'a [Entity],
    /// By their places, the values that are a `map`, a `variant` or a `list`.
    forms: &'a Json,
}

impl Reader<'_> {
    /// The schema only settles what the JSON leaves open. The editor fits the result to it.
    fn value(&self, json: &Json, ty: &Type, place: &str) -> Value {
        let (ty, form) = (&*ty.unfolded(), self.forms[place].as_str().unwrap_or_default());
        let inner = |json: &Json, ty: Option<&Type>, step: &dyn std::fmt::Display| {
            self.value(json, ty.unwrap_or(&Type::Any), &format!("{place}/{step}"))
        };
        let (key, item) = if let Type::Map(key, item) = ty { (Some(&**key), Some(&**item)) } else { (None, None) };
        match (json, ty) {
            (Json::Null, Type::Entity | Type::Asset) => ty.default_value(),
            (Json::Null, _) => Value::None,
            (_, Type::Option(filled)) => Value::Some(self.value(json, filled, place).into()),
            (Json::Bool(flag), _) => Value::Bool(*flag),
            (Json::Number(number), _) => {
                number.as_i128().map_or(Value::F64(number.as_f64().unwrap_or_default()), Value::Int)
            }
            (Json::String(name), _) if form == "variant" && is_name(name) => Value::Variant(name.into(), None),
            (Json::String(text), _) => text.to_value(),
            (Json::Array(pairs), _) if form == "map" || key.is_some() => {
                let entry = |(index, pair): (usize, &Json)| {
                    (inner(&pair[0], key, &format!("{index}/0")), inner(&pair[1], item, &format!("{index}/1")))
                };
                Value::Map(pairs.iter().enumerate().map(entry).collect())
            }
            (Json::Array(items), _) => {
                let type_at = |index: usize| match ty {
                    Type::List(item) => Some(&**item),
                    Type::Tuple(types) => types.get(index),
                    _ => None,
                };
                let values =
                    items.iter().enumerate().map(|(index, item)| inner(item, type_at(index), &index)).collect();
                let is_list = form == "list"
                    || matches!(ty, Type::List(_))
                    || !(looks_like_vector(items) || matches!(ty, Type::Tuple(_)));
                if is_list { Value::List(values) } else { Value::Tuple(values) }
            }
            (Json::Object(members), _) => {
                let is_map = form == "map" || key.is_some();
                match members.iter().next() {
                    Some((name, node)) if name == NODE && !is_map => Value::Entity(
                        node.as_u64().and_then(|node| self.entities.get(node as usize).copied()).unwrap_or_default(),
                    ),
                    _ if let Some(path) = json[ASSET].as_str().filter(|_| !is_map) => AssetRef::new(path).to_value(),
                    _ if is_map || !members.keys().all(|name| is_name(name)) => Value::Map(
                        members.iter().map(|(name, value)| (name.to_value(), inner(value, item, name))).collect(),
                    ),
                    Some((name, payload))
                        if members.len() == 1 && (form == "variant" || matches!(ty, Type::Enum(_))) =>
                    {
                        let variants = if let Type::Enum(ty) = ty { &ty.variants[..] } else { &[] };
                        let payload = match inner(
                            payload,
                            variants.iter().find(|it| it.name == *name).and_then(|it| it.payload.as_ref()),
                            name,
                        ) {
                            Value::List(items) | Value::Tuple(items) => Value::Tuple(items),
                            named @ Value::Struct(_) => named,
                            only => Value::Tuple(vec![only]),
                        };
                        Value::Variant(name.into(), Some(payload.into()))
                    }
                    _ => {
                        let type_of =
                            |name: &str| if let Type::Struct(ty) = ty { ty.field(name).map(|it| &it.ty) } else { None };
                        Value::fields(
                            members.iter().map(|(name, value)| (name.as_str(), inner(value, type_of(name), name))),
                        )
                    }
                }
            }
        }
    }
}

#[extension(READ)]
fn read_components(editor: &mut Editor, nodes: Vec<NodeExtras>, entities: Vec<Entity>) -> Result<Vec<ReadExtras>> {
    let (mut all, mut types) = (Vec::new(), std::collections::HashMap::new());
    for NodeExtras { entity, json } in nodes {
        let data: Json = serde_json::from_str(&json)?;
        let (notes, mut read) = (&data[0][NOTES], ReadExtras { entity, ..ReadExtras::default() });
        let reader = Reader { entities: &entities, forms: &notes["forms"] };
        read.inactive = notes["inactive"] == true;
        for (name, fields) in data[0][COMPONENTS].as_object().into_iter().flatten() {
            let (stored, ty): &(String, Type) =
                types.entry(name.clone()).or_insert_with(|| match editor.schema(type_name(name)) {
                    Ok(info) => (name.replacen(type_name(name), &info.name, 1), Type::Struct(info.ty)),
                    Err(_) => (name.clone(), Type::Any),
                });
            match reader.value(fields, ty, name) {
                fields @ Value::Struct(_) => read.components.push((stored.clone(), fields)),
                _ => read
                    .warnings
                    .push(format!("the component {name:?} is left out, since it must be an object of fields")),
            }
            read.disabled.extend(
                notes["disabled"]
                    .as_array()
                    .is_some_and(|it| it.contains(&name.as_str().into()))
                    .then(|| stored.clone()),
            );
        }
        all.extend((read != ReadExtras { entity, ..ReadExtras::default() }).then_some(read));
    }
    Ok(all)
}
