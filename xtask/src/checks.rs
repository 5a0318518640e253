//! What every change must pass.

use crate::cargo::{build, cargo, succeed, target};
use crate::{Result, packages};

pub fn test(arguments: &[String]) -> Result {
    packages::install(&[packages::TO_RUN, packages::TO_TEST].concat())?;
    build()?;
    // What the tests put in the trash must not end up in the developer's own.
    succeed(cargo("test --workspace --locked").args(arguments).env("XDG_DATA_HOME", target()?.join("test-data")))
}

pub fn lint() -> Result {
    packages::install(packages::TO_BUILD)?;
    succeed(&mut cargo("fmt --all --check"))?;
    succeed(&mut cargo("clippy --workspace --locked --all-targets -- -D warnings"))?;
    succeed(&mut cargo("check --workspace --locked"))?;
    succeed(cargo("doc --locked --no-deps --package mortise-sdk").env("RUSTDOCFLAGS", "-D warnings"))
}
