//! Camera direction: blends, shakes and flights.

use crate::assert_no_problems;
use mortise_tests::*;

/// Plays a scene with the cameras `A`, which is primary, and `B`. `view()` is the one that is shown.
#[track_caller]
fn check(script: &str) {
    let editor = Setup::only(&["transform", "render", "lua", "play", "director"]).headless();
    editor.lua(
        "function at(name, x, y, z) return scene.spawn(name):set('Transform', { position = { x, y, z } }) end
         function view() for _, each in ipairs(scene.with('Camera')) do if each:get('Camera').primary then return each end end end
         function near(entity, ...) return entity:world_position():distance({ ... }) < 1e-4 end
         A, B = at('A', 0, 0, 0):add('Camera'), at('B', 10, 0, 0):add('Camera', { primary = false, fov = 20 })
         assert(select(2, pcall(director.shake, 1, 1)):find('not playing'))
         editor.play()",
    );
    editor.lua(script);
    assert_no_problems(&editor);
}

#[test]
fn a_blend_glides_can_be_interrupted_and_ends_on_its_camera() {
    check(
        "director.blend(B, 2); assert(near(view(), 0, 0, 0))
         editor.step(0.2); assert(view():world_position().x < 0.5)
         editor.step(0.8); assert(near(view(), 5, 0, 0) and math.abs(view():get('Camera').fov - 40) < 1e-3)
         director.blend(A, 1); assert(near(view(), 5, 0, 0))
         editor.step(1); assert(view() == A and scene.count() == 2)
         director.blend(B, 0); assert(near(view(), 10, 0, 0))
         assert(not pcall(director.blend, at('C', 0, 0, 0), 1) and not pcall(director.blend, A, -1))",
    );
}

#[test]
fn a_shake_moves_the_view_and_not_the_camera_and_fades() {
    check(
        "director.shake(0.5, 1)
         local most = 0
         for _ = 1, 60 do editor.step(); most = math.max(most, view():world_position():length()); assert(near(A, 0, 0, 0)) end
         assert(most > 0.2 and most < 0.75 and view() == A and scene.count() == 2)",
    );
}

#[test]
fn a_flight_passes_through_its_path_and_faces_its_target() {
    check(
        "local path = { at('1', 0, 5, 0), at('2', 3, 5, 3), at('3', 6, 5, 0) }
         director.fly(A, path, 4, B); assert(near(A, 0, 5, 0))
         editor.step(2); assert(near(A, 3, 5, 3) and A:forward():distance(vec3(7, -5, -3):normalized()) < 1e-4)
         path[1]:destroy(); editor.step(9); assert(near(A, 6, 5, 0))
         director.fly(A, { path[2], path[3] }, 2, nil, true); editor.step(4); assert(near(A, 3, 5, 3))
         assert(not pcall(director.fly, A, {}, 1))",
    );
}
