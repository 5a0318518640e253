//! A model that is exported again keeps its placements and their materials.

use crate::studio::*;

const HUT: &str = "assets/hut.obj";

/// Objects as `Name: Material 0, Material 10`, with a triangle at each x.
fn model(objects: &[&str]) -> String {
    let mut text = String::from("mtllib hut.mtl\n");
    for (name, faces) in objects.iter().map(|object| object.split_once(": ").unwrap()) {
        text += &format!("o {name}\n");
        for (material, x) in faces.split(", ").map(|face| face.split_once(' ').unwrap()) {
            text += &format!("usemtl {material}\nv {x} 0 0\nv {x} 1 0\nv {x} 0 1\nf -3 -2 -1\n");
        }
    }
    text
}

/// Each material's colour follows from the length of its name.
fn export(sandbox: &mortise_tests::Sandbox, objects: &[&str]) {
    let mut names: Vec<&str> = objects
        .iter()
        .flat_map(|object| {
            object.split([' ', ',']).filter(|word| word.starts_with(char::is_uppercase) && !word.ends_with(':'))
        })
        .collect();
    names.sort();
    names.dedup();
    sandbox.write(
        "p/assets/hut.mtl",
        names.iter().map(|name| format!("newmtl {name}\nKd 0.{} 0 0\n", name.len())).collect::<String>(),
    );
    sandbox.write("p/assets/hut.obj", model(objects));
}

fn placed(objects: &[&str]) -> Studio {
    let studio = Studio::new();
    export(&studio.sandbox, objects);
    studio.write("assets/Mine.material.ron", "(format: 1)");
    studio.lua(&format!("editor.import({:?}) editor.save()", studio.path(HUT)));
    studio
}

/// What the scene draws, as `x:material` in the order of x.
fn drawn(studio: &Studio) -> String {
    studio.lua(&format!("editor.export({:?})", studio.sandbox.path("out.obj")));
    let (text, mut xs, mut material, mut faces) = (studio.sandbox.read("out.obj"), Vec::new(), "", Vec::new());
    for line in text.lines() {
        match line.split([' ', '/']).collect::<Vec<_>>()[..] {
            ["usemtl", name, ..] => material = name,
            ["v", x, ..] => xs.push(x.parse::<f32>().unwrap() as i32),
            ["f", corner, ..] => faces.push((xs[corner.parse::<usize>().unwrap() - 1], material)),
            _ => {}
        }
    }
    faces.sort();
    faces.iter().map(|(x, material)| format!("{x}:{material}")).collect::<Vec<_>>().join(" ")
}

#[test]
fn slots_keep_their_materials_when_they_are_reordered_removed_added_and_renamed() {
    let mut studio = placed(&["Hut: Wall 0, Door 1, Shingle 2"]);
    studio.lua(
        "local hut = f 'Hut':get('MeshRenderer') hut.materials[3] = 'assets/Mine.material.ron'
        f 'Hut':set('MeshRenderer', hut) editor.save()",
    );
    for (objects, expected) in [
        ("Hut: Shingle 2, Wall 0, Door 1", "0:Wall 1:Door 2:Mine"),
        ("Hut: Shingle 2, Wall 0", "0:Wall 2:Mine"),
        ("Hut: Chimneypot 3, Shingle 2, Wall 0", "0:Wall 2:Mine 3:Chimneypot"),
        ("Hut: Door 1, Chimneypot 3, Shingel 2, Wall 0", "0:Wall 1:Door 2:Mine 3:Chimneypot"),
    ] {
        export(&studio.sandbox, &[objects]);
        studio.refresh();
        assert_eq!((drawn(&studio).as_str(), studio.problems()), (expected, vec![]), "{objects}");
        studio = studio.hand_over(|_| {});
        assert_eq!((drawn(&studio).as_str(), studio.check().as_str()), (expected, ""), "{objects}");
        studio.save();
    }
    studio.lua(&format!("f 'hut':destroy() editor.import({:?})", studio.path(HUT)));
    assert_eq!(drawn(&studio), "0:Wall 1:Door 2:Shingel 3:Chimneypot");
}

#[test]
fn meshes_are_known_by_name_contents_or_place_and_one_that_has_gone_warns_once() {
    let studio = placed(&["Wall: Wall 0", "Post: Oak 1", "Gate: Oak 2"]);
    studio.lua("f 'Wall':duplicate() f 'Gate':duplicate() editor.save()");
    assert_eq!(
        studio.lua("f 'Wall':get('MeshRenderer').mesh, material 'Wall'"),
        "assets/hut.obj#Wall\tassets/hut.obj#Wall"
    );
    let studio =
        studio.hand_over(|sandbox| export(sandbox, &["New: Oak 9", "Door: Oak 2", "Pillar: Oak 1", "Stones: Wall 0"]));
    assert_eq!((drawn(&studio).as_str(), studio.problems()), ("0:Wall 0:Wall 1:Oak 2:Oak 2:Oak", vec![]));
    studio.save();
    assert!(studio.file(SCENE).contains("#Post\", \"assets/hut.obj#Pillar\")"));

    export(&studio.sandbox, &["New: Oak 9", "Door: Oak 2", "Column: Oak 5", "Stones: Wall 0"]);
    studio.refresh();
    assert_eq!(drawn(&studio), "0:Wall 0:Wall 2:Oak 2:Oak 5:Oak");
    assert!(studio.problems()[0].contains("the mesh \"Column\" is taken for \"Pillar\""), "{:?}", studio.problems());

    export(&studio.sandbox, &["Post: Oak 1", "Column: Oak 5", "Stones: Wall 0"]);
    studio.refresh();
    studio.run("geometry.measure", ());
    assert_eq!(studio.problems()[1..], ["assets/hut.obj#Gate is missing: assets/hut.obj has no such part"]);
    assert_eq!(drawn(&studio), "0:Wall 0:Wall 1:Oak");
    assert!(studio.check().contains("\"Gate\" has a broken reference"));
}

