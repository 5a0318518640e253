//! Writes the clips of each `Animator` as glTF animations.
//!
//! A clip that several animators have becomes one animation, which moves all their entities. Viewers play a file's
//! first animation, so that one holds what the scene plays.

use super::document::Document;
use mortise_sdk::Asset;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{AnimationTarget, Animator, Channel, Clip, ExportedEntity, Interpolation, Property};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// The sampler for each node and path. glTF allows only one.
type Tracks = BTreeMap<(usize, &'static str), Value>;

/// A clip, and what it moves so far.
struct Animation {
    name: String,
    /// Each channel, with its sampler once that has been written.
    channels: Vec<(Channel, Option<Value>)>,
    tracks: Tracks,
}

/// Returns the nodes that the animations move. A node has the same index as its entity.
pub fn write(document: &mut Document, entities: &[ExportedEntity]) -> BTreeSet<usize> {
    let indices: HashMap<Entity, usize> = entities.iter().map(|exported| exported.entity.id()).zip(0..).collect();
    let (mut animations, mut by_key) = (Vec::new(), HashMap::new());
    let (mut playing, mut played, mut warnings) = (Tracks::new(), BTreeSet::new(), BTreeSet::new());
    for owner in entities.iter().map(|exported| exported.entity) {
        let Some(animator) = owner.get::<Animator>().filter(|animator| !animator.clip.is_empty()) else { continue };
        if animator.speed != 1.0 || animator.time != 0.0 || !animator.looped || !animator.playing {
            warnings.insert("an Animator's speed, time, looping and pause are left out of the export".into());
        }
        let nodes = nodes_by_name(owner, &indices);
        for (place, reference) in clips_of(&animator).iter().enumerate() {
            let known = by_key.entry(reference.key().to_owned()).or_insert_with(|| {
                animations.push(Animation::load(document, reference)?);
                Some(animations.len() - 1)
            });
            let Some(index) = *known else { continue };
            let tracks = animations[index].bind(document, &nodes, entities, &mut warnings);
            if place == 0 && animator.playing && owner.is_enabled(Animator::name()) {
                played.insert(index);
                playing.extend(tracks.clone());
            }
            animations[index].tracks.extend(tracks);
        }
    }
    warnings.iter().for_each(|warning| log::warn!("{warning}"));
    match played.first().filter(|index| animations[**index].tracks == playing) {
        Some(index) => animations[..=*index].rotate_right(1),
        None => push(document, "Scene", &playing),
    }
    animations.iter().for_each(|animation| push(document, &animation.name, &animation.tracks));
    animations.iter().flat_map(|animation| animation.tracks.keys()).map(|(node, _)| *node).collect()
}

/// An animator's own clip, and then the others in that clip's file.
fn clips_of(animator: &Animator) -> Vec<AssetRef> {
    let assets = Editor::current().assets();
    let mut clips = assets.siblings(&animator.clip, Clip::KIND);
    let own = assets.current(&animator.clip);
    clips.retain(|clip| clip.key() != own.key());
    clips.insert(0, own);
    clips
}

/// The node that each of a clip's targets means below an animator.
fn nodes_by_name(owner: EntityRef, indices: &HashMap<Entity, usize>) -> HashMap<String, usize> {
    let family = Vec::from_iter([owner].into_iter().chain(owner.descendants()));
    let by_target = family.iter().filter_map(|entity| Some((entity.get::<AnimationTarget>()?.name, entity)));
    let mut nodes = HashMap::new();
    for (name, entity) in by_target.chain(family.iter().map(|entity| (entity.name(), entity))) {
        nodes.entry(name).or_insert(indices[&entity.id()]);
    }
    nodes
}

impl Animation {
    fn load(document: &Document, reference: &AssetRef) -> Option<Self> {
        let (name, clip) = document.export.asset::<Clip>(reference)?;
        let channels = clip.channels.into_iter().map(|channel| (channel, None)).collect();
        Some(Self { name, channels, tracks: Tracks::new() })
    }

    /// What the clip moves among these nodes.
    fn bind(
        &mut self,
        document: &mut Document,
        nodes: &HashMap<String, usize>,
        entities: &[ExportedEntity],
        warnings: &mut BTreeSet<String>,
    ) -> Tracks {
        let mut tracks = Tracks::new();
        for (channel, written) in &mut self.channels {
            match node_for(channel, nodes, entities) {
                Ok(node) => {
                    let sampler = written.get_or_insert_with(|| sampler(document, channel));
                    tracks.insert((node, path(channel.property)), sampler.clone());
                }
                Err(error) => {
                    warnings
                        .insert(format!("a channel of the clip {:?} is left out of the export: {error}", self.name));
                }
            }
        }
        tracks
    }
}

fn node_for(channel: &Channel, nodes: &HashMap<String, usize>, entities: &[ExportedEntity]) -> Result<usize> {
    channel.check()?;
    let node = *nodes.get(&channel.target).ok_or_else(|| failure!("its entity is missing"))?;
    if channel.property == Property::Weights && channel.width() != entities[node].morph_weights.len() {
        bail!("its weights do not fit the morph targets of {:?}", channel.target);
    }
    Ok(node)
}

fn path(property: Property) -> &'static str {
    match property {
        Property::Position => "translation",
        Property::Rotation => "rotation",
        Property::Scale => "scale",
        Property::Weights => "weights",
    }
}

fn sampler(document: &mut Document, channel: &Channel) -> Value {
    let times = &channel.times.0;
    let mut input = document.floats(times, 1, None);
    (input["min"], input["max"]) = (json!([times.first()]), json!([times.last()]));
    let width = if channel.property == Property::Weights { 1 } else { channel.width() };
    let output = document.floats(&channel.values.0, width, None);
    json!({
        "input": document.push("accessors", input),
        "output": document.push("accessors", output),
        "interpolation": match channel.interpolation {
            Interpolation::Step => "STEP",
            Interpolation::Linear => "LINEAR",
            Interpolation::Cubic => "CUBICSPLINE",
        },
    })
}

fn push(document: &mut Document, name: &str, tracks: &Tracks) {
    if tracks.is_empty() {
        return;
    }
    let channel = |(sampler, (node, path)): (usize, &(usize, &str))| json!({ "sampler": sampler, "target": { "node": node, "path": path } });
    let channels = Vec::from_iter(tracks.keys().enumerate().map(channel));
    document
        .push("animations", json!({ "name": name, "channels": channels, "samplers": Vec::from_iter(tracks.values()) }));
}
