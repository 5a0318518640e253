//! `cargo xtask`: builds, runs, tests and lints Mortise, on a machine that may have only Rust.
//!
//! Every build is of the whole workspace, so that all share one set of features and nothing is
//! built twice.

mod packages;

use std::env;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: cargo xtask run [ARG...]   build, and open the editor on the demo
       cargo xtask test [ARG...]  build, and run the tests; arguments go to `cargo test`
       cargo xtask lint           rustfmt, clippy, cargo check and the SDK's rustdoc
       cargo xtask bench [--peers SCRIPT] [GROUP...]  measure a release build";

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let outcome = match arguments.split_first() {
        Some((task, rest)) if task == "run" => run(rest),
        Some((task, rest)) if task == "test" => test(rest),
        Some((task, rest)) if task == "bench" => bench(rest),
        Some((task, [])) if task == "lint" => lint(),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn succeed(command: &mut Command) -> Result {
    let program = command.get_program().to_string_lossy().into_owned();
    let status = command.status().map_err(|error| format!("{program} could not be started: {error}"))?;
    if status.success() { Ok(()) } else { Err(format!("{program} ended with {status}").into()) }
}

fn cargo(arguments: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(arguments.split(' ')).current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    cargo
}

/// Builds the editor and its plugins, and gives the folder that they are in.
fn build() -> Result<PathBuf> {
    succeed(&mut cargo("build --workspace --locked --lib --bin mortise"))?;
    Ok(env::current_exe()?.parent().ok_or("xtask is not in a target folder")?.into())
}

fn run(arguments: &[String]) -> Result {
    packages::install(packages::TO_RUN)?;
    let built = build()?;
    let (mortise, demo) = (|| Command::new(built.join("mortise")), built.with_file_name("demo"));
    if !arguments.is_empty() {
        return succeed(mortise().args(arguments));
    }
    if !demo.join("project.ron").exists() {
        succeed(mortise().args(["new", "--demo"]).arg(&demo))?;
    }
    let has_display =
        ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| env::var_os(name).is_some_and(|value| !value.is_empty()));
    if has_display || !cfg!(target_os = "linux") {
        return succeed(mortise().arg(&demo));
    }
    let picture = built.with_file_name("editor.png");
    eprintln!("there is no display, so the editor is drawn off screen");
    succeed(mortise().arg("screenshot").arg(&demo).args(["--size", "1600x900", "-o"]).arg(&picture))?;
    println!("{}", picture.display());
    Ok(())
}

fn test(arguments: &[String]) -> Result {
    packages::install(&[packages::TO_RUN, packages::TO_TEST].concat())?;
    build()?;
    succeed(cargo("test --workspace --locked").args(arguments))
}

/// The baseline is built apart, so that the editor has the features of a plain release build.
fn bench(arguments: &[String]) -> Result {
    packages::install(packages::TO_RUN)?;
    succeed(&mut cargo("build --release --locked --package mortise-bench-baseline"))?;
    succeed(&mut cargo("build --release --locked --package mortise-editor --package mortise-bench"))?;
    let debug = env::current_exe()?.parent().ok_or("xtask is not in a target folder")?.to_owned();
    succeed(Command::new(debug.with_file_name("release").join("mortise-bench")).args(arguments))
}

fn lint() -> Result {
    succeed(&mut cargo("fmt --all --check"))?;
    succeed(&mut cargo("clippy --workspace --locked --all-targets -- -D warnings"))?;
    succeed(&mut cargo("check --workspace --locked"))?;
    succeed(cargo("doc --locked --no-deps --package mortise-sdk").env("RUSTDOCFLAGS", "-D warnings"))
}
