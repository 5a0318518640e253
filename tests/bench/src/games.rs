//! Scenes that play.

use crate::lab::{Lab, median, output};
use crate::report::{self, Target};
use mortise_value::Result;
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
