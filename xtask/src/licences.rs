//! Gathers the licences of all that a release holds: crates, the C and C++ that they carry, and fonts.

use crate::Result;
use crate::cargo::{cargo, checkout, host, printed, shipped_packages};
use crate::dist::{copy, write};
use serde_json::Value;
use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

const APACHE: &str = include_str!("../../LICENSE-APACHE");
/// For a crate that names its licence and was published without the text.
const STANDARD: [(&str, &str); 3] = [
    ("Apache-2.0", APACHE),
    ("MIT", include_str!("../licences/MIT.txt")),
    ("Zlib", include_str!("../licences/Zlib.txt")),
];

const INDEX: &str = "\
# What is inside Mortise

| Part | Licence |
| --- | --- |
| Lua 5.4 | [MIT](lua.txt) |
| meshoptimizer | [MIT](meshoptimizer.txt) |
| The font Inter | [OFL-1.1](fonts/inter.txt) |
| The font Material Symbols | [Apache-2.0](fonts/material-symbols.txt) |
| The fonts that egui bundles | [Each has its own](fonts/egui) |
| Rust's standard library | [Apache-2.0](../LICENSE-APACHE) or MIT |

## Crates

Each is unmodified, and its version links to its source.

| Crate | Version | Licence |
| --- | --- | --- |
";

pub fn gather(folder: &Path) -> Result {
    let metadata = printed(cargo("metadata --locked --format-version 1 --filter-platform").arg(host()?))?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let packages = metadata["packages"].as_array().ok_or("cargo listed no packages")?;
    let tree = "tree --locked --edges normal,no-proc-macro --prefix none";
    let tree = printed(cargo(tree).args(shipped_packages()?))?;
    let linked: BTreeSet<Vec<&str>> = tree.lines().map(|line| line.split(' ').take(2).collect()).collect();

    let mut index = String::from(INDEX);
    for package in packages.iter().filter(|package| !package["source"].is_null()) {
        let [name, version, licence] = ["name", "version", "license"].map(|key| package[key].as_str().unwrap_or("?"));
        if linked.contains(&vec![name, &format!("v{version}")]) {
            let place = format!("crates/{name}-{version}");
            of_crate(package, &folder.join(&place)).map_err(|error| format!("{name} {version}: {error}"))?;
            let source = format!("https://crates.io/crates/{name}/{version}");
            writeln!(index, "| {name} | [{version}]({source}) | [{licence}]({place}) |")?;
        }
    }
    write(&folder.join("README.md"), index)?;

    let files_of = |name: &str| {
        let package = packages.iter().find(|package| package["name"] == name);
        files(source(package.ok_or(format!("the crate {name} is no longer used"))?))
    };
    for (notice, name, part, header) in
        [("lua.txt", "lua-src", "lua-5.4", "lua.h"), ("meshoptimizer.txt", "meshopt", "vendor", "meshoptimizer.h")]
    {
        let is_it = |file: &PathBuf| file.ends_with(header) && file.to_string_lossy().contains(part);
        let text =
            fs::read_to_string(files_of(name)?.into_iter().find(is_it).ok_or(format!("{name} has no {header}"))?)?;
        // Both keep their licence in the header's last comment.
        let comment = text.rfind("/*").map(|start| &text[start..]).filter(|comment| comment.contains("Copyright"));
        write(&folder.join(notice), comment.ok_or(format!("{header} no longer ends with its licence"))?)?;
    }
    for file in files_of("epaint_default_fonts")?.iter().filter(|file| file.extension().is_some_and(|end| end == "txt"))
    {
        copy(file, &folder.join("fonts/egui").join(file.file_name().unwrap_or_default()))?;
    }
    copy(&checkout().join("assets/fonts/OFL.txt"), &folder.join("fonts/inter.txt"))?;
    write(&folder.join("fonts/material-symbols.txt"), format!("Material Symbols, Copyright Google LLC\n\n{APACHE}"))
}

fn source(package: &Value) -> &Path {
    package["manifest_path"].as_str().and_then(|manifest| Path::new(manifest).parent()).unwrap_or(Path::new(""))
}

/// Every file at or below a path. Links are followed, and one that leads nowhere counts as a file.
fn files(path: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(path).follow_links(true) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => files.push(entry.into_path()),
            Err(error) => match error.path().filter(|path| !path.exists()) {
                Some(broken_link) => files.push(broken_link.into()),
                None => return Err(error.into()),
            },
        }
    }
    Ok(files)
}

/// Copies a crate's notices, from any depth. If it has none of its own, it gets the texts that it names.
fn of_crate(package: &Value, folder: &Path) -> Result {
    let mut has_own = false;
    for file in files(source(package))? {
        let inside = file.strip_prefix(source(package))?;
        let lower = inside.to_string_lossy().to_lowercase();
        if ["licen", "copying", "copyright", "notice"].iter().any(|word| lower.contains(word))
            && !lower.ends_with(".rs")
        {
            has_own |= inside.iter().count() == 1 || lower.starts_with("licen");
            copy(&file, &folder.join(inside))?;
        }
    }
    if has_own {
        return Ok(());
    }
    let named = package["license"].as_str().unwrap_or_default();
    let texts =
        Vec::from_iter(STANDARD.iter().filter(|(id, _)| named.split([' ', '(', ')', '/']).any(|word| word == *id)));
    if texts.is_empty() {
        return Err(format!("it has no licence file: add the text of {named:?} to xtask/licences").into());
    }
    let authors = Vec::from_iter(package["authors"].as_array().into_iter().flatten().filter_map(Value::as_str));
    let holders = if authors.is_empty() { "its authors".into() } else { authors.join(", ") };
    let preface = format!("This crate is by {holders}. It names this licence, and was published without its text.");
    texts.iter().try_for_each(|(id, text)| write(&folder.join(format!("{id}.txt")), format!("{preface}\n\n{text}")))
}
