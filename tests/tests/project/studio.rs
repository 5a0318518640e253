//! An editor on a project of its own, with git at hand.

use mortise_files::journal::session::Session;
use mortise_tests::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub const SCENE: &str = "scenes/main.scene.ron";
pub const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

const HELPERS: &str = r#"
function f(name) return (assert(scene.find(name), name)) end
function glow(name) return f(name):get("Light").intensity end
function lamp()
  local root = scene.spawn("Lamp"):add("Light")
  scene.spawn("Bulb", scene.spawn("Pole", root)):add("Light")
  editor.create_prefab(root, "assets/lamp.prefab.ron")
  return root
end
function paint(name, material) return scene.spawn(name):add("MeshRenderer", { materials = { material } }) end
function material(name) return f(name):get("MeshRenderer").materials[1] end
function failure(...) return select(2, assert((function(ok, ...) return not ok, ... end)(pcall(...)))) end
"#;

pub struct Studio {
    pub editor: TestEditor,
    setup: Setup,
}

impl std::ops::Deref for Studio {
    type Target = TestEditor;
    fn deref(&self) -> &TestEditor {
        &self.editor
    }
}

/// The plugins that work on a project with no window.
pub fn headless() -> Setup {
    Setup::only(&[
        "transform",
        "render",
        "assets",
        "prefab",
        "lua",
        "editing",
        "hierarchy",
        "project",
        "play",
        "director",
        "obj",
        "gltf",
        "images",
    ])
}

impl Studio {
    pub fn new() -> Self {
        Self::with(headless())
    }

    pub fn with(setup: Setup) -> Self {
        let editor = setup.clone().headless();
        editor.editor.projects.create(&editor.sandbox.path("p"), false).unwrap();
        Self::open(editor, setup)
    }

    fn open(editor: TestEditor, setup: Setup) -> Self {
        editor.editor.projects.open(&editor.sandbox.path("p"), None).unwrap();
        editor.lua(HELPERS);
        Self { editor, setup }
    }

    pub fn windowed(self) -> Self {
        let editor = self.editor.with_window([1280, 1400]);
        editor.menu(&["Project tab", "assets folder"]);
        Self { editor, setup: self.setup }
    }

    /// Ends the editor, runs `between`, and starts another.
    pub fn restart(self, between: impl FnOnce(&Rc<Sandbox>)) -> Self {
        self.editor.editor.shut_down();
        let (sandbox, setup) = (self.sandbox.clone(), self.setup.clone());
        drop(self);
        between(&sandbox);
        Self::open(setup.clone().headless_in(sandbox), setup)
    }

    /// Ends the editor as a crash would, and has another take its place. The setup must be `watching`.
    pub fn come_back(self) -> Self {
        self.editor.editor.comeback.take_notes();
        self.editor.editor.journal.leave();
        let (sandbox, setup) = (self.sandbox.clone(), self.setup.clone());
        drop(self);
        let recovery = sandbox.path("home/recovery");
        let names = recovery.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let session = Session::take_over(&recovery, &Vec::from_iter(names)).unwrap();
        let editor = setup.clone().headless_in(sandbox);
        assert!(editor.editor.comeback.resume(&session).is_empty(), "{:?}", editor.problems());
        Self { editor, setup }
    }

    /// [`Studio::restart`] as a user who has never seen the project.
    pub fn hand_over(self, between: impl FnOnce(&Rc<Sandbox>)) -> Self {
        self.restart(|sandbox| {
            let _ = std::fs::remove_dir_all(sandbox.path("home/projects"));
            between(sandbox);
        })
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.sandbox.path("p").join(file)
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        self.sandbox.write(&format!("p/{file}"), contents);
    }

    #[track_caller]
    pub fn file(&self, file: &str) -> String {
        std::fs::read_to_string(self.path(file)).unwrap()
    }

    /// Renames as another program would.
    pub fn rename(&self, from: &str, to: &str) {
        std::fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        std::fs::rename(self.path(from), self.path(to)).unwrap();
    }

    /// Writes a Lua plugin outside the project, and loads it.
    pub fn lua_plugin(&self, id: &str, source: &str) -> mortise_value::Result<String> {
        self.editor.editor.plugins.load(self.sandbox.write(&format!("{id}/plugin.lua"), source).parent().unwrap())
    }

    pub fn refresh(&self) {
        self.run("assets.refresh", ());
    }

    pub fn save(&self) {
        self.lua("editor.save()");
    }

    pub fn reopen(&self, scene: &str) {
        self.editor.editor.tabs.open_instead(&self.path(scene)).unwrap();
    }

    /// Every file of the project with its contents, and every folder.
    pub fn files(&self) -> BTreeMap<String, String> {
        fn below(folder: &Path) -> Vec<PathBuf> {
            let entries =
                folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| !path.ends_with(".git"));
            entries
                .flat_map(|path| if path.is_dir() { below(&path) } else { Vec::new() }.into_iter().chain([path]))
                .collect()
        }
        let described = |path: PathBuf| {
            let contents =
                std::fs::read(&path).map_or("(a folder)".into(), |bytes| String::from_utf8_lossy(&bytes).into_owned());
            (path.strip_prefix(self.path("")).unwrap().to_str().unwrap().to_owned(), contents)
        };
        below(&self.path("")).into_iter().map(described).collect()
    }

    /// What `mortise check` lists; empty if it passes.
    #[track_caller]
    pub fn check(&self) -> String {
        let outcome = self.sandbox.mortise(["check", "p"]);
        assert_eq!(outcome.status, Some(i32::from(!outcome.stdout.is_empty())), "{outcome:?}");
        outcome.stdout
    }

    /// Git with no settings of this machine's, and with the merge driver.
    pub fn git(&self, arguments: &str) -> Outcome {
        self.git_with(
            &format!("merge.mortise.driver='{}' merge %O %A %B", target().join("mortise").display()),
            arguments,
        )
    }

    pub fn git_with(&self, setting: &str, arguments: &str) -> Outcome {
        let mut git = std::process::Command::new("git");
        git.args(["-c", "user.name=Tester", "-c", "user.email=tester@example.invalid", "-c", setting])
            .args(arguments.split(' '));
        git.env("GIT_CONFIG_GLOBAL", "/dev/null")
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("MORTISE_HOME", self.sandbox.path("home"));
        Outcome::of(git.current_dir(self.path("")))
    }

    /// Saves and commits, in a repository that is made if need be.
    pub fn commit(&self) {
        self.save();
        if !self.path(".git").exists() {
            self.git("init -q -b main").ok();
        }
        self.git("add -A").ok();
        self.git("commit -q --allow-empty -m work").ok();
    }

    /// Has git change the files, and the open editor follow.
    pub fn checkout(&self, arguments: &str) {
        self.git(&format!("checkout -q {arguments}")).ok();
        self.refresh();
        self.reopen(SCENE);
    }
}

#[track_caller]
pub fn assert_same_files(now: &BTreeMap<String, String>, expected: &BTreeMap<String, String>, when: &str) {
    for name in now.keys().chain(expected.keys()) {
        let [now, expected] = [now, expected].map(|files| files.get(name).map_or("(absent)", String::as_str));
        let only = |one: &str, other: &str| {
            one.lines().filter(|line| !other.lines().any(|own| own == *line)).collect::<Vec<_>>().join("\n")
        };
        assert!(
            now == expected,
            "{when}: {name} differs. It has\n{}\nand lacks\n{}",
            only(now, expected),
            only(expected, now)
        );
    }
}

pub fn png(rgb: [u8; 3]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(4, 4, image::Rgb(rgb)).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}
