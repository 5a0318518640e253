//! Converts rows from one schema to another. Where fields were only added, removed, renamed or
//! reordered, or a number retyped, that is worked out once and values are then just moved; anything else is fitted.

use super::fit::{self, Mode};
use super::row::{Layout, Row, RowView, inline_layout, pack, unpack};
use mortise_value::{Field, Name, Type, Value};
use std::sync::Arc;

pub(super) struct Conversion {
    pub layout: Arc<Layout>,
    moves: Option<Moves>,
}

/// Where a field's value is in a row.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Inline(usize),
    VariableFields(usize),
}

struct Moves {
    defaults: Row,
    /// From which offset, to which, and how many bytes.
    inline: Vec<(usize, usize, usize)>,
    /// Inline fields whose type has changed: the old type and offset, and the new.
    retyped: Vec<[(Type, usize); 2]>,
    /// For each new field of no fixed size, the old one that it was.
    rest: Vec<Option<usize>>,
    /// The fields that become unclaimed, sorted by name.
    removed: Vec<(Field, Place)>,
    /// The rest stays just as it is.
    keeps_rest: bool,
}

fn places(layout: &Layout) -> impl Iterator<Item = (&Field, Place)> {
    let mut boxed = 0..;
    let place =
        move |offset: &Option<usize>| offset.map(Place::Inline).or_else(|| boxed.next().map(Place::VariableFields));
    layout.fields().iter().zip(layout.offsets.iter().filter_map(place))
}

impl Moves {
    fn between(old: &Layout, new: &Arc<Layout>) -> Option<Self> {
        let (ty, mut unused) = (&new.info.as_ref()?.ty, old.info.as_ref().map(|_| Vec::from_iter(places(old)))?);
        let (old_rest, mut inline, mut rest) =
            (old.offsets.iter().filter(|offset| offset.is_none()).count(), Vec::new(), Vec::new());
        let mut retyped = Vec::new();
        for (field, place) in places(new) {
            let is_named =
                |name: &String| *name == field.name || (field.hints.was.contains(name) && ty.field(name).is_none());
            let sources: Vec<_> = unused.extract_if(.., |(old, _)| is_named(&old.name)).collect();
            match (&sources[..], place) {
                ([], Place::Inline(_)) => {}
                ([], Place::VariableFields(_)) => rest.push(None),
                ([(old, Place::Inline(from))], Place::Inline(to)) if old.ty != field.ty => {
                    retyped.push([(old.ty.clone(), *from), (field.ty.clone(), to)]);
                }
                ([(old, _)], _) if old.ty != field.ty => return None,
                ([(_, Place::Inline(from))], Place::Inline(to)) => {
                    inline.push((*from, to, inline_layout(&field.ty)?.size()))
                }
                ([(_, Place::VariableFields(from))], Place::VariableFields(_)) => rest.push(Some(*from)),
                _ => return None,
            }
        }
        let mut removed: Vec<_> = unused.into_iter().map(|(field, place)| (field.clone(), place)).collect();
        removed.sort_by(|a, b| a.0.name.cmp(&b.0.name));
        let keeps_rest = removed.is_empty() && rest.iter().copied().eq((0..old_rest).map(Some));
        Some(Self { defaults: new.read(Vec::new(), Mode::Migrate).ok()?, inline, retyped, rest, removed, keeps_rest })
    }

    /// Gives none if a value does not fit its new type.
    fn apply(&self, old: RowView<'_>) -> Option<Row> {
        let defaults = self.defaults.view();
        let mut row = defaults.layout.plain_row(|bytes| {
            bytes.copy_from_slice(defaults.inline);
            self.inline
                .iter()
                .for_each(|&(from, to, size)| bytes[to..][..size].copy_from_slice(&old.inline[from..][..size]));
        });
        for [(was, from), (ty, to)] in &self.retyped {
            let value = fit::retyped(&unpack(was, &old.inline[*from..]), ty)?;
            pack(&value, ty, &mut bytemuck::cast_slice_mut(&mut row.inline)[*to..]);
        }
        if self.keeps_rest {
            return Some(Row { rest: old.rest.cloned(), ..row });
        }
        let boxed = |row: RowView<'_>, index: usize| row.rest.map_or(Value::None, |rest| rest.fields()[index].clone());
        let field = |(index, from): (usize, &Option<usize>)| {
            from.map_or_else(|| boxed(defaults, index), |from| boxed(old, from))
        };
        let remnant = |(field, place): &(Field, Place)| match *place {
            Place::Inline(offset) => (Name::new(&field.name), unpack(&field.ty, &old.inline[offset..])),
            Place::VariableFields(index) => (Name::new(&field.name), boxed(old, index)),
        };
        let (fields, unclaimed) = (self.rest.iter().enumerate().map(field), self.removed.iter().map(remnant));
        Some(Row { rest: defaults.layout.share(fields.collect(), unclaimed.collect()), ..row })
    }
}

impl Conversion {
    pub fn new(old: &Layout, new: &Arc<Layout>) -> Self {
        Self { layout: new.clone(), moves: Moves::between(old, new) }
    }

    pub fn convert(&self, old: RowView<'_>) -> Row {
        let fitted = || self.layout.read(old.fields(self.layout.info.is_none()), Mode::Migrate);
        let moved = self.moves.as_ref().filter(|_| old.unclaimed().is_empty()).and_then(|moves| moves.apply(old));
        let row = moved.unwrap_or_else(|| fitted().expect("a migration refuses nothing"));
        Row { enabled: old.enabled, derived: old.derived, ..row }
    }
}
