//! The plain data that the Mortise editor and its plugins exchange.
//!
//! The editor and each plugin link their own copy of this crate. Only the [`encode`]d form of a [`Value`] passes
//! between them. Fields have names in that form, so a record can gain a field without breaking either side.

#![warn(missing_docs)]

#[doc(hidden)]
pub mod copying;
mod data;
mod encoding;
mod error;
pub mod interface;
mod numbering;
mod part_ids;
mod prefab_writes;
#[doc(hidden)]
pub mod prefetch;
pub mod records;
mod recursion;
mod references;
mod schema;
mod schema_walks;
mod text;
mod value;

pub use data::{Bytes, Color, Data, Fields, Packed};
pub use encoding::{ENCODED_NONE, MAX_NESTING, decode, decode_integer_pair, decode_pieces, encode, encode_in_pieces};
pub use error::{Error, Result};
pub use glam;
pub use interface::OrNone;
#[doc(hidden)]
pub use inventory;
pub use numbering::{number_of, numbered, split_number, type_name};
pub use part_ids::{PartIds, PartNumbering};
pub use prefab_writes::PrefabWrites;
pub use recursion::RecursiveType;
pub use references::{AssetRef, Entity};
pub use schema::{Condition, EnumType, Field, Hints, StructType, Type, Variant};
pub use text::{FieldName, Quoted};
pub use value::{Name, Value};
