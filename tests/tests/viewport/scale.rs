//! Large scenes in a view: what an edit costs, counted, and that patching gives what reading anew does.

use crate::bench::{Bench, SPATIAL, part};
use egui_kittest::kittest::Queryable;
use mortise_tests::{Entity, Setup, Vec3, fields, vec3};

/// Groups of one parent and 99 children, with `Cube 55` in sight.
fn field_of_cubes(count: u32) -> Bench {
    let bench = Bench::with(Setup::only(&[SPATIAL, &["hierarchy", "editing", "inspector"]].concat()).watching());
    mortise_window::gpu::device(&bench.editor).unwrap().skips_passes.set(true);
    bench.edit(|document| {
        let mut group = Entity::NONE;
        (0..count).try_for_each(|number| {
            let cube =
                document.spawn(&format!("Cube {number}"), if number % 100 == 0 { Entity::NONE } else { group })?;
            let cell = |number: u32| vec3((number % 10) as f32, 0.0, (number / 10) as f32);
            let position = if number % 100 == 0 { cell(number / 100) * 20.0 } else { cell(number % 100) * 1.5 };
            group = if number % 100 == 0 { cube } else { group };
            document.set(cube, "Transform", fields!(position: position))?;
            document.add(cube, "MeshRenderer", fields!())
        })
    });
    bench.select(&[bench.entity("Cube 55")]);
    bench.look(vec3(-20.0, 20.0, -20.0), vec3(7.5, 0.0, 7.5));
    bench
}

/// The draw calls, the bytes sent and the entities read for an action and the frame that shows it.
fn cost(bench: &Bench, action: impl FnOnce()) -> [u64; 3] {
    bench.settle();
    let device = mortise_window::gpu::device(&bench.editor).unwrap();
    _ = (device.draws.take(), device.bytes_sent.take());
    action();
    bench.window().harness().unwrap().step();
    [device.draws.get(), device.bytes_sent.get(), *bench.editor.calls.profile.summary().reads.0.last().unwrap()]
}

#[test]
fn one_edit_costs_the_same_among_a_thousand_and_among_thirty_thousand() {
    let [few, many] = [1000, 30_000].map(|count| {
        let bench = field_of_cubes(count);
        let [cube, other, group] = ["Cube 55", "Cube 56", "Cube 500"].map(|name| bench.entity(name));
        let costs = [
            cost(&bench, || bench.edit(|document| document.rename(cube, "Renamed"))),
            cost(&bench, || bench.set(other, "Transform", fields!(position: Vec3::Y))),
            cost(&bench, || bench.set_parent(other, Some(group)).unwrap()),
            cost(&bench, || assert!(bench.undo())),
            cost(&bench, || bench.select(&[other])),
            cost(&bench, || bench.begin_copy()),
            cost(&bench, || bench.set(cube, "Transform", fields!(position: Vec3::Y * 2.0))),
            cost(&bench, || bench.end_copy()),
        ];
        assert_eq!(cost(&bench, || ())[..2], [0, 0]);
        costs
    });
    assert_eq!(many[0][..2], [0, 0], "a name is not drawn");
    assert!(many[1][0] > 0 && many[7][0] > 0, "a move is drawn, and so is its end with the game");
    for (small, large) in few.into_iter().zip(many) {
        assert!(large[0] <= small[0] && large[1] < 8000 && large[2] < small[2] + 50, "{few:?} and {many:?}");
    }
}

#[test]
fn rays_find_their_cube_in_a_large_scattered_scene() {
    let (bench, mut random) = (Bench::headless(), fastrand::Rng::with_seed(8));
    let mut cells: Vec<u16> = (0..4900).collect();
    random.shuffle(&mut cells);
    let at = |cell: u16| vec3(f32::from(cell % 70), 0.0, f32::from(cell / 70)) * 2.0;
    let cubes = Vec::from_iter(cells.iter().map(|cell| bench.cube(at(*cell))));
    let hit = |Vec3 { x, z, .. }: Vec3| {
        bench.lua(&format!("local hit = scene.raycast({{{x}, 9, {z}}}, {{0, -1, 0}}); return hit and hit.entity.name"))
    };
    for index in (0..4900).step_by(233) {
        bench.edit(|document| document.rename(cubes[index], "Wanted"));
        assert!(hit(at(cells[index])).contains("Wanted"));
        let aside = vec3(-50.0, 0.0, index as f32);
        bench.set(cubes[index], "Transform", fields!(position: aside));
        assert!(hit(aside).contains("Wanted") && hit(at(cells[index])) == "nil");
        bench.edit(|document| document.destroy(cubes[index]));
        assert_eq!(hit(aside), "nil");
    }
    let bounds = part::<Option<mortise_tests::Value>>(&bench.run("geometry.measure", ()), "bounds").unwrap();
    assert_eq!([part::<Vec3>(&bounds, "min"), part(&bounds, "max")], [Vec3::splat(-0.5), vec3(138.5, 0.5, 138.5)]);
}

