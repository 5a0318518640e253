//! Files that have no name until they are complete, so that a crash leaves nothing behind. Only Linux has them.

use std::fs::File;
use std::io;
use std::path::Path;

/// A new file in a folder that no listing shows. `None` where the system or the file system has no such files.
#[cfg(target_os = "linux")]
pub fn unnamed_file(folder: &Path) -> Option<File> {
    use std::os::unix::fs::OpenOptionsExt;
    let file = File::options().read(true).write(true).custom_flags(libc::O_TMPFILE).open(folder).ok()?;
    Path::new(&link_to(&file)).exists().then_some(file)
}

/// Gives an unnamed file a path at which there is nothing yet.
#[cfg(target_os = "linux")]
pub fn name_file(file: &File, path: &Path) -> io::Result<()> {
    use libc::{AT_FDCWD, AT_SYMLINK_FOLLOW};
    use std::ffi::CString;
    let (from, to) = (CString::new(link_to(file))?, CString::new(path.as_os_str().as_encoded_bytes())?);
    // SAFETY: both strings end in a zero byte, and outlive the call.
    let status = unsafe { libc::linkat(AT_FDCWD, from.as_ptr(), AT_FDCWD, to.as_ptr(), AT_SYMLINK_FOLLOW) };
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

#[cfg(target_os = "linux")]
fn link_to(file: &File) -> String {
    format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file))
}

#[cfg(not(target_os = "linux"))]
pub fn unnamed_file(_: &Path) -> Option<File> {
    None
}

#[cfg(not(target_os = "linux"))]
pub fn name_file(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
