//! Typed declarations of the functions that the host and plugins call on each other.
//!
//! On the wire, a call is a name and a tuple of values. A declaration ties that name to Rust types, once. The caller
//! and the provider both use it, so the compiler checks that they agree.
//!
//! - [`services!`](crate::services) declares [`Function`]s that one plugin provides for all others.
//! - [`commands!`](crate::commands) declares [`Function`]s that are commands, which scripts can run too.
//! - [`extension_points!`](crate::extension_points) declares [`Point`]s, at which any number of plugins add a function.
//!
//! A declaration can also be used wherever its name is expected as a `&str`.

pub mod host;
pub mod point;
pub mod requests;
mod signature;

pub use signature::{Interfaces, Shape, Signature};

use crate::Data;
use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

/// A service or a command that takes the tuple `A` and returns `R`.
pub struct Function<A, R> {
    point: &'static str,
    name: Cow<'static, str>,
    parameters: &'static [&'static str],
    types: PhantomData<fn(A) -> R>,
}

impl<A, R> Function<A, R> {
    #[doc(hidden)]
    pub const fn service(name: &'static str, parameters: &'static [&'static str]) -> Self {
        Self { point: point::SERVICE.name(), name: Cow::Borrowed(name), parameters, types: PhantomData }
    }

    #[doc(hidden)]
    pub const fn command(name: &'static str, parameters: &'static [&'static str]) -> Self {
        Self { point: point::COMMAND.name(), name: Cow::Borrowed(name), parameters, types: PhantomData }
    }

    /// Returns the function's name, such as `poses.world/1`.
    pub const fn name(&self) -> &str {
        match &self.name {
            Cow::Borrowed(name) => name,
            Cow::Owned(name) => name.as_str(),
        }
    }

    /// Returns the extension point at which it is registered: `service` or `command`.
    pub const fn point(&self) -> &'static str {
        self.point
    }

    /// Returns the names of its parameters.
    pub const fn parameters(&self) -> &'static [&'static str] {
        self.parameters
    }

    /// Returns one member of a *family* of services. A family's name has a `*` before its version, as in
    /// `assets.place.*/1`, and `member` takes the place of that.
    #[must_use]
    pub fn of(&self, member: &str) -> Self {
        Self { name: self.name.replace('*', member).into(), ..*self }
    }
}

/// An extension point. Each extension there is described by an `I`, takes the tuple `A` and returns `R`.
pub struct Point<I, A, R> {
    name: &'static str,
    #[allow(clippy::type_complexity, reason = "it only carries the three types")]
    types: PhantomData<fn(A) -> (I, R)>,
}

impl<I, A, R> Point<I, A, R> {
    #[doc(hidden)]
    pub const fn new(name: &'static str) -> Self {
        Self { name, types: PhantomData }
    }

    /// Returns the point's name, such as `inspector`.
    pub const fn name(&self) -> &'static str {
        self.name
    }
}

/// Lets a declaration stand for its name.
macro_rules! named {
    ($($declaration:ident<$($generic:ident),*>),*) => {$(
        impl<$($generic),*> Deref for $declaration<$($generic),*> {
            type Target = str;
            fn deref(&self) -> &str {
                self.name()
            }
        }

        impl<$($generic),*> fmt::Display for $declaration<$($generic),*> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self.name(), formatter)
            }
        }

        impl<$($generic),*> fmt::Debug for $declaration<$($generic),*> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Debug::fmt(self.name(), formatter)
            }
        }

        impl<$($generic),*> From<&$declaration<$($generic),*>> for String {
            fn from(declaration: &$declaration<$($generic),*>) -> Self {
                declaration.name().into()
            }
        }

        impl<$($generic),*> PartialEq<$declaration<$($generic),*>> for str {
            fn eq(&self, declaration: &$declaration<$($generic),*>) -> bool {
                self == declaration.name()
            }
        }

        impl<$($generic),*> PartialEq<&$declaration<$($generic),*>> for String {
            fn eq(&self, declaration: &&$declaration<$($generic),*>) -> bool {
                self == declaration.name()
            }
        }

        impl<$($generic),*> PartialEq<str> for $declaration<$($generic),*> {
            fn eq(&self, name: &str) -> bool {
                self.name() == name
            }
        }

        impl<$($generic),*> PartialEq for $declaration<$($generic),*> {
            fn eq(&self, other: &Self) -> bool {
                self.name() == other.name()
            }
        }
    )*};
}
named!(Function<A, R>, Point<I, A, R>);

/// What a declaration leaves in each library that links it, so that the plugin can tell the editor its signature.
#[doc(hidden)]
pub struct Declared(pub fn() -> Signature);

