//! The records that the host exchanges with plugins.

use crate::{Entity, Field, StructType, Value, record};

pub use crate::interface::point;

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
        /// Whether an entity can have several of it.
        multiple: bool,
        /// Whether it comes from a library that several plugins may use. Each of them then registers it.
        shared: bool,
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
        /// Its stored name. If the entity can have several of its type, a number may follow, as in `Script#2`.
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
        /// For an asset type, the icon of its files.
        icon: String,
        /// For an asset type, another kind of asset in whose place it is accepted. This may be empty.
        stands_for: String,
        /// Its fields.
        ty: StructType,
        /// For state, whether it also survives a restart of the editor. It is then saved for each project.
        persistent: bool,
        /// For settings, whether they are saved in the project instead of for the user.
        project: bool,
        /// For state, whether it survives a crash. The host then asks for a copy of it between frames.
        recovered: bool,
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

    /// A loader, which runs the plugins that are written in a scripting language.
    pub struct LoaderInfo {
        /// The name of the file that such a plugin's folder has, such as `plugin.lua`.
        entry: String,
        /// The name of a file of data in a project's folder, which the loader makes into a plugin.
        project_file: String,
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
        /// The path of its library, or of its folder if it is made of scripts.
        path: String,
        /// The folder of the assets that come with it. This is empty if it has none.
        assets: String,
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
