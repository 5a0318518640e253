//! The folder of a built game: its program, and beside that the plugins and the part of the project that it needs.

use crate::disk::{self, GAME_FILE, at, entries, file_name};
use crate::format::records;
use mortise_value::{Data, Field, Result, StructType, Type, Value, bail, record};
use std::fs;
use std::path::{Component, Path, PathBuf};

pub const PROJECT: &str = "data/project";
/// It has a folder for each plugin, which is laid out as that of an installed one.
pub const PLUGINS: &str = "data/plugins";

record! {
    /// What the game's file says.
    pub struct Game {
        /// The name of the folder that has its players' progress.
        id: String,
        /// The ids of its plugins, in the order in which they are loaded.
        plugins: Vec<String>,
        /// Every other file that the build has written. The next build removes these, and no others.
        files: Vec<String>,
    }
}

impl Game {
    /// It is `None` if no build has made this folder.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let field =
            |(name, ty): (&str, Type)| Field { name: name.into(), default: ty.default_value(), ty, ..Field::default() };
        let fields = [("id", Type::Text), ("plugins", Vec::<String>::ty()), ("files", Vec::<String>::ty())].map(field);
        let (file, ty) = (folder.join(GAME_FILE), StructType { name: "Game".into(), fields: fields.into() });
        file.is_file().then(|| Self::from_value(records::read(&file, &ty)?)).transpose()
    }

    /// The game that an earlier build left in a folder. Fails if the folder holds anything else instead.
    pub fn to_replace(folder: &Path) -> Result<Self> {
        match Self::read(folder)? {
            None if folder.is_file() || !entries(folder).is_empty() => {
                bail!(
                    "{} is not empty, and is not a game that Mortise has built: choose a new folder",
                    folder.display()
                )
            }
            earlier => Ok(earlier.unwrap_or_default()),
        }
    }

    /// Moves the files below `staged` into a folder, in place of those of an earlier build. What the user has added there
    /// stays.
    pub fn install(mut self, staged: &Path, folder: &Path) -> Result<()> {
        let is_inside = |file: &&String| Path::new(file).components().all(|step| matches!(step, Component::Normal(_)));
        let old = Vec::from_iter(Self::to_replace(folder)?.files.iter().filter(is_inside).cloned());
        let walk = walkdir::WalkDir::new(staged)
            .sort_by_file_name()
            .into_iter()
            .collect::<std::result::Result<Vec<_>, _>>()?;
        let inside = |file: &Path| {
            Vec::from_iter(file.strip_prefix(staged).unwrap_or(file).iter().map(|it| it.to_string_lossy())).join("/")
        };
        let new =
            Vec::from_iter(walk.iter().filter(|entry| entry.file_type().is_file()).map(|entry| inside(entry.path())));
        let old_set = std::collections::BTreeSet::from_iter(&old);
        if let Some(file) =
            new.iter().find(|file| !old_set.contains(file) && folder.join(file).symlink_metadata().is_ok())
        {
            bail!("{} is in the way, and no build has made it: move it away", folder.join(file).display());
        }
        // If this is cut short, the next build still knows every file as its own.
        self.files = [old.clone(), new.clone()].concat();
        self.write(folder)?;
        old.iter().try_for_each(|file| remove(folder, file))?;
        for file in &new {
            let place = folder.join(file);
            place
                .parent()
                .map_or(Ok(()), fs::create_dir_all)
                .and_then(|()| fs::rename(staged.join(file), &place))
                .map_err(at(&place))?;
        }
        Self { files: new, ..self }.write(folder)
    }

    fn write(&self, folder: &Path) -> Result<()> {
        let Value::Struct(fields) = self.to_value() else { unreachable!("a record is a struct") };
        records::write(&folder.join(GAME_FILE), fields)
    }
}

/// Removes a file, and the folders that this leaves empty.
fn remove(folder: &Path, file: &str) -> Result<()> {
    let path = folder.join(file);
    if path.is_file() {
        fs::remove_file(&path).map_err(at(&path))?;
    }
    let _ = path.ancestors().skip(1).take_while(|above| *above != folder).try_for_each(fs::remove_dir);
    Ok(())
}

/// A game's name as the name of a file or folder, on any system.
pub fn safe_name(name: &str) -> String {
    let safe = String::from_iter(
        name.chars().take(60).map(|it| if it.is_alphanumeric() || " -_".contains(it) { it } else { '_' }),
    );
    let safe = safe.trim().trim_start_matches('-');
    if safe.is_empty() || safe.eq_ignore_ascii_case("data") { "game".into() } else { safe.into() }
}

/// Copies a file, and makes the folders for it.
pub fn copy(from: &Path, to: &Path) -> Result<PathBuf> {
    to.parent().map_or(Ok(()), fs::create_dir_all).map_err(at(to))?;
    fs::copy(from, to)
        .map(|_| to.into())
        .map_err(|error| mortise_value::failure!("{} was not copied: {error}", from.display()))
}

/// Copies the files below a folder that are `wanted`, apart from hidden ones.
pub fn copy_folder(from: &Path, to: &Path, wanted: impl Fn(&Path) -> bool) -> Result<()> {
    let copy_one = |file: PathBuf| copy(&file, &to.join(file.strip_prefix(from)?)).map(drop);
    disk::files_below(from).into_iter().filter(|file| wanted(file)).try_for_each(copy_one)
}

/// Copies the licences that lie in a folder.
pub fn copy_licences(from: &Path, to: &Path) -> Result<()> {
    let is_licence = |file: &PathBuf| {
        ["LICEN", "COPYING", "NOTICE", "CREDITS"].iter().any(|it| file_name(file).to_uppercase().starts_with(it))
    };
    let found = entries(from).into_iter().filter(|file| file.is_file() && is_licence(file));
    found.into_iter().try_for_each(|file| copy(&file, &to.join(file_name(&file))).map(drop))
}
