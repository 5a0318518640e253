//! Pictures and fonts.

use crate::reading::*;
use image::ImageFormat::{Bmp, Gif, Jpeg, Png, Tga, WebP};
use mortise_tests::Sandbox;

#[test]
fn a_picture_is_read_by_its_content() {
    for (format, name) in
        [(Png, "a.jpg"), (Jpeg, "a.png"), (Gif, "a.gif"), (Bmp, "a.BMP"), (Tga, "a.tga"), (WebP, "a.webp")]
    {
        let sandbox = Sandbox::default();
        sandbox.write(name, picture([200, 100, 50], format));
        sandbox.write("m.mtl", format!("newmtl a\nmap_Kd {name}\n"));
        sandbox.write("in.obj", format!("mtllib m.mtl\n{TRIANGLE}usemtl a\nf 1 2 3\n"));
        convert(&sandbox, "in.obj", "out.obj");
        let color = color_of(&sandbox, "out_a.png");
        assert!(
            color.iter().zip([200, 100, 50]).all(|(found, wanted)| found.abs_diff(wanted) < 4),
            "{format:?}: {color:?}"
        );
    }
}

#[test]
fn a_corrupt_or_vast_file_is_an_error() {
    refused("cut.png", &png([0; 3])[..40], "");
    let mut vast = picture([0; 3], Tga);
    vast[12..16].fill(0xff);
    refused("vast.tga", vast, "65535 by 65535");
    refused("font.ttf", "not a font", "not a TrueType or OpenType font");
}

#[test]
fn a_file_past_its_limit_is_refused_unread() {
    for (name, limit) in [("a.png", 2048), ("a.obj", 2048), ("a.glb", 2048), ("a.ttf", 256), ("a.hazel", 256)] {
        let sandbox = Sandbox::default();
        std::fs::File::create(sandbox.path(name)).unwrap().set_len((limit << 20) + 1).unwrap();
        let error = sandbox.mortise(["info", name]).failure();
        assert!(error.contains(name) && error.contains(&format!("can have {limit} MiB at most")), "{error}");
    }
}

#[test]
fn a_font_becomes_a_text_in_that_font() {
    let sandbox = Sandbox::default();
    sandbox
        .write("Bold.otf", std::fs::read(mortise_tests::checkout().join("assets/fonts/Inter-SemiBold.otf")).unwrap());
    let font = sandbox.lua(r#"editor.import("Bold.otf") print(scene.with("Text")[1]:get("Text").font)"#).ok();
    assert!(font.ends_with("Bold.otf\n"), "{font}");
}
