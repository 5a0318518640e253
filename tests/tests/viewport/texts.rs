//! Text: each entity's own string and font, its lines, and when it is laid out.

use crate::bench::Bench;
use crate::studio::{Studio, check, hue};
use image::RgbaImage;
use mortise_tests::{checkout, fields, vec3};

/// The red pixels in these rows, from the first of them.
fn ink(picture: &RgbaImage, rows: std::ops::Range<u32>) -> Vec<(u32, u32)> {
    let places = rows.clone().flat_map(|y| (0..picture.width()).map(move |x| (x, y)));
    places.filter(|(x, y)| hue(picture, *x, *y) == 'r').map(|(x, y)| (x, y - rows.start)).collect()
}

/// The left, top, right and bottom of some ink.
fn edges(ink: &[(u32, u32)]) -> [u32; 4] {
    let (xs, ys) = (ink.iter().map(|at| at.0), ink.iter().map(|at| at.1));
    [xs.clone().min(), ys.clone().min(), xs.max(), ys.max()].map(Option::unwrap)
}

#[test]
fn each_text_shows_its_own_string_in_its_own_font() {
    let studio = Studio::new();
    studio.sandbox.write("assets/bold.otf", std::fs::read(checkout().join("assets/fonts/Inter-SemiBold.otf")).unwrap());
    studio.sandbox.write("assets/broken.ttf", "not a font");
    let script = r#"flat_camera()
        local rows = { {"Mill"}, {"i"}, {"Mill", "assets/bold.otf"}, {"Mill", "assets/broken.ttf"} }
        for row, text in ipairs(rows) do
            put("Text", { text = text[1], font = text[2], size = 0.8, color = RED }, cell(1.5, row - 1))
        end"#;
    studio.check("256x256", script, |picture| {
        let [long, short, bold, broken] = [0, 64, 128, 192].map(|top| ink(picture, top..top + 64));
        let [left, top, right, bottom] = edges(&long);
        assert!((70..90).contains(&(right - left)) && (left + right).abs_diff(256) < 5, "{left} to {right}");
        // Inter's capitals are 0.727 of its size, which is 51 pixels.
        assert!((bottom - top).abs_diff(37) <= 2, "{top} to {bottom}");
        assert!(!short.is_empty() && edges(&short)[2] - edges(&short)[0] < 10);
        assert!(bold.len() * 10 > long.len() * 12);
        assert!(broken.len().abs_diff(long.len()) < 10);
    });
}

#[test]
fn lines_break_and_align_on_the_origin() {
    for (alignment, edge) in [("Left", 0), ("Right", 2)] {
        let script = format!(
            r#"flat_camera()
            put("Text", {{ text = "HHH\nH", size = 0.5, line_spacing = 2, color = RED, alignment = "{alignment}",
                vertical_alignment = "Top" }})"#
        );
        check("256x256", &script, |picture| {
            let [first, second] = [128, 192].map(|top| edges(&ink(picture, top..top + 64)));
            assert!(ink(picture, 0..128).is_empty() && first[2] - first[0] > 3 * (second[2] - second[0]));
            assert!(first[edge].abs_diff(128) < 5 && first[edge].abs_diff(second[edge]) <= 1 && first[1] == second[1]);
        });
    }
}

#[test]
fn cyrillic_is_shaped_and_cjk_takes_a_system_font_if_there_is_one() {
    let listed = std::process::Command::new("fc-list").arg(":lang=ja").output();
    let has_cjk = listed.is_ok_and(|listed| !listed.stdout.is_empty());
    let script = r#"flat_camera()
        for row, text in ipairs{"Ж", "Г", "一", "龍"} do
            put("Text", { text = text, size = 0.8, color = RED }, cell(1.5, row - 1))
        end"#;
    check("256x256", script, |picture| {
        let [zhe, ge, one, dragon] = [0, 64, 128, 192].map(|top| ink(picture, top..top + 64).len());
        assert!(ge > 100 && zhe > ge * 3 / 2, "{zhe} and {ge}");
        assert!(one > 0 && (!has_cjk || dragon > 3 * one), "{one} and {dragon}");
    });
}

#[test]
fn empty_texts_draw_nothing_and_every_paragraph_separator_breaks_a_line() {
    let script = r#"flat_camera()
        put("Text", { text = "", color = RED }, cell(1.5, 0))
        put("Text", { text = "\n \n", color = RED }, cell(1.5, 0))
        put("Text", { text = "H\u{2029}שלום\u{1c}H", line_spacing = 2, color = RED }, cell(1.5, 2))"#;
    check("128x128", script, |picture| {
        assert_eq!([0, 32, 64, 96].map(|top| ink(picture, top..top + 32).is_empty()), [true, false, false, false]);
    });
}

#[test]
fn a_text_on_the_screen_is_measured_in_pixels() {
    let script = r#"put("Camera", {}, { position = {5, 5, 5}, rotation = {0, 120, 0} })
        put("Text", { text = "H", size = 44, color = RED, anchor = "BottomLeft", alignment = "Left",
            vertical_alignment = "Baseline" }, { position = {10, 20, 0} })"#;
    check("200x100", script, |picture| {
        let found = edges(&ink(picture, 0..100));
        assert!(found[0].abs_diff(14) <= 1 && found[1].abs_diff(48) <= 1 && found[3].abs_diff(79) <= 1, "{found:?}");
    });
}

#[test]
fn only_a_change_of_wording_lays_a_text_out_again() {
    let bench = Bench::open();
    let text = bench.spawn("Text", None);
    bench.add(text, "Text", fields!());
    bench.show_statistics();
    let redraws = bench.figure("Redraws");
    bench.set(text, "Transform", fields!(position: vec3(1.0, 0.0, 0.0)));
    bench.set(text, "Text", fields!(size: 2.0f32));
    bench.look(vec3(1.0, 2.0, 9.0), vec3(0.0, 0.0, 0.0));
    assert!(bench.figure("Redraws") > redraws && bench.figure("Text layouts") == 1);
    bench.set(text, "Text", fields!(text: "Other".to_owned()));
    assert_eq!([bench.figure("Text layouts"), bench.figure("Triangles"), bench.figure("Draw calls")], [2, 10, 1]);
}
