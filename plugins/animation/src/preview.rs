//! Shows a clip in the edited scene, with a scrubber in the Inspector. It writes only `PreviewPose` components, which
//! are neither saved nor in the history.

use crate::advance;
use crate::rigs::{Rigs, choices, clip_name};
use mortise_sdk::prelude::*;
use mortise_sdk::spatial::{Animator, PreviewPose};

/// One animator is previewed at a time.
#[derive(State, Default)]
struct Preview {
    animator: Option<(Scene, Entity)>,
    time: f32,
    is_running: bool,
    /// The time of the window's frame in which it last advanced. Each viewport draws its own overlay.
    #[field(skip)]
    advanced_at: f64,
}

fn clear(scene: Scene, is_kept: impl Fn(Entity) -> bool) -> Result<()> {
    scene
        .with::<PreviewPose>()
        .into_iter()
        .filter(|entity| !is_kept(entity.id()))
        .try_for_each(EntityRef::remove::<PreviewPose>)
}

impl Preview {
    fn is_of(&self, entity: EntityRef) -> bool {
        self.animator == Some((entity.scene(), entity.id()))
    }

    fn end(&mut self) -> Result<()> {
        std::mem::take(self)
            .animator
            .filter(|(scene, _)| scene.is_open())
            .map_or(Ok(()), |(scene, _)| clear(scene, |_| false))
    }

    fn go_to(&mut self, entity: EntityRef, time: f32, rigs: &mut Rigs) -> Result<()> {
        if !self.is_of(entity) {
            self.end()?;
            rigs.retain(|animator| animator != entity);
        }
        (self.animator, self.time) = (Some((entity.scene(), entity.id())), time);
        self.show(rigs)
    }

    /// Brings the poses up to date. The preview ends if there is nothing left to show.
    fn show(&mut self, rigs: &mut Rigs) -> Result<()> {
        let Some(entity) = self.animator.map(|(scene, id)| scene.entity(id)) else { return Ok(()) };
        let Some(rig) = entity.get::<Animator>().and_then(|animator| rigs.get(entity, &animator.clip)) else {
            return self.end();
        };
        let poses = rig.poses(self.time);
        clear(entity.scene(), |id| poses.contains_key(&id))?;
        for (target, pose) in poses.into_iter().map(|(id, pose)| (entity.scene().entity(id), pose)) {
            let Some(mut transform) = target.get::<Transform>() else { continue };
            pose.apply(&mut transform);
            let wanted = PreviewPose { transform, weights: pose.weights.unwrap_or_default() };
            if target.get().as_ref() != Some(&wanted) {
                target.insert(wanted)?;
            }
        }
        Ok(())
    }
}

/// Shows an entity's clip at a time, without changing the scene. With no time, it ends the preview.
#[command("animation.preview", for_scripts, hidden)]
fn preview(
    editor: &mut Editor,
    preview: &mut Preview,
    rigs: &mut Rigs,
    entity: Entity,
    seconds: Option<f32>,
) -> Result<()> {
    let entity = editor.scene().entity(entity);
    if !entity.has::<Animator>() || entity.scene().original().is_some() {
        bail!("a preview needs an entity with an Animator, in a scene that is not playing");
    }
    preview.is_running = false;
    match seconds {
        Some(seconds) => preview.go_to(entity, seconds, rigs),
        None => preview.end(),
    }
}

#[inspector]
fn inspect(
    ui: &mut Ui,
    animator: &mut Animator,
    entity: EntityRef,
    preview: &mut Preview,
    rigs: &mut Rigs,
) -> Result<()> {
    ui.default_fields(animator);
    let Some(rig) = rigs.get(entity, &animator.clip) else { return Ok(()) };
    ui.separator();
    ui.property("Clips", |ui| {
        let name = clip_name(&ui.editor().assets().current(&animator.clip)).to_owned();
        ui.combo("Clips", &name, ui.available().width(), |ui| {
            for clip in choices(animator) {
                if ui.scope(&clip.path, |ui| ui.menu_item("", clip_name(&clip))) {
                    animator.clip = clip;
                }
            }
        })
    });
    if entity.scene().original().is_some() {
        return Ok(());
    }
    let is_shown = preview.is_of(entity);
    let (mut time, is_running) = if is_shown { (preview.time, preview.is_running) } else { (0.0, false) };
    ui.property("Preview", |ui| {
        ui.horizontal(|ui| {
            let (icon, label) =
                if is_running { (icons::PAUSE, "Pause Preview") } else { (icons::PLAY_ARROW, "Play Preview") };
            if ui.button(Button::icon(icon, label)).clicked() {
                preview.go_to(entity, time, rigs)?;
                preview.is_running = !is_running;
            }
            if ui.enabled(is_shown, |ui| ui.button(Button::icon(icons::STOP, "End Preview"))).clicked() {
                preview.end()?;
            }
            let scrubber = Number::new("Preview Time").range(0.0..=rig.duration.into()).slider().step(0.005).unit("s");
            if ui.number(scrubber.width(ui.available().width()), &mut time).changed() {
                preview.go_to(entity, time, rigs)?;
                preview.is_running = false;
            }
            Ok(())
        })
    })
}

#[overlay]
fn run_preview(ui: &mut Ui, viewport: &mut Viewport, preview: &mut Preview, rigs: &mut Rigs) -> Result<()> {
    let Some(entity) =
        preview.animator.filter(|(scene, _)| *scene == viewport.scene).map(|(scene, id)| scene.entity(id))
    else {
        return Ok(());
    };
    // A handle on a posed part would write the previewed pose into the scene.
    let is_moved =
        |part: EntityRef| part.is_selected() && part.get::<PreviewPose>().map(|it| it.transform) != part.get();
    let is_held = entity.scene().with::<PreviewPose>().into_iter().any(|part| part != entity && is_moved(part));
    let label = format!("{} Previewing {}", icons::STOP, entity.name());
    if viewport.toolbar(ui, |ui| ui.button(Button::new(label).selected(true)).tooltip("Ends the preview.").clicked())
        || is_held
    {
        return preview.end();
    }
    let (input, animator) = (ui.input(), entity.get::<Animator>().unwrap_or_default());
    if preview.is_running && std::mem::replace(&mut preview.advanced_at, input.time) != input.time {
        let duration = rigs.get(entity, &animator.clip).map_or(0.0, |rig| rig.duration);
        preview.time = advance(preview.time, input.delta * animator.speed, duration, true).0;
        ui.repaint_after(0.0);
    }
    preview.show(rigs)
}

/// The playing copy starts from the saved poses.
#[on_play]
fn leave_out_of_play(scene: Scene) -> Result<()> {
    clear(scene, |_| false)
}

/// Nothing else would take the poses away.
#[on_unload]
fn hide(preview: &mut Preview) -> Result<()> {
    preview.animator.filter(|(scene, _)| scene.is_open()).map_or(Ok(()), |(scene, _)| clear(scene, |_| false))
}

#[on_load]
fn show_again(preview: &mut Preview, rigs: &mut Rigs) -> Result<()> {
    preview.show(rigs)
}
