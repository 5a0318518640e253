//! One component's value in its compact form: fixed-size fields as bytes, the rest behind a pointer
//! that equal values share. The history holds rows too, so it outlives the plugins that made them.

use super::fit::{self, Fitted, Mode, Remnant};
use super::variable_fields::VariableFields;
use mortise_value::records::ComponentInfo;
use mortise_value::{Entity, Field, Name, Type, Value};
use smallvec::{SmallVec, smallvec};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

/// A row with at most this many words of inline bytes needs no allocation. A `Transform` is one.
const SHORT_ROW: usize = 5;

/// How the values of one component type are stored.
pub struct Layout {
    pub name: &'static str,
    /// `None` while no plugin claims the type; all its fields are then unclaimed.
    pub info: Option<ComponentInfo>,
    pub fingerprint: Option<String>,
    /// For each field, where it lies among the inline bytes, which are laid out as `#[repr(C)]`.
    pub offsets: Vec<Option<usize>>,
    /// Where each `f32` lies among those bytes, whether it is a field or a part of a vector or a colour.
    pub(super) numbers: Vec<usize>,
    /// How many inline bytes a row has.
    pub stride: usize,
    latest: Mutex<Option<Arc<VariableFields>>>,
    /// The layouts of an entity's further components of this type, by their numbers.
    further: Mutex<BTreeMap<u32, Arc<Layout>>>,
}

#[derive(Clone)]
pub struct Row {
    pub layout: Arc<Layout>,
    pub(super) inline: SmallVec<[u64; SHORT_ROW]>,
    pub(super) rest: Option<Arc<VariableFields>>,
    pub enabled: bool,
    /// A plugin makes it from other data, so scene files leave it out.
    pub derived: bool,
}

/// A row where it lies.
#[derive(Clone, Copy)]
pub struct RowView<'a> {
    pub layout: &'a Arc<Layout>,
    pub inline: &'a [u8],
    pub(super) rest: Option<&'a Arc<VariableFields>>,
    pub enabled: bool,
    pub derived: bool,
}

/// Type names are few, and plugins are promised that they live as long as the process.
pub fn intern(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().expect("nothing panics under this lock");
    names.get(name).copied().unwrap_or_else(|| {
        let name = String::from(name).leak();
        names.insert(name);
        name
    })
}

/// The size and alignment of a fixed-size type.
pub(super) fn inline_layout(ty: &Type) -> Option<std::alloc::Layout> {
    let (size, align) = match *ty {
        Type::Bool => (1, 1),
        Type::Int { bits: bits @ (8 | 16 | 32 | 64), .. } => (usize::from(bits / 8), usize::from(bits / 8)),
        Type::F32 => (4, 4),
        Type::F64 => (8, 8),
        Type::Vector(length) => (4 * usize::from(length), 4),
        Type::Color => (16, 4),
        Type::Entity => (16, 1),
        _ => return None,
    };
    std::alloc::Layout::from_size_align(size, align).ok()
}

impl Layout {
    pub fn new(name: &str, info: Option<ComponentInfo>) -> Arc<Self> {
        let mut inline = std::alloc::Layout::new::<()>();
        let mut place = |field: &Field| {
            let (grown, offset) = inline.extend(inline_layout(&field.ty)?).ok()?;
            inline = grown;
            Some(offset)
        };
        let fields = info.iter().flat_map(|info| &info.ty.fields);
        let offsets: Vec<Option<usize>> = fields.clone().map(&mut place).collect();
        let placed = fields.zip(&offsets).filter_map(|(field, offset)| Some((field.ty.number_count(), (*offset)?)));
        let numbers = placed.flat_map(|(count, offset)| (0..count).map(move |part| offset + 4 * part)).collect();
        let fingerprint = info.as_ref().map(|info| super::types::fingerprint(&info.ty));
        Arc::new(Self {
            name: intern(name),
            info,
            fingerprint,
            offsets,
            numbers,
            stride: inline.pad_to_align().size(),
            latest: Mutex::default(),
            further: Mutex::default(),
        })
    }

