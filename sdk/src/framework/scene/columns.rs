//! Reads and writes components in place, in the host's columns.
//!
//! Plugin code never gets a reference into a column. Each row is read into a value that the plugin owns, and what
//! differs afterward is written back. For plain data, the compiler optimises away the copies that are not needed.

use super::{Component, Scene, exact_name, raw};
use crate::framework::extensions;
use crate::framework::runtime::host::{check, host, receive};
use crate::framework::runtime::panics;
use mortise_plugin_api::columns::{self as api, Access, Cells, Term};
use mortise_plugin_api::{Sink, Status};
use mortise_value::records::Storage;
use mortise_value::{Data, Entity, Result, Value, bail, failure};
use mortise_value::{decode, prefetch};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Visits a component's fields, one by one. `#[derive(Component)]` implements this.
///
/// # Safety
/// `visit` must visit the same fields each time. Each field must have its own index, and always the same type.
/// `Offsets` must be an array with an item for each field.
pub unsafe trait Fielded {
    type Offsets: Copy + AsRef<[usize]> + AsMut<[usize]>;
    const NO_OFFSETS: Self::Offsets;
    /// Whether every field is *inline*: of fixed size, and stored in the column's row.
    const PLAIN: bool;
    /// Whether any field is `#[field(skip)]`.
    const SKIPS: bool;
    fn visit(&mut self, visitor: &mut impl Visitor);
}

/// Receives each field of a component, with its index.
pub trait Visitor {
    fn field<F: Data>(&mut self, index: usize, name: &'static str, field: &mut F);
}

/// One page of a query's results, valid while the host lends it, and that query's serial number.
pub struct Span<'a>(&'a api::Span<'a>, u64);

/// One matching row of a span.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    span: &'a api::Span<'a>,
    index: usize,
}

impl<'a> Span<'a> {
    #[inline(always)]
    pub fn each_row(&self, mut visit: impl FnMut(Row<'a>)) {
        for &[first, end] in self.0.runs.as_slice() {
            for index in usize::from(first)..usize::from(end) {
                visit(Row { span: self.0, index });
            }
        }
    }
}

impl Row<'_> {
    #[inline(always)]
    pub fn entity(self) -> Entity {
        // SAFETY: the span has an id for each of its rows, this far apart.
        Entity(unsafe { self.span.entities.byte_add(self.index * self.span.entity_stride).read() })
    }
}

