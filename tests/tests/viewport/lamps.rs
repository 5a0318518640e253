//! The light and the shadows of lamps.

use crate::studio::{Studio, assert_color, brightness, check, hue};
use mortise_tests::Outcome;

/// A white floor in the dark, seen from above. The picture shows four metres of it.
const DARK_FLOOR: &str = r#"
    put("Environment", { ambient = 0 })
    shape("plane", WHITE, { scale = {100, 1, 100} })
    camera = flat_camera({ position = {0, 10, 0}, rotation = {-90, 0, 0} })
"#;

#[test]
fn a_wall_shades_what_is_behind_it_in_every_direction() {
    for (kind, shadows, is_dark) in [("Point", true, true), ("Spot", true, true), ("Point", false, false)] {
        let script = format!(
            r#"{DARK_FLOOR}
            put("Light", {{ kind = "{kind}", shadows = {shadows}, angle = 170, softness = 0 }}, {{ position = {{0, 0.6, 0}}, rotation = {{-90, 0, 0}} }})
            shape("sphere", WHITE, {{ position = {{0, 0.6, 0}}, scale = {{0.1, 0.1, 0.1}} }})
            for _, at in ipairs{{ {{1, 0, 0}}, {{-1, 0, 0}}, {{0, 0, 1}}, {{0, 0, -1}} }} do
                shape("cube", WHITE, {{ position = at, scale = {{0.4, 2, 0.4}} }})
            end"#
        );
        check("128x128", &script, |picture| {
            for (x, y) in [(118, 64), (10, 64), (64, 118), (64, 10)] {
                assert_eq!(brightness(picture, x, y) < 3, is_dark, "{kind} at {x}, {y}");
            }
            // The bulb around the lamp shades nothing, and neither does the floor shade itself.
            for step in 5..50 {
                assert!(
                    brightness(picture, 64 + step, 64 + step) > 30 && brightness(picture, 63 - step, 64 + step) > 30
                );
            }
        });
    }
}

#[test]
fn a_lamp_fades_with_the_square_of_the_distance() {
    for light in ["{ intensity = 0.25 }", "{ kind = 'Point', intensity = 16, range = 1000 }"] {
        let script =
            format!("{DARK_FLOOR} put('Light', {light}, {{ position = {{0, 8, 0}}, rotation = {{-90, 0, 0}} }})");
        check("32x32", &script, |picture| assert_color(picture, 16, 16, [139; 3]));
    }
}

#[test]
fn each_of_a_hundred_lamps_lights_its_own_room_and_no_other() {
    let script = format!(
        r#"{DARK_FLOOR}
        camera:set("Camera", {{ size = 40 }})
        for line = -20, 20, 4 do
            shape("cube", WHITE, {{ position = {{line, 0, 0}}, scale = {{0.3, 5, 40}} }})
            shape("cube", WHITE, {{ position = {{0, 0, line}}, scale = {{40, 5, 0.3}} }})
        end
        for x = 0, 9 do for z = 0, 9 do
            local lamp = {{ kind = "Point", range = 7, color = (x + z) % 2 == 0 and RED or GREEN }}
            put("Light", lamp, {{ position = {{x * 4 - 18, 1.2, z * 4 - 18}} }})
        end end"#
    );
    check("400x400", &script, |picture| {
        for (x, z) in (0..10).flat_map(|x| (0..10).map(move |z| (x, z))) {
            for offset in [5, 20] {
                let [red, green, ..] = picture.get_pixel(x * 40 + offset, z * 40 + 20).0;
                let (own, other) = if (x + z) % 2 == 0 { (red, green) } else { (green, red) };
                assert!(own > 80 && other < 3, "room {x}, {z}: {own} and {other}");
            }
        }
    });
}

#[test]
fn an_environment_darkens_tints_and_fogs_the_scene() {
    let scene = |fields: &str| {
        format!(
            r#"flat_camera() put("Environment", {{ {fields} }})
            shape("quad", WHITE, cell(0, 0, 9)) shape("quad", WHITE, cell(1, 0, -40))
            put("SpriteRenderer", {{}}, cell(2, 0, -40))"#
        )
    };
    check("64x64", &scene("ambient = 0, background = { 0.2, 0.4, 0.6 }"), |picture| {
        assert_color(picture, 8, 8, [0; 3]);
        assert_color(picture, 40, 40, [51, 102, 153]);
    });
    check("64x64", &scene("ambient = 0, fog_density = 0.1, fog_color = RED"), |picture| {
        assert_color(picture, 8, 8, [87, 0, 0]);
        assert_color(picture, 24, 8, [254, 0, 0]);
        assert_eq!(hue(picture, 40, 8), 'r');
    });
    let lit =
        |fields: &str| format!("{} put('Light', {{ intensity = 0.1 }})", scene(&format!("ambient = 0, {fields}")));
    for (fields, expected) in [
        ("", 90),
        ("exposure = 4", 172),
        ("exposure = 12, tone_mapping = 'Clamp'", 255),
        ("exposure = 12", 242),
        ("tone_mapping = 'Filmic'", 84),
    ] {
        check("64x64", &lit(fields), |picture| assert_color(picture, 8, 8, [expected; 3]));
    }
}

