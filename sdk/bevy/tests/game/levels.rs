//! Levels that the editor has exported, in a running game.

use crate::components::*;
use crate::project::{Game, Project};
use bevy::prelude::*;
use std::time::Duration;

const NO_ERRORS: [&str; 0] = [];

#[test]
fn every_kind_of_field_arrives_with_its_references_and_poses() {
    let project = Project::with_types();
    project.edit(
        r#"local tower = scene.spawn("Tower") tower:set("Transform", { position = { 1, 2, 3 }, rotation = { 0, 90, 0 }, scale = { 2, 2, 2 } })
        local guard, twin = scene.spawn("Guard", tower), scene.spawn("Twin")
        guard.position = vec3(0, 0, -1)
        guard:add("Health", { lives = 9 }):add("Speed", { value = 0.1 }):add("Cell", { item_0 = -4, item_1 = 'a "b"\\ é' })
        guard:add("Order", { value = { Guard = { post = tower, wait = 1.5 } } }):add("Leader", { value = twin })
        twin:add("Everything", {
          flag = true, big = 1 << 60, fine = 0.1, letter = "é", count = 7, text = "two\nlines", title = "Sir", pair = { -3, { 1, 2 } },
          three = { 1, 2, 3 }, tile = { -1, 5 }, tint = { 1, 0.5, 0 }, glow = { 1, 0, 0 }, maybe = "Furious",
          orders = { "Idle", { Chase = guard }, { Between = { { 0, 0, 1 }, { 2, 0, 0 } } } }, prices = { ["12"] = 3, axe = 4 },
          floors = { [-1] = "cellar" }, moods = { Calm = twin }, tags = { "a", "b" }, tree = { label = "top", children = { { label = "leaf" } } },
        })"#,
    );
    let mut game = project.game();
    assert_eq!(game.next_level(), NO_ERRORS);
    let [tower, guard, twin] = ["Tower", "Guard", "Twin"].map(|name| game.find(name).unwrap());
    assert!(game.get::<GlobalTransform>("Guard").translation().abs_diff_eq(Vec3::new(-1.0, 2.0, 3.0), 1e-5));
    assert_eq!(game.get::<ChildOf>("Guard").parent(), tower);
    assert_eq!(*game.get::<Health>("Guard"), Health { lives: 9, ..default() });
    assert_eq!(*game.get::<Speed>("Guard"), Speed(0.1));
    assert_eq!(*game.get::<Cell>("Guard"), Cell(-4, "a \"b\"\\ é".into()));
    assert_eq!(*game.get::<Order>("Guard"), Order::Guard { post: Some(tower), wait: Duration::from_millis(1500) });
    assert_eq!(Vec::from_iter(game.get::<Followers>("Twin").iter()), [guard]);
    let expected = Everything {
        flag: true,
        big: 1 << 60,
        fine: 0.1,
        letter: 'é',
        count: 7.try_into().unwrap(),
        text: "two\nlines".into(),
        title: "Sir".into(),
        pair: (-3, Vec2::new(1.0, 2.0)),
        three: [1, 2, 3],
        turn: Quat::IDENTITY,
        tile: IVec2::new(-1, 5),
        tint: Color::srgb(1.0, 0.5, 0.0),
        glow: LinearRgba::RED,
        maybe: Some(Mood::Furious),
        nothing: None,
        orders: vec![Order::Idle, Order::Chase(guard), Order::Between(Vec3::Z, Vec3::X * 2.0)],
        prices: [("12".into(), 3), ("axe".into(), 4)].into(),
        floors: [(-1, "cellar".into())].into(),
        moods: [(Mood::Calm, twin)].into(),
        tags: ["a".into(), "b".into()].into(),
        tree: Branch { label: "top".into(), children: vec![Branch { label: "leaf".into(), children: vec![] }] },
        nobody: Entity::PLACEHOLDER,
    };
    assert_eq!(*game.get::<Everything>("Twin"), expected);

    // The same file comes back into the editor.
    project.edit(
        "local before = f('Twin'):get('Everything') f('Twin'):destroy() f('Tower'):destroy()
        editor.import('p/assets/levels/main.glb') local after = f('Twin'):get('Everything')
        assert(after.orders[2].Chase == f('Guard') and after.moods.Calm == f('Twin') and after.big == before.big)
        assert(after.tint == before.tint and after.glow == before.glow and after.floors[-1] == 'cellar')
        assert(f('Guard'):get('Order').value.Guard.wait == 1.5 and after.tree.children[1].label == 'leaf')
        scene.roots()[#scene.roots()]:destroy()",
    );
}

#[test]
fn each_prefab_instance_refers_to_its_own_parts_and_keeps_its_overrides() {
    let project = Project::with_types();
    project.edit(
        "local post = scene.spawn('Post') local dog = scene.spawn('Dog', post):add('Health'):add('Order', { value = { Chase = post } })
        editor.create_prefab(post, 'assets/post.prefab.ron')
        local second = scene.instantiate('assets/post.prefab.ron') second.name = 'Second'
        second.children[1]:set('Health', { points = 5 }).name = 'Wolf'",
    );
    let mut game = project.game();
    assert_eq!(game.next_level(), NO_ERRORS);
    for (dog, post, points) in [("Dog", "Post", 75.5), ("Wolf", "Second", 5.0)] {
        let post = game.find(post).unwrap();
        assert_eq!(*game.get::<Order>(dog), Order::Chase(post));
        assert_eq!(game.get::<Health>(dog).points, points);
    }
}

#[test]
fn handles_load_models_their_meshes_pictures_and_other_levels() {
    let project = Project::with_types();
    std::fs::write(project.path("../rock.obj"), "o Rock\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    project.succeed(&["convert", "rock.obj", "p/assets/big rock.glb"]);
    std::fs::copy("../../docs/editor.png", project.path("assets/icon.png")).unwrap();
    project.edit(
        "scene.spawn('Quarry'):add('Spawner', { what = 'assets/big rock.glb', shape = 'assets/big rock.glb#Rock', icons = { 'assets/icon.png' } })
        scene.spawn('Portal'):add('Spawner', { what = 'scenes/main.scene.ron' })",
    );
    let mut game = project.game();
    assert_eq!(game.next_level(), NO_ERRORS);
    assert_eq!(game.get::<Spawner>("Portal").what.path().unwrap().to_string(), "levels/main.glb#Scene0");
    let quarry = game.get::<Spawner>("Quarry");
    assert_eq!(quarry.icons[0].path().unwrap().to_string(), "icon.png");
    assert_eq!(quarry.none, Handle::default());
    let (what, shape) = (quarry.what.clone(), quarry.shape.clone());
    game.world_mut().spawn(WorldAssetRoot(what));
    assert_eq!(game.next_level(), NO_ERRORS);
    assert!(game.find("Rock").is_some());
    assert_eq!(game.world().resource::<Assets<Mesh>>().get(&shape).unwrap().count_vertices(), 3);
}

#[test]
fn a_running_game_shows_each_save_even_if_it_began_with_no_level() {
    let project = Project::with_types();
    std::fs::remove_file(project.path("assets/levels/main.glb")).unwrap();
    let mut game = project.game();
    for speed in [1.0, 2.0] {
        // Bevy ignores a change that comes within a few frames of the last.
        (0..20).for_each(|_| game.update());
        project.edit(&format!(
            "local it = f('Runner') or scene.spawn('Runner'):add('Speed') it:set('Speed', {{ value = {speed} }})"
        ));
        assert_eq!(game.next_level(), NO_ERRORS);
        assert_eq!(*game.get::<Speed>("Runner"), Speed(speed));
        assert_eq!(game.world_mut().query::<&Speed>().iter(game.world()).count(), 1);
    }
}

#[test]
fn a_value_that_no_longer_fits_names_its_entity_and_field_and_the_rest_loads() {
    let project = Project::with_types();
    let mut old = project.types();
    old["game::components::Health"]["properties"]["lives"]["type"]["$ref"] = "#/$defs/i32".into();
    old["game::components::Branch"]["properties"]["label"]["type"]["$ref"] = "#/$defs/bool".into();
    old["game::gameplay::Player"]["properties"]["jump"] = old["game::gameplay::Player"]["properties"]["speed"].clone();
    project.change_types(|_| old.to_string().replace("components::Cell", "components::Gone"));
    project.edit(
        "scene.spawn('Orc'):add('Health', { lives = -1 }):add('Speed', { value = 2 }):add('Everything'):add('Gone')",
    );
    let mut game = project.game();
    let mut errors = game.next_level();
    errors.sort();
    let expected = [
        r#"game::components::Everything.tree.label of "Orc": it needs a value of String, but the level has false"#,
        r#"game::components::Gone of "Orc": the game has no such type, or has not registered it"#,
        r#"game::components::Health.lives of "Orc": it needs a value of u8, but the level has -1"#,
        r#"game::gameplay::Player.jump of "Player": the type has no such field any more"#,
    ];
    assert_eq!(errors, expected);
    assert_eq!(*game.get::<Speed>("Orc"), Speed(2.0));
    assert_eq!(game.get::<crate::gameplay::Player>("Player").speed, 5.0);
}

#[test]
fn lights_cameras_and_hidden_entities_are_as_in_the_editor() {
    let project = Project::with_types();
    project.edit(
        "f('Camera'):set('Camera', { primary = false })
        scene.spawn('Map'):add('Camera', { primary = true, projection = 'Orthographic', size = 12 })
        scene.spawn('Lamp'):add('Light', { kind = 'Point', color = { 1, 0.5, 0 }, intensity = 1, shadows = true })
        scene.spawn('Ghost'):add('MeshRenderer'):add('Speed').active = false",
    );
    let mut game = project.game();
    assert_eq!(game.next_level(), NO_ERRORS);
    assert!(game.get::<Camera>("Map").is_active && !game.get::<Camera>("Camera").is_active);
    let Projection::Orthographic(lens) = game.get::<Projection>("Map") else { panic!("it has perspective") };
    assert!(matches!(lens.scaling_mode, bevy::camera::ScalingMode::FixedVertical { viewport_height: 12.0 }));
    assert_eq!(*game.get::<Visibility>("Ghost"), Visibility::Hidden);
    assert_eq!(game.world_mut().query::<&Speed>().iter(game.world()).count(), 0);
    let lamp = game.world_mut().query::<&PointLight>().single(game.world()).unwrap();
    assert!(lamp.shadow_maps_enabled && (lamp.color.to_srgba().green - 0.5).abs() < 1e-3);
    assert!((39_000.0..40_000.0).contains(&lamp.intensity), "{}", lamp.intensity);
}
