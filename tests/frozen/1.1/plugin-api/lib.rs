//! The binary interface between the Mortise editor (the *host*) and its plugins. Plugin authors use `mortise-sdk`
//! instead of this crate.
//!
//! A plugin exports one function, [`ENTRY_SYMBOL`], and asks the host for *tables* by id. A table is a struct of
//! function pointers. Only `#[repr(C)]` data, integer handles, borrowed slices and callbacks cross the interface, so
//! the two sides may be built by different compilers.
//!
//! These rules hold for every table, unless the table says otherwise:
//!
//! - Call a function only while the host is calling the plugin, and on the same thread. At any other time the function
//!   does nothing, and returns [`Status::FAILED`] or zeroes.
//! - Borrowed arguments are valid until the function returns. Arrays are passed by reference, as in C. Results go into
//!   a [`Sink`].
//! - If a function returns [`Status::FAILED`], nothing has changed, and the registry table's `last_error` says why.
//! - A *value* is a byte string in the encoding of `mortise-value`.
//! - New functions are added only at the end of a table, which can have at most 64. No other struct ever gains a field.

#![warn(missing_docs)]
// `StableAbi` expands to impls inside constants and to undocumented accessors.
#![allow(non_local_definitions)]

/// Declares a table: its `abi_stable` prefix type, the reference type that crosses the interface, and its id.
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

/// Declares an integer newtype with named constants. It serves as an enum or a set of flags to which later versions can
/// add.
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
            /// Returns whether every flag of `other` is set.
            pub const fn has(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// Returns these flags, with `other` added if `condition` is true.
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
