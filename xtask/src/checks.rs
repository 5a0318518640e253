//! What every change must pass.

use crate::cargo::{build, cargo, checkout, succeed, target};
use crate::{Result, packages, test_runner};
use std::process::Command;

/// If any argument is an option, they all go to `cargo test`.
pub fn test(arguments: &[String]) -> Result {
    packages::install(&[packages::TO_RUN, packages::TO_TEST].concat())?;
    build()?;
    // What the tests put in the trash must not end up in the developer's own.
    let data = ("XDG_DATA_HOME", &*target()?.join("test-data"));
    match arguments {
        _ if arguments.iter().any(|argument| argument.starts_with('-')) => {
            succeed(cargo("test --workspace --locked").args(arguments).envs([data]))
        }
        [_, ..] => test_runner::run(arguments, data),
        [] => {
            test_runner::run(&[], data)?;
            succeed(&mut cargo("test --workspace --locked --doc"))?;
            test_bevy(&[])
        }
    }
}

/// Cargo in the workspace of `mortise-bevy`.
fn for_bevy(arguments: &str) -> Result<Command> {
    let mut cargo = cargo(arguments);
    cargo.current_dir(checkout().join("sdk/bevy")).env("CARGO_TARGET_DIR", target()?.join("bevy"));
    Ok(cargo)
}

pub fn test_bevy(arguments: &[String]) -> Result {
    build()?;
    succeed(for_bevy("test --locked")?.args(arguments).env("MORTISE", target()?.join("debug/mortise")))
}

pub fn lint() -> Result {
    packages::install(packages::TO_BUILD)?;
    for check in ["fmt --all --check", "clippy --workspace --locked --all-targets -- -D warnings"] {
        succeed(&mut cargo(check))?;
        succeed(&mut for_bevy(check)?)?;
    }
    succeed(&mut cargo("check --workspace --locked"))?;
    succeed(cargo("doc --locked --no-deps --package mortise-sdk").env("RUSTDOCFLAGS", "-D warnings"))
}