#[test]
fn a_scene_of_the_first_release_keeps_its_numbered_names_and_follows_a_new_export() {
    let studio = Studio::new();
    export(&studio.sandbox, &["Wall: Wall 0, Door 1"]);
    let index = r#"(format: 1, files: {"0123456789abcdef": (path: "assets/hut.obj", was: "", size: 1, hash: "0")})"#;
    let part = |name: &str| format!(r#"Asset("0123456789abcdef#{name}", "assets/hut.obj#{name}")"#);
    let scene = format!(
        r#"(format: 1, entities: [(id: "00000000-0000-4000-8000-000000000001", name: "Hut",
            components: {{"MeshRenderer": (mesh: {}, materials: [{}, {}])}})])"#,
        part("Wall"),
        part("Wall 2"),
        part("Door")
    );
    let mut studio = studio;
    for objects in ["Wall: Wall 0, Door 1", "Wall: Door 1, Wall 0"] {
        studio = studio.hand_over(|sandbox| {
            export(sandbox, &[objects]);
            sandbox.write("p/assets.ron", index);
            sandbox.write("p/scenes/main.scene.ron", &scene);
        });
        assert_eq!((drawn(&studio).as_str(), studio.problems()), ("0:Wall 1:Door", vec![]));
        studio.refresh();
    }
    let studio = studio.hand_over(|sandbox| {
        export(sandbox, &["Cabin: Door 1, Brick 0"]);
        sandbox.write("p/assets.ron", index);
    });
    assert_eq!(drawn(&studio), "0:Brick 1:Door");
}

#[test]
fn a_slot_with_another_material_shows_that_unless_the_user_had_chosen_one() {
    let studio = placed(&["Wall: Oak 0", "Door: Oak 1", "Roof: Oak 2, Slate 3"]);
    studio.lua("f 'Door':set('MeshRenderer', { materials = { 'assets/Mine.material.ron' } }) editor.save()");
    export(&studio.sandbox, &["Wall: Slate 0", "Door: Slate 1", "Roof: Oak 2, Slate 3"]);
    studio.refresh();
    assert_eq!(drawn(&studio), "0:Slate 1:Mine 2:Oak 3:Slate");
    studio.lua(&format!("editor.import({:?}) editor.save()", studio.path(HUT)));
    let studio = studio.hand_over(|sandbox| export(sandbox, &["Wall: Oak 0", "Door: Oak 1", "Roof: Oak 2, Slate 3"]));
    assert_eq!(drawn(&studio), "0:Oak 0:Oak 1:Mine 1:Oak 2:Oak 2:Oak 3:Slate 3:Slate");
}

#[test]
fn parts_are_followed_in_a_model_that_was_never_drawn_or_is_used_whole_or_only_by_a_prefab() {
    let studio = Studio::new();
    export(&studio.sandbox, &["Wall: Oak 0", "Door: Oak 1"]);
    studio.lua(&format!(
        "scene.spawn('Whole'):add('MeshRenderer', {{ mesh = '{HUT}' }})
        local door = scene.spawn('Door'):add('MeshRenderer', {{ mesh = '{HUT}#Door' }})
        editor.create_prefab(door, 'assets/door.prefab.ron') editor.create_prefab(f 'Whole', 'assets/whole.prefab.ron')"
    ));
    let studio = studio.hand_over(|sandbox| export(sandbox, &["Gate: Oak 1", "Wall: Oak 0"]));
    studio.lua("scene.instantiate('assets/whole.prefab.ron')");
    assert!(drawn(&studio).starts_with("0:"), "{}", drawn(&studio));
    studio.lua("f 'Whole':destroy() scene.instantiate('assets/door.prefab.ron')");
    assert!(drawn(&studio).starts_with("1:"), "{}", drawn(&studio));
}

#[test]
fn a_model_is_not_moved_beside_another_side_file_of_the_same_name() {
    let studio = placed(&["Wall: Oak 0"]);
    studio.write("assets/other/hut.mtl", "newmtl Oak\nKd 0 0 1\n");
    let refusal = studio.lua(&format!("failure(editor.run, 'assets.move', '{HUT}', 'assets/other/hut.obj')"));
    assert!(refusal.contains("would use assets/other/hut.mtl in place of assets/hut.mtl"), "{refusal}");
    studio.lua(&format!("editor.run('assets.move', '{HUT}', 'assets/empty/hut.obj')"));
    assert_eq!(drawn(&studio), "0:Oak");
}
