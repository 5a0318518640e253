//! A lake that fills the scene up to its entity's height. It shows how a plugin draws into the picture.

use mortise_sdk::prelude::*;

/// Water that reaches the horizon. It gets darker with depth, and foams along the shore.
#[derive(Component)]
#[component(icon = icons::WATER_DROP)]
struct Water {
    /// The colour of deep water.
    color: Color,
    /// How far you can see through it.
    #[field(range = 0.01.., step = 0.02, unit = "m")]
    clarity: f32,
    /// How strongly the waves bend the light.
    #[field(range = 0.0..=1.0)]
    waves: f32,
}

impl Default for Water {
    fn default() -> Self {
        Self { color: Color::rgb(0.05, 0.32, 0.45), clarity: 1.5, waves: 0.4 }
    }
}

#[command(title = "Water", icon = icons::WATER_DROP, menu = "Create")]
fn create(editor: &mut Editor) -> Result<()> {
    let lake = editor.scene().spawn("Water")?.add(Water::default())?;
    editor.scene().select(&[lake.id()])
}

#[render_pass(stage = Stage::AfterOpaque, with(Water))]
fn draw(drawing: &Drawing) -> Result<()> {
    for entity in drawing.scene.with::<Water>() {
        if let Some(water) =
            entity.get::<Water>().filter(|_| entity.is_active_in_scene() && entity.is_enabled(Water::name()))
        {
            let shape = vec4(entity.world_position().y, water.clarity, water.waves, 0.0);
            drawing.effect(include_str!("water.wgsl"), &[Vec4::from_array(water.color.into()), shape])?;
        }
    }
    Ok(())
}

export_plugin!(id = "water");
