//! Runs cargo on a plugin crate, and turns its messages into log entries.

use crate::sdk_copy;
use cargo_metadata::diagnostic::{DiagnosticLevel, DiagnosticSpan};
use cargo_metadata::{CompilerMessage, Message};
use mortise_core::log::{ERROR, Log, WARNING};
use mortise_files::disk::{at, file_name};
use mortise_files::platform::real_path;
use mortise_value::records::LogEntry;
use mortise_value::{Result, bail, failure};
use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Shows a build's progress on a terminal.
pub fn print_progress(step: &str) {
    if std::io::stderr().is_terminal() {
        eprintln!("{step}");
    }
}

/// Builds a crate, and returns its library. The files that the build is known to have read are added to `inputs`.
pub fn build(
    folder: &Path,
    is_release: bool,
    log: &Log,
    progress: &mut (dyn FnMut(&str) + Send),
    inputs: &mut BTreeSet<PathBuf>,
) -> Result<PathBuf> {
    let options = is_release.then_some("--release");
    let manifest = folder.join("Cargo.toml");
    let manifest = real_path(&manifest).map_err(at(&manifest))?;
    let start = |program: &Path| {
        let mut cargo = Command::new(program);
        cargo.args(["build", "--lib", "--message-format=json", "--color=never"]).args(options).current_dir(folder);
        cargo.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()
    };
    let child = start(Path::new("cargo")).or_else(|error| start(&installed_by_rustup().ok_or(error)?));
    let mut child = child.map_err(|error| {
        failure!("cargo could not be started ({error}): building a plugin needs Rust, from rustup.rs")
    })?;
    let (messages, remarks) = (child.stdout.take().expect("piped"), child.stderr.take().expect("piped"));

    let (mut library, mut errors) = (None, 0);
    let remarks = std::thread::scope(|scope| {
        let remarks = scope.spawn(|| {
            let is_step = |line: &String| {
                ["Compiling", "Downloading", "Updating", "Blocking"]
                    .iter()
                    .any(|verb| line.trim_start().starts_with(verb))
            };
            let mut others = Vec::new();
            for line in lines(remarks) {
                if is_step(&line) {
                    progress(line.trim().split(" (").next().unwrap_or_default())
                } else {
                    others.push(line)
                }
            }
            others.join("\n")
        });
        // A procedural macro may print among the messages.
        for message in lines(messages).filter_map(|line| serde_json::from_str(&line).ok()) {
            match message {
                Message::CompilerMessage(message) => {
                    let entry = log_entry(message, &manifest);
                    errors += usize::from(entry.as_ref().is_some_and(|entry| entry.level == ERROR));
                    // A failed build lists no inputs, but saving the file with the mistake must start the next.
                    inputs.extend(
                        entry.iter().filter(|entry| entry.level == ERROR).map(|entry| PathBuf::from(&entry.file)),
                    );
                    entry.into_iter().for_each(|entry| log.push(entry));
                }
                Message::CompilerArtifact(artifact)
                    if artifact.target.is_cdylib() && same_file(artifact.manifest_path.as_ref(), &manifest) =>
                {
                    let mut files = artifact.filenames.into_iter();
                    library =
                        files.find(|file| file.extension() == Some(std::env::consts::DLL_EXTENSION)).map(PathBuf::from);
                }
                Message::CompilerArtifact(artifact) if artifact.package_id.repr.starts_with("path+") => {
                    inputs.insert(artifact.manifest_path.into());
                }
                _ => {}
            }
        }
        remarks.join().unwrap_or_default()
    });

    inputs.extend(library.iter().flat_map(|library: &PathBuf| listed_inputs(&library.with_extension("d"))));
    inputs.retain(|file| file.is_file() && !sdk_copy::holds(file));
    let name = manifest.parent().map(file_name).unwrap_or_default();
    match (child.wait()?.success(), library) {
        (true, Some(library)) => Ok(library),
        (true, None) => {
            bail!("{} builds no plugin: it needs crate-type = [\"cdylib\"] under [lib]", manifest.display())
        }
        (false, _) if errors > 0 => bail!("{name} did not build: fix the errors above"),
        (false, _) => bail!("{name} did not build:\n{remarks}"),
    }
}

/// The files in cargo's list of what a library was built from. It is a rule for `make`, such as `library: a b\ c`.
fn listed_inputs(list: &Path) -> Vec<PathBuf> {
    let rule = std::fs::read_to_string(list).unwrap_or_default().replace("\\ ", "\0");
    let files = rule.lines().next().and_then(|rule| rule.split_once(": ")).map_or("", |(_, files)| files);
    // What the build itself has written would start build after build.
    let is_built = |file: &PathBuf| list.ancestors().nth(2).is_some_and(|target| file.starts_with(target));
    let files = files.split(' ').filter_map(|file| real_path(Path::new(&file.replace('\0', " "))).ok());
    files.filter(|file| !is_built(file)).collect()
}

/// A desktop's launcher does not have the shell's `PATH`.
fn installed_by_rustup() -> Option<PathBuf> {
    let home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
    Some(home.or_else(|| Some(std::env::home_dir()?.join(".cargo")))?.join("bin").join("cargo"))
}

/// Every line, also after one that is not UTF-8.
fn lines(pipe: impl Read) -> impl Iterator<Item = String> {
    let lines = BufReader::new(pipe).split(b'\n').map_while(Result::ok);
    lines.map(|line| String::from_utf8_lossy(&line).trim_end().to_owned())
}

fn same_file(a: &Path, canonical: &Path) -> bool {
    real_path(a).is_ok_and(|a| a == canonical)
}

/// An error or a warning of the compiler, with its file and line.
fn log_entry(CompilerMessage { message, .. }: CompilerMessage, manifest: &Path) -> Option<LogEntry> {
    let level = match message.level {
        DiagnosticLevel::Error | DiagnosticLevel::Ice => ERROR,
        DiagnosticLevel::Warning => WARNING,
        _ => return None,
    };
    // The compiler's paths start at the workspace, which is this crate's folder or one above it.
    let file_of = |span: &DiagnosticSpan| {
        manifest.ancestors().map(|folder| folder.join(&span.file_name)).find(|path| path.is_file())
    };
    // A mistake in the use of another crate's macro is reported inside that macro, with the calls that led there.
    let primary = message.spans.iter().find(|span| span.is_primary);
    let mut calls = std::iter::successors(primary, |span| Some(&span.expansion.as_ref()?.span));
    let is_own = |file: PathBuf| file.starts_with(manifest.with_file_name("src"));
    let span = calls.find(|span| file_of(span).is_some_and(is_own)).or(primary);
    let place =
        span.map(|span| format!("{}:{}:{}: ", span.file_name, span.line_start, span.column_start)).unwrap_or_default();
    let detail =
        message.rendered.as_deref().and_then(|rendered| rendered.split_once('\n')).map_or("", |(_, detail)| detail);
    Some(LogEntry {
        level,
        category: "build".into(),
        text: format!("{place}{}\n{detail}", message.message).trim_end().into(),
        file: span.and_then(file_of).unwrap_or_default().to_string_lossy().into_owned(),
        line: span.map_or(0, |span| span.line_start as u32),
        ..LogEntry::default()
    })
}
