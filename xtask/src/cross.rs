//! Type-checks the editor, the SDK and the built-in and example plugins for Windows and macOS. Nothing is linked.

use crate::Result;
use crate::cargo::{cargo, checkout, host, succeed, target};
use std::process::Command;

const TARGETS: [&str; 2] = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];
/// A standard library fits only its own compiler, and conda-forge has this version of all three.
const RUST: &str = "1.96.0";
const NOT_SHIPPED: [&str; 5] = ["xtask", "mortise-fuzz", "mortise-tests", "mortise-bench", "mortise-bench-baseline"];

pub fn check() -> Result {
    let folder = target()?.join("cross");
    let toolchain = folder.join("rust");
    if !TARGETS.iter().all(|triple| toolchain.join("lib/rustlib").join(triple).exists()) {
        let host = host()?;
        let libraries = TARGETS.into_iter().chain([host.as_str()]).map(|triple| format!("rust-std-{triple}={RUST}"));
        let mut micromamba = Command::new("micromamba");
        micromamba.args("create --yes --quiet --no-deps --channel conda-forge --prefix".split(' ')).arg(&toolchain);
        succeed(micromamba.arg(format!("rust={RUST}")).args(libraries))?;
    }
    let mut check = cargo("check --workspace --locked --keep-going --config profile.dev.package.'*'.opt-level=0");
    check.args(NOT_SHIPPED.map(|package| format!("--exclude={package}")));
    check.env("RUSTC", toolchain.join("bin/rustc")).env("CARGO_TARGET_DIR", &folder);
    for triple in TARGETS {
        check.args(["--target", triple]);
        // Lua and meshoptimizer are C and C++, which need each system's own headers, so they are not built.
        let variable = |tool: &str| format!("{tool}_{}", triple.replace('-', "_"));
        check.env(variable("CC"), "true").env(variable("CXX"), "true");
        check.env(variable("AR"), checkout().join("xtask/empty-archive.sh"));
    }
    succeed(&mut check)
}
