//! The archive of a release. It is laid out as a prefix, such as `~/.local`, under one folder.

use crate::Result;
use crate::cargo::{cargo, checkout, printed, succeed, target};
use crate::windows::{TRIPLE, cargo_for_windows};
use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use walkdir::WalkDir;

const DOC: &str = "share/doc/mortise";
const DESKTOP: [(&str, &str); 3] = [
    ("mortise.desktop", "share/applications"),
    ("mortise.svg", "share/icons/hicolor/scalable/apps"),
    ("mortise.png", "share/icons/hicolor/256x256/apps"),
];
const COMPLETIONS: [(&str, &str); 3] = [
    ("bash", "share/bash-completion/completions/mortise"),
    ("zsh", "share/zsh/site-functions/_mortise"),
    ("fish", "share/fish/vendor_completions.d/mortise.fish"),
];
/// With their places in the checkout, so that the manual's links hold.
const MANUAL: [&str; 6] =
    ["README.md", "CHANGELOG.md", "docs", "LICENSE-MIT", "LICENSE-APACHE", "assets/fonts/OFL.txt"];

/// Prints the archive's path.
pub fn make(binary: Option<&Path>) -> Result {
    let target = target()?;
    if binary.is_none() {
        crate::packages::install(crate::packages::TO_BUILD)?;
        succeed(&mut cargo("build --release --locked --package mortise-editor"))?;
    }
    let binary = binary.map_or(Ok(target.join(format!("release/mortise{EXE_SUFFIX}"))), std::path::absolute)?;
    println!("{}", archive(&binary, &target.join("dist"))?.display());
    Ok(())
}

/// The same for Windows, from Linux.
pub fn make_for_windows() -> Result {
    let mut build = cargo_for_windows(
        "build --release --locked --package mortise-editor --message-format json-render-diagnostics",
    )?;
    // This program cannot be run here, so its licences come from the folder that its build script has filled.
    let messages = printed(&mut build)?;
    let script =
        messages.lines().find(|line| line.contains("build-script-executed") && line.contains("#mortise-editor@"));
    let out = script.and_then(|line| line.split_once("\"out_dir\":\"")?.1.split('"').next());
    let licences =
        fs::read(Path::new(out.ok_or("cargo did not name the build script's folder")?).join("licences.txt"))?;

    let (folder, name) = (target()?.join("dist"), format!("mortise-{}-windows-x86_64", env!("CARGO_PKG_VERSION")));
    let (root, archive) = (folder.join(&name), folder.join(format!("{name}.zip")));
    lay_out(&root, "doc", licences)?;
    copy(&target()?.join(TRIPLE).join("release/mortise.exe"), &root.join("mortise.exe"))?;
    if archive.exists() {
        fs::remove_file(&archive)?;
    }
    succeed(Command::new("zip").arg("-qr").arg(&archive).arg(name).current_dir(folder))?;
    println!("{}", archive.display());
    Ok(())
}

/// Makes the archive's folder anew, with the manual and the licences in its folder `doc`.
fn lay_out(root: &Path, doc: &str, licences: impl AsRef<[u8]>) -> Result {
    if root.exists() {
        fs::remove_dir_all(root)?;
    }
    MANUAL.iter().try_for_each(|part| copy(&checkout().join(part), &root.join(doc).join(part)))?;
    write(&root.join(doc).join("licences.txt"), licences)
}

fn archive(binary: &Path, folder: &Path) -> Result<PathBuf> {
    let name = format!("mortise-{}-{OS}-{ARCH}", env!("CARGO_PKG_VERSION"));
    let (root, archive) = (folder.join(&name), format!("{name}.tar.gz"));
    lay_out(&root, DOC, printed(Command::new(binary).arg("licences"))?)?;
    copy(binary, &root.join(format!("bin/mortise{EXE_SUFFIX}")))?;
    for (shell, place) in COMPLETIONS {
        write(&root.join(place), printed(Command::new(binary).args(["completions", shell]))?)?;
    }
    for (file, place) in DESKTOP {
        copy(&checkout().join("assets/desktop").join(file), &root.join(place).join(file))?;
    }
    succeed(Command::new("tar").args(["-czf", &archive, &name]).current_dir(folder))?;
    Ok(folder.join(archive))
}

fn write(file: &Path, text: impl AsRef<[u8]>) -> Result {
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    Ok(fs::write(file, text)?)
}

/// Copies a file, or a folder with all that is in it.
fn copy(from: &Path, to: &Path) -> Result {
    for entry in WalkDir::new(from).follow_links(true) {
        let entry = entry?;
        let place = if entry.depth() == 0 { to.into() } else { to.join(entry.path().strip_prefix(from)?) };
        if entry.file_type().is_file() {
            place.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::copy(entry.path(), place).map_err(|error| format!("{}: {error}", entry.path().display()))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The debug build stands in for the release build.
    #[test]
    fn the_archive_has_the_editor_what_a_desktop_needs_and_every_licence() {
        let debug = target().unwrap();
        let folder = debug.join("dist-test");
        let archive = archive(&debug.join(format!("mortise{EXE_SUFFIX}")), &folder).unwrap();
        let listing = printed(Command::new("tar").arg("-tzf").arg(archive)).unwrap();
        let root = folder.join(listing.lines().next().unwrap());
        let text = |file: &str| fs::read_to_string(root.join(file)).unwrap();
        let version = printed(Command::new(root.join("bin/mortise")).arg("--version")).unwrap();
        assert!(listing.starts_with(&version.trim().replace(' ', "-")), "the archive is not named for {version}");
        assert!(COMPLETIONS.iter().all(|(_, place)| text(place).contains("screenshot")));
        for (file, words) in [("docs/plugins/tutorial.md", "mortise plugin new"), ("docs/guide/editor.md", "Hierarchy")]
        {
            assert!(text(&format!("{DOC}/{file}")).contains(words), "{file}");
        }
        let licences = text(&format!("{DOC}/licences.txt"));
        let notices = [
            "\nwgpu ",
            "\nmlua ",
            "PUC-Rio",
            "Kapoulkine",
            "The Inter Project",
            "UBUNTU FONT",
            "Mozilla Public License",
        ];
        assert!(notices.iter().all(|words| licences.contains(words)) && !licences.contains("\nproptest "));
        for part in ["/mortise.desktop", "/mortise.svg", "/mortise.png"] {
            assert!(listing.contains(part), "{part}");
        }
        fs::remove_dir_all(folder).unwrap();
    }
}
