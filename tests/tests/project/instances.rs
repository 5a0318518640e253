//! Nothing empties a prefab instance, or loses its overrides or the references to its parts.

use crate::studio::*;
use mortise_tests::*;

#[test]
fn a_scene_that_still_has_applied_children_settles_only_those() {
    let studio = Studio::new();
    studio.lua(
        "lamp() editor.create_prefab(scene.spawn('Bug', scene.spawn('Moth')):add('Light').parent, 'assets/moth.prefab.ron')
        scene.spawn('Plug', scene.spawn('Cord', f 'Pole'):add('Light', { intensity = 3 })) f 'Moth':set_parent(f 'Bulb')
        scene.spawn('Tag', f 'Lamp') editor.save() editor.run('prefab.apply', f 'Lamp')",
    );
    studio.reopen(SCENE);
    assert_eq!(
        (studio.outline().as_str(), studio.is_modified()),
        ("Lamp(Pole(Bulb(Moth(Bug)) Cord(Plug)) Tag)", false)
    );
    assert!(!studio.text().contains("Cord") && studio.text().contains("overrides: {}"));

    // The saved scene has gone on in its own way, and so has the prefab.
    let lamp = studio.file("assets/lamp.prefab.ron");
    studio.rename("assets/lamp.prefab.ron", "../away");
    studio.reopen(SCENE);
    studio.lua("f 'Cord':set('Light', { intensity = 7 }) f 'Bug':set('Light', { intensity = 8 }) scene.spawn('Knot', f 'Cord') f 'Tag':set_parent(nil) editor.save()");
    studio.write("assets/lamp.prefab.ron", lamp.replace("Plug", "Socket").replace("Bulb", "Flame"));
    studio.reopen(SCENE);
    assert_eq!(studio.outline(), "Lamp(Pole(Flame(Moth(Bug)) Cord(Plug Knot))) Tag");
    studio.lua("f 'Lamp':set('Transform', { position = { 1, 0, 0 } }) editor.save()");
    studio.reopen(SCENE);
    assert_eq!(
        (studio.lua("glow 'Cord', glow 'Bug', glow 'Lamp'").as_str(), studio.check().as_str()),
        ("7.0\t8.0\t1.0", "")
    );
}

#[test]
fn an_instance_that_cannot_be_built_is_shown_as_broken_and_nothing_rewrites_it() {
    let studio = Studio::with(Setup::default().without(&["viewport"]));
    studio.lua(
        "lamp():set('Light', { intensity = 7 }) f 'Bulb':set('Light', { intensity = 4 }) scene.spawn('Moth', f 'Bulb')",
    );
    let lamp = studio.file("assets/lamp.prefab.ron");
    studio.write("assets/lamp.prefab.ron", "<<<<<<< HEAD");
    studio.refresh();
    studio.lua("f 'Lamp':set('Transform', { position = { 1, 0, 0 } }).name = 'Broken' f 'Broken':duplicate() editor.select(f 'Broken')");
    for command in ["apply", "revert", "unpack"] {
        assert!(
            studio
                .lua(&format!("failure(editor.run, 'prefab.{command}', f 'Broken')"))
                .contains("\"Broken\" is left as it is")
        );
    }
    studio.save();
    assert!(studio.check().contains("the instance \"Broken\" is broken"));
    let studio = studio.windowed();
    assert!(studio.sees("Broken Prefab section"));
    studio.write("assets/lamp.prefab.ron", lamp);
    studio.refresh();
    studio.settle();
    assert_eq!(
        (studio.outline().as_str(), studio.sees("Broken Prefab section")),
        ("Broken(Pole(Bulb(Moth))) Broken(Pole(Bulb(Moth)))", false)
    );
    assert_eq!(studio.lua("glow 'Broken', glow 'Bulb'"), "7.0\t4.0");
}

#[test]
fn a_missing_nested_prefab_stops_unpack_and_apply() {
    let studio = Studio::new();
    studio.lua("lamp():set_parent(scene.spawn('Room')) editor.create_prefab(f 'Room', 'assets/room.prefab.ron')");
    studio.lua("f 'Bulb':set('Light', { intensity = 4 }) f 'Lamp':set('Light', { intensity = 5 })");
    studio.rename("assets/lamp.prefab.ron", "../away");
    studio.refresh();
    for command in ["apply", "unpack"] {
        assert!(
            studio
                .lua(&format!("failure(editor.run, 'prefab.{command}', f 'Room')"))
                .contains("lamp.prefab.ron is missing")
        );
    }
    studio.lua("f 'Lamp'.name = 'Torch'");
    studio.rename("../away", "assets/lamp.prefab.ron");
    studio.refresh();
    assert_eq!(studio.lua("glow 'Bulb', glow 'Torch'"), "4.0\t5.0");
}

