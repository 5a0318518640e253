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

/// The library of a plugin in `plugins/examples`.
pub fn example(name: &str) -> PathBuf {
    library(&format!("example_{name}"))
}

/// The built SDK. Fixtures link it with `rustc` alone, which needs no lock and takes a second.
static SDK: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    let built =
        cargo.args(["build", "-p", "mortise-sdk", "--message-format=json"]).current_dir(checkout()).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<serde_json::Value>();
    let sdk = messages
        .flatten()
        .filter(|message| message["target"]["name"] == "mortise_sdk" && message["filenames"].is_array())
        .last()
        .unwrap();
    let metadata = sdk["filenames"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|file| file.as_str())
        .find(|file| file.ends_with(".rmeta"));
    Path::new(metadata.unwrap()).with_extension("rlib")
});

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
        let cache = target().join("fixtures").join(hash(&SDK.metadata().unwrap().modified().unwrap()));
        let library = cache.join(hash(&(id, source)));
        if library.exists() {
            return Ok(library);
        }
        std::fs::create_dir_all(&cache).unwrap();
        let scratch = tempfile::tempdir_in(&cache).unwrap();
        std::fs::write(scratch.path().join("lib.rs"), source).unwrap();
        let mut rustc = Command::new("rustc");
        rustc.args([
            "lib.rs",
            "-o",
            "out",
            "--edition=2024",
            "--crate-type=cdylib",
            "--crate-name",
            id,
            "--error-format=short",
        ]);
        rustc
            .args(["-Cdebuginfo=line-tables-only", "--extern", &format!("mortise_sdk={}", SDK.display()), "-L"])
            .arg(SDK.parent().unwrap());
        let built = rustc
            .env("CARGO_PKG_NAME", id)
            .env("CARGO_PKG_VERSION", "1.2.3")
            .current_dir(scratch.path())
            .output()
            .unwrap();
        if !built.status.success() {
            return Err(String::from_utf8_lossy(&built.stderr).into());
        }
        std::fs::rename(scratch.path().join("out"), &library).unwrap();
        Ok(library)
    }
}
