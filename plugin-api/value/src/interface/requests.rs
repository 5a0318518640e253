//! What the host asks of plugins by name. Built-in plugins provide these, and so can their replacements.

use crate::glam::{Vec2, Vec3};
use crate::records::EntityRecord;
use crate::{AssetRef, Bytes, Value, commands, record, services};

services! {
    /// Returns the present path of a file that was moved away from `path`. Undo uses this to find the file.
    pub const FIND_MOVED: fn(path: String) -> Option<String> = "assets.find_moved/1";
    /// Returns each reference as it should be written to that file.
    pub const SAVED_REFERENCES: fn(file: String, references: Vec<AssetRef>) -> Vec<AssetRef>
        = "assets.saved_references/1";
    /// Returns the entities with which a scene begins when the user makes one in the window. They are all roots, and
    /// the host gives them their ids.
    pub const STARTER_ENTITIES: fn() -> Vec<EntityRecord> = "scene.starter_entities/1";
    /// A family with a member for each component type whose hidden fields hold values of other components, as a prefab
    /// instance holds its overrides. It takes the holder's fields, and returns them without the unclaimed data of
    /// `component`.
    pub const DISCARD_HELD: fn(component: String, fields: Value) -> Value = "unclaimed.discard.*/1";
}

// The command line runs these.
commands! {
    /// Runs a Lua script.
    pub const RUN_SCRIPT: fn(path: String, arguments: Option<Vec<String>>) = "lua.run";
    /// Fails if a Lua script has a syntax error.
    pub const CHECK_SCRIPT: fn(path: String) = "lua.check";
    /// Writes the annotations for the Lua language server into a folder, or else into the open project.
    pub const ANNOTATE: fn(folder: Option<String>) = "lua.annotate";
    /// Imports a file into the empty scene, without copying it anywhere.
    pub const OPEN_AS_SCENE: fn(path: String) = "assets.open";
    /// Exports the scene in the format that the path's extension names. If several exporters write that, the id or
    /// title of one chooses it.
    pub const EXPORT: fn(path: String, exporter: Option<String>) = "assets.export";
    /// Lists the problems with the scene's references to assets.
    pub const CHECK_SCENE_ASSETS: fn() -> Vec<String> = "assets.check";
    /// Lists the problems with the project's assets.
    pub const CHECK_PROJECT_ASSETS: fn() -> Vec<String> = "assets.check_project";
    /// Lists the problems with the project's index of assets.
    pub const CHECK_ASSET_INDEX: fn() -> Vec<String> = "assets.check_index";
    /// Lists the files that the scene uses.
    pub const USED_FILES: fn() -> Vec<String> = "assets.used_files";
    /// Lists the files that the game can reach, by their paths in the project. It also follows the paths that these
    /// files of plugins name.
    pub const GAME_FILES: fn(plugin_files: Vec<String>) -> Vec<String> = "assets.game_files";
    /// Plays the scene with no editor around it. It is `live` if a person plays it at a window.
    pub const START_GAME: fn(live: bool) = "play.start_game";
    /// Runs one update of the game, and returns whether the game goes on.
    pub const ADVANCE_GAME: fn(seconds: f64) -> bool = "play.advance";
    /// Tells a game that has no window how large its picture is.
    pub const SET_PICTURE: fn(size: Vec2) = "play.set_picture";
    /// Ends the game.
    pub const STOP_GAME: fn() = "play.stop";
    /// Measures what the scene draws.
    pub const MEASURE: fn() -> Measure = "geometry.measure";
    /// Draws the scene from its primary camera, and returns the pixels as RGBA.
    pub const RENDER: fn(width: u32, height: u32) -> Bytes = "render.picture";
    /// Exports the scene for the project's Bevy game, as it is now, and returns its path in the game's assets.
    pub const EXPORT_BEVY_LEVEL: fn() -> String = "bevy.export";
}

record! {
    /// The result of [`MEASURE`].
    pub struct Measure {
        /// How many triangles the scene's meshes have.
        triangles: u64,
        /// The box around all that is drawn, in world space.
        bounds: Option<Corners>,
    }

    /// A box whose sides are along the axes.
    pub struct Corners {
        /// Its lowest corner.
        min: Vec3,
        /// Its highest corner.
        max: Vec3,
    }
}
