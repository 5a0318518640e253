//! Entities, components and their history.

use mortise_tests::*;

pub const EVERYTHING: &str = r#"
#[derive(Data, Default)] struct Inner { depth: i8, target: Option<Entity> }
#[derive(Data, Default)] enum Shape { #[default] None, Ball(f32), Slab { size: Vec2 } }
#[derive(Component, Default)] struct All {
    flag: bool, small: i8, big: u64, single: f32, double: f64, text: String, two: Vec2, three: Vec3, four: Vec4, tint: Color,
    shape: Shape, maybe: Option<u16>, list: Vec<Inner>, map: std::collections::HashMap<String, f32>, inner: Inner,
    target: Entity, asset: AssetRef, anything: Value, #[field(not_saved)] scratch: u8,
}
#[derive(Component, Default)] #[component(requires(All))] struct Needy {}"#;

pub fn editor() -> TestEditor {
    let fixture = Fixture::new("f", EVERYTHING);
    Setup::only(&["transform"]).plugin(fixture.path()).headless()
}

#[test]
fn cycles_are_refused_and_delete_is_recursive() {
    let editor = Setup::only(&[]).headless();
    let a = editor.spawn("A", None);
    let c = editor.spawn("C", Some(editor.spawn("B", Some(a))));
    for parent in [a, c] {
        assert!(editor.set_parent(a, Some(parent)).unwrap_err().to_string().contains("cycle"));
    }
    assert_eq!((editor.outline().as_str(), editor.steps().len()), ("A(B(C))", 3));
    editor.select(&[c]);
    editor.edit(|document| document.destroy(a));
    assert_eq!((editor.read(|document| document.count()), editor.selection()), (0, vec![]));
}

#[test]
fn case_21_undoing_a_delete_restores_ids_order_and_references() {
    let editor = editor();
    let parent = editor.spawn("P", None);
    let [a, b, _] = ["A", "B", "C"].map(|name| editor.spawn(name, Some(parent)));
    let inner = editor.spawn("Inner", Some(b));
    editor.add(a, "All", fields!(target: inner));
    editor.add(inner, "All", fields!(target: a, text: "mine".to_owned()));
    let before = editor.text();

    editor.edit(|document| document.destroy(b));
    assert_eq!(editor.outline(), "P(A C)");
    editor.undo();
    assert_eq!((editor.outline().as_str(), editor.text()), ("P(A B(Inner) C)", before));
    assert_eq!(editor.name(editor.field(a, "All", "target")), "Inner");
}

#[test]
fn a_failed_transaction_changes_nothing() {
    let editor = editor();
    let a = editor.spawn("A", None);
    let before = editor.text();
    let outcome = editor.editor.transactions.run("Both", || {
        editor.spawn("B", Some(a));
        editor.try_edit(|document| document.rename(a, "Renamed"))?;
        editor.try_edit(|document| document.add(a, "All", fields!(small: 300)))
    });
    assert_eq!(
        outcome.unwrap_err().to_string(),
        r#"f.All.small of "Renamed" needs a whole number from -128 to 127, but has 300"#
    );
    assert_eq!((editor.text(), editor.steps()), (before, vec!["Create A".to_owned()]));
}

