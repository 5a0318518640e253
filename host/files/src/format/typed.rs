//! The files of typed assets, such as materials. Their values are fitted and migrated as a component's are.
//!
//! An edit changes only the values that differ. Whatever the schema does not know stays where it is written.

use super::records::Record;
use mortise_document::fingerprint;
use mortise_document::fit::{self, Fitted, Mode};
use mortise_document::list_matching::{Follower, align, align_keys};
use mortise_value::{Name, Result, StructType, Type, Value, failure};

/// The field with the fingerprint of the schema that the file was written under.
const SCHEMA: &str = "schema";

/// A file under today's schema.
pub struct TypedFile<'a> {
    record: Record,
    ty: &'a StructType,
    pub fitted: Fitted,
    /// It was written under another schema.
    is_migrated: bool,
    /// It is to say which schema it follows.
    names_schema: bool,
}

impl<'a> TypedFile<'a> {
    /// A file that names no schema is migrated if it fits one of the `earlier` ones. Otherwise a misfit is a mistake.
    pub fn new(record: Record, ty: &'a StructType, earlier: &[StructType]) -> Result<Self> {
        let named = record.fields.iter().find(|(name, _)| name == SCHEMA && ty.field(SCHEMA).is_none());
        let named = named
            .and_then(|(_, value)| value.as_str())
            .filter(|named| named.len() == 8 && named.chars().all(|digit| digit.is_ascii_hexdigit()));
        let strict = record.fit(ty, Mode::Read);
        let is_migrated = match named {
            Some(named) => named != fingerprint(ty),
            None => strict.is_err() && earlier.iter().any(|old| record.fit(old, Mode::Read).is_ok()),
        };
        let (has_name, mut fitted) =
            (named.is_some(), if is_migrated { record.fit(ty, Mode::Migrate) } else { strict }?);
        fitted.unclaimed.retain(|(key, _)| !(has_name && key == SCHEMA));
        let names_schema = has_name || (is_migrated && record.fields.iter().all(|(name, _)| name != SCHEMA));
        Ok(Self { record, ty, fitted, is_migrated, names_schema })
    }

    /// A new file, which names its schema.
    pub fn blank(ty: &'a StructType) -> Result<Self> {
        Ok(Self { is_migrated: true, names_schema: true, ..Self::new(Record::default(), ty, &[])? })
    }

    pub fn value(&self) -> Value {
        self.fitted.claimed(self.ty)
    }

    /// Its text with these fields changed, or `None` if they have those values already.
    pub fn edited(&self, changes: Vec<(Name, Value)>) -> Result<Option<String>> {
        let old = self.value();
        let new = fit::fields(changes, self.ty, Some(&old), Mode::Write);
        let new = new.map_err(|misfit| failure!("{} {}", misfit.path, misfit.reason))?.claimed(self.ty);
        if new == old && !self.record.fields.is_empty() {
            return Ok(None);
        }
        let is_path = |key: &Name| key.contains(['.', '+']);
        let (written, mut paths): (Vec<_>, Vec<_>) = match self.is_migrated {
            true => self.all_fields(&self.fitted.unclaimed),
            false => self.record.fields.clone(),
        }
        .into_iter()
        .partition(|(key, _)| !is_path(key));
        let mut follower = Follower::new(&old, &new);
        // What was written inside an item that cannot be followed must move out, or it would be lost.
        let nested =
            self.fitted.unclaimed.iter().filter(|(key, _)| is_path(key) && paths.iter().all(|(own, _)| own != key));
        let mut unsure = follower.follow_all(nested.cloned().collect());
        unsure.retain(|(key, _)| Follower::is_unsure(key) && paths.iter().all(|(taken, _)| taken != key));
        paths = follower.follow_all(paths);
        let fields = updated_fields(written, &old, &new, Some(self.ty));
        self.text(fields.into_iter().chain(paths).chain(unsure).collect()).map(Some)
    }

    /// Its text with no unclaimed values.
    pub fn without_unclaimed(&self) -> Result<String> {
        self.text(self.all_fields(&[]))
    }

    /// The claimed fields and these others, in the order of the file. A default that the file leaves out stays out.
    fn all_fields(&self, others: &[(Name, Value)]) -> Vec<(Name, Value)> {
        let claimed = self.ty.fields.iter().map(|field| field.name.as_str().into()).zip(self.fitted.values.clone());
        let mut fields: Vec<(Name, Value)> = claimed.chain(others.iter().cloned()).collect();
        if self.names_schema {
            fields.insert(0, (SCHEMA.into(), Value::None));
        }
        let is_named = |written: &Name, name: &Name| {
            written == name || self.ty.field(name).is_some_and(|field| field.hints.was.iter().any(|was| was == written))
        };
        let place = |name: &Name| self.record.fields.iter().position(|(written, _)| is_named(written, name));
        let is_default = |name: &Name, value: &Value| self.ty.field(name).is_some_and(|field| field.default == *value);
        fields
            .retain(|(name, value)| self.record.fields.is_empty() || place(name).is_some() || !is_default(name, value));
        fields.sort_by_key(|(name, _)| place(name).unwrap_or(usize::MAX));
        fields
    }

