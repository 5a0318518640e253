//! Signatures as plain data, which lets the editor compare those of plugins that were compiled apart.

use super::Declared;
use crate::{Data, Result, Type, Value, record};
use std::collections::BTreeMap;
use std::fmt;

/// The outline of a type, which is enough to tell whether a value of one type can be read as another.
///
/// It is text, such as `option<(entity,text)>`. It leaves out the fields of structs, since those may grow.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape(String);

impl Shape {
    /// A shape with no parts, such as `text`.
    pub fn plain(name: &str) -> Self {
        Self(name.into())
    }

    /// A shape such as `list<text>`. A tuple has the empty name.
    pub fn holding(name: &str, parts: impl IntoIterator<Item = Self>) -> Self {
        let parts = Vec::from_iter(parts.into_iter().map(|part| part.0)).join(",");
        Self(if name.is_empty() { format!("({parts})") } else { format!("{name}<{parts}>") })
    }

    /// Returns the shape of the values of a schema.
    pub fn of(ty: &Type) -> Self {
        let numbers = |count: u8| Self::holding("", (0..count).map(|_| Self::plain("number")));
        match ty {
            Type::Bool => Self::plain("bool"),
            Type::Int { .. } => Self::plain("integer"),
            Type::F32 | Type::F64 => Self::plain("number"),
            Type::Text => Self::plain("text"),
            Type::Vector(count) => numbers(*count),
            Type::Color => numbers(4),
            Type::Enum(_) => Self::plain("enum"),
            Type::Option(inner) => Self::holding("option", [Self::of(inner)]),
            Type::List(item) => Self::holding("list", [Self::of(item)]),
            Type::Tuple(items) => Self::holding("", items.iter().map(Self::of)),
            Type::Map(key, value) => Self::holding("map", [Self::of(key), Self::of(value)]),
            Type::Struct(_) => Self::plain("struct"),
            Type::Entity => Self::plain("entity"),
            Type::Asset => Self::plain("asset"),
            Type::Recursive(_) | Type::Any => Self::plain("any"),
        }
    }

    /// Returns whether every value of this shape can be read as one of the shape `taken`.
    pub fn fits(&self, taken: &Self) -> bool {
        fits(&self.0, &taken.0)
    }
}

/// A shape's name and its parts.
fn split(shape: &str) -> (&str, Vec<&str>) {
    let Some((name, inside)) = shape.split_once(['<', '(']) else { return (shape, Vec::new()) };
    let mut depth = 0;
    let is_divider = |letter: char| {
        depth += i32::from("<(".contains(letter)) - i32::from(">)".contains(letter));
        (letter == ',' && depth == 0) || depth < 0
    };
    (name, inside.split(is_divider).filter(|part| !part.is_empty()).collect())
}

/// These are the rules of [`Data::from_value`].
fn fits(sent: &str, taken: &str) -> bool {
    if sent == taken {
        return true;
    }
    let ((sent_name, sent_parts), (taken_name, taken_parts)) = (split(sent), split(taken));
    match (sent_name, &sent_parts[..], taken_name, &taken_parts[..]) {
        ("any", ..) | (_, _, "any" | "nothing", _) | ("nothing", _, "option", _) => true,
        ("integer", _, "number", _) | ("text", _, "asset" | "enum", _) => true,
        ("option", [inner], "option", [wanted]) | ("list", [inner], "list", [wanted]) => fits(inner, wanted),
        (_, _, "option", [wanted]) => fits(sent, wanted),
        // A reader ignores the items that it does not take, and gets nothing for those that are not sent.
        ("" | "nothing", items, "", wanted) => {
            wanted.iter().enumerate().all(|(index, wanted)| fits(items.get(index).unwrap_or(&"nothing"), wanted))
        }
        ("", items, "list", [wanted]) => items.iter().all(|item| fits(item, wanted)),
        ("map", [key, value], "map", [wanted_key, wanted_value]) => fits(key, wanted_key) && fits(value, wanted_value),
        _ => false,
    }
}

