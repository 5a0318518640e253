//! Tells the editor where its built-in plugins, the SDK's source and the demo are, and gathers its licences.
//!
//! A dev build uses them where they lie, so built-ins hot-reload too. `cargo install` installs no
//! libraries, so a release build builds the plugins here and embeds everything.

mod licences;
#[path = "../../files/src/disk/walk.rs"]
mod walk;

use std::env;
use std::error::Error;
use std::fmt::Write;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The plugins' source is here too, for `mortise plugin fork`.
const SHIPPED: [&str; 7] =
    ["plugin-api", "sdk", "plugins", "examples", "assets/demo", "assets/fonts", "assets/templates"];
/// The one example that is also shipped as a library.
const DEMO_PLUGIN: &str = "gate";
const MANIFESTS: [&str; 2] = ["Cargo.toml", "Cargo.lock"];

fn main() -> Result<(), Box<dyn Error>> {
    let host = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let (root, out) =
        (host.ancestors().nth(2).ok_or("the host is not in its workspace")?, PathBuf::from(env::var("OUT_DIR")?));
    let folders = root.join("plugins").read_dir()?.flatten().filter(|folder| folder.path().join("Cargo.toml").exists());
    let mut ids: Vec<String> = folders.map(|folder| folder.file_name().to_string_lossy().into_owned()).collect();
    ids.sort();
    // A new plugin is a new package in the lock file.
    println!("cargo::rerun-if-changed=../../Cargo.lock");

    if env::var_os("CARGO_CFG_WINDOWS").is_some() {
        // Among other things, this makes paths UTF-8 for the C library, through which Lua opens files.
        embed_manifest::embed_manifest(embed_manifest::new_manifest("Mortise"))?;
    }

    // Cargo leaves this mark in the clones that `cargo install --git` builds, with `--debug` too.
    let is_installed = root.join(".cargo-ok").exists();
    let source = if env::var("PROFILE")? == "release" || is_installed {
        embedded(root, &ids, &out.join("built-ins"))?
    } else {
        let libraries = out.ancestors().nth(3).ok_or("OUT_DIR is not in a target folder")?;
        format!("Source::Checkout {{ root: {root:?}, libraries: {libraries:?} }}")
    };
    let shipped = ids.iter().map(String::as_str).chain(["editor"]).map(package_option);
    std::fs::write(out.join("licences.txt"), licences::gather(root, &Vec::from_iter(shipped))?)?;
    let code = format!("const BUILT_INS: &[&str] = &{ids:?};\nstatic SOURCE: Source = {source};\n");
    Ok(std::fs::write(out.join("resources.rs"), code)?)
}

fn package_option(id: &str) -> String {
    // `mortise-bevy` is the crate for games.
    format!("--package=mortise-{id}{}", if id == "bevy" { "-plugin" } else { "" })
}

fn embedded(root: &Path, ids: &[String], target: &Path) -> Result<String, Box<dyn Error>> {
    for folder in SHIPPED.iter().chain(&MANIFESTS) {
        println!("cargo::rerun-if-changed=../../{folder}");
    }
    let triple = env::var("TARGET")?;
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.args(["build", "--release", "--locked", "--target", &triple, "--target-dir"]).arg(target);
    cargo
        .args(ids.iter().map(|id| package_option(id)))
        .arg(format!("--package=example-{DEMO_PLUGIN}"))
        .current_dir(root)
        // With the user's own `build.build-dir`, this cargo would wait for ever on the one that runs it.
        .env("CARGO_BUILD_BUILD_DIR", target)
        .env_remove("RUSTC_WORKSPACE_WRAPPER");
    if !cargo.status()?.success() {
        return Err("the built-in plugins did not build".into());
    }

    let mut files: Vec<(String, PathBuf)> = Vec::new();
    for library in ids.iter().map(|id| format!("mortise_{id}")).chain([format!("example_{DEMO_PLUGIN}")]) {
        // This script may run on another system than the editor will.
        let name = match env::var("CARGO_CFG_TARGET_OS")?.as_str() {
            "windows" => format!("{library}.dll"),
            "macos" => format!("lib{library}.dylib"),
            _ => format!("lib{library}.so"),
        };
        files.push((format!("lib/{name}"), target.join(&triple).join("release").join(name)));
    }
    for file in SHIPPED
        .iter()
        .flat_map(|folder| walk::files_below(&root.join(folder)))
        .chain(MANIFESTS.map(|name| root.join(name)))
    {
        files.push((file.strip_prefix(root)?.to_string_lossy().into_owned(), file));
    }
    let (mut list, mut hasher) = (String::new(), DefaultHasher::new());
    for (name, file) in files {
        hasher.write(name.as_bytes());
        hasher.write(&std::fs::read(&file)?);
        writeln!(list, "({name:?}, include_bytes!({file:?})),")?;
    }
    Ok(format!("Source::Embedded {{ hash: \"{:016x}\", files: &[\n{list}] }}", hasher.finish()))
}
