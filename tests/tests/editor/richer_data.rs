//! Types that contain themselves, several components in Rust, views of nested data, and fields that change their type.

use crate::reload;
use mortise_tests::*;

const TREE: &str = "
#[derive(Data, Default)] struct Node { name: String, kids: Vec<Node>, next: Option<Box<Node>>, target: Entity }
#[derive(Component, Default)] struct Tree { root: Node }";

#[test]
fn a_type_that_contains_itself_is_saved_migrated_and_edited_at_any_depth() {
    let fixture = Fixture::new("trees", TREE);
    let editor =
        Setup::only(&["lua", "inspector", "editing"]).plugin(fixture.path()).headless().with_window([1280, 1400]);
    editor.lua(
        "oak = scene.spawn('Oak') leaf = scene.spawn('Leaf', oak)
        oak:add('Tree', { root = { kids = { { kids = { { name = 'deep', target = leaf } } } } } }) copy = oak:duplicate()",
    );
    assert_eq!(editor.lua("copy:get('Tree').root.kids[1].kids[1].target == copy.children[1]"), "true");

    reload(&editor, &fixture, &TREE.replace("name: String", "#[field(was = \"name\")] title: String, age: u8"));
    let file = editor.sandbox.write("a.scene.ron", editor.text());
    editor.editor.tabs.open_instead(&file).unwrap();
    assert_eq!(editor.lua("local deep = oak:get('Tree').root.kids[1].kids[1] return deep.title, deep.age"), "deep\t0");
    editor.lua("editor.select(oak)");
    editor.type_into("Root Kids 1 Kids 1 Age", "9");
    assert_eq!(editor.lua("oak:get('Tree').root.kids[1].kids[1].age"), "9");

    let chain = |length: u32| {
        format!(
            "local node = {{}} for _ = 1, {length} do node = {{ next = node }} end oak:set('Tree', {{ root = node }})"
        )
    };
    editor.lua(&chain(25));
    editor.editor.tabs.open_instead(&editor.sandbox.write("b.scene.ron", editor.text())).unwrap();
    let error = editor.editor.run::<String>("lua.eval", (chain(60),)).unwrap_err().to_string();
    assert!(error.contains("deep"), "{error}");
}

#[test]
fn systems_and_hooks_run_for_each_of_several() {
    let source = "
        #[derive(Component, Default)] #[component(multiple)] struct Jet { power: f32, burnt: f32, starts: u32 }
        #[on_start] fn ignite(jet: &mut Jet) { jet.starts += 1 }
        #[system] fn burn(jet: &mut Jet, pose: &mut Transform) { jet.burnt += jet.power; pose.position.y += jet.power }
        #[command] fn total(editor: &mut Editor, ship: Entity) -> f32 { editor.scene().entity(ship).all::<Jet>().iter().map(|jet| jet.burnt).sum() }";
    let fixture = Fixture::new("jets", source);
    let editor = Setup::only(&["lua", "play", "transform"]).plugin(fixture.path()).headless();
    editor.lua(
        "ship = scene.spawn('Ship') for power = 1, 3 do ship:add('Jet', { power = power }) end
        ship:set_enabled('Jet', false, 1) editor.play() editor.step(1) editor.step(1)",
    );
    assert_eq!(
        editor
            .lua("ship.position.y, editor.run('jets.total', ship), ship:get('Jet').starts, ship:get('Jet', 3).starts"),
        "10.0\t10.0\t0\t1"
    );
}

#[test]
fn a_view_leaves_alone_what_it_does_not_know_and_a_script_writes_whole_items() {
    let owner = "#[derive(Data, Default)] struct Node { id: u32, note: String }
        #[derive(Component, Default)] struct Graph { nodes: Vec<Node> }";
    let viewer = r#"#[derive(Data, Default)] struct Node { id: u32 }
        #[derive(Component, Default)] #[component(view = "owner.Graph")] struct Graph { nodes: Vec<Node> }
        #[command] fn drop_first(editor: &mut Editor, talk: Entity) -> Result<()> {
            editor.scene().entity(talk).update(|graph: &mut Graph| { graph.nodes.remove(0); })
        }"#;
    let (owner, viewer) = (Fixture::new("owner", owner), Fixture::new("viewer", viewer));
    let editor = Setup::only(&["lua"]).plugin(owner.path()).plugin(viewer.path()).headless();
    editor
        .lua("talk = scene.spawn('Talk'):add('Graph', { nodes = { { id = 1, note = 'a' }, { id = 2, note = 'b' } } })");
    assert_eq!(
        editor.lua("editor.run('viewer.drop_first', talk) return talk:get('Graph').nodes"),
        r#"{ { id = 2, note = "b" } }"#
    );
    assert_eq!(
        editor.lua("talk:set('Graph', { nodes = { { id = 2 } } }):get('Graph').nodes"),
        r#"{ { id = 2, note = "" } }"#
    );
}

#[test]
fn a_vector_that_becomes_a_list_and_then_a_vector_again_is_whole() {
    let source = "#[derive(Component, Default)] struct Paint { tint: Color, point: Vec3 }";
    let fixture = Fixture::new("paint", source);
    let editor = Setup::only(&["lua"]).plugin(fixture.path()).headless();
    editor.lua("wall = scene.spawn('Wall'):add('Paint', { tint = { 1, 0.5, 0 }, point = { 1, 2, 3 } })");
    reload(&editor, &fixture, &source.replace("Color", "Vec<Color>").replace("Vec3", "Vec<Vec3>"));
    reload(&editor, &fixture, source);
    assert_eq!(editor.lua("wall:get('Paint')"), "{ point = vec3(1, 2, 3), tint = color(1, 0.5, 0, 1) }");
}