#[test]
fn regrouping_inside_a_prefab_keeps_a_scenes_overrides_children_and_references() {
    let studio = Studio::new();
    studio.lua("lamp():set_parent(scene.spawn('Room')) editor.create_prefab(f 'Room', 'assets/room.prefab.ron') f 'Room':destroy()");
    studio.lua(
        "scene.instantiate('assets/room.prefab.ron') scene.spawn('Moth', f 'Bulb':set('Light', { intensity = 5 }))",
    );
    studio.lua("scene.spawn('Eye'):add('Flight', { look_at = f 'Bulb' }) editor.save()");
    for regroup in [
        "f 'Lamp':set_parent(scene.spawn('Corner', f 'Room')) editor.create_prefab(f 'Corner', 'assets/corner.prefab.ron')",
        "editor.create_prefab(f 'Corner', 'assets/variant.prefab.ron')",
        "editor.create_prefab(scene.spawn('Wall', f 'Room'), 'assets/wall.prefab.ron') f 'Corner':set_parent(f 'Wall') editor.run('prefab.apply', f 'Wall')",
        "editor.select(f 'Wall') editor.run('hierarchy.cut') editor.select(scene.spawn('Side', f 'Room')) editor.run('hierarchy.paste_as_child')",
        "editor.create_prefab(f 'Side', 'assets/side.prefab.ron') f 'Bulb':set('Light', { range = 2 }) editor.run('prefab.apply', f 'Side')",
        "editor.run('prefab.unpack', f 'Side')",
    ] {
        studio.reopen("assets/room.prefab.ron");
        studio.lua(&format!("{regroup} editor.save()"));
        studio.reopen(SCENE);
        let found = studio.lua("glow 'Bulb', f 'Moth'.parent.name, f 'Eye':get('Flight').look_at.name");
        assert_eq!(found, "5.0\tBulb\tBulb", "{regroup}");
    }
    assert_eq!((studio.lua("f 'Bulb':get('Light').range").as_str(), studio.problems()), ("2.0", vec![]));
}

#[test]
fn cut_and_paste_keeps_ids_once_and_copy_never() {
    let studio = Studio::new();
    studio.lua("lamp() scene.spawn('Shelf') eye = scene.spawn('Eye'):add('Flight', { look_at = f 'Bulb':set('Light', { intensity = 5 }) })");
    let (before, steps) = (studio.text(), studio.steps().len());
    for (what, under, outline) in [
        ("Lamp", "Shelf", "Shelf(Lamp(Pole(Bulb))) Eye"),
        ("Bulb", "Lamp", "Shelf(Lamp(Pole Bulb)) Eye"),
        ("Bulb", "Shelf", "Shelf(Lamp(Pole) Bulb) Eye"),
    ] {
        studio.lua(&format!("editor.select(f '{what}') editor.run('hierarchy.cut') editor.select(f '{under}') editor.run('hierarchy.paste_as_child')"));
        assert_eq!(
            (studio.outline().as_str(), studio.lua("eye:get('Flight').look_at == f 'Bulb', glow 'Bulb'").as_str()),
            (outline, "true\t5.0")
        );
    }
    studio.lua("editor.run('prefab.revert', f 'Lamp') editor.run('hierarchy.paste')");
    assert_eq!(studio.outline(), "Shelf(Lamp(Pole) Bulb Bulb) Eye");
    studio.run("history.jump", (steps,));
    assert_eq!((studio.text(), studio.outline().as_str()), (before, "Lamp(Pole(Bulb)) Shelf Eye"));
    studio.lua("editor.select(f 'Lamp') editor.run('hierarchy.copy') editor.run('hierarchy.delete') editor.run('hierarchy.paste')");
    assert_eq!(studio.lua("eye:get('Flight').look_at.exists"), "false");
}

#[test]
fn apply_all_brings_back_nothing_that_was_deleted_or_removed() {
    let studio = Studio::new();
    studio.lua("lamp():set_parent(scene.spawn('Room')) scene.spawn('Wing', scene.spawn('Moth', f 'Bulb')) f 'Lamp':remove('Light')");
    studio.lua("editor.create_prefab(f 'Room', 'assets/room.prefab.ron') f 'Pole':destroy() f 'Lamp':add('Light', { intensity = 3 })");
    studio.lua("editor.run('prefab.apply', f 'Room') f 'Room':destroy() scene.instantiate('assets/room.prefab.ron')");
    assert_eq!((studio.outline().as_str(), studio.lua("glow 'Lamp'").as_str()), ("Room(Lamp)", "3.0"));
}

