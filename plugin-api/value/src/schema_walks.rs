//! Goes through a value together with its schema.

use crate::{Type, Value};

impl Type {
    /// Calls `visit` with each value that lies directly inside one of this type, with its type and the kind of asset
    /// that it accepts. `kind` is the kind that applies to `value` itself.
    fn for_each_inner(&self, value: &Value, kind: &str, mut visit: impl FnMut(&Self, &Value, &str)) {
        match (&*self.unfolded(), value) {
            (Self::Struct(ty), Value::Struct(fields)) => {
                for (field, value) in fields.iter().filter_map(|(name, value)| Some((ty.field(name)?, value))) {
                    visit(&field.ty, value, &field.hints.asset);
                }
            }
            (Self::Option(inner), Value::Some(value)) => visit(inner, value, kind),
            (Self::List(item), Value::List(items)) => items.iter().for_each(|value| visit(item, value, kind)),
            (Self::Tuple(types), Value::Tuple(items)) => {
                types.iter().zip(items).for_each(|(ty, value)| visit(ty, value, ""));
            }
            (Self::Map(key_type, item), Value::Map(entries)) => entries.iter().for_each(|(key, value)| {
                visit(key_type, key, "");
                visit(item, value, kind);
            }),
            (ty @ Self::Enum(_), Value::Variant(name, Some(payload))) => {
                visit(ty.payload(name).unwrap_or(&Self::Any), payload, "");
            }
            _ => {}
        }
    }

    /// Returns the type of what an enum's variant carries. It is `None` if the variant carries nothing, or is unknown.
    pub fn payload(&self, variant: &str) -> Option<&Self> {
        let Self::Enum(ty) = self else { return None };
        ty.variants.iter().find(|known| known.name == variant)?.payload.as_ref()
    }

    /// Calls `visit` on each reference to an entity or an asset in a value of this type.
    ///
    /// `visit` also gets the kind of asset that the reference's field accepts, which is empty if it accepts any. `kind`
    /// is the kind that applies to `value` itself.
    pub fn visit_references(&self, value: &Value, kind: &str, visit: &mut impl FnMut(&Value, &str)) {
        if !matches!(self, Self::Any | Self::Asset | Self::Entity) {
            return self.for_each_inner(value, kind, |ty, value, kind| ty.visit_references(value, kind, visit));
        }
        value.visit(&mut |inner| match inner {
            Value::Asset(asset) if !asset.is_empty() => visit(inner, if *self == Self::Asset { kind } else { "" }),
            Value::Entity(entity) if entity.some().is_some() => visit(inner, ""),
            _ => {}
        });
    }

    /// Returns whether a struct anywhere in a value of this type leaves out a field.
    pub fn lacks_fields(&self, value: &Value) -> bool {
        let ty = self.unfolded();
        let mut lacks = matches!(&*ty, Self::Struct(ty) if ty.fields.iter().any(|it| value.field(&it.name).is_none()));
        ty.for_each_inner(value, "", |ty, value, _| lacks = lacks || ty.lacks_fields(value));
        lacks
    }

    /// Gives every struct in a value all its fields. One that is left out takes the value under its earlier name, or
    /// else its default. Everything else stays as it is, even if it does not fit.
    pub fn complete(&self, value: &mut Value) {
        match (&*self.unfolded(), value) {
            (Self::Struct(ty), Value::Struct(fields)) => {
                for field in &ty.fields {
                    let earlier = field.hints.was.iter().filter(|was| ty.field(was).is_none());
                    let mut names = [&field.name].into_iter().chain(earlier);
                    match names.find_map(|name| fields.iter().position(|(own, _)| own == name)) {
                        Some(place) => {
                            fields[place].0 = field.name.as_str().into();
                            field.ty.complete(&mut fields[place].1);
                        }
                        None => fields.push((field.name.as_str().into(), field.default.clone())),
                    }
                }
            }
            (Self::Option(inner), Value::Some(value)) => inner.complete(value),
            (Self::List(item), Value::List(items)) => items.iter_mut().for_each(|value| item.complete(value)),
            (Self::Tuple(types), Value::Tuple(items)) => {
                types.iter().zip(items).for_each(|(ty, value)| ty.complete(value));
            }
            (Self::Map(_, item), Value::Map(entries)) => entries.iter_mut().for_each(|(_, value)| item.complete(value)),
            (ty @ Self::Enum(_), Value::Variant(name, Some(payload))) => {
                ty.payload(name).into_iter().for_each(|ty| ty.complete(payload));
            }
            _ => {}
        }
    }
}