    fn text(&self, mut fields: Vec<(Name, Value)>) -> Result<String> {
        for (_, value) in
            fields.iter_mut().filter(|(name, _)| self.names_schema && name == SCHEMA && self.ty.field(SCHEMA).is_none())
        {
            *value = Value::Text(fingerprint(self.ty));
        }
        self.record.text_with(fields)
    }
}

/// The written fields of a struct after its value has gone from `old` to `new`. With no type, the fields that `new`
/// lacks are taken to be unknown ones.
pub fn updated_fields(
    mut written: Vec<(Name, Value)>,
    old: &Value,
    new: &Value,
    ty: Option<&StructType>,
) -> Vec<(Name, Value)> {
    let Value::Struct(fields) = new else { return written };
    for (name, new) in fields.iter().filter(|(name, new)| old.field(name) != Some(new)) {
        let field = ty.and_then(|ty| ty.field(name));
        let earlier =
            field.iter().flat_map(|field| &field.hints.was).filter(|was| ty.is_some_and(|ty| ty.field(was).is_none()));
        let mut names = [name.as_str()].into_iter().chain(earlier.map(String::as_str));
        match names.find_map(|name| written.iter().position(|(own, _)| own == name)) {
            Some(place) => {
                let value = updated(
                    &written[place].1,
                    old.field(name).unwrap_or(&Value::None),
                    new,
                    field.map(|field| &field.ty),
                );
                written[place] = (name.clone(), value);
            }
            None => written.push((name.clone(), new.clone())),
        }
    }
    written
}

/// A written value after its fitted form has gone from `old` to `new`.
fn updated(written: &Value, old: &Value, new: &Value, ty: Option<&Type>) -> Value {
    let unfolded = ty.map(Type::unfolded);
    let ty = unfolded.as_deref();
    let inner = match ty {
        Some(Type::Option(inner) | Type::List(inner) | Type::Map(_, inner)) => Some(&**inner),
        _ => None,
    };
    match (written, old, new) {
        _ if old == new => written.clone(),
        _ if ty == Some(&Type::Any) => new.clone(),
        (Value::Some(written), Value::Some(old), Value::Some(new)) => {
            Value::Some(Box::new(updated(written, old, new, inner)))
        }
        (_, Value::Some(old), Value::Some(new)) => updated(written, old, new, inner),
        (Value::Struct(fields), Value::Struct(_), Value::Struct(_)) => {
            let ty = if let Some(Type::Struct(ty)) = ty { Some(ty) } else { None };
            Value::Struct(updated_fields(fields.clone(), old, new, ty))
        }
        // A struct may be written with its type's name in front.
        (Value::Variant(name, Some(fields)), Value::Struct(_), Value::Struct(_)) => {
            Value::Variant(name.clone(), Some(Box::new(updated(fields, old, new, ty))))
        }
        (Value::Variant(_, Some(written)), Value::Variant(name, Some(old)), Value::Variant(same, Some(new)))
            if name == same =>
        {
            let payload = ty.and_then(|ty| ty.payload(name));
            Value::Variant(name.clone(), Some(Box::new(updated(written, old, new, payload))))
        }
        (Value::List(written) | Value::Tuple(written), Value::List(old), Value::List(new))
            if written.len() == old.len() =>
        {
            let item = |(new, source): (&Value, Option<usize>)| {
                source.map_or_else(|| new.clone(), |at| updated(&written[at], &old[at], new, inner))
            };
            Value::List(new.iter().zip(align(old, new)).map(item).collect())
        }
        (Value::Tuple(written), Value::Tuple(old), Value::Tuple(new))
            if written.len() == new.len() && old.len() == new.len() =>
        {
            let types = if let Some(Type::Tuple(types)) = ty { &types[..] } else { &[] };
            Value::Tuple((0..new.len()).map(|at| updated(&written[at], &old[at], &new[at], types.get(at))).collect())
        }
        (Value::Map(written), Value::Map(old), Value::Map(new)) if written.len() == old.len() => {
            let entry = |((key, new), source): (&(Value, Value), Option<usize>)| {
                (key.clone(), source.map_or_else(|| new.clone(), |at| updated(&written[at].1, &old[at].1, new, inner)))
            };
            Value::Map(new.iter().zip(align_keys(old, new)).map(entry).collect())
        }
        _ => new.clone(),
    }
}
