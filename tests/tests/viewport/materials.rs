//! What each field of a material does to the pixels.

use crate::studio::{Studio, assert_color, brightness, hues};

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];

#[test]
fn unlit_colours_arrive_exactly_and_small_textures_average_as_light() {
    let studio = Studio::new();
    studio.image("tan", [2, 2], |_, _| [200, 120, 40, 255]).material("tan", "texture: <tan>, unlit: true");
    studio.material("plain", "color: (0.2, 0.4, 0.6, 1.0), unlit: true");
    studio.image("fine", [256, 256], |x, y| if (x + y) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    studio.material("fine", "texture: <fine>, unlit: true, placement: (pixelated: true)");
    studio.image("vast", [16_000, 2], |x, _| if x < 8_000 { RED } else { GREEN });
    studio.material("vast", "texture: <vast>, unlit: true");
    let script = r#"flat_camera()
        for column, name in ipairs{"tan", "plain", "fine", "vast"} do made_of(name, "quad", cell(column - 1, 0)) end"#;
    studio.check("128x128", script, |picture| {
        assert_color(picture, 16, 16, [200, 120, 40]);
        assert_color(picture, 48, 16, [51, 102, 153]);
        assert_color(picture, 80, 16, [188; 3]);
        assert_color(picture, 104, 16, [255, 0, 0]);
        assert_color(picture, 120, 16, [0, 255, 0]);
    });
}

#[test]
fn a_normal_map_tilts_toward_the_light_however_the_mesh_is_turned_or_mirrored() {
    let studio = Studio::new();
    // Its top half leans up and its bottom half down; or its left half left and its right half right.
    studio.image("ridge", [8, 8], |_, y| [128, if y < 4 { 218 } else { 38 }, 218, 255]);
    studio.image("keel", [8, 8], |x, _| [if x < 4 { 38 } else { 218 }, 128, 218, 255]);
    studio.material("ridge", "normal_map: <ridge>, double_sided: true").material("keel", "normal_map: <keel>");
    studio.material("level", "normal_map: <ridge>, normal_scale: 0.0");
    let script = r#"flat_camera()
        put("Light", { shadows = false }, { rotation = {-60, 0, 0} })
        made_of("ridge", "quad", cell(0, 0))
        made_of("ridge", "quad", cell(1, 0, 0, { scale = {1, -1, 1} }))
        made_of("keel", "quad", cell(2, 0, 0, { rotation = {0, 0, 90} }))
        made_of("keel", "quad", cell(3, 0, 0, { rotation = {0, 0, 90}, scale = {-1, 1, 1} }))
        made_of("level", "quad", cell(0, 1))
        made_of("ridge", "quad", cell(1, 1, 0, { rotation = {0, 180, 0} }))"#;
    studio.check("128x128", script, |picture| {
        let contrast = |x, y: u32| brightness(picture, x, y + 8) - brightness(picture, x, y + 24);
        for x in [16, 48, 80, 112] {
            assert!(contrast(x, 0) > 70, "{} at {x}", contrast(x, 0));
        }
        assert_eq!(contrast(16, 32), 0);
        assert!(contrast(48, 32) < -70, "a ridge is a groove from behind");
    });
}

#[test]
fn metals_mirror_the_sky_and_the_other_maps_scale_their_factors() {
    let studio = Studio::new();
    let halves = |left: [u8; 4], right: [u8; 4]| move |x, _| if x < 4 { left } else { right };
    studio.image("dark", [8, 8], halves([0, 255, 255, 255], [255; 4])).material("dark", "occlusion_map: <dark>");
    studio.image("lamp", [8, 8], halves(RED, [0, 0, 0, 255]));
    studio.material("lamp", "emissive: (1.0, 1.0, 1.0, 1.0), emissive_map: <lamp>");
    studio.material("metal", "metallic: 1.0, roughness: 0.2");
    studio.material("blaze", "emissive: (1.0, 0.5, 0.1, 1.0), emissive_strength: 3.0");
    let script = r#"flat_camera()
        put("Light", { intensity = 0 })
        made_of("dark", "quad", cell(0, 0)) made_of("lamp", "quad", cell(1, 0))
        made_of("metal", "sphere", cell(2, 0)) made_of("blaze", "quad", cell(3, 0))"#;
    studio.check("128x128", script, |picture| {
        assert!(brightness(picture, 8, 16) < 5 && brightness(picture, 24, 16) > 100);
        assert!(picture.get_pixel(40, 16)[0] > 220 && picture.get_pixel(56, 16)[0] < 150);
        assert!(brightness(picture, 80, 11) > 150 && (60..140).contains(&brightness(picture, 80, 24)));
        let [red, green, blue, _] = picture.get_pixel(112, 16).0;
        assert!(red > 240 && red > green + 30 && green > blue + 10, "tone mapping keeps its hue");
    });

    // Left to right: matt paint, polished paint, and polished metal, which has no colour away from the highlight.
    let factors = [[0, 255, 0, 255], [0, 40, 0, 255], [0, 40, 255, 255]];
    for (index, texel) in factors.into_iter().enumerate() {
        let fields =
            format!("color: (0.6, 0.6, 0.6, 1.0), metallic: 1.0, roughness: 1.0, metallic_roughness_map: <m{index}>");
        studio.image(&format!("m{index}"), [1, 1], |_, _| texel).material(&format!("m{index}"), &fields);
    }
    let script = r#"flat_camera() put("Light", {})
        for column = 0, 2 do made_of("m" .. column, "sphere", cell(column, 0)) end"#;
    studio.check("256x256", script, |picture| {
        assert!(brightness(picture, 96, 32) > brightness(picture, 32, 32) + 50);
        assert!(brightness(picture, 96, 46) > brightness(picture, 160, 46) + 50);
    });
}

#[test]
fn alpha_is_ignored_cut_or_blended_and_backs_show_only_when_double_sided() {
    let studio = Studio::new();
    for (name, fields) in [
        ("opaque", "color: (1.0, 0.0, 0.0, 0.1)"),
        ("cut", "color: (1.0, 0.0, 0.0, 0.4), alpha: Mask"),
        ("kept", "color: (1.0, 0.0, 0.0, 0.4), alpha: Mask, alpha_cutoff: 0.3"),
        ("blend", "color: (1.0, 0.0, 0.0, 0.25), alpha: Blend"),
        ("both", "color: (1.0, 0.0, 0.0, 1.0), double_sided: true"),
    ] {
        studio.material(name, &format!("{fields}, unlit: true"));
    }
    let script = r#"flat_camera()
        put("SpriteRenderer", { color = GREEN }, { position = {0, 0, -1}, scale = {4, 4, 1} })
        for column, name in ipairs{"opaque", "cut", "kept", "blend"} do made_of(name, "quad", cell(column - 1, 0)) end
        made_of("opaque", "quad", cell(0, 1, 0, { rotation = {0, 180, 0} }))
        made_of("both", "quad", cell(1, 1, 0, { rotation = {0, 180, 0} }))
        made_of("opaque", "quad", cell(2, 1, 0, { scale = {-1, 1, 1} }))
        made_of("opaque", "quad", cell(3, 1, 0, { scale = {1, 1, -1} }))"#;
    studio.check("128x128", script, |picture| {
        assert_eq!(hues(picture), "rgrg grrg gggg gggg");
        assert_color(picture, 80, 16, [255, 0, 0]);
        assert_color(picture, 112, 16, [64, 191, 0]);
    });
}

#[test]
fn the_sun_shines_through_what_a_mask_cuts_out() {
    let studio = Studio::new();
    studio.image("half", [8, 8], |x, _| [255, 0, 0, if x < 4 { 0 } else { 255 }]);
    studio.material("leaf", "texture: <half>, alpha: Mask");
    let script = r#"flat_camera({ position = {0, 10, 0}, rotation = {-90, 0, 0} })
        put("Light", {}, { rotation = {-45, 0, 0} })
        shape("plane", WHITE, { scale = {9, 1, 9} })
        made_of("leaf", "plane", { position = {1, 2, 1}, scale = {2, 1, 1} })"#;
    studio.check("128x128", script, |picture| {
        assert_eq!(brightness(picture, 80, 32), brightness(picture, 32, 32));
        assert!(brightness(picture, 112, 32) < brightness(picture, 32, 32) - 60);
    });
}

#[test]
fn maps_are_placed_and_wrapped() {
    let studio = Studio::new();
    studio.image("pair", [16, 16], |x, _| if x < 8 { RED } else { GREEN });
    let placements = ["", ", wrap_u: Clamp", ", wrap_u: Mirror", ", offset: (0.5, 0.0)"];
    for (row, placement) in placements.into_iter().enumerate() {
        studio.material(
            &format!("m{row}"),
            &format!("texture: <pair>, unlit: true, placement: (scale: (2.0, 1.0){placement})"),
        );
    }
    let script = r#"flat_camera()
        for row = 0, 3 do made_of("m" .. row, "quad", cell(1.5, row, 0, { scale = {4, 1, 1} })) end"#;
    studio.check("128x128", script, |picture| assert_eq!(hues(picture), "rgrg rggg rggr grgr"));

    studio.material("turned", "texture: <pair>, unlit: true, placement: (rotation: 90.0)");
    let script = r#"flat_camera() made_of("turned", "quad", { scale = {4, 4, 1} })"#;
    studio.check("128x128", script, |picture| assert_eq!(hues(picture), "rrrr rrrr gggg gggg"));
}

#[test]
fn a_one_sided_sheet_is_framed_from_the_side_that_shows() {
    let studio = Studio::new();
    studio.material("red", "color: (1.0, 0.0, 0.0, 1.0)");
    for mesh in ["quad", "plane"] {
        let script = format!("made_of('red', '{mesh}', {{ scale = {{-1, -1, -1}} }})");
        studio.check("64x64", &script, |picture| assert!(picture.get_pixel(32, 32)[0] > 170));
    }
}

#[test]
fn whatever_is_missing_shows_as_magenta() {
    let studio = Studio::new();
    studio.material("torn", "texture: <gone>");
    let script = r#"flat_camera()
        made_of("gone", "quad", cell(0, 0)) made_of("torn", "quad", cell(1, 0))
        put("MeshRenderer", { mesh = "assets/gone.obj" }, cell(2, 0))
        put("SpriteRenderer", { texture = "assets/gone.png" }, cell(3, 0))
        put("MeshRenderer", { mesh = "" }, cell(0, 1))"#;
    studio.check("128x128", script, |picture| assert_eq!(hues(picture), "mmmm .... .... ...."));
}
