//! Flights: a camera follows a smooth curve through other entities.

use crate::{check_amount, eased};
use mortise_sdk::prelude::*;

/// Flies its entity through a path of others while the scene plays.
#[derive(Component)]
#[component(icon = icons::ROUTE, requires(Transform))]
struct Flight {
    /// The entities that it passes, in order.
    path: Vec<Entity>,
    /// How long the whole path takes.
    #[field(range = 0.0.., step = 0.05, unit = "s")]
    seconds: f32,
    /// What it faces. With none, it turns as the entities of the path are turned.
    look_at: Option<Entity>,
    /// It goes on from the last entity to the first, round and round.
    looped: bool,
    #[field(hidden, not_saved)]
    elapsed: f32,
}

impl Default for Flight {
    fn default() -> Self {
        Self { path: Vec::new(), seconds: 5.0, look_at: None, looped: false, elapsed: 0.0 }
    }
}

impl Flight {
    /// The pose at a part of the way, on a Catmull-Rom curve through those stops that still exist.
    fn pose(&self, scene: Scene, part: f32) -> Option<(Vec3, Quat)> {
        let stops: Vec<_> = self.path.iter().map(|id| scene.entity(*id)).filter(|stop| stop.exists()).collect();
        let last = stops.len().checked_sub(1)? as isize;
        let along = part * (last + isize::from(self.looped)) as f32;
        let (leg, t) = (along as isize, along.fract());
        let stop = |at: isize| stops[if self.looped { at.rem_euclid(last + 1) } else { at.clamp(0, last) } as usize];
        let [a, b, c, d] = [-1, 0, 1, 2].map(|step| stop(leg + step).world_position());
        let position = b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)));
        Some((position, stop(leg).world_rotation().slerp(stop(leg + 1).world_rotation(), t)))
    }

    fn place(&self, entity: EntityRef) -> Result<()> {
        let lap = self.looped && self.seconds > 0.0;
        let part = if lap { (self.elapsed / self.seconds).fract() } else { eased(self.elapsed, self.seconds) };
        let Some((position, rotation)) = self.pose(entity.scene(), part) else { return Ok(()) };
        entity.set_world_position(position)?;
        match self.look_at.map(|id| entity.scene().entity(id)).filter(|target| target.exists()) {
            Some(target) => entity.look_at(target.world_position()),
            None => entity.set_world_rotation(rotation),
        }
    }
}

/// Flies a camera through a path of entities in some seconds, facing `look_at` if there is one.
#[command("director.fly", hidden, for_scripts)]
fn fly(
    editor: &mut Editor,
    camera: Entity,
    path: Vec<Entity>,
    seconds: f32,
    look_at: Option<Entity>,
    looped: Option<bool>,
) -> Result<()> {
    let (camera, seconds) = (editor.frame()?.scene.entity(camera), check_amount("seconds", seconds)?);
    if path.is_empty() {
        bail!("a flight needs at least one entity in its path");
    }
    let flight = Flight { path, seconds, look_at, looped: looped.unwrap_or(false), elapsed: 0.0 };
    flight.place(camera)?;
    camera.insert(flight)
}

#[on_update]
fn advance(time: &Time, flight: &mut Flight, entity: EntityRef) -> Result<()> {
    if flight.elapsed > flight.seconds && !flight.looped {
        return Ok(());
    }
    flight.elapsed += time.delta;
    flight.place(entity)
}

/// Draws the path of each selected flight.
#[overlay]
fn paths(ui: &mut Ui, viewport: &mut Viewport) {
    const POINTS: u8 = 96;
    for entity in viewport.scene.with::<Flight>().into_iter().filter(|entity| entity.is_selected()) {
        let Some(flight) = entity.get::<Flight>() else { continue };
        let poses = (0..=POINTS).filter_map(|step| flight.pose(viewport.scene, f32::from(step) / f32::from(POINTS)));
        viewport.line(ui, &poses.map(|(position, _)| position).collect::<Vec<_>>(), Stroke::new(1.5, Role::Accent));
    }
}
