//! Finds the files that a script, or a plugin's source, may name by text.
//!
//! Any text between quotes that is a file's path counts. Code may also put a path together, so when in doubt a file counts:
//! a game with a spare file still works, and one with a missing file does not.

use crate::files::formats::{self, PREFAB_SUFFIX, SCENE_SUFFIX};
use crate::files::paths::join;
use crate::library::Library;
use mortise_sdk::prelude::*;
use std::collections::BTreeSet;
use std::path::Path;

const CODE_ENDINGS: [&str; 4] = ["lua", "rs", "c", "h"];

fn has_ending(file: &Path, endings: &[&str]) -> bool {
    file.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

fn is_asset(path: &str) -> bool {
    formats::kind(path).is_some() || [SCENE_SUFFIX, PREFAB_SUFFIX].iter().any(|ending| path.ends_with(ending))
}

fn read(file: &Path) -> Result<String> {
    let bytes = std::fs::read(file).map_err(|error| failure!("{}: {error}", file.display()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The lines of a file without their comments, each with its number. `mark` begins a comment.
fn lines<'a>(text: &'a str, mark: &'a str) -> impl Iterator<Item = (&'a str, usize)> {
    let code = move |line: &'a str| {
        let is_outside_quotes =
            |at: &usize| ['"', '\''].iter().all(|quote| line[..*at].matches(*quote).count() % 2 == 0);
        &line[..line.match_indices(mark).map(|(at, _)| at).find(is_outside_quotes).unwrap_or(line.len())]
    };
    text.lines().map(code).zip(1..)
}

/// The texts that may be between quotes in a line. An apostrophe is as likely to be part of a name as to end it, and the
/// quotes may be on other lines.
fn quoted(line: &str) -> impl Iterator<Item = String> {
    let marks: [&[char]; 3] = [&['"'], &['\''], &['[', ']']];
    let pieces = marks.into_iter().flat_map(|marks| line.split(marks)).map(str::trim);
    let pieces = pieces.filter(|piece| (1..1024).contains(&piece.len()));
    pieces.map(|piece| piece.replace("\\\\", "/").trim_start_matches("./").to_owned())
}

/// What comes before the first placeholder of a format, such as `%d` or `{}`.
fn start_of(text: &str) -> &str {
    text.split(['%', '{', '#']).next().unwrap_or(text)
}

/// What comes after the last placeholder of a format, if that has a file's ending.
fn end_of(text: &str) -> Option<&str> {
    let end = match text.rsplit_once(['%', '}']) {
        Some((_, rest)) => &rest[rest.find('.')?..],
        None => text,
    };
    end.rsplit_once('.').filter(|(_, ending)| ending.starts_with(char::is_alphabetic)).map(|_| end)
}

impl Library {
    pub(super) fn files_starting_with<'a>(&'a self, start: &'a str) -> impl Iterator<Item = String> {
        let onward = self.listing.files.range(start.to_owned()..).map(|(file, _)| file);
        onward.take_while(move |file| file.starts_with(start)).cloned()
    }

    /// The files whose path is this text or starts with it, and the Lua modules that it may name from a folder.
    fn named_by_start(&self, text: &str, folder: &str) -> Vec<String> {
        let (mut named, start) = (vec![self.resolve(&AssetRef::new(text)).0], start_of(text));
        named.extend(self.files_starting_with(start).take_while(|_| start.contains('/')));
        let moved = self.index.moves().filter(|(was, _)| was.starts_with(start));
        named.extend(start.contains('/').then_some(moved).into_iter().flatten().map(|(_, file)| file.to_owned()));
        let module = start.strip_suffix(".lua").unwrap_or(start).replace('.', "/");
        for path in [folder, "scripts", ""].map(|folder| join(folder, &module)).iter().filter(|_| !module.is_empty()) {
            named.push(self.resolve(&AssetRef::new(format!("{path}.lua"))).0);
            let below = self.files_starting_with(path).take_while(|_| module.contains('/'));
            named.extend(below.filter(|file| file.ends_with(".lua")));
        }
        named.retain(|file| self.listing.files.contains_key(file));
        named
    }

    /// The files that a line of code may name. An end of a path, such as `".wav"`, counts for every file that ends so,
    /// unless the same line also has the start of such a path.
    fn named_in_line(&self, line: &str, folder: &str) -> Vec<String> {
        let (whole, partial): (Vec<_>, Vec<_>) = quoted(line).partition(|text| self.listing.files.contains_key(text));
        let mut named = Vec::from_iter(partial.iter().flat_map(|text| self.named_by_start(text, folder)));
        let ends = partial.iter().filter_map(|text| end_of(text));
        for end in Vec::from_iter(ends.filter(|end| !named.iter().any(|file| file.ends_with(end)))) {
            named.extend(self.listing.files.keys().filter(|file| file.ends_with(end)).cloned());
        }
        [named, whole].concat()
    }

    /// The files that code may name. A folder's name may be an ordinary word, so it counts only in code that joins paths,
    /// and only for assets.
    fn named_in_code(&self, code: &[&str], folder: &str) -> BTreeSet<String> {
        let mut named = BTreeSet::from_iter(code.iter().flat_map(|line| self.named_in_line(line, folder)));
        let texts = BTreeSet::from_iter(code.iter().flat_map(|line| quoted(line)));
        if texts.iter().any(|text| ["/", "%s/", "{}/"].iter().any(|joint| text.starts_with(joint))) {
            for start in texts.intersection(&self.listing.folders).map(|folder| format!("{folder}/")) {
                named.extend(self.files_starting_with(&start).filter(|file| is_asset(file)));
            }
        }
        named
    }

    /// The files that a file's text may name. `folder` is where it lies in the project.
    pub(super) fn named_in(&self, file: &Path, folder: &str) -> Result<BTreeSet<String>> {
        let mark = if has_ending(file, &["lua"]) { "--" } else { "//" };
        Ok(if has_ending(file, &CODE_ENDINGS) {
            self.named_in_code(&Vec::from_iter(lines(&read(file)?, mark).map(|(line, _)| line)), folder)
        } else if has_ending(file, &["ron"]) {
            let texts: BTreeSet<String> = lines(&read(file)?, mark).flat_map(|(line, _)| quoted(line)).collect();
            texts.iter().flat_map(|text| self.named_by_start(text, folder)).collect()
        } else {
            BTreeSet::new()
        })
    }

    /// Warns of each whole path in a script that leads to no file. That is no error, since the line may never run.
    pub(super) fn warn_of_missing_files(&self, script: &str) -> Result<()> {
        let source = self.locate(script);
        let text = if has_ending(&source, &["lua"]) && source.is_file() { read(&source)? } else { String::new() };
        let is_whole_path = |path: &String| {
            let top = path.split_once('/').map(|(top, _)| top);
            is_asset(path) && start_of(path) == path && top.is_some_and(|top| self.listing.folders.contains(top))
        };
        for (line, number) in lines(&text, "--") {
            for path in BTreeSet::from_iter(quoted(line).filter(is_whole_path)) {
                if !self.locate(&self.resolve(&AssetRef::new(&path)).0).is_file() {
                    log::warn!("{script}:{number}: this names {path}, but the project has no such file");
                }
            }
        }
        Ok(())
    }
}
