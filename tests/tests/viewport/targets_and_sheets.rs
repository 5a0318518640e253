//! Cameras that draw into a texture, and sprites from sheets, in layers and as pixel art.

use crate::studio::{Studio, assert_color, check, hue, hues};
use mortise_tests::{Outcome, Setup};

#[test]
fn a_screen_shows_what_a_camera_sees_even_if_that_is_the_screen() {
    let studio = Studio::new();
    studio.sandbox.write("assets/feed.target.ron", "(format: 1, size: (256, 256))");
    studio.material("screen", r#"unlit: true, texture: Asset("", "assets/feed.target.ron")"#);
    let script = r#"flat_camera():set("Camera", { target = "assets/feed.target.ron" }) flat_camera()
        put("SpriteRenderer", { color = { 0.8, 0.2, 0.1 } }, cell(0, 0))
        made_of("screen", "quad", { position = {1, -1, 0}, scale = {2, 2, 1} })"#;
    studio.check("256x256", script, |picture| {
        for corner in [32, 144, 200] {
            assert_color(picture, corner, corner, [204, 51, 26]);
        }
        assert_eq!(hue(picture, 176, 144), '.');
    });
    Outcome::of(&mut studio.sandbox.command(["check", "."])).ok();
}

fn with_sheet() -> Studio {
    let studio = Studio::new();
    // Four frames of four pixels each way. The last is red on its left and green on its right.
    studio.image("sheet", [8, 8], |x, y| match (x / 4, y / 4) {
        (0, 0) => [255, 0, 0, 255],
        (1, 0) => [0, 255, 0, 255],
        (0, 1) => [255, 0, 255, 255],
        _ => {
            if x < 6 {
                [255, 0, 0, 255]
            } else {
                [0, 255, 0, 255]
            }
        }
    });
    studio
}

#[test]
fn a_sprite_shows_one_frame_or_region_with_nothing_of_those_beside_it() {
    let script = r#"flat_camera()
        function sprite(column, row, fields) fields.texture = "assets/sheet.png" put("SpriteRenderer", fields, cell(column, row)) end
        for frame = 0, 2 do sprite(frame, 0, { columns = 2, rows = 2, frame = frame }) end
        sprite(3, 0, { region = {4, 0, 4, 4}, tiling = 3 })
        sprite(0, 1, { columns = 2, rows = 2, frame = 3 })
        sprite(1, 1, { region = {0, 4, 8, 4}, columns = 2, frame = 1, flip_x = true })"#;
    with_sheet().check("128x128", script, |picture| {
        for (column, color) in (0..).zip([[255, 0, 0], [0, 255, 0], [255, 0, 255], [0, 255, 0]]) {
            (0..32).for_each(|at| assert_color(picture, column * 32 + at, at, color));
        }
        assert_eq!([4, 28, 36, 60].map(|x| hue(picture, x, 48)), ['r', 'g', 'g', 'r']);
    });
}

#[test]
fn a_sorting_layer_overrules_distance_and_the_hierarchy() {
    let script = r#"flat_camera()
        put("SpriteRenderer", { color = RED, layer = 1 }, cell(0, 0, -5)) put("SpriteRenderer", { color = GREEN }, cell(0, 0))
        put("CircleRenderer", { color = RED }, cell(1, 0)) put("SpriteRenderer", { color = GREEN, layer = -1 }, cell(1, 0))
        put("SpriteRenderer", { color = RED }, cell(2, 0, -5)) put("SpriteRenderer", { color = GREEN }, cell(2, 0, 0, { rotation = {0, 20, 0} }))"#;
    check("64x64", script, |picture| assert_eq!(hues(picture), "rrg. .... .... ...."));
}

#[test]
fn pixel_art_keeps_square_pixels_of_one_size_wherever_it_is() {
    let studio = Studio::new();
    studio.image("checks", [8, 8], |x, y| if (x + y) % 2 == 0 { [255, 0, 0, 255] } else { [0, 255, 0, 255] });
    let script = r#"flat_camera({ position = {0.013, 0.31, 10} }):set("Camera", { pixels_per_metre = 8 })
        put("Environment", { background = {0, 0, 0} })
        put("SpriteRenderer", { texture = "assets/checks.png", pixelated = true }, { position = {0.377, 0.111, 0} })"#;
    studio.check("151x107", script, |picture| {
        let count = |color: [u8; 4]| picture.pixels().filter(|pixel| pixel.0 == color).count();
        let each = 32 * 3 * 3;
        assert_eq!([[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 0, 255]].map(count), [each, each, 151 * 107 - 2 * each]);
    });
}

#[test]
fn a_sprite_animator_goes_through_its_frames_only_while_playing() {
    let editor = Setup::default().headless();
    let frames = |fields: &str| {
        editor.lua(&format!(
            "(function()
                local hero = scene.spawn('Hero'):add('SpriteRenderer', {{ columns = 4, rows = 2 }}):add('SpriteAnimator', {{ {fields} }})
                local seen = {{}}
                editor.play()
                for index = 1, 5 do editor.step(0.1) seen[index] = hero:get('SpriteRenderer').frame end
                editor.stop()
                return table.concat(seen) .. ' ' .. hero:get('SpriteRenderer').frame
            end)()"
        ))
    };
    assert_eq!(frames("first = 2, count = 3"), "34234 0");
    assert_eq!(frames("first = 5, looped = false"), "67777 0");
}

#[test]
fn a_photo_stands_upright_as_a_sprite_and_a_mesh_reads_it_as_stored() {
    use image::metadata::Orientation;
    use image::{DynamicImage, ImageEncoder, RgbImage};
    let studio = Studio::new();
    let colors = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 0, 255]];
    let stored = RgbImage::from_fn(64, 32, |x, y| colors[(x / 32 + y / 16 * 2) as usize].into());
    let mut script = "flat_camera()".to_owned();
    for number in 1..=8u8 {
        let mut file = Vec::new();
        let mut encoder = image::codecs::png::PngEncoder::new(&mut file);
        let exif = [&b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"[..], &[number, 0, 0, 0, 0, 0, 0, 0]].concat();
        encoder.set_exif_metadata(exif).unwrap();
        encoder.write_image(&stored, 64, 32, image::ExtendedColorType::Rgb8).unwrap();
        studio.sandbox.write(&format!("assets/{number}.png"), file);
        let (column, row) = ((number - 1) % 4, (number - 1) / 4);
        script += &format!(" put('SpriteRenderer', {{ texture = 'assets/{number}.png' }}, cell({column}, {row}))");
    }
    studio.material("photo", r#"unlit: true, texture: Asset("", "assets/6.png")"#);
    studio.check("256x256", &(script + " made_of('photo', 'quad', cell(0, 2))"), |picture| {
        for (cell, number) in (0..).zip((1..=8).chain([1])) {
            let mut upright = DynamicImage::from(stored.clone());
            upright.apply_orientation(Orientation::from_exif(number).unwrap());
            let upright = upright.into_rgb8();
            for (x, y) in [(1, 1), (3, 1), (1, 3)] {
                let expected = upright[(upright.width() * x / 4, upright.height() * y / 4)].0;
                assert_color(picture, cell % 4 * 64 + x * 16, cell / 4 * 64 + y * 16, expected);
            }
        }
    });
}
