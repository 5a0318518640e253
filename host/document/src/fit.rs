//! Fits values to a schema. Writes, opened files and reloads all go through here.
//!
//! A field is matched by name, then by an earlier name, and otherwise takes its default. What fits
//! nowhere is set aside under its path, and is taken back when a schema fits it again.

use super::list_matching::align_keys;
use super::partial_items;
use mortise_value::{AssetRef, EnumType, Field, Name, StructType, Type, Value};

/// How deep values may nest in a type that contains itself.
const MAX_TYPED_DEPTH: usize = 64;
/// How deep any value may nest. That leaves room for a prefab's overrides around a typed one, and stays below the
/// limit of the file's reader.
const MAX_DEPTH: usize = 84;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// A plugin's write: an unknown field or a value that does not fit is an error.
    Write,
    /// A file saved under this very schema: a value that does not fit is an error.
    Read,
    /// Data of another schema: nothing is an error, and no number is rounded.
    Migrate,
}

/// A value that does not fit, such as `position` and `needs 3 numbers, but has 2`.
#[derive(Debug)]
pub struct Misfit {
    pub path: String,
    pub reason: String,
}

/// A component's values in its schema's order, and what is left over, as a file spells it.
pub struct Fitted {
    pub values: Vec<Value>,
    pub unclaimed: Vec<(Name, Value)>,
}

impl Fitted {
    /// The claimed fields, as a struct.
    pub fn claimed(&self, ty: &StructType) -> Value {
        Value::fields(ty.fields.iter().map(|field| field.name.as_str()).zip(self.values.iter().cloned()))
    }
}

/// A value that no field claims.
///
/// A file spells it `path: value`. If a field holds that path, it is `path+1: Displaced(value,
/// stand_in)`: it comes back only if the user has not changed the default that stood in for it.
pub struct Remnant {
    pub path: String,
    pub value: Value,
    stand_in: Option<Value>,
}

impl Remnant {
    pub fn read(key: &str, value: Value) -> Self {
        if let (Some((path, _)), Value::Variant(name, Some(payload))) = (key.rsplit_once('+'), &value)
            && let (true, Some([value, stand_in @ ..])) = (name == "Displaced", payload.items())
        {
            return Self { path: path.into(), value: value.clone(), stand_in: stand_in.first().cloned() };
        }
        Self { path: key.into(), value, stand_in: None }
    }

    fn spell_all(mut remnants: Vec<Self>) -> Vec<(Name, Value)> {
        remnants.sort_by(|a, b| (&a.path, a.stand_in.is_some()).cmp(&(&b.path, b.stand_in.is_some())));
        let mut spelled = Vec::new();
        for group in remnants.chunk_by(|a, b| a.path == b.path) {
            let plain = usize::from(group[0].stand_in.is_none());
            spelled.extend(group[..plain].iter().map(|first| (first.path.as_str().into(), first.value.clone())));
            // A file may have used such a key for a plain value.
            let keys = (1..).map(|number| format!("{}+{number}", group[0].path));
            let free = keys.filter(|key| remnants.binary_search_by(|other| other.path.cmp(key)).is_err());
            spelled.extend(group[plain..].iter().zip(free).map(|(remnant, key)| {
                let payload = Value::Tuple([&remnant.value].into_iter().chain(&remnant.stand_in).cloned().collect());
                (key.into(), Value::Variant("Displaced".into(), Some(Box::new(payload))))
            }));
        }
        spelled
    }
}

/// Fits a struct's fields. Those left out come from `base`, or else are defaults.
pub fn fields(given: Vec<(Name, Value)>, ty: &StructType, base: Option<&Value>, mode: Mode) -> Result<Fitted, Misfit> {
    let (remnants, given): (Vec<_>, Vec<_>) =
        given.into_iter().partition(|(key, _)| mode != Mode::Write && key.contains(['.', '+']));
    let remnants = remnants.into_iter().map(|(key, value)| Remnant::read(&key, value)).collect();
    let mut fitter = Fitter { remnants, keeps_old: base.is_some(), ..Fitter::new(mode) };
    let values = fitter.fields(&given, ty, base)?;
    // A field has the plain key for its path, whatever the file said of what it displaced.
    for remnant in fitter.remnants.iter_mut().filter(|it| it.stand_in.is_none() && ty.field(&it.path).is_some()) {
        remnant.stand_in = Some(no_stand_in());
    }
    Ok(Fitted { values, unclaimed: Remnant::spell_all(fitter.remnants) })
}