/// Runs a host call that lends spans. If `visit` panics, the panic resumes after the host has returned.
fn each_span(
    query: u64,
    call: impl FnOnce(Sink<'_, api::Span<'_>>) -> Status,
    visit: &mut dyn FnMut(&Span<'_>),
) -> Result<()> {
    let mut panic = None;
    let status = call(Sink::new(&mut |spans: &[api::Span<'_>]| {
        if panic.is_none() {
            panic = panics::catch(|| spans.iter().for_each(|span| visit(&Span(span, query)))).err();
        }
    }));
    panic.map_or_else(|| check(status), |report| panics::resume(report))
}

/// A query over columns. It has a *term* for each component, and each [`Lease`] that it hands out reads the cells of
/// one term.
pub struct Query {
    scene: Scene,
    terms: Vec<(String, Access)>,
    /// For types of which an entity can have several, the number of those that this query is about.
    numbers: Vec<(&'static str, u32)>,
    /// Distinguishes this query's leases from those of any other query.
    serial: u64,
}

/// Access to one component type in a query.
pub struct Lease<T: Component> {
    /// The component's name, with its number if the query gives one.
    name: String,
    term: usize,
    query: u64,
    access: Access,
    stride: usize,
    offsets: T::Offsets,
    /// The plugin's own value. It is reused for consecutive rows that share their *rest*, which is their fields of no
    /// fixed size. `rest` holds the address and the values of those fields.
    value: T,
    rest: (*const u8, Vec<Value>),
    /// Those fields as they are now. The list is kept, so that a row needs no allocation.
    present_rest: Rest,
    /// Changes to fields of no fixed size. They are written when the query ends.
    pending: Vec<(Entity, Value)>,
}

impl Query {
    pub fn new(scene: Scene) -> Self {
        Self::numbered(scene, Vec::new())
    }

    pub(in crate::framework) fn numbered(scene: Scene, numbers: Vec<(&'static str, u32)>) -> Self {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        Self { scene, terms: Vec::new(), numbers, serial: SERIAL.fetch_add(1, Ordering::Relaxed) }
    }

    pub fn scene(&self) -> Scene {
        self.scene
    }

    /// Adds a term that only filters entities. Add such terms after all leases.
    pub(in crate::framework) fn filter(&mut self, component: &'static str, access: Access) {
        self.terms.push((self.name_of(component), access));
    }

    fn name_of(&self, component: &str) -> String {
        let number = self.numbers.iter().find(|(name, _)| *name == component);
        number.map_or_else(|| component.into(), |(_, number)| exact_name(component, *number))
    }

    fn terms(&self) -> Vec<Term<'_>> {
        self.terms.iter().map(|(name, access)| Term { component: name.as_str().into(), access: *access }).collect()
    }

    pub(in crate::framework) fn lease<T: Component>(&mut self, access: Access) -> Result<Lease<T>> {
        let storage = storage_of(T::name())?;
        let mut locate = Locate { storage: &storage, offsets: T::NO_OFFSETS, misfit: None };
        let mut value = T::default();
        value.visit(&mut locate);
        if let Some(field) = locate.misfit {
            bail!("{} has no field {field} of the type that this plugin expects", T::name());
        }
        let term = self.terms.iter().filter(|(_, access)| !access.has(Access::WITHOUT)).count();
        self.filter(T::name(), access.with(Access::REST, !T::PLAIN) | Access::NEXT_PAGE);
        Ok(Lease {
            name: self.name_of(T::name()),
            term,
            query: self.serial,
            access,
            stride: storage.stride,
            offsets: locate.offsets,
            value,
            rest: (std::ptr::null(), Vec::new()),
            present_rest: Rest(Vec::new()),
            pending: Vec::new(),
        })
    }

    /// Visits the matching entities of the whole scene.
    pub(in crate::framework) fn sweep(&self, cursor: &mut u64, visit: &mut dyn FnMut(&Span<'_>)) -> Result<()> {
        each_span(self.serial, |out| host().columns.sweep()(self.scene.0, self.terms()[..].into(), cursor, out), visit)
    }

    /// Visits these entities. The query must have exactly one term.
    pub(in crate::framework) fn gather(&self, entities: &[Entity], visit: &mut dyn FnMut(&Span<'_>)) -> Result<()> {
        each_span(self.serial, |out| host().columns.gather()(self.scene.0, &self.terms()[0], raw(entities), out), visit)
    }
}

/// Every system asks for this in every update, so it is kept until the plugins change.
fn storage_of(component: &'static str) -> Result<Rc<Storage>> {
    thread_local!(static KNOWN: RefCell<BTreeMap<&'static str, (u64, Rc<Storage>)>> = RefCell::default());
    let now = extensions::generation();
    let known = KNOWN.with_borrow(|known| known.get(component).filter(|(then, _)| *then == now).cloned());
    if let Some((_, storage)) = known {
        return Ok(storage);
    }
    let storage = Rc::<Storage>::new(receive(|out| host().columns.storage()(component.into(), out))?);
    KNOWN.with_borrow_mut(|known| known.insert(component, (now, storage.clone())));
    Ok(storage)
}

struct Locate<'a, O> {
    storage: &'a Storage,
    offsets: O,
    misfit: Option<&'static str>,
}

impl<O: AsMut<[usize]>> Visitor for Locate<'_, O> {
    fn field<F: Data>(&mut self, index: usize, name: &'static str, _: &mut F) {
        let Storage { stride, fields, offsets } = self.storage;
        match fields.iter().zip(offsets).find(|(field, _)| field.name == name) {
            Some((field, Some(offset)))
                if field.ty == F::ty() && (1..=LARGEST).contains(&F::INLINE) && offset + F::INLINE <= *stride =>
            {
                self.offsets.as_mut()[index] = *offset;
            }
            Some((_, None)) if F::INLINE == 0 => {}
            _ => self.misfit = Some(name),
        }
    }
}

/// Visits one row's inline fields. `STEP` says whether it reads, compares or writes them.
struct Inline<'a, const STEP: u8> {
    row: *mut u8,
    offsets: &'a [usize],
    /// A bit for each field that has changed. Fields after the 64th share a bit with an earlier field.
    differs: u64,
    not_finite: Option<&'static str>,
}

/// The size of the largest inline field.
const LARGEST: usize = 16;

const READ: u8 = 0;
const COMPARE: u8 = 1;
const WRITE: u8 = 2;

impl<const STEP: u8> Visitor for Inline<'_, STEP> {
    #[inline(always)]
    fn field<F: Data>(&mut self, index: usize, name: &'static str, field: &mut F) {
        let bit = 1 << (index % 64);
        if F::INLINE == 0 || (STEP == WRITE && self.differs & bit == 0) {
            return;
        }
        // A field sees only a copy, since one that is written by hand could call the host.
        let (place, mut old) = (self.row.wrapping_add(self.offsets[index]), [0; LARGEST]);
        let copy = &mut old[..F::INLINE];
        // SAFETY: `Locate` checked that these bytes are inside a row, and `Entered::with` that the row is there.
        unsafe { place.copy_to_nonoverlapping(copy.as_mut_ptr(), F::INLINE) };
        if STEP == WRITE {
            let mut new = [0; LARGEST];
            field.write_inline(&mut new[..F::INLINE]);
            // Word by word, so that the compiler can leave out those that it sees are unchanged.
            for word in 0..F::INLINE.div_ceil(4) {
                let (old, new) = (old.as_chunks().0[word], new.as_chunks().0[word]);
                if u32::from_ne_bytes(new) != u32::from_ne_bytes(old) {
                    // SAFETY: as above, and `Entered::with` takes this step only for a term that writes.
                    unsafe { place.add(word * 4).copy_from_nonoverlapping(new.as_ptr(), 4.min(F::INLINE - word * 4)) };
                }
            }
        } else if STEP == READ {
            field.read_inline(copy);
        } else if !field.is_inline(copy) {
            self.differs |= bit;
            self.not_finite = self.not_finite.or((!field.may_replace(copy)).then_some(name));
        }
    }
}

/// Collects the fields of no fixed size, as values.
struct Rest(Vec<(&'static str, Value)>);

impl Visitor for Rest {
    fn field<F: Data>(&mut self, _: usize, name: &'static str, field: &mut F) {
        self.0.extend((F::INLINE == 0).then(|| (name, field.to_value())));
    }
}

/// A lease that is being used on one span.
pub struct Entered<'a, T: Component, const WRITES: bool, const OPTIONAL: bool> {
    lease: &'a mut Lease<T>,
    span: &'a api::Span<'a>,
    cells: Cells,
    /// How far the next page is from this one, in bytes. The loop prefetches each row's place in that page.
    to_next_page: usize,
    offsets: T::Offsets,
}

impl<T: Component> Lease<T> {
    #[inline(always)]
    pub fn enter<'a, const WRITES: bool, const OPTIONAL: bool>(
        &'a mut self,
        span: &Span<'a>,
    ) -> Entered<'a, T, WRITES, OPTIONAL> {
        let fits = self.query == span.1
            && self.access.has(Access::WRITE) == WRITES
            && self.access.has(Access::OPTIONAL) == OPTIONAL;
        assert!(fits, "a lease is used as its query gave it");
        let cells = span.0.cells[self.term];
        assert!(
            cells.stride == self.stride || (OPTIONAL && cells.present == Cells::ABSENT.present),
            "its type is as it was"
        );
        self.rest.0 = std::ptr::null();
        if WRITES && !cells.written.is_null() {
            // Most systems write most rows. So this marks them all as written, and `with` unmarks each unchanged row.
            // SAFETY: there is a mark for each row of a page.
            unsafe { cells.written.write_bytes(1, api::PAGE) };
        }
        // A gathered span has only one `Cells`, which then counts as its own next page.
        let next_page = span.0.cells[span.0.cells.len() / 2 + self.term].inline;
        let to_next_page = if next_page.is_null() { 0 } else { next_page.addr().wrapping_sub(cells.inline.addr()) };
        Entered { span: span.0, cells, to_next_page, offsets: self.offsets, lease: self }
    }

    fn load_rest(&mut self, bytes: &[u8]) -> Result<()> {
        if self.rest.0 != bytes.as_ptr() {
            self.value = if bytes.is_empty() { T::default() } else { T::from_value(decode(bytes)?)? };
            if self.access.has(Access::WRITE) {
                self.value.visit(&mut self.present_rest);
            }
            self.rest = (bytes.as_ptr(), self.present_rest.0.drain(..).map(|(_, value)| value).collect());
        }
        Ok(())
    }

    fn store_rest(&mut self, entity: Entity, keep: bool) {
        self.value.visit(&mut self.present_rest);
        let pairs = self.present_rest.0.drain(..).zip(&self.rest.1);
        let changed: Vec<_> = pairs.filter(|((_, now), before)| now != *before).map(|(field, _)| field).collect();
        // A skipped field may have been changed too, which cannot be seen.
        if !changed.is_empty() || T::SKIPS {
            self.rest.0 = std::ptr::null();
        }
        self.pending.extend((keep && !changed.is_empty()).then(|| (entity, Value::fields(changed))));
    }

    /// Writes the pending changes. Call it once the query has ended.
    pub fn finish(self, scene: Scene) -> Result<()> {
        self.pending.iter().try_for_each(|(entity, fields)| scene.entity(*entity).set_value(&self.name, fields))
    }
}

