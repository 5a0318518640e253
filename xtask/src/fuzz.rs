//! Fuzzes one reader with libFuzzer, which steers by the code that each input reaches. It needs no nightly compiler.

use crate::Result;
use crate::cargo::{build, cargo, host, succeed, target};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::process::Command;

/// The flags make the code report its coverage, and let a plugin's library find libFuzzer in the program.
const FLAGS: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares -Cdebug-assertions -Coverflow-checks -Copt-level=1 -Cdebuginfo=0 \
    -Clink-arg=-rdynamic";

/// The plugin that has a reader, unless that is the host's own.
fn plugin_of(reader: &str) -> Result<Option<&str>> {
    Ok(match reader {
        "scene" | "journal" | "package" | "value" => None,
        "obj" | "hazel" => Some(reader),
        "gltf" | "glb" => Some("gltf"),
        "png" | "jpg" | "gif" | "bmp" | "tga" | "webp" | "hdr" | "ttf" => Some("images"),
        _ => {
            return Err(
                format!("there is no reader {reader:?}: try scene, journal, package, value, obj or gltf").into()
            );
        }
    })
}

/// An input that fails is written to `target/fuzz`, and the corpus is kept there for the next run.
pub fn run(reader: &str, seconds: &str) -> Result {
    let (plugin, folder, host) = (plugin_of(reader)?, target()?.join("fuzz"), host()?);
    build()?;
    let mut compile = cargo("build --locked --package mortise-fuzz --features mortise-fuzz/engine --target");
    compile.arg(&host).args(plugin.map(|id| format!("--package=mortise-{id}")));
    succeed(compile.env("RUSTFLAGS", FLAGS).env("CARGO_TARGET_DIR", &folder))?;
    let (built, corpus) = (folder.join(host).join("debug"), folder.join("corpus").join(reader));
    std::fs::create_dir_all(&corpus)?;
    let mut fuzzer = Command::new(built.join("mortise-fuzz"));
    fuzzer.arg(&corpus).args([
        &format!("-max_total_time={seconds}"),
        "-timeout=10",
        "-max_len=16000",
        "-print_final_stats=1",
    ]);
    fuzzer.env("FUZZ_READER", reader).env("FUZZ_CORPUS", corpus).env("FUZZ_BUILT_INS", target()?.join("debug"));
    fuzzer.envs(plugin.map(|id| ("FUZZ_IMPORTER", built.join(format!("{DLL_PREFIX}mortise_{id}{DLL_SUFFIX}")))));
    succeed(fuzzer.current_dir(folder))
}