/// A number or other single value under a new type, if nothing of it is lost.
pub(super) fn retyped(value: &Value, ty: &Type) -> Option<Value> {
    Fitter::new(Mode::Migrate).value(value, ty, None).ok()
}

struct Fitter {
    mode: Mode,
    remnants: Vec<Remnant>,
    path: String,
    depth: usize,
    /// Whether this is a change to a value, whose items keep the fields that the change leaves out.
    keeps_old: bool,
}

type Fit<T = Value> = Result<T, Misfit>;

impl Fitter {
    fn new(mode: Mode) -> Self {
        Self { mode, remnants: Vec::new(), path: String::new(), depth: 0, keeps_old: false }
    }

    fn misfit(&self, reason: String) -> Misfit {
        Misfit { path: self.path.clone(), reason }
    }

    fn wrong(&self, needed: &str, found: &Value) -> Misfit {
        self.misfit(format!("needs {needed}, but has {}", found.describe()))
    }

    fn inside<T>(&mut self, step: &str, work: impl FnOnce(&mut Self) -> T) -> T {
        let length = self.path.len();
        self.path.extend([if length == 0 { "" } else { "." }, step]);
        let outcome = work(self);
        self.path.truncate(length);
        outcome
    }

    fn fields(&mut self, given: &[(Name, Value)], ty: &StructType, base: Option<&Value>) -> Fit<Vec<Value>> {
        let mut unused: Vec<Option<&(Name, Value)>> = given.iter().map(Some).collect();
        let mut values = Vec::with_capacity(ty.fields.len());
        for field in &ty.fields {
            // An earlier name that another field now has is that field's.
            let earlier = || field.hints.was.iter().filter(|was| ty.field(was).is_none());
            let mut take =
                |name: &String| unused.iter_mut().find(|slot| slot.is_some_and(|(key, _)| key == name))?.take();
            let found = std::iter::once(&field.name).chain(earlier()).find_map(&mut take).map(|(_, value)| value);
            if self.mode == Mode::Migrate {
                for was in earlier() {
                    self.follow_rename(was, take(was).map(|(_, value)| value), field);
                }
            }
            let fallback = base.and_then(|base| base.field(&field.name)).unwrap_or(&field.default);
            values.push(self.inside(&field.name, |fitter| fitter.slot(found, &field.ty, fallback))?);
        }
        for (name, value) in unused.into_iter().flatten() {
            self.inside(name, |fitter| {
                if fitter.mode == Mode::Write {
                    let known: Vec<&str> = ty.fields.iter().map(|field| field.name.as_str()).collect();
                    return Err(fitter.misfit(format!("is not a field; there are: {}", known.join(", "))));
                }
                fitter.remnants.push(Remnant { path: fitter.path.clone(), value: value.clone(), stand_in: None });
                Ok(())
            })?;
        }
        Ok(values)
    }

    /// Files what was set aside from a renamed field under its new name. That is how a value comes
    /// back when `was` is added a version too late, and its field has had the default meanwhile.
    fn follow_rename(&mut self, old: &str, left_behind: Option<&Value>, field: &Field) {
        if self.remnants.is_empty() && left_behind.is_none() {
            return;
        }
        let [old, new] = [old, &field.name].map(|name| self.inside(name, |fitter| fitter.path.clone()));
        self.remnants.extend(left_behind.map(|value| Remnant {
            path: old.clone(),
            value: value.clone(),
            stand_in: None,
        }));
        for remnant in &mut self.remnants {
            if let Some(rest) = remnant.path.strip_prefix(&old).filter(|rest| rest.is_empty() || rest.starts_with('.'))
            {
                if rest.is_empty() && remnant.stand_in.is_none() {
                    remnant.stand_in = Some(field.default.clone());
                }
                remnant.path = format!("{new}{rest}");
            }
        }
    }

