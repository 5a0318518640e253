//! Runs cargo and other programs, and knows where the checkout and its builds are.

use crate::Result;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the checkout")
}

/// The folder that holds `debug` and `release`.
pub fn target() -> Result<PathBuf> {
    Ok(std::env::current_exe()?.ancestors().nth(2).ok_or("xtask is not in a target folder")?.into())
}

/// This computer's target triple.
pub fn host() -> Result<String> {
    Ok(printed(Command::new("rustc").args(["--print", "host-tuple"]))?.trim().into())
}

pub fn cargo(arguments: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(arguments.split(' ')).current_dir(checkout());
    cargo
}

pub fn succeed(command: &mut Command) -> Result {
    printed(command.stdin(Stdio::inherit()).stdout(Stdio::inherit())).map(drop)
}

/// The standard output of a command that must succeed.
pub fn printed(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.map_err(|error| format!("{program} could not be started: {error}"))?;
    if !output.status.success() {
        return Err(format!("{program} ended with {}", output.status).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// Builds the editor and its plugins. It takes the whole workspace, as the tests do, so that they share one set of
/// features and nothing is built twice.
pub fn build() -> Result {
    crate::packages::install(crate::packages::TO_BUILD)?;
    succeed(&mut cargo("build --workspace --locked --lib --bin mortise"))
}
