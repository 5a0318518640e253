//! The Console panel and its Lua prompt.

use crate::{click_holding, selected};
use egui::{Event, Modifiers};
use mortise_tests::{Setup, TestEditor, Value};
use mortise_value::records::LogEntry;

fn console() -> TestEditor {
    let editor = Setup::only(&["transform", "console", "lua"]).window();
    editor.click("Clear");
    editor
}

fn log(editor: &TestEditor, level: u32, category: &str, text: &str) {
    editor.editor.log.write(level, category, text);
}

fn clipboard(editor: &TestEditor) -> String {
    editor.run("clipboard.get", ()).as_str().unwrap().into()
}

#[test]
fn levels_categories_and_text_filter_the_entries() {
    let editor = console();
    for (level, category, text) in
        [(2, "roads", "too steep"), (3, "roads", "rebuilt"), (3, "doors", "Opened"), (5, "doors", "tick")]
    {
        log(&editor, level, category, text);
    }
    let seen = || ["too steep", "rebuilt", "Opened", "tick"].map(|text| u8::from(editor.sees(text)));
    assert_eq!(seen(), [1, 1, 1, 0]);
    editor.menu(&["Warnings: 1", "Trace: 1"]);
    assert_eq!(seen(), [0, 1, 1, 1]);
    editor.menu(&["Category", "doors"]);
    assert_eq!(seen(), [0, 0, 1, 1]);
    editor.type_into("Filter messages", "open");
    editor.run("plugins.reload", ("console".to_owned(),));
    assert_eq!(seen(), [0, 0, 1, 0]);
    editor.click("Clear");
    editor.run("plugins.reload", ("console".to_owned(),));
    assert_eq!(seen(), [0; 4]);
}

#[test]
fn repeats_collapse_and_entries_are_copied() {
    let editor = console();
    ["ping", "pong", "ping", "ping", "done"].into_iter().for_each(|text| log(&editor, 3, "net", text));
    editor.click("Collapse repeats");
    assert!(editor.sees("×3"));
    editor.click("pong");
    click_holding(&editor, "done", Modifiers::SHIFT);
    editor.press("Ctrl+C");
    let texts =
        || clipboard(&editor).lines().map(|line| line.split_once(' ').unwrap().1.to_owned()).collect::<Vec<_>>();
    assert_eq!(texts(), ["INFO net: pong", "INFO net: done"]);
    editor.click("Copy all");
    assert_eq!(texts().len(), 3);
}

#[test]
fn long_entries_open_in_full() {
    let editor = console();
    log(&editor, 3, "build", "failed\n  at one\n  at two");
    log(&editor, 3, "build", &"word ".repeat(60));
    let heights = || ["failed", &"word ".repeat(60)].map(|label| editor.rect(label).height());
    let [line, _] = heights();
    editor.click("Show all");
    assert!(heights()[0] == line && heights()[1] > line);
    editor.click("Word wrap");
    assert_eq!(heights()[0], 3.0 * line);
}

#[test]
fn a_double_click_selects_the_entity() {
    let editor = console();
    let entity = Some(editor.spawn("Door", None));
    editor.editor.log.push(LogEntry { level: 3, text: "stuck".into(), entity, ..LogEntry::default() });
    editor.double_click("stuck");
    assert_eq!(selected(&editor), "Door");
}

#[cfg(unix)]
#[test]
fn a_double_click_opens_the_source_line() {
    let editor = console();
    let file = editor.sandbox.write("door.rs", "").to_str().unwrap().to_owned();
    let code_editor = Value::Text("touch {file}.{line}".into());
    editor.run("settings.set", ("editor.Preferences".to_owned(), Value::fields([("code_editor", code_editor)])));
    editor.editor.log.push(LogEntry { level: 3, text: "stuck".into(), file, line: 12, ..LogEntry::default() });
    assert!(editor.sees("door.rs:12"));
    editor.double_click("stuck");
    assert_eq!(editor.problems(), [""; 0]);
    editor.wait_until(|editor| editor.sandbox.path("door.rs.12").exists());
}

#[test]
fn work_and_memory_are_bounded_past_100_000_entries() {
    let editor = console();
    let kept = || editor.labels().iter().find_map(|label| label.strip_prefix("Info: ")?.parse::<usize>().ok()).unwrap();
    let drawn = || editor.labels().iter().filter(|label| label.starts_with("entry ")).count();
    (0..100_000).for_each(|number| log(&editor, 3, "flood", &format!("entry {number}")));
    assert!(kept() == 100_000 && drawn() < 40 && editor.sees("entry 99999"));
    (100_000..150_000).for_each(|number| log(&editor, 3, "flood", &format!("entry {number}")));
    assert!(kept() <= 100_000 && editor.sees("entry 149999"));

    editor.click("Auto-scroll");
    (0..100).for_each(|number| log(&editor, 3, "flood", &format!("later {number}")));
    assert!(editor.sees("entry 149999") && !editor.sees("later 99"));
    editor.click("Auto-scroll");
    assert!(editor.sees("later 99"));

    (0..2000).for_each(|_| log(&editor, 3, "flood", &"x".repeat(30_000)));
    assert!(kept() * 30_000 <= 32 << 20);
}

#[test]
fn the_prompt_runs_lua_and_recalls_lines() {
    let editor = console();
    editor.click("Lua prompt");
    let enter = |line: &str| {
        editor.send([Event::Text(line.into())]);
        editor.press("Enter");
    };
    enter("door = scene.spawn('Door')");
    enter("print(door.name, 6 * 7)");
    assert!(editor.sees("Door\t42"));
    enter("door:set('Nothing', {})");
    assert!(editor.problems()[0].starts_with("prompt:1:") && editor.sees("Show the latest problem"));
    (0..3).for_each(|_| editor.press("ArrowUp"));
    enter("; door.name = 'Gate'");
    editor.press("Escape");
    assert_eq!((editor.outline(), editor.steps().len()), ("Door Gate".into(), 3));
    editor.click("Lua prompt");
    enter("editor.undo()");
    assert_eq!(editor.outline(), "Door Door");
}
