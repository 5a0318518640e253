//! Joins a shader's text to the renderer's WGSL: it binds the parameters and textures, calls the shader's functions,
//! and keeps the two sets of names apart.

use super::Source;
use super::parameters::textures;
use crate::draw::surface_shader::{FIRST_BINDING, PRELUDE};
use mortise_sdk::prelude::*;
use naga::{Module, Span, TypeInner, VectorSize};
use std::collections::BTreeSet;

/// Each run of letters, digits and `_` in a text, with where it starts.
pub fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let pieces = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty());
    pieces.map(move |word| (word.as_ptr() as usize - text.as_ptr() as usize, word))
}

/// The arguments with which to call one of the shader's functions, or `None` if it has no such function.
fn arguments(
    source: Source<'_>,
    module: &Module,
    name: &str,
    [takes, gives]: [&str; 2],
) -> Result<Option<&'static str>> {
    let Some((handle, function)) = module.functions.iter().find(|(_, it)| it.name.as_deref() == Some(name)) else {
        return Ok(None);
    };
    let type_name = |ty| match &module.types[ty] {
        naga::Type { inner: TypeInner::Vector { size: VectorSize::Tri, scalar: naga::Scalar::F32 }, .. } => "vec3<f32>",
        other => other.name.as_deref().unwrap_or_default(),
    };
    let result = function.result.as_ref().map(|result| type_name(result.ty));
    match Vec::from_iter(function.arguments.iter().map(|argument| type_name(argument.ty)))[..] {
        [first] if (first, result) == (takes, Some(gives)) => Ok(Some("given")),
        [first, "Parameters"] if (first, result) == (takes, Some(gives)) => Ok(Some("given, shader_parameters")),
        _ => {
            let cause = format!("{name} must take a {takes} and the Parameters, and return a {gives}");
            Err(source.error([module.functions.get_span(handle)], cause))
        }
    }
}

/// Gives the file's own text as it is to be compiled, the WGSL that calls it, and whether it has `displace`.
pub fn link(source: Source<'_>, module: &Module) -> Result<(String, String, bool)> {
    let surface = arguments(source, module, "surface", ["Surface", "Surface"])?;
    let displace = arguments(source, module, "displace", ["Vertex", "vec3<f32>"])?;
    if surface.or(displace).is_none() || !module.entry_points.is_empty() {
        bail!(
            "1: a material's shader needs `fn surface(standard: Surface, parameters: Parameters) -> Surface`, and no entry point"
        );
    }
    let mut text = source.0.to_owned();
    let bound = Vec::from_iter(textures(source, module)?.into_iter().zip(FIRST_BINDING + 1..));
    for ((_, span), binding) in bound.into_iter().rev() {
        text.insert_str(Span::to_range(span).unwrap_or_default().start, &format!("@group(1) @binding({binding}) "));
    }

    let names = (module.types.iter().map(|(_, it)| &it.name))
        .chain(module.functions.iter().map(|(_, it)| &it.name))
        .chain(module.constants.iter().map(|(_, it)| &it.name))
        .chain(module.global_variables.iter().map(|(_, it)| &it.name));
    let declared =
        words(source.0).zip(words(source.0).skip(1)).filter(|((_, word), _)| ["const", "alias"].contains(word));
    // The renderer declares nothing that is named like a member of the prelude's structs, or like a swizzle.
    let is_member = |name: &str| {
        PRELUDE.contains(&format!(" {name}:")) || name.trim_matches(|it| "xyzwrgba".contains(it)).is_empty()
    };
    let is_own = |name: &&str| !["Surface", "Vertex"].contains(name) && !is_member(name);
    let own: BTreeSet<&str> =
        names.flatten().map(String::as_str).chain(declared.map(|(_, (_, name))| name)).filter(is_own).collect();
    let (mut renamed, mut copied) = (String::new(), 0);
    for (start, _) in words(&text).filter(|(start, word)| own.contains(word) && !text[..*start].ends_with('@')) {
        renamed.extend([&text[std::mem::replace(&mut copied, start)..start], "own_"]);
    }
    renamed += &text[copied..];

    let parameters = if own.contains("Parameters") { "own_Parameters" } else { "vec4<f32>" };
    let joints = format!(
        "@group(1) @binding({FIRST_BINDING}) var<uniform> shader_parameters: {parameters};
        fn changed_surface(given: Surface) -> Surface {{ var made = {}; made.normal = unit(made.normal, given.normal); return made; }}
        fn moved_vertex(given: Vertex) -> vec3<f32> {{ return {}; }}",
        surface.map_or("given".into(), |arguments| format!("own_surface({arguments})")),
        displace.map_or("given.position".into(), |arguments| format!("own_displace({arguments})")),
    );
    Ok((renamed, joints, displace.is_some()))
}