    /// The value for one place: what is there, or what was set aside from there, or the fallback.
    fn slot(&mut self, found: Option<&Value>, ty: &Type, fallback: &Value) -> Fit {
        if self.mode != Mode::Migrate {
            return found.map_or_else(|| Ok(fallback.clone()), |found| self.value(found, ty, Some(fallback)));
        }
        let (mut earlier, others): (Vec<_>, _) =
            std::mem::take(&mut self.remnants).into_iter().partition(|remnant| remnant.path == self.path);
        self.remnants = others;
        // A stand-in that the user left alone is nobody's work.
        let users = found.filter(|found| !earlier.iter().any(|remnant| remnant.stand_in.as_ref() == Some(found)));
        let kept = users.and_then(|value| self.value(value, ty, None).ok());
        let value = match kept {
            Some(kept) => kept,
            None => {
                let fitting = |index: usize| Some((index, self.value(&earlier[index].value, ty, None).ok()?));
                let returned = (0..earlier.len()).rev().find_map(fitting).map(|(index, value)| {
                    earlier.remove(index);
                    value
                });
                let stays = returned.is_none();
                let value = returned.or_else(|| self.value(found.filter(|_| users.is_none())?, ty, None).ok());
                let value = value.unwrap_or_else(|| fallback.clone());
                earlier.extend(users.map(|value| Remnant {
                    path: self.path.clone(),
                    value: value.clone(),
                    stand_in: None,
                }));
                // A value that came back is the user's own, and must not pass for a stand-in.
                earlier.iter_mut().for_each(|remnant| remnant.stand_in = stays.then(|| value.clone()));
                value
            }
        };
        // The field itself has the plain key, so each of these must be spelled as displaced.
        earlier
            .iter_mut()
            .filter(|remnant| remnant.stand_in.is_none())
            .for_each(|remnant| remnant.stand_in = Some(no_stand_in()));
        self.remnants.extend(earlier);
        Ok(value)
    }

