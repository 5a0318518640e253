//! The host, the SDK and the command line, end to end.

mod abi;
mod assets;
mod authoring;
mod clones;
mod command_line;
mod compile_errors;
mod crashes;
mod disk;
mod document;
mod files;
mod help;
mod interfaces;
mod languages;
mod layers;
mod manual;
mod merge;
mod migration;
mod model;
mod panics;
mod real_window;
mod recovery;
mod releases;
mod reload;
mod richer_data;
mod sdk;
mod systems;
mod watching;
mod window;

use mortise_tests::{Fixture, TestEditor};

/// A whole plugin with a component, an inspector, a system and a command.
const SPINNER: &str = include_str!("../../fixtures/spinner.rs");

/// Loads a fixture's present build.
#[track_caller]
fn load(editor: &TestEditor, fixture: &Fixture) {
    editor.editor.plugins.load(&fixture.path()).unwrap();
}

/// Edits a fixture's source, rebuilds it and reloads it.
#[track_caller]
fn reload(editor: &TestEditor, fixture: &Fixture, source: &str) {
    fixture.rebuild(source);
    load(editor, fixture);
}
