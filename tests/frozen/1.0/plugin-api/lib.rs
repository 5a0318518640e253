//! The binary interface between the Mortise editor (the host) and its plugins.
//!
//! A plugin exports one function, [`ENTRY_SYMBOL`], and asks the host for tables of functions by
//! id. Only `#[repr(C)]` data, integer handles, borrowed slices and callbacks cross, so the two
//! sides may be built by different compilers. Plugin authors use `mortise-sdk` instead.
//!
//! Rules that hold for every table unless it says otherwise:
//!
//! - Call it on the thread, and during a call, in which the host called the plugin. At any other
//!   time a function does nothing and returns [`Status::FAILED`] or zeroes.
//! - Borrowed arguments live until the function returns; arrays are passed by reference, as in C.
//!   Results go into a [`Sink`].
//! - After [`Status::FAILED`] nothing has changed, and the registry table's `last_error` says why.
//! - A *value* is a byte string in the encoding of `mortise-value`.
//! - A table grows only at its end, to 64 functions at most. No other struct grows.

#![warn(missing_docs)]
// `StableAbi` expands to impls inside constants and to undocumented accessors.
#![allow(non_local_definitions)]

/// Declares a table: a prefix type, the reference to it that crosses, and its id.
macro_rules! table {
    ($(#[$doc:meta])* $name:ident, $reference:ident, $id:literal {
        $(#[$first_doc:meta])* $first:ident: $first_type:ty,
        $($(#[$field_doc:meta])* $field:ident: $field_type:ty,)*
    }) => {
        #[allow(missing_docs)]
        mod prefix {
            use super::*;

            $(#[$doc])*
            #[repr(C)]
            #[derive(StableAbi)]
            #[sabi(kind(Prefix(prefix_ref = $reference)), missing_field(panic))]
            pub struct $name {
                $(#[$first_doc])*
                #[sabi(last_prefix_field)]
                pub $first: $first_type,
                $($(#[$field_doc])* pub $field: $field_type,)*
            }
        }
        pub use prefix::{$name, $reference};

        // SAFETY: the derived reference is a transparent pointer to the prefix type.
        unsafe impl $crate::Table for $reference {
            const ID: &'static str = $id;
        }
    };
}

/// Declares an integer newtype with named constants: an enum or a set of flags that may grow.
macro_rules! constants {
    ($(#[$doc:meta])* $name:ident { $($(#[$item_doc:meta])* $item:ident = $value:expr,)* }) => {
        $(#[$doc])*
        #[repr(transparent)]
        #[derive(StableAbi, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub u32);

        impl $name {
            $($(#[$item_doc])* pub const $item: Self = Self($value);)*
        }
    };
}

/// Declares [`constants!`] that combine with `|`.
macro_rules! flags {
    ($(#[$doc:meta])* $name:ident $body:tt) => {
        constants!($(#[$doc])* $name $body);

        impl $name {
            /// Whether every flag of `other` is set.
            pub const fn has(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// These flags, with `other` added if `condition` holds.
            #[must_use]
            pub const fn with(self, other: Self, condition: bool) -> Self {
                if condition { Self(self.0 | other.0) } else { self }
            }
        }

        impl std::ops::BitOr for $name {
            type Output = Self;
            fn bitor(self, other: Self) -> Self {
                self.with(other, true)
            }
        }
    };
}

pub mod assets;
pub mod columns;
mod entry;
pub mod gpu;
pub mod history;
pub mod input;
pub mod layout;
pub mod log;
pub mod paint;
pub mod registry;
pub mod scene;
pub mod selection;
mod sink;
pub mod widgets;

pub use abi_stable::StableAbi;
pub use abi_stable::std_types::{RSlice, RStr};
pub use abi_stable::type_layout::TypeLayout;
pub use entry::*;
pub use sink::*;
