//! Moves the library to the root of the scene that is being edited, when another scene opens or comes to the front.

use crate::library::Library;
use mortise_sdk::prelude::*;

/// A scene with another root must not be drawn with this one's assets.
#[listener(batch)]
fn follow_scene(editor: &mut Editor, scene: Scene) -> Result<()> {
    let was_reset = editor.state::<ActiveScene>()?.changes.was_reset(scene);
    if was_reset { Library::of(editor).map(drop) } else { Ok(()) }
}

#[derive(State, Default)]
struct ActiveScene {
    /// The scene of the last frame; a change of tab is no event.
    #[field(skip)]
    scene: Scene,
    #[field(skip)]
    changes: mortise_sdk::Changes,
}

#[status]
fn follow_tab(ui: &mut Ui, active: &mut ActiveScene) -> Result<()> {
    let has_switched = std::mem::replace(&mut active.scene, ui.scene()) != active.scene;
    if has_switched { Library::of(&ui.editor()).map(drop) } else { Ok(()) }
}
