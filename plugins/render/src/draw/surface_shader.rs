//! A material's shader, as it is kept in the asset store, and its pipelines.

use super::mip_levels::Encoding;
use super::pipelines::{self, Job, Look, Variant};
use mortise_sdk::gpu::{BindingKind, Handle, Pipeline};
use mortise_sdk::prelude::*;
use mortise_sdk::{Asset, Assets, Field, Type, record};
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::{Rc, Weak};

/// The types and functions that a shader can use.
pub const PRELUDE: &str = include_str!("shaders/surface.wgsl");

/// The binding of the parameters in group 1. The textures follow it.
pub const FIRST_BINDING: usize = pipelines::SURFACE.len();

pub type Values = BTreeMap<String, Value>;

record! {
    pub struct Shader {
        /// The file's text, with its own names changed so that none is also the renderer's. It defines
        /// `changed_surface` and `moved_vertex`.
        source: String,
        parameters: Vec<Parameter>,
        /// The size of the parameters' struct, in bytes.
        size: usize,
        /// Whether it has the function `displace`.
        displaces: bool,
        /// Whether it names the time anywhere.
        uses_time: bool,
    }

    /// A member of the struct `Parameters`, or a texture.
    pub struct Parameter {
        field: Field,
        /// Where it is in the struct, in bytes.
        offset: usize,
        /// How many numbers it has there.
        words: usize,
        /// For a texture, whether it holds plain numbers instead of colours.
        is_data: bool,
    }
}

impl Asset for Shader {
    const KIND: &'static str = "shader";
}

impl Parameter {
    /// What a material gives it, in the form of its type, or `None` if that does not fit.
    pub fn fit(&self, given: &Value) -> Option<Value> {
        let numbers = |count: usize| {
            let (Value::Tuple(parts) | Value::List(parts)) = given else { return None };
            let opaque = (self.field.ty == Type::Color && parts.len() == 3).then_some(Some(1.0));
            let numbers = parts.iter().map(Value::as_f64).chain(opaque).map(|part| Some(Value::F32(part? as f32)));
            numbers.collect::<Option<Vec<_>>>().filter(|parts| parts.len() == count).map(Value::Tuple)
        };
        match (&self.field.ty, given) {
            (Type::Asset, Value::Asset(_)) => Some(given.clone()),
            (Type::Asset, Value::Text(path)) => Some(AssetRef::new(path).to_value()),
            (Type::F32, _) => given.as_f64().map(|number| Value::F32(number as f32)),
            (ty @ Type::Int { .. }, _) => {
                given.as_int().filter(|it| ty.int_range().is_some_and(|all| all.contains(it))).map(Value::Int)
            }
            (Type::Vector(count), _) => numbers(usize::from(*count)),
            (Type::Color, _) => numbers(4),
            _ => None,
        }
    }

    pub fn value(&self, values: &Values) -> Value {
        values.get(&self.field.name).and_then(|given| self.fit(given)).unwrap_or_else(|| self.field.default.clone())
    }

    pub fn is_texture(&self) -> bool {
        self.field.ty == Type::Asset
    }
}

impl Shader {
    pub(super) fn source_or_plain(shader: Option<&Self>) -> String {
        const PLAIN: &str = "fn changed_surface(standard: Surface) -> Surface { return standard; }
            fn moved_vertex(vertex: Vertex) -> vec3<f32> { return vertex.position; }";
        format!("{}\n{PRELUDE}", shader.map_or(PLAIN, |shader| &shader.source))
    }

    /// All the WGSL with which it would be drawn.
    pub fn whole_source(&self) -> String {
        pipelines::source_for_meshes(Job::Shade(Look::default(), Handle::default()), Variant::default(), Some(self))
    }

    /// What it adds to a material's bind group.
    pub(super) fn bindings(&self) -> Vec<BindingKind> {
        let textures = self.parameters.iter().filter(|parameter| parameter.is_texture());
        [BindingKind::UNIFORM].into_iter().chain(textures.map(|_| BindingKind::TEXTURE)).collect()
    }

    pub(super) fn textures(&self, values: &Values) -> Vec<(AssetRef, Encoding)> {
        let texture = |parameter: &Parameter| {
            let encoding = if parameter.is_data { Encoding::Data } else { Encoding::Color };
            (AssetRef::from_value(parameter.value(values)).unwrap_or_default(), encoding)
        };
        self.parameters.iter().filter(|parameter| parameter.is_texture()).map(texture).collect()
    }

    /// The struct of its parameters. Colours are in linear light.
    pub(super) fn uniforms(&self, values: &Values) -> Vec<u32> {
        let mut words = vec![0; self.size.max(1).next_multiple_of(16) / 4];
        for parameter in &self.parameters {
            let bits = |number: &Value| (number.as_f64().unwrap_or_default() as f32).to_bits();
            let own = match (&parameter.field.ty, parameter.value(values)) {
                (Type::Color, color) => {
                    Color::from_value(color).unwrap_or_default().to_linear().to_array().map(f32::to_bits).into()
                }
                (_, Value::Tuple(parts)) => parts.iter().map(bits).collect(),
                (_, Value::Int(number)) => vec![number as u32],
                (Type::F32, number) => vec![bits(&number)],
                _ => Vec::new(),
            };
            words
                .iter_mut()
                .skip(parameter.offset / 4)
                .take(parameter.words)
                .zip(own)
                .for_each(|(word, own)| *word = own);
        }
        words
    }
}

pub struct Compiled {
    pub shader: Shader,
    pipelines: RefCell<HashMap<(Job, Variant), Pipeline>>,
}

impl Compiled {
    pub(super) fn pipeline(&self, job: Job, variant: Variant) -> Result<Handle> {
        let mut pipelines = self.pipelines.borrow_mut();
        let known = pipelines.remove(&(job, variant));
        let pipeline = known.map_or_else(|| pipelines::compile_for_meshes(job, variant, Some(&self.shader)), Ok)?;
        Ok(pipelines.entry((job, variant)).insert_entry(pipeline).get().handle())
    }

    /// Whether a pass depends on the time, if it does or does not use the surface's colour.
    pub fn changes_with_time(&self, uses_color: bool) -> bool {
        self.shader.uses_time && (uses_color || self.shader.displaces)
    }
}

/// The shaders that materials use, by key and generation.
#[derive(Default)]
pub struct Shaders(HashMap<(String, u64), Weak<Compiled>>);

impl Shaders {
    /// There is none while it is loading, or if it is missing or cannot be used.
    pub fn get(&mut self, assets: Assets, reference: &AssetRef) -> Option<Rc<Compiled>> {
        let key = Some((reference.key().to_owned(), assets.generation(reference))).filter(|key| key.1 != 0)?;
        if let Some(known) = self.0.get(&key).and_then(Weak::upgrade) {
            return Some(known);
        }
        let compiled = Rc::new(Compiled { shader: assets.get(reference).ok()?, pipelines: RefCell::default() });
        // An adapter may refuse a valid shader. That must not stop the rest of the picture.
        let trial = compiled
            .pipeline(Job::Shade(Look::default(), Handle::default()), Variant { culled: true, ..Variant::default() });
        trial.map_err(|error| log::error!("{}: the graphics adapter cannot run it: {error}", reference.path)).ok()?;
        self.0.retain(|_, known| known.strong_count() > 0);
        self.0.insert(key, Rc::downgrade(&compiled));
        Some(compiled)
    }
}