inventory::collect!(Declared);

/// An optional value that crosses bare: as the value itself, with no `Some` around it. Some calls of plugin API 1.0
/// pass their optional values like this. Use an [`Option`] in new declarations.
#[derive(Clone, Debug, PartialEq)]
pub struct OrNone<T>(pub Option<T>);

impl<T: Data> Data for OrNone<T> {
    fn ty() -> crate::Type {
        Option::<T>::ty()
    }
    fn shape() -> Shape {
        Option::<T>::shape()
    }
    fn to_value(&self) -> crate::Value {
        self.0.as_ref().map(T::to_value).unwrap_or_default()
    }
    fn from_value(value: crate::Value) -> crate::Result<Self> {
        Data::from_value(value).map(Self)
    }
}

/// The type that is given, or `()` if none is.
#[doc(hidden)]
#[macro_export]
macro_rules! __or_unit {
    () => {
        ()
    };
    ($ty:ty) => {
        $ty
    };
}

/// Declares services. A *service* is a function that one plugin provides and any other can call.
///
/// ```text
/// services! {
///     /// Returns the wind at a place.
///     pub const WIND: fn(at: Vec3) -> Vec3 = "weather.wind/1";
/// }
/// ```
///
/// Each becomes a constant [`Function`](crate::interface::Function). The number in the name is the version of the
/// signature. The editor refuses a plugin that provides the service with another signature.
#[macro_export]
macro_rules! services {
    ($($(#[$meta:meta])* $visibility:vis const $constant:ident:
        fn($($parameter:ident: $ty:ty),* $(,)?) $(-> $result:ty)? = $name:literal;
    )*) => {$(
        $(#[$meta])*
        #[doc = concat!("\n\n`", $name, "` takes `(", stringify!($($parameter),*), ")`.")]
        #[allow(clippy::type_complexity)]
        $visibility const $constant: &'static $crate::interface::Function<($($ty,)*), $crate::__or_unit!($($result)?)> = {
            $crate::inventory::submit!($crate::interface::Declared(|| {
                $crate::interface::Signature::of_service::<($($ty,)*), $crate::__or_unit!($($result)?)>($name)
            }));
            &$crate::interface::Function::service($name, &[$(stringify!($parameter)),*])
        };
    )*};
}

/// Declares commands that other plugins run with arguments. They are written as in [`services!`](crate::services), but
/// with the command's id as the name.
#[macro_export]
macro_rules! commands {
    ($($(#[$meta:meta])* $visibility:vis const $constant:ident:
        fn($($parameter:ident: $ty:ty),* $(,)?) $(-> $result:ty)? = $name:literal;
    )*) => {$(
        $(#[$meta])*
        #[doc = concat!("\n\n`", $name, "` takes `(", stringify!($($parameter),*), ")`.")]
        #[allow(clippy::type_complexity)]
        $visibility const $constant: &'static $crate::interface::Function<($($ty,)*), $crate::__or_unit!($($result)?)> =
            &$crate::interface::Function::command($name, &[$(stringify!($parameter)),*]);
    )*};
}

/// Declares extension points. At an *extension point*, any number of plugins each add a function, and the plugin that
/// offers the point lists and calls them.
///
/// ```text
/// extension_points! {
///     /// Gives an entity's height above the ground.
///     pub const PATTERN: fn(index: u32) -> f32 = "layout.pattern", described by PatternInfo;
/// }
/// ```
///
/// Each becomes a constant [`Point`](crate::interface::Point). `described by` is optional. It names the struct with
/// which each extension describes itself, as with a title. The editor refuses an extension of another signature.
#[macro_export]
macro_rules! extension_points {
    ($($(#[$meta:meta])* $visibility:vis const $constant:ident:
        fn($($parameter:ident: $ty:ty),* $(,)?) $(-> $result:ty)? = $name:literal $(, described by $info:ty)?;
    )*) => {$(
        $(#[$meta])*
        #[doc = concat!("\n\nThe extensions at `", $name, "` take `(", stringify!($($parameter),*), ")`.")]
        #[allow(clippy::type_complexity)]
        $visibility const $constant:
            &'static $crate::interface::Point<$crate::__or_unit!($($info)?), ($($ty,)*), $crate::__or_unit!($($result)?)> = {
            $crate::inventory::submit!($crate::interface::Declared(|| {
                $crate::interface::Signature::of_point::<($($ty,)*), $crate::__or_unit!($($result)?)>($name)
            }));
            &$crate::interface::Point::new($name)
        };
    )*};
}
