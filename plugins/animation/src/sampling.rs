//! Reads a clip's values at a time, and blends poses.

use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Channel, Interpolation, Property};

/// What clips say of one entity. They leave alone whatever is `None`.
#[derive(Clone, Default)]
pub struct Pose {
    pub position: Option<Vec3>,
    pub rotation: Option<Quat>,
    pub scale: Option<Vec3>,
    pub weights: Option<Vec<f32>>,
}

/// Where a time lies among a channel's keys.
#[derive(Clone, Copy)]
struct Between<'a> {
    channel: &'a Channel,
    keys: [usize; 2],
    /// From 0 at the first key to 1 at the second.
    part: f32,
    seconds: f32,
}

impl<'a> Between<'a> {
    /// Before the first key and after the last, that key holds.
    fn new(channel: &'a Channel, time: f32) -> Self {
        let times = &channel.times.0;
        let next = times.partition_point(|key| *key <= time);
        let keys = [next.saturating_sub(1), next.min(times.len() - 1)];
        let seconds = times[keys[1]] - times[keys[0]];
        let is_held = seconds <= 0.0 || channel.interpolation == Interpolation::Step;
        Self { channel, keys, part: if is_held { 0.0 } else { (time - times[keys[0]]) / seconds }, seconds }
    }

    /// One number of the value.
    fn number(&self, index: usize) -> f32 {
        let (Self { channel, keys: [from, to], part, seconds }, width) = (*self, self.channel.width());
        let at = |value: usize| channel.values.0[value * width + index];
        if channel.interpolation != Interpolation::Cubic {
            return at(from) + (at(to) - at(from)) * part;
        }
        let (start, leaving, arriving, end) = (at(from * 3 + 1), at(from * 3 + 2), at(to * 3), at(to * 3 + 1));
        let (eased, rest) = (part * part * (3.0 - 2.0 * part), 1.0 - part);
        start + (end - start) * eased + (leaving * rest - arriving * part) * part * rest * seconds
    }

    fn rotation(&self) -> Quat {
        let unit = |numbers: Vec4| Quat::from_vec4(numbers.normalize_or(Vec4::W));
        if self.channel.interpolation == Interpolation::Cubic {
            return unit([0, 1, 2, 3].map(|index| self.number(index)).into());
        }
        let [from, to] = self.keys.map(|key| unit(Vec4::from_slice(&self.channel.values.0[key * 4..])));
        from.slerp(to, self.part)
    }
}

impl Pose {
    /// Takes a channel's value at a time. The channel must have passed its check.
    pub fn sample(&mut self, channel: &Channel, time: f32) {
        let between = Between::new(channel, time);
        let vector = || Some(Vec3::from([0, 1, 2].map(|index| between.number(index))));
        match channel.property {
            Property::Position => self.position = vector(),
            Property::Rotation => self.rotation = Some(between.rotation()),
            Property::Scale => self.scale = vector(),
            Property::Weights => self.weights = Some((0..channel.width()).map(|index| between.number(index)).collect()),
        }
    }

    /// This pose on its way to another. Where only one of them has a value, the other has the one that is at rest.
    pub fn toward(self, other: Self, part: f32, (rest, rest_weights): (&Transform, &[f32])) -> Self {
        fn mix<T: Clone>(from: Option<T>, to: Option<T>, rest: T, mix: impl FnOnce(T, T) -> T) -> Option<T> {
            (from.is_some() || to.is_some()).then(|| mix(from.unwrap_or_else(|| rest.clone()), to.unwrap_or(rest)))
        }
        let mix_weights = |from: Vec<f32>, to: Vec<f32>| {
            let at = |weights: &[f32], index: usize| weights.get(index).copied().unwrap_or_default();
            (0..from.len().max(to.len())).map(|index| at(&from, index) * (1.0 - part) + at(&to, index) * part).collect()
        };
        Self {
            position: mix(self.position, other.position, rest.position, |from, to| from.lerp(to, part)),
            rotation: mix(self.rotation, other.rotation, rest.quat(), |from, to| from.slerp(to, part)),
            scale: mix(self.scale, other.scale, rest.scale, |from, to| from.lerp(to, part)),
            weights: mix(self.weights, other.weights, rest_weights.to_vec(), mix_weights),
        }
    }

    pub fn moves(&self) -> bool {
        self.position.is_some() || self.rotation.is_some() || self.scale.is_some()
    }

    pub fn apply(&self, transform: &mut Transform) {
        transform.position = self.position.unwrap_or(transform.position);
        transform.scale = self.scale.unwrap_or(transform.scale);
        self.rotation.into_iter().for_each(|rotation| transform.set_quat(rotation));
    }
}
