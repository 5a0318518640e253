//! A plugin's own watches on files.

use crate::{load, reload};
use mortise_tests::*;

/// It spawns an entity for each path that has changed.
fn watcher(prefix: &str) -> String {
    format!(
        r#"#[derive(State, Default)] struct Own {{ #[field(skip)] watch: Option<mortise_sdk::Watch> }}
        #[command("f.watch")] fn watch(editor: &mut Editor, own: &mut Own, paths: Vec<String>) -> Result<()> {{
            let watch = editor.watch(|editor, changed| {{
                let names = changed.iter().map(|path| format!("{prefix}{{}}", path.file_name().unwrap().display()));
                names.map(|name| editor.scene().spawn(&name)).try_for_each(|spawned| spawned.map(drop))
            }})?;
            paths.iter().try_for_each(|path| watch.add(path.as_ref()))?;
            own.watch = Some(watch);
            Ok(())
        }}"#
    )
}

fn watch(editor: &TestEditor, paths: &[&str]) {
    let paths = paths.iter().map(|path| editor.sandbox.path(path).to_str().unwrap().to_owned());
    editor.run("f.watch", (Vec::from_iter(paths),));
}

fn write_and_wait(editor: &TestEditor, file: &str, heard: &str) {
    editor.sandbox.write(file, "text");
    editor.wait_until(|editor| editor.outline().split(' ').any(|name| name == heard));
}

#[test]
fn it_hears_of_files_deep_in_a_folder_and_of_one_that_did_not_exist() {
    let editor = Setup::only(&[]).watching().headless();
    load(&editor, &Fixture::new("f", &watcher("")));
    editor.sandbox.write("talk/act/scene/old.txt", "");
    watch(&editor, &["talk", "later.txt"]);
    editor.sandbox.write("talk/.hidden", "");
    editor.sandbox.write("unwatched.txt", "");
    write_and_wait(&editor, "talk/act/scene/new.txt", "new.txt");
    write_and_wait(&editor, "later.txt", "later.txt");
    assert!(!editor.outline().contains("hidden") && !editor.outline().contains("unwatched"));
    assert!(editor.undo() && !editor.outline().contains("later.txt") && editor.problems().is_empty());
}

#[test]
fn a_watch_ends_when_it_is_dropped_and_at_a_reload() {
    let (editor, fixture) = (Setup::only(&[]).watching().headless(), Fixture::new("f", &watcher("old_")));
    load(&editor, &fixture);
    for folder in ["a", "b", "c"] {
        editor.sandbox.write(&format!("{folder}/keep"), "");
    }
    watch(&editor, &["a"]);
    watch(&editor, &["b"]);
    editor.sandbox.write("a/dropped", "");
    write_and_wait(&editor, "b/first", "old_first");
    reload(&editor, &fixture, &watcher("new_"));
    watch(&editor, &["c"]);
    editor.sandbox.write("b/reloaded", "");
    write_and_wait(&editor, "c/second", "new_second");
    assert!(!editor.outline().contains("dropped") && !editor.outline().contains("reloaded"));
}

#[cfg(unix)]
#[test]
fn the_projects_assets_follow_linked_folders_and_files() {
    let editor = Setup::default().watching().headless();
    editor.editor.projects.create(&editor.sandbox.path("p"), false).unwrap();
    editor.editor.projects.open(&editor.sandbox.path("p"), None).unwrap();
    let editor = editor.with_window([1280, 720]);
    let link = |target: &str, name: &str| {
        std::os::unix::fs::symlink(editor.sandbox.path(target), editor.sandbox.path(name)).unwrap();
    };
    let triangles = |count: usize| format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{}", "f 1 2 3\n".repeat(count));
    let shows = |count: u64| {
        editor.wait_until(|editor| editor.run("geometry.measure", ()).field("triangles") == Some(&count.to_value()));
    };
    editor.sandbox.write("library/kit/wall.obj", triangles(1));
    editor.sandbox.write("elsewhere/door.obj", triangles(10));
    link("library", "p/assets/library");
    link("elsewhere/door.obj", "p/assets/door.obj");
    editor.lua(
        "for _, mesh in ipairs({ 'assets/library/kit/wall.obj', 'assets/door.obj' }) do
        scene.spawn('Piece'):add('MeshRenderer', { mesh = mesh }) end",
    );
    shows(11);
    editor.sandbox.write("library/kit/wall.obj", triangles(2));
    shows(12);
    editor.sandbox.write("elsewhere/door.obj", triangles(20));
    shows(22);
}

#[test]
fn a_scene_in_no_project_follows_its_assets_even_when_they_change_as_they_are_read() {
    let triangles = |count: usize| format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{}", "f 1 2 3\n".repeat(count));
    // The first time, it changes the file just after reading it.
    let importer = r#"#[importer("Count", extensions = &["count"])] fn count(import: &mut Import) -> Result<()> {
        let text = String::from_utf8(import.bytes()?)?;
        if text == "first" { std::fs::write(import.path(), "the second")? }
        import.warn(format!("it says {text}"));
        Ok(())
    }"#;
    let fixture = Fixture::new("f", importer);
    let editor = Setup::default().plugin(fixture.path()).watching().window();
    editor.sandbox.write("loose/rock.obj", triangles(1));
    editor.sandbox.write("loose/a.count", "first");
    editor.editor.tabs.open(&editor.sandbox.write("loose/a.scene.ron", "(format: 1, entities: [])")).unwrap();
    editor.lua(
        "for _, mesh in ipairs { 'rock.obj', 'a.count' } do scene.spawn(mesh):add('MeshRenderer', { mesh = mesh }) end",
    );
    editor.wait_until(|editor| editor.problems().iter().any(|problem| problem.contains("it says the second")));
    editor.lua("scene.find('a.count'):destroy()");
    for count in [1u64, 2] {
        editor.wait_until(|editor| editor.run("geometry.measure", ()).field("triangles") == Some(&count.to_value()));
        editor.sandbox.write("loose/rock.obj", triangles(2));
    }
}
