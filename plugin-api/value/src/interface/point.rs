//! The extension points that the host knows.

use super::{Interfaces, OrNone};
use crate::records::{CommandInfo, ComponentInfo, KeptInfo, LoaderInfo, PanelInfo, Requirement};
use crate::{Entity, Value, extension_points};
use mortise_plugin_api::DocumentId;

// Extensions that only describe something. The host never calls them.
extension_points! {
    /// A component type.
    pub const COMPONENT: fn() = "component", described by ComponentInfo;
    /// A kind of asset that is a RON file.
    pub const ASSET_TYPE: fn() = "asset_type", described by KeptInfo;
    /// A group of preferences.
    pub const SETTINGS: fn() = "settings", described by KeptInfo;
    /// Another plugin that this one needs.
    pub const REQUIREMENT: fn() = "requirement", described by Requirement;
    /// The signatures that a library declares and provides. The host compares them when it loads the library.
    pub const INTERFACES: fn() = "interfaces", described by Interfaces;
}

// Extensions that are called by their id. Each has arguments and a result of its own.
extension_points! {
    /// A command.
    pub const COMMAND: fn() -> Value = "command", described by CommandInfo;
    /// A function that other plugins call. Its id ends in its version, as in `poses.world/1`.
    pub const SERVICE: fn() -> Value = "service";
}

extension_points! {
    /// Loads a plugin that is a folder of scripts, and returns its version. During the call it registers that plugin's
    /// extensions, which write to the log with the mailbox that is given.
    pub const LOADER: fn(folder: String, id: String, mailbox: u64) -> String = "loader", described by LoaderInfo;
}

// Extensions that draw.
extension_points! {
    /// A panel. The host calls it to draw, and passes the number of the panel's instance.
    pub const PANEL: fn(instance: u32) = "panel", described by PanelInfo;
    /// The host calls it in every frame, to draw at the right of the menu bar.
    pub const TOOLBAR: fn() = "toolbar";
    /// The host calls it in every frame, to draw in the status bar. It may open a modal dialog.
    pub const STATUS: fn() = "status";
}

// Extensions that hear of something.
extension_points! {
    /// The host calls it with a document that has changes which it has not yet seen, and a cursor to those. The call is
    /// inside the transaction that made the changes. After undo and redo, it may write only derived data. For new log
    /// entries, the host calls it with no document.
    pub const LISTENER: fn(document: OrNone<DocumentId>, cursor: u64) = "listener";
    /// The host calls it before a move that keeps an entity's world pose.
    pub const REPARENT: fn(document: DocumentId, entity: Entity, new_parent: Option<Entity>) = "reparent";
    /// The host calls it before it saves a document. If the call fails, the document is not saved.
    pub const SAVE: fn(document: DocumentId, path: String) = "save";
    /// The host calls it after it has saved a document.
    pub const SAVED: fn(document: DocumentId, path: String) = "saved";
    /// `mortise check` calls it for the scene that is being edited. It returns a list of problems.
    pub const CHECK: fn() -> Vec<String> = "check";
    /// The host calls it with a file that the user dropped on the window, unless that file is a scene.
    pub const FILE_DROP: fn(path: String) = "file_drop";
    /// The host calls it with the folder of a project that has just been created.
    pub const NEW_PROJECT: fn(folder: String) = "new_project";
    /// The host calls it when the editor has changed files, including by undo, redo or a rollback. It passes a cursor
    /// into the log of [`FileChange`](crate::records::FileChange)s.
    pub const FILES_CHANGED: fn(cursor: u64) = "files_changed";
    /// The host calls it whenever any plugin has been loaded, reloaded or unloaded.
    pub const PLUGINS_CHANGED: fn() = "plugins_changed";
    /// The host calls it once the plugin has been loaded or reloaded.
    pub const LOAD: fn() = "load";
    /// The host calls it before the plugin is replaced or disabled, and when the editor closes.
    pub const UNLOAD: fn() = "unload";
    /// The host calls it on the editor's thread, after any plugin has called the log table's `wake`, and when a watched
    /// file has changed.
    pub const POLL: fn() = "poll";
    /// State that survives a hot reload. The host calls it before a reload and when the project closes. It returns the
    /// state's value, or none if the state has not been used. The plugin then lets go of the state, unless the host only
    /// wants to `peek`.
    pub const STATE: fn(peek: Option<bool>) -> Value = "state", described by KeptInfo;
}
