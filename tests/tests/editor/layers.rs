//! No import goes up a layer. Cargo holds the order of the crates, and this holds the order of the modules in them.

use mortise_tests::checkout;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

fn sources(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

/// A file's text without its comments.
fn code(file: &Path) -> String {
    let text = std::fs::read_to_string(file).unwrap();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

/// The first word of each path that follows `prefix`. For `prefix{a, b::{c, d}}` those are `a` and `b`.
fn named_after(code: &str, prefix: &str) -> BTreeSet<String> {
    let first_word = |text: &str| text.trim().chars().take_while(|it| it.is_alphanumeric() || *it == '_').collect();
    let mut names = BTreeSet::new();
    for rest in code.split(prefix).skip(1) {
        names.insert(first_word(rest));
        let mut depth = 0;
        for (index, letter) in rest.char_indices().filter(|_| rest.starts_with('{')) {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            match (depth, letter) {
                (0, _) => break,
                (1, '{' | ',') => _ = names.insert(first_word(&rest[index + 1..])),
                _ => {}
            }
        }
    }
    names
}

/// The first comment of `head` lists the modules beside it, lowest first. Each may use only those before it. `prefixes`
/// are the ways in which code spells the path to them.
#[track_caller]
fn check_order(head: &str, prefixes: &[&str]) {
    let head = checkout().join(head);
    let (folder, text) = (head.parent().unwrap(), std::fs::read_to_string(&head).unwrap());
    let list: String = text.lines().filter(|line| line.starts_with("//! - ")).collect();
    let mut ranks = BTreeMap::new();
    let modules = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| *path != head);
    let modules = Vec::from_iter(modules.map(|path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), path)));
    for (name, _) in &modules {
        let rank = list.find(&format!("`{name}`")).or(list.find(&format!("`mod@{name}`")));
        let rank = rank.unwrap_or_else(|| panic!("{} does not list `{name}`", head.display()));
        let exported = named_after(&code(&head), &format!("use {name}::"));
        ranks.extend(exported.into_iter().chain([name.clone()]).map(|item| (item, rank)));
    }
    ranks.remove("");
    let mut upward = Vec::new();
    for (name, path) in &modules {
        for file in sources(path) {
            let is_child = file == *path || file == path.join("mod.rs");
            let code = code(&file).split("#[cfg(test)]").next().unwrap().to_owned();
            let prefixes = prefixes.iter().copied().chain([if is_child { "super::" } else { "super::super::" }]);
            let used = prefixes.flat_map(|prefix| named_after(&code, prefix));
            let higher = used.filter(|used| ranks.get(used) > ranks.get(name));
            upward.extend(higher.map(|used| format!("{} uses {used}", file.display())));
        }
    }
    assert_eq!(upward, [""; 0]);
}

#[test]
fn the_hosts_modules_are_in_the_order_that_their_crates_state() {
    for layer in ["files", "core", "window"] {
        check_order(&format!("host/{layer}/src/lib.rs"), &["crate::"]);
    }
}

#[test]
fn the_sdks_modules_are_in_the_order_that_their_storeys_state() {
    check_order("sdk/src/framework/mod.rs", &["crate::framework::"]);
    check_order("sdk/src/domains/mod.rs", &["crate::domains::", "mortise_sdk::"]);
}

#[test]
fn the_framework_uses_no_domain_and_the_domains_use_only_public_paths() {
    for file in sources(&checkout().join("sdk/src/framework")) {
        let used = [named_after(&code(&file), "crate::"), named_after(&code(&file), "mortise_sdk::")];
        let domains = ["domains", "assets", "panels", "play", "spatial", "prelude", "Asset", "Assets"];
        assert!(!used.iter().flatten().any(|name| domains.contains(&name.as_str())), "{}", file.display());
    }
    for file in sources(&checkout().join("sdk/src/domains")) {
        assert!(!code(&file).contains("framework::"), "{}", file.display());
    }
}

fn dependencies(package: &str) -> BTreeSet<String> {
    let mut tree = Command::new(env!("CARGO"));
    tree.args(["tree", "--edges=normal,build,dev", "--prefix=none", "--package", package]).current_dir(checkout());
    let tree = tree.output().unwrap();
    assert!(tree.status.success(), "{}", String::from_utf8_lossy(&tree.stderr));
    String::from_utf8(tree.stdout).unwrap().lines().filter_map(|line| Some(line.split(' ').next()?.into())).collect()
}

#[test]
fn no_crate_depends_on_what_it_must_not_know() {
    for (package, forbidden) in [
        ("mortise-core", &["egui", "wgpu", "winit", "mortise-tooling", "mortise-window"][..]),
        ("mortise-tooling", &["egui", "wgpu"]),
        ("mortise-window", &["mortise-tooling"]),
        ("mortise-editor", &["mortise-sdk"]),
    ] {
        let found = dependencies(package);
        assert!(found.contains("mortise-document"));
        assert_eq!(Vec::from_iter(forbidden.iter().filter(|name| found.contains(**name))), [&""; 0], "{package}");
    }
}
