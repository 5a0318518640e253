//! The host's own functions. On the wire they are commands. The SDK has a method for nearly every one, and its
//! documentation says more.

use crate::glam::Vec2;
use crate::records::{AssetRoot, ComponentRecord, EntityRecord, FileChange, History, PluginInfo, Profile, Unclaimed};
use crate::{AssetRef, Bytes, Entity, Packed, Type, Value, commands, record};
use mortise_plugin_api::DocumentId;

/// The start of a temporary file's name. When the editor opens a project, it removes the files with such a name that no
/// program has locked.
pub const TEMPORARY_PREFIX: &str = ".mortise-saving-";

/// One entry of a map in a component: the component's name, the field's name and the entry's key.
pub type EntryPlace = (String, String, String);

// The undo history.
commands! {
    /// Undoes one step, and returns whether there was one.
    pub const UNDO: fn() -> bool = "edit.undo";
    /// Redoes one step, and returns whether there was one.
    pub const REDO: fn() -> bool = "edit.redo";
    /// The same as [`REDO`], with a second shortcut.
    pub const ALSO_REDO: fn() -> bool = "edit.also_redo";
    /// Returns the history of the scene that the user is editing.
    pub const HISTORY: fn() -> History = "history.list";
    /// Returns that history with only some of its labels, and its number of steps.
    pub const HISTORY_PAGE: fn(first: usize, end: usize) -> (History, usize) = "history.page";
    /// Undoes or redoes until this many steps are applied, and returns whether any moved.
    pub const JUMP_IN_HISTORY: fn(applied: usize) -> bool = "history.jump";
    /// Keeps what the innermost transaction does to files out of the history.
    pub const LEAVE_OUT_FILES: fn() = "history.leave_out_files";
    /// Returns whether a scene has been edited since it was opened.
    pub const HAS_HISTORY: fn(scene: DocumentId) -> bool = "document.has_history";
    /// Returns whether listeners are being told of an undo or a redo.
    pub const IS_REPLAYING: fn(scene: DocumentId) -> bool = "document.is_replaying";
}

// Scenes.
commands! {
    /// Opens a scene in place of the active one, whose unsaved edits are dropped.
    pub const OPEN_INSTEAD: fn(path: String) = "document.open";
    /// Saves the active scene to this path, or else to its own file.
    pub const SAVE: fn(path: Option<String>) = "document.save";
    /// Returns a scene's file.
    pub const SCENE_PATH: fn(scene: DocumentId) -> Option<String> = "document.path";
    /// Returns the text of a scene that has what File > New Scene begins with.
    pub const STARTER_SCENE: fn() -> String = "document.starter_text";
    /// Returns a few entities that stand for the whole selection.
    pub const SELECTION_SAMPLES: fn(scene: DocumentId) -> Packed<Entity> = "selection.samples";
    /// Does one frame's share of finding those samples, and returns whether they are ready.
    pub const COMPARE_SELECTION: fn(scene: DocumentId) -> bool = "selection.compare";
    /// Selects every entity, in hierarchy order.
    pub const SELECT_ALL: fn(scene: DocumentId) = "selection.all";
    /// Returns the entity that was selected last.
    pub const LAST_SELECTED: fn(scene: DocumentId) -> Option<Entity> = "selection.last";
    /// Returns the selected entities that have no selected ancestor.
    pub const SELECTED_ROOTS: fn(scene: DocumentId) -> Packed<Entity> = "selection.roots";
    /// Pastes entities that were cut, and returns their roots.
    pub const PASTE_MOVED: fn(scene: DocumentId, text: String, parent: Option<Entity>) -> Vec<Entity>
        = "document.paste_moved";
    /// Makes a copy that stands in for a scene during Play.
    pub const BEGIN_COPY: fn(scene: DocumentId) -> DocumentId = "document.begin_copy";
    /// Replaces a copy with one of a scene file.
    pub const CHANGE_COPY: fn(copy: DocumentId, path: String) -> DocumentId = "document.change_copy";
    /// Returns this user's folder for the open project.
    pub const USER_FOLDER: fn() -> String = "project.user_folder";
    /// Makes the scene at this path, or else the open one, the project's start scene.
    pub const SET_START_SCENE: fn(path: Option<String>) = "project.set_start_scene";
    /// Drops such a copy.
    pub const END_COPY: fn(copy: DocumentId) = "document.end_copy";
    /// Returns where the original's change log ended when a copy was made.
    pub const COPIED_AT: fn(copy: DocumentId) -> u64 = "document.copied_at";
    /// Passes up to `count` entities that follow one in hierarchy order, and returns those that have a component. It also
    /// returns the last one that it passed, unless it has reached the end.
    pub const WALK: fn(scene: DocumentId, after: Entity, count: usize, component: String) -> (Packed<Entity>, Option<Entity>)
        = "document.walk";
    /// Returns the numbers of an entity's components of a type, or with no entity those that any has.
    pub const COMPONENT_NUMBERS: fn(scene: DocumentId, entity: Option<Entity>, component: String) -> Vec<u32>
        = "document.component_numbers";
    /// Returns one entry of a map.
    pub const MAP_ENTRY: fn(scene: DocumentId, entity: Entity, place: EntryPlace) -> Option<Value> = "document.entry";
    /// Sets or removes one entry of a map.
    pub const SET_MAP_ENTRY: fn(scene: DocumentId, entity: Entity, place: EntryPlace, value: Option<Value>)
        = "document.set_entry";
    /// Lists the entity and the key of each change to a single entry since a cursor.
    pub const CHANGED_MAP_ENTRIES: fn(scene: DocumentId, cursor: u64, component: String) -> Vec<(Entity, String)>
        = "document.changed_entries";
    /// Discards a type's unclaimed data in every scene and prefab, and returns how many entities had any.
    pub const DISCARD_UNCLAIMED_IN_PROJECT: fn(component: String) -> usize = "unclaimed.discard_in_project";
}

