//! Reads glTF's animations as clips, and names the nodes that they move.

use super::buffers::Buffers;
use super::json::Json;
use mortise_sdk::Packed;
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{AnimationTarget, Animator, Channel, Clip, Interpolation, Property};
use std::collections::{BTreeSet, HashMap};

/// `entities` has the entity of each node that is in the scene.
pub fn read(root: &Json, entities: &[Option<usize>], buffers: &Buffers, import: &mut Import) -> Result<()> {
    let (animations, skins) = (root.get("animations").items()?, root.get("skins").items()?);
    if animations.is_empty() && skins.is_empty() {
        return Ok(());
    }
    let names = target_names(root)?;
    // Clips from another file may move any bone.
    let mut targets = BTreeSet::new();
    for skin in &skins {
        for joint in skin.get("joints").items()? {
            targets.insert(joint.follow("nodes")?.index);
        }
    }
    let mut first = None;
    for animation in &animations {
        let (name, mut clip) = (animation.name("Clip"), Clip::default());
        for source in animation.get("channels").items()? {
            let Some((node, property)) = target(&source)? else {
                import.warn("animations of anything but a node's pose and morph weights are left out");
                continue;
            };
            let sampler = source.get("sampler").pick(&animation.get("samplers"))?;
            let channel = channel(&sampler, names[node].clone(), property, buffers)?;
            match channel.check() {
                Ok(()) => {
                    targets.insert(node);
                    clip.channels.push(channel);
                }
                Err(error) => import.warn(source.error(format_args!("is left out of the clip {name:?}: {error}"))),
            }
        }
        if clip.channels.is_empty() {
            import.warn(format_args!("the clip {name:?} moves nothing, and is left out"));
        } else {
            first.get_or_insert(import.asset(&name, &clip));
        }
    }
    for (node, entity) in targets.into_iter().filter_map(|node| Some((node, entities[node]?))) {
        import.add(entity, &AnimationTarget { name: names[node].clone() });
    }
    if let Some(clip) = first {
        import.add_to_root(&Animator { clip, ..Animator::default() });
    }
    Ok(())
}

/// The node that a channel moves, and what it changes there.
fn target(channel: &Json) -> Result<Option<(usize, Property)>> {
    let target = channel.get("target");
    let property = match target.get("path").text() {
        Some("translation") => Property::Position,
        Some("rotation") => Property::Rotation,
        Some("scale") => Property::Scale,
        Some("weights") => Property::Weights,
        _ => return Ok(None),
    };
    target.get("node").present().map(|node| Ok((node.follow("nodes")?.index, property))).transpose()
}

fn channel(sampler: &Json, target: String, property: Property, buffers: &Buffers) -> Result<Channel> {
    let (interpolation, output) = (sampler.get("interpolation"), sampler.get("output"));
    let interpolation = match interpolation.text().unwrap_or("LINEAR") {
        "STEP" => Interpolation::Step,
        "LINEAR" => Interpolation::Linear,
        "CUBICSPLINE" => Interpolation::Cubic,
        _ => return Err(interpolation.error("must be STEP, LINEAR or CUBICSPLINE")),
    };
    let values = match property {
        Property::Position | Property::Scale => buffers.numbers::<3>(&output)?,
        Property::Rotation => buffers.numbers::<4>(&output)?,
        Property::Weights => buffers.numbers::<1>(&output)?,
    };
    let times = Packed(buffers.numbers::<1>(&sampler.get("input"))?);
    Ok(Channel { target, property, interpolation, times, values: Packed(values) })
}

/// A different name for each node, which does not depend on the order of the file's list.
///
/// It is the node's own name if no other has that. Otherwise the parent's comes first, as in `Left Arm/Hand`, and
/// siblings that are still alike get a number.
fn target_names(root: &Json) -> Result<Vec<String>> {
    /// Without a limit, the names in a deep chain of nameless nodes would take quadratic memory.
    const LONGEST_PREFIX: usize = 256;
    let nodes = root.get("nodes").items()?;
    let own = nodes.iter().map(super::nodes::given_name).collect::<Result<Vec<_>>>()?;
    let mut uses: HashMap<String, usize> = HashMap::new();
    own.iter().flatten().for_each(|name| *uses.entry((*name).into()).or_default() += 1);
    let parents = super::nodes::parents(&nodes)?;
    let mut waiting = Vec::from_iter((0..nodes.len()).rev().filter(|node| parents[*node].is_none()));
    let (mut names, mut numbers) = (vec![String::new(); nodes.len()], HashMap::<String, usize>::new());
    while let Some(node) = waiting.pop() {
        names[node] = match own[node] {
            Some(name) if uses[name] == 1 => name.into(),
            name => {
                let prefix = parents[node].map(|parent| &*names[parent]).filter(|name| name.len() < LONGEST_PREFIX);
                let wanted = format!("{}/{}", prefix.unwrap_or_default(), name.unwrap_or("Node"));
                let (mut free, number) = (wanted.clone(), numbers.entry(wanted.clone()).or_insert(1));
                while uses.contains_key(&free) {
                    *number += 1;
                    free = format!("{wanted} {number}");
                }
                uses.insert(free.clone(), 1);
                free
            }
        };
        for child in nodes[node].get("children").items()?.iter().rev() {
            waiting.push(child.whole()?);
        }
    }
    Ok(names)
}
