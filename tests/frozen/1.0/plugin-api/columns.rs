//! Components in bulk: one call for a whole column, whose pages the host lends in turn.
//!
//! A type's fields of fixed size (`bool`, integers, floats, vectors, colours and entities) are its
//! *inline* bytes, at the offsets that `storage` gives. Its other fields are its *rest*.

use crate::scene::Node;
use crate::{DocumentId, EntityId, RSlice, RStr, Sink, StableAbi, Status};

/// How many rows a page has at most.
pub const PAGE: usize = 1024;

flags! {
    /// How a component takes part. With no flag, an entity must have it, switched on.
    Access {
        /// Its inline bytes may be written. Only a play copy allows that.
        WRITE = 1,
        /// An entity need not have it.
        OPTIONAL = 2,
        /// An entity must not have it, switched on. It gets no cells.
        WITHOUT = 4,
        /// One at least of the components with this flag must have been written since the cursor.
        CHANGED = 8,
        /// Its rest is wanted too.
        REST = 16,
        /// For `gather`: one that is switched off counts too.
        DISABLED = 32,
    }
}

/// One component of a query.
#[repr(C)]
#[derive(StableAbi, Clone, Copy)]
pub struct Term<'a> {
    /// Its stored name.
    pub component: RStr<'a>,
    /// How it takes part.
    pub access: Access,
}

/// One component's part of a [`Span`]. Each pointer is to an array with an item for each row.
#[repr(C)]
#[derive(StableAbi, Clone, Copy)]
pub struct Cells {
    /// A bit for each row that has the component. No other row may be touched.
    pub present: [u64; 16],
    /// The bytes from one row's inline fields to the next, as in the type's `Storage`.
    pub stride: usize,
    /// The inline bytes, a stride apart. Every number that is written must be finite.
    pub inline: *mut u8,
    /// With [`Access::REST`], the rest as a struct value. Equal pointers mean equal values.
    pub rest: *const RSlice<'static, u8>,
    /// Zeroes; the plugin sets a row's to one when it has written it.
    pub written: *mut u8,
}

impl Cells {
    /// Those of a component that no row has.
    pub const ABSENT: Self = Self {
        present: [0; 16],
        stride: 0,
        inline: std::ptr::null_mut(),
        rest: std::ptr::null(),
        written: std::ptr::null_mut(),
    };
}

/// The matching rows of one page. Its pointers live until the sink returns.
#[repr(C)]
#[derive(StableAbi)]
pub struct Span<'a> {
    /// The rows, as ascending runs: each one's first row, and the one after its last.
    pub runs: RSlice<'a, [u16; 2]>,
    /// The id of row zero's entity.
    pub entities: *const EntityId,
    /// The bytes from one row's id to the next.
    pub entity_stride: usize,
    /// For each term in order, except those that are [`Access::WITHOUT`].
    pub cells: RSlice<'a, Cells>,
}

table! {
    /// Reads and writes many components at once.
    ColumnsTable, ColumnsRef, "columns" {
        /// How a type is stored, as a `Storage` record. It holds until the registry's generation changes.
        storage: extern "C" fn(component: RStr<'_>, out: Sink<'_, u8>) -> Status,
        /// Lends each page of the active entities that match. The sink may call the host to read, but
        /// not to edit. `cursor` is one of the change log, and is moved past the sweep's own writes.
        sweep: extern "C" fn(document: DocumentId, terms: RSlice<'_, Term<'_>>, cursor: &mut u64, out: Sink<'_, Span<'_>>) -> Status,
        /// Lends copies of one component of these entities, with a row for each, in order.
        gather: extern "C" fn(document: DocumentId, term: &Term<'_>, entities: RSlice<'_, EntityId>, out: Sink<'_, Span<'_>>) -> Status,
        /// The place of each of these entities; all zeroes for one that does not exist.
        nodes: extern "C" fn(document: DocumentId, entities: RSlice<'_, EntityId>, out: Sink<'_, Node>) -> Status,
        /// The name of each of these entities, one to a piece.
        names: extern "C" fn(document: DocumentId, entities: RSlice<'_, EntityId>, out: Sink<'_, u8>) -> Status,
        /// The entities of a play copy whose component was written since a cursor of the change log.
        written: extern "C" fn(document: DocumentId, component: RStr<'_>, cursor: u64, out: Sink<'_, EntityId>) -> Status,
    }
}