    pub fn fields(&self) -> &[Field] {
        self.info.as_ref().map_or(&[], |info| &info.ty.fields)
    }

    pub fn is_derived(&self) -> bool {
        self.info.as_ref().is_some_and(|info| info.derived)
    }

    pub fn is_multiple(&self) -> bool {
        self.info.as_ref().is_some_and(|info| info.multiple)
    }

    /// The layout of this type's components that have a number. It is `None` if the type allows only one.
    pub(super) fn numbered(self: &Arc<Self>, number: u32) -> Option<Arc<Self>> {
        if number == 1 {
            return Some(self.clone());
        }
        let new = || Self::new(&mortise_value::numbered(self.name, number), self.info.clone());
        let further = || self.further.lock().expect("nothing panics under this lock");
        self.is_multiple().then(|| further().entry(number).or_insert_with(new).clone())
    }

    /// The row for a component's fields as a file holds them, unclaimed ones too.
    pub fn read(self: &Arc<Self>, fields: Vec<(Name, Value)>, mode: Mode) -> Result<Row, fit::Misfit> {
        let fitted = match &self.info {
            Some(info) => fit::fields(fields, &info.ty, None, mode)?,
            None => Fitted { values: Vec::new(), unclaimed: fields },
        };
        Ok(self.row(fitted))
    }

    /// A row whose inline bytes `fill` writes.
    #[inline(always)]
    pub fn plain_row(self: &Arc<Self>, fill: impl FnOnce(&mut [u8])) -> Row {
        let words = self.stride.div_ceil(8);
        let mut inline = match words {
            ..=SHORT_ROW => SmallVec::from_buf_and_len([0; SHORT_ROW], words),
            _ => smallvec![0; words],
        };
        fill(&mut bytemuck::cast_slice_mut(&mut inline)[..self.stride]);
        Row { layout: self.clone(), inline, rest: None, enabled: true, derived: false }
    }

    pub(super) fn row(self: &Arc<Self>, Fitted { values, unclaimed }: Fitted) -> Row {
        let mut fields = Vec::new();
        let row = self.plain_row(|inline| {
            for ((value, offset), field) in values.into_iter().zip(&self.offsets).zip(self.fields()) {
                match offset {
                    Some(offset) => pack(&value, &field.ty, &mut inline[*offset..]),
                    None => fields.push(value),
                }
            }
        });
        Row { rest: self.share(fields, unclaimed), ..row }
    }

    /// A rest, which is the latest one again if that is equal.
    pub(super) fn share(&self, fields: Vec<Value>, unclaimed: Vec<(Name, Value)>) -> Option<Arc<VariableFields>> {
        let rest = VariableFields::new(fields, unclaimed);
        (rest != VariableFields::default()).then(|| {
            let mut latest = self.latest.lock().expect("nothing panics under this lock");
            let shared = latest.take().filter(|latest| **latest == rest).unwrap_or_else(|| Arc::new(rest));
            latest.insert(shared).clone()
        })
    }
}

/// Writes a value that has been fitted to `ty`.
pub(super) fn pack(value: &Value, ty: &Type, out: &mut [u8]) {
    let mut put = |bytes: &[u8]| out[..bytes.len()].copy_from_slice(bytes);
    match (value, ty) {
        (Value::Bool(flag), _) => put(&[u8::from(*flag)]),
        (Value::Int(number), Type::Int { bits, .. }) => put(&number.to_le_bytes()[..usize::from(bits / 8)]),
        (Value::F32(number), _) => put(&number.to_le_bytes()),
        (Value::F64(number), _) => put(&number.to_le_bytes()),
        (Value::Entity(entity), _) => put(&entity.0),
        (Value::Tuple(items), _) => {
            items.iter().zip(out.chunks_mut(4)).for_each(|(item, out)| pack(item, &Type::F32, out))
        }
        _ => unreachable!("only fixed-size fields are inline"),
    }
}

