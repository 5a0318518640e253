//! Buttons on a game's screen, and the Create menu's other things that are fixed to it.

#![forbid(unsafe_code)]

use mortise_sdk::prelude::*;
use mortise_sdk::spatial::services::ON_SCREEN;
use mortise_sdk::spatial::{Anchor, SpriteRenderer, TextAlignment, TextRenderer};

/// Announces the event `click` when the player clicks a sprite or a text of this entity, or of one below it.
#[derive(Component, Clone)]
#[component(name = "Button", icon = icons::SMART_BUTTON, order = -42)]
struct ScreenButton {
    /// The colour of its own sprite, or else of its text, while the pointer is over it.
    highlight: Color,
    /// A key, a gamepad's button or an action that also clicks it.
    key: String,
}

impl Default for ScreenButton {
    fn default() -> Self {
        Self { highlight: Color::rgb(0.3, 0.55, 0.95), key: String::new() }
    }
}

#[derive(State, Default)]
struct Pointing {
    /// The button under the pointer, and the colour that it has otherwise.
    hovered: Option<(Entity, Color)>,
    /// The button on which the mouse's button went down.
    pressed: Entity,
}

/// Gives an entity another colour, and returns the one that it had.
fn recolor(entity: EntityRef, mut color: Color) -> Result<Color> {
    if entity.has::<SpriteRenderer>() {
        entity.update(|sprite: &mut SpriteRenderer| std::mem::swap(&mut sprite.color, &mut color))?;
    } else if entity.has::<TextRenderer>() {
        entity.update(|text: &mut TextRenderer| std::mem::swap(&mut text.color, &mut color))?;
    }
    Ok(color)
}

#[on_update]
fn follow_pointer(editor: &mut Editor, scene: Scene, input: &GameInput, pointing: &mut Pointing) -> Result<()> {
    let mut buttons = scene.with::<ScreenButton>();
    buttons.retain(|button| button.is_active_in_scene() && button.is_enabled(ScreenButton::name()));
    if buttons.is_empty() && pointing.hovered.is_none() {
        return Ok(());
    }
    let shapes = ON_SCREEN.call_if_provided((scene, input.picture, input.pointer * input.picture))?.unwrap_or_default();
    let button_of = |shape: Entity| {
        [scene.entity(shape)].into_iter().chain(scene.entity(shape).ancestors()).find(|it| buttons.contains(it))
    };
    let under = shapes.0.into_iter().find_map(button_of).map_or(Entity::NONE, EntityRef::id);
    if let Some((left, color)) = pointing.hovered.take_if(|(hovered, _)| *hovered != under) {
        recolor(scene.entity(left), color)?;
    }
    if let (None, Some(ScreenButton { highlight, .. })) = (pointing.hovered, scene.entity(under).get()) {
        pointing.hovered = Some((under, recolor(scene.entity(under), highlight)?));
    }
    if input.was_pressed("MouseLeft") {
        pointing.pressed = under;
    }
    let is_clicked = |button: &&EntityRef| {
        let by_mouse = input.was_released("MouseLeft") && [under, pointing.pressed] == [button.id(); 2];
        by_mouse || button.get::<ScreenButton>().is_some_and(|own| input.was_pressed(&own.key))
    };
    let click = |button: &EntityRef| GameEvent { name: "click".into(), entity: button.id(), other: Entity::NONE };
    editor.announce(buttons.iter().filter(is_clicked).map(click).collect())
}

#[on_stop]
fn forget(pointing: &mut Pointing) {
    *pointing = Pointing::default();
}

fn create(editor: &Editor, name: &str, pose: Transform, component: impl Component) -> Result<EntityRef> {
    let entity = editor.scene().spawn(name)?.add(component)?;
    entity.insert(pose)?;
    editor.scene().select(&[entity.id()]).map(|()| entity)
}

/// Creates a text in the top left corner of the screen.
#[command(title = "Screen Text", icon = icons::TEXT_FIELDS, menu = "Create/Screen", order = 420)]
fn create_text(editor: &mut Editor) -> Result<Entity> {
    let text =
        TextRenderer { anchor: Anchor::TopLeft, size: 28.0, alignment: TextAlignment::Left, ..Default::default() };
    create(editor, "Text", Transform::at(vec3(24.0, -32.0, 0.0)), text).map(EntityRef::id)
}

/// Creates an image in the top right corner of the screen.
#[command(title = "Screen Image", icon = icons::IMAGE, menu = "Create/Screen", order = 421)]
fn create_image(editor: &mut Editor) -> Result<Entity> {
    let pose = Transform { scale: vec3(64.0, 64.0, 1.0), ..Transform::at(vec3(-56.0, -56.0, 0.0)) };
    create(editor, "Image", pose, SpriteRenderer { anchor: Anchor::TopRight, ..Default::default() }).map(EntityRef::id)
}

/// Creates a button with a label in the middle of the screen.
#[command(title = "Screen Button", icon = icons::SMART_BUTTON, menu = "Create/Screen", order = 422)]
fn create_button(editor: &mut Editor) -> Result<Entity> {
    const SIZE: Vec3 = vec3(220.0, 52.0, 1.0);
    let face = SpriteRenderer { anchor: Anchor::Center, color: Color::rgb(0.16, 0.2, 0.28), ..Default::default() };
    let button =
        create(editor, "Button", Transform { scale: SIZE, ..Default::default() }, face)?.add(ScreenButton::default())?;
    let text =
        TextRenderer { text: "Button".into(), anchor: Anchor::Center, size: 24.0, layer: 1, ..Default::default() };
    button.spawn_child("Label")?.add(text)?.insert(Transform { scale: SIZE.recip(), ..Default::default() })?;
    Ok(button.id())
}

export_plugin!(id = "buttons");
