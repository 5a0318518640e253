//! The built-in panels, Lua and the example plugins, driven by real input over the built libraries.

mod canvas;
mod console;
mod director;
mod examples;
mod fields;
mod hierarchy;
mod hooks;
mod inspector;
mod keyboard;
mod lua;
mod play;
mod plugins;
mod prefabs;
mod replacing;
mod sandbox;
mod scale;
mod scripts;
mod shell;

use egui::{Modifiers, PointerButton};
use mortise_tests::TestEditor;

fn click_holding(editor: &TestEditor, label: &str, modifiers: Modifiers) {
    editor.click_with(editor.rect(label).center(), PointerButton::Primary, modifiers);
}

/// The names of the selected entities, in the order they were selected.
fn selected(editor: &TestEditor) -> String {
    editor.selection().into_iter().map(|entity| editor.name(entity)).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_no_problems(editor: &TestEditor) {
    assert_eq!(editor.problems(), [""; 0]);
}
