//! Camera direction for a playing scene: blends, shakes and flights.
//!
//! It is written as any third party's plugin would be. Its running values are components, so they
//! show in the Inspector and outlive a reload. Its commands are `for_scripts`, so Lua has them as
//! `director.blend` and so on, and Rust reaches them with `Editor::run`.

#![forbid(unsafe_code)]

mod blends_and_shakes;
mod flight;

use mortise_sdk::prelude::*;

/// From 0 to 1 over `seconds`, gently at both ends.
fn eased(elapsed: f32, seconds: f32) -> f32 {
    let part = if elapsed < seconds { elapsed / seconds } else { 1.0 };
    part * part * (3.0 - 2.0 * part)
}

fn check_amount(name: &str, amount: f32) -> Result<f32> {
    if amount >= 0.0 && amount.is_finite() { Ok(amount) } else { bail!("{name} must be zero or more, but is {amount}") }
}

export_plugin!(id = "director");
