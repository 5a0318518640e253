//! The component types that loaded plugins claim.

use super::fit::{self, Mode};
use super::row::{Layout, Row};
use mortise_value::records::ComponentInfo;
use mortise_value::{Result, StructType, Type, bail, failure, split_number};
use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

#[derive(Default)]
pub struct Types {
    layouts: BTreeMap<&'static str, Arc<Layout>>,
    /// The defaults of the components that every entity has.
    essentials: Vec<Row>,
}

impl Types {
    /// These types. One that has not changed keeps its layout, so that nothing of it migrates.
    pub fn succeeding(&self, infos: impl Iterator<Item = ComponentInfo>) -> Self {
        let layout = |info: ComponentInfo| match self.get(&info.name) {
            Some(same) if same.info.as_ref() == Some(&info) => same.clone(),
            _ => Layout::new(&info.name.clone(), Some(info)),
        };
        let layouts: BTreeMap<_, _> =
            infos.map(with_fitted_defaults).map(layout).map(|layout| (layout.name, layout)).collect();
        let essential = layouts.values().filter(|layout| layout.info.as_ref().is_some_and(|info| info.essential));
        Self { essentials: essential.filter_map(|layout| layout.read(Vec::new(), Mode::Write).ok()).collect(), layouts }
    }

    pub fn get(&self, name: &str) -> Option<&Arc<Layout>> {
        self.layouts.get(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Arc<Layout>, &ComponentInfo)> {
        self.layouts.values().filter_map(|layout| Some((layout, layout.info.as_ref()?)))
    }

    /// The defaults of the components that every entity has, or of those that are `wanted`.
    pub fn essential_rows(&self, wanted: impl Fn(&Layout) -> bool) -> impl Iterator<Item = Row> {
        self.essentials.iter().filter(move |row| wanted(&row.layout)).cloned()
    }

    fn once_named(&self, name: &str) -> Option<&Arc<Layout>> {
        self.iter().find(|(_, info)| info.was.iter().any(|was| was == name)).map(|(layout, _)| layout)
    }

    /// The layout that claims data stored under this name, which may have a number. The name is its type's own, or one
    /// of the earlier ones.
    pub fn claiming(&self, name: &str) -> Option<Arc<Layout>> {
        let (ty, number) = split_number(name);
        self.get(ty).or_else(|| self.once_named(ty))?.numbered(number.unwrap_or(1))
    }

    /// The type of this stored name, or the only one of this short name, or one that had this name earlier.
    pub fn resolve(&self, name: &str) -> Result<&Arc<Layout>> {
        if let Some(layout) = self.get(name) {
            return Ok(layout);
        }
        let short = |layout: &&Arc<Layout>| layout.name.rsplit_once('.').is_some_and(|(_, short)| short == name);
        match self.layouts.values().filter(short).collect::<Vec<_>>()[..] {
            [only] => Ok(only),
            [] => self.once_named(name).ok_or_else(|| failure!("no loaded plugin has a component type {name:?}")),
            [first, second, ..] => bail!("{name:?} could be {} or {}: use the whole name", first.name, second.name),
        }
    }
}

/// A plugin may give a default in any form that a write may have, such as a whole number for an `f32`. Rows take it as it
/// is, so it is fitted here, once.
fn with_fitted_defaults(mut info: ComponentInfo) -> ComponentInfo {
    let given = info.ty.fields.iter().map(|field| (field.name.as_str().into(), field.default.clone())).collect();
    let fitted = fit::fields(given, &info.ty, None, Mode::Write).map(|fitted| fitted.values).unwrap_or_default();
    info.ty.fields.iter_mut().zip(fitted).for_each(|(field, default)| field.default = default);
    info
}

/// Changes with the names, earlier names and types of the saved fields, and with nothing else. A file records it,
/// which tells a value saved under an older schema from a mistyped one.
pub fn fingerprint(ty: &StructType) -> String {
    let mut text = String::new();
    spell_fields(ty, &mut text);
    stable_hash(&text)
}

/// FNV-1a in hexadecimal, which is the same in every build.
pub fn stable_hash(text: &str) -> String {
    format!("{:08x}", const_fnv1a_hash::fnv1a_hash_str_32(text))
}

fn spell_fields(ty: &StructType, out: &mut String) {
    for field in ty.fields.iter().filter(|field| !field.hints.not_saved) {
        out.extend([&field.name].into_iter().chain(&field.hints.was).flat_map(|name| [name, " "]));
        spell(&field.ty, out);
    }
}

fn spell(ty: &Type, out: &mut String) {
    out.push('(');
    match ty {
        Type::Struct(ty) => spell_fields(ty, out),
        Type::Enum(ty) => ty.variants.iter().for_each(|variant| {
            out.extend(["|", &variant.name]);
            variant.payload.iter().for_each(|payload| spell(payload, out));
        }),
        Type::Option(inner) | Type::List(inner) => {
            out.push(if matches!(ty, Type::List(_)) { '*' } else { '?' });
            spell(inner, out);
        }
        Type::Map(key, value) => {
            out.push(':');
            [key, value].into_iter().for_each(|part| spell(part, out));
        }
        Type::Tuple(items) => items.iter().for_each(|item| spell(item, out)),
        Type::Recursive(ty) => {
            out.push('^');
            ty.definition.iter().for_each(|definition| spell(definition, out));
        }
        leaf => write!(out, "{}", mortise_value::Data::to_value(leaf)).expect("a string takes any text"),
    }
    out.push(')');
}
