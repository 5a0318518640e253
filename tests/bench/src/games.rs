//! Scenes that play.

use crate::lab::{Lab, median, output, time};
use crate::report::{self, Target, seconds};
use crate::screen::Screen;
use mortise_value::glam::{EulerRot, Mat4, Quat, Vec3, vec3};
use mortise_value::{Entity, Result, Value};
use std::hint::black_box;
use std::process::Command;

pub fn physics(lab: &Lab) -> Result<()> {
    // The two take turns, so that the machine's noise falls on both.
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..5 {
        ours.push(lab.script("physics", &[], 1)?);
        theirs.push(Ok(output(Command::new(Lab::built("mortise-bench-baseline")?).arg("physics"))?.trim().parse()?));
    }
    let (falling, asleep) =
        (median(ours.iter().map(|it| it.get("falling")))?, median(ours.iter().map(|it| it.get("asleep")))?);
    let alone = Some(("rapier3d alone", median(theirs.into_iter())?));
    report::timed("An update of 5,000 falling boxes", falling, alone, Target { must: 1.5, aim: 1.1 });
    report::timed(
        "The same once they sleep",
        asleep,
        Some(("while they fall", falling)),
        Target { must: 0.1, aim: 0.02 },
    );
    Ok(())
}

pub fn movers(lab: &Lab) -> Result<()> {
    // The two take turns, so that the machine's noise falls on both.
    let (mut runs, mut godot) = (Vec::new(), Vec::new());
    for _ in 0..5 {
        runs.push(lab.script("movers", &[], 1)?);
        godot.extend(lab.peer("godot", "scripts", 10_000)?);
    }
    let ours = |way: &str| median(runs.iter().map(|run| run.get(way)));
    let theirs = || median(godot.iter().map(|(_, figures)| figures.get("update")));
    let baseline = godot.first().map(|(version, _)| theirs().map(|time| (version.as_str(), time))).transpose()?;
    report::timed(
        "An update of 10,000 movers, through `entity.position`",
        ours("position")?,
        baseline,
        Target { must: 2.5, aim: 0.8 },
    );
    report::alone("The same, adding a new `vec3` to it", &seconds(ours("vectors")?));
    report::timed("The same through `get` and `set`", ours("get_and_set")?, baseline, Target { must: 8.0, aim: 2.0 });
    Ok(())
}

/// The time in which a plain loop composes the world matrices of 100,000 spinning entities, ten to each parent.
fn plain_spinning() -> Result<f64> {
    let parents = Vec::from_iter((0..10_000u16).map(|index| Mat4::from_translation(Vec3::X * f32::from(index))));
    let mut poses = Vec::from_iter((0..100_000).map(|index| [Vec3::Z * index as f32, Vec3::ZERO, Vec3::ONE]));
    let mut buffer = vec![Mat4::IDENTITY; poses.len()];
    let mut frame = || {
        for (index, ([position, degrees, scale], world)) in poses.iter_mut().zip(&mut buffer).enumerate() {
            *degrees += black_box(vec3(0.0, 1.5, 0.0));
            let [x, y, z] = degrees.to_array().map(f32::to_radians);
            *world = parents[index / 10]
                * Mat4::from_scale_rotation_translation(*scale, Quat::from_euler(EulerRot::YXZ, y, x, z), *position);
        }
        Ok(black_box(&buffer).len())
    };
    median((0..15).map(|_| time(&mut frame)))
}

pub fn spinning(lab: &Lab) -> Result<()> {
    let screen = Screen::new(lab)?;
    screen.open(lab, 1_000_000)?;
    let (editor, all) = (&screen.editor, screen.all()?);
    editor.transactions.edit(editor.scenes.active(), |scene| {
        let camera = scene.spawn("Camera", Entity::NONE)?;
        scene.add(camera, "Camera", Value::fields([("primary", Value::Bool(true))]))
    })?;
    screen.frame()?;
    report::alone("1,000,000: Play", &seconds(screen.shown(|| screen.run("play.start", ()))?));
    report::alone("1,000,000: Stop", &seconds(screen.shown(|| screen.run("play.stop", ()))?));
    editor.transactions.edit(editor.scenes.active(), |scene| {
        all.iter().skip(5).step_by(10).try_for_each(|it| scene.add(*it, "Spin", Value::fields([])))
    })?;
    screen.frame()?;
    screen.shown(|| screen.run("play.start", ()))?;
    // The two take turns, so that the machine's noise falls on both.
    let (ours, plain): (Vec<_>, Vec<_>) = (0..7).map(|_| (screen.usual_frame(), plain_spinning())).unzip();
    let (ours, baseline) = (median(ours.into_iter())?, Some(("a plain loop", median(plain.into_iter())?)));
    report::timed("1,000,000: a frame in which 100,000 spin", ours, baseline, Target { must: 8.0, aim: 3.0 });
    let longest = screen.longest_frame(|| screen.run("play.stop", ()))?.0;
    report::alone("1,000,000: the longest frame of Stop after that", &seconds(longest));
    Ok(())
}
