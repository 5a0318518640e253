//! Lends whole pages of columns to a plugin's loop, and notes afterward what it wrote.

use super::Document;
use super::columns::{Column, Page};
use super::pages::{Mask, PAGE};
use super::tree::Node;
use mortise_plugin_api::RSlice;
use mortise_plugin_api::columns::{Access, Cells, Span, Term};
use mortise_plugin_api::scene::ChangeKind;
use mortise_value::{Entity, Result, bail, failure, prefetch, split_number, type_name};
use smallvec::SmallVec;
use std::ops::Range;
use std::sync::Arc;

/// One component of a sweep, and the buffers that its cells point into.
struct Lent {
    name: &'static str,
    access: Access,
    /// For a type of which entities have several, the first of each. It is lent in place of the named column.
    firsts: Option<Arc<Column>>,
    rests: Vec<RSlice<'static, u8>>,
    written: Box<[u8; PAGE]>,
    any_written: bool,
}

impl Lent {
    /// The cells of a page, which can be read as long as that is neither changed nor dropped.
    fn cells(&mut self, column: &Column, page: &Page, present: Mask) -> Cells {
        self.rests.clear();
        if self.access.has(Access::REST) {
            let encoded =
                |row: usize| page.rest.get(row).and_then(Option::as_ref).map(|rest| rest.encoded(&column.layout));
            // SAFETY: only the plugin reads these, during the span, for which the page is borrowed.
            let lend = |bytes: &[u8]| unsafe { RSlice::from_raw_parts(bytes.as_ptr(), bytes.len()) };
            self.rests.extend((0..PAGE).map(|row| lend(encoded(row).unwrap_or_default())));
        }
        Cells {
            present: present.0,
            stride: column.layout.stride,
            inline: page.inline.as_ptr().cast_mut().cast(),
            rest: self.rests.as_ptr(),
            written: self.written.as_mut_ptr(),
        }
    }
}

/// The cells that tell a plugin where the page after this one is. This also prefetches the masks of the page after that.
fn next_page(column: &Column, index: usize) -> Option<Cells> {
    if let Some(page) = column.page(index + 2) {
        // An `Arc` keeps its counts just before its value.
        prefetch::bytes(std::ptr::from_ref(page).cast::<u8>().wrapping_sub(16), size_of::<Page>() + 64);
    }
    column.page(index + 1).map(|page| Cells { inline: page.inline.as_ptr().cast_mut().cast(), ..Cells::ABSENT })
}

/// A pass over the entities that match some terms, page by page.
pub struct ColumnQuery {
    lent: Vec<Lent>,
    since: u64,
    cells: Vec<Cells>,
    runs: Vec<[u16; 2]>,
    matched: Mask,
}

