//! A list of rows in blocks, so that finding, adding or removing one among a million moves only a few hundred.

use mortise_sdk::EntityMap;
use mortise_sdk::prelude::*;
use std::cell::OnceCell;
use std::ops::Range;

/// How many rows a new block has. It is cut up once it has twice as many.
const BLOCK: usize = 512;

#[derive(Clone, Copy)]
pub struct Row {
    pub entity: Entity,
    pub depth: u32,
    /// It is listed only because a search found something below it.
    pub context: bool,
}

#[derive(Default)]
pub struct RowList {
    /// The blocks in order, none empty: each one's number, and the position after its last row.
    order: Vec<(u32, u32)>,
    /// By number.
    blocks: Vec<Vec<Row>>,
    vacant: Vec<u32>,
    /// The block of each entity, from the first time that one is looked for.
    homes: OnceCell<EntityMap<u32>>,
}

impl std::ops::Index<usize> for RowList {
    type Output = Row;
    fn index(&self, at: usize) -> &Row {
        self.get(at).expect("it is a row of the list")
    }
}

impl RowList {
    pub fn new(rows: &[Row]) -> Self {
        let mut list = Self::default();
        list.insert(0, rows);
        list
    }

    /// An empty list that notes where each row is as it gets them, so that the first search is quick too.
    pub fn with_room_for(rows: usize) -> Self {
        Self { homes: EntityMap::with_capacity_and_hasher(rows, Default::default()).into(), ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.start(self.order.len())
    }

    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    /// The position of the first row of the block that is at this place in the order.
    fn start(&self, place: usize) -> usize {
        place.checked_sub(1).map_or(0, |before| self.order[before].1 as usize)
    }

    /// The place in the order of the block that has this row.
    fn place(&self, at: usize) -> usize {
        self.order.partition_point(|(_, end)| *end as usize <= at)
    }

    pub fn get(&self, at: usize) -> Option<&Row> {
        self.from(at).next()
    }

    /// The rows from this one on.
    pub fn from(&self, at: usize) -> impl Iterator<Item = &Row> {
        let place = self.place(at);
        let blocks = self.order[place..].iter().flat_map(|(number, _)| &self.blocks[*number as usize]);
        blocks.skip(at - self.start(place))
    }

    pub fn position(&self, entity: Entity) -> Option<usize> {
        let homes = self.homes.get_or_init(|| {
            let mut homes = EntityMap::with_capacity_and_hasher(self.len(), Default::default());
            for (block, number) in self.blocks.iter().zip(0..) {
                homes.extend(block.iter().map(|row| (row.entity, number)));
            }
            homes
        });
        let home = *homes.get(&entity)?;
        let place = self.order.iter().position(|(number, _)| *number == home)?;
        Some(self.start(place) + self.blocks[home as usize].iter().position(|row| row.entity == entity)?)
    }

    pub fn insert(&mut self, at: usize, rows: &[Row]) {
        let place = self.place(at).min(self.order.len().saturating_sub(1));
        let Some(&(number, _)) = self.order.get(place) else { return self.add_blocks(0, rows) };
        let offset = at - self.start(place);
        let block = &mut self.blocks[number as usize];
        block.splice(offset..offset, rows.iter().copied());
        let kept = if block.len() > 2 * BLOCK { BLOCK } else { block.len() };
        let (staying, spilled) = (&rows[..rows.len().min(kept.saturating_sub(offset))], block.split_off(kept));
        block.shrink_to(2 * BLOCK);
        if let Some(homes) = self.homes.get_mut() {
            homes.extend(staying.iter().map(|row| (row.entity, number)));
        }
        self.shift(place, rows.len() as i32 - spilled.len() as i32);
        self.add_blocks(place + 1, &spilled);
    }

    fn add_blocks(&mut self, place: usize, rows: &[Row]) {
        if rows.is_empty() {
            return;
        }
        let (mut end, mut added) = (self.start(place), Vec::new());
        for rows in rows.chunks(BLOCK) {
            let number = self.vacant.pop().unwrap_or(self.blocks.len() as u32);
            self.blocks.resize(self.blocks.len().max(number as usize + 1), Vec::new());
            self.blocks[number as usize] = rows.into();
            if let Some(homes) = self.homes.get_mut() {
                homes.extend(rows.iter().map(|row| (row.entity, number)));
            }
            end += rows.len();
            added.push((number, end as u32));
        }
        self.shift(place, rows.len() as i32);
        self.order.splice(place..place, added);
    }

    fn shift(&mut self, place: usize, rows: i32) {
        self.order[place..].iter_mut().for_each(|(_, end)| *end = end.wrapping_add_signed(rows));
    }

    pub fn remove(&mut self, Range { start, mut end }: Range<usize>) {
        while start < end {
            let place = self.place(end - 1);
            let (number, first) = (self.order[place].0, self.start(place));
            let (block, from) = (&mut self.blocks[number as usize], start.max(first));
            for row in block.drain(from - first..end - first) {
                self.homes.get_mut().map(|homes| homes.remove(&row.entity));
            }
            if block.is_empty() {
                self.order.remove(place);
                self.vacant.push(number);
            }
            self.shift(place, from as i32 - end as i32);
            end = from;
        }
    }
}
