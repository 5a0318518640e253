//! References to entities and assets, which files spell so that they can be found with no schema.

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

impl Entity {
    /// The id that no entity has.
    pub const NONE: Self = Self([0; 16]);

    /// This id, unless it is [`Entity::NONE`].
    pub fn some(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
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
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AssetRef {
    /// The stable id that survives a move; empty for an asset that has only a name.
    pub id: String,
    /// Its path inside the project, or a name such as `builtin:cube`.
    pub path: String,
}

impl AssetRef {
    /// A reference by path or name alone.
    pub fn new(path: impl Into<String>) -> Self {
        Self { id: String::new(), path: path.into() }
    }

    /// Its key in the asset store: the id, or the path if it has none.
    pub fn key(&self) -> &str {
        if self.id.is_empty() { &self.path } else { &self.id }
    }

    /// Whether it refers to nothing.
    pub fn is_empty(&self) -> bool {
        self.key().is_empty()
    }
}