// Derived entities.
commands! {
    /// Returns entities as plain records.
    pub const ENTITY_RECORDS: fn(scene: DocumentId, entities: Vec<Entity>) -> Vec<EntityRecord> = "document.records";
    /// Replaces the entities that are derived for an owner, whose own record comes first.
    pub const DERIVE: fn(
        scene: DocumentId,
        records: Vec<EntityRecord>,
        model: Option<Entity>,
        absorbed: Option<Vec<Entity>>,
    ) = "document.derive";
    /// Updates an owner, or one of its parts.
    pub const DERIVE_ONE: fn(scene: DocumentId, owner: Entity, record: EntityRecord) = "document.derive_one";
    /// Turns what was derived for an owner into saved data.
    pub const KEEP_DERIVED: fn(scene: DocumentId, owner: Entity) = "document.keep_derived";
    /// Returns the fields that a component would have in a scene.
    pub const FITTED_FIELDS: fn(component: ComponentRecord) -> Value = "component.fitted";
    /// Reads the entities of a scene file.
    pub const READ_ENTITIES: fn(path: String) -> Vec<EntityRecord> = "file.read_entities";
    /// Writes entities as a scene file.
    pub const WRITE_ENTITIES: fn(path: String, entities: Vec<EntityRecord>) = "file.write_entities";
}

// References to assets.
commands! {
    /// Returns where the assets of a scene file are, or those of the active scene.
    pub const ASSET_ROOT: fn(scene: Option<String>) -> AssetRoot = "document.asset_root";
    /// Lists the assets that a scene refers to, each once.
    pub const SCENE_ASSETS: fn(scene: DocumentId) -> Vec<AssetRef> = "document.distinct_assets";
    /// Lists the assets that a scene file refers to, each once.
    pub const FILE_ASSETS: fn(path: String) -> Vec<AssetRef> = "file.assets";
    /// Lists every reference in a scene, with its entity.
    pub const ASSET_REFERENCES: fn(scene: DocumentId) -> Vec<(Entity, AssetRef)> = "document.assets";
    /// Lists the references that have an effect, each with its entity and the kind of asset that its field accepts.
    pub const ASSET_USES: fn(scene: DocumentId) -> Vec<(Entity, AssetRef, String)> = "document.asset_uses";
}

