//! Animation: clips, the components that play them, and the skins and morphs that bend a mesh.

use mortise_sdk::glam::{Mat4, Vec3};
use mortise_sdk::{Asset, AssetRef, Component, Data, Entity, Packed, Result, bail, icons, record};

/// Plays a clip on its entity and that entity's descendants, while the scene plays.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(view = "Animator", icon = icons::ANIMATION, order = -30)]
pub struct Animator {
    /// The clip to play. When it changes, the new clip starts and fades in.
    #[field(asset = "clip")]
    pub clip: AssetRef,
    /// How fast the clip plays. Below zero, it plays backward.
    #[field(step = 0.01)]
    pub speed: f32,
    /// Whether the clip starts again when it ends.
    pub looped: bool,
    /// Whether the clip is running. This turns off when a clip that is not looped ends.
    #[field(live)]
    pub playing: bool,
    /// How far into the clip it is.
    #[field(range = 0.0.., step = 0.01, unit = "s", live)]
    pub time: f32,
    /// How long one clip takes to fade into the next.
    #[field(range = 0.0.., step = 0.01, unit = "s")]
    pub fade: f32,
}

impl Default for Animator {
    fn default() -> Self {
        Self { clip: AssetRef::default(), speed: 1.0, looped: true, playing: true, time: 0.0, fade: 0.2 }
    }
}

/// The name by which clips know this entity, so that you can rename the entity. Without this component, they know it
/// by its own name.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[component(view = "AnimationTarget", hidden)]
pub struct AnimationTarget {
    /// A [`Channel::target`].
    pub name: String,
}

/// Makes its entity's mesh follow some bones. The entity's own pose then has no effect on the mesh.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[component(view = "Skin", icon = icons::POLYLINE, order = -49)]
pub struct Skin {
    /// Where each bone was when the mesh was bound to it.
    #[field(asset = "skin")]
    pub binding: AssetRef,
    /// The bones, in the order in which the mesh counts them.
    pub joints: Vec<Entity>,
}

/// Blends its entity's mesh toward the mesh's morph targets, such as a smile or a blink.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[component(view = "Morph", icon = icons::TUNE, order = -48)]
pub struct Morph {
    /// How much of each target is applied.
    #[field(step = 0.01)]
    pub weights: Vec<f32>,
}

/// Shows an entity in another pose, without changing what is saved. World poses and pictures use it in place of the
/// entity's [`Transform`](super::Transform) and [`Morph`].
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[component(view = "PreviewPose", derived, hidden)]
pub struct PreviewPose {
    /// The pose in the parent's space.
    pub transform: super::Transform,
    /// The morph weights. If this is empty, the entity's own hold.
    pub weights: Vec<f32>,
}

/// What a channel of a clip changes.
#[derive(Data, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Property {
    /// The position. A value has three numbers.
    #[default]
    Position,
    /// The rotation. A value is a quaternion: x, y, z and w.
    Rotation,
    /// The scale. A value has three numbers.
    Scale,
    /// The weights of a [`Morph`]. A value has a number for each morph target.
    Weights,
}

/// How a channel gets from one key to the next.
#[derive(Data, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interpolation {
    /// A key's value holds until the next key.
    Step,
    /// The value changes evenly.
    #[default]
    Linear,
    /// The value follows a cubic spline. Each key has three values: the slope before it, its own, and the slope after.
    Cubic,
}

record! {
    /// A movement, such as a walk.
    pub struct Clip {
        /// What it changes.
        channels: Vec<Channel>,
    }

    /// The keys of one property of one entity, laid out as in glTF.
    pub struct Channel {
        /// The entity's [`AnimationTarget::name`].
        target: String,
        /// What changes.
        property: Property,
        /// How it changes between keys.
        interpolation: Interpolation,
        /// The time of each key in seconds, in rising order.
        times: Packed<f32>,
        /// The numbers of all the keys' values, one after another.
        values: Packed<f32>,
    }

    /// How a mesh was bound to its bones.
    pub struct SkinBinding {
        /// For each joint, the matrix from the mesh's space to that joint's space.
        joint_from_mesh: Packed<Mat4>,
    }

    /// Another shape of a mesh, given as what is added to each vertex.
    pub struct MorphTarget {
        /// Its name. This may be empty.
        name: String,
        /// What is added to each position. This may be empty.
        positions: Packed<Vec3>,
        /// What is added to each normal. This may be empty.
        normals: Packed<Vec3>,
    }
}

impl Asset for Clip {
    const KIND: &'static str = "clip";
}

impl Asset for SkinBinding {
    const KIND: &'static str = "skin";
}

impl Clip {
    /// Returns the time of its last key, in seconds.
    pub fn duration(&self) -> f32 {
        self.channels.iter().filter_map(|channel| channel.times.0.last().copied()).fold(0.0, f32::max)
    }
}

impl Channel {
    /// Returns how many numbers one value has.
    pub fn width(&self) -> usize {
        self.values.0.len() / (self.times.0.len() * self.values_per_key()).max(1)
    }

    /// Returns 3 for a cubic spline, and otherwise 1.
    pub fn values_per_key(&self) -> usize {
        if self.interpolation == Interpolation::Cubic { 3 } else { 1 }
    }

    /// Checks that the channel can be played. If it cannot, the error says what is wrong.
    pub fn check(&self) -> Result<()> {
        let (Packed(times), Packed(values)) = (&self.times, &self.values);
        let width = match self.property {
            Property::Position | Property::Scale => 3,
            Property::Rotation => 4,
            Property::Weights => self.width().max(1),
        };
        if times.is_empty() || values.len() != times.len() * self.values_per_key() * width {
            bail!("it has {} numbers, which do not fit its {} keys", values.len(), times.len());
        }
        if !times.iter().chain(values).all(|number| number.is_finite()) {
            bail!("it has a number that is not finite");
        }
        if !times.is_sorted() {
            bail!("the times of its keys are not in rising order");
        }
        Ok(())
    }
}
