//! Builds and starts the editor, or its benchmarks.

use crate::cargo::{build, cargo, succeed, target};
use crate::{Result, packages};
use std::env;
use std::process::Command;

pub fn editor(arguments: &[String]) -> Result {
    packages::install(packages::TO_RUN)?;
    build()?;
    let target = target()?;
    let (mortise, demo) = (|| Command::new(target.join("debug/mortise")), target.join("demo"));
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
    let picture = target.join("editor.png");
    eprintln!("there is no display, so the editor is drawn off screen");
    succeed(mortise().arg("screenshot").arg(&demo).args(["--size", "1600x900", "-o"]).arg(&picture))?;
    println!("{}", picture.display());
    Ok(())
}

/// The baseline is built apart, so that the editor has the features of a plain release build.
pub fn bench(arguments: &[String]) -> Result {
    packages::install(&[packages::TO_BUILD, packages::TO_RUN].concat())?;
    succeed(&mut cargo("build --release --locked --package mortise-bench-baseline"))?;
    succeed(&mut cargo("build --release --locked --package mortise-editor --package mortise-bench"))?;
    succeed(Command::new(target()?.join("release/mortise-bench")).args(arguments))
}
