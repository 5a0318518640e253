//! Sprites and circles: their pixels, the order of blending, and how they are selected and measured.

use crate::bench::{Bench, part};
use crate::studio::{Studio, assert_color, check, hue, hues};
use mortise_tests::{Vec3, fields, vec3};

#[test]
fn sprites_circles_and_meshes_blend_back_to_front_whatever_their_order() {
    let studio = Studio::new();
    studio.material("blue", "color: (0.0, 0.0, 1.0, 0.5), alpha: Blend, unlit: true");
    for (order, camera) in [("1, 2, 3, 4", "flat_camera()"), ("4, 2, 3, 1", "put('Camera', {}, cell(1.5, 1.5, 6))")] {
        let script = format!(
            r#"{camera}
            local layers = {{
                function() put("SpriteRenderer", {{ color = {{0, 0, 0, 1}} }}, cell(1.5, 1.5, 0)) end,
                function() put("CircleRenderer", {{ color = {{0, 1, 0, 0.5}} }}, cell(1.5, 1.5, 1)) end,
                function() made_of("blue", "quad", cell(1.5, 1.5, 2)) end,
                function() put("SpriteRenderer", {{ color = {{1, 0, 0, 0.5}} }}, cell(1.5, 1.5, 3)) end,
            }}
            for _, layer in ipairs{{{order}}} do layers[layer]() end"#
        );
        studio.check("64x64", &script, |picture| assert_color(picture, 32, 32, [128, 32, 64]));
    }
}

#[test]
fn layers_keep_their_order_from_aside_and_in_one_plane_and_where_they_cross() {
    let from_aside = r#"flat_camera({ position = {6, 0, 6}, rotation = {0, 45, 0} })
        put("SpriteRenderer", { color = RED }, { position = {-2, 0.5, 0.01} })
        put("SpriteRenderer", { color = GREEN }, { scale = {9, 9, 1} })
        put("SpriteRenderer", { color = RED }, { position = {2, -0.5, 0} })
        put("SpriteRenderer", { color = RED }, { position = {2, 1.5, -0.01} })"#;
    check("128x128", from_aside, |picture| assert_eq!(hues(picture), "gggg rggg gggr gggg"));
    let crossing = r#"flat_camera()
        put("SpriteRenderer", { color = RED }, { rotation = {0, 30, 0}, scale = {9, 9, 1} })
        put("SpriteRenderer", { color = GREEN }, { rotation = {0, -30, 0}, scale = {9, 9, 1} })"#;
    check("128x128", crossing, |picture| assert_eq!(hues(picture), "rrgg rrgg rrgg rrgg"));
}

#[test]
fn sprites_show_their_exact_colours_upright_and_tiled_and_circles_are_rings() {
    let studio = Studio::new();
    studio.image("flag", [16, 16], |x, y| if x < 8 && y < 8 { [255, 0, 0, 255] } else { [0, 255, 0, 255] });
    let script = r#"flat_camera()
        put("SpriteRenderer", { texture = "assets/flag.png" }, cell(0.5, 0.5, 0, { scale = {2, 2, 1} }))
        put("SpriteRenderer", { texture = "assets/flag.png", tiling = 2 }, cell(2, 0))
        put("SpriteRenderer", { color = {1, 0.6, 0.2, 1} }, cell(3, 0))
        put("CircleRenderer", { color = RED, thickness = 0.4 }, cell(0.5, 2.5, 0, { scale = {2, 2, 1} }))
        put("CircleRenderer", { color = RED, fade = 1 }, cell(2.5, 2.5, 0, { scale = {2, 2, 1} }))"#;
    studio.check("128x128", script, |picture| {
        let line = |points: &[(u32, u32)]| points.iter().map(|(x, y)| hue(picture, *x, *y)).collect::<String>();
        assert_eq!(line(&[(16, 16), (48, 16), (16, 48), (48, 48)]), "rggg");
        assert_eq!(line(&[(68, 4), (76, 4), (84, 4), (92, 4), (68, 12), (68, 20)]), "rgrggr");
        assert_color(picture, 112, 16, [255, 153, 51]);
        assert_eq!(line(&[(32, 96), (16, 96), (10, 96), (2, 96), (3, 67)]), "..rr.");
        let red = |x| picture.get_pixel(x, 96)[0];
        assert!(red(96) > 250 && red(96) > red(112) + 40 && red(112) > red(126) + 40);
    });
}

#[test]
fn a_sprite_on_the_screen_is_placed_in_pixels_over_everything() {
    let script = r#"put("Camera", {}, { position = {40, 3, 9}, rotation = {20, 70, 0} })
        shape("cube", GREEN, { position = {40, 3, 9} })
        put("SpriteRenderer", { color = RED, anchor = "TopRight" }, { position = {-20, -10, 0}, scale = {10, 6, 1} })"#;
    for width in [100, 2100] {
        check(&format!("{width}x40"), script, |picture| {
            let red: Vec<_> = picture.enumerate_pixels().filter(|pixel| pixel.2.0 == [255, 0, 0, 255]).collect();
            assert_eq!((red.len(), red[0].0, red[0].1), (60, width - 25, 7));
        });
    }
}

#[test]
fn a_scene_of_sprites_alone_is_framed_from_the_front() {
    let script = "put('SpriteRenderer', { color = RED }, { position = {90, 40, 3}, scale = {20, 20, 1} })";
    check("128x128", script, |picture| assert_eq!(hues(picture), ".... .rr. .rr. ...."));
}

#[test]
fn flats_are_created_picked_outlined_and_framed_but_have_no_triangles() {
    let bench = Bench::open();
    bench.look(vec3(0.0, 0.0, 6.0), Vec3::ZERO);
    bench.run("viewport.select", ());
    let [sprite, circle, text] = [("Sprite", -2.0), ("Circle", 0.0), ("Text", 2.0)].map(|(name, x)| {
        bench.menu(&["Create", name]);
        bench.set(bench.entity(name), "Transform", fields!(position: vec3(x, 0.0, 0.0)));
        bench.entity(name)
    });
    for entity in [sprite, circle, text] {
        bench.select(&[]);
        bench.settle();
        let before = bench.picture();
        bench.click_at(bench.at(bench.position(entity)));
        assert_eq!(bench.selection(), [entity]);
        let orange = |picture: &image::RgbaImage| picture.pixels().filter(|p| p[0] > 220 && p[2] < 110).count();
        assert!(orange(&bench.picture()) > orange(&before) + 50, "{} has no outline", bench.name(entity));
    }
    bench.click_at(bench.at(vec3(0.45, 0.45, 0.0)));
    assert_eq!(bench.selection(), []);

    bench.select(&[sprite]);
    bench.press_in_view("F");
    assert!(bench.at(vec3(-2.0, 0.0, 0.0)).distance(bench.view().rect.center()) < 1.0);
    assert_eq!(part::<u64>(&bench.run("geometry.measure", ()), "triangles"), 0);
    assert_eq!(bench.problems(), [""; 0]);
}

#[test]
fn many_sprites_and_circles_are_one_draw_call() {
    let bench = Bench::open();
    bench.lua(
        r#"for index = 1, 200 do
            local entity = scene.spawn("Flat")
            entity:set("Transform", { position = {0, 0, index / 200} })
            entity:add(index % 2 == 0 and "SpriteRenderer" or "CircleRenderer", {})
        end"#,
    );
    bench.show_statistics();
    assert_eq!([bench.figure("Triangles"), bench.figure("Draw calls")], [400, 1]);
}
