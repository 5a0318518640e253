//! A scene and its file: changes by others, failed writes, and opening and saving in the background.

use mortise_tests::*;

/// A window on a saved scene of one entity, which is named Old.
fn opened() -> TestEditor {
    let editor = Setup::only(&["transform"]).watching().window();
    editor.select(&[editor.spawn("Old", None)]);
    editor.editor.saver.save(editor.editor.scenes.active(), Some(&editor.sandbox.path("a.scene.ron"))).unwrap();
    editor.settle();
    editor
}

fn change(editor: &TestEditor, from: &str, to: &str) {
    editor.sandbox.write("a.scene.ron", editor.sandbox.read("a.scene.ron").replace(from, to));
}

#[test]
fn a_scene_that_changes_on_disk_is_reloaded_and_conflict_markers_are_named() {
    let editor = opened();
    change(&editor, "Old", "New");
    editor.wait_until(|editor| editor.outline() == "New");
    assert_eq!((editor.selection(), editor.editor.scenes.tabs().len()), (vec![editor.entity("New")], 1));
    assert_eq!((editor.steps(), editor.is_modified()), (vec!["Create Old".into(), "Reload from Disk".into()], false));

    change(&editor, "            name", "<<<<<<< HEAD\n            name");
    editor.wait_until(|editor| editor.sees_part("merge conflict marker"));
    editor.click("OK");
    assert_eq!(editor.outline(), "New");
}

#[test]
fn with_unsaved_edits_the_user_is_asked_before_a_reload_and_before_a_save() {
    let editor = opened();
    editor.spawn("Mine", None);
    change(&editor, "Old", "New");
    editor.wait_until(|editor| editor.sees("Keep My Edits"));
    editor.click("Keep My Edits");
    editor.press("Ctrl+S");
    editor.click("Cancel");
    assert!(editor.is_modified() && editor.sandbox.read("a.scene.ron").contains("New"));
    editor.press("Ctrl+S");
    editor.click("Overwrite");
    assert_eq!((editor.sandbox.read("a.scene.ron"), editor.is_modified()), (editor.text(), false));

    editor.spawn("Dropped", None);
    change(&editor, "Old", "Newer");
    editor.wait_until(|editor| editor.sees("Reload"));
    editor.click("Reload");
    assert_eq!((editor.outline().as_str(), editor.is_modified()), ("Newer Mine", false));
    editor.press("Ctrl+Z");
    assert_eq!((editor.outline().as_str(), editor.is_modified()), ("Old Mine Dropped", true));
}

#[test]
fn a_script_cannot_save_over_a_change_but_can_over_a_file_that_was_only_touched() {
    let editor = opened();
    let save = || editor.editor.saver.save(editor.editor.scenes.active(), None);
    change(&editor, "Old", "Old");
    save().unwrap();
    change(&editor, "Old", "New");
    assert!(save().unwrap_err().to_string().contains("has changed on disk"));
    assert!(editor.sandbox.read("a.scene.ron").contains("New"));
}

