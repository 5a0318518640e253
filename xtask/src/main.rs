//! `cargo xtask`: builds, runs, tests and ships Mortise, on a machine that may have only Rust.

mod cargo;
mod checks;
mod cross;
mod dist;
mod fuzz;
mod header;
mod packages;
mod run;
mod test_runner;
mod windows;

use std::path::Path;
use std::process::ExitCode;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "\
usage: cargo xtask run [ARG...]   build, and open the editor on the demo; or run `mortise ARG...`
       cargo xtask test [WORD...]  build, and run the tests whose names contain a word, or all tests
       cargo xtask bevy [ARG...]  the same for the tests of mortise-bevy alone
       cargo xtask lint           rustfmt, clippy, cargo check and the SDK's rustdoc
       cargo xtask bench [GROUP...]  measure a release build
       cargo xtask fuzz READER SECONDS  fuzz scene, journal, package, value, or an importer such as obj
       cargo xtask header         write mortise.h again, after a change to plugin-api
       cargo xtask cross          type-check for Windows and macOS; needs micromamba
       cargo xtask dist [BINARY]  make the archive of a release build, or of this one
       cargo xtask dist --windows  make the archive for Windows; needs Debian and micromamba";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match arguments.split_first().map(|(task, rest)| (task.as_str(), rest)) {
        Some(("run", rest)) => run::editor(rest),
        Some(("bench", rest)) => run::bench(rest),
        Some(("test", rest)) => checks::test(rest),
        Some(("bevy", rest)) => checks::test_bevy(rest),
        Some(("lint", [])) => checks::lint(),
        Some(("fuzz", [reader, seconds])) => fuzz::run(reader, seconds),
        Some(("header", [])) => header::write(),
        Some(("cross", [])) => cross::check(),
        Some(("dist", [only])) if only == "--windows" => dist::make_for_windows(),
        Some(("dist", rest @ ([] | [_]))) => dist::make(rest.first().map(Path::new)),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
