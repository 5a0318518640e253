//! How the cost of a project grows: each kind of work beside a tenth of it, in a new project for every run.

use crate::lab::{Figures, Lab, time};
use crate::report::{self, Target};
use mortise_value::Result;

const IN_LINE: Target = Target { must: 15.0, aim: 10.0 };
const RUNS: usize = 3;

/// The kinds of work that `growth.lua` knows, and how much of each is measured.
const KINDS: [(&str, usize); 4] = [("prefabs", 2_000), ("imports", 2_000), ("parts", 50_000), ("overrides", 10_000)];

fn measure(kind: &str, count: usize) -> Result<Figures> {
    let mut figures = Figures::default();
    for _ in 0..RUNS {
        let lab = Lab::new()?;
        figures.0.extend(lab.script("growth", &[kind, &count.to_string()], 1)?.0);
        figures.0.push(("check".into(), time(|| lab.mortise(["check", "."]))?));
    }
    Ok(figures)
}

pub fn project(_: &Lab) -> Result<()> {
    for (kind, count) in KINDS {
        let (tenth, whole) = (measure(kind, count / 10)?, measure(kind, count)?);
        for (name, _) in &whole.0[..whole.0.len() / RUNS] {
            let baseline = Some(("a tenth", tenth.get(name)?));
            report::timed(&format!("{count} {kind}: {name}"), whole.get(name)?, baseline, IN_LINE);
        }
    }
    Ok(())
}
