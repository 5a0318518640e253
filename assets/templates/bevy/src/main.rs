//! Walk with W, A, S and D, and collect the coins to open the door.

mod gameplay;

use bevy::prelude::*;
use mortise_bevy::MortisePlugin;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, MortisePlugin::default(), gameplay::plugin))
        .insert_resource(ClearColor(Color::srgb(0.45, 0.6, 0.78)))
        .insert_resource(GlobalAmbientLight { brightness: 300.0, ..default() })
        .run()
}
