//! Loads clips, and finds the entities that their channels move.

use crate::sampling::Pose;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{AnimationTarget, Animator, Clip};
use mortise_sdk::{Asset, EntityMap};
use std::collections::HashMap;
use std::rc::Rc;

/// A clip for the entities below one animator.
pub struct Rig {
    clip: Rc<Clip>,
    /// The entity of each channel.
    targets: Vec<Option<Entity>>,
    pub duration: f32,
}

impl Rig {
    pub fn poses(&self, time: f32) -> EntityMap<Pose> {
        let mut poses = EntityMap::<Pose>::default();
        for (channel, target) in self.clip.channels.iter().zip(&self.targets) {
            target.iter().for_each(|target| poses.entry(*target).or_default().sample(channel, time));
        }
        poses
    }
}

/// The entities that clips can move, by name. An `AnimationTarget` goes before an entity's own name. What is below
/// another animator belongs to that one.
fn targets(animator: EntityRef) -> HashMap<String, Entity> {
    let mut found = animator.children();
    let mut next = 0;
    while let Some(entity) = found.get(next) {
        if !entity.has::<Animator>() {
            found.extend(entity.children());
        }
        next += 1;
    }
    // The root of a model is named after its file, and so may be one of its nodes.
    found.push(animator);
    let by_name = found.iter().rev().map(|entity| (entity.name(), entity.id()));
    by_name
        .chain(found.iter().rev().filter_map(|entity| Some((entity.get::<AnimationTarget>()?.name, entity.id()))))
        .collect()
}

#[derive(State, Default)]
pub struct Rigs {
    /// Each clip with its generation, or none if it cannot be played.
    #[field(skip)]
    clips: HashMap<AssetRef, (u64, Option<Rc<Clip>>)>,
    #[field(skip)]
    rigs: HashMap<(EntityRef, AssetRef), Rc<Rig>>,
}

impl Rigs {
    fn clip(&mut self, reference: &AssetRef) -> Option<Rc<Clip>> {
        let assets = Editor::current().assets();
        if self.clips.get(reference).is_none_or(|(known, _)| *known != assets.generation(reference)) {
            let clip = assets.get_now::<Clip>(reference).and_then(|clip| {
                clip.channels
                    .iter()
                    .try_for_each(|it| it.check().map_err(|error| error.within(&it.target)))
                    .map(|()| clip)
            });
            // The user has been told of one that is missing.
            if let (Err(error), false) = (&clip, assets.is_missing(reference)) {
                log::warn!("{} cannot be played: {error}", reference.path);
            }
            self.clips.insert(reference.clone(), (assets.generation(reference), clip.ok().map(Rc::new)));
        }
        self.clips[reference].1.clone()
    }

    /// There is none if the reference is empty, or its clip cannot be played.
    pub fn get(&mut self, animator: EntityRef, reference: &AssetRef) -> Option<Rc<Rig>> {
        let (clip, key) =
            (Some(reference).filter(|it| !it.is_empty()).and_then(|it| self.clip(it))?, (animator, reference.clone()));
        if self.rigs.get(&key).is_none_or(|rig| !Rc::ptr_eq(&rig.clip, &clip)) {
            let by_name = targets(animator);
            let targets = Vec::from_iter(clip.channels.iter().map(|channel| by_name.get(&channel.target).copied()));
            if let Some(channel) = clip.channels.first().filter(|_| targets.iter().all(Option::is_none)) {
                let text = format!(
                    "{} moves nothing here: {:?} has no part named {:?}",
                    reference.path,
                    animator.name(),
                    channel.target
                );
                animator.log(log::Level::Warn, &text);
            }
            self.rigs.insert(key.clone(), Rc::new(Rig { duration: clip.duration(), clip, targets }));
        }
        self.rigs.get(&key).cloned()
    }

    /// Forgets the rigs of all animators but those that are wanted.
    pub fn retain(&mut self, is_wanted: impl Fn(EntityRef) -> bool) {
        self.rigs.retain(|(animator, _), _| is_wanted(*animator));
    }
}

/// A clip's name in its file.
pub fn clip_name(clip: &AssetRef) -> &str {
    clip.path.rsplit_once('#').map_or(&clip.path, |(_, name)| name)
}

/// The clips of the file that an animator's clip is in.
pub fn choices(animator: &Animator) -> Vec<AssetRef> {
    if animator.clip.is_empty() { Vec::new() } else { Editor::current().assets().siblings(&animator.clip, Clip::KIND) }
}
