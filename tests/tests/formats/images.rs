//! Pictures and fonts.

use crate::reading::*;
use image::ImageFormat::{Bmp, Gif, Jpeg, Png, Tga, WebP};
use mortise_tests::Sandbox;
use serde_json::json;

#[test]
fn a_picture_is_read_by_its_content() {
    for (format, name) in
        [(Png, "a.jpg"), (Jpeg, "a.png"), (Gif, "a.gif"), (Bmp, "a.BMP"), (Tga, "a.tga"), (WebP, "a.webp")]
    {
        let color = exported_color(name, &picture([200, 100, 50], format));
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

/// Converts a triangle that has this map, and gives the colour of the picture that the export wrote.
fn exported_color(name: &str, file: &[u8]) -> [u8; 3] {
    let sandbox = textured(&[(name, file)]);
    let gltf = as_gltf(&sandbox, "in.obj");
    color_of(&sandbox, gltf["images"][0]["uri"].as_str().unwrap())
}

/// A sandbox whose `in.obj` has a triangle for each of these maps.
fn textured(maps: &[(&str, &[u8])]) -> Sandbox {
    let sandbox = Sandbox::default();
    let (mut library, mut model) = (String::new(), format!("mtllib m.mtl\n{TRIANGLE}"));
    for (name, file) in maps {
        sandbox.write(name, file);
        library += &format!("newmtl {name}\nmap_Kd {name}\n");
        model += &format!("usemtl {name}\nf 1 2 3\n");
    }
    sandbox.write("m.mtl", library);
    sandbox.write("in.obj", model);
    sandbox
}

#[test]
fn an_export_keeps_the_bytes_of_pictures_and_writes_equal_ones_once() {
    let (jpeg, webp) = (picture([200, 100, 50], Jpeg), picture([1, 2, 3], WebP));
    let sandbox = textured(&[("a.jpg", &jpeg), ("b.jpeg", &jpeg), ("c.webp", &webp)]);
    convert(&sandbox, "in.obj", "between.glb");
    let gltf = as_gltf(&sandbox, "between.glb");
    assert_eq!(
        (gltf["images"].as_array().unwrap().len(), &gltf["extensionsRequired"][0]),
        (2, &"EXT_texture_webp".into())
    );
    convert(&sandbox, "in.obj", "flat.obj");
    for (file, bytes) in [("out_a.jpg", &jpeg), ("out_c.webp", &webp), ("flat_a.jpg", &jpeg)] {
        assert_eq!(&std::fs::read(sandbox.path(file)).unwrap(), bytes, "{file}");
    }
    assert_eq!(sandbox.read("flat.mtl").matches("map_Kd flat_a.jpg").count(), 2);
    assert_eq!(color_of(&sandbox, "flat_c.png"), [1, 2, 3]);
}

#[test]
fn a_map_needs_no_known_extension_and_no_one_form_of_its_accents() {
    for name in ["grass", "grass.001"] {
        assert_eq!(exported_color(name, &png([1, 2, 3])), [1, 2, 3]);
    }
    for (named, on_disk) in [("caf\u{e9}.png", "Cafe\u{301}.png"), ("cafe\u{301}.png", "caf\u{e9}.png")] {
        let sandbox = textured(&[(named, &png([1, 2, 3]))]);
        std::fs::rename(sandbox.path(named), sandbox.path(on_disk)).unwrap();
        assert_eq!(convert(&sandbox, "in.obj", "out.glb"), "");
    }
}

#[test]
fn a_radiance_file_may_name_any_program() {
    for program in ["RADIANCE", "RGBE"] {
        let header = format!("#?{program}\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n");
        assert_eq!(exported_color("a.hdr", &[header.as_bytes(), &[128, 0, 0, 130]].concat()), [255, 0, 0]);
    }
}

#[test]
fn half_a_picture_is_an_error_in_every_format() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise = image::RgbImage::from_fn(64, 64, |_, _| [(); 3].map(|()| random.u8(..)).into());
    for format in [Png, Jpeg, Gif, Bmp, Tga, WebP] {
        let mut file = std::io::Cursor::new(Vec::new());
        noise.write_to(&mut file, format).unwrap();
        let (name, file) = (format!("half.{}", format.extensions_str()[0]), file.into_inner());
        refused(&name, &file[..file.len() / 2], if format == Jpeg { "it is cut off" } else { "" });
    }
    let with_trailer = [picture([0; 3], Jpeg), b"trailer".to_vec()].concat();
    assert_eq!(exported_color("a.jpg", &with_trailer), [0; 3]);
}

/// A KTX2 file with one UASTC block of a solid colour.
fn ktx2([red, green, blue]: [u8; 3]) -> Vec<u8> {
    let header: [u32; 23] = [0, 1, 4, 4, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0, 160, 0, 16, 0, 16, 0];
    let format: [u32; 14] =
        [44, 0, 40 << 16 | 2, 2 << 16 | 1 << 8 | 166, 0x303, 16, 0, 127 << 16, 0, 0, u32::MAX, 0, 0, 0];
    let block = 0x17 | u128::from(u32::from_le_bytes([red, green, blue, 255])) << 5;
    let words = header.into_iter().chain(format).flat_map(u32::to_le_bytes);
    b"\xabKTX 20\xbb\r\n\x1a\n".iter().copied().chain(words).chain(block.to_le_bytes()).collect()
}

#[test]
fn a_ktx2_texture_is_read_from_a_file_or_from_inside_a_model() {
    let file = ktx2([200, 100, 50]);
    assert_eq!(exported_color("a.ktx2", &file), [200, 100, 50]);
    let sandbox = textured(&[("a.png", &png([0; 3]))]);
    let mut gltf = as_gltf(&sandbox, "in.obj");
    gltf["extensionsRequired"] = json!(["KHR_texture_basisu"]);
    gltf["textures"][0] = json!({ "extensions": { "KHR_texture_basisu": { "source": 0 } } });
    gltf["images"][0] = json!({ "name": "packed", "uri": crate::gltf_building::data_uri(&file) });
    sandbox.write("packed.gltf", gltf.to_string());
    assert_eq!(convert(&sandbox, "packed.gltf", "again.gltf"), "");
    assert_eq!(color_of(&sandbox, "again_packed.png"), [200, 100, 50]);

    refused("cut.ktx2", &file[..170], "it is cut off");
    for (at, cause) in [(22, "a side must be"), (32, "an array"), (100, "it claims"), (12, "no Basis Universal")] {
        refused("bad.ktx2", [&file[..at], &[37], &file[at + 1..]].concat(), cause);
    }
}