// Files.
commands! {
    /// Creates or replaces a file.
    pub const WRITE_FILE: fn(path: String, bytes: Bytes) = "file.write";
    /// Creates or replaces a file with a copy of another.
    pub const COPY_FILE: fn(from: String, to: String) = "file.copy";
    /// Creates a file out of a temporary one, which the caller then removes if it is still there. `checksum` is the
    /// CRC-32 of its contents.
    pub const INSTALL_FILE: fn(temporary: String, to: String, checksum: u32) = "file.install";
    /// Moves a file or folder.
    pub const MOVE_FILE: fn(from: String, to: String) = "file.move";
    /// Puts a file or folder in the trash.
    pub const TRASH_FILE: fn(path: String) = "file.trash";
    /// Creates a folder and those above it.
    pub const CREATE_FOLDER: fn(path: String) = "file.create_folder";
    /// Returns a path as a [`FileChange`] spells it.
    pub const FULL_PATH: fn(path: String) -> String = "file.full_path";
    /// Returns what the editor has done to files since a cursor, and the next cursor.
    pub const FILE_CHANGES: fn(cursor: Option<u64>) -> (Vec<FileChange>, u64) = "file.changes";
    /// Tells every plugin that any file may have changed.
    pub const LOOK_AT_FILES_AGAIN: fn() = "file.look_again";
    /// Reads a RON file by a schema.
    pub const READ_RON: fn(path: String, ty: Type) -> Value = "file.read_ron";
    /// Writes a struct as a RON file.
    pub const WRITE_RON: fn(path: String, fields: Value) = "file.write_ron";
    /// Changes some fields of a RON file.
    pub const EDIT_RON: fn(path: String, ty: Type, fields: Value) = "file.edit_ron";
    /// Lists the values in a RON file that match no field of a schema.
    pub const UNCLAIMED_IN_RON: fn(path: String, ty: Type) -> Vec<Unclaimed> = "file.unclaimed";
    /// Removes those values.
    pub const DISCARD_UNCLAIMED_IN_RON: fn(path: String, ty: Type) = "file.discard_unclaimed";
    /// Starts a watch with no paths, and returns its number. The host calls the `poll` extensions when it has changes.
    pub const START_WATCH: fn() -> u64 = "watch.start";
    /// Adds a file, or a folder with all that it holds, to a watch.
    pub const ADD_TO_WATCH: fn(watch: u64, path: String) = "watch.add";
    /// Returns the paths that have changed since the last call.
    pub const WATCHED_CHANGES: fn(watch: u64) -> Vec<String> = "watch.changes";
    /// Ends a watch.
    pub const STOP_WATCH: fn(watch: u64) = "watch.stop";
}

// The editor as a whole.
commands! {
    /// Returns whether a user is at a real window.
    pub const IS_INTERACTIVE: fn() -> bool = "editor.is_interactive";
    /// Returns whether the editor is closing.
    pub const IS_ENDING: fn() -> bool = "editor.is_ending";
    /// Says that the running call is getting on with its work, so that it does not count as hanging.
    pub const REPORT_PROGRESS: fn(done: Option<f32>) = "editor.report_progress";
    /// Returns whether the user has chosen to stop the running call.
    pub const IS_ASKED_TO_STOP: fn() -> bool = "editor.is_asked_to_stop";
    /// Ends the program with an exit status, and does not return. A window's unsaved work is offered at the next start.
    pub const EXIT: fn(status: i32) = "editor.exit";
    /// Returns how the latest frames spent their time.
    pub const PROFILE: fn() -> Profile = "editor.profile";
    /// Runs a command once the current callback has returned.
    pub const RUN_LATER: fn(command: String) = "editor.run_later";
    /// Returns the open project's folder.
    pub const PROJECT_FOLDER: fn() -> Option<String> = "project.folder";
    /// Whether a project is open whose code the user allows to run.
    pub const IS_TRUSTED: fn() -> bool = "project.is_trusted";
    /// Lists every plugin that the editor knows of.
    pub const PLUGINS: fn() -> Vec<PluginInfo> = "plugins.list";
    /// Loads a library or the folder of a script plugin, and returns its plugin's id.
    pub const LOAD_PLUGIN: fn(path: String) -> String = "plugins.load";
    /// Loads a plugin's library again.
    pub const RELOAD_PLUGIN: fn(id: String) = "plugins.reload";
    /// Enables or disables a plugin.
    pub const ENABLE_PLUGIN: fn(id: String, enable: bool) = "plugins.enable";
    /// Sets the calling plugin aside until it is reloaded, as a panic does. The reason follows the plugin's name.
    pub const SET_ASIDE: fn(reason: String) = "plugins.set_aside";
    /// Makes a plugin in the open project, and returns its folder. The language is `rust`, `lua` or `c`.
    pub const NEW_PLUGIN: fn(name: String, language: Option<String>) -> String = "plugins.new";
    /// Changes some fields of a group of settings.
    pub const SET_SETTINGS: fn(id: String, fields: Value) = "settings.set";
    /// Gives a command a shortcut, or its own again.
    pub const BIND_SHORTCUT: fn(command: String, shortcut: Option<String>) = "shortcuts.bind";
    /// Returns the text on the clipboard.
    pub const CLIPBOARD: fn() -> String = "clipboard.get";
    /// Puts text on the clipboard.
    pub const SET_CLIPBOARD: fn(text: String) = "clipboard.set";
    /// Opens a file in the user's code editor.
    pub const OPEN_SOURCE: fn(file: String, line: u32) = "source.open";
}

