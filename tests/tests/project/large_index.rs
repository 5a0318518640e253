//! In a window, another thread makes the text of a large project's index. Nothing may be lost while it does.

use crate::studio::*;
use mortise_tests::*;

/// A window on a project with 300 files, all of which are in its index.
fn large_project() -> Studio {
    let studio = Studio::with(Setup::default().without(&["viewport"]).watching());
    (0..300).for_each(|number| studio.write(&format!("many/{number}.txt"), number.to_string()));
    studio.refresh();
    studio.windowed()
}

fn create(studio: &Studio, name: &str) {
    studio.run("assets.create", ("assets".to_owned(), format!("{name}.material.ron")));
}

fn is_listed(studio: &Studio, name: &str) -> bool {
    studio.file("assets.ron").contains(&format!("assets/{name}.material.ron"))
}

/// Runs single frames. The second starts the thread, and only a third can write its text.
fn frames(studio: &Studio, count: usize) {
    (0..count).for_each(|_| studio.window().harness().unwrap().step());
}

#[test]
fn it_follows_new_files_and_undo_without_becoming_an_undo_step() {
    let studio = large_project();
    let before = studio.file("assets.ron");
    create(&studio, "first");
    frames(&studio, 2);
    assert!(!is_listed(&studio, "first"));
    create(&studio, "second");
    studio.wait_until(|_| is_listed(&studio, "second"));
    assert!(is_listed(&studio, "first") && studio.steps().len() == 2, "{:?}", studio.steps());
    assert!(studio.undo() && studio.undo());
    studio.wait_until(|_| studio.file("assets.ron") == before);
    assert_eq!(studio.problems(), [""; 0]);
}

#[test]
fn it_is_written_if_the_editor_ends_or_its_plugin_reloads_meanwhile() {
    let studio = large_project();
    create(&studio, "reloaded");
    frames(&studio, 2);
    studio.editor.editor.plugins.load(&built_in("assets")).unwrap();
    assert!(is_listed(&studio, "reloaded"));
    create(&studio, "last");
    frames(&studio, 2);
    assert!(is_listed(&studio.restart(|_| {}), "last"));
}

#[test]
fn a_pull_that_arrives_meanwhile_is_not_overwritten() {
    let studio = large_project();
    create(&studio, "mine");
    frames(&studio, 2);
    studio.write("assets/theirs.material.ron", "(format: 1)");
    let line = "files: {\n        \"0123456789abcdef\": (path: \"assets/theirs.material.ron\"),";
    studio.write("assets.ron", studio.file("assets.ron").replace("files: {", line));
    studio.wait_until(|_| is_listed(&studio, "mine"));
    assert!(studio.file("assets.ron").contains("\"0123456789abcdef\": (path: \"assets/theirs.material.ron\")"));
}

#[test]
fn the_cache_that_the_thread_writes_finds_a_moved_file_after_a_crash() {
    let studio = large_project();
    create(&studio, "old");
    studio.wait_until(|_| is_listed(&studio, "old"));
    let index = studio.file("assets.ron");
    let id = index.lines().find(|line| line.contains("old.material")).unwrap().split('"').nth(1).unwrap();
    // A blank file has a random id, so only the cache knows that these are its contents.
    studio.rename("assets/old.material.ron", "assets/new.material.ron");
    let studio = studio.come_back();
    studio.refresh();
    assert!(studio.file("assets.ron").contains(&format!("\"{id}\": (path: \"assets/new.material.ron\"")));
}
