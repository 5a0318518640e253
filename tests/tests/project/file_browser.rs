//! The Project panel as a file browser: many files at once, the keyboard, filters and shared materials.

use crate::studio::*;
use egui::{Modifiers, PointerButton};
use mortise_tests::{Setup, boxes, write_kit};

fn browser() -> Studio {
    Studio::with(Setup::default().without(&["viewport"])).windowed()
}

fn assets(studio: &Studio) -> String {
    let files = studio.files().into_keys().filter_map(|file| Some(file.strip_prefix("assets/")?.to_owned()));
    Vec::from_iter(files.filter(|file| !file.is_empty() && !file.ends_with('/'))).join(" ")
}

/// Exports GLB files that each hold their own copy of one texture and one material.
fn textured_kit(studio: &Studio, names: &[&str]) {
    let maker = Studio::new();
    maker.write("assets/atlas.png", png([200, 90, 0]));
    maker.lua("editor.create_asset('assets/Stone.material.ron', { texture = 'assets/atlas.png' })");
    for name in names {
        let file = studio.sandbox.write(&format!("kit/{name}.glb"), "");
        maker.lua(&format!(
            "local piece = paint('{name}', 'assets/Stone.material.ron') editor.export({file:?}) piece:destroy()"
        ));
    }
}

#[test]
fn files_and_folders_dropped_on_the_panel_are_only_copied_as_one_step() {
    let studio = browser();
    write_kit(&studio.sandbox, "desktop/kit");
    let mut dropped =
        Vec::from_iter((0..44).map(|number| studio.sandbox.write(&format!("desktop/{number}.obj"), TRIANGLE)));
    dropped.push(studio.sandbox.path("desktop/kit"));
    studio.drop_files(&dropped, studio.rect("Project files").center());
    studio.wait_until(|editor| !editor.steps().is_empty());
    assert_eq!((studio.steps(), studio.outline().as_str()), (vec!["Import 50 Files".into()], ""));
    assert!(studio.path("assets/43.obj").exists() && studio.path("assets/kit/wall.obj").exists());
    studio.undo();
    assert_eq!((assets(&studio).as_str(), studio.problems()), ("", vec![]));
}

#[test]
fn large_files_are_copied_on_another_thread_and_are_still_one_step_that_leaves_nothing_behind() {
    let (studio, padding) =
        (Studio::with(Setup::default().without(&["viewport"]).watching()).windowed(), "# padding\n".repeat(120_000));
    let model = format!("mtllib hut.mtl\n{TRIANGLE}{padding}");
    let files = [("hut.obj", &model), ("hut.mtl", &padding), ("notes.txt", &padding)];
    let [hut, _, notes] = files.map(|(name, text)| studio.sandbox.write(&format!("desktop/{name}"), text));
    let hidden = || {
        let names = std::fs::read_dir(studio.path("")).unwrap().map(|entry| entry.unwrap().file_name());
        names.filter(|name| name.to_string_lossy().starts_with(".mortise-saving-")).count()
    };
    let import_both = || {
        studio.run("assets.import_files", (vec![hut.to_str().unwrap().to_owned(), notes.to_str().unwrap().to_owned()],))
    };
    studio.run("assets.import_later", (hut.to_str().unwrap().to_owned(),));
    studio.wait_until(|editor| !editor.steps().is_empty());
    assert_eq!((studio.steps(), assets(&studio).as_str()), (vec!["Add hut".into()], "hut hut/hut.mtl hut/hut.obj"));
    studio.undo();
    assert_eq!((assets(&studio).as_str(), studio.outline().as_str()), ("", ""));
    studio.redo();
    assert!(studio.file("assets/hut/hut.obj") == model && studio.outline().contains("hut"));
    studio.undo();

    import_both();
    studio.wait_until(|editor| editor.steps() == ["Import 2 Files"]);
    assert!(studio.file("assets/desktop/notes.txt") == padding && hut.exists());
    // Files that are there already are not copied again, so their early copies are not used.
    studio.undo();
    studio.write("assets/notes.txt", &padding);
    studio.run("assets.import_files", (vec![notes.to_str().unwrap().to_owned()],));
    studio.wait_until(|editor| !editor.sees("Copying files into the project"));
    assert_eq!((assets(&studio).as_str(), hidden(), studio.problems()), ("notes.txt", 0, vec![]));
}

#[test]
fn the_import_dialog_takes_several_files_and_leaves_out_a_broken_one() {
    let studio = browser();
    write_kit(&studio.sandbox, "kit");
    studio.sandbox.write("kit/door.obj", "f 1 2 3");
    studio.menu(&["File", "Import…"]);
    studio.type_into("File name", studio.sandbox.path("kit").to_str().unwrap());
    studio.click("crate.obj");
    studio.click_with(studio.rect("fence.obj").center(), PointerButton::Primary, Modifiers::SHIFT);
    studio.click("Open");
    studio.wait_until(|editor| !editor.steps().is_empty());
    assert_eq!(assets(&studio), "crate.obj fence.obj");
    assert!(studio.problems()[0].contains("door.obj"), "{:?}", studio.problems());
}