impl ColumnQuery {
    pub fn new(document: &Document, terms: &[Term<'_>], since: u64) -> Result<Self> {
        let lend = |term: &Term<'_>| {
            if term.access.has(Access::WRITE) && !document.is_copy {
                bail!("{} can be written as a column only in a scene that is playing", term.component);
            }
            let ((ty, number), access) = (split_number(&term.component), term.access);
            let ty = document.types.resolve(ty)?;
            let name =
                ty.numbered(number.unwrap_or(1)).ok_or_else(|| failure!("an entity has only one {}", ty.name))?.name;
            let may_be_copied = number.is_none() && ty.is_multiple();
            if may_be_copied && access.has(Access::WRITE) && ty.stride > 0 {
                bail!("an entity can have several of {name}, so a system cannot write it as an option");
            }
            let firsts = may_be_copied.then(|| document.firsts(name)).transpose()?.flatten();
            let firsts = firsts.map(|firsts| Arc::new(firsts.into_owned()));
            Ok(Lent { name, access, firsts, rests: Vec::new(), written: Box::new([0; PAGE]), any_written: false })
        };
        // A type that no plugin has is one that no entity has.
        let is_moot = |term: &&Term<'_>| {
            term.access.has(Access::WITHOUT) && document.types.resolve(type_name(&term.component)).is_err()
        };
        let lent = terms.iter().filter(|term| !is_moot(term)).map(lend).collect::<Result<_>>()?;
        Ok(Self { lent, since, cells: Vec::new(), runs: Vec::new(), matched: Mask::default() })
    }

    pub fn writes(&self) -> bool {
        self.lent.iter().any(|lent| lent.access.has(Access::WRITE))
    }

    /// Goes to the first page from `start` on where some entity matches, and gives its number.
    pub fn seek(&mut self, document: &Document, start: usize) -> Option<usize> {
        let firsts: SmallVec<[_; 4]> = self.lent.iter().map(|lent| lent.firsts.clone()).collect();
        let columns = self.lent.iter().zip(&firsts);
        let columns: SmallVec<[_; 4]> = columns
            .map(|(lent, firsts)| (lent.access, firsts.as_deref().or(document.columns.get(lent.name))))
            .collect();
        let is_needed = |access: Access| !access.has(Access::WITHOUT) && !access.has(Access::OPTIONAL);
        let lengths = columns
            .iter()
            .filter(|(access, _)| is_needed(*access))
            .map(|(_, column)| column.map_or(0, |column| column.pages.len()));
        let end = lengths.min().unwrap_or(document.nodes.pages.len());
        let matching = |index: usize| {
            let (mut matched, mut changed) = (document.nodes.awake[index], None);
            for &(access, column) in &columns {
                let page = column.and_then(|column| column.page(index));
                let on = page.map_or(Mask::default(), |page| page.present.without(page.disabled));
                if access.has(Access::WITHOUT) {
                    matched = matched.without(on);
                } else if !access.has(Access::OPTIONAL) {
                    matched = matched.and(on);
                }
                if access.has(Access::CHANGED) {
                    let written = page.map_or(Mask::default(), |page| page.written_since(self.since));
                    changed = Some(changed.unwrap_or(Mask::FULL).without(written));
                }
            }
            changed.map_or(matched, |unchanged| matched.without(unchanged))
        };
        let (index, matched) = (start..end).map(|index| (index, matching(index))).find(|(_, rows)| !rows.is_empty())?;
        self.matched = matched;
        self.cells.clear();
        prefetch::bytes(document.nodes.awake.as_ptr().wrapping_add(index + 1).cast(), size_of::<Mask>() + 63);
        for (lent, &(access, column)) in self.lent.iter_mut().zip(&columns) {
            let found = column.and_then(|column| Some((column, column.page(index)?)));
            if !access.has(Access::WITHOUT) {
                self.cells.push(found.map_or(Cells::ABSENT, |(column, page)| {
                    lent.cells(column, page, page.present.without(page.disabled))
                }));
            }
        }
        if columns.iter().any(|(access, _)| access.has(Access::NEXT_PAGE)) {
            for (_, column) in columns.iter().filter(|(access, _)| !access.has(Access::WITHOUT)) {
                self.cells.push(column.and_then(|column| next_page(column, index)).unwrap_or(Cells::ABSENT));
            }
        }
        Some(index)
    }

    /// Makes the pages that will be written this document's own.
    pub fn unshare(&mut self, document: &mut Document, index: usize) {
        let lent = || self.lent.iter().filter(|lent| !lent.access.has(Access::WITHOUT));
        // One type may be lent twice, and both must then point to the same bytes.
        for written in lent().filter(|lent| lent.access.has(Access::WRITE) && lent.firsts.is_none()) {
            if let Some(page) = document.page_mut(written.name, index) {
                let (inline, same) = (page.inline.as_mut_ptr().cast(), lent().zip(&mut self.cells));
                same.filter(|(lent, _)| lent.name == written.name).for_each(|(_, cells)| cells.inline = inline);
            }
        }
    }

    /// The page that was sought. The document must stay borrowed while the span is in use.
    pub fn span<'a>(&'a mut self, document: &'a Document, index: usize) -> Span<'a> {
        self.runs.clear();
        if self.matched == Mask::FULL {
            self.runs.push([0, PAGE as u16]);
        } else {
            self.runs.extend(self.matched.runs());
        }
        Span {
            runs: self.runs.as_slice().into(),
            entities: document.nodes.pages[index].as_ptr().wrapping_byte_add(std::mem::offset_of!(Node, id)).cast(),
            entity_stride: size_of::<Node>(),
            cells: self.cells.as_slice().into(),
        }
    }

    /// Notes which rows of the page the plugin has marked as written.
    pub fn note_writes(&mut self, document: &mut Document, index: usize) {
        let now = document.changes.end();
        for lent in self.lent.iter_mut().filter(|lent| lent.access.has(Access::WRITE) && *lent.written != [0; PAGE]) {
            let rows = Mask::of_marks(&lent.written).and(self.matched);
            lent.written.fill(0);
            if let Some(page) = document.page_mut(lent.name, index).filter(|_| !rows.is_empty()) {
                page.written.note_sweep(rows, now);
                lent.any_written = true;
            }
        }
    }

    /// Puts each column that was written in the change log.
    pub fn finish(self, document: &mut Document) {
        for lent in self.lent.iter().filter(|lent| lent.any_written) {
            document.changes.push(ChangeKind::COLUMN_WRITTEN, Entity::NONE, lent.name);
        }
    }
}

