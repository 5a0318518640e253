//! Prints figures as the rows of a Markdown table.

/// How a figure's ratio to its baseline is judged: the most that it must be, and that it aims for.
#[derive(Clone, Copy)]
pub struct Target {
    pub must: f64,
    pub aim: f64,
}

pub fn heading() {
    println!(
        "| Figure | Mortise | Baseline | Ratio | Must | Aim | Reached |\n| --- | --- | --- | --- | --- | --- | --- |"
    );
}

pub fn seconds(value: f64) -> String {
    match value.abs() {
        1.0.. => format!("{value:.2} s"),
        0.01.. => format!("{:.0} ms", value * 1e3),
        0.001.. => format!("{:.1} ms", value * 1e3),
        _ => format!("{:.0} µs", value * 1e6),
    }
}

/// A figure with no target.
pub fn alone(figure: &str, value: &str) {
    println!("| {figure} | {value} | | | | | |");
}

pub fn judged(figure: &str, value: &str, baseline: &str, ratio: f64, Target { must, aim }: Target) {
    let reached =
        [(aim, "aim"), (must, "must")].into_iter().find(|(most, _)| ratio <= *most).map_or("**no**", |(_, name)| name);
    println!("| {figure} | {value} | {baseline} | {ratio:.2} | {must:.2} | {aim:.2} | {reached} |");
}

/// A time beside that of a named baseline, if that was measured.
pub fn timed(figure: &str, time: f64, baseline: Option<(&str, f64)>, target: Target) {
    match baseline {
        Some((name, other)) => {
            judged(figure, &seconds(time), &format!("{}, {name}", seconds(other)), time / other, target)
        }
        None => alone(figure, &seconds(time)),
    }
}
