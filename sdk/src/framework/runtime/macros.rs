//! The macros that shorten the definition of a kind of extension.

/// Defines builder methods that each set one thing: `icon(icon: &str) => |this| this.icon = icon.into();`.
#[macro_export]
macro_rules! builder_methods {
    ($($(#[$doc:meta])* $name:ident($($argument:ident: $ty:ty)?) => |$this:ident| $set:expr;)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name(mut self $(, $argument: $ty)?) -> Self {
            let $this = &mut self;
            $set;
            self
        }
    )*};
}

/// Lets the functions of some kinds take a value that those kinds [lend](crate::kinds::Call::lend).
///
/// - `lends!(OnSave => Scene)`: the function takes a clone by value.
/// - `lends!(FieldEditor => &Field)`: it borrows a clone.
/// - `lends!(Exporter => &mut Export)`: it borrows the value itself, and the kind can take it back afterward.
#[macro_export]
macro_rules! lends {
    ($($kind:ty),+ => &mut $ty:ty) => {$(
        impl $crate::kinds::Param<$kind> for $ty {
            type Guard = Box<Self>;
            fn fetch(call: &mut $crate::kinds::Call) -> $crate::Result<Box<Self>> {
                call.take_lent()
            }
            fn finish(lent: Box<Self>, call: &mut $crate::kinds::Call) -> $crate::Result<()> {
                call.lend(*lent);
                Ok(())
            }
        }
    )+};
    ($($kind:ty),+ => &$ty:ty) => {$(
        impl $crate::kinds::Param<$kind> for $ty {
            type Guard = Box<Self>;
            fn fetch(call: &mut $crate::kinds::Call) -> $crate::Result<Box<Self>> {
                call.lent::<Self>().cloned().map(Box::new)
            }
        }
    )+};
    ($($kind:ty),+ => $ty:ty) => {$(
        impl $crate::kinds::Argument<$kind> for $ty {
            fn fetch(call: &mut $crate::kinds::Call, _: usize, _: &str) -> $crate::Result<Self> {
                call.lent::<Self>().cloned()
            }
        }
    )+};
}

/// Defines kinds of extension that have no options, and whose function runs once for each call.
///
/// `OnSaved at point::SAVED, lends |(scene, path)| [scene, PathBuf::from(path)];` defines the type `OnSaved`. The last
/// part is optional. It takes the point's arguments, and lists the values to lend to the function.
#[macro_export]
macro_rules! plain_kinds {
    ($($(#[$doc:meta])* $kind:ident at $point:expr $(, lends |$arguments:pat_param| [$($lent:expr),*])?;)*) => {$(
        $(#[$doc])*
        pub struct $kind(String);

        impl $kind {
            #[doc(hidden)]
            pub fn new(function: &str, _doc: &str) -> Self {
                Self($crate::kinds::qualified(function))
            }
        }

        impl $crate::kinds::Kind for $kind {
            fn describe(&self) -> $crate::Result<$crate::kinds::Description> {
                Ok($crate::kinds::Description::new($point, &self.0, &Default::default()))
            }

            fn run(&self, call: &mut $crate::kinds::Call, function: $crate::kinds::Wrapper) -> $crate::Result<()> {
                $(
                    let $arguments = call.arguments($point)?;
                    $(call.lend($lent);)*
                )?
                function(call)
            }
        }
    )*};
}
