//! Pixels from `mortise render`, on Vulkan and on OpenGL.

use crate::studio::{brightness, check, hue, hues};

#[test]
fn nearer_meshes_hide_farther_ones_and_what_is_switched_off_is_not_drawn() {
    let script = r#"
        flat_camera()
        shape("cube", RED, { position = {-1.5, 1.5, 1} })
        shape("cube", GREEN, { position = {0, 1.5, -1}, scale = {4, 1, 1} })
        shape("sphere", RED, { position = {1.5, 1.5, 1} })
        shape("cone", RED, { position = {-0.5, -1.5, 0} })
        shape("cube", RED, { position = {0.5, 0.5, 0} }):set_enabled("MeshRenderer", false)
        local group = scene.spawn("Group")
        shape("cube", RED, { position = {1.5, -0.5, 0} }, group)
        group.active = false
    "#;
    check("128x128", script, |picture| assert_eq!(hues(picture), "rggr .... .... .r.."));
}

#[test]
fn perspective_shrinks_what_is_far_and_clips_at_the_far_plane() {
    let script = r#"
        put("Camera", { fov = 90, far = 6 })
        shape("quad", RED, { position = {0, 1, -2} })
        shape("quad", RED, { position = {0, -2, -4} })
        shape("quad", RED, { position = {0, 0, -7} })
    "#;
    check("128x128", script, |picture| {
        let width = |y| (0..128).filter(|x| hue(picture, *x, y) == 'r').count();
        assert_eq!([width(32), width(96), width(64)], [32, 16, 0]);
    });
}

#[test]
fn the_sun_lights_the_side_that_faces_it_also_on_a_mirrored_mesh() {
    let script = r#"
        flat_camera()
        put("Light", {}, { rotation = {0, 90, 0} })
        shape("sphere", WHITE, { position = {0, 1, 0}, scale = {2, 2, 2} })
        shape("sphere", WHITE, { position = {0, -1, 0}, scale = {-2, 2, 2} })
    "#;
    check("128x128", script, |picture| {
        for y in [32, 96] {
            assert!(brightness(picture, 86, y) > brightness(picture, 42, y) + 70);
        }
        assert!((brightness(picture, 86, 32) - brightness(picture, 86, 96)).abs() < 6);
    });
}

#[test]
fn the_sun_casts_shadows_unless_told_not_to() {
    for shadows in [true, false] {
        let script = format!(
            r#"flat_camera({{ position = {{0, 10, 0}}, rotation = {{-90, 0, 0}} }})
            put("Light", {{ shadows = {shadows} }}, {{ rotation = {{-45, 0, 0}} }})
            shape("plane", WHITE, {{ scale = {{9, 1, 9}} }})
            shape("plane", RED, {{ position = {{1, 2, 1}} }})"#
        );
        check("128x128", &script, |picture| {
            let darkening = brightness(picture, 32, 32) - brightness(picture, 96, 32);
            assert!(if shadows { darkening > 60 } else { darkening == 0 }, "{darkening}");
            assert_eq!(brightness(picture, 32, 32), brightness(picture, 32, 96));
        });
    }
}

#[test]
fn lamps_reach_only_as_far_as_their_range_and_cone() {
    let script = r#"
        flat_camera()
        shape("quad", WHITE, { scale = {4, 4, 1} })
        put("Light", { kind = "Point", color = RED, intensity = 2, range = 0.9 }, { position = {-1.5, 1.5, 0.4} })
        put("Light", { kind = "Spot", color = GREEN, intensity = 3, angle = 30 }, { position = {0.5, -0.5, 2} })
    "#;
    check("128x128", script, |picture| assert_eq!(hues(picture), "r... .... ..g. ...."));
}

#[test]
fn slanted_edges_are_smoothed_and_see_through_meshes_blend() {
    let script = r#"
        flat_camera()
        shape("quad", {0, 0, 0, 1}, { scale = {9, 9, 1}, position = {0, 0, -1} })
        shape("quad", {1, 1, 1, 0.5}, { position = {1.5, -1.5, 0} })
        shape("quad", WHITE, { rotation = {0, 0, 20}, scale = {2, 2, 1} })
    "#;
    check("128x128", script, |picture| {
        let (dark, light) = (brightness(picture, 2, 2), brightness(picture, 64, 64));
        let between = |x, y| (dark + 20..light - 20).contains(&brightness(picture, x, y));
        assert!((50..78).filter(|y| (20..44).any(|x| between(x, *y))).count() > 14);
        assert!(between(112, 112));
    });
}

#[test]
fn a_scene_with_no_camera_or_light_is_framed_and_lit() {
    let script = "shape('sphere', RED, { position = {500, -40, 7}, scale = {30, 30, 30} })";
    check("128x128", script, |picture| {
        assert_eq!(hues(picture), ".... .rr. .rr. ....");
        assert!(picture.get_pixel(64, 56)[0] > 180);
    });
}

#[test]
fn a_fixed_aspect_leaves_black_bars() {
    let script =
        "flat_camera():set('Camera', { fixed_aspect = true, aspect = 1 }) shape('quad', RED, { scale = {9, 9, 1} })";
    check("128x64", script, |picture| {
        assert_eq!(hues(picture), ".rr. .rr. .rr. .rr.");
        assert_eq!(picture.get_pixel(31, 10).0, [0, 0, 0, 255]);
    });
}

#[test]
fn a_picture_wider_than_one_texture_has_no_seam() {
    let script = "flat_camera() shape('quad', RED, { position = {100, 1, 0}, scale = {200, 2, 1} })";
    check("3000x40", script, |picture| {
        let red: Vec<u32> = (0..3000).filter(|x| hue(picture, *x, 10) == 'r').collect();
        assert_eq!((red.len(), red[0], hue(picture, 2500, 30)), (1500, 1500, '.'));
    });
}
