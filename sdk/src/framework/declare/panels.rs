//! Declares the places in the window where a plugin draws.

use crate::framework::runtime::call::{Call, Description, Kind, Wrapper};
use crate::framework::runtime::names::{qualified, title_case};
use crate::framework::ui::Draws;
use crate::{builder_methods, lends, plain_kinds};
use mortise_value::Result;
use mortise_value::records::{PanelInfo, point};

/// Where a panel docks until the user moves it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dock {
    /// On the left, with the Hierarchy.
    Left,
    /// In the centre, with the Scene panel.
    Center,
    /// On the right, with the Inspector.
    Right,
    /// At the bottom, with the Console.
    Bottom,
    /// At the bottom left, with the Project panel.
    BottomLeft,
    /// In a window of its own.
    Floating,
}

/// `#[panel("Title", ...)]` declares a dockable panel, which the Window menu lists. Its id is `plugin.function`.
///
/// The function takes `&mut Ui`. If the panel is `multiple`, it may also take a `u32`, which is the number of the
/// instance that is being drawn.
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

    builder_methods! {
        /// The panel's title. The default comes from the function's name.
        named(title: &str) => |this| this.info.title = title.into();
        /// The panel's id, which saved layouts refer to. When you rename the function, set this to the old id.
        id(id: &str) => |this| this.id = id.into();
        /// Its icon, from [`icons`](crate::icons).
        icon(icon: &str) => |this| this.info.icon = icon.into();
        /// Where the panel docks at first. The default is the right.
        dock(dock: Dock) => |this| this.info.dock = format!("{dock:?}").to_lowercase();
        /// Keeps the panel closed until the user opens it.
        closed() => |this| this.info.closed = true;
        /// Lets the user open several instances of the panel.
        multiple() => |this| this.info.multiple = true;
        /// Lets the contents reach the panel's edges, with no margin.
        full_bleed() => |this| this.info.full_bleed = true;
        /// The least width that the dock gives the panel. The default is 160 points.
        min_width(width: f32) => |this| this.info.min_width = width;
    }
}

impl Kind for Panel {
    fn describe(&self) -> Result<Description> {
        Ok(Description::new(point::PANEL, &self.id, &self.info))
    }

    fn run(&self, call: &mut Call, function: Wrapper) -> Result<()> {
        let (instance,) = call.arguments(point::PANEL)?;
        call.lend(instance);
        function(call)
    }
}

lends!(Panel => u32);

plain_kinds! {
    /// `#[toolbar]` declares a function that draws at the right end of the menu bar, from right to left. It takes
    /// `&mut Ui`.
    Toolbar at point::TOOLBAR;
    /// `#[status]` declares a function that draws in the status bar. It takes `&mut Ui`. It runs in every frame, so it
    /// is also the place to show a modal dialog.
    Status at point::STATUS;
}

impl Draws for Panel {}
impl Draws for Toolbar {}
impl Draws for Status {}
