//! The table for reading and writing many components in one call.
//!
//! The host stores all components of one type in a *column*, which has a row for each entity and is divided into pages.
//! It lends those pages to the plugin one at a time.
//!
//! A type's fields of fixed size (`bool`, integers, floats, vectors, colours and entities) are its *inline* bytes. They
//! lie in the row, at the offsets that `storage` returns. The type's other fields are its *rest*.

use crate::scene::Node;
use crate::{DocumentId, EntityId, RSlice, RStr, Sink, StableAbi, Status};

/// The greatest number of rows in a page.
pub const PAGE: usize = 1024;

flags! {
    /// How a query uses a component. With no flag, an entity must have the component, and it must be enabled.
    Access {
        /// The plugin may write the component's inline bytes. Only the copy of a scene that is being played allows
        /// this.
        WRITE = 1,
        /// An entity matches whether or not it has the component.
        OPTIONAL = 2,
        /// An entity does not match if it has the component enabled. The span has no [`Cells`] for this term.
        WITHOUT = 4,
        /// At least one of the components with this flag must have been written since the cursor.
        CHANGED = 8,
        /// The plugin also needs the component's rest.
        REST = 16,
        /// A disabled component counts too. This flag is for `gather`.
        DISABLED = 32,
        /// If any term of a `sweep` has this flag, each span has twice as many [`Cells`]. In the second half, `inline`
        /// points to each term's next page. The plugin may only prefetch from there. This flag is new in 1.1.
        NEXT_PAGE = 64,
    }
}

/// One component of a query.
#[repr(C)]
#[derive(StableAbi, Clone, Copy)]
pub struct Term<'a> {
    /// The component's stored name.
    pub component: RStr<'a>,
    /// How the query uses the component.
    pub access: Access,
}

/// One component's data in a [`Span`]. Each pointer points to an array that has an item for each row.
#[repr(C)]
#[derive(StableAbi, Clone, Copy)]
pub struct Cells {
    /// One bit for each row, set if that row has the component. The plugin must not touch any other row.
    pub present: [u64; 16],
    /// The distance in bytes from one row's inline fields to the next row's, as in the type's `Storage`.
    pub stride: usize,
    /// The inline bytes of each row, `stride` bytes apart. Every number that the plugin writes must be finite.
    pub inline: *mut u8,
    /// The rest of each row as a struct value, if the term has [`Access::REST`]. Rows with equal pointers have equal
    /// values.
    pub rest: *const RSlice<'static, u8>,
    /// One byte for each row, zero at first. The plugin sets it to one when it has written that row. Since 1.1, the
    /// host ignores the bytes of rows that are in none of the span's runs.
    pub written: *mut u8,
}

impl Cells {
    /// The cells of a component that no row has.
    pub const ABSENT: Self = Self {
        present: [0; 16],
        stride: 0,
        inline: std::ptr::null_mut(),
        rest: std::ptr::null(),
        written: std::ptr::null_mut(),
    };
}

/// The rows of one page that match a query. Its pointers are valid until the sink returns.
#[repr(C)]
#[derive(StableAbi)]
pub struct Span<'a> {
    /// The matching rows, as ranges in ascending order. Each range is its first row and the row after its last.
    pub runs: RSlice<'a, [u16; 2]>,
    /// Points to the id of the entity in row zero.
    pub entities: *const EntityId,
    /// The distance in bytes from one row's id to the next row's.
    pub entity_stride: usize,
    /// The cells of each term, in order. Terms with [`Access::WITHOUT`] are left out.
    pub cells: RSlice<'a, Cells>,
}

table! {
    /// Reads and writes many components at once.
    ColumnsTable, ColumnsRef, "columns" {
        /// Describes how a type is stored, as a `Storage` record. The answer is valid until the registry's generation
        /// changes.
        storage: extern "C" fn(component: RStr<'_>, out: Sink<'_, u8>) -> Status,
        /// Lends the sink each page of the active entities that match the terms. The sink may call the host to read,
        /// but not to edit. `cursor` is a position in the change log, and the call moves it past the sweep's own
        /// writes.
        sweep: extern "C" fn(document: DocumentId, terms: RSlice<'_, Term<'_>>, cursor: &mut u64, out: Sink<'_, Span<'_>>) -> Status,
        /// Lends the sink copies of one component of these entities. There is a row for each entity, in the order
        /// given.
        gather: extern "C" fn(document: DocumentId, term: &Term<'_>, entities: RSlice<'_, EntityId>, out: Sink<'_, Span<'_>>) -> Status,
        /// Reads each entity's place in the hierarchy. The node is all zeroes for an entity that does not exist.
        nodes: extern "C" fn(document: DocumentId, entities: RSlice<'_, EntityId>, out: Sink<'_, Node>) -> Status,
        /// Reads each entity's name. The sink receives one name in each piece.
        names: extern "C" fn(document: DocumentId, entities: RSlice<'_, EntityId>, out: Sink<'_, u8>) -> Status,
        /// Lists the entities of a play copy whose component has been written since `cursor`, a position in the change
        /// log.
        written: extern "C" fn(document: DocumentId, component: RStr<'_>, cursor: u64, out: Sink<'_, EntityId>) -> Status,
        /// Reads `count` of one component's *numbers*, from the one at `first` on. Those are its `f32` fields and the
        /// parts of its vectors and colours, in the order of its fields. This is several times faster than `get`.
        numbers: extern "C" fn(document: DocumentId, entity: &EntityId, component: RStr<'_>, first: usize, count: usize, out: Sink<'_, f32>) -> Status,
        /// Changes some of a component's numbers, from the one at `first` on, as `set` would. A NaN leaves its number as
        /// it is.
        set_numbers: extern "C" fn(document: DocumentId, entity: &EntityId, component: RStr<'_>, first: usize, numbers: RSlice<'_, f32>) -> Status,
        /// Writes each entity's parent, which is all zeroes for a root or for an entity that does not exist.
        parents: extern "C" fn(document: DocumentId, entities: RSlice<'_, EntityId>, out: Sink<'_, EntityId>) -> Status,
    }
}
