//! Pages: what every entity's data is kept in, at the number of its *slot*.
//!
//! A page is shared between a document and its copies until one of them writes to it. That is what
//! makes a copy for playing, saving or the journal nearly free.

use mortise_value::Entity;
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub use mortise_plugin_api::columns::PAGE;

/// An entity's place in every column. It is used again once the entity is gone.
pub type Slot = u32;

/// A slot's page, and its row there.
pub fn split(slot: Slot) -> (usize, usize) {
    (slot as usize / PAGE, slot as usize % PAGE)
}

/// One bit for each row of a page.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Mask(pub [u64; PAGE / 64]);

impl Mask {
    pub const FULL: Self = Self([u64::MAX; PAGE / 64]);

    pub fn has(&self, row: usize) -> bool {
        self.0[row / 64] >> (row % 64) & 1 == 1
    }

    pub fn set(&mut self, row: usize, on: bool) {
        let word = &mut self.0[row / 64];
        *word = *word & !(1 << (row % 64)) | u64::from(on) << (row % 64);
    }

    /// The rows whose items pass a test.
    pub fn of<T: Copy>(items: &[T], passes: impl Fn(T) -> bool) -> Self {
        let mut mask = Self::default();
        for (word, items) in mask.0.iter_mut().zip(items.chunks_exact(64)) {
            *word = items.iter().zip(0..).fold(0, |word, (item, bit)| word | u64::from(passes(*item)) << bit);
        }
        mask
    }

    /// The rows whose bytes are not zero. It takes eight at a time.
    pub fn of_marks(marks: &[u8; PAGE]) -> Self {
        const LOW_BITS: u64 = 0x7f7f_7f7f_7f7f_7f7f;
        // A system usually writes every row of a page.
        if *marks == [1; PAGE] {
            return Self::FULL;
        }
        let eights = marks.as_chunks().0;
        Self(std::array::from_fn(|word| {
            u64::from_le_bytes(std::array::from_fn(|byte| {
                let eight = u64::from_le_bytes(eights[word * 8 + byte]);
                let high_bits = (((eight & LOW_BITS) + LOW_BITS) | eight) & !LOW_BITS;
                // The product has each byte's high bit in its top byte.
                (high_bits.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8
            }))
        }))
    }

    pub fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    pub fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    pub fn without(self, other: Self) -> Self {
        self.and(Self(other.0.map(|word| !word)))
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Each stretch of set rows: its first, and the one after its last.
    pub fn runs(self) -> impl Iterator<Item = [u16; 2]> {
        let before = |word: usize| self.0[word] << 1 | word.checked_sub(1).map_or(0, |earlier| self.0[earlier] >> 63);
        let mut edges = Self(std::array::from_fn(|word| self.0[word] ^ before(word))).rows();
        std::iter::from_fn(move || Some([edges.next()? as u16, edges.next().unwrap_or(PAGE) as u16]))
    }

    pub fn rows(self) -> impl Iterator<Item = usize> {
        let (mut index, mut word) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while word == 0 {
                word = *self.0.get(index + 1)?;
                index += 1;
            }
            let row = index * 64 + word.trailing_zeros() as usize;
            word &= word - 1;
            Some(row)
        })
    }
}

/// Each entity's slot. It is in shards, so that neither growing nor a first write after a copy
/// touches all of it.
#[derive(Clone)]
pub struct Index(Vec<Arc<Shard>>);

type Shard = FxHashMap<Entity, Slot>;

impl Default for Index {
    fn default() -> Self {
        Self(vec![Arc::default(); Self::SHARDS])
    }
}

impl Index {
    const SHARDS: usize = 64;

    fn shard(entity: Entity) -> usize {
        usize::from(entity.0[0] ^ entity.0[15]) % Self::SHARDS
    }

    pub fn get(&self, entity: Entity) -> Option<Slot> {
        self.0[Self::shard(entity)].get(&entity).copied()
    }

    pub fn insert(&mut self, entity: Entity, slot: Slot) {
        Arc::make_mut(&mut self.0[Self::shard(entity)]).insert(entity, slot);
    }

    /// Takes these entries in. Very many go shard by shard, since one shard fits the cache.
    pub fn insert_all(&mut self, entries: &mut Vec<(Entity, Slot)>) {
        if entries.len() > Self::SHARDS * Self::SHARDS {
            entries.sort_unstable_by_key(|(entity, _)| Self::shard(*entity));
        }
        self.change_all(entries, |shard, entity, slot| _ = shard.insert(entity, slot));
        entries.clear();
    }

    pub fn remove_all(&mut self, entries: &[(Entity, Slot)]) {
        self.change_all(entries, |shard, entity, _| _ = shard.remove(&entity));
    }

    /// In a large scene nearly each entry misses the cache. The misses of a loop overlap, unless it
    /// has the atomic operation that unshares a shard, so a long one does all of those first.
    fn change_all(&mut self, entries: &[(Entity, Slot)], change: impl Fn(&mut Shard, Entity, Slot)) {
        if entries.len() < Self::SHARDS {
            entries.iter().for_each(|&(id, slot)| change(Arc::make_mut(&mut self.0[Self::shard(id)]), id, slot));
        } else {
            let mut shards = Vec::from_iter(self.0.iter_mut().map(Arc::make_mut));
            entries.iter().for_each(|&(id, slot)| change(shards[Self::shard(id)], id, slot));
        }
    }

    pub fn reserve(&mut self, entities: usize) {
        self.0.iter_mut().for_each(|shard| Arc::make_mut(shard).reserve(entities / Self::SHARDS));
    }
}
