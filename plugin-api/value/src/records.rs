//! The extension points that the host knows, and the records that it exchanges with plugins.

use crate::{Entity, Field, StructType, Value, record};

/// The names of the extension points that the host knows, and what it passes to the extensions at each.
pub mod point {
    /// A component type, described by a [`super::ComponentInfo`]. The host never calls it.
    pub const COMPONENT: &str = "component";
    /// A command, described by a [`super::CommandInfo`]. It is called with the command's arguments.
    pub const COMMAND: &str = "command";
    /// A function that other plugins call. Its id ends in its version, as in `poses.world/1`.
    pub const SERVICE: &str = "service";
    /// A panel, described by a [`super::PanelInfo`]. The host calls it to draw, and passes the number of the panel's
    /// instance.
    pub const PANEL: &str = "panel";
    /// The host calls it in every frame, to draw at the right of the menu bar.
    pub const TOOLBAR: &str = "toolbar";
    /// The host calls it in every frame, to draw in the status bar. It may open a modal dialog.
    pub const STATUS: &str = "status";
    /// The host calls it with a document that has changes which it has not yet seen. The call is inside the transaction
    /// that made those changes. After undo and redo, it may write only derived data. For new log entries, the host
    /// calls it with no document.
    pub const LISTENER: &str = "listener";
    /// The host calls it before a move that keeps an entity's world pose. It passes the document, the entity and the
    /// new parent.
    pub const REPARENT: &str = "reparent";
    /// The host calls it with a document and a path, before it saves the document there. If the call fails, the
    /// document is not saved.
    pub const SAVE: &str = "save";
    /// The host calls it with a document and a path, after it has saved the document there.
    pub const SAVED: &str = "saved";
    /// `mortise check` calls it for the scene that is being edited. It returns a list of problems.
    pub const CHECK: &str = "check";
    /// The host calls it with the path of a file that the user dropped on the window, unless that file is a scene.
    pub const FILE_DROP: &str = "file_drop";
    /// The host calls it with the folder of a project that has just been created.
    pub const NEW_PROJECT: &str = "new_project";
    /// The host calls it when the editor has changed files, including by undo, redo or a rollback. It passes a cursor
    /// into the log of [`super::FileChange`]s.
    pub const FILES_CHANGED: &str = "files_changed";
    /// The host calls it whenever any plugin has been loaded, reloaded or unloaded.
    pub const PLUGINS_CHANGED: &str = "plugins_changed";
    /// A kind of asset that is a RON file, described by a [`super::KeptInfo`]. The host never calls it.
    pub const ASSET_TYPE: &str = "asset_type";
    /// The host calls it once the plugin has been loaded or reloaded.
    pub const LOAD: &str = "load";
    /// The host calls it before the plugin is replaced or disabled, and when the editor closes.
    pub const UNLOAD: &str = "unload";
    /// The host calls it on the editor's thread, after any plugin has called the log table's `wake`.
    pub const POLL: &str = "poll";
    /// State that survives a hot reload, described by a [`super::KeptInfo`]. The host calls it before a reload and when
    /// the project closes. It returns the state's value, or none if the state has not been used.
    pub const STATE: &str = "state";
    /// A group of preferences, described by a [`super::KeptInfo`]. The host never calls it.
    pub const SETTINGS: &str = "settings";
    /// Another plugin that this one needs, described by a [`super::Requirement`]. The host never calls it.
    pub const REQUIREMENT: &str = "requirement";
}

/// The services that the host calls, if a plugin provides them.
pub mod service {
    /// `(path: String) -> Option<String>`: returns the present path of a file that was moved away from `path`. Undo
    /// uses this to find the file.
    pub const FIND_MOVED: &str = "assets.find_moved/1";
    /// `(file: String, Vec<AssetRef>) -> Vec<AssetRef>`: returns each reference as it should be written to that file.
    pub const SAVED_REFERENCES: &str = "assets.saved_references/1";