#[cfg(unix)]
#[test]
fn saving_keeps_permissions_and_writes_through_a_link_even_to_a_missing_file() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let editor = opened();
    let [real, link] = ["real.scene.ron", "link.scene.ron"].map(|name| editor.sandbox.path(name));
    symlink("real.scene.ron", &link).unwrap();
    editor.editor.saver.save(editor.editor.scenes.active(), Some(&link)).unwrap();
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    editor.spawn("More", None);
    editor.press("Ctrl+S");
    assert!(link.is_symlink() && editor.sandbox.read("real.scene.ron").contains("More"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);

    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o444)).unwrap();
    assert!(
        editor.editor.saver.save(editor.editor.scenes.active(), None).unwrap_err().to_string().contains("read-only")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn saving_keeps_an_access_list_and_works_with_the_longest_name() {
    let editor = opened();
    let path = editor.sandbox.path(format!("{}.scene.ron", "n".repeat(245)));
    let save = || editor.editor.saver.save(editor.editor.scenes.active(), Some(&path)).unwrap();
    save();
    // The owner, user 1234, the group, the mask and the others, each with its rights.
    let entries = [(1u16, 6u16, !0u32), (2, 6, 1234), (4, 4, !0), (16, 6, !0), (32, 0, !0)];
    let entry = |(tag, rights, id): (u16, u16, u32)| {
        [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat()
    };
    let list = [vec![2, 0, 0, 0], entries.map(entry).concat()].concat();
    // Not every file system has access lists.
    let expected = xattr::set(&path, "system.posix_acl_access", &list).ok().map(|()| list);
    editor.spawn("More", None);
    save();
    assert_eq!(xattr::get(&path, "system.posix_acl_access").ok().flatten(), expected);
    assert!(std::fs::read_to_string(&path).unwrap().contains("More"));
}

/// A limit on the size of files stands in for a full disk.
#[cfg(target_os = "linux")]
#[test]
fn a_write_that_fails_halfway_leaves_the_old_file_whole() {
    let sandbox = Sandbox::default();
    let entity = |number| format!("(id: \"00000000-0000-4000-8000-{number:012}\"),");
    let old = "(format: 1, entities: [])";
    sandbox.write("big.scene.ron", format!("(format: 1, entities: [{}])", String::from_iter((1..2000).map(entity))));
    sandbox.write("out/a.scene.ron", old);
    let mut limited = std::process::Command::new("prlimit");
    limited.arg("--fsize=50000").arg(target().join("mortise")).args(["convert", "big.scene.ron", "out/a.scene.ron"]);
    limited.args(Setup::built_ins().into_iter().flat_map(|id| ["--without".into(), id]));
    let error = Outcome::of(limited.current_dir(sandbox.path("")).env("MORTISE_HOME", sandbox.path("home"))).failure();
    assert!(error.contains("a.scene.ron could not be written: File too large"), "{error}");
    assert_eq!((sandbox.read("out/a.scene.ron").as_str(), sandbox.path("out").read_dir().unwrap().count()), (old, 1));
}

/// A named pipe stands in for a file that takes long to read.
#[cfg(unix)]
#[test]
fn a_slow_open_shows_progress_while_frames_go_on_and_can_be_cancelled() {
    let editor = opened();
    let slow = editor.sandbox.path("slow.scene.ron");
    Outcome::of(std::process::Command::new("mkfifo").arg(&slow)).ok();
    for by_key in [false, true] {
        editor.run("window.open", (slow.to_string_lossy().into_owned(),));
        let frame = || editor.window().harness().unwrap().step();
        while editor.window().find("Opening slow.scene.ron").is_err() {
            frame();
            assert_eq!(editor.problems(), Vec::<String>::new());
        }
        (0..3).for_each(|_| frame());
        if by_key {
            editor.press("Escape");
        } else {
            egui_kittest::kittest::Queryable::get_by_label(&*editor.window().harness().unwrap(), "Cancel").click();
        }
        editor.settle();
        assert!(!editor.sees("Cancel") && editor.outline() == "Old" && editor.problems().is_empty());
    }
}

#[test]
fn an_edit_during_a_save_is_not_in_the_file_and_leaves_the_scene_modified() {
    let editor = opened();
    editor.spawn("Before", None);
    let text = editor.text();
    editor.editor.saver.start(editor.editor.scenes.active(), None, false).unwrap();
    editor.spawn("During", None);
    editor.settle();
    assert_eq!((editor.sandbox.read("a.scene.ron"), editor.is_modified()), (text, true));
    editor.undo();
    assert!(!editor.is_modified());
}

#[test]
fn the_deepest_hierarchy_works_and_a_deeper_one_or_a_vast_file_is_refused() {
    let sandbox = Sandbox::default();
    let chain = |depth: u32| {
        let id = |number| format!("\"00000000-0000-4000-8000-{number:012}\"");
        let link = |number| format!("(id: {}, name: \"E{number}\", parent: {}),", id(number), id(number - 1));
        format!("(format: 1, entities: [(id: {}), {}])", id(1), String::from_iter((2..=depth).map(link)))
    };
    sandbox.write("deep.scene.ron", chain(10_000));
    let script = "editor.open('deep.scene.ron') scene.roots()[1]:duplicate() scene.roots()[1]:destroy() editor.undo()
        print(scene.count(), scene.find('E10000'):world_position().x) editor.save('again.scene.ron')";
    assert_eq!(sandbox.lua(script).ok(), "20000\t0.0\n");
    sandbox.mortise(["merge", "deep.scene.ron", "again.scene.ron", "deep.scene.ron"]).ok();
    assert!(sandbox.mortise(["info", "again.scene.ron", "--json"]).ok().contains("\"entities\":20000"));

    sandbox.write("deeper.scene.ron", chain(10_001));
    assert!(sandbox.mortise(["info", "deeper.scene.ron"]).failure().contains("10000"));
    std::fs::File::create(sandbox.path("vast.scene.ron")).unwrap().set_len(5 << 30).unwrap();
    for command in [&["info", "vast.scene.ron"][..], &["merge", "deep.scene.ron", "deep.scene.ron", "vast.scene.ron"]] {
        assert!(sandbox.mortise(command).failure().contains("4 GiB"));
    }
}

#[test]
fn nothing_is_built_in_a_project_until_it_is_trusted_and_the_project_cannot_say_that_it_is() {
    let author = Sandbox::default();
    author.mortise(["new", "game"]).ok();
    author.write("game/settings.ron", author.read("home/settings.ron"));
    let editor = Setup::only(&[]).watching().window();
    editor.editor.projects.open(&author.path("game"), None).unwrap();
    let refusal = editor.editor.run::<String>("plugins.new", ("mine".to_owned(),)).unwrap_err();
    assert!(refusal.to_string().contains("Trust Project") && !author.path("game/plugins/mine").exists());
    editor.menu(&["File", "Trust Project…"]);
    editor.click("Trust");
    assert!(editor.sandbox.read("home/settings.ron").contains("editor.trusted_projects"));
}

#[test]
fn a_script_that_opens_a_scene_in_a_window_loses_no_unsaved_edit() {
    let editor = Setup::only(&["transform", "lua"]).watching().window();
    let [a, b] = ["a", "b"].map(|name| editor.sandbox.write(&format!("{name}.scene.ron"), "(format: 1, entities: [])"));
    editor.lua(&format!("editor.open({a:?}) scene.spawn('Mine') editor.open({b:?})"));
    assert_eq!((editor.outline().as_str(), editor.editor.scenes.tabs().len()), ("", 2));
    editor.lua(&format!("editor.open({a:?})"));
    assert_eq!((editor.outline().as_str(), editor.is_modified()), ("", false));
    let first = editor.editor.scenes.tabs()[0];
    editor.editor.tabs.activate(first);
    assert_eq!(
        (editor.outline().as_str(), editor.is_modified(), editor.editor.scenes.path(first)),
        ("Mine", true, None)
    );
}
