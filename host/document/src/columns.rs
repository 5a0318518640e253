//! Where rows live: one column for each component type, in pages that exist only where it is used.

use super::Document;
use super::pages::{Mask, PAGE, Slot, split};
use super::row::{Layout, Row, RowView};
use super::variable_fields::VariableFields;
use super::write_times::WriteTimes;
use mortise_value::Entity;
use std::sync::Arc;

#[derive(Clone)]
pub struct Column {
    pub layout: Arc<Layout>,
    pub(super) pages: Vec<Option<Arc<Page>>>,
}

#[derive(Clone, Default)]
pub(super) struct Page {
    pub present: Mask,
    pub disabled: Mask,
    pub derived: Mask,
    /// Every row's fixed-size fields, in words so that they are aligned.
    pub inline: Box<[u64]>,
    /// Empty until some row has one.
    pub rest: Vec<Option<Arc<VariableFields>>>,
    pub written: WriteTimes,
}

impl Page {
    pub fn written_since(&self, cursor: u64) -> Mask {
        self.written.since(cursor).and(self.present)
    }
}

impl Column {
    pub(super) fn new(layout: Arc<Layout>) -> Self {
        Self { layout, pages: Vec::new() }
    }

    pub(super) fn page(&self, page: usize) -> Option<&Page> {
        self.pages.get(page)?.as_deref()
    }

    #[inline]
    pub(super) fn get(&self, slot: Slot) -> Option<RowView<'_>> {
        let ((page, row), stride) = (split(slot), self.layout.stride);
        let page = self.page(page).filter(|page| page.present.has(row))?;
        Some(RowView {
            layout: &self.layout,
            inline: &bytemuck::cast_slice(&page.inline)[row * stride..][..stride],
            rest: page.rest.get(row).and_then(Option::as_ref),
            enabled: !page.disabled.has(row),
            derived: page.derived.has(row),
        })
    }

    /// Stores a row, in place of any that is there.
    pub(super) fn put(&mut self, slot: Slot, value: Row) -> &mut Page {
        let ((page, row), stride) = (split(slot), self.layout.stride);
        assert_eq!(stride, value.layout.stride, "every row is migrated when its schema changes");
        if self.pages.len() <= page {
            self.pages.resize(page + 1, None);
        }
        let blank = || Arc::new(Page { inline: vec![0; PAGE * stride / 8].into(), ..Page::default() });
        let page = Arc::make_mut(self.pages[page].get_or_insert_with(blank));
        bytemuck::cast_slice_mut(&mut page.inline)[row * stride..][..stride].copy_from_slice(value.view().inline);
        page.present.set(row, true);
        page.disabled.set(row, !value.enabled);
        page.derived.set(row, value.derived);
        if value.rest.is_some() || !page.rest.is_empty() {
            page.rest.resize(PAGE, None);
            page.rest[row] = value.rest;
        }
        page
    }

    pub(super) fn take(&mut self, slot: Slot) -> Option<Row> {
        let (taken, (index, row)) = (self.get(slot)?.to_row(), split(slot));
        let page = Arc::make_mut(self.pages[index].as_mut()?);
        page.present.set(row, false);
        page.rest.get_mut(row).map(Option::take);
        if page.present.is_empty() {
            self.pages[index] = None;
        }
        Some(taken)
    }

    /// The slots of the rows that `choose` picks from each page.
    pub(super) fn slots(&self, choose: impl Fn(&Page) -> Mask) -> impl Iterator<Item = Slot> {
        let pages = self.pages.iter().enumerate().filter_map(|(index, page)| Some((index, page.as_deref()?)));
        pages.flat_map(move |(index, page)| choose(page).rows().map(move |row| (index * PAGE + row) as Slot))
    }
}

impl Document {
    /// An entity's component of this stored name.
    pub fn view(&self, entity: Entity, name: &str) -> Option<RowView<'_>> {
        self.columns.get(name)?.get(self.index.get(entity)?)
    }

    pub fn row(&self, entity: Entity, name: &str) -> Option<Row> {
        self.view(entity, name).map(RowView::to_row)
    }

    /// Whether the component is switched on, if the entity has it.
    pub fn enabled(&self, entity: Entity, name: &str) -> Option<bool> {
        self.view(entity, name).map(|row| row.enabled)
    }

    /// The components of the entity in a slot, sorted by name.
    pub fn views_at(&self, slot: Slot) -> impl Iterator<Item = RowView<'_>> + Clone {
        self.columns.values().filter_map(move |column| column.get(slot))
    }

    /// An entity's components, sorted by name.
    pub fn rows(&self, entity: Entity) -> impl Iterator<Item = Row> {
        self.views_at(self.slot(entity)).map(RowView::to_row)
    }

    /// The entities that have the component of this stored name.
    pub fn with(&self, name: &str) -> Vec<Entity> {
        let slots = self.columns.get(name).into_iter().flat_map(|column| column.slots(|page| page.present));
        slots.map(|slot| self.label(slot).id).collect()
    }

    /// Every type that the document has held.
    pub fn layouts(&self) -> impl Iterator<Item = &Arc<Layout>> {
        self.columns.values().map(|column| &column.layout)
    }

    /// Whether a scene file would hold any component of this stored name.
    pub fn saves(&self, name: &str) -> bool {
        let column = self.columns.get(name).filter(|column| !column.layout.is_derived());
        column.is_some_and(|column| column.slots(|page| page.present.without(page.derived)).next().is_some())
    }

    /// Makes sure that the type has a column.
    pub(super) fn column(&mut self, layout: &Arc<Layout>) -> &mut Column {
        self.columns.entry(layout.name).or_insert_with(|| Column::new(layout.clone()))
    }

    /// Stores a row, in place of any of its type, once that is in the change log.
    pub(super) fn put(&mut self, slot: Slot, mut row: Row) {
        row.derived |= self.at(slot).owner != Entity::NONE;
        let written = self.is_copy.then(|| self.changes.end() - 1);
        let page = self.column(&row.layout).put(slot, row);
        written.inspect(|cursor| page.written.note_row(split(slot).1, *cursor));
    }
}