// These exist only while there is a window, on screen or off.
commands! {
    /// Opens a scene or a project, as the File menu does.
    pub const OPEN_SCENE: fn(path: String) = "window.open";
    /// Shows the file dialog, and runs a command with the chosen path.
    pub const CHOOSE_FILE: fn(title: String, extensions: Vec<String>, saving: bool, command: String)
        = "window.choose_file";
    /// Shows the file dialog, and runs a command with the list of files and folders that the user chooses.
    pub const CHOOSE_FILES: fn(title: String, extensions: Vec<String>, command: String) = "window.choose_files";
    /// Returns the title of the panel that files were last dropped on.
    pub const DROP_PANEL: fn() -> String = "window.drop_panel";
    /// Puts the panel with this title, or else the focused one, in a window of its own.
    pub const DETACH_PANEL: fn(title: Option<String>) = "window.detach";
    /// Docks the panel with this title again, or else every panel that has a window of its own.
    pub const ATTACH_PANEL: fn(title: Option<String>) = "window.attach";
    /// Opens a panel, or brings it to the front.
    pub const SHOW_PANEL: fn(id: String) = "window.show_panel";
}

// These exist only while the window is off screen. A place is a widget's label, or a point in the window.
commands! {
    /// Clicks a place.
    pub const CLICK: fn(place: Value, with: Option<Held>) = "window.click";
    /// Clicks a place with the secondary button.
    pub const RIGHT_CLICK: fn(place: Value) = "window.right_click";
    /// Clicks a place twice.
    pub const DOUBLE_CLICK: fn(place: Value) = "window.double_click";
    /// Moves the pointer to a place, and lets it rest there.
    pub const HOVER: fn(place: Value) = "window.hover";
    /// Presses a button at one place, moves to another, and lets go.
    pub const DRAG: fn(from: Value, to: Value, with: Option<Held>) = "window.drag";
    /// Turns the wheel over a place, by a number of points. A positive number turns it up, away from the user.
    pub const SCROLL: fn(place: Value, amount: f32, with: Option<Held>) = "window.scroll";
    /// Returns the top left and bottom right corners of the widget with this label.
    pub const CORNERS: fn(label: String) -> (Vec2, Vec2) = "window.corners";
    /// Types into the field with this label, and presses Enter.
    pub const TYPE: fn(label: String, text: String) = "window.type";
    /// Presses a combination of keys, such as `Ctrl+Z`.
    pub const PRESS: fn(keys: String) = "window.press";
    /// Returns whether any widget has this label.
    pub const SEES: fn(label: String) -> bool = "window.sees";
}

record! {
    /// What a test holds down while it clicks, drags or scrolls.
    pub struct Held {
        /// The pointer's button: `left`, which is the default, `right` or `middle`.
        button: String,
        /// Whether Ctrl is down.
        ctrl: bool,
        /// Whether Shift is down.
        shift: bool,
        /// Whether Alt is down.
        alt: bool,
    }
}
