//! Keeps the editor and a running game in step: it writes the types file, and reloads each level whose file changes.

use crate::levels::{self, Level};
use crate::types::{self, Types};
use bevy_app::{App, PreStartup, PreUpdate};
use bevy_asset::io::file::FileAssetReader;
use bevy_asset::{AssetPlugin, AssetServer};
use bevy_ecs::prelude::*;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

#[derive(Resource)]
struct LevelFiles {
    /// The game's assets.
    folder: PathBuf,
    /// When each level's file was last written, and a hash of its bytes.
    seen: HashMap<String, (Option<SystemTime>, u64)>,
}

pub(crate) fn add(app: &mut App, types_file: &Path) {
    let base = FileAssetReader::get_base_path();
    let folder = base.join(app.get_added_plugins::<AssetPlugin>().first().map_or("assets", |plugin| &plugin.file_path));
    let types_file = base.join(types_file);
    app.insert_resource(LevelFiles { folder, seen: HashMap::new() });
    app.add_systems(PreUpdate, reload_changed.before(levels::load)).add_systems(
        PreStartup,
        move |world: &mut World| {
            if let Err(error) = write_types(world, &types_file) {
                tracing::error!("{} was not written: {error}", types_file.display());
            }
        },
    );
}

/// It leaves an unchanged file alone, and never lets the editor see half of one.
fn write_types(world: &mut World, file: &Path) -> io::Result<()> {
    let old: Types = fs::read(file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
    let mut types = types::describe(world);
    types::note_moves(&mut types, &old);
    let text = serde_json::to_string_pretty(&types)? + "\n";
    // Reading the text back rounds its numbers as it did those of the old file.
    if serde_json::from_str::<Types>(&text)? == old {
        return Ok(());
    }
    let temporary = file.with_file_name(format!(".mortise-saving-{}", std::process::id()));
    fs::write(&temporary, text).and_then(|()| fs::rename(&temporary, file))
}

fn reload_changed(levels: Query<&Level>, mut files: ResMut<LevelFiles>, assets: Res<AssetServer>) {
    for level @ Level { path } in &levels {
        let (file, before) = (files.folder.join(path), files.seen.get(path).copied());
        let time = fs::metadata(&file).and_then(|about| about.modified()).ok();
        if before.is_some_and(|(then, _)| then == time) {
            continue;
        } else if time.is_none() {
            tracing::warn!(
                "there is no {}: open the project in Mortise, or run `mortise bevy export` on it",
                file.display()
            );
        }
        // The editor also exports levels that have not changed, and a reload would reset the game for nothing.
        let mut hasher = DefaultHasher::new();
        fs::read(&file).ok().hash(&mut hasher);
        files.seen.insert(path.clone(), (time, hasher.finish()));
        if time.is_some() && before.is_some_and(|(_, hash)| hash != hasher.finish()) {
            assets.reload(level.scene());
        }
    }
}
