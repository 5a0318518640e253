//! A project as a colleague gets it from git, and as it changes under a running editor.

use mortise_tests::*;
use std::fs;
use std::process::Command;

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

fn git(sandbox: &Sandbox, line: &str) -> String {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=A", "-c", "user.email=a@example.com"]).args(line.split(' '));
    Outcome::of(git.env("GIT_CONFIG_GLOBAL", sandbox.path("none")).current_dir(sandbox.path(""))).ok()
}

fn clone(sandbox: &Sandbox) {
    for line in ["-C game init", "-C game add .", "-C game commit -m all", "clone -c core.autocrlf=true game clone"] {
        git(sandbox, line);
    }
}

#[test]
fn a_clone_works_without_the_empty_folders_that_git_drops() {
    let sandbox = Sandbox::default();
    sandbox.mortise(["new", "game"]).ok();
    clone(&sandbox);
    assert!(!sandbox.path("clone/plugins").exists() && !sandbox.path("clone/assets").exists());
    sandbox.mortise(["check", "clone"]).ok();
    sandbox.write("tri.obj", TRIANGLE);
    sandbox.write("clone/a.lua", "editor.run('assets.create', 'assets', 'red.material.ron') editor.import('tri.obj')");
    sandbox.mortise(["run", "clone/a.lua"]).ok();
    assert!(sandbox.path("clone/assets/red.material.ron").exists());
    sandbox.mortise(["plugin", "new", "clone/plugins/loot"]).ok();
    assert!(sandbox.read("clone/plugins/loot/Cargo.toml").contains("\"../.mortise-sdk/sdk\""));
}

#[test]
fn a_clone_has_the_sdk_and_every_asset_and_its_sdk_can_be_updated() {
    let sandbox = Sandbox::default();
    sandbox.mortise(["new", "game"]).ok();
    sandbox.mortise(["plugin", "new", "game/plugins/loot"]).ok();
    sandbox.write("game/assets/target/board.obj", TRIANGLE);
    let sdk = |project: &str, file: &str| format!("{project}/plugins/.mortise-sdk/sdk/src/{file}");
    let current = sandbox.read(&sdk("game", "lib.rs"));
    sandbox.write(&sdk("game", "lib.rs"), "older");
    sandbox.write(&sdk("game", "gone.rs"), "older");
    clone(&sandbox);
    assert!(
        sandbox.path("clone/assets/target/board.obj").exists() && sandbox.read(&sdk("clone", "gone.rs")) == "older"
    );

    for (project, named) in [("game", "game/plugins/loot"), ("clone", "clone")] {
        sandbox.mortise(["plugin", "update-sdk", named]).ok();
        assert!(sandbox.read(&sdk(project, "lib.rs")) == current && !sandbox.path(sdk(project, "gone.rs")).exists());
    }
    assert_eq!(git(&sandbox, "-C game status --short").lines().count(), 2);
    assert!(sandbox.mortise(["plugin", "update-sdk", "game/scenes"]).failure().contains("uses no .mortise-sdk"));
}

#[test]
fn a_library_is_still_followed_after_its_folder_was_removed() {
    let panel = |text: &str| format!("#[panel(\"P\")] fn p(ui: &mut Ui) {{ ui.label({text:?}); }}");
    let (fixture, sandbox) = (Fixture::new("f", &panel("first")), Sandbox::default());
    let build = || sandbox.write("target/debug/libf.so", fs::read(fixture.path()).unwrap());
    let editor = Setup::only(&[]).plugin(build()).watching().window();
    fs::remove_dir_all(sandbox.path("target")).unwrap();
    for text in ["second", "third"] {
        fixture.rebuild(&panel(text));
        build();
        editor.wait_until(|editor| editor.sees(text));
    }
}

#[test]
fn assets_are_still_followed_after_their_folder_was_replaced() {
    let editor = Setup::only(&["assets", "obj", "render", "transform"]).watching().headless();
    editor.sandbox.mortise(["new", "p"]).ok();
    let model = |faces: usize| format!("{TRIANGLE}{}", "f 1 2 3\n".repeat(faces - 1));
    editor.sandbox.write("p/assets/a.obj", model(1));
    editor.editor.projects.open(&editor.sandbox.path("p"), None).unwrap();
    let editor = editor.with_window([900, 600]);
    editor.add(editor.spawn("A", None), "MeshRenderer", fields!(mesh: "assets/a.obj".to_owned()));
    let shows = |faces: usize| {
        let measured = |editor: &TestEditor| editor.editor.run::<mortise_value::Value>("geometry.measure", ()).unwrap();
        editor.wait_until(|editor| measured(editor).to_string().contains(&format!("triangles: {faces},")));
    };
    shows(1);
    fs::remove_dir_all(editor.sandbox.path("p/assets")).unwrap();
    for faces in [2, 3] {
        editor.sandbox.write("p/assets/a.obj", model(faces));
        shows(faces);
    }
}