#[test]
fn every_write_refuses_what_a_file_could_not_hold() {
    let editor = editor();
    let a = editor.spawn("A", None);
    editor.add(a, "All", fields!());
    let before = editor.text();
    for (fields, cause) in [
        (fields!(single: f32::NAN), "single of \"A\" needs a finite number"),
        (fields!(single: 1e300), "needs a number of 32 bits"),
        (fields!(double: f64::INFINITY), "needs a finite number"),
        (fields!(three: vec3(0.0, f32::NAN, 0.0)), "needs a finite number"),
        (fields!(three: (1, 2)), "needs 3 numbers, but has 2"),
        (fields!(anything: vec![f32::NAN]), "needs a finite number"),
        (fields!(anything: Value::fields([("a: 1), (b", Value::None)])), "not an identifier"),
        (fields!(list: vec![fields!(deep: 1)]), "list.0.deep of \"A\" is not a field; there are: depth, target"),
        (fields!(shape: "Cone".to_owned()), "needs one of None, Ball, Slab"),
    ] {
        let error = editor.try_edit(|document| document.set(a, "All", fields)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(editor.text(), before);
}

#[test]
fn required_and_essential_components_stay() {
    let editor = editor();
    let a = editor.spawn("A", None);
    editor.add(a, "Needy", fields!());
    let refusal = |name| editor.try_edit(|document| document.remove(a, name)).unwrap_err().to_string();
    assert!(refusal("All").contains("f.Needy requires it") && refusal("Transform").contains("every entity needs one"));
    editor.undo();
    assert_eq!(editor.get(a, "All"), None);
}

#[test]
fn the_modified_mark_follows_the_history() {
    let editor = editor();
    let a = editor.spawn("A", None);
    editor.editor.saver.save(editor.editor.scenes.active(), Some(&editor.sandbox.path("a.scene.ron"))).unwrap();
    editor.set(a, "Transform", fields!(scale: Vec3::ONE));
    assert!(!editor.is_modified(), "an equal value is no edit");
    editor.undo();
    assert!(editor.is_modified());
    editor.redo();
    assert!(!editor.is_modified());
    editor.undo();
    editor.spawn("B", None);
    assert!(editor.is_modified() && !editor.redo());
}

#[test]
fn a_very_deep_hierarchy_is_saved_opened_and_deleted() {
    let editor = Setup::only(&[]).headless();
    let top = editor.spawn("Top", None);
    editor.edit(|document| (1..10_000).try_fold(top, |parent, _| document.spawn("Link", parent)));
    let (last, other) =
        (editor.read(|document| document.descendants(top).last().unwrap()), editor.spawn("Other", None));
    let refusals =
        [editor.try_edit(|document| document.spawn("More", last).map(drop)), editor.set_parent(top, Some(other))];
    assert!(refusals.iter().all(|refused| refused.as_ref().unwrap_err().to_string().contains("more than 10000 deep")));
    let text = editor.text();
    editor.editor.tabs.open_instead(&editor.sandbox.write("deep.scene.ron", &text)).unwrap();
    editor.edit(|document| document.destroy(top));
    editor.undo();
    assert!(editor.text() == text);
}

#[test]
fn undo_restores_a_step_that_deleted_children_and_then_what_was_around_them() {
    let editor = Setup::only(&["transform", "lua"]).headless();
    editor.lua(
        "top = scene.spawn('Top')
        for group = 1, 70 do
          local parent = scene.spawn('Group', top)
          for child = 1, 70 do scene.spawn('Child', parent) end
        end",
    );
    let before = editor.text();
    editor.lua(
        "editor.transaction('', function()
          top.children[2].children[5]:destroy()
          top.children[3].children[1].name = 'Other'
          for _, group in ipairs(top.children) do group:destroy() end
          top:destroy()
        end)",
    );
    for _ in 0..2 {
        assert!(editor.undo() && editor.text() == before);
        assert_eq!(editor.lua("#scene.with('Transform'), top.children[70].children[70].exists"), "4971\ttrue");
        assert!(editor.redo() && editor.outline().is_empty());
    }
}

#[test]
fn the_selection_keeps_its_order_through_any_changes() {
    let (editor, mut random) = (Setup::only(&[]).headless(), fastrand::Rng::with_seed(4));
    let (mut all, mut expected) = (Vec::from_iter((0..40).map(|_| editor.spawn("It", None))), Vec::new());
    for _ in 0..600 {
        let some = Vec::from_iter((0..random.usize(0..12)).map(|_| all[random.usize(..all.len())]));
        let action = random.u8(0..8);
        editor.edit(|document| {
            match action {
                0 => document.select(&some),
                1 | 2 => document.deselect(&some),
                3 => {
                    let gone = all.swap_remove(random.usize(..all.len()));
                    expected.retain(|entity| *entity != gone);
                    document.destroy(gone)?;
                    all.push(document.spawn("New", Entity::NONE)?);
                }
                _ => document.select_also(&some),
            }
            Ok(())
        });
        expected.retain(|_| action != 0);
        for entity in some.into_iter().filter(|_| action != 3) {
            expected.retain(|other| *other != entity);
            expected.extend((!matches!(action, 1 | 2)).then_some(entity));
        }
        assert_eq!(
            (editor.selection(), editor.read(|document| document.selection_count())),
            (expected.clone(), expected.len())
        );
    }
}
