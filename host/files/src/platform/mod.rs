//! What differs between operating systems. Nothing else in the host asks which one it is on.

mod access;
#[cfg(windows)]
mod exceptions;
#[cfg(unix)]
mod signals;
#[cfg(unix)]
mod threads;
mod unnamed;

pub use access::{copy_access, may_write, mode, set_mode};
#[cfg(windows)]
pub use exceptions::{Restart, Thread, before_dying, before_faults_are_swallowed};
#[cfg(unix)]
pub use signals::{Restart, before_dying};
#[cfg(unix)]
pub use threads::Thread;
pub use unnamed::{name_file, unnamed_file};

use libloading::Library;
use std::env;
use std::fs;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// Windows are shown by X11 or Wayland.
const IS_FREEDESKTOP: bool = cfg!(all(unix, not(target_os = "macos")));

/// Windows locks a library's file while that is loaded.
pub const CAN_REPLACE_OPEN_LIBRARY: bool = cfg!(unix);

/// No other system swallows a fault.
#[cfg(unix)]
pub fn before_faults_are_swallowed(_last_words: fn(Death), _is_plugin_code: fn(usize) -> bool) {}

/// The command line that opens a file as the desktop would.
pub const OPENER: &str = if cfg!(windows) {
    "explorer {file}"
} else if cfg!(target_os = "macos") {
    "open {file}"
} else {
    "xdg-open {file}"
};

/// Why the process is about to end.
#[derive(Clone, Copy)]
pub enum Death {
    /// Ctrl+C, or the like.
    Asked,
    /// `cause` is such as `a segmentation fault`. `address` is the memory that it was about, or zero.
    Crash { cause: &'static str, address: usize },
}

/// An existing file's absolute path, with links resolved. On Windows it is without the `\\?\` that cargo refuses.
pub fn real_path(path: &Path) -> std::io::Result<PathBuf> {
    dunce::canonicalize(path)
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

/// A program as the user would type it. On Windows that may be a script such as `code.cmd`, which `Command` alone does not
/// look for.
pub fn program(name: &str) -> PathBuf {
    #[cfg(windows)]
    if let Ok(found) = which::which(name) {
        return found;
    }
    name.into()
}

/// Marks a copy of this program as a GUI program. Otherwise Windows opens a console along with it.
pub fn open_no_console(program: &Path) -> io::Result<()> {
    // The file says at 0x3c where its header is. The header has the subsystem 92 bytes in, and 2 stands for a GUI.
    if cfg!(windows) {
        let (mut file, mut header) = (fs::File::options().read(true).write(true).open(program)?, [0; 4]);
        file.seek(SeekFrom::Start(0x3c))?;
        file.read_exact(&mut header)?;
        file.seek(SeekFrom::Start(u64::from(u32::from_le_bytes(header)) + 92))?;
        file.write_all(&2u16.to_le_bytes())?;
    }
    Ok(())
}

/// Whether it is plain, without trying, that no window can be opened.
pub fn lacks_display() -> bool {
    let is_set = |name: &&str| env::var_os(name).is_some_and(|value| !value.is_empty());
    IS_FREEDESKTOP && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].iter().any(is_set)
}

/// Mesa always looks for a Wayland display, and prints an error unless it has a folder to look in.
///
/// # Safety
/// No other thread may have been started.
pub unsafe fn prepare_to_draw() {
    if IS_FREEDESKTOP && env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: the caller promises that no other thread reads the environment.
        unsafe { env::set_var("XDG_RUNTIME_DIR", "/nonexistent") };
    }
}

/// Binds every symbol now, so that a missing one is an error here and not a crash later, and lets no other library
/// see this one's, as macOS by default would. On Windows, the DLLs that it needs are looked for beside it.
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
    #[cfg(windows)]
    {
        use libloading::os::windows::{self, LOAD_WITH_ALTERED_SEARCH_PATH};
        // SAFETY: the caller answers for the initialisers.
        unsafe { windows::Library::load_with_flags(path, LOAD_WITH_ALTERED_SEARCH_PATH) }.map(Library::from)
    }
}
