//! A built plugin as one file, for users who have no Rust: a tar archive of a `plugin.ron`, the
//! library, and the plugin's `assets` folder. A plugin that is made of scripts has all its files in place of a library,
//! apart from its tests.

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
pub const EXTENSION: &str = "mortise-plugin";
/// The platform of a package that holds no library.
const ANY: &str = "any";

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
    let platform = if library.is_dir() { ANY.into() } else { platform() };
    let manifest = format!(
        "(format: {}, id: {}, version: {}, platform: \"{platform}\")\n",
        format::FORMAT,
        Quoted(id),
        Quoted(version)
    );
    let (mut archive, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
    header.set_size(manifest.len() as u64);
    header.set_mode(0o644);
    archive.append_data(&mut header, MANIFEST, manifest.as_bytes())?;
    if !library.is_dir() {
        archive.append_path_with_name(library, file_name(library)).map_err(at(library))?;
    }
    let is_shipped = |file: &PathBuf| {
        let is_packed = file.extension().is_some_and(|ending| ending == EXTENSION) || *file == folder.join(MANIFEST);
        !is_packed && !file.starts_with(folder.join("tests"))
    };
    let shipped = if library.is_dir() { folder.into() } else { folder.join("assets") };
    for file in disk::files_below(&shipped).into_iter().filter(is_shipped) {
        archive.append_path_with_name(&file, file.strip_prefix(folder)?).map_err(at(&file))?;
    }
    let path = folder.join(format!("{id}-{version}-{platform}.{EXTENSION}"));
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
        if ![ANY, &platform()].contains(&manifest.platform.as_str()) {
            bail!("{} is for {}, and this is {}", package.display(), manifest.platform, platform());
        }
        // A plugin that is made of scripts takes its id from its folder.
        check_id(&manifest.id).map_err(at(package))?;
        let named = new.with_file_name("checked").join(&manifest.id);
        fs::create_dir(new.with_file_name("checked")).and_then(|()| fs::rename(new, &named)).map_err(at(&named))?;
        let id = check(&library_in(&named).ok_or_else(not_a_package)?)?;
        fs::rename(&named, new).map_err(at(&named))?;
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
