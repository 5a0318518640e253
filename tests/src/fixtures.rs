//! Where the built libraries are, and fixture plugins built from source.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// The workspace's folder.
pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The folder of the `mortise` binary and the plugins.
pub fn target() -> PathBuf {
    std::env::current_exe().unwrap().ancestors().nth(2).unwrap().into()
}

fn library(name: &str) -> PathBuf {
    let path = target().join(format!("{DLL_PREFIX}{name}{DLL_SUFFIX}"));
    assert!(path.exists(), "{} is not built: run `cargo xtask test`", path.display());
    path
}

/// The library of a built-in plugin.
pub fn built_in(id: &str) -> PathBuf {
    library(&format!("mortise_{id}"))
}

/// The library of a plugin in `examples/`.
pub fn example(name: &str) -> PathBuf {
    library(&format!("example_{name}"))
}

/// A library that the SDK is built from. Fixtures link it with `rustc` alone, which needs no lock
/// and takes a second.
fn rlib(name: &str) -> PathBuf {
    static MESSAGES: LazyLock<Vec<serde_json::Value>> = LazyLock::new(|| {
        let mut cargo = Command::new(env!("CARGO"));
        let built = cargo
            .args(["build", "-p", "mortise-sdk", "--message-format=json"])
            .current_dir(checkout())
            .output()
            .unwrap();
        assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
        serde_json::Deserializer::from_slice(&built.stdout).into_iter().flatten().collect()
    });
    let files = MESSAGES
        .iter()
        .filter(|message| message["target"]["name"] == name)
        .filter_map(|message| message["filenames"].as_array());
    let metadata = files.flatten().filter_map(|file| file.as_str()).find(|file| file.ends_with(".rmeta"));
    Path::new(metadata.unwrap()).with_extension("rlib")
}

/// A plugin whose library stays at one path as its source changes, as an author's does.
pub struct Fixture {
    id: String,
    folder: tempfile::TempDir,
}

impl Fixture {
    /// `items` gets the prelude in front and `export_plugin!()` behind, unless it has its own.
    pub fn new(id: &str, items: &str) -> Self {
        let fixture = Self { id: id.into(), folder: tempfile::tempdir().unwrap() };
        fixture.rebuild(items);
        fixture
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path().join(format!("{DLL_PREFIX}{}{DLL_SUFFIX}", self.id))
    }

    /// Builds other source, and replaces the library as a compiler does.
    pub fn rebuild(&self, items: &str) {
        let export = if items.contains("export_plugin!") { "" } else { "export_plugin!();" };
        let source = format!("#![allow(dead_code)] use mortise_sdk::prelude::*; {items}\n{export}");
        let built =
            Self::compile(&self.id, &source).unwrap_or_else(|errors| panic!("the fixture did not build:\n{errors}"));
        let fresh = self.folder.path().join("fresh");
        std::fs::copy(built, &fresh).unwrap();
        std::fs::rename(fresh, self.path()).unwrap();
    }

    /// The library of a whole crate's source, or the compiler's errors, one to a line.
    pub fn compile(id: &str, source: &str) -> Result<PathBuf, String> {
        let hash = |value: &dyn std::fmt::Debug| {
            format!("{:x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(format!("{value:?}")))
        };
        let cache = target().join("fixtures").join(hash(&rlib("mortise_sdk").metadata().unwrap().modified().unwrap()));
        let library = cache.join(hash(&(id, source)));
        if library.exists() {
            return Ok(library);
        }
        // What was built against an earlier SDK is of no more use.
        for stale in
            target().join("fixtures").read_dir().into_iter().flatten().flatten().filter(|entry| entry.path() != cache)
        {
            let _ = std::fs::remove_dir_all(stale.path());
        }
        std::fs::create_dir_all(&cache).unwrap();
        let scratch = tempfile::tempdir_in(&cache).unwrap();
        std::fs::write(scratch.path().join("lib.rs"), source).unwrap();
        std::fs::rename(Self::rustc(scratch.path(), id, "1.2.3", "mortise_sdk")?, &library).unwrap();
        Ok(library)
    }

    /// Builds the `lib.rs` in a folder as this package, against one of the SDK's libraries.
    pub fn rustc(folder: &Path, package: &str, version: &str, dependency: &str) -> Result<PathBuf, String> {
        let (mut rustc, rlib) = (Command::new("rustc"), rlib(dependency));
        rustc.args([
            "lib.rs",
            "-o",
            "out",
            "--edition=2024",
            "--crate-type=cdylib",
            "--error-format=short",
            "-Cdebuginfo=line-tables-only",
        ]);
        rustc.args([
            "--crate-name",
            &package.replace('-', "_"),
            "--extern",
            &format!("{dependency}={}", rlib.display()),
            "-L",
        ]);
        rustc.arg(rlib.parent().unwrap()).env("CARGO_PKG_NAME", package).env("CARGO_PKG_VERSION", version);
        let built = rustc.current_dir(folder).output().unwrap();
        if built.status.success() { Ok(folder.join("out")) } else { Err(String::from_utf8_lossy(&built.stderr).into()) }
    }
}