#[test]
fn a_patched_picture_is_that_of_the_scene_read_anew_also_through_play_and_stop() {
    let (bench, random) = (Bench::open(), &mut fastrand::Rng::with_seed(24));
    let pose = |random: &mut fastrand::Rng| fields!(position: Vec3::from_array([24.0, 4.0, 24.0].map(|side| (random.f32() - 0.5) * side)));
    let mesh = |index: usize| if index.is_multiple_of(2) { "cube" } else { "sphere" };
    (0..640).for_each(|index| _ = bench.shape(mesh(index), None, pose(random)));
    let mut edit = || {
        for index in 0..12 {
            let all: Vec<Entity> = bench.read(|document| document.descendants(Entity::NONE).collect());
            let [one, other] = [(); 2].map(|()| all[random.usize(..all.len())]);
            match index % 6 {
                0 => _ = bench.shape(mesh(index / 6), Some(one), pose(random)),
                1 => bench.edit(|document| document.destroy(one)),
                2 => bench.edit(|document| document.set_active(one, false)),
                3 => bench.select(&[one, other]),
                4 => _ = bench.set_parent(one, Some(other)),
                _ => all.iter().step_by(61).for_each(|entity| bench.set(*entity, "Transform", pose(random))),
            }
            // Only the last frame's pixels are looked at.
            mortise_window::gpu::device(&bench.editor).unwrap().skips_passes.set(index < 11);
            bench.window().harness().unwrap().step();
        }
    };
    let check = || {
        let (patched, measures) = (bench.picture(), bench.run("geometry.measure", ()));
        bench.run("plugins.reload", ("render".to_owned(),));
        let (fresh, view) = (bench.picture(), bench.view().rect);
        let differs = |(x, y, pixel): &(u32, u32, &image::Rgba<u8>)| {
            view.contains(egui::pos2(*x as f32, *y as f32)) && fresh.get_pixel(*x, *y) != *pixel
        };
        // Where two surfaces cross, the one drawn last wins a tie.
        assert!(patched.enumerate_pixels().filter(differs).count() < 20);
        assert_eq!(measures, bench.run("geometry.measure", ()));
    };
    edit();
    bench.begin_copy();
    edit();
    bench.end_copy();
    check();
    bench.begin_copy();
    edit();
    check();
}

#[test]
fn a_vast_scene_is_read_over_many_frames_and_comes_out_whole_even_if_it_is_edited_meanwhile() {
    let bench = field_of_cubes(60_000);
    bench.show_statistics();
    let (whole, file) = (bench.figure("Meshes"), bench.sandbox.write("vast.scene.ron", bench.text()));
    let open = || {
        bench.editor.tabs.open_instead(&file).unwrap();
        bench.window().harness().unwrap().step();
        let reads = *bench.editor.calls.profile.summary().reads.0.last().unwrap();
        bench.window().harness().unwrap().step();
        assert!(bench.window().harness().unwrap().query_by_label_contains("Preparing the picture").is_some());
        reads
    };
    assert!(open() < 2 * 60_000, "reading it all takes five reads of each entity");
    bench.look(vec3(-20.0, 20.0, -20.0), vec3(7.5, 0.0, 7.5));
    assert_eq!(bench.figure("Meshes"), whole);
    assert!(!bench.labels().iter().any(|label| label.starts_with("Preparing")));

    open();
    bench.edit(|document| document.destroy(document.find("Cube 55").unwrap()));
    bench.look(vec3(-20.0, 20.0, -20.0), vec3(7.5, 0.0, 7.5));
    assert_eq!(bench.figure("Meshes"), whole - 1);

    // A question about the scene, and a row that must be shown, are answered at once.
    open();
    assert_eq!(bench.lua("scene.raycast({ 181.5, 9, 1180 }, { 0, -1, 0 }).entity.name"), "Cube 59901");
    bench.select(&[bench.entity("Cube 59999")]);
    bench.settle();
    assert!(bench.sees("Cube 59998"));
}

