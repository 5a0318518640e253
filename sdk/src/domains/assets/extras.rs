//! Lets plugins put components on a glTF file's nodes in a form of their own, and read them back.
//!
//! The `gltf` plugin does this for every component, and the `bevy` plugin does it for a Bevy game's.

use mortise_sdk::{Entity, Scene, Value, extension_points, record};

extension_points! {
    /// Gives data for the nodes of an export. `entities` has the entity of each node, in the order of the nodes.
    pub const WRITE: fn(scene: Scene, entities: Vec<Entity>) -> Vec<WrittenExtras> = "extras.write";
    /// Makes components from the data on a file's nodes. `entities` has, for each node of the file, the id by which a
    /// component refers to it. This is called again when plugins change, if it has returned anything.
    pub const READ: fn(nodes: Vec<NodeExtras>, entities: Vec<Entity>) -> Vec<ReadExtras> = "extras.read";
}

record! {
    /// What a plugin adds to one node of an export.
    pub struct WrittenExtras {
        /// The node's index.
        node: usize,
        /// A JSON object, whose members join the node's `extras`.
        json: String,
        /// The stored names of the components that this stands for. They are not written a second time.
        components: Vec<String>,
    }

    /// The data on one node of a file that is imported.
    pub struct NodeExtras {
        /// Its entity's index in the import.
        entity: usize,
        /// A JSON list of objects: the `extras` and `extensions` of the node, and then those of its mesh and materials.
        json: String,
    }

    /// What a plugin has read from one node.
    pub struct ReadExtras {
        /// The entity's index in the import.
        entity: usize,
        /// Each component's stored name and fields. An asset may be given by its whole path on disk.
        components: Vec<(String, Value)>,
        /// Whether the entity is switched off.
        inactive: bool,
        /// The stored names of the components that are switched off.
        disabled: Vec<String>,
        /// What could not be read.
        warnings: Vec<String>,
    }
}
