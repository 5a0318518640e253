//! The Hierarchy panel and its commands.

use crate::{assert_no_problems, click_holding, selected};
use egui::{Modifiers, PointerButton, Pos2, vec2};
use mortise_tests::{Setup, TestEditor, Vec3, example, vec3};
use proptest::prelude::*;

fn setup() -> Setup {
    Setup::only(&["transform", "render", "hierarchy", "editing", "lua"])
}

/// `A(B(C) D) E F`, with a global for each entity.
fn sample_in(setup: Setup) -> TestEditor {
    let editor = setup.window();
    editor.lua(
        "A = scene.spawn('A'); B = scene.spawn('B', A); C = scene.spawn('C', B); D = scene.spawn('D', A)
         E = scene.spawn('E'); F = scene.spawn('F')",
    );
    editor
}

fn sample() -> TestEditor {
    sample_in(setup())
}

/// The names in the rows that are drawn, top to bottom.
fn rows(editor: &TestEditor) -> String {
    let labels = editor.labels();
    labels.iter().filter_map(|label| label.strip_prefix("Hide ")).collect::<Vec<_>>().join(" ")
}

/// A point of a row: 0 is its top and 1 its bottom.
fn on(editor: &TestEditor, name: &str, height: f32) -> Pos2 {
    editor.rect(name).lerp_inside(vec2(0.5, height))
}

#[test]
fn clicks_select_with_ctrl_and_shift() {
    let editor = sample();
    editor.click("B");
    click_holding(&editor, "E", Modifiers::SHIFT);
    assert_eq!(selected(&editor), "B C D E");
    click_holding(&editor, "C", Modifiers::COMMAND);
    click_holding(&editor, "F", Modifiers::COMMAND);
    assert_eq!(selected(&editor), "B D E F");
    editor.click("Empty space");
    assert_eq!(selected(&editor), "");
    editor.press("Ctrl+A");
    assert_eq!(selected(&editor), "A B C D E F");
}

#[test]
fn arrow_keys_move_and_fold() {
    let editor = sample();
    editor.click("A");
    let after = |keys: &str| {
        editor.press(keys);
        (selected(&editor), rows(&editor))
    };
    assert_eq!(after("ArrowDown").0, "B");
    assert_eq!(after("ArrowLeft"), ("B".into(), "A B D E F".into()));
    assert_eq!(after("ArrowLeft").0, "A");
    assert_eq!(after("ArrowRight").0, "B");
    assert_eq!(after("ArrowRight").1, "A B C D E F");
    assert_eq!(after("End").0, "F");
    assert_eq!(after("Shift+ArrowUp").0, "F E");
    assert_eq!(after("Shift+ArrowUp").0, "F E D");
}

#[test]
fn renaming_is_one_step_and_escape_cancels_it() {
    let editor = sample();
    let steps = editor.steps().len();
    editor.click("E");
    editor.press("F2");
    editor.type_text("Дверь");
    editor.press("Delete");
    editor.press("Enter");
    assert_eq!(editor.outline(), "A(B(C) D) Дверь F");
    assert_eq!(editor.steps()[steps..], ["Rename"]);
    editor.press("F2");
    editor.type_text("Other");
    editor.press("Escape");
    editor.press("F2");
    editor.type_text("Gate");
    editor.click("F");
    assert_eq!(editor.outline(), "A(B(C) D) Gate F");
    editor.press("Delete");
    assert_eq!(editor.outline(), "A(B(C) D) Gate");
}

#[test]
fn drags_reorder_and_reparent() {
    for (from, to, height, outline) in [
        ("F", "D", 0.5, "A(B(C) D(F)) E"),
        ("F", "B", 0.1, "A(F B(C) D) E"),
        ("F", "D", 0.9, "A(B(C) D F) E"),
        ("F", "A", 0.9, "A(F B(C) D) E"),
        ("B", "Empty space", 0.5, "A(D) E F B(C)"),
        ("A", "C", 0.5, "A(B(C) D) E F"),
        ("E", "F", 0.1, "A(B(C) D) E F"),
    ] {
        let editor = sample();
        editor.drag(on(&editor, from, 0.5), on(&editor, to, height));
        assert_eq!(editor.outline(), outline, "{from} to {to} at {height}");
        assert_no_problems(&editor);
    }
}

