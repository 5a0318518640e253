//! Paints shapes, text and textures, clipped to the current container, and looks up the theme's colours.

use super::{Rect, Text, Ui};
use crate::framework::runtime::host::host;
use mortise_plugin_api::gpu::GpuHandle;
use mortise_plugin_api::{RSlice, paint};
use mortise_value::Color;
use mortise_value::glam::Vec2;

macro_rules! roles {
    ($($(#[$doc:meta])* $role:ident = $name:literal,)*) => {
        /// A purpose for which the theme has a colour. A panel that uses roles needs no colours of its own.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Role {
            $($(#[$doc])* $role,)*
        }

        impl Role {
            /// Every role, with the name that themes give it.
            pub const ALL: &[(&str, Self)] = &[$(($name, Self::$role)),*];

            /// Returns the theme's colour for this role.
            pub fn color(self) -> Color {
                let mut color = [0.0; 4];
                host().paint.theme()(match self { $(Self::$role => $name,)* }.into(), &mut color);
                color.into()
            }
        }
    };
}

roles! {
    /// The background behind the panels.
    Window = "window",
    /// A panel's background.
    Panel = "panel",
    /// A header or card on a panel.
    Header = "header",
    /// The background of a field.
    Field = "field",
    /// A button's background.
    Control = "control",
    /// The background of a hovered row.
    Hover = "hover",
    /// The background of a selected row.
    Selection = "selection",
    /// Dividing lines.
    Border = "border",
    /// Text.
    Text = "text",
    /// Hints and secondary text.
    WeakText = "weak_text",
    /// Things that should draw attention.
    Accent = "accent",
    /// Text on top of the accent colour or an axis colour.
    OnAccent = "on_accent",
    /// Success.
    Success = "success",
    /// Warnings.
    Warning = "warning",
    /// Errors, and actions that are not allowed.
    Error = "error",
    /// The X axis.
    AxisX = "axis_x",
    /// The Y axis.
    AxisY = "axis_y",
    /// The Z axis.
    AxisZ = "axis_z",
    /// The top of a viewport's background.
    Sky = "sky",
    /// The bottom of a viewport's background.
    Ground = "ground",
    /// A viewport's grid.
    Grid = "grid",
    /// The outline of what is selected in a viewport, and a handle in use.
    Outline = "outline",
}

impl From<Role> for Color {
    fn from(role: Role) -> Self {
        role.color()
    }
}

/// An outline.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stroke(paint::Stroke);

impl Stroke {
    /// No outline.
    pub const NONE: Self = Self(paint::Stroke { width: 0.0, color: [0.0; 4] });

    /// Creates an outline that is `width` points wide.
    pub fn new(width: f32, color: impl Into<Color>) -> Self {
        Self(paint::Stroke { width, color: color.into().into() })
    }
}

fn raw(points: &[Vec2]) -> RSlice<'_, [f32; 2]> {
    bytemuck::cast_slice(points).into()
}

impl Ui {
    /// Paints a rectangle with rounded corners.
    pub fn paint_rect(&mut self, rect: Rect, radius: f32, fill: impl Into<Color>, stroke: Stroke) {
        host().paint.rect()(rect.raw(), radius, &fill.into().into(), stroke.0);
    }

    /// Paints a circle.
    pub fn paint_circle(&mut self, center: Vec2, radius: f32, fill: impl Into<Color>, stroke: Stroke) {
        host().paint.circle()(&center.into(), radius, &fill.into().into(), stroke.0);
    }

    /// Paints an open line through the points.
    pub fn paint_line(&mut self, points: &[Vec2], stroke: Stroke) {
        host().paint.line()(raw(points), stroke.0);
    }

    /// Paints a cubic Bézier curve from the first point to the last. The two in between pull it toward them.
    pub fn paint_curve(&mut self, [start, first, second, end]: [Vec2; 4], stroke: Stroke) {
        const PIECES: u8 = 32;
        let point_at = |part: f32| {
            let middle = first.lerp(second, part);
            start.lerp(first, part).lerp(middle, part).lerp(middle.lerp(second.lerp(end, part), part), part)
        };
        self.paint_line(
            &Vec::from_iter((0..=PIECES).map(|step| point_at(f32::from(step) / f32::from(PIECES)))),
            stroke,
        );
    }

    /// Paints a convex polygon.
    pub fn paint_polygon(&mut self, points: &[Vec2], fill: impl Into<Color>, stroke: Stroke) {
        host().paint.polygon()(raw(points), &fill.into().into(), stroke.0);
    }

    /// Paints text inside `rect`, and returns the rectangle that the text covers. The text is cut short or wrapped to
    /// fit the width.
    ///
    /// `anchor` aligns the text in `rect`, from 0 to 1 on each axis. For example, (0, 0.5) is the middle of the left
    /// edge.
    pub fn paint_text(&mut self, rect: Rect, anchor: Vec2, text: impl Into<Text>) -> Rect {
        let (Text { text, style }, at) = (text.into(), rect.min + rect.size() * anchor);
        Rect::of(host().paint.text()(text.as_str().into(), &at.into(), &anchor.into(), rect.width(), style, true))
    }

    /// Returns the size that text takes when it is at most `width` wide.
    pub fn measure_text(&self, text: impl Into<Text>, width: f32) -> Vec2 {
        let Text { text, style } = text.into();
        Rect::of(host().paint.text()(text.as_str().into(), &[0.0; 2], &[0.0; 2], width, style, false)).size()
    }

    /// Paints a texture of format `RGBA8` that holds sRGB values.
    pub fn paint_texture(&mut self, texture: GpuHandle, rect: Rect) {
        host().paint.image()(texture, rect.raw());
    }
}
