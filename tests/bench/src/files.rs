//! Whole scenes and models, each measured in a process of its own through `mortise run`.

use crate::lab::Lab;
use crate::report::{self, Target, seconds};
use mortise_value::Result;
use std::fmt::Write;

pub const LINEAR: Target = Target { must: 13.0, aim: 10.0 };

pub fn standard_scene(lab: &Lab) -> Result<()> {
    let build = lab.script("build", &["100000", "scenes/100000.scene.ron"], 3)?;
    let bulk = |entities, times| lab.script("bulk", &[&lab.scene(entities)?, "scenes/saved.scene.ron"], times);
    let (small, middle, large) = (bulk(10_000, 3)?, bulk(100_000, 7)?, bulk(1_000_000, 3)?);
    let godot = lab.peer("godot", "godot3", 100_000)?;
    for (figure, ours, name, target) in [
        ("Open, 100,000", &middle, "open", Target { must: 1.0 / 5.0, aim: 1.0 / 20.0 }),
        ("Save, 100,000", &middle, "save", Target { must: 1.0 / 10.0, aim: 1.0 / 50.0 }),
        ("Build by Lua, 100,000", &build, "build", Target { must: 1.0, aim: 1.0 / 3.0 }),
    ] {
        let baseline = godot.as_ref().map(|(version, figures)| figures.get(name).map(|time| (version.as_str(), time)));
        report::timed(figure, ours.get(name)?, baseline.transpose()?, target);
    }

    let (figure, bytes) =
        ("Peak memory per entity on open", (middle.get("memory")? - small.get("memory")?) * 1024.0 / 90_000.0);
    if let (Some((version, many)), Some((_, few))) = (&godot, lab.peer("godot", "godot3", 10_000)?) {
        let theirs = (many.get("open-rss")? - few.get("open-rss")?) * 1024.0 * 1024.0 / 90_000.0;
        let target = Target { must: 1.0 / 3.0, aim: 1.0 / 6.0 };
        report::judged(figure, &format!("{bytes:.0} B"), &format!("{theirs:.0} B, {version}"), bytes / theirs, target);
    } else {
        report::alone(figure, &format!("{bytes:.0} B"));
    }
    for name in ["open", "save", "duplicate all", "delete all", "undo"] {
        report::timed(&format!("1,000,000: {name}"), large.get(name)?, Some(("at 100,000", middle.get(name)?)), LINEAR);
    }
    Ok(())
}

/// A height field of 999,698 triangles.
pub fn terrain() -> Result<String> {
    const SIDE: u32 = 708;
    let (mut text, side) = (String::new(), f64::from(SIDE));
    for (x, z) in (0..SIDE * SIDE).map(|index| (f64::from(index % SIDE), f64::from(index / SIDE))) {
        let height = (x / 17.0).sin() * (z / 23.0).cos();
        writeln!(text, "v {:.4} {height:.4} {:.4}\nvt {:.5} {:.5}", x / 10.0, z / 10.0, x / side, z / side)?;
    }
    for near in (1..SIDE * (SIDE - 1)).filter(|corner| corner % SIDE != 0) {
        for corners in [[near, near + SIDE, near + SIDE + 1], [near, near + SIDE + 1, near + 1]] {
            writeln!(text, "f {0}/{0} {1}/{1} {2}/{2}", corners[0], corners[1], corners[2])?;
        }
    }
    Ok(text)
}

pub fn standard_model(lab: &Lab) -> Result<()> {
    std::fs::write(lab.path("assets/terrain.obj"), terrain()?)?;
    let ours = lab.script("import", &["assets/terrain.obj"], 5)?.get("import")?;
    let blender = lab.peer("blender", "blender", 100)?;
    let baseline =
        blender.as_ref().map(|(version, figures)| figures.get("import-obj").map(|time| (version.as_str(), time)));
    report::timed("Import the standard model", ours, baseline.transpose()?, Target { must: 2.0, aim: 0.5 });
    Ok(std::fs::remove_file(lab.path("assets/terrain.obj"))?)
}

pub fn awkward_shapes(lab: &Lab) -> Result<()> {
    let (tenth, whole) = (lab.script("shapes", &["100000"], 3)?, lab.script("shapes", &["1000000"], 1)?);
    for (name, time) in &whole.0 {
        let count = if name.starts_with("siblings") { "1,000,000" } else { "10,000" };
        report::alone(
            &format!("{count} {name}"),
            &format!("{} ({} for a tenth)", seconds(*time), seconds(tenth.get(name)?)),
        );
    }
    Ok(())
}
