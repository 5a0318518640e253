//! The game that `mortise bevy new` makes.

use crate::gameplay::{self, Coin};
use crate::project::{Game, Project};
use bevy::prelude::*;

#[test]
fn its_types_file_is_what_its_code_writes() {
    let project = Project::new();
    let shipped = project.types();
    project.game().update();
    let written = project.types();
    let own = written.as_object().unwrap().keys().filter(|path| path.starts_with("game::gameplay::"));
    for path in own.chain(shipped.as_object().unwrap().keys()) {
        assert_eq!(shipped[path], written[path], "{path}");
    }
    let code = include_str!("../../../../assets/templates/bevy/src/gameplay.rs");
    assert_eq!(std::fs::read_to_string(project.path("src/gameplay.rs")).unwrap(), code);
    assert_eq!(project.succeed(&["check", "p"]), "");
}

#[test]
fn the_player_collects_the_coins_by_keys_and_the_door_opens() {
    let project = Project::new();
    let mut game = project.game();
    gameplay::plugin(&mut game);
    assert_eq!(game.next_level(), [""; 0]);
    let closed = game.get::<Transform>("Door").translation.y;
    for _ in 0..2000 {
        let player = game.get::<Transform>("Player").translation;
        let mut coins = game.world_mut().query_filtered::<&GlobalTransform, With<Coin>>();
        let Some(way) = coins.iter(game.world()).next().map(|coin| coin.translation() - player) else { break };
        assert_eq!(game.get::<Transform>("Door").translation.y, closed);
        let mut keys = game.world_mut().resource_mut::<ButtonInput<KeyCode>>();
        keys.release_all();
        let wanted = [(KeyCode::KeyA, -way.x), (KeyCode::KeyD, way.x), (KeyCode::KeyW, -way.z), (KeyCode::KeyS, way.z)];
        wanted.into_iter().filter(|(_, far)| *far > 0.2).for_each(|(key, _)| keys.press(key));
        game.update();
    }
    (0..100).for_each(|_| game.update());
    assert!(game.get::<Transform>("Door").translation.y < -1.0);
    let player = game.get::<Transform>("Player").translation;
    assert_eq!(game.get::<Transform>("Camera").translation, player + Vec3::new(0.0, 9.0, 10.0));
}
