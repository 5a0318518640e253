//! A built plugin as one file, for users who have no Rust: a tar archive of a `plugin.ron`, the
//! library, and the crate's `assets` folder.

use mortise_core::reloading::check_id;
use mortise_files::disk::{self, at, file_name};
use mortise_files::format;
use mortise_files::home::{Home, library_in};
use mortise_value::{Quoted, Result, bail, failure};
use serde::Deserialize;
use std::env::consts::{ARCH, OS};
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

/// Writes the package into the crate's folder, and gives its path.
pub fn create(folder: &Path, library: &Path, id: &str, version: &str) -> Result<PathBuf> {
    let manifest = format!(
        "(format: {}, id: {}, version: {}, platform: \"{}\")\n",
        format::FORMAT,
        Quoted(id),
        Quoted(version),
        platform()
    );
    let (mut archive, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
    header.set_size(manifest.len() as u64);
    header.set_mode(0o644);
    archive.append_data(&mut header, MANIFEST, manifest.as_bytes())?;
    archive.append_path_with_name(library, file_name(library)).map_err(at(library))?;
    for asset in disk::files_below(&folder.join("assets")) {
        archive.append_path_with_name(&asset, asset.strip_prefix(folder)?).map_err(at(&asset))?;
    }
    let path = folder.join(format!("{id}-{version}-{}.mortise-plugin", platform()));
    disk::write(&path, archive.into_inner()?).map(|()| path)
}

/// A package holds only files and folders. A link could lead anywhere on this computer.
fn unpack(package: File, folder: &Path) -> Result<()> {
    fs::create_dir(folder)?;
    for entry in tar::Archive::new(package).entries()? {
        let mut entry = entry?;
        match entry.header().entry_type() {
            // A folder is made along with its files, and so never gets permissions that would keep it from being removed.
            tar::EntryType::Directory | tar::EntryType::XGlobalHeader => {}
            tar::EntryType::Regular | tar::EntryType::GNUSparse if entry.unpack_in(folder)? => {}
            _ => bail!("it holds something other than a file"),
        }
    }
    Ok(())
}

/// Installs a package in place of any earlier version, once `check` has accepted its library and
/// given that one's id.
pub fn install(home: &Home, package: &Path, check: impl FnOnce(&Path) -> Result<String>) -> Result<String> {
    disk::replace_folder(&home.plugins(), |new| {
        let not_a_package =
            || failure!("{} is not a whole plugin package: `mortise plugin package` makes one", package.display());
        unpack(File::open(package).map_err(at(package))?, new).map_err(|_| not_a_package())?;
        let manifest: Manifest = format::read_ron(&new.join(MANIFEST)).map_err(|_| not_a_package())?;
        format::check_format(manifest.format.into()).map_err(at(package))?;
        if manifest.platform != platform() {
            bail!("{} is for {}, and this is {}", package.display(), manifest.platform, platform());
        }
        let id = check(&library_in(new).ok_or_else(not_a_package)?)?;
        if id != manifest.id {
            bail!("{} says that it is {:?}, but its library is {id:?}", package.display(), manifest.id);
        }
        Ok(id)
    })
}

pub fn remove(home: &Home, id: &str) -> Result<()> {
    check_id(id)?;
    let folder = home.plugins().join(id);
    if !folder.exists() {
        bail!("no plugin {id:?} is installed; a built-in one can be left out with --without {id}");
    }
    fs::remove_dir_all(&folder).map_err(at(&folder))
}
