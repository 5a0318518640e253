//! The instances of a large batch that lie in a frustum. They stay on the graphics adapter between pictures.
//!
//! While the frustum holds still, only the instances that have changed are tested and sent again.

use super::culling::Frustum;
use super::draw_calls::{Row, row};
use crate::scene::{Allowance, Batch, Level};
use mortise_sdk::Result;
use mortise_sdk::gpu::{Buffer, BufferKind, Handle};
use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

/// A smaller batch costs less to send whole than to keep.
pub const FEWEST: usize = 256;
/// Enough for a Scene panel and the Game panel, each with its sun.
const KEPT: usize = 4;
/// Once a frustum sees this many, and a quarter of a batch with no levels, all of it is drawn. That
/// list is the same for every frustum, so moving the camera sends nothing.
const CROWD: usize = 16_384;

/// The instances at one level of detail.
#[derive(Default)]
struct List {
    members: Vec<u32>,
    /// Their rows, and how many it has room for.
    buffer: Option<(Buffer, usize)>,
    /// While it is first being filled, over several pictures: how many rows have been sent.
    filled: Option<usize>,
}

impl List {
    fn write(&self, batch: &Batch, positions: Range<usize>) -> Result<()> {
        let Some((buffer, _)) = &self.buffer else { return Ok(()) };
        positions.clone().step_by(CROWD).try_for_each(|start| {
            let members = self.members[start..positions.end.min(start + CROWD)].iter();
            buffer.write(start, &Vec::from_iter(members.map(|index| row(&batch.instances[*index as usize], 0.0))))
        })
    }

    /// How many rows can be drawn.
    fn ready(&self) -> usize {
        self.members.len().min(self.filled.unwrap_or(usize::MAX))
    }

    /// Sends the rows at these positions, or with none all of them.
    fn send(&mut self, batch: &Batch, positions: Option<Vec<usize>>) -> Result<()> {
        let count = self.members.len();
        let outgrown = self.buffer.as_ref().is_none_or(|(_, room)| *room < count);
        if outgrown && count > 0 {
            let room = count + count / 8 + 16;
            let old = self.buffer.replace((Buffer::zeroed(BufferKind::VERTEX, room * size_of::<Row>())?, room));
            self.filled = self.filled.or((old.is_none() && count > CROWD).then_some(0));
        }
        let ready = self.ready();
        let Some(mut positions) = positions.filter(|_| !outgrown) else { return self.write(batch, 0..ready) };
        positions.retain(|position| *position < ready);
        positions.sort_unstable();
        // Many small writes cost more than one that sends some rows needlessly.
        let gap = if positions.len() < 16 + count / 64 { 64 } else { 1024 };
        let mut runs = positions.chunk_by(|before, after| after - before < gap);
        runs.try_for_each(|run| self.write(batch, run[0]..run[run.len() - 1] + 1))
    }

    /// Goes on with the first filling.
    fn fill(&mut self, batch: &Batch, allowance: &Allowance) -> Result<()> {
        let due = allowance.take(self.ready()..self.members.len(), size_of::<Row>());
        self.filled = Some(due.end).filter(|end| *end < self.members.len());
        self.write(batch, due)
    }
}

#[derive(Default)]
struct InFrustum {
    /// The batch's revision that the lists are of.
    revision: Option<u64>,
    /// By level. There are none if the frustum sees a crowd.
    lists: Vec<List>,
    levels: usize,
    /// Each member's level and position, from the first time that one changes.
    places: Option<HashMap<u32, (usize, usize)>>,
}

impl InFrustum {
    fn follow(&mut self, batch: &Batch, frustum: &Frustum, coarser: &[Level]) -> Result<()> {
        let since = self.revision.take().filter(|_| self.levels == coarser.len());
        match since.and_then(|revision| batch.touched_since(revision)) {
            Some([]) => {}
            Some(_) if self.lists.is_empty() => {}
            Some(touched) if touched.len() < 16 + batch.instances.len() / 64 => {
                self.patch(batch, frustum, coarser, touched)?
            }
            _ => self.look(batch, frustum, coarser)?,
        }
        self.revision = Some(batch.revision);
        Ok(())
    }

