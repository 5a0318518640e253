//! Services and extension points that plugins declare for each other.

use crate::{load, reload};
use mortise_tests::*;

const WIND: &str = r#"services! { pub const WIND: fn(height: f32) -> f32 = "weather.wind/1"; }"#;
const WIND_AS_TEXT: &str = r#"services! { pub const WIND: fn(height: f32) -> String = "weather.wind/1"; }"#;

fn weather(body: &str) -> String {
    format!("{WIND} #[service(WIND)] fn wind(editor: &mut Editor, height: f32) -> Result<f32> {{ {body} }}")
}

fn weather_as_text() -> String {
    format!("{WIND_AS_TEXT} #[service(WIND)] fn wind(height: f32) -> String {{ format!(\"{{height}} knots\") }}")
}

fn kite(declaration: &str) -> String {
    format!(
        r#"{declaration}
        #[command("kite.must")] fn must() -> Result<String> {{ Ok(format!("{{:?}}", WIND.call((2.0,))?)) }}
        #[command("kite.may")] fn may() -> Result<String> {{ Ok(format!("{{:?}}", WIND.call_if_provided((2.0,))?)) }}
        #[command("kite.log")] fn logs() -> String {{ format!("{{:?}}", WIND.call_or_log((2.0,))) }}"#
    )
}

/// What each of the three ways to call gives.
fn calls(editor: &TestEditor) -> [String; 3] {
    ["kite.must", "kite.may", "kite.log"]
        .map(|command| editor.editor.run(command, ()).unwrap_or_else(|error| format!("error: {error}")))
}

