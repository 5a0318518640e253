//! A game's folder, with the editor and the game at hand.

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use mortise_bevy::{LevelError, LevelReady, MortisePlugin};
use serde_json::Value as Json;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::time::{Duration, Instant};

pub struct Project(tempfile::TempDir);

/// The errors of each level that has been spawned.
#[derive(Resource, Default)]
struct Spawned(Vec<Vec<LevelError>>);

impl Project {
    /// Makes the template's project.
    pub fn new() -> Self {
        let project = Self(tempfile::Builder::new().prefix("mortise é ").tempdir().unwrap());
        project.succeed(&["bevy", "new", "p"]);
        project
    }

    /// A project whose types file has been written by this game.
    pub fn with_types() -> Self {
        let project = Self::new();
        project.game().update();
        project
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join("p").join(file)
    }

    pub fn mortise(&self, arguments: &[&str]) -> Output {
        let mut command = Command::new(std::env::var_os("MORTISE").expect("run these tests with `cargo xtask bevy`"));
        command
            .args(arguments)
            .current_dir(self.0.path())
            .env("MORTISE_HOME", self.0.path().join("home"))
            .output()
            .unwrap()
    }

    #[track_caller]
    pub fn succeed(&self, arguments: &[&str]) -> String {
        let output = self.mortise(arguments);
        assert!(
            output.status.success(),
            "{}{}",
            String::from_utf8_lossy(&output.stdout),
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    /// Runs Lua on the main scene, and saves that.
    #[track_caller]
    pub fn edit(&self, lua: &str) -> String {
        let script = format!("editor.open('p/scenes/main.scene.ron') f = scene.find\n{lua}\neditor.save()");
        std::fs::write(self.0.path().join("edit.lua"), script).unwrap();
        self.succeed(&["run", "edit.lua", "--project", "p"])
    }

    pub fn types(&self) -> Json {
        serde_json::from_slice(&std::fs::read(self.path("bevy-types.json")).unwrap()).unwrap()
    }

    /// Makes the types file that of an earlier version of the game.
    pub fn change_types(&self, change: impl FnOnce(String) -> String) {
        std::fs::write(self.path("bevy-types.json"), change(self.types().to_string())).unwrap();
    }

    pub fn game(&self) -> App {
        let mut app = App::new();
        app.add_plugins((
            MinimalPlugins,
            TransformPlugin,
            AssetPlugin { file_path: self.path("assets").to_str().unwrap().into(), ..default() },
            bevy::world_serialization::WorldSerializationPlugin,
            bevy::mesh::MeshPlugin,
            bevy_gltf::GltfPlugin::default(),
            MortisePlugin { types_file: self.path("bevy-types.json"), ..default() },
        ));
        app.init_asset::<Image>().init_resource::<ButtonInput<KeyCode>>().init_resource::<Spawned>();
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)));
        app.add_observer(|ready: On<LevelReady>, mut spawned: ResMut<Spawned>| spawned.0.push(ready.errors.clone()));
        app.finish();
        app
    }
}

pub trait Game {
    /// Runs until a level has been spawned, and returns its errors.
    fn next_level(&mut self) -> Vec<String>;
    fn find(&mut self, name: &str) -> Option<Entity>;
    fn get<T: Component>(&mut self, name: &str) -> &T;
}

impl Game for App {
    fn next_level(&mut self) -> Vec<String> {
        let start = Instant::now();
        loop {
            self.update();
            if let Some(errors) = self.world_mut().resource_mut::<Spawned>().0.pop() {
                return errors.iter().map(ToString::to_string).collect();
            }
            assert!(start.elapsed().as_secs() < 60, "no level came");
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    fn find(&mut self, name: &str) -> Option<Entity> {
        // Bevy gives a light an entity of its own, with the name of its node.
        let mut named =
            self.world_mut().query_filtered::<(Entity, &Name), (Without<PointLight>, Without<DirectionalLight>)>();
        named.iter(self.world()).find(|(_, own)| own.as_str() == name).map(|(entity, _)| entity)
    }

    fn get<T: Component>(&mut self, name: &str) -> &T {
        let entity = self.find(name).unwrap_or_else(|| panic!("there is no {name}"));
        self.world().get(entity).unwrap_or_else(|| panic!("{name} has no {}", std::any::type_name::<T>()))
    }
}
