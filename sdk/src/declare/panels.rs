//! Declares the places in the window where a plugin draws.

use super::parameters::{Argument, Call, Kind};
use crate::component::qualified;
use crate::records::{PanelInfo, point};
use crate::ui::Ui;
use crate::{Data, Result, Value, title_case};

/// Where a panel docks until the user moves it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dock {
    /// With the Hierarchy.
    Left,
    /// With the Scene view.
    Center,
    /// With the Inspector.
    Right,
    /// With the Console.
    Bottom,
    /// With the Project panel.
    BottomLeft,
    /// In a window of its own.
    Floating,
}

/// `#[panel("Title", ...)]`: a dockable panel, listed in the Window menu. Its id is
/// `plugin.function`.
///
/// It takes `&mut Ui`, and may take a `u32`: the number of its instance, if it is `multiple`.
pub struct Panel {
    id: String,
    info: PanelInfo,
}

impl Panel {
    #[doc(hidden)]
    pub fn new(function: &str, _doc: &str) -> Self {
        let info = PanelInfo { title: title_case(function), min_width: 160.0, ..PanelInfo::default() };
        Self { id: qualified(function), info }.dock(Dock::Right)
    }

    options! {
        /// Its title; the default comes from the function's name.
        named(title: &str) => |this| this.info.title = title.into();
        /// Its id, by which layouts know it. Set the old one when you rename the function.
        id(id: &str) => |this| this.id = id.into();
        /// Its icon, from [`icons`](crate::icons).
        icon(icon: &str) => |this| this.info.icon = icon.into();
        /// Where it docks at first; the default is the right.
        dock(dock: Dock) => |this| this.info.dock = format!("{dock:?}").to_lowercase();
        /// It stays closed until the user opens it.
        closed() => |this| this.info.closed = true;
        /// The user can open several.
        multiple() => |this| this.info.multiple = true;
        /// It reaches its edges, with no margin.
        full_bleed() => |this| this.info.full_bleed = true;
        /// The dock keeps it at least this wide; the default is 160 points.
        min_width(width: f32) => |this| this.info.min_width = width;
    }
}

impl Kind for Panel {
    fn point(&self) -> &'static str {
        point::PANEL
    }
    fn id(&self) -> String {
        self.id.clone()
    }
    fn info(&self) -> Result<Value> {
        Ok(self.info.to_value())
    }
}

impl Argument<Panel> for u32 {
    fn fetch(call: &mut Call, _: usize, _: &str) -> Result<Self> {
        call.peek(0)
    }
}

plain_kinds! {
    /// `#[toolbar]`: draws at the right end of the menu bar, from right to left. It takes `&mut Ui`.
    Toolbar => point::TOOLBAR;
    /// `#[status]`: draws in the status bar in every frame, so it is also the place for a modal.
    /// It takes `&mut Ui`.
    Status => point::STATUS;
}

provide!(Ui, [Panel, Toolbar, Status], |_call| Ui::new());
