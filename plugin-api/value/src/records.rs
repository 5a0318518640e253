//! The extension points that the host acts on, and the records that it reads and writes.

use crate::{Entity, Field, StructType, Value, record};

/// The names of the extension points that the host knows, and what it passes to each.
pub mod point {
    /// A component type: [`super::ComponentInfo`]. Never called.
    pub const COMPONENT: &str = "component";
    /// A command: [`super::CommandInfo`]. Called with its own arguments.
    pub const COMMAND: &str = "command";
    /// A function for other plugins, whose id ends in its version: `poses.world/1`.
    pub const SERVICE: &str = "service";
    /// A panel: [`super::PanelInfo`]. Called to draw, with the number of its instance.
    pub const PANEL: &str = "panel";
    /// Called to draw in every frame, at the right of the menu bar.
    pub const TOOLBAR: &str = "toolbar";
    /// Called to draw in every frame, in the status bar. It may open a modal.
    pub const STATUS: &str = "status";
    /// Called with a document that has changes it has not seen, inside the transaction that made
    /// them; after undo and redo it may write only derived data. Called with none for the log.
    pub const LISTENER: &str = "listener";
    /// Called with a document, an entity and its coming parent before a move that keeps the pose.
    pub const REPARENT: &str = "reparent";
    /// Called with a document and a path before the one is saved to the other. A failure stops that.
    pub const SAVE: &str = "save";
    /// Called with a document and a path once the one has been saved to the other.
    pub const SAVED: &str = "saved";
    /// Called by `mortise check` for the scene that is being edited. It gives a list of problems.
    pub const CHECK: &str = "check";
    /// Called with the path of a file that the user dropped on the window, unless it is a scene.
    pub const FILE_DROP: &str = "file_drop";
    /// Called with the folder of a project that has just been made.
    pub const NEW_PROJECT: &str = "new_project";
    /// Called with a cursor into the log of [`super::FileChange`]s when the editor has changed files, also by undo,
    /// redo or a rollback.
    pub const FILES_CHANGED: &str = "files_changed";
    /// Called whenever any plugin has been loaded, reloaded or unloaded.
    pub const PLUGINS_CHANGED: &str = "plugins_changed";
    /// A kind of asset that is a RON file: [`super::KeptInfo`]. Never called.
    pub const ASSET_TYPE: &str = "asset_type";
    /// Called once the plugin has been swapped in.
    pub const LOAD: &str = "load";
    /// Called before the plugin is replaced or disabled, and when the editor closes.
    pub const UNLOAD: &str = "unload";
    /// Called on the editor's thread after a wake.
    pub const POLL: &str = "poll";
    /// State that outlives a reload: [`super::KeptInfo`]. Called before one, and as the project
    /// closes, to hand its value over, or none if it has not been used.
    pub const STATE: &str = "state";
    /// A group of preferences: [`super::KeptInfo`]. Never called.
    pub const SETTINGS: &str = "settings";
    /// Another plugin that this one needs: [`super::Requirement`]. Never called.
    pub const REQUIREMENT: &str = "requirement";
}

/// The services that the host calls, if a plugin provides them.
pub mod service {
    /// `(path: String) -> Option<String>`: where the file is now that was moved away from a path. Undo asks this.
    pub const FIND_MOVED: &str = "assets.find_moved/1";
    /// `(file: String, Vec<AssetRef>) -> Vec<AssetRef>`: each reference as it should be written to that file.
    pub const SAVED_REFERENCES: &str = "assets.saved_references/1";

    /// The service `(component: String, fields: Value) -> Value` of a component whose hidden fields hold values of
    /// other components, as a prefab instance's overrides do. It gives the holder's fields without the unclaimed
    /// data of `component`.
    pub fn discard_held(holder: &str) -> String {
        format!("unclaimed.discard.{holder}/1")
    }
}

record! {
    /// A registered extension.
    pub struct Extension {
        /// Unique at its point.
        id: String,
        /// The plugin that registered it; empty for the host.
        plugin: String,
        /// Its point's record.
        info: Value,
    }

    /// A component type.
    pub struct ComponentInfo {
        /// Its stored name, such as `spinner.Spinner`.
        name: String,
        /// Its earlier stored names.
        was: Vec<String>,
        /// Its doc comment.
        doc: String,
        /// Its icon.
        icon: String,
        /// Its fields.
        ty: StructType,
        /// The components that are added with it and cannot be removed before it.
        requires: Vec<String>,
        /// Every new entity has one, and it cannot be removed.
        essential: bool,
        /// It follows from other data, so it is neither saved nor in the history.
        derived: bool,
        /// The Inspector leaves it out.
        hidden: bool,
        /// The Inspector shows lower ones first.
        order: i32,
    }

    /// How a component type lies in its column.
    pub struct Storage {
        /// The bytes from one row to the next.
        stride: usize,
        /// Its fields.
        fields: Vec<Field>,
        /// For each field, where it is in a row; none if it is in the rest.
        offsets: Vec<Option<usize>>,
    }

    /// An entity as plain values.
    pub struct EntityRecord {
        /// Its id.
        id: Entity,
        /// Its name.
        name: String,
        /// [`Entity::NONE`] for a root.
        parent: Entity,
        /// Its own active flag.
        active: bool,
        /// For a derived entity, the saved ancestor that it was derived for.
        owner: Entity,
        /// The derived entity below `parent` that it belongs under, while that is missing.
        inside: Entity,
        /// Its components, without those of derived types.
        components: Vec<ComponentRecord>,
    }