impl<T: Component, const WRITES: bool, const OPTIONAL: bool> Entered<'_, T, WRITES, OPTIONAL> {
    #[inline(always)]
    fn inline<const STEP: u8>(
        offsets: &T::Offsets,
        row: *mut u8,
        value: &mut T,
        differs: u64,
    ) -> (u64, Option<&'static str>) {
        let mut visitor = Inline::<STEP> { row, offsets: offsets.as_ref(), differs, not_finite: None };
        value.visit(&mut visitor);
        (visitor.differs, visitor.not_finite)
    }

    /// Passes the row's component to `work`. If the lease writes and `work` succeeds, this stores what `work` changed.
    #[inline(always)]
    pub fn with(&mut self, row: Row<'_>, work: impl FnOnce(Option<&mut T>) -> Result<()>) -> Result<()> {
        assert!(std::ptr::eq(row.span, self.span), "a row is used inside its span");
        let (cells, index) = (&self.cells, row.index);
        let present = !OPTIONAL || cells.present[index / 64 % cells.present.len()] >> (index % 64) & 1 == 1;
        let bytes = cells.inline.wrapping_add(index * cells.stride);
        if size_of::<T>() > 0 {
            prefetch::line(bytes.wrapping_add(self.to_next_page));
        }
        if !T::PLAIN && present {
            // SAFETY: the term asked for the rest, so each present row has one while the span lives.
            self.lease.load_rest(&unsafe { cells.rest.add(index).read() })?;
        }
        let mut own = T::PLAIN.then(T::default);
        let value = own.as_mut().unwrap_or(&mut self.lease.value);
        if present {
            Self::inline::<READ>(&self.offsets, bytes, value, 0);
        }
        let outcome = work(present.then_some(&mut *value));
        if !WRITES {
            return outcome;
        }
        let mut is_written = false;
        let outcome = outcome.and_then(|()| {
            match if present { Self::inline::<COMPARE>(&self.offsets, bytes, value, 0) } else { (0, None) } {
                (_, Some(field)) => return Err(refusal(T::name(), field)),
                (0, None) => {}
                (differs, None) => {
                    Self::inline::<WRITE>(&self.offsets, bytes, value, differs);
                    is_written = true;
                }
            }
            Ok(())
        });
        let has_page = !OPTIONAL || !cells.written.is_null();
        if has_page && !is_written {
            // SAFETY: a page that is there has a mark for each row.
            unsafe { cells.written.add(index).write(0) };
        }
        if !T::PLAIN && present {
            self.lease.store_rest(row.entity(), outcome.is_ok());
        }
        outcome
    }
}

#[cold]
#[inline(never)]
fn refusal(component: &str, field: &str) -> crate::Error {
    failure!("{component}.{field} needs a finite number")
}