#[test]
fn a_dragged_selection_keeps_its_order_and_world_pose() {
    let editor = sample();
    editor.lua("E:set('Transform', { position = { 5, 0, 0 } }); editor.select({ F, C, B })");
    editor.drag(on(&editor, "F", 0.5), on(&editor, "E", 0.5));
    assert_eq!(editor.outline(), "A(D) E(B(C) F)");
    assert_eq!(editor.field::<Vec3>(editor.entity("F"), "Transform", "position"), vec3(-5.0, 0.0, 0.0));
    editor.undo();
    assert_eq!(editor.outline(), "A(B(C) D) E F");
}

#[test]
fn an_impossible_drop_shows_and_escape_drops_nothing() {
    let editor = sample();
    let cursor = || editor.window().harness().unwrap().output().platform_output.cursor_icon;
    editor.hold(on(&editor, "A", 0.5), on(&editor, "C", 0.5), PointerButton::Primary);
    assert_eq!(cursor(), egui::CursorIcon::NotAllowed);
    editor.send([egui::Event::PointerMoved(on(&editor, "F", 0.5))]);
    assert_ne!(cursor(), egui::CursorIcon::NotAllowed);
    editor.press("Escape");
    editor.release(on(&editor, "F", 0.5), PointerButton::Primary);
    assert_eq!(editor.outline(), "A(B(C) D) E F");
}

#[test]
fn a_long_list_draws_what_is_visible_reveals_and_scrolls_under_a_drag() {
    let editor = sample();
    editor.lua("editor.transaction('Many', function() for i = 1, 5000 do scene.spawn('N' .. i, F) end end)");
    assert!(rows(&editor).split(' ').count() < 40);
    let status_bar = editor.rect("5006 entities");
    let edge = Pos2::new(on(&editor, "E", 0.5).x, status_bar.top() - 20.0);
    editor.hold(on(&editor, "E", 0.5), edge, PointerButton::Primary);
    assert!(!editor.sees("A"), "the list has scrolled");
    editor.release(edge, PointerButton::Primary);
    assert_ne!(editor.lua("E.parent"), "nil");

    editor.lua("editor.select(A)");
    editor.click("Fold F");
    editor.lua("editor.select(scene.find('N4000'))");
    assert!(editor.sees("N4000") && !editor.sees("A"));
}

#[test]
fn search_finds_names_and_types_under_their_ancestors_and_outlives_a_reload() {
    let editor = sample();
    editor.lua("C.name = 'Lamp'; D:add('Light')");
    editor.click("Fold B");
    for (query, found) in [("LAMP", "A B Lamp"), ("light", "A D"), ("l", "A B Lamp D"), ("t:l", "A D"), ("zz", "")] {
        editor.type_into("Search entities", query);
        assert_eq!(rows(&editor), found, "{query}");
    }
    editor.lua("F.name = 'Buzz'");
    editor.run("plugins.reload", ("hierarchy".to_owned(),));
    assert_eq!(rows(&editor), "Buzz");
    editor.type_into("Search entities", "");
    assert_eq!(rows(&editor), "A B D E Buzz");
}

#[test]
fn context_menus_create_under_a_row_or_at_the_root() {
    let editor = sample();
    let steps = editor.steps().len();
    editor.right_click("E");
    editor.menu(&["Create Child", "Cube"]);
    assert_eq!((editor.outline(), editor.steps().len()), ("A(B(C) D) E(Cube) F".into(), steps + 1));
    editor.right_click("Empty space");
    editor.click("Empty Entity");
    assert_eq!((editor.outline(), selected(&editor)), ("A(B(C) D) E(Cube) F Entity".into(), "Entity".into()));
}

