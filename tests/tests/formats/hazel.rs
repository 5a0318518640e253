//! Hazel's scenes and projects.

use crate::reading::*;
use mortise_tests::Sandbox;

const SCENE: &str = r"Scene: Untitled
Entities:
  - Entity: 18446744073709551615
    TagComponent:
      Tag: 007
    TransformComponent:
      Translation: [1, 2, 3]
      Rotation: [1.57079637, 0, 1.57079637]
    CameraComponent:
      Camera:
        ProjectionType: 0
        PerspectiveFOV: 0.785398185
      Primary: true
  - Entity: 2
    Parent: 18446744073709551615
    TagComponent:
      Tag: Player
    SpriteRendererComponent:
      Color: [1, 0.5, 0, 1]
      TexturePath: Textures\Hero.png
      TilingFactor: 3
    CircleRendererComponent:
      Thickness: 0.25
    TextComponent:
      TextString: 1.50
      Kerning: 0
    Rigidbody2DComponent:
      BodyType: Dynamic
    ScriptComponent:
      Target: 18446744073709551615
      Fields:
        max speed: [1.25, no, ~]
";

fn project() -> Sandbox {
    let sandbox = Sandbox::default();
    sandbox.write("game/Game.hproj", "Project:\n  StartScene: Scenes\\Main.hazel\n  AssetDirectory: Content\n");
    sandbox.write("game/Content/Scenes/Main.hazel", SCENE);
    sandbox.write("game/Content/textures/hero.png", png([1, 2, 3]));
    sandbox
}

#[test]
fn a_scene_or_its_project_gives_our_components() {
    for file in ["game/Game.hproj", "game/Content/Scenes/Main.hazel"] {
        let outcome = project().lua(&format!(
            r#"editor.import("{file}")
            local eye, player = scene.find("007"), scene.find("Player")
            local sprite = player:get("SpriteRenderer")
            print(("%.1f %.1f %s"):format(eye:forward().x, eye:get("Camera").fov, player.parent.name))
            print(("%.1f %s"):format(sprite.tiling, sprite.texture:match("textures/hero.png$")))
            print(player:get("CircleRenderer").thickness .. " " .. player:get("Text").text)"#
        ));
        assert!(!outcome.stderr.contains("missing") && !outcome.stderr.contains("left out"), "{}", outcome.stderr);
        assert_eq!(outcome.ok(), "-1.0 45.0 007\n3.0 textures/hero.png\n0.25 1.50\n");
    }
}

#[test]
fn other_components_stay_in_the_scene_as_unclaimed_data() {
    let sandbox = project();
    convert(&sandbox, "game/Game.hproj", "first.scene.ron");
    convert(&sandbox, "first.scene.ron", "second.scene.ron");
    let scene = sandbox.read("second.scene.ron");
    for kept in ["hazel.Rigidbody2DComponent", "\"Dynamic\"", "18446744073709551615", "\"max speed\"", "\"no\""] {
        assert!(scene.contains(kept), "{kept}: {scene}");
    }
}

#[test]
fn handles_are_looked_up_in_the_registry() {
    let sandbox = project();
    sandbox.write(
        "game/Game.hproj",
        "Project:\n  StartScene: 11\n  AssetDirectory: Content\n  AssetRegistryPath: All.hzr\n",
    );
    let registry =
        "AssetRegistry:\n- {Handle: 11, FilePath: Scenes/Main.hazel}\n- {Handle: 12, FilePath: textures/hero.png}\n";
    sandbox.write("game/Content/All.hzr", registry);
    sandbox
        .write("game/Content/Scenes/Main.hazel", SCENE.replace(r"TexturePath: Textures\Hero.png", "TextureHandle: 12"));
    convert(&sandbox, "game/Game.hproj", "out.scene.ron");
    assert!(sandbox.read("out.scene.ron").contains("hero.png"));
}

#[test]
fn a_bad_file_is_an_error_that_names_the_cause() {
    refused("bad.hazel", SCENE.replace("[1, 2, 3]", "[1, two, 3]"), "line 7");
    refused("bad.hazel", SCENE.replace("Parent: 18446744073709551615", "Parent: 2"), "cycle");
    refused("bad.hazel", "Name: something else\n", "not a Hazel scene");
    refused("bad.hproj", "Project:\n  StartScene: Gone.hazel\n", "Gone.hazel is missing");
}

#[test]
fn a_fork_may_keep_parents_elsewhere_and_write_four_numbers() {
    for wheel in [
        "TransformComponent: { Position: [1, 0, 0, 1], Rotation: [0, 1.5707964, 0, 0], Parent: 1 }",
        "RelationshipComponent: { Parent: 1 }, TransformComponent: { Position: [1, 0, 0], Rotation: [0, 0.5, 0, 0.5] }",
    ] {
        let sandbox = Sandbox::default();
        sandbox.write("in.hazel", format!("Entities:\n- {{ Entity: 1 }}\n- {{ Entity: 2, {wheel} }}\n"));
        let nodes = &as_gltf(&sandbox, "in.hazel")["nodes"];
        assert_near(&nodes[0]["children"], &[1.0]);
        assert_near(&nodes[1]["translation"], &[1.0, 0.0, 0.0]);
        assert_near(&nodes[1]["rotation"], &[0.0, 0.5_f64.sqrt(), 0.0, 0.5_f64.sqrt()]);
    }
}

#[test]
fn a_number_that_is_not_finite_is_kept_as_text() {
    let sandbox = Sandbox::default();
    let camera = "CameraComponent: { Camera: { ProjectionType: 0, PerspectiveFar: .inf } }";
    sandbox.write("in.hazel", format!("Entities:\n- {{ ScriptComponent: {{ Near: -.inf, Odd: .nan }}, {camera} }}\n"));
    convert(&sandbox, "in.hazel", "out.scene.ron");
    let scene = sandbox.read("out.scene.ron");
    assert!(scene.contains(r#"Near: "-.inf""#) && scene.contains(r#"Odd: ".nan""#), "{scene}");
}
