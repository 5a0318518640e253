//! The entries of the Create menu, and what a new scene begins with. Each entry makes an entity, selects it and gives
//! its id.

use mortise_sdk::extensions::requests::STARTER_ENTITIES;
use mortise_sdk::prelude::*;
use mortise_sdk::records::{ComponentRecord, EntityRecord};
use mortise_sdk::spatial::{Camera, CircleRenderer, Environment, Light, LightKind, SpriteRenderer, TextRenderer};

const CAMERA_POSE: Transform = Transform { rotation: vec3(-15.0, 0.0, 0.0), ..Transform::at(vec3(0.0, 1.5, 5.0)) };
const SUN_POSE: Transform = Transform { rotation: vec3(-50.0, -30.0, 0.0), ..Transform::at(vec3(0.0, 3.0, 0.0)) };

#[service(STARTER_ENTITIES)]
fn starter_entities() -> Vec<EntityRecord> {
    let entity = |name: &str, pose: Transform, component: ComponentRecord| EntityRecord {
        name: name.into(),
        active: true,
        components: vec![pose.to_record(), component],
        ..EntityRecord::default()
    };
    vec![
        entity("Camera", CAMERA_POSE, Camera::default().to_record()),
        entity("Directional Light", SUN_POSE, Light::default().to_record()),
    ]
}

fn create(editor: &Editor, name: &str, pose: Transform, component: impl Component) -> Result<Entity> {
    editor.transaction(&format!("Create {name}"), || {
        let entity = editor.scene().spawn(name)?.add(component)?;
        if entity.has::<Transform>() {
            entity.set(&pose)?;
        }
        editor.scene().select(&[entity.id()])?;
        Ok(entity.id())
    })
}

macro_rules! shapes {
    ($($function:ident: $title:literal, $icon:ident, $order:literal;)*) => {$(
        /// Adds this shape at the origin.
        #[command(title = $title, icon = icons::$icon, menu = "Create", order = $order)]
        fn $function(editor: &mut Editor) -> Result<Entity> {
            let mesh = MeshRenderer::new(&format!("builtin:{}", $title.to_lowercase()));
            create(editor, $title, Transform::default(), mesh)
        }
    )*};
}

shapes! {
    create_cube: "Cube", DEPLOYED_CODE, 200;
    create_sphere: "Sphere", CIRCLE, 201;
    create_cylinder: "Cylinder", DATABASE, 202;
    create_cone: "Cone", CHANGE_HISTORY, 203;
    create_capsule: "Capsule", PILL, 204;
    create_torus: "Torus", ADJUST, 205;
    create_plane: "Plane", GRID_ON, 206;
    create_quad: "Quad", CROP_SQUARE, 207;
}

/// Adds a white square that can show a picture.
#[command(title = "Sprite", icon = icons::IMAGE, menu = "Create", order = 250)]
fn create_sprite(editor: &mut Editor) -> Result<Entity> {
    create(editor, "Sprite", Transform::default(), SpriteRenderer::default())
}

/// Adds a flat disc that can become a ring.
#[command(title = "Circle", icon = icons::RADIO_BUTTON_UNCHECKED, menu = "Create", order = 251)]
fn create_circle(editor: &mut Editor) -> Result<Entity> {
    create(editor, "Circle", Transform::default(), CircleRenderer::default())
}

/// Adds some writing.
#[command(title = "Text", icon = icons::TEXT_FIELDS, menu = "Create", order = 252)]
fn create_text(editor: &mut Editor) -> Result<Entity> {
    create(editor, "Text", Transform::default(), TextRenderer::default())
}

/// Adds a camera that looks at the origin. It is the primary one unless another is.
#[command(title = "Camera", icon = icons::VIDEOCAM, menu = "Create", order = 300)]
fn create_camera(editor: &mut Editor) -> Result<Entity> {
    let cameras = editor.scene().with::<Camera>();
    let primary = !cameras.into_iter().filter_map(EntityRef::get::<Camera>).any(|camera| camera.primary);
    create(editor, "Camera", CAMERA_POSE, Camera { primary, ..Camera::default() })
}

/// Adds a sun.
#[command(title = "Directional Light", icon = icons::SUNNY, menu = "Create/Light", order = 310)]
fn create_directional_light(editor: &mut Editor) -> Result<Entity> {
    create(editor, "Directional Light", SUN_POSE, Light::default())
}

/// Adds a lamp that shines all around.
#[command(title = "Point Light", icon = icons::LIGHTBULB, menu = "Create/Light", order = 311)]
fn create_point_light(editor: &mut Editor) -> Result<Entity> {
    let light = Light { kind: LightKind::Point, intensity: 3.0, ..Light::default() };
    create(editor, "Point Light", Transform::at(vec3(0.0, 2.0, 0.0)), light)
}

/// Adds a lamp that shines down in a cone.
#[command(title = "Spot Light", icon = icons::FLASHLIGHT_ON, menu = "Create/Light", order = 312)]
fn create_spot_light(editor: &mut Editor) -> Result<Entity> {
    let pose = Transform { rotation: vec3(-90.0, 0.0, 0.0), ..Transform::at(vec3(0.0, 3.0, 0.0)) };
    create(editor, "Spot Light", pose, Light { kind: LightKind::Spot, intensity: 6.0, ..Light::default() })
}

/// Adds the settings for the whole scene's light, sky and fog.
#[command(title = "Environment", icon = icons::LANDSCAPE, menu = "Create/Light", order = 313)]
fn create_environment(editor: &mut Editor) -> Result<Entity> {
    create(editor, "Environment", Transform::default(), Environment::default())
}
