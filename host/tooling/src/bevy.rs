//! Makes a Bevy game that is also a project, and gives a game its copy of `mortise-bevy`, which is not on crates.io.

use mortise_core::resources::Resources;
use mortise_files::disk::{self, file_name, replace_folder};
use mortise_files::project::{self, Project, git};
use mortise_value::{Result, bail};
use std::path::Path;

/// The folder of a game's copy of the crate.
pub const CRATE_FOLDER: &str = ".mortise-bevy";
/// What follows this in the crate's manifest is only for its own tests.
const MANIFEST_END: &str = "\n# A workspace of its own";

pub fn create(resources: &Resources, folder: &Path) -> Result<Project> {
    let project = Project::create(folder)?;
    for (name, bytes) in resources.read("assets/templates/bevy")? {
        let text = String::from_utf8(bytes)?.replace("{package}", &package_name(&project.folder));
        disk::write(&folder.join(name.to_string_lossy().replace(".toml.in", ".toml")), text)?;
    }
    git::append(&folder.join(".gitignore"), "# The game's build\n/target/\n")?;
    copy_crate(resources, folder).map(|()| project)
}

/// Gives a game a new copy of the crate. If the game was no project before, this returns the project that it is now.
pub fn add(resources: &Resources, folder: &Path) -> Result<Option<Project>> {
    if !folder.join("Cargo.toml").is_file() {
        bail!("{} has no Cargo.toml: name the folder of a Bevy game, or use `mortise bevy new`", folder.display());
    }
    copy_crate(resources, folder)?;
    (!folder.join(project::FILE).exists()).then(|| Project::create_among_files(folder)).transpose()
}

/// The folder's name, as far as cargo allows that.
fn package_name(folder: &Path) -> String {
    let name = file_name(folder).to_lowercase();
    let name =
        Vec::from_iter(name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()))
            .join("-");
    let is_usable = name.starts_with(|letter: char| letter.is_ascii_alphabetic()) && !name.ends_with("bevy");
    if is_usable { name } else { "game".into() }
}

fn copy_crate(resources: &Resources, game: &Path) -> Result<()> {
    let fill = |new: &Path| {
        resources.copy("sdk/bevy/src", &new.join("src"))?;
        let manifest = disk::read_text(&resources.root().join("sdk/bevy/Cargo.toml"))?;
        let (package, _) = manifest.split_once(MANIFEST_END).expect("the manifest has that comment");
        disk::write(&new.join("Cargo.toml"), package).map(|()| CRATE_FOLDER.into())
    };
    replace_folder(game, fill).map(drop)
}
