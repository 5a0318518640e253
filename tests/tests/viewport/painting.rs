//! The Paint tool, by real input.

use crate::bench::Bench;
use egui::{Modifiers, PointerButton};
use mortise_tests::{Vec3, built_in, fields, vec3};

fn painter() -> Bench {
    let bench = Bench::with_kit(&["paint", "play"]);
    bench.click("Paint tab");
    bench
}

fn ground(x: f32, z: f32) -> Vec3 {
    vec3(x, 0.0, z)
}

impl Bench {
    fn paint(&self, piece: &str, keys: &str, from: Vec3, to: Vec3) {
        self.click(&format!("Paint {piece}"));
        self.press(keys);
        self.drag_between(from, to);
    }
}

#[test]
fn a_room_is_two_rectangles_and_a_door_and_each_is_one_step() {
    let bench = painter();
    bench.paint("floor", "U", ground(0.4, 0.3), ground(3.1, 3.6));
    assert_eq!(bench.poses("floor"), "1,0,1 1,0,3 3,0,1 3,0,3");
    bench.paint("wall", "U", ground(3.5, 3.5), ground(0.5, 0.5));
    let walls = "0,0,1@90 0,0,3@90 1,0,0 1,0,4@180 3,0,0 3,0,4@180 4,0,1@270 4,0,3@270";
    assert_eq!(bench.poses("wall"), walls);

    let ids = || {
        bench
            .lua("local all = {} for i, root in ipairs(scene.roots()) do all[i] = root.id end return table.concat(all)")
    };
    let before = ids();
    bench.paint("door", "B", ground(3.8, 1.1), ground(3.8, 1.1));
    assert_eq!((bench.poses("door").as_str(), ids()), ("4,0,1@270", before), "the wall has become the door");
    assert_eq!(bench.steps(), ["Paint"; 3]);
    bench.undo();
    assert_eq!((bench.poses("wall").as_str(), bench.outline().contains("Left")), (walls, false));

    bench.paint("wall", "U", ground(4.5, 0.5), ground(5.5, 3.5));
    assert_eq!(bench.poses("wall").split(' ').count(), 12, "two rooms share a wall");
    assert_eq!(bench.problems(), [""; 0]);
}

#[test]
fn pieces_fit_the_grid_wherever_their_origin_is_and_whichever_way_they_run() {
    let bench = painter();
    bench.paint("floor", "B", ground(-1.0, 5.0), ground(5.0, 5.0));
    assert_eq!(bench.poses("floor"), "-1,0,5 1,0,5 3,0,5 5,0,5");
    bench.paint("slab", "L", ground(2.1, -0.5), ground(6.2, -0.9));
    assert_eq!(bench.poses("slab"), "0,0,-2 4,0,-2");
    bench.paint("fence", "L", ground(-0.1, 2.2), ground(4.2, 2.4));
    assert_eq!(bench.poses("fence"), "1,0,2@270 3,0,2@270");
    bench.paint("crate", "B", ground(6.0, 1.0), ground(6.6, 1.1));
    assert_eq!(bench.poses("crate"), "6.5,0,1");
}

#[test]
fn a_ghost_shows_first_and_keys_turn_it_raise_it_and_cancel_it() {
    let bench = painter();
    bench.paint("floor", "B", ground(1.0, 1.0), ground(1.0, 1.0));
    bench.click("Paint slab");
    let spot = bench.at(ground(5.0, 3.0));
    let pixel = || *bench.picture().get_pixel(spot.x as u32 - 8, spot.y as u32);
    let bare = pixel();
    bench.point_at(ground(5.0, 3.0));
    assert_ne!(pixel(), bare);
    assert_eq!(bench.steps().len(), 1);

    bench.drag_and_press(spot, ground(5.0, 2.5), "Escape");
    assert_eq!(bench.steps().len(), 1);
    bench.press("T");
    bench.press("PageUp");
    bench.click_at(bench.at(vec3(5.0, 4.0, 2.2)));
    assert_eq!(bench.poses("slab"), "6,4,0@270");
    bench.press("Escape");
    bench.click_at(bench.at(ground(1.0, 1.0)));
    assert_eq!(bench.name(bench.selection()[0]), "floor");
}

#[test]
fn erasing_takes_one_kind_of_piece_and_nothing_that_is_not_a_piece() {
    let bench = painter();
    bench.paint("floor", "U", ground(0.5, 0.5), ground(5.5, 3.5));
    bench.paint("crate", "L", ground(1.0, 1.0), ground(5.0, 1.0));
    let cube = bench.cube(vec3(4.0, 0.5, 1.0));
    bench.click("Erase (Ctrl)");
    bench.drag_between(vec3(1.0, 0.6, 1.0), vec3(4.2, 0.6, 1.0));
    assert_eq!((bench.poses("crate").as_str(), bench.name(cube).as_str()), ("5,0,1", "cube"));
    assert_eq!(bench.steps().last().unwrap(), "Erase");

    bench.click("Paint floor");
    bench.press("U");
    bench.holding(Modifiers::COMMAND, || bench.drag_between(ground(2.5, 0.2), ground(5.5, 3.5)));
    assert_eq!((bench.poses("floor").as_str(), bench.poses("crate").as_str()), ("1,0,1 1,0,3", "5,0,1"));
}