#[test]
fn a_kit_shares_one_material_and_one_texture_that_can_be_edited() {
    let studio = Studio::new();
    textured_kit(&studio, &["arch", "beam", "post"]);
    let import = |names: &str| {
        studio.lua(&format!("local at = {:?} editor.run('assets.import_files', {names})", studio.sandbox.path("kit/")))
    };
    import("{ at .. 'arch.glb', at .. 'beam.glb' }");
    import("{ at .. 'post.glb' }");
    let listed = "table.concat(editor.assets('material'), ' '), table.concat(editor.assets('image'), ' ')";
    assert_eq!(studio.lua(listed), "assets/Stone.material.ron\tassets/atlas.png");
    studio.lua("for _, name in ipairs({ 'arch', 'post' }) do scene.instantiate('assets/' .. name .. '.glb') end");
    let used = "local found = {} for at, one in ipairs(scene.with('MeshRenderer')) do found[at] = one:get('MeshRenderer').materials[1] end
        return table.concat(found, ' ')";
    assert_eq!(studio.lua(used), "assets/Stone.material.ron assets/Stone.material.ron");
    studio.save();
    let studio = studio.hand_over(|_| {});
    assert_eq!(
        (studio.lua(used).as_str(), studio.check().as_str()),
        ("assets/Stone.material.ron assets/Stone.material.ron", "")
    );
}

#[test]
fn a_models_material_is_extracted_in_the_inspector_and_undo_puts_it_back() {
    let studio = browser();
    studio.write("assets/hut.mtl", "newmtl Clay\nKd 1 0 0\n");
    studio.write("assets/hut.obj", format!("mtllib hut.mtl\nusemtl Clay\n{}", boxes(&[("Hut", [0.0; 3], [1.0; 3])])));
    studio.lua("scene.instantiate('assets/hut.obj')");
    studio.refresh();
    studio.click("hut.obj");
    studio.click("Extract Clay");
    assert_eq!(studio.lua("material 'Hut'"), "assets/Clay.material.ron");
    studio.type_into("Roughness", "0.25");
    assert!(studio.file("assets/Clay.material.ron").contains("roughness: 0.25"));
    studio.lua("editor.undo() editor.undo()");
    studio.settle();
    assert_eq!(
        (studio.lua("material 'Hut'").as_str(), assets(&studio).as_str()),
        ("assets/hut.obj#Clay", "hut.mtl hut.obj")
    );
}

#[test]
fn edit_commands_act_on_the_files_while_the_panel_has_the_focus() {
    let studio = browser();
    ["a", "b", "c"].into_iter().for_each(|name| studio.write(&format!("assets/{name}.obj"), TRIANGLE));
    studio.lua("scene.spawn('Stays')");
    studio.refresh();
    studio.click("a.obj");
    studio.click_with(studio.rect("c.obj").center(), PointerButton::Primary, Modifiers::COMMAND);
    studio.press("Ctrl+D");
    assert_eq!(assets(&studio), "a 2.obj a.obj b.obj c 2.obj c.obj");
    studio.menu(&["Edit", "Delete"]);
    assert_eq!(assets(&studio), "a.obj b.obj c.obj");
    studio.press("Ctrl+A");
    studio.press("Delete");
    assert_eq!((assets(&studio).as_str(), studio.outline().as_str()), ("", "Stays"));
    studio.press("Ctrl+Z");
    assert_eq!(assets(&studio), "a.obj b.obj c.obj");

    studio.click("Stays");
    studio.press("Ctrl+A");
    studio.press("Delete");
    assert_eq!((assets(&studio).as_str(), studio.outline().as_str()), ("a.obj b.obj c.obj", ""));
}

#[test]
fn files_are_filtered_by_type_and_an_entitys_asset_is_revealed() {
    let studio = browser();
    write_kit(&studio.sandbox, "p/assets/kit");
    studio.write("assets/Red.material.ron", "(format: 1)");
    studio.refresh();
    studio.menu(&["Filter by type", "Model"]);
    assert!(studio.sees("wall.obj") && !studio.sees("Red.material.ron"));
    studio.menu(&["Filter by type", "Material"]);
    assert!(!studio.sees("wall.obj") && studio.sees("Red.material.ron"));
    studio.lua("editor.select(scene.instantiate('assets/kit/door.obj'))");
    studio.menu(&["Edit", "Show Asset in Project"]);
    assert!(studio.sees("wall.obj") && studio.sees("assets/kit/door.obj"));
}

#[test]
fn a_new_scene_in_the_window_has_a_camera_and_a_light_and_others_are_empty() {
    let studio = browser();
    assert_eq!(studio.outline(), "");
    studio.menu(&["File", "New Scene"]);
    assert_eq!((studio.outline().as_str(), studio.is_modified()), ("Camera Directional Light", false));
    assert_eq!(studio.lua("#scene.with('Camera'), #scene.with('Light')"), "1\t1");
    assert_eq!(studio.sandbox.lua("print(scene.count())").ok(), "0\n");
}

#[test]
fn a_selected_script_shows_its_text_and_a_button_to_edit_it() {
    let studio = Studio::with(Setup::default());
    studio.write("assets/door.lua", "return { properties = { width = 2 } }");
    studio.refresh();
    let studio = studio.windowed();
    studio.click("door.lua");
    studio.wait_until(|editor| editor.sees_part("Edit Script") && editor.sees_part("width = 2"));
}
