//! Runs the real `mortise` binary, as a user with an empty home and no display would.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A scratch folder that is the working folder and holds the home.
pub struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}; run `cargo xtask test`"));
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { status: output.status.code(), stdout, stderr }
    }

    /// Its standard output, given that it succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    /// Its standard error, given that it failed with status 1 and without a panic of the host's.
    #[track_caller]
    pub fn failure(self) -> String {
        assert!(self.status == Some(1) && !self.stderr.contains("thread 'main'"), "{self:#?}");
        self.stderr
    }
}

impl Default for Sandbox {
    fn default() -> Self {
        Self(tempfile::Builder::new().prefix("mortise é ").tempdir().unwrap())
    }
}

impl Sandbox {
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The command, for a test that changes its environment or starts it in the background.
    pub fn command<T: AsRef<OsStr>>(&self, arguments: impl IntoIterator<Item = T>) -> Command {
        let mut command = Command::new(crate::target().join("mortise"));
        command.args(arguments).current_dir(self.0.path()).env("MORTISE_HOME", self.path("home"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        // Plugin crates share one target folder, so that their dependencies are built once.
        command.env("CARGO_TARGET_DIR", crate::target().join("plugin-crates"));
        command
    }

    pub fn mortise<T: AsRef<OsStr>>(&self, arguments: impl IntoIterator<Item = T>) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    /// `mortise run` on this script.
    pub fn lua(&self, script: &str) -> Outcome {
        self.write("script.lua", script);
        self.mortise(["run", "script.lua"])
    }
}
