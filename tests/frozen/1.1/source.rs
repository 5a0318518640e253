//! A plugin that declares one of everything that is new in API 1.1.

#![forbid(unsafe_code)]

use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Animator, Environment};
use mortise_sdk::ui::{CanvasView, Flow};
use mortise_sdk::{Asset, Walk, Watch, register_asset_type};

#[derive(Data, Default, Clone)]
struct Step {
    text: String,
    then: Vec<Step>,
}

/// Something to do. An entity can have several.
#[derive(Component, Default, Clone)]
#[component(multiple)]
struct Quest {
    first: Step,
    #[field(live)]
    bumps: u32,
    #[field(asset = "reward")]
    reward: AssetRef,
}

#[derive(Data, Default)]
struct Reward {
    gold: u32,
}

impl Asset for Reward {
    const KIND: &'static str = "reward";
}

register_asset_type!(Reward, icon = icons::STACKS);

#[asset_inspector]
fn inspect_reward(ui: &mut Ui, reward: &mut Reward) {
    ui.default_fields(reward);
}

#[asset_thumbnail(kind = "reward")]
fn paint_reward(ui: &mut Ui, room: Rect) {
    ui.paint_rect(room, 2.0, Role::Accent, Stroke::NONE);
}

#[on_asset_open(kind = "reward")]
fn open_reward(editor: &mut Editor) -> Result<()> {
    editor.show_panel("old.board")
}

#[on_asset_drop]
fn drop_reward(reward: &Reward, landing: Landing) -> Result<EntityRef> {
    landing.spawn(&format!("{} gold", reward.gold))
}

#[asset_check]
fn check_reward(reward: &Reward) -> Vec<String> {
    if reward.gold == 0 { vec!["it is empty".into()] } else { Vec::new() }
}

#[derive(State, Default)]
#[state(recovered)]
struct Board {
    view: CanvasView,
    changed_files: u32,
    #[field(skip)]
    watch: Option<Watch>,
}

#[panel("Board", dock = Dock::Left)]
fn board(ui: &mut Ui, board: &mut Board) {
    ui.canvas("Board canvas", &mut board.view, |ui, _background| {
        ui.place(Rect::centered(vec2(60.0, 40.0), vec2(100.0, 30.0)), Flow::DOWN, |ui| ui.label("Old note"));
    });
}

#[on_load]
fn watch_files(editor: &mut Editor, board: &mut Board) -> Result<()> {
    editor.watch(|_, _| Ok(())).map(|watch| board.watch = Some(watch))
}

#[on_files_changed]
fn count_changes(board: &mut Board) {
    board.changed_files += 1;
}

#[derive(Data, Default)]
struct RuleInfo {
    title: String,
}

services! {
    /// Returns twice a number.
    const DOUBLE: fn(number: u32) -> u32 = "old.double/1";
}

commands! {
    /// Writes the names of the entities that break a rule into a file, and returns twice their number.
    const REPORT: fn() -> u32 = "old.report";
}

extension_points! {
    /// Returns whether a name is acceptable.
    const RULE: fn(name: String) -> bool = "old.rule", described by RuleInfo;
}

#[service(DOUBLE)]
fn double(number: u32) -> u32 {
    number * 2
}

#[extension(RULE, title = "No spaces")]
fn no_spaces(name: String) -> bool {
    !name.contains(' ')
}

#[command(REPORT)]
fn report(editor: &mut Editor) -> Result<u32> {
    let (scene, mut walk, mut names) = (editor.scene(), Walk::default(), Vec::new());
    while !walk.is_done() {
        for name in walk.next(scene, 3, "").into_iter().map(|id| scene.entity(id).name()) {
            if !RULE.call(&RULE.list()[0].id, (name.clone(),))? {
                names.push(name);
            }
        }
        editor.report_progress(Some(walk.progress(scene)));
    }
    editor.write_file(&editor.project().unwrap_or_default().join("report.txt"), names.join(",").into_bytes())?;
    DOUBLE.call((names.len() as u32,))
}

#[command("old.summary")]
fn summary(editor: &mut Editor, hero: Entity) -> String {
    let (hero, scene) = (editor.scene().entity(hero), editor.scene());
    let ambient = scene.with::<Environment>().into_iter().find_map(EntityRef::get::<Environment>).map(|it| it.ambient);
    format!("{} {:?} {ambient:?}", hero.all::<Quest>().len(), hero.get::<Animator>().map(|it| it.speed))
}

#[on_start(with(Quest))]
fn start(entity: EntityRef) -> Result<()> {
    entity.announce_after(0.5, "late")
}

#[on_event("late")]
fn be_late(entity: EntityRef) -> Result<()> {
    entity.set_name("Late")
}

#[on_event("collision")]
fn bump(event: GameEvent, quest: &mut Quest) {
    quest.bumps += u32::from(event.other != Entity::NONE);
}

#[render_pass(stage = Stage::Post, with(Quest))]
fn dim(drawing: &Drawing) -> Result<()> {
    drawing.effect("fn effect(pixel: Pixel) -> vec4<f32> { return numbers[0]; }", &[vec4(0.0, 0.0, 0.0, 0.1)])
}

export_plugin!();