#[test]
fn a_large_mesh_and_a_large_picture_arrive_in_the_background_and_replace_the_old_ones_without_a_gap() {
    let bench = Bench::with(Setup::only(&[SPATIAL, &["assets", "images", "obj"]].concat()).watching());
    bench.editor.projects.create(&bench.sandbox.path("p"), false).unwrap();
    let write_picture = |[red, green]: [u8; 2]| {
        let mut bytes = std::io::Cursor::new(Vec::new());
        image::RgbaImage::from_pixel(1500, 1500, [red, green, 0, 255].into())
            .write_to(&mut bytes, image::ImageFormat::Png)
            .unwrap();
        bench.sandbox.write("p/assets/paint.png", bytes.into_inner());
    };
    write_picture([255, 0]);
    bench
        .sandbox
        .write("p/assets/paint.material.ron", r#"(format: 1, unlit: true, texture: Asset("", "assets/paint.png"))"#);
    // Only its last triangle has an area, so nothing shows unless all of it has been sent.
    let filler = "f 1 1 1\n".repeat(200_000);
    bench.sandbox.write("p/assets/sheet.obj", format!("v -2 0 2\nv 2 0 2\nv 0 0 -2\n{filler}f 1 2 3\n"));
    bench.editor.projects.open(&bench.sandbox.path("p"), None).unwrap();
    bench.lua("scene.spawn('Sheet'):add('MeshRenderer', { mesh = 'assets/sheet.obj', materials = { 'assets/paint.material.ron' } })");
    bench.look(crate::bench::EYE, Vec3::ZERO);
    bench.wait_until(|_| bench.count_pixels([255, 0, 0]) > 1000);

    write_picture([0, 255]);
    bench.wait_until(|_| {
        let [red, green] = [[255, 0, 0], [0, 255, 0]].map(|color| bench.count_pixels(color));
        assert!(red + green > 1000);
        green > 1000
    });
    assert_eq!(bench.problems(), [""; 0]);
}

#[test]
fn what_a_game_moves_again_and_again_is_where_it_should_be_also_when_it_is_mirrored_or_gets_a_child() {
    let bench = Bench::open();
    let carrier = bench.empty("Carrier", None, fields!());
    bench.shape("cube", Some(carrier), fields!(position: Vec3::X));
    bench.begin_copy();
    let shift = |y: f32, scale: f32| {
        bench.set(carrier, "Transform", fields!(position: Vec3::Y * y, scale: vec3(scale, 1.0, 1.0)));
        bench.settle();
    };
    [0.1, 0.2, 0.3].into_iter().for_each(|y| shift(y, 1.0));
    bench.shape("sphere", Some(carrier), fields!(position: Vec3::Z));
    [(0.4, 1.0), (0.5, 1.0), (0.6, -1.0), (0.7, -1.0)].into_iter().for_each(|(y, scale)| shift(y, scale));
    let patched = bench.picture();
    bench.run("plugins.reload", ("render".to_owned(),));
    let (fresh, view) = (bench.picture(), bench.view().rect);
    let in_view = patched.enumerate_pixels().filter(|(x, y, _)| view.contains(egui::pos2(*x as f32, *y as f32)));
    assert_eq!(in_view.filter(|(x, y, pixel)| fresh.get_pixel(*x, *y) != *pixel).count(), 0);
}

#[test]
fn stop_puts_back_what_a_vast_game_has_moved_over_several_frames_and_a_question_is_answered_at_once() {
    let bench = field_of_cubes(60_000);
    let moved = bench.read(|document| Vec::from_iter(document.descendants(Entity::NONE).skip(1).step_by(8)));
    let (before, device) = (bench.run("geometry.measure", ()), mortise_window::gpu::device(&bench.editor).unwrap());
    let play_and_stop = || {
        bench.begin_copy();
        bench.settle();
        bench.edit(|document| {
            moved.iter().try_for_each(|it| document.set(*it, "Transform", fields!(position: Vec3::Y * 9.0)))
        });
        assert_ne!(bench.run("geometry.measure", ()), before);
        cost(&bench, || bench.end_copy())
    };
    play_and_stop();
    device.bytes_sent.take();
    bench.window().harness().unwrap().step();
    assert!(device.bytes_sent.get() > 0, "the second frame has a share too");
    assert_eq!(cost(&bench, || ())[..2], [0, 0]);
    assert_eq!(bench.run("geometry.measure", ()), before);

    play_and_stop();
    assert_eq!(bench.run("geometry.measure", ()), before);
}
