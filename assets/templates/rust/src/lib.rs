//! A Mortise plugin. `mortise plugin dev .` opens the editor, and reloads this at each save.

#![forbid(unsafe_code)]

use mortise_sdk::prelude::*;

/// Something for the player to collect.
#[derive(Component, Default)]
struct Pickup {
    /// What it adds to the score.
    #[field(range = 0..=1000)]
    points: u32,
}

#[inspector]
fn inspect(ui: &mut Ui, pickup: &mut Pickup) {
    ui.default_fields(pickup);
    if ui.button("Double").clicked() {
        pickup.points = pickup.points.saturating_mul(2);
    }
}

#[command("{id}.add", title = "{title} Pickup", menu = "Create")]
fn add(editor: &mut Editor) -> Result<()> {
    let entity = editor.scene().spawn("Pickup")?.add(Pickup { points: 10 })?;
    log::info!("added a pickup");
    editor.scene().select(&[entity.id()])
}

export_plugin!();
