//! What differs between operating systems. Nothing else in the host asks which one it is on.

#[cfg(unix)]
mod signals;
mod unnamed;

#[cfg(unix)]
pub use signals::before_dying;
pub use unnamed::{name_file, unnamed_file};

use libloading::Library;
use std::env;
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

/// Windows are shown by X11 or Wayland.
const IS_FREEDESKTOP: bool = cfg!(all(unix, not(target_os = "macos")));

/// The command line that opens a file as the desktop would.
pub const OPENER: &str = if cfg!(windows) {
    "explorer {file}"
} else if cfg!(target_os = "macos") {
    "open {file}"
} else {
    "xdg-open {file}"
};

/// Here a crash ends the process at once.
#[cfg(not(unix))]
pub fn before_dying(_: fn(bool)) {}

/// An existing file's absolute path, with links resolved. On Windows it is without the `\\?\` that cargo refuses.
pub fn real_path(path: &Path) -> std::io::Result<PathBuf> {
    dunce::canonicalize(path)
}

/// Gives a new file the permissions of the one that it replaces, and its owner where this user may.
pub fn copy_access(old: &Metadata, new: &File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, but each member of its group may keep that.
        let _ = fchown(new, None, Some(old.gid()));
        let _ = fchown(new, Some(old.uid()), None);
    }
    if new.metadata()?.permissions() == old.permissions() { Ok(()) } else { new.set_permissions(old.permissions()) }
}

pub fn create_link(link: &Path, target: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, link);
    #[cfg(windows)]
    if link.with_file_name(target).is_dir() {
        std::os::windows::fs::symlink_dir(target, link)
    } else {
        std::os::windows::fs::symlink_file(target, link)
    }
}

/// On Windows a link to a folder is itself a folder.
pub fn remove_link(link: &Path) -> io::Result<()> {
    if cfg!(windows) && link.is_dir() { fs::remove_dir(link) } else { fs::remove_file(link) }
}

/// The words of a command line, unless a quote is left open. On Windows a backslash is part of a path.
pub fn words(line: &str) -> Option<Vec<String>> {
    if cfg!(windows) { shlex::split(&line.replace('\\', "\\\\")) } else { shlex::split(line) }
}

/// Whether it is plain, without trying, that no window can be opened.
pub fn lacks_display() -> bool {
    let is_set = |name: &&str| env::var_os(name).is_some_and(|value| !value.is_empty());
    IS_FREEDESKTOP && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].iter().any(is_set)
}

/// Mesa looks for a Wayland display even so, and prints an error unless it has a folder to look in.
///
/// # Safety
/// No other thread may have been started.
pub unsafe fn prepare_to_draw_off_screen() {
    if IS_FREEDESKTOP && env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: the caller promises that no other thread reads the environment.
        unsafe { env::set_var("XDG_RUNTIME_DIR", "/nonexistent") };
    }
}

/// Binds every symbol now, so that a missing one is an error here and not a crash later, and lets no other library
/// see this one's, as macOS by default would.
///
/// # Safety
/// This runs the library's initialisers.
pub unsafe fn open_library(path: &Path) -> Result<Library, libloading::Error> {
    #[cfg(unix)]
    {
        use libloading::os::unix::{self, RTLD_LOCAL, RTLD_NOW};
        // SAFETY: the caller answers for the initialisers.
        unsafe { unix::Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) }.map(Library::from)
    }
    #[cfg(not(unix))]
    {
        // SAFETY: the caller answers for the initialisers.
        unsafe { Library::new(path) }
    }
}