#[test]
fn only_a_missing_provider_gives_a_default_and_a_failure_is_an_error_or_is_logged() {
    let (kite, editor) = (Fixture::new("kite", &kite(WIND)), Setup::only(&[]).headless());
    load(&editor, &kite);
    let [must, may, logs] = calls(&editor);
    assert!(must.starts_with("error: ") && must.contains("weather.wind/1"), "{must}");
    assert_eq!((may.as_str(), logs.as_str(), editor.problems().len()), ("None", "None", 0));

    let provider = Fixture::new("weather", &weather("let _ = editor; Ok(height * 3.0)"));
    load(&editor, &provider);
    assert_eq!(calls(&editor), ["6.0", "Some(6.0)", "Some(6.0)"]);

    reload(&editor, &provider, &weather(r#"editor.scene().spawn("Cloud")?; bail!("no data at {height}")"#));
    for _ in 0..2 {
        assert_eq!(calls(&editor), ["error: no data at 2", "error: no data at 2", "None"]);
    }
    assert_eq!((editor.problems(), editor.outline()), (vec!["weather.wind/1: no data at 2".to_owned()], String::new()));
}

#[test]
fn a_provider_of_another_signature_is_refused_whichever_loads_first() {
    let (kite, provider) = (Fixture::new("kite", &kite(WIND)), Fixture::new("weather", &weather_as_text()));
    for [first, second] in [[&kite, &provider], [&provider, &kite]] {
        let editor = Setup::only(&[]).headless();
        load(&editor, first);
        let error = editor.editor.plugins.load(&second.path()).unwrap_err().to_string();
        let cause = r#""weather" has the service "weather.wind/1" as (number) -> text, but "kite" declares it as (number) -> number"#;
        assert!(error.ends_with(cause), "{error}");
    }
}

#[test]
fn a_built_in_service_that_is_named_by_a_string_is_checked_too() {
    let wrong = Fixture::new("poses", r#"#[service("poses.world/1")] fn poses(_: String) -> bool { true }"#);
    let error = Setup::only(&[]).headless().editor.plugins.load(&wrong.path()).unwrap_err().to_string();
    assert!(error.contains(r#"the service "poses.world/1" as (text) -> bool, but it is declared as"#), "{error}");
}

#[test]
fn a_signature_that_only_grows_an_optional_parameter_still_fits() {
    let newer = r#"services! { pub const WIND: fn(height: f32, gusts: Option<bool>) -> f32 = "weather.wind/1"; }
        #[service(WIND)] fn wind(height: f32, gusts: Option<bool>) -> f32 { gusts.map_or(height, |_| 0.0) }"#;
    let editor = Setup::only(&[]).headless();
    load(&editor, &Fixture::new("kite", &kite(WIND)));
    load(&editor, &Fixture::new("weather", newer));
    assert_eq!(calls(&editor), ["2.0", "Some(2.0)", "Some(2.0)"]);
}

#[test]
fn two_plugins_that_change_a_signature_together_are_swapped_in_together() {
    let provider = Fixture::new("weather", &weather("let _ = editor; Ok(height)"));
    let (caller, editor) = (Fixture::new("kite", &kite(WIND)), Setup::only(&[]).headless());
    load(&editor, &provider);
    load(&editor, &caller);
    provider.rebuild(&weather_as_text());
    assert!(editor.editor.plugins.load(&provider.path()).is_err());
    assert_eq!(calls(&editor)[0], "2.0");
    reload(&editor, &caller, &kite(WIND_AS_TEXT));
    assert_eq!(calls(&editor)[0], r#""2 knots""#);
    assert_eq!([editor.plugin("weather").problem, editor.plugin("kite").problem], ["", ""]);
}

fn arranging() -> (TestEditor, Vec<Entity>) {
    let editor = Setup::only(&["transform", "lua"]).plugin(example("arrange")).window();
    let steps = Vec::from(["A", "B", "C"].map(|name| editor.spawn(name, None)));
    editor.select(&steps);
    (editor, steps)
}

fn positions(editor: &TestEditor, entities: &[Entity]) -> Vec<Vec3> {
    let rounded = |position: Vec3| (position * 100.0).round() / 100.0;
    entities.iter().map(|entity| rounded(editor.field(*entity, "Transform", "position"))).collect()
}

#[test]
fn one_example_extends_another_and_can_come_and_go() {
    let (editor, steps) = arranging();
    editor.click("Row");
    let row = [-2.0, 0.0, 2.0].map(|x| vec3(x, 0.0, 0.0));
    assert_eq!((positions(&editor, &steps), editor.sees("Spiral")), (row.into(), false));

    editor.editor.plugins.load(&example("spiral")).unwrap();
    editor.click("Spiral");
    let spiral = [vec3(2.0, 0.0, 0.0), vec3(1.41, 0.25, -1.41), vec3(0.0, 0.5, -2.0)];
    assert_eq!((positions(&editor, &steps), editor.steps().pop().unwrap()), (spiral.into(), "Spiral".into()));
    editor.undo();
    assert_eq!(positions(&editor, &steps), row);
    editor.lua("editor.run('arrange.apply', 'spiral.stairs')");
    assert_eq!(positions(&editor, &steps), spiral);

    editor.run("plugins.enable", ("spiral".to_owned(), false));
    assert!(!editor.sees("Spiral") && editor.sees("Row") && editor.problems().is_empty());
}

#[test]
fn an_extension_that_panics_takes_down_only_its_own_plugin_and_one_that_does_not_fit_is_refused() {
    let pattern = |result: &str, body: &str| {
        format!(
            r#"#[derive(Data, Default)] pub struct Info {{ title: String }}
            extension_points! {{ pub const PATTERN: fn(index: u32, count: u32) -> {result} = "arrange.pattern", described by Info; }}
            #[extension(PATTERN, title = "Tower")] fn tower(index: u32, _: u32) -> {result} {{ {body} }}"#
        )
    };
    let (editor, steps) = arranging();
    let tower = Fixture::new("tower", &pattern("Vec3", "[Vec3::Y, Vec3::ONE][index as usize]"));
    load(&editor, &tower);
    editor.click("Tower");
    assert_eq!(positions(&editor, &steps), [Vec3::ZERO; 3]);
    assert!(!editor.sees("Tower") && editor.sees("Row"));

    tower.rebuild(&pattern("String", "index.to_string()"));
    let error = editor.editor.plugins.load(&tower.path()).unwrap_err().to_string();
    assert!(error.contains(r#"the extension point "arrange.pattern" as (integer,integer) -> text"#), "{error}");
}

#[test]
fn a_plugin_defines_a_kind_whose_functions_take_components() {
    let source = r#"
        extension_points! { pub const HIT: fn(scene: Scene, entity: Entity) = "combat.hit"; }
        mortise_sdk::plain_kinds! { OnHit at HIT, lends |(scene, entity)| [scene.entity(entity)]; }
        impl mortise_sdk::kinds::HasSubject for OnHit {}
        impl mortise_sdk::kinds::TakesComponents for OnHit {}
        #[declare_as(OnHit)] fn knock_back(transform: &mut Transform) { transform.position.z += 1.0; }
        #[command("combat.strike")] fn strike(editor: &mut Editor, entity: Entity) -> Result<()> {
            HIT.list().iter().try_for_each(|hook| HIT.call(&hook.id, (editor.scene(), entity)))
        }"#;
    let editor = Setup::only(&["transform"]).headless();
    load(&editor, &Fixture::new("combat", source));
    let orc = editor.spawn("Orc", None);
    editor.run("combat.strike", (orc,));
    assert_eq!(positions(&editor, &[orc]), [Vec3::Z]);
}
