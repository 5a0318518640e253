//! Runs the animators of a playing scene, and gives scripts their commands.

use crate::advance;
use crate::rigs::{Rigs, choices, clip_name};
use crate::sampling::Pose;
use mortise_sdk::EntityMap;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Animator, Morph};
use std::collections::BTreeMap;

/// A clip that is running, and how far it has faded in over those before it.
#[derive(Data, Default)]
struct Layer {
    clip: AssetRef,
    time: f32,
    speed: f32,
    looped: bool,
    weight: f32,
}

#[derive(Data, Default)]
struct Playback {
    /// The last is the animator's present clip.
    layers: Vec<Layer>,
    /// Whether that has come to its end.
    has_ended: bool,
    /// How each entity was before any clip moved it.
    rest: BTreeMap<Entity, (Transform, Vec<f32>)>,
}

/// By the animator's entity.
#[derive(State, Default)]
struct Playbacks {
    all: BTreeMap<Entity, Playback>,
}

impl Playback {
    /// Takes in what others have changed in the component. Gives whether the pose is due even if nothing is running.
    fn follow(&mut self, animator: &mut Animator, duration: f32) -> bool {
        /// A script that changes the clip in every update must not pile up layers without end.
        const MOST_LAYERS: usize = 8;
        let assets = Editor::current().assets();
        let is_same =
            |one: &AssetRef, other: &AssetRef| one == other || assets.current(one).key() == assets.current(other).key();
        let (last, start) = (self.layers.last(), if animator.speed < 0.0 { duration } else { 0.0 });
        let (is_new, was_moved) = (
            last.is_none_or(|last| !is_same(&last.clip, &animator.clip)),
            last.map_or(0.0, |last| last.time) != animator.time,
        );
        if (is_new || (self.has_ended && animator.playing)) && !was_moved {
            animator.time = start;
        }
        let is_due = was_moved || (is_new && last.is_some());
        if is_new {
            animator.playing |= self.has_ended;
            self.layers.push(Layer {
                clip: animator.clip.clone(),
                weight: f32::from(last.is_none()),
                ..Layer::default()
            });
            self.layers.drain(..self.layers.len().saturating_sub(MOST_LAYERS));
        }
        self.has_ended &= !animator.playing;
        if let Some(layer) = self.layers.last_mut() {
            (layer.time, layer.speed, layer.looped) = (animator.time, animator.speed, animator.looped);
        }
        is_due
    }

    fn update(&mut self, entity: EntityRef, animator: &mut Animator, delta: f32, rigs: &mut Rigs) -> Result<()> {
        let duration = rigs.get(entity, &animator.clip).map_or(0.0, |rig| rig.duration);
        if !self.follow(animator, duration) && !animator.playing && self.layers.len() == 1 {
            return Ok(());
        }
        let (scene, mut poses, mut has_ended) = (entity.scene(), EntityMap::<Pose>::default(), false);
        for (index, layer) in self.layers.iter_mut().enumerate() {
            let (rig, step) = (rigs.get(entity, &layer.clip), if animator.playing { delta * layer.speed } else { 0.0 });
            (layer.time, has_ended) =
                advance(layer.time, step, rig.as_ref().map_or(0.0, |rig| rig.duration), layer.looped);
            layer.weight = if animator.fade > delta { (layer.weight + delta / animator.fade).min(1.0) } else { 1.0 };
            let mut own = rig.map(|rig| rig.poses(layer.time)).unwrap_or_default();
            for id in own.keys() {
                let entity = scene.entity(*id);
                let rest = || (entity.get().unwrap_or_default(), entity.get::<Morph>().unwrap_or_default().weights);
                self.rest.entry(*id).or_insert_with(rest);
            }
            if index > 0 {
                poses.keys().for_each(|id| _ = own.entry(*id).or_default());
                for (id, pose) in &mut own {
                    let (rest, weights) = &self.rest[id];
                    *pose = poses.remove(id).unwrap_or_default().toward(
                        std::mem::take(pose),
                        layer.weight,
                        (rest, weights),
                    );
                }
            }
            poses = own;
        }
        self.layers.drain(..self.layers.iter().rposition(|layer| layer.weight >= 1.0).unwrap_or(0));
        animator.time = self.layers.last().map_or(0.0, |layer| layer.time);
        self.has_ended |= has_ended && animator.playing;
        animator.playing &= !has_ended;
        poses.into_iter().try_for_each(|(id, pose)| write(scene.entity(id), pose))
    }
}

/// A part may have been destroyed, or have lost its component.
fn write(entity: EntityRef, pose: Pose) -> Result<()> {
    if let Some(mut transform) = pose.moves().then(|| entity.get::<Transform>()).flatten() {
        pose.apply(&mut transform);
        entity.set(&transform)?;
    }
    pose.weights.filter(|_| entity.has::<Morph>()).map_or(Ok(()), |weights| entity.set(&Morph { weights }))
}

/// It runs late, so that a clip which a script chooses shows in the same update.
#[on_update(late)]
fn animate(
    entity: EntityRef,
    animator: &mut Animator,
    time: &Time,
    playbacks: &mut Playbacks,
    rigs: &mut Rigs,
) -> Result<()> {
    playbacks.all.entry(entity.id()).or_default().update(entity, animator, time.delta, rigs)
}

#[on_destroy(with(Animator))]
fn forget(entity: EntityRef, playbacks: &mut Playbacks, rigs: &mut Rigs) {
    playbacks.all.remove(&entity.id());
    rigs.retain(|animator| animator != entity);
}

#[on_play]
fn begin(playbacks: &mut Playbacks, rigs: &mut Rigs) {
    playbacks.all.clear();
    rigs.retain(|_| false);
}

fn animator_of(entity: EntityRef) -> Result<Animator> {
    entity.get().ok_or_else(|| failure!("{:?} has no Animator", entity.name()))
}

/// Fades to a clip, given by its name in the file of the present one or by its whole path. A clip that is running
/// already goes on.
#[command("animation.play", for_scripts, hidden)]
fn play(editor: &mut Editor, entity: Entity, clip: String, fade: Option<f32>) -> Result<()> {
    let entity = editor.scene().entity(entity);
    let animator = animator_of(entity)?;
    let clip = match &animator.clip {
        _ if clip.contains('#') => editor.assets().current(&AssetRef::new(clip)),
        present if clip_name(present) == clip => present.clone(),
        _ => {
            let choices = choices(&animator);
            let names = Vec::from_iter(choices.iter().map(clip_name)).join(", ");
            let found = choices.iter().find(|choice| clip_name(choice) == clip).cloned();
            found.ok_or_else(|| failure!("{:?} has no clip named {clip:?}; it has {names}", entity.name()))?
        }
    };
    entity.set(&Animator { clip, playing: true, fade: fade.unwrap_or(animator.fade), ..animator })
}

/// Gives the length in seconds of each clip in the file of an entity's present one, by name.
#[command("animation.clips", for_scripts, hidden)]
fn clips(editor: &mut Editor, rigs: &mut Rigs, entity: Entity) -> Result<BTreeMap<String, f32>> {
    let entity = editor.scene().entity(entity);
    let length = |clip: &AssetRef| Some((clip_name(clip).to_owned(), rigs.get(entity, clip)?.duration));
    Ok(choices(&animator_of(entity)?).iter().filter_map(length).collect())
}
