//! A built plugin as one file, for users who have no Rust: a tar archive of a `plugin.ron`, the
//! library, and the crate's `assets` folder.

use crate::files::home::Home;
use crate::files::{self, at, entries, file_name};
use mortise_value::{Quoted, Result, bail, failure};
use serde::Deserialize;
use std::env::consts::{ARCH, DLL_EXTENSION, OS};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

const MANIFEST: &str = "plugin.ron";

#[derive(Deserialize)]
struct Manifest {
    format: u32,
    id: String,
    platform: String,
}

fn platform() -> String {
    format!("{OS}-{ARCH}")
}

fn library_in(folder: &Path) -> Option<PathBuf> {
    entries(folder).into_iter().find(|file| file.extension().is_some_and(|extension| extension == DLL_EXTENSION))
}

/// The id and library of each installed plugin.
pub fn installed(home: &Home) -> impl Iterator<Item = (String, PathBuf)> {
    let found =
        entries(&home.plugins()).into_iter().filter_map(|folder| Some((file_name(&folder), library_in(&folder)?)));
    found.filter(|(id, _)| !id.starts_with('.'))
}

/// Writes the package into the crate's folder, and gives its path.
pub fn create(folder: &Path, library: &Path, id: &str, version: &str) -> Result<PathBuf> {
    let manifest = format!(
        "(format: {}, id: {}, version: {}, platform: \"{}\")\n",
        files::FORMAT,
        Quoted(id),
        Quoted(version),
        platform()
    );
    let (mut archive, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
    header.set_size(manifest.len() as u64);
    header.set_mode(0o644);
    archive.append_data(&mut header, MANIFEST, manifest.as_bytes())?;
    archive.append_path_with_name(library, file_name(library)).map_err(at(library))?;
    for asset in crate::walk::files(&folder.join("assets")) {
        archive.append_path_with_name(&asset, asset.strip_prefix(folder)?).map_err(at(&asset))?;
    }
    let path = folder.join(format!("{id}-{version}-{}.mortise-plugin", platform()));
    files::write(&path, archive.into_inner()?).map(|()| path)
}

/// Installs a package in place of any earlier version, once `check` has accepted its library and
/// given that one's id.
pub fn install(home: &Home, package: &Path, check: impl FnOnce(&Path) -> Result<String>) -> Result<String> {
    fs::create_dir_all(home.plugins())?;
    let staging = tempfile::tempdir_in(home.plugins())?;
    let (new, old) = (staging.path().join("new"), staging.path().join("old"));
    let not_a_package =
        || failure!("{} is not a whole plugin package: `mortise plugin package` makes one", package.display());
    tar::Archive::new(File::open(package).map_err(at(package))?).unpack(&new).map_err(|_| not_a_package())?;
    let manifest: Manifest = files::read_ron(&new.join(MANIFEST)).map_err(|_| not_a_package())?;
    files::check_format(manifest.format.into()).map_err(at(package))?;
    if manifest.platform != platform() {
        bail!("{} is for {}, and this is {}", package.display(), manifest.platform, platform());
    }
    let id = check(&library_in(&new).ok_or_else(not_a_package)?)?;
    if id != manifest.id {
        bail!("{} says that it is {:?}, but its library is {id:?}", package.display(), manifest.id);
    }
    let folder = home.plugins().join(&id);
    if folder.exists() {
        fs::rename(&folder, old).map_err(at(&folder))?;
    }
    fs::rename(new, &folder).map_err(at(&folder)).map(|()| id)
}

pub fn remove(home: &Home, id: &str) -> Result<()> {
    super::library::check_id(id)?;
    let folder = home.plugins().join(id);
    if !folder.exists() {
        bail!("no plugin {id:?} is installed; a built-in one can be left out with --without {id}");
    }
    fs::remove_dir_all(&folder).map_err(at(&folder))
}