pub fn unpack(ty: &Type, bytes: &[u8]) -> Value {
    fn first<const N: usize>(bytes: &[u8]) -> [u8; N] {
        *bytes.first_chunk().expect("the layout has room for each field")
    }
    let floats =
        |count: u8| Value::Tuple(bytes.chunks(4).take(count.into()).map(|bytes| unpack(&Type::F32, bytes)).collect());
    match *ty {
        Type::Bool => Value::Bool(bytes[0] != 0),
        Type::Int { bits, signed } => {
            let length = usize::from(bits / 8);
            let mut wide = [if signed && bytes[length - 1] >= 0x80 { 0xff } else { 0 }; 16];
            wide[..length].copy_from_slice(&bytes[..length]);
            Value::Int(i128::from_le_bytes(wide))
        }
        Type::F32 => Value::F32(f32::from_le_bytes(first(bytes))),
        Type::F64 => Value::F64(f64::from_le_bytes(first(bytes))),
        Type::Vector(length) => floats(length),
        Type::Color => floats(4),
        Type::Entity => Value::Entity(Entity(first(bytes))),
        _ => unreachable!("only fixed-size fields are inline"),
    }
}

impl<'a> RowView<'a> {
    #[inline(always)]
    pub fn to_row(self) -> Row {
        let plain = self.layout.plain_row(|inline| inline.copy_from_slice(self.inline));
        Row { rest: self.rest.cloned(), enabled: self.enabled, derived: self.derived, ..plain }
    }

    fn values(self) -> impl Iterator<Item = (&'a Field, Value)> {
        let mut boxed = self.rest.map(|rest| rest.fields().into_owned()).unwrap_or_default().into_iter();
        self.layout.fields().iter().zip(&self.layout.offsets).map(move |(field, offset)| match offset {
            Some(offset) => (field, unpack(&field.ty, &self.inline[*offset..])),
            None => (field, boxed.next().unwrap_or_default()),
        })
    }

    /// The claimed fields, as a struct.
    pub fn value(self) -> Value {
        Value::fields(self.values().map(|(field, value)| (field.name.as_str(), value)))
    }

    /// The unclaimed values, under the keys that a file gives them.
    pub fn unclaimed(self) -> &'a [(Name, Value)] {
        self.rest.map_or(&[], |rest| &rest.unclaimed)
    }

    /// The claimed fields and then the unclaimed values; with `saved`, only those that a file holds.
    pub fn fields(self, saved: bool) -> Vec<(Name, Value)> {
        let claimed = self.values().filter(|(field, _)| !(saved && field.hints.not_saved));
        claimed
            .map(|(field, value)| (field.name.as_str().into(), value))
            .chain(self.unclaimed().iter().cloned())
            .collect()
    }

    /// Whether every value is inline.
    pub fn is_plain(self) -> bool {
        self.rest.is_none()
    }

    /// Whether they are one type's, and their values are the same to the bit and in the same place.
    pub fn is_copy_of(self, other: Self) -> bool {
        Arc::ptr_eq(self.layout, other.layout)
            && self.rest.map(Arc::as_ptr) == other.rest.map(Arc::as_ptr)
            && self.inline == other.inline
    }

    pub(super) fn same_as(self, other: RowView<'_>) -> bool {
        self.enabled == other.enabled && self.inline == other.inline && self.rest == other.rest
    }

    /// Whether any value in it is wanted. Of the inline ones, only references to entities are tried.
    pub(super) fn holds(self, mut wanted: impl FnMut(&Value) -> bool) -> bool {
        let mut inline = self.layout.fields().iter().zip(&self.layout.offsets).filter_map(|(field, offset)| {
            offset.filter(|_| field.ty == Type::Entity).map(|offset| unpack(&field.ty, &self.inline[offset..]))
        });
        let boxed = self.rest.map(|rest| rest.fields()).unwrap_or_default();
        let mut found = inline.any(|value| wanted(&value));
        for value in boxed.iter().chain(self.unclaimed().iter().map(|(_, value)| value)) {
            value.visit(&mut |value| found = found || wanted(value));
        }
        found
    }
}

