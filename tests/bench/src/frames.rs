//! Frames and single edits in a window, at a million entities against a thousand.

use crate::lab::{Lab, median, time};
use crate::report::{self, Target, seconds};
use crate::screen::Screen;
use egui::Event;
use mortise_value::glam::vec3;
use mortise_value::{Data, Entity, Result, Value, bail};

/// The two windows take turns, so that the machine's noise falls on both.
fn compare(
    figure: &str,
    screens: &[Screen; 2],
    target: Target,
    measure: impl Fn(&Screen, f32) -> Result<f64>,
) -> Result<()> {
    let mut times = [Vec::new(), Vec::new()];
    for round in 0..300u16 {
        let side = usize::from(round / 10 % 2);
        times[side].push(measure(&screens[side], f32::from(round % 10)));
    }
    let [small, large] = times.map(|times| median(times.into_iter()));
    report::timed(&format!("1,000,000: {figure}"), large?, Some(("at 1,000", small?)), target);
    Ok(())
}

fn dragging(screens: &[Screen; 2]) -> Result<()> {
    let focus = screens[0].focus()?;
    for screen in screens {
        screen.button(focus, true)?;
    }
    let drag =
        |screen: &Screen, step: f32| screen.input(Event::PointerMoved(focus + egui::vec2(10.0 + step * 4.0, 0.0)));
    compare("a frame of a drag", screens, Target { must: 2.0, aim: 1.1 }, drag)?;
    let mut calls = Vec::new();
    for screen in screens {
        let draws = &mortise_window::gpu::device(&screen.editor)?.draws;
        draws.set(0);
        drag(screen, 12.0)?;
        calls.push(draws.get() as f64);
        screen.button(focus + egui::vec2(58.0, 0.0), false)?;
        screen.window.settle()?;
        if screen.editor.history.list()?.steps != ["Move"] {
            bail!("the drag missed the gizmo");
        }
    }
    let (figure, baseline) = ("1,000,000: draw calls in that frame", format!("{}, at 1,000", calls[0]));
    report::judged(figure, &calls[1].to_string(), &baseline, calls[1] / calls[0], Target { must: 1.0, aim: 1.0 });
    Ok(())
}

/// Frames that the window asks for in two seconds with no input.
fn idle_frames(screen: &Screen) -> Result<usize> {
    screen.window.send([Event::PointerGone])?;
    (0..60).try_for_each(|_| screen.frame().map(drop))?;
    let wanted = |_: &u8| {
        let asked = screen.window.harness().is_ok_and(|harness| harness.ctx.has_requested_repaint());
        std::thread::sleep(std::time::Duration::from_millis(20));
        asked && screen.frame().is_ok()
    };
    Ok((0..100).filter(wanted).count())
}

pub fn standard_scene(lab: &Lab) -> Result<()> {
    let screens = [Screen::new(lab)?, Screen::new(lab)?];
    screens[0].open(lab, 1000)?;
    report::alone("1,000,000: the first frame after opening", &seconds(screens[1].open(lab, 1_000_000)?));
    for screen in &screens {
        screen.select(&[screen.entity("Cube 55")?])?;
        screen.window.settle()?;
    }
    dragging(&screens)?;

    type Edit = fn(&Screen, Entity, Entity) -> Result<()>;
    let edits: [(&str, Edit); 3] = [
        ("rename", |Screen { editor, .. }, cube, _| {
            editor.transactions.edit(editor.scenes.active(), |scene| scene.rename(cube, "Other"))
        }),
        ("reparent", |Screen { editor, .. }, cube, group| {
            editor.transactions.place(editor.scenes.active(), cube, group, Entity::NONE, true)
        }),
        ("edit", |Screen { editor, .. }, cube, _| {
            let moved = Value::fields([("position", vec3(1.0, 4.0, 2.0).to_value())]);
            editor.transactions.edit(editor.scenes.active(), |scene| scene.set(cube, "Transform", moved))
        }),
    ];
    for (name, edit) in edits {
        compare(
            &format!("{name} one and undo, with both frames"),
            &screens,
            Target { must: 3.0, aim: 1.2 },
            |screen, _| {
                let (cube, group) = (screen.entity("Cube 55")?, screen.entity("Cube 500")?);
                Ok(screen.shown(|| edit(screen, cube, group))? + screen.shown(|| screen.run("edit.undo", ()))?)
            },
        )?;
    }
    let orbit = |step: u8| {
        screens[1].run("viewport.look", (vec3(-8.0 + f32::from(step), 10.0, -8.0), vec3(7.5, 1.5, 7.5)))?;
        screens[1].frame()
    };
    report::alone("1,000,000: a frame of moving the camera", &seconds(median((0..21).map(orbit))?));
    let focus = screens[1].focus()? + egui::vec2(150.0, 120.0);
    let click = |_| screens[1].button(focus, true).and_then(|_| screens[1].button(focus, false));
    report::alone("1,000,000: the frame of a click in the view", &seconds(median((0..5).map(click))?));
    let idle = idle_frames(&screens[1])?;
    report::judged("Frames drawn while idle", &idle.to_string(), "", idle as f64, Target { must: 0.0, aim: 0.0 });
    Ok(())
}

/// From starting the program to its having drawn the demo and ended.
pub fn start(lab: &Lab) -> Result<()> {
    lab.mortise(["new", "../demo", "--demo"])?;
    // These came after the first release, and are not panels that it had too.
    let without =
        ["animation", "audio", "bevy", "buttons", "gamepad", "paint", "physics"].map(|id| format!("--without={id}"));
    let run = |more: &[String]| {
        time(|| lab.mortise(["screenshot", "../demo", "-o", "../demo.png"].map(String::from).iter().chain(more)))
    };
    let (whole, less): (Vec<_>, Vec<_>) = (0..7).map(|_| (run(&[]), run(&without))).unzip();
    let baseline = Some(("without the plugins that are new since 1.0", median(less.into_iter())?));
    report::timed(
        "From starting to a picture of the demo's window",
        median(whole.into_iter())?,
        baseline,
        Target { must: 1.25, aim: 1.0 },
    );
    Ok(())
}
