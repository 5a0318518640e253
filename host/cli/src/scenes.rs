//! The commands that work on projects and scenes with no window.

use crate::arguments::{Options, Picture};
use crate::editors::{provided, run_script};
use crate::output::output;
use mortise_core::Editor;
use mortise_files::disk::{self, path_text};
use mortise_value::interface::requests::{self, Measure};
use mortise_value::{Result, failure};
use mortise_window::{Offscreen, gpu};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

#[derive(Serialize)]
struct Info {
    entities: usize,
    triangles: u64,
    bounds: Option<Corners>,
    components: BTreeMap<&'static str, usize>,
}

#[derive(Serialize)]
struct Corners {
    min: [f32; 3],
    max: [f32; 3],
}

/// Any other kind of file is a plugin's to import or export.
fn is_scene(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")) || file.is_dir()
}

pub fn open(options: &Options, file: &Path) -> Result<Rc<Editor>> {
    let editor = options.viewer(Some(file))?;
    if is_scene(file) {
        options.open(&editor, Some(file.into()))?;
    } else {
        provided(&editor, "assets", requests::OPEN_AS_SCENE, (path_text(file),))?;
    }
    Ok(editor)
}

fn write_png(path: &Path, picture: &image::RgbaImage) -> Result<()> {
    let mut png = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut png, image::ImageFormat::Png)?;
    disk::write(path, png.into_inner())
}

pub fn new(options: &Options, folder: &Path, demo: bool) -> Result<()> {
    options.editor(None)?.projects.create(folder, demo)?;
    eprintln!("made the project {0}; open it with: mortise {0}", shlex::try_quote(&folder.to_string_lossy())?);
    Ok(())
}

pub fn run(options: &Options, script: &Path, arguments: Vec<String>) -> Result<()> {
    let editor = options.editor(Some(script))?;
    editor.journal.script.replace(Some(disk::resolved(script)));
    let outcome = run_script(&editor, script, arguments);
    editor.shut_down();
    outcome
}

pub fn info(options: &Options, file: &Path, json: bool) -> Result<()> {
    let editor = open(options, file)?;
    let Measure { triangles, bounds } = provided(&editor, "render", requests::MEASURE, ())?;
    let info = editor.scenes.read(editor.scenes.active(), |document| {
        let mut components = BTreeMap::new();
        for layout in document.layouts().filter(|layout| !layout.is_derived()) {
            *components.entry(mortise_value::type_name(layout.name)).or_default() += document.with(layout.name).len();
        }
        components.retain(|_, count| *count > 0);
        let bounds = bounds.map(|requests::Corners { min, max }| Corners { min: min.into(), max: max.into() });
        Ok(Info { entities: document.count(), triangles, bounds, components })
    })?;
    if json {
        return output(serde_json::to_string(&info)?);
    }
    let bounds = info.bounds.map_or("none".into(), |Corners { min, max }| format!("{min:?} to {max:?}"));
    output(format_args!(
        "entities    {}\ntriangles   {}\nbounds      {bounds}\ncomponents",
        info.entities, info.triangles
    ))?;
    info.components.iter().try_for_each(|(name, count)| output(format_args!("  {count:>8}  {name}")))
}

pub fn convert(options: &Options, input: &Path, output: &Path) -> Result<()> {
    let editor = open(options, input)?;
    if is_scene(output) {
        return editor.saver.save(editor.scenes.active(), Some(output));
    }
    provided(&editor, "assets", requests::EXPORT, (path_text(output), None))
}

pub fn render(options: &Options, file: &Path, picture: &Picture) -> Result<()> {
    write_picture(&*open(options, file)?, picture)
}

/// Draws the active scene from its primary camera.
pub fn write_picture(editor: &Editor, Picture { output, size: [width, height] }: &Picture) -> Result<()> {
    gpu::device(editor)?;
    let pixels = provided(editor, "render", requests::RENDER, (*width, *height))?;
    write_png(
        output,
        &image::RgbaImage::from_raw(*width, *height, pixels.0)
            .ok_or_else(|| failure!("the renderer's picture has the wrong size"))?,
    )
}

pub fn screenshot(options: &Options, path: Option<PathBuf>, picture: &Picture, script: Option<PathBuf>) -> Result<()> {
    let editor = options.viewer(None)?;
    gpu::device(&editor)?;
    options.open(&editor, path)?;
    let window = Offscreen::new(editor.clone(), picture.size);
    script.map_or(Ok(()), |script| run_script(&editor, &script, Vec::new()))?;
    write_png(&picture.output, &window.picture()?)
}
