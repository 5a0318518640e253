//! Selecting models and prefabs as wholes, from a list, by their asset, and alone.

use crate::bench::Bench;
use egui::{Modifiers, PointerButton};
use mortise_tests::{Vec3, vec3};

const LID: Vec3 = vec3(0.0, 0.6, 0.0);

fn bench() -> Bench {
    let bench = Bench::with_kit(&[]);
    bench.look(vec3(1.0, 6.0, 3.0), Vec3::X);
    bench.press("Q");
    bench
}

fn selected(bench: &Bench) -> String {
    Vec::from_iter(bench.selection().into_iter().map(|id| bench.name(id))).join(" ")
}

#[test]
fn a_click_takes_the_whole_and_each_further_one_goes_inside() {
    let bench = bench();
    bench.lua(
        "local stack = scene.spawn('Stack') put('crate'):set_parent(stack) editor.create_prefab(stack, 'assets/stack.prefab.ron')
        editor.import(editor.project() .. '/assets/crate.obj').position = vec3(2, 0, 0) editor.select({})",
    );
    let click = |at: Vec3| {
        bench.click_at(bench.at(at));
        selected(&bench)
    };
    assert_eq!([LID; 4].map(click), ["Stack", "crate", "Lid", "Lid"]);
    assert_eq!([LID + Vec3::X * 2.0; 2].map(click), ["crate", "Lid"], "a model that is not linked is a whole too");
    bench.drag_between(vec3(-1.0, 0.0, -1.0), vec3(3.0, 0.0, 1.0));
    assert!(["Stack crate", "crate Stack"].contains(&selected(&bench).as_str()));
}

#[test]
fn a_right_click_lists_all_that_is_under_the_pointer() {
    let bench = bench();
    bench.put("floor", Vec3::ZERO);
    bench.put("crate", Vec3::ZERO);
    bench.click_with(bench.at(LID), PointerButton::Secondary, Modifiers::NONE);
    let listed = ["crate", "Lid", "Body", "floor", "Tile"];
    let mut labels = bench.labels();
    labels.retain(|label| listed.contains(&label.trim()));
    assert_eq!(Vec::from_iter(labels.iter().map(|label| label.trim())), listed);
    bench.click("floor");
    assert_eq!(selected(&bench), "floor");
}

#[test]
fn all_of_one_asset_are_selected_and_the_selection_is_isolated() {
    let bench = bench();
    let [first, floor, second] =
        [("crate", 0.0), ("floor", 0.0), ("crate", 2.0)].map(|(name, x)| bench.put(name, Vec3::X * x));
    bench.select(&[first]);
    bench.press("Ctrl+Shift+A");
    assert_eq!(bench.selection(), [first, second]);

    bench.select(&[floor]);
    let text = bench.text();
    bench.press("Shift+H");
    bench.select(&[]);
    bench.click_at(bench.at(LID));
    assert_eq!((selected(&bench).as_str(), bench.text()), ("floor", text));
    bench.press("Shift+H");
    bench.click_at(bench.at(LID));
    assert_eq!(selected(&bench), "crate");
}