    /// A component as plain values.
    pub struct ComponentRecord {
        /// Its stored name.
        name: String,
        /// Whether it is switched on.
        enabled: bool,
        /// It was derived, so scene files leave it out.
        derived: bool,
        /// A struct of the fields that a file would hold, unclaimed ones too.
        fields: Value,
        /// If no plugin claims it, the fingerprint of the schema that it was written under.
        schema: String,
    }

    /// A component on an entity.
    pub struct Attached {
        /// Its stored name.
        name: String,
        /// Whether it is switched on.
        enabled: bool,
        /// Whether a loaded plugin has a schema for it.
        claimed: bool,
        /// The values that no field claims.
        unclaimed: Vec<Unclaimed>,
    }

    /// A value that is kept although no field claims it.
    pub struct Unclaimed {
        /// Names it for discarding.
        key: String,
        /// The field that held it, such as `points.2.width`.
        path: String,
        /// The value.
        value: Value,
    }

    /// A command.
    pub struct CommandInfo {
        /// Its name in menus, the palette and the history. One without is only for programs.
        title: String,
        /// Its doc comment.
        doc: String,
        /// Its icon.
        icon: String,
        /// The menu that holds it, such as `Create/Light`; empty for none.
        menu: String,
        /// Its place in the menu. A line divides each hundred from the next.
        order: i32,
        /// Its shortcut, such as `Ctrl+D`. A listing has the user's own binding here.
        shortcut: String,
        /// The title of the panel that must be hovered or focused for the shortcut to work.
        panel: String,
        /// What it takes.
        parameters: Vec<Field>,
        /// No transaction is put around it, so each of its edits is an undo step.
        own_steps: bool,
        /// A game's scripts may run it.
        for_scripts: bool,
    }

    /// A panel.
    pub struct PanelInfo {
        /// Its name on its tab.
        title: String,
        /// Its icon.
        icon: String,
        /// Where it docks at first: `left`, `center`, `right`, `bottom`, `bottomleft` or `floating`.
        dock: String,
        /// It stays closed until the user opens it.
        closed: bool,
        /// Several can be open.
        multiple: bool,
        /// It reaches its edges, with no margin.
        full_bleed: bool,
        /// The dock keeps it at least this wide.
        min_width: f32,
    }

    /// State or settings that the host keeps.
    pub struct KeptInfo {
        /// Its name in Preferences.
        title: String,
        /// Its fields.
        ty: StructType,
        /// State that also outlives the editor, for each project.
        persistent: bool,
        /// Settings that are the project's, and not the user's.
        project: bool,
    }

    /// Where a document's assets are.
    pub struct AssetRoot {
        /// What their paths start from: the folder of its project, or else its own.
        folder: String,
        /// Whether that is a project.
        is_project: bool,
        /// The folder inside it for imported files.
        assets: String,
        /// The folder inside it for plugin crates, which holds no assets.
        plugins: String,
        /// For a project, a folder in which plugins keep what they know about it for this user alone.
        cache: String,
    }

    /// A change to a file or folder. If both paths are empty, any file may have changed.
    pub struct FileChange {
        /// Its full path before the change; empty if it was made.
        before: String,
        /// Its full path after the change; empty if it was removed.
        after: String,
        /// A folder was made or removed. What it holds has changes of its own.
        is_folder: bool,
        /// The change takes back an earlier one, by undo or by a rollback.
        is_undo: bool,
    }

    /// A plugin that another one needs.
    pub struct Requirement {
        /// Its id.
        plugin: String,
        /// The versions that will do, in Cargo's notation.
        version: String,
    }

    /// One entry of the log.
    pub struct LogEntry {
        /// From 1, an error, to 5, a trace.
        level: u32,
        /// Seconds since the editor started.
        time: f64,
        /// The plugin that wrote it; empty for the host.
        plugin: String,
        /// What it is about.
        category: String,
        /// The text.
        text: String,
        /// The source file that it points to, or empty.
        file: String,
        /// The line in that file, or zero.
        line: u32,
        /// The entity that it is about.
        entity: Option<Entity>,
    }

    /// A plugin that the editor knows of.
    pub struct PluginInfo {
        /// Its id.
        id: String,
        /// Its version.
        version: String,
        /// Its library.
        path: String,
        /// `running`, `disabled`, or `stopped` after a panic.
        state: String,
        /// Why it stopped, or why its latest build was refused.
        problem: String,
        /// The point and id of each of its extensions.
        registered: Vec<(String, String)>,
        /// Seconds spent in its own code during the latest frame.
        frame_time: f64,
    }

    /// Where the time of the window's latest frames went. Each list has the oldest frame first.
    pub struct Profile {
        /// The seconds that each frame took to lay out.
        frames: crate::Packed<f32>,
        /// How many times plugins read an entity in each.
        reads: crate::Packed<u64>,
        /// The callbacks that ran in any of them.
        callbacks: Vec<CallbackTime>,
    }

    /// One callback's part in a [`Profile`].
    pub struct CallbackTime {
        /// Its plugin.
        plugin: String,
        /// Its extension point, such as `panel`.
        point: String,
        /// Its id.
        id: String,
        /// How often it ran, over all the frames.
        calls: u64,
        /// Its seconds in each frame: with its calls to the editor, but without other callbacks.
        times: crate::Packed<f32>,
    }

    /// A document's undo history.
    pub struct History {
        /// Each step's label, oldest first.
        steps: Vec<String>,
        /// How many of them are applied; the rest can be redone.
        applied: usize,
    }
}