    /// Returns the name of the service that discards unclaimed data inside the component `holder`.
    ///
    /// Some components hold values of other components in hidden fields, as a prefab instance holds its overrides.
    /// Their service has the signature `(component: String, fields: Value) -> Value`. It takes the holder's fields, and
    /// returns them without the unclaimed data of `component`.
    pub fn discard_held(holder: &str) -> String {
        format!("unclaimed.discard.{holder}/1")
    }
}

record! {
    /// A registered extension.
    pub struct Extension {
        /// Its id, which is unique at its extension point.
        id: String,
        /// The plugin that registered it. This is empty if the host did.
        plugin: String,
        /// Its description. The extension point decides which record this is.
        info: Value,
    }

    /// A component type.
    pub struct ComponentInfo {
        /// Its *stored name*, which is the name that scene files use, such as `spinner.Spinner`.
        name: String,
        /// Its earlier stored names.
        was: Vec<String>,
        /// Its doc comment.
        doc: String,
        /// Its icon.
        icon: String,
        /// Its fields.
        ty: StructType,
        /// The components that are added with this one, and cannot be removed while it is there.
        requires: Vec<String>,
        /// Whether every new entity gets this component. It then cannot be removed.
        essential: bool,
        /// Whether it is computed from other data. It is then neither saved nor in the undo history.
        derived: bool,
        /// Whether the Inspector hides it.
        hidden: bool,
        /// Its position in the Inspector, which shows lower numbers first.
        order: i32,
    }

    /// How a component type is laid out in its column.
    pub struct Storage {
        /// The distance in bytes from one row to the next.
        stride: usize,
        /// Its fields.
        fields: Vec<Field>,
        /// Each field's byte offset in a row. It is `None` for a field of no fixed size, which is not stored in the
        /// row.
        offsets: Vec<Option<usize>>,
    }

    /// An entity as plain values.
    pub struct EntityRecord {
        /// Its id.
        id: Entity,
        /// Its name.
        name: String,
        /// Its parent, or [`Entity::NONE`] for a root entity.
        parent: Entity,
        /// Its own active flag.
        active: bool,
        /// If it is a derived entity, the saved ancestor that it was derived for.
        owner: Entity,
        /// If its real parent is a derived entity that is missing at present, that entity's id. Meanwhile it is a child
        /// of `parent`, which is higher up.
        inside: Entity,
        /// Its components, except those whose type is marked as derived.
        components: Vec<ComponentRecord>,
    }

    /// A component as plain values.
    pub struct ComponentRecord {
        /// Its stored name.
        name: String,
        /// Whether it is enabled.
        enabled: bool,
        /// Whether a plugin derived it. Scene files then leave it out.
        derived: bool,
        /// The fields that a file would hold, including unclaimed ones, as a struct value.
        fields: Value,
        /// If no loaded plugin has its type, the fingerprint of the schema that it was written with.
        schema: String,
    }

    /// A component on an entity.
    pub struct Attached {
        /// Its stored name.
        name: String,
        /// Whether it is enabled.
        enabled: bool,
        /// Whether a loaded plugin has a schema for it.
        claimed: bool,
        /// Its values that match no field of the schema.
        unclaimed: Vec<Unclaimed>,
    }

    /// An *unclaimed* value: one that matches no field of any loaded schema. The editor keeps it until the user
    /// discards it.
    pub struct Unclaimed {
        /// The key to pass when you discard it.
        key: String,
        /// The field that held it, such as `points.2.width`.
        path: String,
        /// The value.
        value: Value,
    }

