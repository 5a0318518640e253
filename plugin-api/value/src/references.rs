//! References to entities and assets. Files write these in a special form, so that they can be found with no schema.

use crate::{Error, failure};
use std::fmt;
use std::hash::{Hash, Hasher};
use uuid::Uuid;

/// An entity's id: a UUID that stays the same through undo, saving and reloading.
#[repr(transparent)]
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entity(pub [u8; 16]);

// SAFETY: a transparent wrapper of a byte array, for which any bits are valid.
unsafe impl bytemuck::Zeroable for Entity {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Entity {}

/// An odd multiplier that scatters even small ids widely. `GATHER` is its inverse modulo 2^128.
const SPREAD: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;
const GATHER: u128 = 0x2896_9101_c228_2353_2f07_eb1a_988d_4a1d;
const _: () = assert!(SPREAD.wrapping_mul(GATHER) == 1);

impl Entity {
    /// The id that no entity has.
    pub const NONE: Self = Self([0; 16]);

    /// Returns this id, or `None` if it is [`Entity::NONE`].
    pub fn some(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }

    /// Returns the id for an entity that is derived for this one from `source`, as a prefab instance's part is from an
    /// entity in the prefab.
    ///
    /// The result is the same every time, so references to it keep working. The formula is part of the file format:
    /// `owner + source * SPREAD`.
    #[must_use]
    pub fn derived(self, source: Self) -> Self {
        Self(self.number().wrapping_add(source.number().wrapping_mul(SPREAD)).to_be_bytes())
    }

    /// Takes the id of an entity that was derived for this one, and returns the id of its source. This is the inverse
    /// of [`Entity::derived`].
    #[must_use]
    pub fn source_of(self, derived: Self) -> Self {
        Self(derived.number().wrapping_sub(self.number()).wrapping_mul(GATHER).to_be_bytes())
    }

    fn number(self) -> u128 {
        u128::from_be_bytes(self.0)
    }
}

impl Hash for Entity {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u128(u128::from_le_bytes(self.0));
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Uuid::from_bytes(self.0).fmt(formatter)
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::str::FromStr for Entity {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let uuid = Uuid::try_parse(text).map_err(|_| failure!("{text:?} is not a UUID"))?;
        Ok(Self(uuid.into_bytes()))
    }
}

/// A reference to a mesh, texture or other asset. The default refers to nothing.
#[derive(Clone, Debug, Default, Eq, Hash, PartialOrd, Ord)]
#[allow(clippy::derived_hash_with_manual_eq, reason = "equality is still that of the fields")]
pub struct AssetRef {
    /// The asset's stable id, which stays the same when its file moves. This is empty for an asset that has only a
    /// name.
    pub id: String,
    /// Its path inside the project, or a name such as `builtin:cube`.
    pub path: String,
}

impl PartialEq for AssetRef {
    /// An empty text points to no memory, and on some processors that makes the C library's comparison a hundred times slower.
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let is_same = |own: &str, other: &str| own.len() == other.len() && (own.is_empty() || own == other);
        is_same(&self.id, &other.id) && is_same(&self.path, &other.path)
    }
}

impl AssetRef {
    /// Creates a reference that has only a path or a name, and no id.
    pub fn new(path: impl Into<String>) -> Self {
        Self { id: String::new(), path: path.into() }
    }

    /// Returns its key in the asset store. That is its id, or its path if it has no id.
    pub fn key(&self) -> &str {
        if self.id.is_empty() { &self.path } else { &self.id }
    }

    /// Returns whether it refers to nothing.
    pub fn is_empty(&self) -> bool {
        self.key().is_empty()
    }
}
