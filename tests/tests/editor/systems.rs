//! Systems over columns, called as the play plugin calls them.

use mortise_tests::{Data, Entity, Fixture, Setup, TestEditor, Vec3, fields};
use mortise_value::encode;

const SYSTEMS: &str = r#"
#[derive(Component, Default)] struct Speed { metres: f32 }
#[derive(Component, Default)] struct Boost { times: f32 }
#[derive(Component, Default)] struct Frozen {}
#[derive(Component, Default)] struct Diary { lines: Vec<String>, days: u8, #[field(skip)] scratch: u8 }

#[system(without(Frozen))]
fn drive(time: &Time, speed: &Speed, boost: Option<&Boost>, transform: &mut Transform) {
    transform.position.x += speed.metres * boost.map_or(1.0, |boost| boost.times) * time.delta;
}

#[system(changed(Speed, Transform))]
fn write(diary: &mut Diary, entity: EntityRef) {
    diary.scratch += 1;
    diary.days += diary.scratch;
    diary.lines.push(entity.name());
}

#[system(with(Frozen))]
fn thaw(entity: EntityRef, later: &mut Later) {
    later.destroy(entity);
    later.spawn("Puddle", |puddle| puddle.add(Frozen {}).map(drop));
}

#[system(without(Frozen))]
fn wear(speed: &Speed, boost: Option<&mut Boost>) { if let Some(boost) = boost { boost.times += 1.0 / speed.metres - 1.0 } }

#[system]
fn invert(speed: &mut Speed) { speed.metres = 1.0 / speed.metres; }

#[system]
fn meddle(_speed: &Speed, entity: EntityRef) -> Result<()> { entity.set_name("Meddled") }

#[system]
fn explode(_speed: &Speed) { panic!("bang") }
"#;

/// Entities with these speeds, in a play copy.
fn playing(speeds: impl Iterator<Item = f32>) -> (TestEditor, Vec<Entity>) {
    static FIXTURE: std::sync::LazyLock<Fixture> = std::sync::LazyLock::new(|| Fixture::new("f", SYSTEMS));
    let editor = Setup::only(&["transform"]).plugin(FIXTURE.path()).headless();
    let car = |(number, metres): (usize, f32)| {
        let car = editor.spawn(&format!("Car {number}"), None);
        editor.add(car, "Speed", fields!(metres: metres));
        car
    };
    let cars = speeds.enumerate().map(car).collect();
    editor.begin_copy();
    (editor, cars)
}

fn run(editor: &TestEditor, system: &str) -> mortise_value::Result<Vec<u8>> {
    editor.editor.call_encoded(
        "system",
        &format!("f.{system}"),
        &encode(&(editor.editor.scenes.active().0, fields!(delta: 2.0)).to_value()),
    )
}

#[test]
fn the_parameters_choose_the_entities_and_the_original_is_untouched() {
    let (editor, cars) = playing((0..2500).map(|number| number as f32));
    editor.add(cars[3], "Boost", fields!(times: 10.0));
    editor.add(cars[300], "Frozen", fields!());
    editor.edit(|document| document.set_enabled(cars[301], "Speed", false));
    editor.set_parent(cars[303], Some(cars[302])).unwrap();
    editor.edit(|document| document.set_active(cars[302], false));
    run(&editor, "drive").unwrap();
    let driven = || Vec::from_iter(cars.iter().map(|car| editor.field::<Vec3>(*car, "Transform", "position").x));
    let expected = (0..2500).map(|number| match number {
        3 => 60.0,
        300..=303 => 0.0,
        _ => number as f32 * 2.0,
    });
    assert_eq!(driven(), Vec::from_iter(expected));
    editor.end_copy();
    assert_eq!(driven(), [0.0; 2500]);
}

#[test]
fn the_changed_filter_sees_edits_and_other_systems_and_any_field_is_written_back() {
    let (editor, cars) = playing([0.0, 0.0, 1.0].into_iter());
    cars.iter().for_each(|car| editor.add(*car, "Diary", fields!()));
    run(&editor, "write").and(run(&editor, "write")).unwrap();
    editor.set(cars[1], "Speed", fields!(metres: -0.0));
    run(&editor, "write").and(run(&editor, "drive")).and(run(&editor, "write")).and(run(&editor, "drive")).unwrap();
    run(&editor, "write").unwrap();
    assert_eq!(Vec::from_iter(cars.iter().map(|car| editor.field::<u8>(*car, "Diary", "days"))), [1, 2, 3]);
    assert_eq!(editor.field::<Vec<String>>(cars[1], "Diary", "lines"), ["Car 1", "Car 1"]);
}

#[test]
fn only_the_rows_that_a_system_has_changed_count_as_written() {
    // A speed of 1 changes nothing, and one of 0 is refused. No entity of the last page has a Boost.
    let (editor, cars) = playing((0..3100).map(|number| (number % 3) as f32));
    let (has_boost, is_frozen) = (|number: usize| number < 2000 && number % 5 != 1, |number: usize| number % 7 == 3);
    for (number, car) in cars.iter().enumerate() {
        let wanted = [("Boost", has_boost(number)), ("Frozen", is_frozen(number))];
        wanted.into_iter().filter(|(_, is)| *is).for_each(|(name, _)| editor.add(*car, name, fields!()));
    }
    let cursor = editor.read(|scene| scene.changes.end());
    run(&editor, "wear").unwrap();
    let changed = (0..cars.len()).filter(|number| number % 3 == 2 && has_boost(*number) && !is_frozen(*number));
    assert_eq!(editor.read(|scene| scene.written_since("f.Boost", cursor)), Vec::from_iter(changed.map(|it| cars[it])));
}

#[test]
fn spawning_and_destroying_wait_for_the_end_of_the_run() {
    let (editor, cars) = playing([0.0; 3].into_iter());
    cars[..2].iter().for_each(|car| editor.add(*car, "Frozen", fields!()));
    run(&editor, "thaw").unwrap();
    assert_eq!(editor.outline(), "Car 2 Puddle Puddle");
}

#[test]
fn a_bad_number_an_edit_or_a_panic_spoils_nothing() {
    let (editor, cars) = playing([4.0, 0.0, 2.0].into_iter());
    (0..3).for_each(|_| drop(run(&editor, "invert").unwrap()));
    assert_eq!(Vec::from_iter(cars.iter().map(|car| editor.field::<f32>(*car, "Speed", "metres"))), [0.25, 0.0, 0.5]);
    run(&editor, "meddle").unwrap();
    assert!(run(&editor, "explode").unwrap_err().to_string().contains("bang"));
    let problems = editor.problems();
    assert_eq!(problems[0], r#"the system f.invert failed on "Car 1": f.Speed.metres needs a finite number"#);
    assert!(problems[1].contains("cannot be edited while a system runs") && problems.len() == 3, "{problems:?}");
    editor.spawn("More", None);
    assert_eq!(editor.outline(), "Car 0 Car 1 Car 2 More");
}
