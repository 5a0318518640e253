//! Declares viewport tools and overlays. The plugin that shows a viewport finds and calls them.

use super::{Viewport, services};
use crate::component::qualified;
use crate::declare::parameters::{Call, Kind, Param};
use crate::declare::{options, provide};
use crate::ui::Ui;
use crate::{Data, Editor, Result, icons, record, title_case};

record! {
    /// Describes an extension at [`Tool::POINT`].
    pub struct ToolInfo {
        /// The name of its button.
        title: String,
        /// The icon on its button.
        icon: String,
    }
}

/// `#[tool("Title", ...)]` declares a viewport tool, which gets a button in each viewport's toolbar. One tool is in use
/// at a time. It runs in every frame of every viewport.
///
/// The function takes `&mut Ui` and `&mut` [`Viewport`]. The tool's id is `plugin.function`. To give it a shortcut,
/// declare a command with the same id that calls [`Editor::use_tool`].
pub struct Tool(String, ToolInfo);

impl Tool {
    /// The extension point of tools. Each is called with a [`Viewport`], and may return a changed one.
    pub const POINT: &str = "tool";

    #[doc(hidden)]
    pub fn new(function: &str, _doc: &str) -> Self {
        Self(qualified(function), ToolInfo { title: title_case(function), icon: icons::BUILD.into() })
    }

    options! {
        /// The name of the tool's button. The default comes from the function's name.
        named(title: &str) => |this| this.1.title = title.into();
        /// The icon on its button, from [`icons`](crate::icons).
        icon(icon: &str) => |this| this.1.icon = icon.into();
    }
}

impl Kind for Tool {
    crate::declare::described!();
}

/// `#[overlay]` declares a function that draws over every viewport in every frame, whichever [`Tool`] is in use.
/// Overlays run before the tool, so their handles get the pointer first.
///
/// The function takes `&mut Ui` and `&mut` [`Viewport`].
pub struct Overlay(String);

impl Overlay {
    /// The extension point of overlays. They are called as tools are.
    pub const POINT: &str = "overlay";

    #[doc(hidden)]
    pub fn new(function: &str, _doc: &str) -> Self {
        Self(qualified(function))
    }
}

impl Kind for Overlay {
    fn point(&self) -> &'static str {
        Self::POINT
    }
    fn id(&self) -> String {
        self.0.clone()
    }
}

provide!(Ui, [Tool, Overlay], |_call| Ui::new());

macro_rules! take_viewport {
    ($($kind:ty),*) => {$(
        impl Param<$kind> for Viewport {
            type Guard = Box<Self>;
            fn fetch(call: &mut Call) -> Result<Box<Self>> {
                call.peek(0).map(Box::new)
            }
            fn finish(viewport: Box<Self>, call: &mut Call) -> Result<()> {
                call.reply = viewport.to_value();
                Ok(())
            }
        }
    )*};
}
take_viewport!(Tool, Overlay);

impl Editor {
    /// Switches to the [`Tool`] with this id. With `None`, no tool is in use, and viewports only select.
    pub fn use_tool(&self, id: Option<&str>) -> Result<()> {
        services::call_if_provided(services::USE_TOOL, (id.map(String::from),))
    }
}
