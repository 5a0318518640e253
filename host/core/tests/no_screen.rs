//! The core by itself, as a built game would use it. This program links neither egui nor wgpu.
//!
//! It loads the built-in plugins from the target folder, where `cargo xtask test` builds them first.

use mortise_core::log::{Log, WARNING};
use mortise_core::reloading::Options;
use mortise_core::resources::Resources;
use mortise_core::{Editor, Setup};
use mortise_files::home::Home;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

const PLUGINS: &[&str] = &["assets", "lua", "motion", "play", "prefab", "render", "transform"];

fn start(folder: &Path) -> Rc<Editor> {
    let (checkout, own) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), std::env::current_exe().unwrap());
    let resources = Arc::new(Resources::in_checkout(&checkout, own.ancestors().nth(2).unwrap(), PLUGINS));
    let (home, options) = (Home::at(&folder.join("home")), Options::default());
    mortise_core::start(Setup { home, resources, options, log: Log::new(0), toolchain: None, screen: None }).unwrap()
}

fn lua(editor: &Editor, code: &str) -> String {
    editor.run("lua.eval", (code.to_owned(),)).unwrap()
}

#[test]
fn a_project_is_edited_saved_opened_and_played() {
    let folder = tempfile::tempdir().unwrap();
    let (project, editor) = (folder.path().join("game"), start(folder.path()));
    editor.projects.create(&project, false).unwrap();
    editor.projects.open(&project, None).unwrap();
    std::fs::write(
        project.join("rise.lua"),
        "return { update = function(self, dt) self.entity:set('Transform', { position = { 0, dt, 0 } }) end }",
    )
    .unwrap();
    lua(&editor, "scene.spawn('Lift'):add('Script', { script = 'rise.lua' }) scene.spawn('Mistake')");
    lua(&editor, "editor.undo() editor.save()");
    editor.shut_down();

    let editor = start(folder.path());
    editor.projects.open(&project, None).unwrap();
    let height = "scene.find('Lift'):get('Transform').position.y";
    assert_eq!(lua(&editor, "scene.find('Mistake')"), "nil");
    assert_eq!(lua(&editor, &format!("editor.play() editor.step(0.5) return {height}")), "0.5");
    assert_eq!(lua(&editor, &format!("editor.stop() return {height}")), "0.0");
    let problems = editor.log.read(&mut 0).into_iter().filter(|entry| entry.level <= WARNING);
    assert_eq!(Vec::from_iter(problems.map(|entry| entry.text)), [""; 0]);
}

#[test]
fn drawing_is_an_error_and_sets_no_plugin_aside() {
    let folder = tempfile::tempdir().unwrap();
    let editor = start(folder.path());
    let error = editor.call(mortise_value::interface::requests::RENDER, (8, 8)).unwrap_err().to_string();
    assert!(error.contains("no screen"), "{error}");
    assert!(editor.plugins.list().iter().all(|plugin| plugin.problem.is_empty()));
}
