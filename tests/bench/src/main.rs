//! `cargo xtask bench`: measures a release build through its real plugins, and prints each figure
//! beside its baseline. A target is a ratio taken in one run, since machines are noisy.

mod crash;
mod files;
mod frames;
mod games;
mod growth;
mod lab;
mod panels;
mod plugins;
mod report;
mod screen;

use lab::Lab;
use mortise_value::{Result, bail};
use std::process::{Command, ExitCode};

type Group = (&'static str, fn(&Lab) -> Result<()>);

const GROUPS: &[Group] = &[
    ("files", files::standard_scene),
    ("import", files::standard_model),
    ("shapes", files::awkward_shapes),
    ("growth", growth::project),
    ("frames", frames::standard_scene),
    ("panels", panels::awkward_shapes),
    ("selecting", panels::select_all),
    ("importing", panels::importing),
    ("start", frames::start),
    ("system", plugins::system),
    ("scripts", games::movers),
    ("spinning", games::spinning),
    ("rays", files::rays),
    ("physics", games::physics),
    ("migration", plugins::migration),
    ("reload", plugins::reload),
    ("crash", crash::comeback),
    ("plugins", plugins::many),
];

fn run() -> Result<()> {
    let mut chosen = Vec::new();
    for argument in std::env::args().skip(1) {
        match GROUPS.iter().find(|(name, _)| *name == argument) {
            Some(group) => chosen.push(*group),
            None => bail!(
                "there is no group {argument:?}; there are {:?}",
                Vec::from_iter(GROUPS.iter().map(|group| group.0))
            ),
        }
    }
    let lab = Lab::new()?;
    report::heading();
    let groups = if chosen.is_empty() { GROUPS } else { &chosen };
    groups.iter().try_for_each(|(name, measure)| match *name {
        // This group gets a new process, as its baseline does. It can be slower after other groups have used the memory.
        "system" if groups.len() > 1 => run_in_new_process(name),
        _ => measure(&lab),
    })
}

/// Prints a group's rows, without the heading.
fn run_in_new_process(group: &str) -> Result<()> {
    let table = lab::output(Command::new(std::env::current_exe()?).arg(group))?;
    table.lines().skip(2).for_each(|row| println!("{row}"));
    Ok(())
}

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