#[test]
fn many_overrides_are_undone_one_by_one_saved_and_recovered() {
    let studio = Studio::new();
    studio.lua("root = scene.spawn('R') for i = 1, 60 do scene.spawn('C', root):add('Light') end editor.create_prefab(root, 'a.prefab.ron')");
    let total = || {
        studio.lua(
            "local sum = 0 for _, c in ipairs(root.children) do sum = sum + c:get('Light').intensity end return sum",
        )
    };
    let mut texts = vec![studio.text()];
    for number in 1..=60 {
        studio.lua(&format!("root.children[{number}]:set('Light', {{ intensity = 2 }})"));
        texts.push(studio.text());
    }
    studio.lua("editor.run('prefab.revert', root.children[9], 'Light') editor.run('plugins.reload', 'prefab')");
    assert_eq!(total(), "119.0");
    for (count, text) in texts.iter().enumerate().rev() {
        studio.undo();
        assert_eq!((&studio.text(), total()), (text, format!("{}.0", 60 + count)));
    }
}

#[test]
fn discard_in_project_reaches_overrides_prefabs_and_closed_scenes_and_is_one_step() {
    let track = |fields: &str, point: &str| {
        format!(
            "#[derive(Data, Default)] struct Point {{ {point} }} #[derive(Component, Default)] struct Track {{ keep: f32, points: Vec<Point>, {fields} }}"
        )
    };
    let fixture = Fixture::new("f", &track("speed: f32, gone: f32", "x: f32, width: f32"));
    let studio = Studio::with(headless().plugin(fixture.path()));
    studio.lua("editor.create_prefab(scene.spawn('Part', scene.spawn('Root')):add('Track', { gone = 71 }).parent, 'a.prefab.ron')");
    studio.lua(
        "f 'Part':set('Track', { keep = 1, speed = 72, gone = 73, points = { { x = 2, width = 74 } } }) editor.save()",
    );
    studio.write("scenes/closed.scene.ron", studio.text());
    fixture.rebuild(&track("speed: String", "x: f32"));
    studio.editor.editor.plugins.load(&fixture.path()).unwrap();
    let before = (studio.files(), studio.text());
    studio.lua("editor.run('unclaimed.discard_in_project', 'f.Track')");
    for text in [studio.text(), studio.file("scenes/closed.scene.ron"), studio.file("a.prefab.ron")] {
        assert!(!["71.0", "72.0", "73.0", "74.0", "Displaced"].iter().any(|value| text.contains(value)), "{text}");
    }
    assert!(studio.file("scenes/closed.scene.ron").contains(r#""f.Track/keep": 1.0, "f.Track/points": [(x: 2.0)]"#));
    studio.undo();
    assert_eq!((studio.files(), studio.text()), before);

    studio.lua(
        "editor.run('plugins.enable', 'f', false) editor.run('unclaimed.discard_in_project', 'f.Track') editor.save()",
    );
    assert!(!studio.files().values().any(|text| text.contains("Track/") || text.contains("Track\": (")));
}

#[test]
fn keep_changes_during_a_shake_or_a_blend_keeps_only_the_users_own() {
    let studio = Studio::new();
    studio.lua("camera = scene.spawn('Camera'):add('Camera') editor.play() editor.step() director.shake(0.3, 2) director.blend(camera, 2) editor.step()");
    studio.lua("camera:set('Camera', { fov = 33 }) editor.select(camera) editor.run('play.keep_changes', 'Camera') editor.stop()");
    assert_eq!(studio.lua("camera:get('Camera').primary, camera:get('Camera').fov"), "true\t33.0");
}

#[test]
fn the_children_of_a_part_that_has_a_stand_in_still_show_and_survive_an_apply() {
    let studio = Studio::new();
    studio.lua(
        "lamp() scene.spawn('Shade', f 'Lamp') editor.save()
        f 'Shade':set_parent(f 'Bulb') scene.spawn('Tassel', f 'Shade') editor.run('prefab.apply', f 'Lamp')",
    );
    studio.reopen(SCENE);
    assert_eq!(studio.lua("f 'Shade'.parent.name, f 'Tassel'.parent.name"), "Lamp\tBulb");
    studio.lua("editor.run('prefab.apply', f 'Lamp')");
    assert_eq!(studio.lua("f 'Shade'.parent.name, f 'Tassel'.parent.name"), "Lamp\tShade");
    assert!(studio.file("assets/lamp.prefab.ron").contains("Tassel"));
}

#[test]
fn a_deleted_part_comes_back_as_its_prefab_now_has_it() {
    let studio = Studio::new();
    studio.lua("lamp() f 'Pole':destroy()");
    let prefab = studio.file("assets/lamp.prefab.ron");
    studio.write("assets/lamp.prefab.ron", prefab.replace("\"Bulb\"", "\"Globe\""));
    studio.refresh();
    assert!(studio.undo());
    assert_eq!(studio.lua("f 'Globe'.parent.name, scene.find('Bulb')"), "Pole\tnil");
}
