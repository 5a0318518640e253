//! Immediate-mode UI that reads like egui. The editor draws it, so a plugin links no toolkit.
//!
//! A function may run twice in a frame, and runs only when there was input or a change. Lengths are
//! in points, from the window's top left corner. The edits of one drag, one colour pick or one typed
//! value are one undo step, and Escape takes them back.

mod chooser;
mod compound;
mod geometry;
mod input;
mod layout;
mod lists;
mod paint;
mod response;
mod widgets;

pub use chooser::{Choice, Chooser};
pub use compound::FIELDS_SERVICE;
pub use geometry::Rect;
pub use input::{Buttons, Input, Modifiers};
pub use layout::{Flow, Rows};
pub use lists::ROW_HEIGHT;
pub use paint::{Role, Stroke};
pub use response::Response;
pub use widgets::{Button, Number, Sense, Text, TextEdit};

use crate::{Editor, Scene};

/// Where the next widget goes.
pub struct Ui(Editor);

impl Ui {
    pub(crate) fn new() -> Self {
        Self(Editor::new())
    }

    /// The editor.
    pub fn editor(&self) -> Editor {
        self.0
    }

    /// The scene that the user is editing.
    pub fn scene(&self) -> Scene {
        self.0.scene()
    }
}

/// An id for the host. It is the same in every build, so scroll positions outlive a reload.
fn id(source: impl std::hash::Hash) -> u64 {
    std::hash::BuildHasher::hash_one(&std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::new(), source)
}