    /// Fits the items of a list, tuple or map. `old` has the item that each was, where that is known.
    fn items<'a>(
        &mut self,
        items: impl Iterator<Item = (&'a Value, &'a Type)>,
        old: &[Option<&Value>],
    ) -> Fit<Vec<Value>> {
        let item = |(index, (value, ty)): (usize, (&Value, &Type))| {
            self.inside(&index.to_string(), |fitter| match old.get(index) {
                Some(Some(old)) => fitter.slot(Some(value), ty, old),
                _ => fitter.slot(Some(value), ty, &ty.default_value()),
            })
        };
        items.enumerate().map(item).collect()
    }

    /// A failure comes before anything inside the value has been set aside or taken back.
    fn value(&mut self, value: &Value, ty: &Type, base: Option<&Value>) -> Fit {
        if self.depth >= MAX_TYPED_DEPTH {
            return Err(self.misfit(format!("is nested more than {MAX_TYPED_DEPTH} deep")));
        }
        self.depth += 1;
        let outcome = self.converted(value, &ty.unfolded(), base);
        self.depth -= 1;
        outcome
    }

    fn converted(&mut self, value: &Value, ty: &Type, base: Option<&Value>) -> Fit {
        let old = base.filter(|_| self.keeps_old);
        let old_if_partial = || old.filter(|_| ty.lacks_fields(value));
        Ok(match (ty, value) {
            (Type::Any | Type::Recursive(_), _) => {
                storable(value, self.depth).map(|()| value.clone()).map_err(|reason| self.misfit(reason))?
            }
            (Type::Option(_), Value::None) => Value::None,
            (Type::Option(inner), _) => {
                let [value, base] = [Some(value), base]
                    .map(|value| if let Some(Value::Some(inner)) = value { Some(&**inner) } else { value });
                Value::Some(Box::new(self.value(value.expect("given above"), inner, base)?))
            }
            (_, Value::Some(inner)) => self.value(inner, ty, base)?,
            (Type::Bool, Value::Bool(_)) | (Type::Text, Value::Text(_)) => value.clone(),
            (Type::Entity, Value::Entity(_)) | (Type::Asset, Value::Asset(_)) => value.clone(),
            (Type::Asset, Value::Text(path)) => Value::Asset(Box::new(AssetRef::new(path))),
            (Type::Int { .. }, _) => {
                let range = ty.int_range().expect("an integer type");
                let number = value.as_int().filter(|number| range.contains(number));
                Value::Int(number.ok_or_else(|| {
                    self.wrong(&format!("a whole number from {} to {}", range.start(), range.end()), value)
                })?)
            }
            (Type::F32, _) => self.single(value)?,
            (Type::F64, _) => Value::F64(self.double(value)?),
            // RON lets a tuple have its type's name in front, as in `Vec3(1, 2, 3)`.
            (Type::Vector(_) | Type::Color | Type::Tuple(_), Value::Variant(_, Some(inner)))
                if self.mode == Mode::Read =>
            {
                self.value(inner, ty, base)?
            }
            (Type::Vector(length), _) => self.numbers(value, usize::from(*length))?,
            (Type::Color, Value::List(rgb) | Value::Tuple(rgb)) if rgb.len() == 3 && self.mode != Mode::Migrate => {
                self.numbers(&Value::Tuple([rgb, &[Value::F32(1.0)][..]].concat()), 4)?
            }
            (Type::Color, _) => self.numbers(value, 4)?,
            (Type::Enum(ty), Value::Variant(name, payload)) => self.variant(name, payload.as_deref(), ty, old)?,
            (Type::Enum(ty), Value::Text(name)) => self.variant(name, None, ty, None)?,
            // A vector or a colour is one value. It could not come back from numbers that were set aside one by one.
            (Type::List(_) | Type::Tuple(_), Value::Tuple(numbers))
                if self.mode == Mode::Migrate && would_split(numbers, ty) =>
            {
                return Err(self.wrong("other items", value));
            }
            (Type::List(item), Value::List(items) | Value::Tuple(items)) => {
                let old = old_if_partial().and_then(Value::items).map(|old| partial_items::sources(old, items));
                Value::List(self.items(items.iter().map(|value| (value, &**item)), &old.unwrap_or_default())?)
            }
            (Type::Tuple(types), Value::List(items) | Value::Tuple(items)) if types.len() == items.len() => {
                let old = Vec::from_iter(old.and_then(Value::items).unwrap_or_default().iter().map(Some));
                Value::Tuple(self.items(items.iter().zip(types), &old)?)
            }
            (Type::Map(key, item), Value::Map(entries)) => {
                let mut strict = Self { path: self.path.clone(), depth: self.depth, ..Self::new(Mode::Write) };
                let keys = entries.iter().map(|(value, _)| strict.value(value, key, None)).collect::<Fit<Vec<_>>>()?;
                let old = match old_if_partial() {
                    Some(Value::Map(old)) => align_keys(old, entries).into_iter().map(|at| Some(&old[at?].1)).collect(),
                    _ => Vec::new(),
                };
                let items = self.items(entries.iter().map(|(_, value)| (value, &**item)), &old)?;
                Value::Map(keys.into_iter().zip(items).collect())
            }
            (Type::Struct(ty), Value::Struct(given)) => {
                let values = self.fields(given, ty, base)?;
                Value::fields(ty.fields.iter().map(|field| field.name.as_str()).zip(values))
            }
            (Type::Struct(named), Value::Variant(name, Some(inner)))
                if named.name.rsplit("::").next() == Some(name) =>
            {
                self.value(inner, ty, base)?
            }
            (Type::Bool, _) => return Err(self.wrong("true or false", value)),
            (Type::Text, _) => return Err(self.wrong("a text", value)),
            (Type::Entity, _) => return Err(self.wrong("an entity", value)),
            (Type::Asset, _) => return Err(self.wrong("an asset", value)),
            (Type::Enum(ty), _) => return Err(self.wrong(&choices(ty), value)),
            (Type::List(_), _) => return Err(self.wrong("a list", value)),
            (Type::Tuple(types), _) => return Err(self.wrong(&format!("{} items", types.len()), value)),
            (Type::Map(..), _) => return Err(self.wrong("a map", value)),
            (Type::Struct(_), _) => return Err(self.wrong("named fields", value)),
        })
    }

    fn variant(&mut self, name: &str, payload: Option<&Value>, ty: &EnumType, old: Option<&Value>) -> Fit {
        let renamed = || ty.variants.iter().find(|variant| variant.was.iter().any(|was| was == name));
        let Some(variant) = ty.variants.iter().find(|variant| variant.name == name).or_else(renamed) else {
            return Err(self.misfit(format!("needs {}, but has {name:?}", choices(ty))));
        };
        let payload = match (&variant.payload, payload) {
            (_, None) => return Ok(variant.default_value()),
            // With RON's `unwrap_variant_newtypes`, `Spot((angle: 1))` is written `Spot(angle: 1)`.
            (Some(Type::Tuple(only)), Some(bare))
                if self.mode == Mode::Read && only.len() == 1 && bare.items().is_none_or(|items| items.len() > 1) =>
            {
                return self.variant(name, Some(&Value::Tuple(vec![bare.clone()])), ty, None);
            }
            // Under the variant's name, so that two variants' fields of one name stay apart.
            (Some(ty), Some(payload)) => {
                let old = match old {
                    Some(Value::Variant(was, old)) if *was == variant.name => old.as_deref(),
                    _ => None,
                };
                self.inside(&variant.name, |fitter| fitter.value(payload, ty, old))?
            }
            (None, Some(_)) => return Err(self.misfit(format!("is {name}, which takes no data"))),
        };
        Ok(Value::Variant(variant.name.as_str().into(), Some(Box::new(payload))))
    }

    fn numbers(&self, value: &Value, length: usize) -> Fit {
        match value.items() {
            Some(items) if items.len() == length => {
                Ok(Value::Tuple(items.iter().map(|item| self.single(item)).collect::<Fit<_>>()?))
            }
            Some(items) => Err(self.misfit(format!("needs {length} numbers, but has {}", items.len()))),
            None => Err(self.wrong(&format!("{length} numbers"), value)),
        }
    }

    fn double(&self, value: &Value) -> Fit<f64> {
        let number = if let Value::F32(number) = value { Some(widen(*number)) } else { value.as_f64() };
        let lossless = |number: &f64| {
            self.mode != Mode::Migrate || !matches!(value, Value::Int(whole) if *whole != *number as i128)
        };
        number.filter(|number| number.is_finite()).filter(lossless).ok_or_else(|| self.wrong("a finite number", value))
    }

    fn single(&self, value: &Value) -> Fit {
        if matches!(value, Value::F32(number) if number.is_finite()) {
            return Ok(value.clone());
        }
        let wide = self.double(value)?;
        let narrow = wide as f32;
        let lossless = || self.mode != Mode::Migrate || f64::from(narrow) == wide || widen(narrow) == wide;
        if narrow.is_finite() && lossless() {
            Ok(Value::F32(narrow))
        } else {
            Err(self.wrong("a number of 32 bits", value))
        }
    }
}

