//! Schemas of types that contain themselves, such as a node with a list of child nodes.
//!
//! Where such a type occurs inside itself, its schema has a [`Type::Recursive`]. That carries the type's whole
//! definition, so any part of a schema can be used alone. Inside the definition, the type is only named.

use crate::{Type, Value, record};
use std::borrow::Cow;

record! {
    /// A place where a type occurs inside itself.
    pub struct RecursiveType {
        /// The type's name.
        name: String,
        /// Its default value.
        default: Value,
        /// Its schema. This is `None` inside that schema itself.
        definition: Option<Box<Type>>,
    }
}

impl Type {
    /// Returns the schema to use for a value of this type. That is the type itself, unless it is [`Type::Recursive`].
    pub fn unfolded(&self) -> Cow<'_, Self> {
        let Self::Recursive(recursive) = self else { return Cow::Borrowed(self) };
        let mut ty = recursive.definition.as_deref().cloned().unwrap_or_default();
        ty.define(recursive);
        Cow::Owned(if matches!(ty, Self::Recursive(_)) { Self::Any } else { ty })
    }

    /// Finishes the schema of a type that may contain itself. Each [`Type::Recursive`] in it that has this name and no
    /// definition gets one.
    #[must_use]
    pub fn containing_itself(mut self, name: &str) -> Self {
        let definition = Some(Box::new(self.clone()));
        self.define(&RecursiveType { name: name.into(), default: self.default_value(), definition });
        self
    }

    fn define(&mut self, whole: &RecursiveType) {
        match self {
            Self::Recursive(own) if own.name == whole.name => {
                own.definition = own.definition.take().or_else(|| whole.definition.clone());
            }
            Self::Recursive(other) => other.definition.iter_mut().for_each(|ty| ty.define(whole)),
            Self::Option(inner) | Self::List(inner) => inner.define(whole),
            Self::Map(key, item) => [key, item].into_iter().for_each(|ty| ty.define(whole)),
            Self::Tuple(items) => items.iter_mut().for_each(|ty| ty.define(whole)),
            Self::Struct(ty) => ty.fields.iter_mut().for_each(|field| field.ty.define(whole)),
            Self::Enum(ty) => {
                ty.variants.iter_mut().flat_map(|variant| &mut variant.payload).for_each(|ty| ty.define(whole));
            }
            _ => {}
        }
    }
}