    fn look(&mut self, batch: &Batch, frustum: &Frustum, coarser: &[Level]) -> Result<()> {
        let mut runs = Vec::new();
        frustum.each_run(batch, |run| runs.push(run));
        let count: usize = runs.iter().map(ExactSizeIterator::len).sum();
        (self.levels, self.places) = (coarser.len(), None);
        if coarser.is_empty() && count >= CROWD.max(batch.instances.len() / 4) {
            self.lists.clear();
            return Ok(());
        }
        self.lists.resize_with(coarser.len() + 1, List::default);
        self.lists.iter_mut().for_each(|list| list.members.clear());
        for index in runs.into_iter().flatten() {
            self.lists[frustum.level(&batch.instances[index], coarser)].members.push(index as u32);
        }
        self.lists.iter_mut().try_for_each(|list| list.send(batch, None))
    }

    fn patch(&mut self, batch: &Batch, frustum: &Frustum, coarser: &[Level], touched: &[u32]) -> Result<()> {
        let places = self.places.get_or_insert_with(|| {
            let lists = self.lists.iter().enumerate();
            lists
                .flat_map(|(level, list)| list.members.iter().zip(0..).map(move |(one, at)| (*one, (level, at))))
                .collect()
        });
        let mut due = vec![Vec::new(); self.lists.len()];
        for &index in touched {
            let seen = batch.instances.get(index as usize).filter(|instance| frustum.sees(instance.sphere));
            let level = seen.map(|instance| frustum.level(instance, coarser));
            if let Some(&(before, position)) = places.get(&index) {
                due[before].push(position);
                if level == Some(before) {
                    continue;
                }
                let members = &mut self.lists[before].members;
                members.swap_remove(position);
                places.remove(&index);
                places.extend(members.get(position).map(|moved| (*moved, (before, position))));
            }
            if let Some(level) = level {
                let members = &mut self.lists[level].members;
                due[level].push(members.len());
                places.insert(index, (level, members.len()));
                members.push(index);
            }
        }
        self.lists.iter_mut().zip(due).try_for_each(|(list, due)| list.send(batch, Some(due)))
    }
}

#[derive(Default)]
struct InstanceLists {
    /// The latest is last.
    by_frustum: Vec<(Frustum, InFrustum)>,
    /// Every instance in order, and the revision that this is of.
    crowd: (List, Option<u64>),
}

#[derive(Default)]
pub struct VisibleInstances(RefCell<InstanceLists>);

impl VisibleInstances {
    /// For each level in sight: its number, the buffer of its instances, and how many there are.
    /// The buffers hold until the next call.
    pub fn of(
        batch: &Batch,
        frustum: &Frustum,
        coarser: &[Level],
        allowance: &Allowance,
    ) -> Result<Vec<(usize, Handle, u32)>> {
        let cache = batch.draw_cache.get_or_init(|| Box::new(Self::default()));
        let cache: &Self = cache.downcast_ref().expect("nothing else fills a batch's draw cache");
        let InstanceLists { by_frustum, crowd: (crowd, revision) } = &mut *cache.0.borrow_mut();
        let mut in_frustum = match by_frustum.iter().position(|(known, _)| known.is_like(frustum)) {
            Some(known) => by_frustum.remove(known).1,
            // The oldest hands on its buffers.
            None if by_frustum.len() == KEPT => InFrustum { revision: None, ..by_frustum.remove(0).1 },
            None => InFrustum::default(),
        };
        in_frustum.follow(batch, frustum, coarser)?;
        if in_frustum.lists.is_empty() {
            let (touched, count) = (revision.take().and_then(|then| batch.touched_since(then)), batch.instances.len());
            crowd.members.truncate(count);
            crowd.members.extend(crowd.members.len() as u32..count as u32);
            crowd.send(batch, touched.map(|touched| touched.iter().map(|index| *index as usize).collect()))?;
            *revision = Some(batch.revision);
        }
        let lists = if in_frustum.lists.is_empty() { std::slice::from_mut(crowd) } else { &mut in_frustum.lists };
        lists.iter_mut().try_for_each(|list| list.fill(batch, allowance))?;
        let filled = lists.iter().enumerate().filter(|(_, list)| list.ready() > 0);
        let drawn =
            filled.filter_map(|(level, list)| Some((level, list.buffer.as_ref()?.0.handle(), list.ready() as u32)));
        let drawn = drawn.collect();
        by_frustum.push((frustum.clone(), in_frustum));
        Ok(drawn)
    }
}