impl Data for Shape {
    fn ty() -> Type {
        Type::Text
    }
    fn to_value(&self) -> Value {
        self.0.to_value()
    }
    fn from_value(value: Value) -> Result<Self> {
        String::from_value(value).map(Self)
    }
}

record! {
    /// What a service or the extensions at a point take and return.
    pub struct Signature {
        /// Either `service` or `extension point`.
        kind: String,
        /// The name of the service or the point.
        name: String,
        /// The shape of the tuple of arguments.
        arguments: Shape,
        /// The shape of the result.
        result: Shape,
    }

    /// The signatures that one library knows.
    pub struct Interfaces {
        /// Every service and extension point that it declares, by name. The SDK's own are among them.
        declared: BTreeMap<String, Signature>,
        /// Its own services, and the points at which it has extensions.
        provided: Vec<Signature>,
    }
}

impl Signature {
    /// Returns the signature of a service that takes the tuple `A` and returns `R`.
    pub fn of_service<A: Data, R: Data>(name: &str) -> Self {
        Self { kind: "service".into(), name: name.into(), arguments: A::shape(), result: R::shape() }
    }

    /// Returns the signature of an extension point whose extensions take the tuple `A` and return `R`.
    pub fn of_point<A: Data, R: Data>(name: &str) -> Self {
        Self { kind: "extension point".into(), ..Self::of_service::<A, R>(name) }
    }

    /// Returns whether a call that follows this declaration works with a provider of the other signature.
    pub fn accepts(&self, provider: &Self) -> bool {
        self.arguments.fits(&provider.arguments) && provider.result.fits(&self.result)
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arguments = if self.arguments == <()>::shape() { "()" } else { &self.arguments.0 };
        write!(formatter, "{arguments} -> {}", self.result.0)
    }
}

impl Interfaces {
    /// Returns the declarations that are linked into this library, with what it provides.
    pub fn of_this_library(provided: Vec<Signature>) -> Self {
        let declared = inventory::iter::<Declared>.into_iter().map(|declared| declared.0());
        Self { declared: declared.map(|signature| (signature.name.clone(), signature)).collect(), provided }
    }

    /// Returns this library's declaration of something that a library provides. It may be that of a whole family.
    pub fn declaration_of(&self, provided: &Signature) -> Option<&Signature> {
        let of_family = || {
            let (name, version) = provided.name.rsplit_once('/')?;
            name.match_indices('.').find_map(|(dot, _)| self.declared.get(&format!("{}.*/{version}", &name[..dot])))
        };
        self.declared.get(&provided.name).or_else(of_family).filter(|declared| declared.kind == provided.kind)
    }
}

#[cfg(test)]
mod tests {
    use crate::glam::Vec3;
    use crate::{Data, Entity, Value};

    /// The shapes must fit exactly when this value can be read as a `T`.
    #[track_caller]
    fn check<S: Data, T: Data>(sent: S, fits: bool) {
        assert_eq!((S::shape().fits(&T::shape()), T::from_value(sent.to_value()).is_ok()), (fits, fits));
    }

    #[test]
    fn shapes_fit_when_values_can_be_read() {
        check::<_, f32>(1, true);
        check::<_, u32>(1.5, false);
        check::<_, Option<f64>>(1, true);
        check::<Option<u32>, u32>(None, false);
        check::<_, (u32, Option<bool>)>((1,), true);
        check::<_, (u32, bool)>((1,), false);
        check::<_, (u32,)>((1, true), true);
        check::<_, Vec<f32>>(Vec3::ONE, true);
        check::<_, Vec<(Entity, Vec<bool>)>>(vec![(Entity::NONE, vec![1])], false);
        check::<_, Value>(String::new(), true);
        check::<_, String>(true, false);
    }
}
