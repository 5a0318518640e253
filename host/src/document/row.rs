//! One component's value in its compact form: fixed-size fields as bytes, the rest behind a pointer
//! that equal values share. The history holds rows too, so it outlives the plugins that made them.

use super::fit::{self, Fitted, Mode, Remnant};
use mortise_value::records::ComponentInfo;
use mortise_value::{Entity, Field, Name, Type, Value};
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

/// How the values of one component type are stored.
pub struct Layout {
    pub name: &'static str,
    /// `None` while no plugin claims the type; all its fields are then unclaimed.
    pub info: Option<ComponentInfo>,
    pub fingerprint: Option<String>,
    /// For each field, where it lies among the inline bytes, which are laid out as `#[repr(C)]`.
    offsets: Vec<Option<usize>>,
    pub(super) inline: std::alloc::Layout,
    latest: Mutex<Option<Arc<Rest>>>,
}

#[derive(PartialEq, Default)]
pub(super) struct Rest {
    fields: Vec<Value>,
    unclaimed: Vec<(Name, Value)>,
}

#[derive(Clone)]
pub struct Row {
    pub layout: Arc<Layout>,
    /// In words, so that it is aligned for any field.
    pub(super) inline: Box<[u64]>,
    pub(super) rest: Option<Arc<Rest>>,
    pub enabled: bool,
}

/// Type names are few, and plugins are promised that they live as long as the process.
fn intern(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().expect("nothing panics under this lock");
    names.get(name).copied().unwrap_or_else(|| {
        let name = String::from(name).leak();
        names.insert(name);
        name
    })
}

/// The size and alignment of a fixed-size type.
fn inline_layout(ty: &Type) -> Option<std::alloc::Layout> {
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
        let offsets = info.iter().flat_map(|info| &info.ty.fields).map(&mut place).collect();
        let fingerprint = info.as_ref().map(|info| super::types::fingerprint(&info.ty));
        Arc::new(Self {
            name: intern(name),
            info,
            fingerprint,
            offsets,
            inline: inline.pad_to_align(),
            latest: Mutex::default(),
        })
    }

    pub fn fields(&self) -> &[Field] {
        self.info.as_ref().map_or(&[], |info| &info.ty.fields)
    }

    pub fn is_derived(&self) -> bool {
        self.info.as_ref().is_some_and(|info| info.derived)
    }

    /// The row for a component's fields as a file holds them, unclaimed ones too.
    pub fn read(self: &Arc<Self>, fields: Vec<(Name, Value)>, mode: Mode) -> Result<Row, fit::Misfit> {
        let fitted = match &self.info {
            Some(info) => fit::fields(fields, &info.ty, None, mode)?,
            None => Fitted { values: Vec::new(), unclaimed: fields },
        };
        Ok(self.row(fitted))
    }

    pub(super) fn row(self: &Arc<Self>, Fitted { values, unclaimed }: Fitted) -> Row {
        let mut inline = vec![0u64; self.inline.size().div_ceil(8)].into_boxed_slice();
        let mut rest = Rest { fields: Vec::new(), unclaimed };
        for ((value, offset), field) in values.into_iter().zip(&self.offsets).zip(self.fields()) {
            match offset {
                Some(offset) => pack(&value, &field.ty, &mut bytemuck::cast_slice_mut(&mut inline)[*offset..]),
                None => rest.fields.push(value),
            }
        }
        let rest = (rest != Rest::default()).then(|| {
            let mut latest = self.latest.lock().expect("nothing panics under this lock");
            let shared = latest.take().filter(|latest| **latest == rest).unwrap_or_else(|| Arc::new(rest));
            latest.insert(shared).clone()
        });
        Row { layout: self.clone(), inline, rest, enabled: true }
    }
}

/// Writes a value that has been fitted to `ty`.
fn pack(value: &Value, ty: &Type, out: &mut [u8]) {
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

fn unpack(ty: &Type, bytes: &[u8]) -> Value {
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

impl Row {
    fn values(&self) -> impl Iterator<Item = (&Field, Value)> {
        let mut boxed = self.rest.iter().flat_map(|rest| &rest.fields);
        self.layout.fields().iter().zip(&self.layout.offsets).map(move |(field, offset)| match offset {
            Some(offset) => (field, unpack(&field.ty, &bytemuck::cast_slice(&self.inline)[*offset..])),
            None => (field, boxed.next().cloned().unwrap_or_default()),
        })
    }

    /// The claimed fields, as a struct.
    pub fn value(&self) -> Value {
        Value::fields(self.values().map(|(field, value)| (field.name.as_str(), value)))
    }

    /// The unclaimed values, under the keys that a file gives them.
    pub fn unclaimed(&self) -> &[(Name, Value)] {
        self.rest.as_ref().map_or(&[], |rest| &rest.unclaimed)
    }

    pub fn remnants(&self) -> impl Iterator<Item = (&Name, Remnant)> {
        self.unclaimed().iter().map(|(key, value)| (key, Remnant::read(key, value.clone())))
    }

    /// The claimed fields and then the unclaimed values; with `saved`, only those that a file holds.
    pub fn fields(&self, saved: bool) -> Vec<(Name, Value)> {
        let claimed = self.values().filter(|(field, _)| !(saved && field.hints.not_saved));
        claimed
            .map(|(field, value)| (field.name.as_str().into(), value))
            .chain(self.unclaimed().iter().cloned())
            .collect()
    }

    /// This row with its claimed and unclaimed values changed, each within its type.
    pub(super) fn edited(&self, edit: impl FnOnce(&mut Fitted)) -> Self {
        let mut fitted =
            Fitted { values: self.values().map(|(_, value)| value).collect(), unclaimed: self.unclaimed().to_vec() };
        edit(&mut fitted);
        Self { enabled: self.enabled, ..self.layout.row(fitted) }
    }

    pub(super) fn same_as(&self, other: &Self) -> bool {
        self.enabled == other.enabled && self.inline == other.inline && self.rest == other.rest
    }
}
