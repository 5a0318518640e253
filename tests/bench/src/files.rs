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
    let godot = lab.peer("godot", "godot", 100_000)?;
    for (figure, ours, name, target) in [
        ("Open, 100,000", &middle, "open", Target { must: 1.0 / 15.0, aim: 1.0 / 40.0 }),
        ("Save, 100,000", &middle, "save", Target { must: 1.0 / 25.0, aim: 1.0 / 100.0 }),
        ("Build by Lua, 100,000", &build, "build", Target { must: 1.0, aim: 1.0 / 3.0 }),
    ] {
        let baseline = godot.as_ref().map(|(version, figures)| figures.get(name).map(|time| (version.as_str(), time)));
        report::timed(figure, ours.get(name)?, baseline.transpose()?, target);
    }

    let (figure, bytes) =
        ("Peak memory per entity on open", (middle.get("memory")? - small.get("memory")?) * 1024.0 / 90_000.0);
    if let (Some((version, many)), Some((_, few))) = (&godot, lab.peer("godot", "godot", 10_000)?) {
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

/// The vertices along one side of the standard model, which has 999,698 triangles.
pub const STANDARD_SIDE: u32 = 708;

/// A height field with this many vertices along each side.
pub fn terrain(count: u32) -> Result<String> {
    let (mut text, side) = (String::new(), f64::from(count));
    for (x, z) in (0..count * count).map(|index| (f64::from(index % count), f64::from(index / count))) {
        let height = (x / 17.0).sin() * (z / 23.0).cos();
        writeln!(text, "v {:.4} {height:.4} {:.4}\nvt {:.5} {:.5}", x / 10.0, z / 10.0, x / side, z / side)?;
    }
    for near in (1..count * (count - 1)).filter(|corner| corner % count != 0) {
        for corners in [[near, near + count, near + count + 1], [near, near + count + 1, near + 1]] {
            writeln!(text, "f {0}/{0} {1}/{1} {2}/{2}", corners[0], corners[1], corners[2])?;
        }
    }
    Ok(text)
}

pub fn standard_model(lab: &Lab) -> Result<()> {
    std::fs::write(lab.path("assets/terrain.obj"), terrain(STANDARD_SIDE)?)?;
    let ours = lab.script("import", &["assets/terrain.obj"], 5)?.get("import")?;
    let blender = lab.peer("blender", "blender", 100)?;
    let baseline =
        blender.as_ref().map(|(version, figures)| figures.get("import-obj").map(|time| (version.as_str(), time)));
    report::timed("Import the standard model", ours, baseline.transpose()?, Target { must: 1.0 / 1.3, aim: 0.25 });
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

pub fn rays(lab: &Lab) -> Result<()> {
    let measure = |side: u32| {
        std::fs::write(lab.path("assets/target.obj"), terrain(side)?)?;
        lab.script("rays", &["assets/target.obj"], 3)
    };
    let (small, large) = (measure(23)?, measure(STANDARD_SIDE)?);
    let baseline = Some(("against 968 triangles", small.get("ray")?));
    report::timed("A ray against the standard model", large.get("ray")?, baseline, Target { must: 5.0, aim: 2.0 });
    report::alone("The first of those, with no window", &seconds(large.get("first")?));
    Ok(std::fs::remove_file(lab.path("assets/target.obj"))?)
}
