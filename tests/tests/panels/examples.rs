//! The editor with the `health` and `table` examples.

use crate::{assert_no_problems, selected};
use mortise_tests::{Setup, example};

#[test]
fn health_has_its_own_inspector_and_field_editor() {
    let editor = Setup::only(&["transform", "inspector", "lua"]).plugin(example("health")).window();
    editor.lua("orc = scene.spawn('Orc'); editor.select(orc)");
    editor.menu(&["Add Component", "Health"]);
    editor.type_into("Armor", "50");
    editor.lua("orc:set('Health', { weaknesses = { fire = 3 }, on_death = 'Hide' })");
    assert_eq!(editor.lua("editor.run('health.damage', orc, 20, 'fire')"), "70.0");
    assert!(editor.sees("70 of 100"));
    editor.click("Heal");
    assert!(editor.sees("100 of 100"));
    editor.undo();
    editor.type_into("Maximum", "40");
    assert!(editor.sees("40 of 40"));
    assert_eq!(editor.lua("editor.run('health.damage', orc, 500), orc.active"), "0.0\tfalse");
    assert_no_problems(&editor);
}

#[test]
fn the_table_takes_the_hierarchys_place() {
    let editor = Setup::only(&["transform", "render", "hierarchy", "editing", "lua"]).plugin(example("table")).window();
    editor.lua("scene.spawn('Bulb', scene.spawn('Room')):add('Light')");
    assert!(editor.sees("Entities tab") && !editor.sees("Hierarchy tab"));
    let bulb_is_first = || editor.rect("Bulb").top() < editor.rect("Room").top();
    assert!(!bulb_is_first());
    editor.click("Sort by Name");
    assert!(bulb_is_first());
    editor.type_into("Filter entities", "light");
    editor.click("Bulb");
    assert_eq!((selected(&editor), editor.sees("Room")), ("Bulb".into(), false));
    editor.press("Delete");
    assert_eq!(editor.outline(), "Room");
    assert_no_problems(&editor);
}
