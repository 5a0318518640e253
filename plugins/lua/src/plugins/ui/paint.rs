//! The methods of `ui` that paint shapes and text.

use super::arguments::styled;
use super::{Area, Flat, Methods, Tint};
use crate::plugins::options::Options;
use crate::values::to_lua::data;
use mlua::{Error, Result, Value as LuaValue};
use mortise_sdk::Color;
use mortise_sdk::glam::{Vec2, vec2};
use mortise_sdk::ui::{Role, Stroke};

/// Points, a colour and a width.
type Line = (Vec<Flat>, Option<Tint>, Option<f32>);

fn points(given: Vec<Flat>) -> Vec<Vec2> {
    given.into_iter().map(|point| point.0).collect()
}

fn stroke(color: Option<Tint>, width: Option<f32>) -> Stroke {
    Stroke::new(width.unwrap_or(1.0), Tint::or(color, Role::Text))
}

/// A shape's fill and outline. It has neither unless that is given.
fn look(fill: Option<Tint>, options: Options) -> Result<(Color, Stroke)> {
    let (color, width) = (options.get::<Tint>("outline")?, options.get("width")?);
    let outline = if color.is_some() { stroke(color, width) } else { Stroke::NONE };
    options.finish().map(|()| (fill.map_or(Color::TRANSPARENT, |fill| fill.0), outline))
}

pub fn add(methods: &mut Methods<'_>) {
    methods.add("paint_rect", |_, ui, (Area(rect), fill, options): (Area, _, Options)| {
        let radius = options.or_default("radius")?;
        look(fill, options).map(|(fill, outline)| ui.paint_rect(rect, radius, fill, outline))
    });
    methods.add("paint_circle", |_, ui, (Flat(center), radius, fill, options)| {
        look(fill, options).map(|(fill, outline)| ui.paint_circle(center, radius, fill, outline))
    });
    methods.add("paint_polygon", |_, ui, (corners, fill, options)| {
        look(fill, options).map(|(fill, outline)| ui.paint_polygon(&points(corners), fill, outline))
    });
    methods
        .add_plain("paint_line", |ui, (given, color, width): Line| ui.paint_line(&points(given), stroke(color, width)));
    methods.add("paint_curve", |_, ui, (given, color, width): Line| {
        let four = points(given).try_into().map_err(|_| Error::external("a curve needs four points"));
        four.map(|four| ui.paint_curve(four, stroke(color, width)))
    });
    methods.add("paint_text", |_, ui, (Area(rect), text, style): (Area, LuaValue, Options)| {
        let (text, anchor) =
            (styled(&text, &style)?, style.get::<Flat>("anchor")?.map_or(vec2(0.0, 0.5), |anchor| anchor.0));
        style.finish().map(|()| Area(ui.paint_text(rect, anchor, text)))
    });
    methods.add("measure_text", |lua, ui, (text, style): (LuaValue, Options)| {
        let (text, width) = (styled(&text, &style)?, style.get("width")?.unwrap_or(f32::INFINITY));
        style.finish().and_then(|()| data(lua, &ui.measure_text(text, width)))
    });
}