/// Whether these are the numbers of a vector or a colour, and some would not fit as the items of a list or tuple.
fn would_split(numbers: &[Value], ty: &Type) -> bool {
    let misfits = |(index, number): (usize, &Value)| match ty {
        Type::List(item) => retyped(number, item).is_none(),
        Type::Tuple(types) => types.get(index).and_then(|ty| retyped(number, ty)).is_none(),
        _ => true,
    };
    let is_vector =
        (2..=4).contains(&numbers.len()) && numbers.iter().all(|it| matches!(it, Value::F32(_) | Value::F64(_)));
    is_vector && numbers.iter().enumerate().any(misfits)
}

/// Marks a displaced value whose field holds the user's own value. No field can hold this itself.
fn no_stand_in() -> Value {
    Value::Variant("Displaced".into(), None)
}

/// By way of its decimal digits, so that 0.1 stays 0.1 in a reload just as it does in a file.
fn widen(number: f32) -> f64 {
    if number.abs() < 1e7 && number == (number as i32) as f32 {
        return number.into();
    }
    number.to_string().parse().expect("a float reads its own digits")
}

fn choices(ty: &EnumType) -> String {
    format!("one of {}", ty.variants.iter().map(|variant| variant.name.as_str()).collect::<Vec<_>>().join(", "))
}

/// Whether a file can hold this value and give it back.
pub fn storable(value: &Value, depth: usize) -> Result<(), String> {
    let name = |name: &Name| {
        let plain = !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        if plain { Ok(()) } else { Err(format!("has the name {name:?}, which is not an identifier: use a map")) }
    };
    let inner = |value: &Value| storable(value, depth + 1);
    match value {
        _ if depth > MAX_DEPTH => Err(format!("is nested more than {MAX_DEPTH} deep")),
        Value::Bytes(_) => Err("holds bytes, which a scene cannot".into()),
        Value::F32(_) | Value::F64(_) if !value.as_f64().is_some_and(f64::is_finite) => {
            Err(format!("needs a finite number, but has {value}"))
        }
        Value::Some(value) => inner(value),
        Value::List(items) | Value::Tuple(items) => items.iter().try_for_each(inner),
        Value::Map(entries) => entries.iter().flat_map(|(key, value)| [key, value]).try_for_each(inner),
        Value::Struct(fields) => fields.iter().try_for_each(|(key, value)| name(key).and_then(|()| inner(value))),
        Value::Variant(key, payload) => match payload.as_deref() {
            None => name(key),
            Some(payload @ (Value::Tuple(_) | Value::Struct(_))) => name(key).and_then(|()| inner(payload)),
            Some(_) => Err(format!("has a variant {key} whose data is neither a tuple nor a struct")),
        },
        _ => Ok(()),
    }
}
