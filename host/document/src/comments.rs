//! The comments that users have typed into a scene's file. A document only carries them, so that a save keeps them.

use mortise_value::Entity;
use std::collections::BTreeMap;

/// By the entity that they are in or in front of. The rest of the file's are under [`Entity::NONE`].
pub type Comments = BTreeMap<Entity, Vec<Comment>>;

#[derive(Clone, Debug, PartialEq)]
pub struct Comment {
    /// The field or component that it belongs to, as the file spells its name.
    pub subject: String,
    /// Whether it follows its subject on the same line. Otherwise it stands above.
    pub is_beside: bool,
    /// The comment with its slashes.
    pub text: String,
}