#[test]
fn scattered_pieces_lie_on_the_surface_apart_from_each_other_with_their_own_turns_and_sizes() {
    let bench = painter();
    bench.shape("cube", None, fields!(position: vec3(3.0, 0.5, 2.0), scale: vec3(9.0, 1.0, 5.0)));
    for _ in 0..2 {
        bench.paint("crate", "Shift+B", vec3(0.0, 1.0, 2.0), vec3(6.0, 1.0, 2.0));
    }
    let facts = "local all, turns, sizes = scene.with('Prefab'), {}, {}
        for index, one in ipairs(all) do
          assert(math.abs(one.position.y - 1) < 1e-3 and math.abs(one.scale.x - 1) <= 0.201)
          turns[one.rotation.y], sizes[one.scale.x] = true, true
          for other = 1, index - 1 do assert((one.position - all[other].position):length() >= 1.499) end
        end
        return #all >= 2, next(turns, (next(turns))) ~= nil, next(sizes, (next(sizes))) ~= nil";
    assert_eq!(bench.lua(facts), "true\ttrue\ttrue");
}

#[test]
fn shift_puts_a_prop_against_a_wall() {
    let bench = painter();
    bench.put("wall", ground(3.0, 0.0));
    bench.look(vec3(3.0, 3.0, 7.0), ground(3.0, 0.0));
    bench.click("Paint crate");
    bench.click_with(bench.at(vec3(3.0, 1.0, 0.1)), PointerButton::Primary, Modifiers::SHIFT);
    crate::bench::assert_near(bench.position(bench.entity("crate")), vec3(3.0, 1.0, 0.4), 0.02);
}

#[test]
fn replacing_keeps_poses_ids_components_and_children() {
    let bench = painter();
    bench.lua(
        "wall, box, loose = put('wall', 2), scene.spawn('Grey box'):add('MeshRenderer'):add('Light'), editor.import(editor.project() .. '/assets/door.obj')
        wall.rotation, box.position = vec3(0, 90, 0), vec3(5, 0, 5)
        scene.spawn('Torch', wall) scene.spawn('Moss', wall.children[1]) scene.spawn('Sign', loose)
        editor.select({ wall, box, loose })",
    );
    let before = bench.text();
    bench.click("Paint crate");
    bench.click("Replace Selection");
    assert_eq!(bench.outline(), "crate(Body Lid Torch Moss) Grey box(Body Lid) crate(Body Lid Sign)");
    assert_eq!(bench.lua("poses 'crate', box.position, box:has('Light')"), "0,0,0 2,0,0@90\tvec3(5, 0, 5)\ttrue");
    bench.undo();
    assert_eq!((bench.text(), bench.problems()), (before, vec![]));
}

#[test]
fn scripts_paint_too_and_the_brush_outlasts_a_reload_and_play() {
    let bench = painter();
    let row = "#editor.run('paint.stroke', 'assets/floor.obj', 'Line', { 1, 0, 1 }, { 7, 0, 1 })";
    assert_eq!((bench.lua(row).as_str(), bench.steps().len()), ("4", 1));
    bench.lua("editor.run('paint.stroke', 'assets/floor.obj', 'Erase', { 3, 0, 1 }, { 5, 0, 1 })");
    assert_eq!(bench.poses("floor"), "1,0,1 7,0,1");
    let huge =
        "select(2, pcall(editor.run, 'paint.stroke', 'assets/floor.obj', 'Rectangle', { 0, 0, 0 }, { 1e9, 0, 1e9 }))";
    assert!(bench.lua(huge).contains("10000 pieces at most"));

    bench.click("Paint wall");
    bench.editor.plugins.load(&built_in("paint")).unwrap();
    bench.lua("editor.play()");
    bench.click_at(bench.at(ground(3.0, 4.1)));
    assert_eq!(bench.poses("wall"), "3,0,4");
    bench.lua("editor.stop()");
    assert_eq!(bench.poses("wall"), "");
}

#[test]
fn without_the_prefab_plugin_pieces_are_plain_entities() {
    let bench = painter();
    bench.run("plugins.enable", ("prefab".to_owned(), false));
    bench.paint("wall", "L", ground(0.2, 0.1), ground(3.8, 0.1));
    bench.paint("door", "B", ground(3.0, 0.1), ground(3.0, 0.1));
    assert_eq!(bench.outline(), "wall(Bricks) door(Left Right)");
}

#[test]
fn a_lua_tool_places_with_ghosts_turns_and_snapping() {
    let bench = Bench::with_kit(&[]);
    let source = r#"local turn = 0
        plugin.tool("Crates", { places = true, shortcut = "K" }, function(ui, viewport)
          local grab, point = viewport:grab(), viewport:ground()
          turn = turn - 90 * viewport.turns
          if grab == "idle" or not point then return end
          viewport:ghost("assets/crate.obj", viewport:snap(point), { 0, turn, 0 })
          if grab == "pressed" then
            scene.instantiate("assets/crate.obj"):set("Transform", { position = viewport:snap(point), rotation = { 0, turn, 0 } })
          end
        end)"#;
    bench.editor.plugins.load(bench.sandbox.write("crates/plugin.lua", source).parent().unwrap()).unwrap();
    bench.click("Snap (Ctrl)");
    ["K", "T"].into_iter().for_each(|keys| bench.press_in_view(keys));
    bench.click_at(bench.at(ground(2.1, 1.4)));
    assert_eq!((bench.poses("crate").as_str(), bench.problems()), ("2,0,1.5@270", vec![]));
}

#[test]
fn a_tile_and_a_wall_together_paint_rooms() {
    let bench = painter();
    bench.click("Paint floor");
    bench.click_with(bench.rect("Paint wall").center(), PointerButton::Primary, Modifiers::COMMAND);
    bench.drag_between(ground(0.5, 0.5), ground(3.5, 1.5));
    bench.click("Paint door");
    bench.click_at(bench.at(ground(3.9, 1.0)));
    let all = ["floor", "wall", "door"].map(|name| bench.poses(name));
    assert_eq!(all, ["1,0,1 3,0,1", "0,0,1@90 1,0,0 1,0,2@180 3,0,0 3,0,2@180", "4,0,1@270"]);
}
