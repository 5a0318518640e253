//! Finds a shader's parameters and textures, and reads the comment after each.

use super::Source;
use super::linking::words;
use crate::draw::surface_shader::Parameter;
use mortise_sdk::prelude::*;
use mortise_sdk::{Field, Type};
use naga::{AddressSpace, ImageClass, ImageDimension, Module, Scalar, ScalarKind, Span, TypeInner};

/// WebGL 2 allows sixteen, and the renderer has the rest.
const MOST_TEXTURES: usize = 6;

/// The name and the declaration of each texture, in the order of the text.
pub fn textures<'a>(source: Source<'_>, module: &'a Module) -> Result<Vec<(&'a str, Span)>> {
    let mut found = Vec::new();
    for (handle, global) in module.global_variables.iter().filter(|(_, global)| global.space != AddressSpace::Private) {
        let (span, name) = (module.global_variables.get_span(handle), global.name.as_deref().unwrap_or_default());
        let class = ImageClass::Sampled { kind: ScalarKind::Float, multi: false };
        if module.types[global.ty].inner == (TypeInner::Image { dim: ImageDimension::D2, arrayed: false, class })
            && global.binding.is_none()
        {
            found.push((name, span));
        } else if name != "material_sampler" {
            let cause = "declare a texture as `var name: texture_2d<f32>;` with no binding, read it with material_sampler, \
                         and put other values in `struct Parameters`";
            return Err(source.error([span], cause));
        }
    }
    found.sort_by_key(|(_, span)| span.to_range().map(|range| range.start));
    match found.get(MOST_TEXTURES) {
        Some((_, span)) => {
            Err(source.error([*span], format_args!("a shader can have {MOST_TEXTURES} textures at most")))
        }
        None => Ok(found),
    }
}

/// The parameters, and the size of their struct.
pub fn read(source: Source<'_>, module: &Module) -> Result<(Vec<Parameter>, usize)> {
    let (mut parameters, mut size) = (Vec::new(), 0);
    let declared = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Parameters"));
    if let Some((handle, naga::Type { inner: TypeInner::Struct { members, span }, .. })) = declared {
        let mut start = module.types.get_span(handle).to_range().unwrap_or_default().start;
        for member in members {
            let name = member.name.as_deref().unwrap_or_default();
            start += declaration_of(&source.0[start..], name);
            let words = module.types[member.ty].inner.size(module.to_ctx()) as usize / 4;
            let ty = match module.types[member.ty].inner {
                TypeInner::Scalar(Scalar::F32) => f32::ty(),
                TypeInner::Scalar(Scalar::I32) => i32::ty(),
                TypeInner::Scalar(Scalar::U32) => u32::ty(),
                TypeInner::Vector { size, scalar: Scalar::F32 } => Type::Vector(size as u8),
                _ => {
                    return Err(source.error(
                        [Span::from(start..start + 1)],
                        "a parameter must be an f32, an i32, a u32 or a vector of f32",
                    ));
                }
            };
            parameters.push(Parameter { offset: member.offset as usize, words, ..described(source, start, name, ty)? });
        }
        size = *span as usize;
    }
    for (name, span) in textures(source, module)? {
        parameters.push(described(source, span.to_range().unwrap_or_default().start, name, Type::Asset)?);
    }
    Ok((parameters, size))
}

/// Where a member's name stands before a colon, outside any comment.
fn declaration_of(text: &str, name: &str) -> usize {
    let is_declared = |&(start, word): &(usize, &str)| {
        let line = text[..start].rsplit('\n').next().unwrap_or_default();
        word == name && text[start + name.len()..].trim_start().starts_with(':') && !line.contains("//")
    };
    words(text).find(is_declared).map_or(0, |(start, _)| start)
}

/// A comment such as `// = 2, 0..10, How fast it flows.` has pieces between commas. Those that mean nothing else are its
/// tooltip.
fn described(source: Source<'_>, start: usize, name: &str, ty: Type) -> Result<Parameter> {
    let comment = source.0[start..].lines().next().and_then(|line| line.split_once("//")).unwrap_or_default().1;
    let mut depth = 0;
    let pieces = Vec::from_iter(comment.split(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        letter == ',' && depth == 0
    }));
    let says = |word: &str| pieces.iter().any(|piece| piece.trim() == word);
    let is_color = (ty == Type::Vector(4) && !says("vector")) || (ty == Type::Vector(3) && says("color"));
    let (ty, default) =
        if is_color { (Type::Color, Color::WHITE.to_value()) } else { (ty.clone(), ty.default_value()) };
    let mut parameter = Parameter {
        field: Field { name: name.into(), ty, default, ..Field::default() },
        offset: 0,
        words: 0,
        is_data: says("data"),
    };
    let (mut doc, number) =
        (Vec::new(), |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite()));
    for piece in pieces.iter().filter(|piece| !["vector", "color", "data"].contains(&piece.trim())) {
        let range = piece.split_once("..").and_then(|(least, greatest)| number(least).zip(number(greatest)));
        if let Some(given) = piece.trim().strip_prefix('=').map(str::trim) {
            let parts = given.trim_matches(['(', ')']).split(',').map(|part| number(part).map(Value::F64));
            let value = number(given).map(Value::F64).or_else(|| parts.collect::<Option<_>>().map(Value::Tuple));
            let wrong = || {
                source.error([Span::from(start..start + 1)], format_args!("{given} cannot be the default of {name}"))
            };
            parameter.field.default = value.and_then(|value| parameter.fit(&value)).ok_or_else(wrong)?;
        } else if range.is_some() {
            parameter.field.hints.range = range;
        } else {
            doc.push(*piece);
        }
    }
    parameter.field.hints.doc = doc.join(",").trim().into();
    parameter.field.hints.asset = if parameter.is_texture() { "image".into() } else { String::new() };
    Ok(parameter)
}