    /// A command.
    pub struct CommandInfo {
        /// Its name in menus, the palette and the history. A command with no title is only for scripts and plugins.
        title: String,
        /// Its doc comment.
        doc: String,
        /// Its icon.
        icon: String,
        /// The menu that holds it, such as `Create/Light`. This is empty if it is in no menu.
        menu: String,
        /// Its position in the menu. Items are grouped by hundreds, with a separator line between groups.
        order: i32,
        /// Its shortcut, such as `Ctrl+D`. When the host lists commands, this is the user's own binding.
        shortcut: String,
        /// The title of the panel that must be hovered or focused for the shortcut to work.
        panel: String,
        /// Its parameters.
        parameters: Vec<Field>,
        /// Whether it runs with no transaction around it, so that each of its edits is a separate undo step.
        own_steps: bool,
        /// Whether game scripts may run it.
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
        /// Whether it stays closed until the user opens it.
        closed: bool,
        /// Whether several instances of it can be open at once.
        multiple: bool,
        /// Whether its contents reach its edges, with no margin.
        full_bleed: bool,
        /// The dock keeps it at least this wide.
        min_width: f32,
    }

    /// Describes a struct whose value the host keeps: a plugin's state, a group of settings or an asset type.
    pub struct KeptInfo {
        /// Its name in Preferences.
        title: String,
        /// Its fields.
        ty: StructType,
        /// For state, whether it also survives a restart of the editor. It is then saved for each project.
        persistent: bool,
        /// For settings, whether they are saved in the project instead of for the user.
        project: bool,
    }

    /// Where a document's assets are.
    pub struct AssetRoot {
        /// The folder that asset paths are relative to. This is the project's folder, or the document's own folder if
        /// it is in no project.
        folder: String,
        /// Whether `folder` is a project.
        is_project: bool,
        /// The subfolder into which files are imported.
        assets: String,
        /// The subfolder for plugin crates. It holds no assets.
        plugins: String,
        /// For a project, a folder in which plugins can cache what they know about it. It belongs to this user alone.
        cache: String,
    }

    /// A change to a file or folder. If both paths are empty, any file may have changed.
    pub struct FileChange {
        /// Its full path before the change. This is empty if the change created it.
        before: String,
        /// Its full path after the change. This is empty if the change removed it.
        after: String,
        /// Whether a folder was created or removed. The files in that folder are reported as separate changes.
        is_folder: bool,
        /// Whether the change reverses an earlier one, by undo or by a rollback.
        is_undo: bool,
    }

    /// A plugin that another one needs.
    pub struct Requirement {
        /// Its id.
        plugin: String,
        /// The acceptable versions, in Cargo's notation.
        version: String,
    }

    /// One entry of the log.
    pub struct LogEntry {
        /// The severity, from 1 (error) to 5 (trace).
        level: u32,
        /// Seconds since the editor started.
        time: f64,
        /// The plugin that wrote it. This is empty if the host did.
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
        /// The path of its library.
        path: String,
        /// One of `running`, `disabled` and `stopped`. A plugin is stopped after a panic.
        state: String,
        /// Why it stopped, or why its latest build was refused.
        problem: String,
        /// The point and id of each of its extensions.
        registered: Vec<(String, String)>,
        /// Seconds spent in its own code during the latest frame.
        frame_time: f64,
    }

    /// How the window's latest frames spent their time. Each list has the oldest frame first.
    pub struct Profile {
        /// The seconds that each frame took to lay out.
        frames: crate::Packed<f32>,
        /// How many times plugins read an entity in each frame.
        reads: crate::Packed<u64>,
        /// The callbacks that ran in any of those frames.
        callbacks: Vec<CallbackTime>,
    }

    /// The time that one callback took, in a [`Profile`].
    pub struct CallbackTime {
        /// Its plugin.
        plugin: String,
        /// Its extension point, such as `panel`.
        point: String,
        /// Its id.
        id: String,
        /// How often it ran, over all the frames.
        calls: u64,
        /// The seconds that it took in each frame. This includes its calls to the editor, but not other callbacks that
        /// it called.
        times: crate::Packed<f32>,
    }

    /// A document's undo history.
    pub struct History {
        /// Each step's label, oldest first.
        steps: Vec<String>,
        /// How many of the steps are applied. The rest have been undone, and can be redone.
        applied: usize,
    }
}