#[test]
fn the_clipboard_holds_ron_that_another_editor_pastes() {
    let (editor, other) = (sample(), setup().window());
    editor.click("B");
    editor.press("Ctrl+X");
    editor.right_click("F");
    editor.click("Paste as Child");
    editor.click("D");
    editor.press("Ctrl+V");
    assert_eq!(editor.outline(), "A(D B(C)) E F(B(C))");

    other.run("clipboard.set", (editor.run("clipboard.get", ()),));
    other.press("Ctrl+V");
    other.run("clipboard.set", ("not a scene".to_owned(),));
    other.press("Ctrl+V");
    assert_eq!(other.outline(), "B(C)");
    assert!(other.problems()[0].contains("clipboard"), "{:?}", other.problems());
}

#[test]
fn grouping_and_unparenting_keep_world_poses() {
    let editor = sample();
    editor.lua(
        "A:set('Transform', { position = { 0, 1, 0 } }); B:set('Transform', { position = { 2, 0, 0 } })
         D:set('Transform', { position = { 4, 0, 0 } }); editor.select({ D, C })",
    );
    editor.press("Ctrl+G");
    assert_eq!((editor.outline(), selected(&editor)), ("A(Group(C D) B) E F".into(), "Group".into()));
    assert_eq!(editor.lua("C.parent:world_position(), D:world_position()"), "vec3(3, 1, 0)\tvec3(4, 1, 0)");
    editor.lua("editor.select({ D, C })");
    editor.press("Ctrl+Shift+G");
    assert_eq!(editor.outline(), "A(Group B) C D E F");
    assert_eq!(editor.lua("C:world_position()"), "vec3(2, 1, 0)");
}

#[test]
fn toggles_hide_lock_and_isolate_the_selection() {
    let editor = sample();
    editor.lua("editor.select({ E, F })");
    editor.menu(&["Hide E", "Lock F"]);
    assert_eq!(editor.lua("E.active, F.active, E:has('Locked'), A:has('Locked')"), "false\tfalse\ttrue\tfalse");
    let text = editor.text();
    editor.click("Isolate A");
    assert_eq!((editor.lua("A:has('Isolated')"), editor.text()), ("true".into(), text));
    editor.menu(&["Stop isolating", "Unlock E"]);
    assert_eq!(editor.lua("A:has('Isolated'), F:has('Locked')"), "false\tfalse");
}

#[test]
fn case_22_a_duplicate_refers_into_the_copy() {
    let editor = sample_in(setup().plugin(example("health")));
    editor.lua("B:add('Health', { on_death = { Respawn = { at = C } } }); C:add('Health', { on_death = { Respawn = { at = F } } })");
    editor.click("B");
    editor.press("Ctrl+D");
    editor.lua("copy = editor.selection()[1]; function at(entity) return entity:get('Health').on_death.Respawn.at end");
    assert_eq!(
        editor.lua("copy ~= B, at(copy) == copy.children[1], at(copy.children[1]) == F, at(B) == C"),
        ["true"; 4].join("\t")
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, failure_persistence: None, rng_seed: proptest::test_runner::RngSeed::Fixed(4), ..ProptestConfig::default() })]

    #[test]
    fn the_patched_rows_match_the_scene(batches in prop::collection::vec(prop::collection::vec((0..6, 0..30usize, 0..30usize), 1..5), 8)) {
        let editor = sample();
        let all = || editor.read(|document| document.descendants(mortise_tests::Entity::NONE).collect::<Vec<_>>());
        for batch in batches {
            for (action, a, b) in batch {
                let [a, b] = [a, b].map(|index| all().get(index % (all().len() + 1)).copied());
                match (action, a) {
                    (0, Some(a)) => editor.edit(|document| document.destroy(a)),
                    (1 | 2, Some(a)) => drop(editor.set_parent(a, b)),
                    (3, _) => drop(editor.undo()),
                    _ if all().len() < 20 => drop(editor.spawn(&format!("N{}", editor.steps().len()), b)),
                    _ => {}
                }
            }
            prop_assert_eq!(rows(&editor), all().into_iter().map(|entity| editor.name(entity)).collect::<Vec<_>>().join(" "));
        }
    }
}
