//! A plugin that declares one of everything with the SDK.

#![forbid(unsafe_code)]

use mortise_sdk::declare::MarkedField;
use mortise_sdk::prelude::*;
use mortise_sdk::{Asset, Changes, register_asset_type};
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Data, Default, Clone, PartialEq)]
enum Mood {
    #[default]
    Calm,
    #[field(was = "Cross")]
    Angry {
        heat: f32,
    },
}

/// Turns its entity.
#[derive(Component, Default)]
#[component(icon = icons::ROTATE_RIGHT, requires(Transform), was = "Turner", order = 1)]
struct Spinner {
    #[field(range = -720.0..=720.0, step = 1.0, unit = "°", was = "rate")]
    speed: f32,
    #[field(multiline, show_if(mood = Mood::Calm))]
    label: String,
    mood: Mood,
    waypoints: Vec<Vec3>,
    target: Option<Entity>,
    #[field(asset = "image")]
    skin: AssetRef,
    #[field(editor = "swatch")]
    tint: Color,
    #[field(read_only)]
    notes: BTreeMap<String, Value>,
    #[field(hidden, not_saved)]
    updates: u32,
}

#[derive(Component, Default)]
#[component(derived)]
struct Reach {
    metres: f32,
}

#[derive(Component, Default)]
#[component(view = "Light")]
struct Brightness {
    intensity: f32,
}

#[derive(State, Default)]
#[state(persistent)]
struct Diary {
    lines: Vec<String>,
    #[field(skip)]
    changes: Changes,
}

#[derive(Settings, Default)]
#[settings(title = "Spinning", project)]
struct Options {
    loud: bool,
}

#[derive(Data, Default)]
struct Loot {
    gold: u32,
}

impl Asset for Loot {
    const KIND: &'static str = "loot";
}

register_asset_type!(Loot);

#[command("old.add", title = "Spinner", menu = "Create", shortcut = "Ctrl+J", order = 1)]
fn add(editor: &mut Editor, speed: Option<f32>) -> Result<Entity> {
    let entity = editor.scene().spawn("Spinner")?.add(Spinner { speed: speed.unwrap_or(1.0), ..Spinner::default() })?;
    editor.transaction("Aim", || entity.update(|spinner: &mut Spinner| spinner.target = Some(entity.id())))?;
    editor.scene().select(&[entity.id()]).map(|()| entity.id())
}

#[command("old.diary", hidden, for_scripts)]
fn diary(editor: &mut Editor, diary: &mut Diary) -> Vec<String> {
    diary.changes.read(editor.scene());
    diary.lines.clone()
}

#[service("old.light/1")]
fn light(scene: Scene) -> f32 {
    scene.with::<Brightness>().iter().filter_map(|light| Some(light.get::<Brightness>()?.intensity)).sum()
}

#[inspector]
fn inspect(ui: &mut Ui, spinner: &mut Spinner) {
    ui.default_fields(spinner);
    if ui.button("Reverse").clicked() {
        spinner.speed = -spinner.speed;
    }
}

#[field_editor("swatch")]
fn swatch(ui: &mut Ui, color: &mut Color) {
    ui.color_edit("Swatch", color, false);
}

#[field_mark]
fn mark(ui: &mut Ui, _entity: EntityRef, field: &MarkedField) {
    ui.paint_circle(field.label.min, 1.0, Role::Accent, Stroke::NONE);
}

#[component_menu]
fn menu(ui: &mut Ui, component: String) {
    ui.menu_item(icons::INFO, &component);
}

#[panel("Diary", dock = Dock::Left, icon = icons::NOTES)]
fn panel(ui: &mut Ui, diary: &Diary, options: &mut Options) {
    ui.horizontal(|ui| ui.checkbox("Loud", &mut options.loud));
    ui.scroll("lines", |ui| diary.lines.iter().for_each(|line| _ = ui.label(Text::new(line).weak())));
}

#[toolbar]
fn toolbar(ui: &mut Ui) {
    ui.button(Button::icon(icons::ADD, "Old tool"));
}

#[status]
fn status(ui: &mut Ui) {
    ui.label("Old status");
}

#[overlay]
fn ring(ui: &mut Ui, viewport: &mut Viewport) {
    viewport.circle(ui, Vec3::ZERO, Vec3::Y, 1.0, Stroke::new(1.0, Role::Accent));
}

#[tool("Slide", icon = icons::OPEN_WITH)]
fn slide(ui: &mut Ui, viewport: &mut Viewport) -> Result<()> {
    for entity in viewport.scene.selected_roots() {
        let mut at = entity.world_position();
        if viewport.point_handle(ui, entity.id(), &mut at, Vec3::Y) == Grab::Dragged {
            entity.set_world_position(at)?;
        }
    }
    Ok(())
}

#[system(editing)]
fn reach(spinner: &Spinner) -> Reach {
    Reach { metres: spinner.speed.abs() }
}

#[system(without(Brightness), after = "motion.spin")]
fn spin(time: &Time, spinner: &Spinner, _reach: Option<&Reach>, transform: &mut Transform) {
    transform.rotation.y += spinner.speed * time.delta;
}

#[system(changed(Transform))]
fn shed(entity: EntityRef, _spinner: &Spinner, later: &mut Later) {
    let at = entity.world_position();
    later.spawn("Spark", move |spark| spark.set_world_position(at));
}

#[on_awake(with(Spinner))]
fn awake(diary: &mut Diary) {
    diary.lines.push("awake".into());
}

#[on_start]
fn start(entity: EntityRef, _spinner: &Spinner) -> Result<()> {
    entity.after(1.0, |entity| entity.set_name("Timed")).map(drop)
}

#[on_update]
fn update(spinner: &mut Spinner, input: &GameInput) {
    spinner.updates += u32::from(!input.is_down("Space"));
}

#[on_destroy(with(Spinner))]
fn destroy(diary: &mut Diary) {
    diary.lines.push("destroy".into());
}

#[listener]
fn listen(event: &Event) {
    log::trace!("{event:?}");
}

#[on_load]
fn load(editor: &mut Editor) {
    editor.spawn_task(|task: &Task| task.is_cancelled(), |_, _| Ok(()));
}

#[on_save]
fn save(_scene: Scene, _file: PathBuf) {}

#[on_reparent]
fn reparent(_entity: EntityRef, _parent: Option<Entity>) {}

#[on_check]
fn check() -> Vec<String> {
    Vec::new()
}

#[importer("Names", extensions = &["names"])]
fn read(import: &mut Import) -> Result<()> {
    for name in String::from_utf8(import.bytes()?)?.lines() {
        let entity = import.entity(name, None);
        import.add(entity, &Transform::default());
    }
    Ok(())
}

#[exporter("Names", extensions = &["names"])]
fn write(export: &mut Export) {
    export.write(export.roots().iter().map(|entity| entity.name() + "\n").collect::<String>().into_bytes());
}

export_plugin!(requires = ["transform" = "0.1"]);
