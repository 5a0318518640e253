//! Builds the editor for Windows on Debian, with MinGW. Rust's standard library is built from its source.

use crate::cargo::{cargo, printed, succeed, target};
use crate::{Result, packages};
use std::process::Command;

pub const TRIPLE: &str = "x86_64-pc-windows-gnu";

/// Cargo with these arguments, set up to build for Windows. The editor's build script passes the settings on.
pub fn cargo_for_windows(arguments: &str) -> Result<Command> {
    packages::install(&["g++-mingw-w64-x86-64-posix", "zip"])?;
    let version = printed(Command::new("rustc").arg("--version"))?;
    let version = version.split(' ').nth(1).ok_or("rustc gave no version")?;
    let prefix = target()?.join(format!("rust-src-{version}"));
    let source = prefix.join("lib/rustlib/src/rust/library");
    if !source.exists() {
        let mut micromamba = Command::new("micromamba");
        micromamba.args("create --yes --quiet --no-deps --channel conda-forge --prefix".split(' ')).arg(&prefix);
        succeed(micromamba.arg(format!("rust-src={version}")))?;
    }
    let mut cargo = cargo(arguments);
    cargo.args(["--target", TRIPLE]).envs([
        ("RUSTC_BOOTSTRAP", "1"),
        ("CARGO_UNSTABLE_BUILD_STD", "std,panic_unwind"),
        // Windows does not come with MinGW's C++ library.
        ("CXXSTDLIB_x86_64_pc_windows_gnu", "static:-bundle=stdc++"),
    ]);
    cargo.env("__CARGO_TESTS_ONLY_SRC_ROOT", source);
    Ok(cargo)
}
