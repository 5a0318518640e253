//! Makes WGSL files assets. The importer checks a shader, so one with a mistake never replaces the last good one.
//!
//! [`parameters`] finds what a material can set, and [`linking`] joins the file to the renderer's own WGSL.

mod linking;
mod parameters;

use crate::draw::surface_shader::{PRELUDE, Shader};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::Material;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Module, Span};

/// A shader's text, for errors that name a line of it.
#[derive(Clone, Copy)]
struct Source<'a>(&'a str);

impl Source<'_> {
    /// The first of these spans that is in the file gives the line.
    fn error(self, spans: impl IntoIterator<Item = Span>, cause: impl std::fmt::Display) -> Error {
        let start =
            spans.into_iter().filter_map(Span::to_range).map(|range| range.start).find(|at| *at <= self.0.len());
        match start.and_then(|start| self.0.get(..start)) {
            Some(before) => failure!("{}: {cause}", before.matches('\n').count() + 1),
            None => failure!("{cause}"),
        }
    }

    /// Checks a text that begins with this file.
    fn compile(self, whole: &str, flags: ValidationFlags) -> Result<Module> {
        let module = naga::front::wgsl::parse_str(whole).map_err(|error| {
            // A bracket that is never closed is noticed only after the file's end.
            let end = Span::from(self.0.trim_end().len().saturating_sub(1)..self.0.len());
            self.error(error.labels().map(|(span, _)| span).chain([end]), error.message())
        })?;
        Validator::new(flags, Capabilities::default()).validate(&module).map_err(|error| {
            let causes =
                std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |cause| cause.source());
            let spans = Vec::from_iter(error.spans().map(|(span, _)| *span));
            self.error(spans.into_iter().rev(), causes.last().map(ToString::to_string).unwrap_or_default())
        })?;
        Ok(module)
    }
}

#[importer("Shader", extensions = &["wgsl"], kind = "shader", max_mebibytes = 1)]
fn import_shader(import: &mut Import) -> Result<()> {
    let text = encoding_rs::UTF_8.decode(&import.bytes()?).0.replace("\r\n", "\n").replace('\r', "\n");
    let source = Source(&text);
    let module = source.compile(&format!("{text}\n{PRELUDE}"), ValidationFlags::all() - ValidationFlags::BINDINGS)?;
    let (parameters, size) = parameters::read(source, &module)?;
    let (own, joints, displaces) = linking::link(source, &module)?;
    let uses_time = linking::words(&text).any(|(_, word)| word == "time");
    let shader = Shader { source: format!("{own}\n{joints}"), parameters, size, displaces, uses_time };
    // Some mistakes, such as `dpdx` in `displace`, show only in the whole program.
    Source(&own).compile(&shader.whole_source(), ValidationFlags::all())?;
    import.asset("", &shader);
    Ok(())
}

#[file_template("Shader", extension = "wgsl")]
fn new_shader() -> String {
    include_str!("template.wgsl").into()
}

/// Finds the parameters whose values do not fit the shader. Those that it lacks are kept for when it has them again.
#[asset_check]
fn check_parameters(editor: &mut Editor, material: &Material) -> Vec<String> {
    let shader = (!material.shader.is_empty()).then(|| editor.assets().get_now::<Shader>(&material.shader).ok());
    let misfit = |parameter: &crate::draw::surface_shader::Parameter| {
        let name = &parameter.field.name;
        let given = material.parameters.get(name).filter(|given| parameter.fit(given).is_none())?;
        Some(format!("its parameter {name} is {given}, but the shader needs a value like {}", parameter.field.default))
    };
    shader.flatten().iter().flat_map(|shader| &shader.parameters).filter_map(misfit).collect()
}
