//! Reads the options that every `property` can have.

use mlua::Table;
use mortise_sdk::{Hints, Result, bail};

/// The options that [`read`] knows.
pub const NAMES: [&str; 5] = ["min", "max", "step", "unit", "doc"];

pub fn read(options: &Table, hints: &mut Hints) -> Result<()> {
    let (least, most): (Option<f64>, Option<f64>) = (options.raw_get("min")?, options.raw_get("max")?);
    let range = (least.unwrap_or(f64::NEG_INFINITY), most.unwrap_or(f64::INFINITY));
    if range.0.partial_cmp(&range.1).is_none_or(|order| order.is_gt()) {
        bail!("its min must not be above its max");
    }
    hints.range = least.or(most).map(|_| range).or(hints.range);
    hints.step = options.raw_get::<Option<f64>>("step")?.or(hints.step);
    for (name, text) in [("unit", &mut hints.unit), ("doc", &mut hints.doc)] {
        if let Some(given) = options.raw_get(name)? {
            *text = given;
        }
    }
    Ok(())
}
