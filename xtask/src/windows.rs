//! Builds the editor for Windows on Debian, with MinGW. Rust's standard library is built from its source.

use crate::cargo::{cargo, printed, succeed, target};
use crate::{Result, packages};
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

pub const TRIPLE: &str = "x86_64-pc-windows-gnu";

/// Windows does not come with MinGW's C++ library. This makes a folder with a linker that finds only the static one.
fn static_linker() -> Result<PathBuf> {
    const GCC: &str = "x86_64-w64-mingw32-gcc";
    let folder = target()?.join("mingw");
    fs::create_dir_all(&folder)?;
    let library = printed(Command::new(format!("{GCC}-posix")).arg("-print-file-name=libstdc++.a"))?;
    fs::copy(library.trim(), folder.join("libstdc++.a"))?;
    // `crash-handler` calls a function that this MinGW lacks, and that only ends the process.
    let options = r#"-L"$(dirname "$0")" -Wl,--undefined=abort,--defsym=_invoke_watson=abort"#;
    fs::write(folder.join(GCC), format!("#!/bin/sh\nexec {GCC}-posix {options} \"$@\"\n"))?;
    succeed(Command::new("chmod").arg("+x").arg(folder.join(GCC))).map(|()| folder)
}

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
    cargo.args(["--target", TRIPLE]).envs([("RUSTC_BOOTSTRAP", "1"), ("CARGO_UNSTABLE_BUILD_STD", "std,panic_unwind")]);
    let path = env::var_os("PATH").unwrap_or_default();
    cargo.env("PATH", env::join_paths([static_linker()?].into_iter().chain(env::split_paths(&path)))?);
    cargo.env("__CARGO_TESTS_ONLY_SRC_ROOT", source);
    Ok(cargo)
}
