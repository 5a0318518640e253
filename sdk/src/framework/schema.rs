//! Builds the schema of a type that derives `Data`, and lists the options of `#[field(...)]`.

use crate::builder_methods;
use glam::{Vec2, Vec3, Vec4};
use mortise_value::{
    AssetRef, Color, Condition, Data, Entity, EnumType, Field, Hints, Result, StructType, Type, Value, Variant, bail,
};
use mortise_value::{Name, RecursiveType, glam};
use std::any::TypeId;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::marker::PhantomData;
use std::ops::{Bound, RangeBounds};

/// The options of `#[field(...)]`, on a field of type `T`.
///
/// There is also `skip`, which leaves the field out of the schema. A skipped field can have any type, and has its
/// default whenever the struct is read. On an enum's variant, the only option is `was`.
pub struct FieldSchema<T>(Field, PhantomData<T>);

macro_rules! holds {
    ($($(#[$doc:meta])* $name:ident, $message:literal: $($ty:ty),*;)*) => {$(
        $(#[$doc])*
        #[diagnostic::on_unimplemented(message = $message, label = "not for a `{Self}`")]
        pub trait $name {}
        $(impl $name for $ty {})*
        impl<T: $name> $name for Option<T> {}
        impl<T: $name> $name for Vec<T> {}
        impl<K, T: $name> $name for BTreeMap<K, T> {}
        impl<K, T: $name> $name for HashMap<K, T> {}
    )*};
}

holds! {
    /// Numbers and vectors, and options, lists and maps of them.
    HoldsNumbers, "this option is for numbers and vectors": i8, i16, i32, i64, u8, u16, u32, u64, usize, f32, f64, Vec2, Vec3, Vec4;
    /// Text, and options, lists and maps of it.
    HoldsText, "this option is for a String": String;
    /// Asset references, and options, lists and maps of them.
    HoldsAssets, "this option is for an AssetRef": AssetRef;
}

impl<T> FieldSchema<T> {
    #[doc(hidden)]
    pub fn new(name: &str, doc: &str, default: &T) -> Self
    where
        T: Data,
    {
        let hints = Hints { doc: doc.into(), ..Hints::default() };
        Self(Field { name: name.into(), ty: T::ty(), default: default.to_value(), hints }, PhantomData)
    }

    #[doc(hidden)]
    pub fn build(self) -> Field {
        self.0
    }

    builder_methods! {
        /// An earlier name of the field. A value that was stored under that name is carried over. You can give this
        /// option several times.
        was(name: &str) => |this| this.0.hints.was.push(name.into());
        /// Hides the field from the Inspector.
        hidden() => |this| this.0.hints.hidden = true;
        /// Makes the Inspector show the field without letting the user edit it.
        read_only() => |this| this.0.hints.read_only = true;
        /// Leaves the field out of scene files, so that it has its default when a scene opens.
        not_saved() => |this| this.0.hints.not_saved = true;
        /// Says that a playing game keeps changing the field, so that Keep Changes skips it.
        live() => |this| this.0.hints.live = true;
        /// Draws the field with the [`FieldEditor`](crate::declare::FieldEditor) of this name.
        editor(name: &str) => |this| this.0.hints.editor = name.into();
    }

    /// The values that the Inspector offers, such as `0.0..=1.0`, `0.0..` or `..=10`. The ends are always included,
    /// even if you write an exclusive range.
    #[must_use]
    pub fn range<N: Copy + Into<f64>>(mut self, range: impl RangeBounds<N>) -> Self
    where
        T: HoldsNumbers,
    {
        let end = |bound: Bound<&N>, open: f64| match bound {
            Bound::Included(number) | Bound::Excluded(number) => (*number).into(),
            Bound::Unbounded => open,
        };
        self.0.hints.range = Some((end(range.start_bound(), f64::MIN), end(range.end_bound(), f64::MAX)));
        self
    }

    /// How much the value changes for each point that the pointer is dragged.
    #[must_use]
    pub fn step(mut self, step: impl Into<f64>) -> Self
    where
        T: HoldsNumbers,
    {
        self.0.hints.step = Some(step.into());
        self
    }

    /// The unit that is shown after the number, such as `"m"` or `"°"`.
    #[must_use]
    pub fn unit(mut self, unit: &str) -> Self
    where
        T: HoldsNumbers,
    {
        self.0.hints.unit = unit.into();
        self
    }

    /// Lets the text have several lines.
    #[must_use]
    pub fn multiline(mut self) -> Self
    where
        T: HoldsText,
    {
        self.0.hints.multiline = true;
        self
    }

    /// The kind of asset that the field accepts, such as `"mesh"`.
    #[must_use]
    pub fn asset(mut self, kind: &str) -> Self
    where
        T: HoldsAssets,
    {
        self.0.hints.asset = kind.into();
        self
    }

    /// Makes the Inspector show the field only while another field has one of the given values. Write `show_if(flag)`
    /// or `show_if(kind = Kind::Point | Kind::Spot)`.
    #[must_use]
    pub fn show_if<S: Data>(mut self, field: &str, values: &[S]) -> Self {
        self.0.hints.show_if =
            Some(Condition { field: field.into(), values: values.iter().map(S::to_value).collect() });
        self
    }
}

/// Builds the schema of `T` with `describe`. Where `T` occurs inside itself, that gives a [`Type::Recursive`].
pub fn describing<T: 'static>(name: &'static str, default: fn() -> Value, describe: impl FnOnce() -> Type) -> Type {
    const MAX_DEPTH: usize = 12;
    thread_local! {
        /// The types that are being described, each with its name and whether it has been found inside itself.
        static OPEN: RefCell<Vec<(TypeId, &'static str, bool)>> = const { RefCell::new(Vec::new()) };
    }
    let is_inside_itself = OPEN.with_borrow_mut(|open| {
        if let Some((_, _, is_recursive)) = open.iter_mut().find(|(id, ..)| *id == TypeId::of::<T>()) {
            *is_recursive = true;
            return true;
        }
        open.push((TypeId::of::<T>(), name, false));
        if open.len() > MAX_DEPTH {
            let chain = Vec::from_iter(std::mem::take(open).into_iter().map(|(_, name, _)| name)).join(" > ");
            panic!("types nest more than {MAX_DEPTH} deep: {chain}");
        }
        false
    });
    if is_inside_itself {
        return Type::Recursive(RecursiveType { name: name.into(), default: default(), definition: None });
    }
    let ty = describe();
    if matches!(OPEN.with_borrow_mut(Vec::pop), Some((.., true))) { ty.containing_itself(name) } else { ty }
}

pub fn struct_type(name: &str, fields: Vec<Field>) -> Type {
    Type::Struct(StructType { name: name.into(), fields })
}

/// Returns the fields of a struct that derives `Data`.
pub fn fields_of<T: Data>() -> StructType {
    if let Type::Struct(ty) = T::ty() { ty } else { StructType::default() }
}

pub fn enum_type(name: &str, variants: Vec<Variant>, default: &impl Data) -> Type {
    Type::Enum(EnumType { name: name.into(), variants, default: default.to_value() })
}

pub fn variant(name: &str, was: &[&str], payload: Option<Type>) -> Variant {
    Variant { name: name.into(), was: was.iter().map(ToString::to_string).collect(), payload }
}

pub fn variant_value(name: &str, payload: Option<Value>) -> Value {
    Value::Variant(name.into(), payload.map(Box::new))
}

pub fn split_variant(value: Value) -> Result<(Name, Value)> {
    match value {
        Value::Variant(name, payload) => Ok((name, payload.map(|payload| *payload).unwrap_or_default())),
        Value::Text(name) => Ok((name.into(), Value::None)),
        other => bail!("needs a variant's name, but has {}", other.describe()),
    }
}

/// A type that a [`FieldEditor`](crate::declare::FieldEditor) can edit. That is any type that a field can have.
pub trait Editable: Data {}

macro_rules! editable {
    ($($ty:ty),*) => {$(impl Editable for $ty {})*};
}
editable!(
    bool, i8, i16, i32, i64, u8, u16, u32, u64, usize, f32, f64, String, Vec2, Vec3, Vec4, Color, Entity, AssetRef,
    Value
);
impl<T: Data> Editable for Option<T> {}
impl<T: Data> Editable for Vec<T> {}
