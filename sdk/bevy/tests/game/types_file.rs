//! What the game tells the editor, and how scenes follow when that changes.

use crate::components::*;
use crate::project::{Game, Project};
use serde_json::json;

#[test]
fn the_file_has_defaults_docs_ranges_and_former_names_and_is_written_only_when_it_changes() {
    let project = Project::with_types();
    let health = &project.types()["game::components::Health"];
    assert_eq!(health["default"], json!({ "points": 75.5, "lives": 3, "mood": "Calm" }));
    assert_eq!(health["doc"], "How much damage this can take.");
    assert_eq!(health["was"], json!(["game::components::Life"]));
    let points = json!({ "type": { "$ref": "#/$defs/f32" }, "index": 0, "doc": "What is left.", "range": [0.0, 100.0], "was": ["hit_points"] });
    assert_eq!(health["properties"]["points"], points);
    assert_eq!(health["properties"]["lives"]["range"], json!([1, 9]));

    project.change_types(|compact| compact);
    project.game().update();
    assert_eq!(std::fs::read_to_string(project.path("bevy-types.json")).unwrap().lines().count(), 1);
}

#[test]
fn the_editor_says_why_it_cannot_edit_a_component() {
    let printed = Project::with_types().edit(
        "local reasons = editor.run('bevy.left_out')
        print(reasons['game::components::Vault']) print(reasons['game::components::Followers'])",
    );
    let expected = "secret: game::components::Secret is opaque to Bevy's reflection\n\
                    Bevy fills it in from the other side of its relationship\n";
    assert_eq!(printed, expected);
}

#[test]
fn renamed_and_moved_types_fields_and_variants_keep_their_data_in_the_game_and_in_the_editor() {
    let project = Project::with_types();
    project.change_types(|now| {
        let earlier = now.replace("components::Health", "components::Life").replace("components::Speed", "Speed");
        earlier
            .replace(r#""was":"#, r#""no":"#)
            .replace("variantsWere", "no")
            .replace(r#""points""#, r#""hit_points""#)
            .replace("Furious", "Angry")
    });
    project.edit("scene.spawn('Orc'):add('Life', { hit_points = 12, mood = 'Angry' }):add('Speed', { value = 4 })");
    let check = || {
        let mut game = project.game();
        assert_eq!(game.next_level(), [""; 0]);
        assert_eq!(*game.get::<Health>("Orc"), Health { points: 12.0, lives: 3, mood: Mood::Furious });
        assert_eq!(*game.get::<Speed>("Orc"), Speed(4.0));
    };
    // The level is still the old one, and this run writes the new types.
    check();
    // A second run must not forget the move.
    check();
    let printed =
        project.edit("print(f('Orc'):get('Health').points, f('Orc'):get('Health').mood, f('Orc'):get('Speed').value)");
    assert_eq!(printed, "12.0\tFurious\t4.0\n");
    let scene = std::fs::read_to_string(project.path("scenes/main.scene.ron")).unwrap();
    assert!(
        scene.contains("bevy.game.components.Speed") && !scene.contains("Life") && !scene.contains("hit_points"),
        "{scene}"
    );
    check();
}