impl Row {
    pub fn view(&self) -> RowView<'_> {
        let Self { layout, inline, rest, enabled, derived } = self;
        let inline = &bytemuck::cast_slice(inline)[..layout.stride];
        RowView { layout, inline, rest: rest.as_ref(), enabled: *enabled, derived: *derived }
    }

    /// The claimed fields, as a struct.
    pub fn value(&self) -> Value {
        self.view().value()
    }

    pub fn unclaimed(&self) -> &[(Name, Value)] {
        self.view().unclaimed()
    }

    pub fn remnants(&self) -> impl Iterator<Item = (&Name, Remnant)> {
        self.unclaimed().iter().map(|(key, value)| (key, Remnant::read(key, value.clone())))
    }

    pub fn fields(&self, saved: bool) -> Vec<(Name, Value)> {
        self.view().fields(saved)
    }

    /// This row with its claimed and unclaimed values changed, each within its type.
    pub(super) fn edited(&self, edit: impl FnOnce(&mut Fitted)) -> Self {
        let values = self.view().values().map(|(_, value)| value).collect();
        let mut fitted = Fitted { values, unclaimed: self.unclaimed().to_vec() };
        edit(&mut fitted);
        Self { enabled: self.enabled, derived: self.derived, ..self.layout.row(fitted) }
    }

    /// This row with `edit` called on each value in it, at any depth.
    pub(super) fn with_each_value(&self, mut edit: impl FnMut(&mut Value)) -> Self {
        self.edited(|fitted| {
            let unclaimed = fitted.unclaimed.iter_mut().map(|(_, value)| value);
            fitted.values.iter_mut().chain(unclaimed).for_each(|value| value.visit_mut(&mut edit));
        })
    }

    /// This row with some vectors or numbers changed, if that is all that `fields` has and each is
    /// valid as it stands. It is the common write, and needs none of [`fit`]'s work.
    pub(super) fn with_plain(&self, fields: &Value) -> Option<Self> {
        let (Value::Struct(fields), Some(_)) = (fields, &self.layout.info) else { return None };
        let mut row = self.clone();
        for (position, (name, value)) in fields.iter().enumerate() {
            let index = self.layout.fields().iter().position(|field| field.name == name.as_str())?;
            let numbers = match self.layout.fields()[index].ty {
                Type::F32 => std::slice::from_ref(value),
                Type::Vector(length) => value.items().filter(|items| items.len() == usize::from(length))?,
                Type::Color => value.items().filter(|items| items.len() == 4)?,
                _ => return None,
            };
            let target = &mut bytemuck::cast_slice_mut::<_, f32>(&mut row.inline)[self.layout.offsets[index]? / 4..];
            for (target, number) in target.iter_mut().zip(numbers) {
                *target = Some(number.as_f64()? as f32).filter(|number| number.is_finite())?;
            }
            fields[..position].iter().all(|(earlier, _)| earlier != name).then_some(())?;
        }
        Some(row)
    }

    /// About how many bytes it keeps alive outside itself, with what it shares divided up.
    pub(super) fn weight(&self) -> usize {
        let spilled = if self.inline.spilled() { self.layout.stride } else { 0 };
        let Some(rest) = self.rest.as_ref().filter(|rest| Arc::strong_count(rest) < 64) else { return spilled };
        let mut bytes = size_of::<VariableFields>();
        for value in rest.own_values() {
            value.visit(&mut |value| bytes += size_of::<Value>() + value.as_str().map_or(0, str::len));
        }
        spilled + bytes / Arc::strong_count(rest)
    }
}
