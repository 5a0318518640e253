//! Bodies, colliders, characters and their events, checked against what mechanics says.

use crate::studio::Studio;
use mortise_tests::*;

const HELPERS: &str = r#"
function solid(name, position, scale, mesh)
  local entity = scene.spawn(name):add("MeshRenderer", { mesh = "builtin:" .. (mesh or "cube") }):add("Collider")
  return entity:set("Transform", { position = position, scale = scale or { 1, 1, 1 } })
end
function body(name, position, fields, mesh) return solid(name, position, nil, mesh):add("RigidBody", fields) end
function ground() return solid("Ground", { 0, -0.5, 0 }, { 60, 1, 60 }) end
function hero(position) return scene.spawn("Hero"):add("Character"):set("Transform", { position = position }) end
function run(seconds, each)
  for _ = 1, math.floor(seconds * 60 + 0.5) do if each then each() end editor.step() editor.progress() end
end
function near(found, expected, tolerance)
  local off = type(found) == "number" and math.abs(found - expected) or found:distance(expected)
  assert(off <= (tolerance or 0.03), tostring(found) .. " is not near " .. tostring(type(found) == "number" and expected or found * 0 + expected))
end
function heard() return table.concat(game.get("heard") or {}, ", ") end
"#;

const LISTENER: &str = r#"
local script = {}
for _, event in ipairs({ "collision", "trigger_enter", "trigger_exit" }) do
  script[event] = function(self, other)
    local heard = game.get("heard") or {}
    heard[#heard + 1] = self.entity.name .. " " .. event .. " " .. (other.exists and other.name or "gone")
    game.set("heard", heard)
  end
end
return script"#;

fn lab() -> Studio {
    let studio = Studio::with(Setup::default());
    studio.write("scripts/listen.lua", LISTENER);
    studio.refresh();
    studio.lua(HELPERS);
    studio
}

/// Runs Lua that asserts by itself, and that must log no problem.
#[track_caller]
fn passes(code: &str) -> Studio {
    let studio = lab();
    studio.lua(code);
    assert_eq!(studio.problems(), [""; 0]);
    studio
}

#[test]
fn a_body_falls_by_gravity_lands_and_is_back_after_stop() {
    let studio = passes(
        "ground() box = body('Box', { 0, 10, 0 }) editor.play()
        run(1) near(box.position.y, 10 - 9.81 / 2, 0.1) near(box:get('RigidBody').velocity, { 0, -9.81, 0 })
        run(3) near(box.position, { 0, 0.5, 0 }) editor.stop()",
    );
    assert_eq!(studio.lua("box.position.y, box:get('RigidBody').velocity.y"), "10.0\t0.0");
}

#[test]
fn colliders_fit_their_meshes_and_scales_or_else_are_a_metre_across() {
    passes(
        "solid('Slab', { 0, 0, 0 }, { 4, 2, 4 }) solid('Ball', { 10, 0, 0 }, { 3, 3, 3 }, 'sphere')
        solid('Pill', { 20, 0, 0 }, nil, 'capsule') solid('Ring', { 30, 0, 0 }, { 4, 4, 4 }, 'torus')
        solid('Lid', { 40, 0, 0 }, { 4, 4, 4 }, 'torus'):set('Collider', { shape = 'Convex' })
        scene.spawn('Bare'):add('Collider').position = vec3(50, 0, 0)
        local function top(x) local hit = physics.raycast({ x, 9, 0 }, { 0, -1, 0 }) return hit and hit.point.y end
        near(top(1.9), 1) near(top(10), 1.5) near(top(11.2), 0.9) near(top(20), f('Pill'):bounds().max.y)
        assert(not top(30), 'a mesh keeps its hole') near(top(40), f('Lid'):bounds().max.y) near(top(50.45), 0.5)
        f('Bare'):add('Collider', { shape = 'Sphere', size = { 2, 2, 2 }, offset = { 3, 0, 0 } }) near(top(53), 1)
        editor.undo() assert(not top(53))
        local hit = physics.raycast({ -9, 0, 0 }, { 5, 0, 0 })
        assert(hit.entity == f('Slab')) near(hit.normal, { -1, 0, 0 }) near(hit.distance, 7)",
    );
}

#[test]
fn a_model_and_a_prefab_get_one_collider_for_all_their_parts() {
    let studio = lab();
    let table = [("Top", [-1.0, 0.9, -1.0], [1.0, 1.0, 1.0]), ("Leg", [-0.9, 0.0, -0.9], [0.9, 0.9, 0.9])];
    studio.write("assets/table.obj", boxes(&table));
    studio.refresh();
    studio.lua(
        "ground() local first = scene.instantiate('assets/table.obj'):add('Collider'):add('RigidBody')
        editor.create_prefab(first, 'assets/table.prefab.ron') first.position = vec3(0, 2, 0)
        editor.play() local second = scene.instantiate('assets/table.prefab.ron') second.position = vec3(0, 5, 0)
        run(3) near(first.position, { 0, 0, 0 }) near(second.position.y, 1)",
    );
    assert_eq!(studio.problems(), [""; 0]);
}

#[test]
fn an_impulse_changes_velocity_by_the_mass_and_a_planar_body_stays_in_its_plane() {
    passes(
        "local heavy = body('Heavy', { 0, 0, 0 }, { mass = 4, gravity = 0 })
        local flat = body('Flat', { 0, 9, 2 }, { planar = true, gravity = 0 })
        editor.play() physics.impulse(heavy, { 8, 0, 0 }) physics.impulse(flat, { 1, 0, 5 }, { 0, 9.4, 2.4 })
        run(1) near(heavy.position, { 2, 0, 0 }) near(flat.position, { 1, 9, 2 })
        assert(flat.rotation.x == 0 and flat.rotation.y == 0 and math.abs(flat.rotation.z) > 10, tostring(flat.rotation))
        assert(failure(physics.impulse, scene.spawn('Air'), { 1, 0, 0 }):find('has no RigidBody'))",
    );
}

#[test]
fn bounce_friction_and_layers_decide_what_a_contact_does() {
    passes(
        "ground():set('Collider', { layer = 'floor' })
        local ball = body('Ball', { 0, 3, 0 }, nil, 'sphere'):set('Collider', { bounce = 0.9 })
        local ghost = body('Ghost', { 5, 3, 0 }):set('Collider', { ignores = { 'floor' } })
        local rough = body('Rough', { 0, 0.5, 9 }, { velocity = { 3, 0, 0 } })
        local slick = body('Slick', { 0, 0.5, 12 }, { velocity = { 3, 0, 0 } }):set('Collider', { friction = 0 })
        editor.play() run(1.3)
        assert(ball.position.y > 2 and ghost.position.y < -3 and slick.position.x > rough.position.x + 0.5)
        near(rough.position.x, 9 / (2 * 0.5 * 9.81), 0.1)
        assert(physics.raycast({ 0, 9, 0 }, { 0, -1, 0 }).entity == ball)
        assert(physics.raycast({ 0, 9, 0 }, { 0, -1, 0 }, { layers = { 'floor' } }).entity == f('Ground'))",
    );
}

#[test]
fn a_kinematic_body_carries_what_lies_on_it_and_a_parent_does_not_change_a_fall() {
    passes(
        "local lift = body('Lift', { 0, 0, 0 }, { kind = 'Kinematic' }) local load = body('Load', { 0, 1, 0 })
        local frame = scene.spawn('Frame'):set('Transform', { position = { 9, 0, 0 }, rotation = { 0, 0, 90 }, scale = { 2, 2, 2 } })
        local child = body('Child', { 9, 10, 0 }) child:set_parent(frame)
        editor.play() run(1, function() lift.position = lift.position + vec3(0, 1 / 60, 0) end)
        near(load.position, { 0, 2, 0 }, 0.05) near(child:world_position(), { 9, 5.1, 0 }, 0.1) near(child.scale, { 0.5, 0.5, 0.5 })",
    );
}

#[test]
fn a_character_slides_along_a_wall_climbs_steps_and_pushes_a_crate() {
    passes(
        "ground() solid('Wall', { 2.5, 2, 0 }, { 1, 4, 12 }) local hero = hero({ 0, 1.02, 0 })
        for step = 1, 3 do solid('Step', { 0, step * 0.125, 20 + step }, { 9, step * 0.25, 1 }) end
        solid('Ledge', { 0, 1, 24.5 }, { 9, 2, 2 }) local crate = body('Crate', { -10, 0.5, 0 }, { mass = 10 })
        local function walk(seconds, x, z) run(seconds, function() moved = physics.move(hero, vec3(x, -3, z) / 60) end) end
        editor.play() walk(1, 3, 3) near(hero.position, { 1.5, 1, 3 }, 0.06) assert(moved.grounded)
        hero.position = vec3(0, 1.02, 19) walk(3, 0, 3) near(hero.position, { 0, 1.75, 23 }, 0.06)
        hero.position = vec3(-8, 1.02, 0) walk(2, -2, 0) assert(crate.position.x < -11.5, tostring(crate.position))
        assert(not physics.move(hero, { 0, 1, 0 }).grounded)",
    );
}

#[test]
fn a_character_neither_sinks_nor_catches_on_a_huge_floor_and_stops_at_steep_slopes_and_low_roofs() {
    passes(
        "local floor = solid('Floor', { 0, -0.5, 0 }, { 2000, 1, 2000 }) local hero = hero({ 0, 1.01, 0 })
        solid('Gentle', { 20, 0, 0 }, { 10, 0.1, 4 }).rotation = { 0, 0, 30 } solid('Steep', { 20, 0, 9 }, { 10, 0.1, 4 }).rotation = { 0, 0, 60 }
        solid('Roof', { 23, 2, 18 }, { 6, 1, 4 }) local raft = solid('Raft', { 20, 0.1, 27 }, { 4, 0.2, 4 })
        local function walk(seconds, x) run(seconds, function() physics.move(hero, vec3(x, -1, 0) / 60) end) end
        editor.play()
        for turn = 1, 100 do
          local way = vec3(math.cos(turn), 0, math.sin(turn)) * 0.05 local result = physics.move(hero, way - vec3(0, 0.05, 0))
          near(result.moved, way, 0.001) assert(result.grounded)
        end
        hero.position = { 19, 1.01, 0 } walk(1.5, 2) near(hero.position.x, 22) assert(hero.position.y > 2.1)
        local rest = hero.position walk(0.5, 0) near(hero.position, rest, 0.001)
        hero.position = { 19, 1.01, 9 } walk(1.5, 2) near(hero.position.y, 1.01)
        hero.position = { 19, 1.01, 18 } walk(1.5, 2) near(hero.position, { 19.5, 1.01, 18 })
        hero.position = { 20, 1.21, 27 }
        run(1, function() raft.position = raft.position + vec3(1, 1, 0) / 60 physics.move(hero, { 0, -0.01, 0 }) end)
        near(hero.position, { 21, 2.21, 27 }, 0.1)",
    );
}

#[test]
fn scripts_hear_each_contact_and_each_visit_once_also_across_reloads() {
    let studio = passes(
        "ground() local listen = { script = 'scripts/listen.lua' }
        solid('Zone', { 0, 5, 0 }, { 3, 3, 3 }):set('Collider', { trigger = true }):add('Script', listen)
        body('Box', { 0, 8, 0 }):add('Script', listen) editor.play() run(0.7)",
    );
    let sorted = || {
        let heard = studio.lua("heard()");
        let mut heard = Vec::from_iter(heard.split(", "));
        heard.sort_unstable();
        heard.join(", ")
    };
    assert_eq!(sorted(), "Box trigger_enter Zone, Zone trigger_enter Box");
    studio.run("plugins.reload", ("physics".to_owned(),));
    studio.lua("run(2)");
    studio.run("plugins.reload", ("physics".to_owned(),));
    studio.lua("f('Box'):set('MeshRenderer', { color = { 1, 0, 0 } }) run(1)");
    let all = "Box collision Ground, Box trigger_enter Zone, Box trigger_exit Zone, Zone trigger_enter Box, Zone trigger_exit Box";
    assert_eq!(sorted(), all);
}

#[test]
fn a_character_sets_off_triggers_and_a_deleted_visitor_leaves() {
    let studio = passes(
        "ground() solid('Wall', { 5, 1, 0 }):add('Script', { script = 'scripts/listen.lua' })
        solid('Zone', { 4, 1, 0 }):set('Collider', { trigger = true }):add('Script', { script = 'scripts/listen.lua' })
        local hero = hero({ 0, 1.02, 0 }) editor.play() run(3, function() physics.move(hero, { 0.05, 0, 0 }) end)
        hero:destroy() run(0.1)",
    );
    assert_eq!(studio.lua("heard()"), "Zone trigger_enter Hero, Wall collision Hero, Zone trigger_exit gone");
}

#[test]
fn plugins_in_rust_and_lua_hear_events() {
    let rust = Fixture::new(
        "dents",
        r#"#[derive(Component, Default)] struct Dents { count: u32, by: Entity }
        #[on_event("collision")] fn dent(event: GameEvent, dents: &mut Dents) { dents.count += 1; dents.by = event.other }"#,
    );
    let studio = lab();
    studio.editor.editor.plugins.load(&rust.path()).unwrap();
    let source = "plugin.component('Paint', { by = '' })
        plugin.on_event('collision', 'Paint', function(entity, paint, other) paint.by = other.name end)";
    studio.lua_plugin("marks", source).unwrap();
    studio.lua("ground() box = body('Box', { 0, 1, 0 }):add('Dents'):add('Paint') editor.play() run(2)");
    assert_eq!(
        studio.lua("box:get('Dents').count, box:get('Dents').by.name, box:get('Paint').by"),
        "1\tGround\tGround"
    );
}

const PILE: &str = "ground() editor.play()
    for n = 1, 40 do body('B' .. n, { n % 3 * 0.4, n * 1.1, n % 5 * 0.2 }, nil, n % 2 == 0 and 'cube' or 'sphere') end
    function poses() local all = '' for n = 1, 40 do all = all .. tostring(f('B' .. n).position) end return all end";

#[test]
fn the_same_input_gives_the_same_run_however_long_the_updates_are() {
    let end = |steps: &str| lab().lua(&format!("{PILE} {steps} return poses()"));
    let even = end("run(4)");
    assert_eq!(end("run(4)"), even);
    assert_eq!(end("for _ = 1, 40 do editor.step(0.007) editor.step(0.093) end"), even);
}

#[test]
fn a_reload_in_flight_goes_on_from_the_same_pose_and_velocity() {
    let flight = |reloads: bool| {
        let studio = passes(
            "box = body('Box', { 0, 0, 0 }, { velocity = { 3, 9, 0 }, spin = { 0, 50, 0 } }) editor.play() run(0.5)",
        );
        for id in ["physics", "play"].into_iter().filter(|_| reloads) {
            studio.run("plugins.reload", (id.to_owned(),));
        }
        studio.lua("run(1)");
        ["position", "rotation"].map(|field| studio.field::<Vec3>(studio.entity("Box"), "Transform", field))
    };
    let (plain, reloaded) = (flight(false), flight(true));
    assert!(
        plain[0].x > 4.4 && plain[0].abs_diff_eq(reloaded[0], 1e-4) && plain[1].abs_diff_eq(reloaded[1], 1e-2),
        "{plain:?} {reloaded:?}"
    );
}

#[test]
fn edits_during_play_reach_the_simulation_and_wake_what_sleeps() {
    passes(
        "local ground = ground() local box = body('Box', { 0, 0.5, 0 }) editor.play() run(4)
        box:set('RigidBody', { velocity = { 0, 5, 0 } }) run(0.4) assert(box.position.y > 1.5) run(4)
        box.position = vec3(5, 3, 0) run(4) near(box.position, { 5, 0.5, 0 })
        box.scale = vec3(2, 2, 2) run(4) near(box.position.y, 1)
        box.active = false ground:set_enabled('Collider', false) run(1) near(box.position.y, 1)
        ground:set_enabled('Collider', true) box.active = true run(4) ground:destroy() run(1) assert(box.position.y < -3)",
    );
}

#[test]
fn props_settle_on_the_scene_and_each_other_as_one_undo_step() {
    let studio = passes(
        "local function prop(name, y) return scene.spawn(name):add('MeshRenderer'):set('Transform', { position = { 0, y, 0 } }) end
        prop('Table', 1).scale = vec3(4, 1, 4) editor.select({ prop('Low', 3), prop('High', 5) })",
    );
    let (before, steps) = (studio.text(), studio.steps().len());
    studio
        .lua("editor.run('physics.settle') near(f('Low').position, { 0, 2, 0 }) near(f('High').position, { 0, 3, 0 })");
    assert_eq!((studio.steps().len(), studio.lua("#f('Low'):components()")), (steps + 1, "2".into()));
    assert!(studio.undo() && studio.text() == before);
}

#[test]
fn a_scene_with_physics_opens_plays_and_saves_whole_without_the_plugin() {
    let studio =
        passes("ground() hero({ 0, 1, 0 }) body('Box', { 0, 3, 0 }):add('Collider', { trigger = true }) editor.save()");
    let scene = studio.file(crate::studio::SCENE);
    let bare = Setup::default().without(&["physics"]).headless();
    bare.editor.tabs.open(&bare.sandbox.write("a.scene.ron", &scene)).unwrap();
    assert_eq!(
        bare.lua("editor.play() editor.step(1) local y = scene.find('Box').position.y editor.stop() return y"),
        "3.0"
    );
    assert_eq!(bare.text(), scene);
}

#[test]
fn a_colliders_side_is_dragged_in_the_viewport_as_one_undo_step() {
    let studio = passes("editor.select(solid('Box', { 0, 0, 0 }))").windowed();
    studio.lua(
        "editor.click('Edit Collider') editor.drag(editor.on_screen({ 0.5, 0, 0 }), editor.on_screen({ 1.5, 0, 0 }))
        local collider = f('Box'):get('Collider') near(collider.size, { 2, 1, 1 }, 0.1) near(collider.offset, { 0.5, 0, 0 }, 0.05)
        editor.undo() assert(not f('Box'):get('Collider').size)",
    );
    let outlined = studio.picture();
    studio.lua("f('Box'):set('Collider', { size = { 3, 3, 3 } })");
    studio.settle();
    assert!(outlined != studio.picture() && studio.problems().is_empty());
}

#[test]
fn turning_or_scaling_a_body_in_each_update_does_not_slow_it_at_any_frame_rate() {
    passes(
        "for _, rate in ipairs({ 59.94, 75, 144 }) do
          for _, field in ipairs({ 'rotation', 'scale' }) do
            editor.play()
            local box = body('Box', { 0, 0, 0 }, { gravity = 0, velocity = { 5, 0, 0 } })
            local updates = math.floor(2 * rate)
            for update = 1, updates do box[field] = vec3(1, 1 + update / 100, 1) editor.step(1 / rate) editor.progress() end
            near(box.position.x, 5 * updates / rate, 0.1)
            box:set('RigidBody', { velocity = vec3() }).position = vec3(9, 1, 0)
            editor.step(0.1) near(box.position, { 9, 1, 0 }, 1e-4)
            editor.stop()
          end
        end",
    );
}

#[test]
fn a_collider_follows_the_meshes_that_it_fits() {
    passes(
        "local house = scene.spawn('House'):add('Collider')
        local function part(name, x, parent) return scene.spawn(name, parent):add('MeshRenderer'):set('Transform', { position = { x, 0, 0 } }) end
        local _, door, loose = part('Wall', 0, house), part('Door', 3, house), part('Loose', 9)
        local function solid() local found = '' for x = 0, 9, 3 do found = found .. (physics.raycast({ x, 5, 0 }, { 0, -1, 0 }) and '#' or '.') end return found end
        editor.play() run(0.1) assert(solid() == '##..')
        door.position = vec3(6, 0, 0) assert(solid() == '#.#.', solid())
        door.active = false assert(solid() == '#...', solid())
        door.active = true loose:set_parent(house) assert(solid() == '#.##', solid())
        door:destroy() assert(solid() == '#..#', solid())",
    );
}

#[test]
fn a_slow_weightless_body_goes_on_and_a_fast_one_hits_what_moves() {
    passes(
        "local slow = body('Slow', { 0, 50, 0 }, { gravity = 0, velocity = { 0.05, 0, 0 } })
        editor.play() run(4) near(slow.position.x, 0.2, 0.01)
        for shot = 1, 5 do
          local z = shot * 5
          hero({ 5 + shot / 7, 0, z }) body('Crate', { 5 + shot / 7, 9, z }, { gravity = 0, mass = 1000 })
          for _, y in ipairs({ 0, 9 }) do body('Ball', { 0, y, z }, { gravity = 0, velocity = { 120, 0, 0 } }, 'sphere').scale = vec3(0.1, 0.1, 0.1) end
        end
        run(0.2)
        for _, it in ipairs(scene.with('RigidBody')) do assert(it.position.x < 7, it.name .. ' is at ' .. tostring(it.position)) end",
    );
}

#[test]
fn props_settle_inside_a_room_with_one_collider_and_if_they_have_only_a_trigger() {
    passes(
        "local room = scene.spawn('Room'):add('Collider')
        scene.spawn('Floor', room):add('MeshRenderer'):set('Transform', { position = { 0, -0.5, 0 }, scale = { 20, 1, 20 } })
        local crate = scene.spawn('Crate', room):add('MeshRenderer'):set('Transform', { position = { 0, 5, 0 } })
        local coin = solid('Coin', { 4, 5, 0 }):set('Collider', { trigger = true })
        editor.select({ crate, coin }) editor.run('physics.settle')
        near(crate.position.y, 0.5) near(coin.position.y, 0.5)",
    );
}

#[test]
fn a_jump_is_as_high_at_any_frame_rate() {
    passes(
        "ground() local hero = hero({ 0, 1.01, 0 }) editor.play()
        for _, rate in ipairs({ 60, 360, 1000 }) do
          local rising, highest = 5, 0
          for _ = 1, rate * 1.2 do
            rising = physics.move(hero, { 0, rising / rate, 0 }).grounded and 0 or rising - 9.81 / rate
            highest = math.max(highest, hero.position.y)
          end
          near(highest, 1.01 + 25 / (2 * 9.81), 0.06)
        end",
    );
}

#[test]
fn two_fast_bodies_hit_each_other() {
    passes(
        "for shot = 1, 5 do
          for _, side in ipairs({ -1, 1 }) do
            local fields = { gravity = 0, velocity = { -100 * side, 0, 0 } }
            body(tostring(side), { side * (5 + shot / 3), 0, shot * 5 }, fields, 'sphere').scale = vec3(0.2, 0.2, 0.2)
          end
        end
        editor.play() run(0.3)
        for _, it in ipairs(scene.with('RigidBody')) do assert(it.position.x * tonumber(it.name) > 0, tostring(it.position)) end",
    );
}
