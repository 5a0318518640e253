//! Real input for a test editor's window. Each call draws frames until the window is at rest.

use crate::TestEditor;
use egui::{Event, Modifiers, PointerButton, Pos2, Rect};
use egui_kittest::kittest::{NodeT, Queryable};
use mortise_window::Offscreen;

impl TestEditor {
    pub fn window(&self) -> &Offscreen {
        self.window.as_ref().expect("this editor is headless")
    }

    pub fn settle(&self) {
        self.window().settle().unwrap();
    }

    /// Sends each event in a frame of its own.
    pub fn send(&self, events: impl IntoIterator<Item = Event>) {
        self.window().send(events).unwrap();
    }

    pub fn sees(&self, label: &str) -> bool {
        self.settle();
        self.window().find(label).is_ok()
    }

    /// The name or text of every widget.
    pub fn labels(&self) -> Vec<String> {
        self.settle();
        let harness = self.window().harness().unwrap();
        harness
            .query_all_by(|_| true)
            .filter_map(|node| node.accesskit_node().label().or_else(|| node.value()))
            .collect()
    }

    /// Whether some widget's name or text contains this.
    pub fn sees_part(&self, text: &str) -> bool {
        self.labels().iter().any(|label| label.contains(text))
    }

    #[track_caller]
    pub fn rect(&self, label: &str) -> Rect {
        self.settle();
        match self.window().find(label) {
            Ok(rect) => rect,
            Err(error) => panic!("{error}; there are: {:?}", self.labels()),
        }
    }

    #[track_caller]
    pub fn click(&self, label: &str) {
        self.click_with(self.rect(label).center(), PointerButton::Primary, Modifiers::NONE);
    }

    #[track_caller]
    pub fn right_click(&self, label: &str) {
        self.click_with(self.rect(label).center(), PointerButton::Secondary, Modifiers::NONE);
    }

    #[track_caller]
    pub fn double_click(&self, label: &str) {
        self.window().double_click_at(self.rect(label).center()).unwrap();
    }

    pub fn click_with(&self, at: Pos2, button: PointerButton, modifiers: Modifiers) {
        self.window().click_at(at, button, modifiers).unwrap();
    }

    /// Clicks its way through menus, such as `["Create", "Cube"]`.
    #[track_caller]
    pub fn menu(&self, path: &[&str]) {
        for label in path {
            self.click(label);
        }
    }

    /// Presses a combination such as `Ctrl+Z`.
    pub fn press(&self, keys: &str) {
        self.window().press(keys).unwrap();
    }

    /// Types into whatever has the keyboard.
    pub fn type_text(&self, text: &str) {
        self.send(text.chars().map(|letter| Event::Text(letter.into())));
    }

    /// Clicks a field, types over what it holds, and presses Enter.
    #[track_caller]
    pub fn type_into(&self, label: &str, text: &str) {
        self.rect(label);
        self.window().type_into(label, text).unwrap();
    }

    /// Presses a button at `from` and moves to `to`, without letting go.
    pub fn hold(&self, from: Pos2, to: Pos2, button: PointerButton) {
        self.window().hold(from, to, button).unwrap();
    }

    pub fn release(&self, at: Pos2, button: PointerButton) {
        self.window().release(at, button).unwrap();
    }

    pub fn drag(&self, from: Pos2, to: Pos2) {
        self.hold(from, to, PointerButton::Primary);
        self.release(to, PointerButton::Primary);
    }

    /// Drops files from the desktop on a point of the window.
    pub fn drop_files(&self, paths: &[std::path::PathBuf], at: Pos2) {
        #[derive(Debug)]
        struct Dropped(std::path::PathBuf);
        impl egui::DroppedFile for Dropped {
            fn path(&self) -> &std::path::Path {
                &self.0
            }
            fn bytes(&self) -> Result<Vec<u8>, String> {
                std::fs::read(&self.0).map_err(|error| error.to_string())
            }
        }
        self.send([Event::PointerMoved(at)]);
        for path in paths {
            self.window().harness().unwrap().input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path.clone())));
        }
        self.settle();
    }

    pub fn picture(&self) -> image::RgbaImage {
        self.window().picture().unwrap()
    }
}
