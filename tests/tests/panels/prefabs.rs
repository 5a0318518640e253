//! Prefabs, from Lua and by real input.

use crate::assert_no_problems;
use mortise_tests::{Setup, TestEditor, Vec3, vec3};

const LAMP: &str = "p/assets/lamp.prefab.ron";

const HELPERS: &str = r#"
function at(path)
  local found
  for name in path:gmatch("[^/]+") do
    local among = found and found.children or scene.roots()
    found = nil
    for _, entity in ipairs(among) do found = found or entity.name == name and entity end
    assert(found, path)
  end
  return found
end
function add(name, prefab, parent)
  local root = scene.instantiate("assets/" .. prefab .. ".prefab.ron", parent)
  root.name = name
  return root
end
function glow(path) return at(path):get("Light").intensity end
"#;

/// A project whose scene has Lamp(Pole(Bulb)) and a second instance of it, B.
fn lamps(setup: Setup) -> TestEditor {
    let editor = setup.headless();
    editor.editor.projects.create(&editor.sandbox.path("p"), false).unwrap();
    editor.editor.projects.open(&editor.sandbox.path("p"), None).unwrap();
    editor.lua(HELPERS);
    editor.lua(
        r#"local lamp = scene.spawn("Lamp"):add("MeshRenderer", { mesh = "builtin:cube" })
        scene.spawn("Bulb", scene.spawn("Pole", lamp)):add("Light", { intensity = 2 })
        editor.create_prefab(lamp, "assets/lamp.prefab.ron")
        add("B", "lamp")"#,
    );
    editor
}

fn reopen(editor: &TestEditor) {
    let text = editor.text();
    editor.lua("editor.save()");
    editor.editor.tabs.open_instead(&editor.sandbox.path("p/scenes/main.scene.ron")).unwrap();
    assert_eq!((editor.text(), editor.is_modified()), (text, false));
}

/// Edits a prefab in a tab of its own, saves it and comes back.
fn edit_prefab(editor: &TestEditor, file: &str, code: &str) {
    let scene = editor.editor.scenes.active();
    editor.editor.tabs.open(&editor.sandbox.path(file)).unwrap();
    editor.lua(&format!("{code}; editor.save()"));
    editor.editor.tabs.close(editor.editor.scenes.active());
    editor.editor.tabs.activate(scene);
}

