//! Who may read and write a file. A save replaces the file by a new one, which must be open to the same people.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::Path;

/// Whether this user may write to an existing file. Renaming another over it would work even if not.
pub fn may_write(path: &Path, file: &Metadata) -> bool {
    #[cfg(unix)]
    {
        let Ok(path) = std::ffi::CString::new(path.as_os_str().as_encoded_bytes()) else { return false };
        // SAFETY: the string ends in a zero byte, and outlives the call.
        if unsafe { libc::access(path.as_ptr(), libc::W_OK) } != 0 {
            return false;
        }
    }
    #[cfg(not(unix))]
    let _ = path;
    !file.permissions().readonly()
}

/// Gives a new file the permissions of the one that it replaces. As far as this user and the file system allow, it also
/// gets that one's owner, group, access control list and other extended attributes.
pub fn copy_access(old_path: &Path, old: &Metadata, new: &File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        use xattr::FileExt;
        // Only root may give a file away, but each member of its group may keep that.
        let _ = fchown(new, None, Some(old.gid()));
        let _ = fchown(new, Some(old.uid()), None);
        // The new file may have inherited a list from its folder, which the old one did not have.
        let _ = new.remove_xattr("system.posix_acl_access");
        for name in xattr::list(old_path).into_iter().flatten() {
            let _ = xattr::get(old_path, &name).map(|value| value.map(|value| new.set_xattr(&name, &value)));
        }
    }
    #[cfg(not(unix))]
    let _ = old_path;
    if new.metadata()?.permissions() == old.permissions() { Ok(()) } else { new.set_permissions(old.permissions()) }
}

/// A file's permission bits, as Unix spells them.
pub fn mode(file: &Metadata) -> u32 {
    #[cfg(unix)]
    return std::os::unix::fs::PermissionsExt::mode(&file.permissions());
    #[cfg(not(unix))]
    if file.permissions().readonly() { 0o444 } else { 0o644 }
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    #[cfg(unix)]
    return fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode));
    #[cfg(not(unix))]
    {
        let mut permissions = path.metadata()?.permissions();
        permissions.set_readonly(mode & 0o200 == 0);
        fs::set_permissions(path, permissions)
    }
}