#[test]
fn a_panorama_is_shown_mirrored_and_gives_light_brighter_than_white() {
    let studio = Studio::new();
    // Toward +X it is red and four times as bright as white, and toward -X it is green.
    let pixels = (0..64 * 32).flat_map(|at| if at % 64 >= 32 { [128, 0, 0, 131] } else { [0, 128, 0, 128] });
    let header = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 32 +X 64\n";
    studio.sandbox.write("assets/sky.hdr", Vec::from_iter(header.iter().copied().chain(pixels)));
    studio.material("chrome", "metallic: 1.0, roughness: 0.0").material("chalk", "roughness: 1.0");
    let scene = |fields: &str| {
        format!(
            r#"flat_camera() put("Environment", {{ sky = "assets/sky.hdr", {fields} }})
            made_of("chrome", "sphere", cell(0, 0)) made_of("chalk", "quad", cell(1, 0))"#
        )
    };
    studio.check("256x256", &scene("ambient = 0.1, tone_mapping = 'Clamp'"), |picture| {
        assert_color(picture, 20, 200, [0, 188, 0]);
        assert_eq!([(236, 200), (16, 32), (48, 32)].map(|(x, y)| hue(picture, x, y)), ['r', 'g', 'r']);
        // A wall that faces +Z gets half of each side's light.
        let [red, green, ..] = picture.get_pixel(96, 32).0;
        assert!((118..132).contains(&red) && (40..50).contains(&green), "{red}, {green}");
    });
    studio.check("256x256", &scene("sky_rotation = 180, background = { 0, 0, 1 }"), |picture| {
        assert_color(picture, 20, 200, [0, 0, 255]);
        assert_eq!([16, 48].map(|x| hue(picture, x, 32)), ['r', 'g']);
    });
}

#[test]
fn only_what_is_brighter_than_white_blooms_and_a_large_picture_has_no_seam() {
    let studio = Studio::new();
    studio.material("hot", "emissive: (1.0, 0.0, 0.0, 1.0), emissive_strength: 30.0");
    studio.material("warm", "emissive: (0.0, 1.0, 0.0, 1.0), emissive_strength: 0.9");
    let scene = |bloom: f32, x: f32| {
        format!(
            r#"flat_camera() put("Environment", {{ ambient = 0, background = {{0, 0, 0}}, bloom = {bloom} }})
            made_of("hot", "quad", {{ position = {{ {x}, 1, 0 }}, scale = {{0.5, 0.5, 1}} }})
            made_of("warm", "quad", {{ position = {{1, -1.5, 0}}, scale = {{0.5, 0.5, 1}} }})"#
        )
    };
    studio.check("128x128", &scene(0.0, -1.0), |picture| assert_color(picture, 44, 32, [0; 3]));
    studio.check("128x128", &scene(0.5, -1.0), |picture| {
        assert!(picture.get_pixel(44, 32)[0] > 100 && picture.get_pixel(44, 32)[0] > picture.get_pixel(54, 32)[0]);
        assert_color(picture, 108, 112, [0; 3]);
    });
    studio.check("2200x600", &scene(0.5, 5.9), |picture| {
        let [left, right] = [2047, 2048].map(|x| picture.get_pixel(x, 150)[0]);
        assert!(left > 60 && left.abs_diff(right) < 6, "{left} and {right}");
    });
}

#[cfg(target_os = "linux")]
#[test]
fn drawing_lit_meshes_again_and_again_takes_no_more_memory() {
    let studio = Studio::new();
    let script = r#"scene.spawn("Box"):add("MeshRenderer") scene.spawn("Lamp"):add("Light", { kind = "Point" })
        local function mebibytes_after(pictures)
            for _ = 1, pictures do editor.run("render.picture", 8, 8) end
            return io.open("/proc/self/status"):read("a"):match("VmRSS:%s*(%d+)") / 1024
        end
        local before, after = mebibytes_after(3), mebibytes_after(40)
        assert(after < before + 20, before .. " became " .. after)"#;
    studio.sandbox.write("draw.lua", script);
    Outcome::of(&mut studio.mortise(&["run", "draw.lua"])).ok();
}
