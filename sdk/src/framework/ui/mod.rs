//! An immediate-mode UI in the style of egui. The editor draws it, so a plugin links no UI toolkit.
//!
//! A function that draws runs only after input or a change, and may run twice in one frame. Lengths are in points, and
//! positions are measured from the window's top left corner. The edits from one drag, one colour pick or one typed
//! value are one undo step, and Escape cancels them.

mod canvas;
mod chooser;
mod compound;
mod geometry;
mod input;
mod layout;
mod lists;
mod paint;
mod response;
mod widgets;

pub use canvas::CanvasView;
pub use chooser::{Choice, Chooser};
pub use compound::FIELDS_SERVICE;
pub use geometry::Rect;
pub use input::{Buttons, Input, Modifiers};
pub use layout::{Flow, Rows};
pub use lists::ROW_HEIGHT;
pub use paint::{Role, Stroke};
pub use response::Response;
pub use widgets::{Button, Number, Sense, Text, TextEdit};

use crate::framework::editor::Editor;
use crate::framework::runtime::call::{Call, Param};
use crate::framework::scene::Scene;
use mortise_value::Result;

/// Draws widgets, one after another, in the current container.
pub struct Ui(Editor);

impl Ui {
    /// Returns the UI, for code that has not been passed one. It can be used only while the editor is drawing.
    pub fn current() -> Self {
        Self(Editor::current())
    }

    /// Returns the editor.
    pub fn editor(&self) -> Editor {
        self.0
    }

    /// Returns the scene that the user is editing.
    pub fn scene(&self) -> Scene {
        self.0.scene()
    }
}

/// Marks the kinds of extension that are called while the window is being drawn. Their functions can take `&mut Ui`.
pub trait Draws {}

#[diagnostic::do_not_recommend]
impl<K: Draws> Param<K> for Ui {
    type Guard = Box<Self>;
    fn fetch(_: &mut Call) -> Result<Box<Self>> {
        Ok(Box::new(Self::current()))
    }
}

/// Hashes a key into an id for the host. The id is the same in every build, so scroll positions survive a hot reload.
fn id(source: impl std::hash::Hash) -> u64 {
    std::hash::BuildHasher::hash_one(&std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::new(), source)
}
