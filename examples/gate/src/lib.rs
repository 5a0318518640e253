//! Gates that open while something stands on a pressure plate. This is the demo's plugin in Rust.
//!
//! Change it and save while the demo plays: the editor builds it, and the game goes on with the new code.

#![forbid(unsafe_code)]

use mortise_sdk::audio;
use mortise_sdk::prelude::*;

/// Opens a gate while anything is in its trigger.
#[derive(Component, Default)]
#[component(icon = icons::WEIGHT)]
struct Plate {
    /// The entity that has the `Gate`.
    gate: Entity,
    /// How many things are on it.
    #[field(hidden)]
    load: u32,
}

/// Slides aside while it is open.
#[derive(Component)]
#[component(icon = icons::ARROW_UPWARD)]
struct Gate {
    open: bool,
    /// How far it slides.
    #[field(unit = "m")]
    travel: Vec3,
    /// How long that takes.
    #[field(range = 0.01.., unit = "s")]
    seconds: f32,
    /// What is heard when it begins to move.
    #[field(asset = "sound")]
    sound: AssetRef,
    /// How much of the way it has gone, from 0 to 1.
    #[field(hidden)]
    progress: f32,
}

impl Default for Gate {
    fn default() -> Self {
        Self { open: false, travel: Vec3::Y * 2.0, seconds: 1.0, sound: AssetRef::default(), progress: 0.0 }
    }
}

#[on_event]
fn weigh(scene: Scene, event: GameEvent, plate: &mut Plate) -> Result<()> {
    plate.load = match event.name.as_str() {
        "trigger_enter" => plate.load + 1,
        "trigger_exit" => plate.load.saturating_sub(1),
        _ => return Ok(()),
    };
    let (entity, open) = (scene.entity(plate.gate), plate.load > 0);
    let Some(gate) = entity.get::<Gate>().filter(|gate| gate.open != open) else { return Ok(()) };
    if !gate.sound.is_empty() {
        audio::PLAY.call_if_provided((gate.sound.clone(), Some(entity.world_position()), None))?;
    }
    entity.set(&Gate { open, ..gate })
}

#[system]
fn slide(time: &Time, gate: &mut Gate, transform: &mut Transform) {
    let step = time.delta / gate.seconds.max(0.01) * if gate.open { 1.0 } else { -1.0 };
    let progress = (gate.progress + step).clamp(0.0, 1.0);
    transform.position += gate.travel * (progress - gate.progress);
    gate.progress = progress;
}

#[on_check]
fn find_lone_plates(editor: &mut Editor) -> Vec<String> {
    let scene = editor.scene();
    let is_lone =
        |entity: &EntityRef| entity.get::<Plate>().is_some_and(|plate| !scene.entity(plate.gate).has::<Gate>());
    scene
        .with::<Plate>()
        .into_iter()
        .filter(is_lone)
        .map(|plate| format!("the plate {:?} opens no gate", plate.name()))
        .collect()
}

export_plugin!(id = "gate");
