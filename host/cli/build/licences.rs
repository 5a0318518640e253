//! Gathers the licences of all that the program holds into one text: crates, the C and C++ that they carry, and fonts.

use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const APACHE: &str = include_str!("../../../LICENSE-APACHE");
/// For a crate that names its licence and was published without the text.
const STANDARD: [(&str, &str); 5] = [
    ("Apache-2.0", APACHE),
    ("BSL-1.0", include_str!("licence_texts/BSL-1.0.txt")),
    ("MIT", include_str!("licence_texts/MIT.txt")),
    ("MPL-2.0", include_str!("licence_texts/MPL-2.0.txt")),
    ("Zlib", include_str!("licence_texts/Zlib.txt")),
];

const PREFACE: &str = "\
This program is built on Mortise, which is under the MIT or the Apache 2.0 licence, as Rust's standard library is.
It also holds the Rust crates that are listed here. Each is unmodified, and its source is published under that name and
version. The licences follow the list, each with the parts that it covers.

";

/// For each text, the parts that it covers.
#[derive(Default)]
struct Texts(BTreeMap<String, BTreeSet<String>>);

impl Texts {
    fn add(&mut self, part: &str, text: &str) {
        let lines = Vec::from_iter(text.trim().lines().map(str::trim));
        self.0.entry(lines.join("\n")).or_default().insert(part.into());
    }

    fn add_file(&mut self, part: &str, file: &Path) -> Result {
        let bytes = fs::read(file).map_err(|error| format!("{}: {error}", file.display()))?;
        self.add(part, &String::from_utf8_lossy(&bytes));
        Ok(())
    }

    /// Adds a crate's notices, from any depth. If it has none of its own, it gets the texts that it names.
    fn add_crate(&mut self, part: &str, package: &Value) -> Result {
        let mut has_own = false;
        for file in files(package) {
            let inside = file.strip_prefix(source(package))?;
            let lower = inside.to_string_lossy().to_lowercase();
            if ["licen", "copying", "copyright", "notice"].iter().any(|word| lower.contains(word))
                && !lower.ends_with(".rs")
            {
                has_own |= inside.iter().count() == 1 || lower.starts_with("licen");
                self.add_file(part, &file)?;
            }
        }
        if has_own {
            return Ok(());
        }
        let named = package["license"].as_str().unwrap_or_default();
        let texts =
            Vec::from_iter(STANDARD.iter().filter(|(id, _)| named.split([' ', '(', ')', '/']).any(|word| word == *id)));
        if texts.is_empty() {
            return Err(format!("{part} has no licence file: add the text of {named:?} to licence_texts").into());
        }
        let authors = Vec::from_iter(package["authors"].as_array().into_iter().flatten().filter_map(Value::as_str));
        let holders = if authors.is_empty() { "its authors".into() } else { authors.join(", ") };
        texts.iter().for_each(|(_, text)| self.add(&format!("{part}, by {holders}"), text));
        Ok(())
    }
}

fn cargo(root: &Path, arguments: &str, more: &[String]) -> Result<String> {
    let output =
        Command::new(std::env::var("CARGO")?).args(arguments.split(' ')).args(more).current_dir(root).output()?;
    if !output.status.success() {
        return Err(format!("cargo {arguments}: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// `shipped` has the arguments that choose the program's packages.
pub fn gather(root: &Path, shipped: &[String]) -> Result<String> {
    let triple = std::env::var("TARGET")?;
    let metadata = cargo(root, &format!("metadata --locked --format-version 1 --filter-platform {triple}"), &[])?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let packages = metadata["packages"].as_array().ok_or("cargo listed no packages")?;
    let tree =
        cargo(root, &format!("tree --locked --edges normal,no-proc-macro --prefix none --target {triple}"), shipped)?;
    let linked: BTreeSet<Vec<&str>> = tree.lines().map(|line| line.split(' ').take(2).collect()).collect();

    let (mut whole, mut texts) = (String::from(PREFACE), Texts::default());
    for package in packages.iter().filter(|package| !package["source"].is_null()) {
        let [name, version, licence] = ["name", "version", "license"].map(|key| package[key].as_str().unwrap_or("?"));
        if linked.contains(&vec![name, &format!("v{version}")]) {
            texts.add_crate(&format!("{name} {version}"), package)?;
            writeln!(whole, "{name} {version}: {licence}")?;
        }
    }
    let files_of =
        |name: &str| packages.iter().filter(move |it| it["name"] == name).flat_map(files).collect::<Vec<_>>();
    for (part, name, folder, header) in
        [("Lua 5.4", "lua-src", "lua-5.4", "lua.h"), ("meshoptimizer", "meshopt", "vendor", "meshoptimizer.h")]
    {
        let is_it = |file: &PathBuf| file.ends_with(header) && file.to_string_lossy().contains(folder);
        let text =
            fs::read_to_string(files_of(name).into_iter().find(is_it).ok_or(format!("{name} has no {header}"))?)?;
        // Both keep their licence in the header's last comment.
        let comment = text.rfind("/*").map(|start| &text[start..]).filter(|comment| comment.contains("Copyright"));
        texts.add(part, comment.ok_or(format!("{header} no longer ends with its licence"))?);
    }
    for file in files_of("epaint_default_fonts").iter().filter(|file| file.extension().is_some_and(|end| end == "txt"))
    {
        texts.add_file("A font that egui bundles", file)?;
    }
    texts.add_file("The font Inter", &root.join("assets/fonts/OFL.txt"))?;
    texts.add_file("Mortise", &root.join("LICENSE-MIT"))?;
    texts.add("The font Material Symbols, Copyright Google LLC", APACHE);
    for (text, parts) in texts.0 {
        write!(whole, "\n{}\n{}\n\n{text}\n", "=".repeat(80), Vec::from_iter(parts).join("\n"))?;
    }
    Ok(whole)
}

fn source(package: &Value) -> &Path {
    package["manifest_path"].as_str().and_then(|manifest| Path::new(manifest).parent()).unwrap_or(Path::new(""))
}

fn files(package: &Value) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(source(package)).follow_links(true).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
}