impl Document {
    pub(super) fn page_mut(&mut self, name: &str, index: usize) -> Option<&mut Page> {
        self.columns.get_mut(name)?.pages.get_mut(index)?.as_mut().map(Arc::make_mut)
    }

    /// The entities of a play copy whose component was written at or after a cursor of the change log.
    pub fn written_since(&self, name: &str, cursor: u64) -> Vec<Entity> {
        let (pages, mut written) = (self.columns.get(name).map_or(&[][..], |column| &column.pages), Vec::new());
        for (page, labels) in pages.iter().zip(&self.nodes.labels) {
            let rows = page.as_ref().map(|page| page.written_since(cursor)).unwrap_or_default();
            // Each id misses the processor's cache, so they are all asked for before any is read.
            rows.rows().for_each(|row| prefetch::line(std::ptr::from_ref(&labels[row]).cast()));
            rows.rows().for_each(|row| written.push(labels[row].id));
        }
        written
    }

    /// Lends copies of these entities' rows of one type, in order, a page at a time.
    pub fn gather(&self, term: &Term<'_>, entities: &[Entity], mut take: impl FnMut(Span<'_>)) -> Result<()> {
        let (layout, firsts) = (self.types.resolve(type_name(&term.component))?, self.firsts(&term.component)?);
        let claimed = firsts.as_deref().filter(|column| column.layout.info.is_some());
        let (access, source, mut written) = (term.access, claimed, [0; PAGE]);
        let mut slot_of = self.slot_finder();
        for entities in entities.chunks(PAGE) {
            let (mut inline, mut rests) =
                (vec![0u64; (entities.len() * layout.stride).div_ceil(8)], [RSlice::EMPTY; PAGE]);
            let mut present = Mask::default();
            // Scattered rows each miss the processor's cache, so they are all asked for before any is copied.
            let mut find = |entity: &Entity| {
                let found = source?.get(slot_of(*entity)?)?;
                let Range { start, end } = found.inline.as_ptr_range();
                [start, end.wrapping_sub(1)].into_iter().for_each(prefetch::line);
                Some(found)
            };
            for (row, found) in Vec::from_iter(entities.iter().map(&mut find)).into_iter().enumerate() {
                let Some(found) = found.filter(|found| found.enabled || access.has(Access::DISABLED)) else { continue };
                present.set(row, true);
                bytemuck::cast_slice_mut(&mut inline)[row * layout.stride..][..layout.stride]
                    .copy_from_slice(found.inline);
                if let Some(rest) = found.rest.filter(|_| access.has(Access::REST)) {
                    rests[row] = rest.encoded(layout).into();
                }
            }
            let (inline, rest) = (inline.as_mut_ptr().cast(), rests.as_ptr().cast());
            take(Span {
                runs: [[0, entities.len() as u16]].as_slice().into(),
                entities: entities.as_ptr().cast(),
                entity_stride: size_of::<Entity>(),
                cells: [Cells {
                    present: present.0,
                    stride: layout.stride,
                    inline,
                    rest,
                    written: written.as_mut_ptr(),
                }]
                .as_slice()
                .into(),
            });
        }
        Ok(())
    }
}
