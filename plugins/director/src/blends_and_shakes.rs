//! Blends and shakes. They move a camera of their own, so the game's cameras stay where they are put.

use crate::{check_amount, eased};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::Camera;

/// Is shown during a blend or a shake, since it is a primary camera that comes before all others in the scene.
#[derive(Component, Default)]
#[component(hidden)]
struct Rig {
    /// The camera that it stands in for.
    camera: Entity,
    blend: Option<Blend>,
    shake: Option<Shake>,
}

/// What a camera sees.
#[derive(Data, Default, Clone, Copy)]
struct Framing {
    position: Vec3,
    rotation: Vec4,
    fov: f32,
    size: f32,
}

#[derive(Data, Default)]
struct Blend {
    from: Framing,
    seconds: f32,
    elapsed: f32,
}

#[derive(Data, Default)]
struct Shake {
    strength: f32,
    seconds: f32,
    elapsed: f32,
}

impl Shake {
    fn reach(&self) -> f32 {
        self.strength * (1.0 - eased(self.elapsed, self.seconds))
    }

    /// Waves that never line up look random, and are the same in every run.
    fn offset(&self) -> Vec3 {
        let wave = |speed: f32| ((self.elapsed * speed).sin() + (self.elapsed * speed * 0.57 + 1.0).sin()) / 2.0;
        vec3(wave(53.0), wave(67.0), wave(41.0)) * self.reach()
    }
}

impl Rig {
    /// The view on the way to a camera, before any shake.
    fn framing(&self, camera: EntityRef) -> Framing {
        let Camera { fov, size, .. } = camera.get().unwrap_or_default();
        let to = Framing { position: camera.world_position(), rotation: camera.world_rotation().into(), fov, size };
        let Some(Blend { from, seconds, elapsed }) = self.blend else { return to };
        let part = eased(elapsed, seconds);
        Framing {
            position: from.position.lerp(to.position, part),
            rotation: Quat::from_vec4(from.rotation).slerp(Quat::from_vec4(to.rotation), part).into(),
            fov: from.fov + (to.fov - from.fov) * part,
            size: from.size + (to.size - from.size) * part,
        }
    }

    fn place(&self, rig: EntityRef, camera: EntityRef) -> Result<()> {
        let Framing { position, rotation, fov, size } = self.framing(camera);
        let (rotation, jolt) = (Quat::from_vec4(rotation), self.shake.as_ref().map_or(Vec3::ZERO, Shake::offset));
        let mut pose = Transform::at(position + rotation * jolt.with_z(0.0));
        pose.set_quat(rotation * Quat::from_rotation_z(jolt.z * 0.1));
        rig.set(&pose)?;
        rig.insert(Camera { fov, size, primary: true, ..camera.get().unwrap_or_default() })
    }

    /// Shows the view of the game's primary camera.
    fn show(&mut self, rig: EntityRef) -> Result<()> {
        self.camera = primary(rig.scene()).map_or(self.camera, EntityRef::id);
        if let Some(first) = rig.scene().roots().into_iter().next().filter(|first| *first != rig) {
            rig.place(None, Some(first.id()), false)?;
        }
        let camera = rig.scene().entity(self.camera);
        if camera.has::<Camera>() { self.place(rig, camera) } else { rig.destroy() }
    }
}

/// The game's own primary camera.
fn primary(scene: Scene) -> Option<EntityRef> {
    let mut cameras = scene.with::<Camera>();
    cameras.retain(|camera| {
        let shows = camera.is_enabled(Camera::name()) && camera.is_active_in_scene();
        shows && !camera.has::<Rig>() && camera.get::<Camera>().is_some_and(|camera| camera.primary)
    });
    scene.in_order(cameras).first().copied()
}

fn make_primary(scene: Scene, chosen: EntityRef) -> Result<()> {
    let choose = |camera: EntityRef| camera.update(|lens: &mut Camera| lens.primary = camera == chosen);
    scene.with::<Camera>().into_iter().try_for_each(choose)
}

/// Changes the rig, which is made if there is none, and shows the result at once.
fn direct(scene: Scene, change: impl FnOnce(&mut Rig) -> Result<()>) -> Result<()> {
    let entity = scene.with::<Rig>().pop().map_or_else(|| scene.spawn("Director")?.add(Rig::default()), Ok)?;
    let mut rig: Rig = entity.get().unwrap_or_default();
    rig.camera = primary(scene).map_or(rig.camera, EntityRef::id);
    change(&mut rig)?;
    rig.show(entity)?;
    entity.set(&rig)
}

/// Glides the view to a camera over some seconds, and then makes it the primary one.
#[command("director.blend", hidden, for_scripts)]
fn blend(editor: &mut Editor, camera: Entity, seconds: f32) -> Result<()> {
    let (scene, seconds) = (editor.frame()?.scene, check_amount("seconds", seconds)?);
    let target = scene.entity(camera);
    if !target.has::<Camera>() || target.has::<Rig>() {
        bail!("{:?} has no Camera to blend to", target.name());
    }
    direct(scene, |rig| {
        let shown = Some(scene.entity(rig.camera)).filter(|camera| camera.exists());
        rig.blend = Some(Blend { from: rig.framing(shown.unwrap_or(target)), seconds, elapsed: 0.0 });
        rig.camera = camera;
        make_primary(scene, target)
    })
}

/// Shakes the view by up to `strength` metres, fading over some seconds.
#[command("director.shake", hidden, for_scripts)]
fn shake(editor: &mut Editor, strength: f32, seconds: f32) -> Result<()> {
    let (strength, seconds) = (check_amount("strength", strength)?, check_amount("seconds", seconds)?);
    let scene = editor.frame()?.scene;
    direct(scene, |rig| {
        if !scene.entity(rig.camera).has::<Camera>() {
            bail!("there is no primary camera to shake");
        }
        if rig.shake.as_ref().is_none_or(|going| going.reach() <= strength) {
            rig.shake = Some(Shake { strength, seconds, elapsed: 0.0 });
        }
        Ok(())
    })
}

#[on_update(late)]
fn follow(time: &Time, rig: &mut Rig, entity: EntityRef) -> Result<()> {
    let is_over = |elapsed: &mut f32, seconds: f32| {
        *elapsed += time.delta;
        *elapsed >= seconds - 1e-4
    };
    rig.blend.take_if(|blend| is_over(&mut blend.elapsed, blend.seconds));
    rig.shake.take_if(|shake| is_over(&mut shake.elapsed, shake.seconds));
    if rig.blend.is_some() || rig.shake.is_some() {
        return rig.show(entity);
    }
    entity.destroy()
}
