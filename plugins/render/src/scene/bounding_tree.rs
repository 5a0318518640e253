//! A tree of boxes over a list of instances or triangles, so that a view or a ray passes over whole runs of them.
//!
//! Each box holds [`FAN`] neighbours of the level below. So the tree has no links, and a changed
//! instance costs one box on each level.

use mortise_sdk::prelude::*;
use std::cell::Cell;
use std::ops::Range;

const FAN: usize = 16;

/// How much of a box something takes in.
#[derive(PartialEq)]
pub enum Reach {
    Nothing,
    Part,
    Whole,
}

#[derive(Clone, Default)]
struct Group {
    /// Around its instances' spheres.
    bounds: Bounds,
    /// Around their vertices, once that has been asked for.
    exact: Cell<Option<Bounds>>,
}

/// The lowest level first; the last has one group.
#[derive(Default)]
pub struct BoundingTree(Vec<Vec<Group>>);

fn children(group: usize, count: usize) -> Range<usize> {
    (group * FAN).min(count)..((group + 1) * FAN).min(count)
}

impl BoundingTree {
    /// Follows changes at these indices, among which are any that came or went; or with none, at all.
    pub fn refit(&mut self, mut count: usize, leaf: impl Fn(usize) -> Bounds, changed: Option<&[u32]>) {
        let mut due: Option<Vec<usize>> = changed.map(|changed| changed.iter().map(|index| *index as usize).collect());
        due.iter_mut().for_each(|due| due.sort_unstable());
        let mut level = 0;
        while count > 1 || (level == 0 && count == 1) {
            if level == self.0.len() {
                self.0.push(Vec::new());
                due = None;
            }
            let (lower, upper) = self.0.split_at_mut(level);
            upper[0].resize(count.div_ceil(FAN), Group::default());
            let bounds = |index: usize| match lower.last() {
                Some(lower) => lower[index].bounds,
                None => leaf(index),
            };
            let mut fit = |group: usize| {
                if let Some(bounds) = children(group, count).map(bounds).reduce(Bounds::union) {
                    upper[0][group] = Group { bounds, exact: Cell::default() };
                }
            };
            if let Some(due) = &mut due {
                due.iter_mut().for_each(|index| *index /= FAN);
                due.dedup();
                due.iter().copied().for_each(fit);
            } else {
                (0..count.div_ceil(FAN)).for_each(&mut fit);
            }
            (level, count) = (level + 1, count.div_ceil(FAN));
        }
        self.0.truncate(level);
    }

    /// The box around all the instances' spheres.
    pub fn bounds(&self) -> Option<Bounds> {
        Some(self.0.last()?.first()?.bounds)
    }

    /// Whether neighbours in the list lie so far apart that the boxes rule out little.
    pub fn is_scattered(&self) -> bool {
        let ([lowest, ..], [.., top]) = (&self.0[..], &self.0[..]) else { return false };
        let width = |group: &Group| group.bounds.size().length();
        lowest.iter().filter(|group| width(group) > width(&top[0]) / 8.0).count() > lowest.len() / 2
    }

    /// Hands over, in order, each run of the `count` instances that is reached, and whether wholly.
    pub fn search(&self, count: usize, reach: impl Fn(Bounds) -> Reach, mut take: impl FnMut(Range<usize>, bool)) {
        let mut open = Vec::from_iter(self.0.len().checked_sub(1).map(|top| (top, 0)));
        while let Some((level, group)) = open.pop() {
            let span = FAN.pow(level as u32 + 1);
            match reach(self.0[level][group].bounds) {
                Reach::Nothing => {}
                Reach::Part if level > 0 => {
                    open.extend(children(group, self.0[level - 1].len()).rev().map(|child| (level - 1, child)));
                }
                reach => take(group * span..count.min((group + 1) * span), reach == Reach::Whole),
            }
        }
    }

    /// The box around all, from what `enclose` gives for runs. Only runs that have changed are asked for again.
    pub fn exact(&self, count: usize, enclose: &impl Fn(Range<usize>) -> Option<Bounds>) -> Option<Bounds> {
        self.exact_at(self.0.len().checked_sub(1)?, 0, count, enclose)
    }

    fn exact_at(
        &self,
        level: usize,
        group: usize,
        count: usize,
        enclose: &impl Fn(Range<usize>) -> Option<Bounds>,
    ) -> Option<Bounds> {
        let (known, span) = (&self.0[level][group].exact, FAN.pow(level as u32 + 1));
        known.set(known.get().or_else(|| {
            if level <= 1 {
                return enclose(group * span..count.min((group + 1) * span));
            }
            let below = children(group, self.0[level - 1].len());
            below.filter_map(|child| self.exact_at(level - 1, child, count, enclose)).reduce(Bounds::union)
        }));
        known.get()
    }
}

/// A point's place along a Z-shaped curve through a box, on which neighbours are near in space.
pub fn curve_place(point: Vec3, within: Bounds) -> u64 {
    let cell = ((point - within.min) / within.size().max_element() * 65535.0).to_array().map(|part| part as u16);
    // This puts two zeroes after each bit.
    let steps = [(16, 0x0000_ff00_00ff), (8, 0x00f0_0f00_f00f), (4, 0x0c30_c30c_30c3), (2, 0x2492_4924_9249)];
    let spread = |part: u16| steps.iter().fold(u64::from(part), |bits, (shift, mask)| (bits | bits << shift) & mask);
    spread(cell[0]) | spread(cell[1]) << 1 | spread(cell[2]) << 2
}