#[test]
fn a_scene_holds_only_the_reference_and_the_overrides() {
    let editor = lamps(Setup::default());
    editor.lua(r#"at("B/Pole/Bulb"):set("Light", { intensity = 5 }); at("B/Pole").name = "Mast""#);
    let text = editor.text();
    assert!(text.contains(r#""Light/intensity": 5.0"#) && text.contains("lamp.prefab.ron"), "{text}");
    assert!(!text.contains("Bulb") && !text.contains("builtin:cube"), "{text}");
    reopen(&editor);
    assert_eq!(editor.outline(), "Lamp(Pole(Bulb)) B(Mast(Bulb))");
    assert_eq!(
        editor.lua(r#"glow("Lamp/Pole/Bulb"), glow("B/Mast/Bulb"), at("B"):has("MeshRenderer")"#),
        "2.0\t5.0\ttrue"
    );
    assert_no_problems(&editor);
}

#[test]
fn an_override_survives_the_renaming_and_moving_of_its_entity_in_the_prefab() {
    let editor = lamps(Setup::default());
    editor.lua(r#"at("B/Pole/Bulb"):set("Light", { intensity = 5 }); scene.spawn("Moth", at("B/Pole/Bulb"))"#);
    let steps = editor.steps();
    let change = r#"local bulb = scene.find("Bulb"); bulb.name = "Flame"; bulb:set_parent(at("Lamp"))
        bulb:set("Light", { intensity = 3, range = 4 }); at("Lamp/Pole"):destroy()"#;
    edit_prefab(&editor, LAMP, change);
    assert_eq!((editor.outline().as_str(), editor.steps()), ("Lamp(Flame) B(Flame(Moth))", steps));
    assert_eq!(editor.lua(r#"glow("Lamp/Flame"), glow("B/Flame"), at("B/Flame"):get("Light").range"#), "3.0\t5.0\t4.0");
    editor.undo();
    editor.undo();
    assert_eq!(editor.lua(r#"glow("B/Flame"), at("B/Flame"):get("Light").range"#), "3.0\t4.0");
    assert_no_problems(&editor);
}

#[test]
fn every_edit_of_an_instance_is_one_step_that_is_saved_and_undone() {
    let editor = lamps(Setup::default());
    let whole = || {
        editor.lua(
            r#"local out = {}
        for _, entity in ipairs(scene.with("Transform")) do
          out[#out + 1] = entity.id .. entity.name .. tostring(entity.active) .. tostring(entity:world_position())
          for _, name in ipairs(entity:components()) do out[#out + 1] = name .. tostring(entity:is_enabled(name)) end
        end
        return table.concat(out, " ")"#,
        )
    };
    let (mut states, first) = (vec![whole()], editor.steps().len());
    for edit in [
        r#"at("B/Pole"):set("Transform", { position = { 0, 2, 0 } })"#,
        r#"at("B/Pole"):add("Camera", { fov = 30 })"#,
        r#"at("B/Pole/Bulb"):set_enabled("Light", false)"#,
        r#"at("B/Pole/Bulb"):remove("Light")"#,
        r#"at("B"):remove("MeshRenderer")"#,
        r#"at("B"):add("Light")"#,
        r#"at("B/Pole").active = false"#,
        r#"scene.spawn("Moth", at("B/Pole/Bulb"))"#,
        r#"at("B"):duplicate()"#,
        r#"at("B/Pole/Bulb"):duplicate()"#,
        r#"at("Lamp/Pole/Bulb"):destroy()"#,
        r#"editor.run("prefab.revert", at("Lamp"))"#,
        r#"editor.run("prefab.unpack", at("B"))"#,
        r#"at("Lamp"):destroy()"#,
    ] {
        editor.lua(edit);
        states.push(whole());
        assert_eq!(editor.steps().len(), first + states.len() - 1, "{edit}");
        let (tab, copy) =
            (editor.editor.scenes.active(), editor.sandbox.write("p/scenes/copy.scene.ron", editor.text()));
        editor.editor.tabs.open(&copy).unwrap();
        assert_eq!(&whole(), states.last().unwrap(), "{edit}");
        editor.editor.tabs.close(editor.editor.scenes.active());
        editor.editor.tabs.activate(tab);
    }
    for state in states.iter().rev().skip(1) {
        assert!(editor.undo());
        assert_eq!(&whole(), state);
    }
    editor.run("history.jump", (0,));
    assert_eq!(editor.outline(), "");
    editor.run("history.jump", (100,));
    assert_eq!(&whole(), states.last().unwrap());
    assert_no_problems(&editor);
}

#[test]
fn references_into_and_out_of_an_instance_last() {
    let fixture = mortise_tests::Fixture::new("f", "#[derive(Component, Default)] struct Aim { at: Option<Entity> }");
    let editor = lamps(Setup::default().plugin(fixture.path()));
    editor.lua(
        r#"local gun = scene.spawn("Gun")
        scene.spawn("Sight", gun):add("Aim", { at = add("Torch", "lamp", gun).children[1] })
        gun:add("Aim", { at = at("B/Pole/Bulb") })
        scene.spawn("Eye"):add("Aim", { at = at("Gun/Torch/Pole") })
        scene.spawn("Ear"):add("Aim", { at = at("Gun/Sight") })
        editor.create_prefab(gun, "assets/gun.prefab.ron")
        add("Model", "gun"); add("Other", "gun"); at("Gun"):duplicate().name = "Twin""#,
    );
    reopen(&editor);
    let aims = |from: &str, to: &str| editor.lua(&format!("at({from:?}):get('Aim').at == {to}")) == "true";
    assert!(aims("Gun", "at('B/Pole/Bulb')") && aims("Twin", "at('B/Pole/Bulb')") && aims("Other", "nil"));
    assert!(
        ["Gun", "Other", "Twin"].iter().all(|gun| aims(&format!("{gun}/Sight"), &format!("at('{gun}/Torch/Pole')")))
    );
    assert!(aims("Eye", "at('Gun/Torch/Pole')") && aims("Ear", "at('Gun/Sight')"));
    assert_no_problems(&editor);
}

#[test]
fn applying_changes_every_instance_and_undo_takes_the_file_back() {
    let editor = lamps(Setup::default());
    editor.lua(
        r#"local street = scene.spawn("Street"); add("Inner", "lamp", street)
        editor.create_prefab(street, "assets/street.prefab.ron"); add("Road", "street")"#,
    );
    let before = editor.sandbox.read(LAMP);
    editor.lua(
        r#"at("B/Pole/Bulb"):set("Light", { intensity = 5, range = 7 })
        editor.run("prefab.apply", at("B/Pole/Bulb"), "Light/intensity")"#,
    );
    let lights = || {
        editor.lua(r#"glow("Lamp/Pole/Bulb"), glow("Road/Inner/Pole/Bulb"), at("Lamp/Pole/Bulb"):get("Light").range"#)
    };
    assert_eq!(lights(), "5.0\t5.0\t10.0");
    assert!(editor.text().contains("Light/range") && !editor.text().contains("Light/intensity"));
    editor.undo();
    assert_eq!((lights().as_str(), editor.sandbox.read(LAMP)), ("2.0\t2.0\t10.0", before));
    assert_eq!(editor.lua(r#"glow("B/Pole/Bulb")"#), "5.0");
    editor.redo();
    assert_eq!(lights(), "5.0\t5.0\t10.0");

    let lamp = editor.sandbox.read(LAMP);
    editor.lua(
        r#"at("Road/Inner/Pole/Bulb"):set("Light", { intensity = 9 }); at("Road"):add("Camera")
        scene.spawn("Moth", at("Road/Inner/Pole")); at("Road/Inner"):remove("MeshRenderer")
        editor.run("prefab.apply", at("Road"))"#,
    );
    assert_eq!(
        editor.outline(),
        "Lamp(Pole(Bulb)) B(Pole(Bulb)) Street(Inner(Pole(Bulb Moth))) Road(Inner(Pole(Bulb Moth)))"
    );
    let street =
        r#"glow("Street/Inner/Pole/Bulb"), at("Street"):has("Camera"), at("Street/Inner"):has("MeshRenderer")"#;
    assert_eq!((editor.lua(street).as_str(), editor.sandbox.read(LAMP)), ("9.0\ttrue\tfalse", lamp));
    assert!(!editor.text().contains("Moth") && !editor.text().contains("9.0") && !editor.text().contains("Camera"));
    assert_no_problems(&editor);
}

#[test]
fn a_prefab_that_contains_itself_is_refused_with_the_chain() {
    let editor = lamps(Setup::default());
    editor.lua(
        r#"local street = scene.spawn("Street"); add("Inner", "lamp", street)
        editor.create_prefab(street, "assets/street.prefab.ron"); editor.save()"#,
    );
    let chain =
        "a prefab cannot contain itself: assets/lamp.prefab.ron > assets/street.prefab.ron > assets/lamp.prefab.ron";
    assert!(editor.lua(r#"pcall(editor.create_prefab, at("Street"), "assets/lamp.prefab.ron")"#).contains(chain));
    assert!(
        editor.lua(&format!("pcall(editor.save, {:?})", editor.sandbox.path(LAMP))).contains("cannot contain itself")
    );
    editor.editor.tabs.open_instead(&editor.sandbox.path(LAMP)).unwrap();
    assert!(editor.lua(r#"pcall(add, "X", "street")"#).contains(chain));

    editor.sandbox.write(LAMP, editor.sandbox.read("p/scenes/main.scene.ron"));
    let outcome = editor.sandbox.mortise(["check", "p/scenes/main.scene.ron"]);
    assert!(
        outcome.stdout.contains("cannot contain itself: assets/lamp.prefab.ron > assets/lamp.prefab.ron"),
        "{}",
        outcome.stdout
    );
}

#[test]
fn a_missing_prefab_or_plugin_loses_nothing() {
    let editor = lamps(Setup::default());
    editor
        .lua(r#"at("B/Pole/Bulb"):set("Light", { intensity = 5 }); scene.spawn("Moth", at("B/Pole")); editor.save()"#);
    let (text, outline, lamp) = (editor.text(), editor.outline(), editor.sandbox.read(LAMP));
    editor.run("plugins.enable", ("prefab".to_owned(), false));
    assert_eq!((editor.outline().as_str(), &editor.text()), ("Lamp B(Moth)", &text));
    editor.run("plugins.enable", ("prefab".to_owned(), true));
    assert_eq!((&editor.outline(), &editor.text()), (&outline, &text));

    std::fs::remove_file(editor.sandbox.path(LAMP)).unwrap();
    reopen(&editor);
    assert_eq!(editor.outline(), "Lamp B(Moth)");
    assert!(editor.problems().iter().any(|problem| problem.contains("assets/lamp.prefab.ron is missing")));
    assert!(editor.lua(r#"pcall(editor.run, "prefab.unpack", at("B"))"#).contains("is missing"));
    editor.sandbox.write(LAMP, lamp);
    reopen(&editor);
    assert_eq!((editor.outline(), editor.lua(r#"glow("B/Pole/Bulb")"#).as_str()), (outline, "5.0"));
}

#[test]
fn a_game_can_make_instances_but_reach_no_other_file() {
    let editor = lamps(Setup::default());
    std::fs::copy(editor.sandbox.path(LAMP), editor.sandbox.path("outside.prefab.ron")).unwrap();
    editor.lua(r#"editor.play(); add("C", "lamp")"#);
    assert_eq!(editor.outline(), "Lamp(Pole(Bulb)) B(Pole(Bulb)) C(Pole(Bulb))");
    for path in ["../outside.prefab.ron", "project.ron"] {
        assert!(
            editor
                .lua(&format!("pcall(scene.instantiate, {path:?})"))
                .contains("is not a prefab or a model of this project")
        );
    }
}

#[test]
fn an_override_follows_a_renamed_field() {
    let fixture = mortise_tests::Fixture::new("f", "#[derive(Component, Default)] struct Fuel { left: f32 }");
    let editor = lamps(Setup::default().plugin(fixture.path()));
    edit_prefab(&editor, LAMP, r#"at("Lamp/Pole"):add("Fuel", { left = 1 })"#);
    editor.lua(r#"at("B/Pole"):set("Fuel", { left = 8 })"#);
    fixture.rebuild(r#"#[derive(Component, Default)] struct Fuel { #[field(was = "left")] litres: f32, full: bool }"#);
    editor.editor.plugins.load(&fixture.path()).unwrap();
    reopen(&editor);
    assert_eq!(editor.lua(r#"at("Lamp/Pole"):get("Fuel").litres, at("B/Pole"):get("Fuel").litres"#), "1.0\t8.0");
}

#[test]
fn a_window_marks_overrides_follows_the_disk_and_takes_a_drag() {
    let editor = lamps(Setup::default().watching()).with_window([1600, 900]);
    editor.lua(r#"editor.select(at("B/Pole"))"#);
    editor.settle();
    assert!(!editor.sees("Position is overridden"));
    editor.type_into("Position Y", "3");
    let pole = editor.selection()[0];
    editor.right_click("Position is overridden");
    editor.click("Revert to Prefab");
    assert_eq!(editor.field::<Vec3>(pole, "Transform", "position"), Vec3::ZERO);
    editor.undo();
    editor.lua(r#"editor.select(at("B"))"#);
    editor.settle();
    editor.click("Apply Pole: Transform Position");
    assert_eq!(editor.field::<Vec3>(editor.entity("Pole"), "Transform", "position"), vec3(0.0, 3.0, 0.0));

    editor.sandbox.write(LAMP, editor.sandbox.read(LAMP).replace("Bulb", "Candle"));
    editor.wait_until(|editor| editor.outline() == "Lamp(Pole(Candle)) B(Pole(Candle))");
    editor.run("window.show_panel", ("assets.panel".to_owned(),));
    editor.settle();
    editor.double_click("assets");
    editor.drag(editor.rect("lamp.prefab.ron").center(), editor.rect("Scene view").center());
    assert_eq!(editor.outline(), "Lamp(Pole(Candle)) B(Pole(Candle)) Lamp(Pole(Candle))");
    assert_no_problems(&editor);
}

#[test]
fn only_undo_and_rollback_take_an_applied_change_out_of_the_file() {
    for edit in [
        "editor.create_prefab(at 'B', 'assets/variant.prefab.ron')",
        "editor.run('prefab.unpack', at 'B') editor.create_prefab(at 'B', 'assets/other.prefab.ron')",
        "at 'B':remove('Prefab') at 'B':add('Prefab', { source = 'assets/lamp.prefab.ron' })",
        "at 'B':set('Prefab', { overrides = {}, applied = 0 })",
    ] {
        let editor = lamps(Setup::default());
        let before = editor.sandbox.read(LAMP);
        editor.lua("at 'B/Pole/Bulb':set('Light', { intensity = 5 })");
        editor.lua("pcall(editor.transaction, '', function() editor.run('prefab.apply', at 'B') error() end)");
        assert_eq!(editor.sandbox.read(LAMP), before);
        editor.lua("editor.run('prefab.apply', at 'B')");
        let (steps, applied) = (editor.steps().len(), editor.sandbox.read(LAMP));
        editor.lua(edit);
        editor.lua("at 'B/Pole/Bulb':set('Light', { range = 3 })");
        while editor.steps().len() > steps {
            assert_eq!(editor.sandbox.read(LAMP), applied, "{edit}");
            editor.undo();
        }
        assert_eq!(editor.lua("glow 'Lamp/Pole/Bulb'"), "5.0", "{edit}");
        editor.undo();
        assert_eq!(editor.sandbox.read(LAMP), before, "{edit}");
    }
}

#[test]
fn applying_a_reference_to_the_outside_leaves_the_prefabs_own() {
    lamps(Setup::default()).lua(
        "at 'B/Pole':add('Flight', { look_at = at 'B/Pole/Bulb' })
        editor.run('prefab.apply', at 'B/Pole', 'Flight')
        at 'B/Pole':set('Flight', { look_at = scene.spawn('Out'), seconds = 9 })
        editor.run('prefab.apply', at 'B')
        local flight = at 'Lamp/Pole':get('Flight')
        assert(flight.look_at == at 'Lamp/Pole/Bulb' and flight.seconds == 9)
        assert(at 'B/Pole':get('Flight').look_at == at 'Out')
        assert(select(2, pcall(editor.run, 'prefab.revert', at 'B/Pole', 'Flihgt')):find('no override \"Flihgt\"'))",
    );
}

#[test]
fn a_duplicate_has_the_edits_of_its_own_transaction() {
    let editor = lamps(Setup::default());
    let before = editor.text();
    editor.lua(
        "editor.transaction('', function()
          at 'B/Pole/Bulb':set('Light', { intensity = 9 })
          at 'B':duplicate().name = 'C'
          at 'B/Pole/Bulb':destroy()
          at 'B':duplicate().name = 'D'
        end)",
    );
    assert_eq!(editor.lua("glow 'C/Pole/Bulb', #at 'D/Pole'.children"), "9.0\t0");
    assert!(editor.undo() && editor.text() == before);
    assert_no_problems(&editor);
}

#[test]
fn a_copy_has_the_edits_of_its_own_transaction() {
    let editor = lamps(Setup::default());
    editor.lua(
        "editor.transaction('', function()
          at 'B/Pole/Bulb':set('Light', { intensity = 9 })
          editor.select(at 'B')
          editor.run('hierarchy.copy')
        end)
        editor.undo()
        editor.select()
        editor.run('hierarchy.paste')
        editor.selection()[1].name = 'C'",
    );
    assert_eq!(editor.lua("glow 'B/Pole/Bulb', glow 'C/Pole/Bulb'"), "2.0\t9.0");
    assert_no_problems(&editor);
}
