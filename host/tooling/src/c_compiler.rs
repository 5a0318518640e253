//! Runs the C compiler on a plugin, and turns its messages into log entries.

use mortise_core::log::{ERROR, Log, WARNING};
use mortise_files::disk::{self, at, file_name};
use mortise_files::platform::real_path;
use mortise_value::{Result, bail, failure};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Whether a file is C source or a header.
pub fn is_source(file: &Path) -> bool {
    file.extension().is_some_and(|ending| ending == "c" || ending == "h")
}

/// Builds all the C files of a folder into one library, and returns that.
pub fn build(folder: &Path, is_release: bool, log: &Log) -> Result<PathBuf> {
    let folder = real_path(folder).map_err(at(folder))?;
    let (name, out) = (file_name(&folder), folder.join("target").join(if is_release { "release" } else { "debug" }));
    let (library, unfinished) = (out.join(format!("{DLL_PREFIX}{name}{DLL_SUFFIX}")), out.join("unfinished"));
    std::fs::create_dir_all(&out).map_err(at(&out))?;
    let is_compiled =
        |file: &PathBuf| file.extension().is_some_and(|it| it == "c") && !file.starts_with(folder.join("tests"));

    let compiler = std::env::var_os("CC").filter(|compiler| !compiler.is_empty()).unwrap_or("cc".into());
    let mut command = Command::new(&compiler);
    command.args(["-shared", "-fPIC", "-fvisibility=hidden", "-Wall", if is_release { "-O2" } else { "-g" }]);
    command.arg("-I").arg(folder.join("include")).arg("-o").arg(&unfinished);
    let output = command.args(disk::files_below(&folder).into_iter().filter(is_compiled)).arg("-lm").output();
    let output = output.map_err(|error| {
        failure!(
            "{} could not be started ({error}): a C plugin needs gcc or clang, which CC can name",
            compiler.display()
        )
    })?;
    let remarks = String::from_utf8_lossy(&output.stderr);
    let errors = report(&remarks, log);
    match output.status.success() {
        // The editor may be watching the library, and must never see half of it.
        true => std::fs::rename(&unfinished, &library).map_err(at(&library)).map(|()| library),
        false if errors > 0 => bail!("{name} did not build: fix the errors above"),
        false => bail!("{name} did not build:\n{remarks}"),
    }
}

/// Logs each message that has a place, with the lines that explain it. Returns how many are errors.
fn report(remarks: &str, log: &Log) -> usize {
    let mut messages: Vec<(u32, String)> = Vec::new();
    for line in remarks.lines() {
        let level = [(": error: ", ERROR), (": fatal error: ", ERROR), (": warning: ", WARNING)].into_iter();
        match level.filter(|(mark, _)| line.contains(mark)).find(|_| line.contains(".c:") || line.contains(".h:")) {
            Some((mark, level)) => messages.push((level, line.replacen(mark, ": ", 1))),
            None if line.starts_with(' ') => messages.last_mut().into_iter().for_each(|it| it.1.extend(["\n", line])),
            None => {}
        }
    }
    messages.iter().for_each(|(level, text)| log.write(*level, "build", text));
    messages.iter().filter(|(level, _)| *level == ERROR).count()
}
