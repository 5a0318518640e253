//! Hit points for anything that can be damaged: a component, its inspector, and a field editor.
//!
//! Saving, undo, multi-selection and Lua all work with no code for them here.

#![forbid(unsafe_code)]

use mortise_sdk::Field;
use mortise_sdk::prelude::*;
use std::collections::BTreeMap;

/// How much damage an entity can take, and what becomes of it then.
#[derive(Component)]
#[component(icon = icons::FAVORITE)]
struct Health {
    /// What is left.
    #[field(range = 0.0.., step = 0.5)]
    points: f32,
    #[field(range = 1.0.., step = 0.5)]
    maximum: f32,
    /// The share of every hit that is absorbed.
    #[field(editor = "percent")]
    armor: f32,
    /// Damage of these kinds is multiplied by a factor.
    #[field(range = 0.0..=4.0, unit = "×")]
    weaknesses: BTreeMap<String, f32>,
    on_death: Death,
}

#[derive(Data, Default)]
enum Death {
    #[default]
    Remain,
    Hide,
    Respawn {
        /// Where it comes back, fully healed. With none, it does so on the spot.
        at: Option<Entity>,
    },
}

impl Default for Health {
    fn default() -> Self {
        Self { points: 100.0, maximum: 100.0, armor: 0.0, weaknesses: BTreeMap::new(), on_death: Death::Remain }
    }
}

#[inspector]
fn inspect(ui: &mut Ui, health: &mut Health) {
    let share = (health.points / health.maximum.max(1.0)).clamp(0.0, 1.0);
    let text = format!("{:.0} of {:.0}", health.points, health.maximum);
    let bar = ui.allocate(&text, vec2(ui.available().width(), 18.0), Sense::default()).rect();
    let fill = if share > 0.25 { Role::Success } else { Role::Error }.color().with_alpha(0.4);
    ui.paint_rect(bar, 3.0, Role::Field, Stroke::NONE);
    ui.paint_rect(Rect::new(bar.min, bar.size() * vec2(share, 1.0)), 3.0, fill, Stroke::NONE);
    ui.paint_text(bar, Vec2::splat(0.5), text);

    if ui.default_fields(health) {
        health.points = health.points.min(health.maximum);
    }
    if ui.button("Heal").clicked() {
        health.points = health.maximum;
    }
}

/// Shows a share from 0 to 1 as a percentage. Any plugin's field can ask for it by name.
#[field_editor("percent")]
fn percent(ui: &mut Ui, share: &mut f32, field: &Field) {
    let mut percent = *share * 100.0;
    let slider = Number::new(&field.name).range(0.0..=100.0).slider().integer().unit("%");
    if ui.number(slider.width(ui.available().width()), &mut percent).changed() {
        *share = percent / 100.0;
    }
}

/// Hits an entity, and gives the points that it has left. From Lua:
/// `editor.run("health.damage", entity, 30, "fire")`.
#[command(hidden)]
fn damage(editor: &mut Editor, target: Entity, amount: f32, kind: Option<String>) -> Result<f32> {
    let target = editor.scene().entity(target);
    let Some(mut health) = target.get::<Health>() else { bail!("{:?} has no Health", target.name()) };
    let factor = kind.and_then(|kind| health.weaknesses.get(&kind).copied()).unwrap_or(1.0);
    health.points = (health.points - amount * factor * (1.0 - health.armor)).max(0.0);
    if health.points == 0.0 {
        target.log(log::Level::Info, &format!("{} died", target.name()));
        match health.on_death {
            Death::Remain => {}
            Death::Hide => target.set_active(false)?,
            Death::Respawn { at } => {
                health.points = health.maximum;
                if let Some(at) = at {
                    target.set_world_position(editor.scene().entity(at).world_position())?;
                }
            }
        }
    }
    target.set(&health)?;
    Ok(health.points)
}

export_plugin!(id = "health");
