//! Declares viewport tools and overlays. The plugin that shows a viewport finds and calls them.

use super::{Viewport, services};
use mortise_sdk::extensions::{Callable, OrNone};
use mortise_sdk::kinds::{Call, Description, Draws, Kind, Param, Wrapper, qualified};
use mortise_sdk::{Editor, Result, builder_methods, extension_points, icons, plain_kinds, record, title_case};

record! {
    /// Describes an extension at [`Tool::POINT`].
    pub struct ToolInfo {
        /// The name of its button.
        title: String,
        /// The icon on its button.
        icon: String,
        /// Whether it places things. The keys for quarter turns then reach it, and leave the selection alone.
        places: bool,
    }
}

/// `#[tool("Title", ...)]` declares a viewport tool, which gets a button in each viewport's toolbar. One tool is in use
/// at a time. It runs in every frame of every viewport.
///
/// The function takes `&mut Ui` and `&mut` [`Viewport`]. The tool's id is `plugin.function`. To give it a shortcut,
/// declare a command with the same id that calls [`Editor::use_tool`].
pub struct Tool(String, ToolInfo);

impl Tool {
    extension_points! {
        /// The extension point of tools. Each is called with a [`Viewport`], and may return a changed one.
        pub const POINT: fn(viewport: Viewport) -> OrNone<Viewport> = "tool", described by ToolInfo;
    }

    #[doc(hidden)]
    pub fn new(function: &str, _doc: &str) -> Self {
        Self(qualified(function), ToolInfo { title: title_case(function), icon: icons::BUILD.into(), places: false })
    }

    builder_methods! {
        /// The name of the tool's button. The default comes from the function's name.
        named(title: &str) => |this| this.1.title = title.into();
        /// The icon on its button, from [`icons`](crate::icons).
        icon(icon: &str) => |this| this.1.icon = icon.into();
        /// Declares that the tool places things. It then gets quarter turns in [`Viewport::turns`].
        places() => |this| this.1.places = true;
    }
}

impl Kind for Tool {
    fn describe(&self) -> Result<Description> {
        Ok(Description::new(Self::POINT, &self.0, &self.1))
    }

    fn run(&self, call: &mut Call, function: Wrapper) -> Result<()> {
        let (viewport,) = call.arguments(Self::POINT)?;
        call.lend(viewport);
        function(call)
    }
}

plain_kinds! {
    /// `#[overlay]` declares a function that draws over every viewport in every frame, whichever [`Tool`] is in use.
    /// Overlays run before the tool, so their handles get the pointer first.
    ///
    /// The function takes `&mut Ui` and `&mut` [`Viewport`].
    Overlay at Self::POINT, lends |(viewport,)| [viewport];
}

impl Overlay {
    extension_points! {
        /// The extension point of overlays. They are called as tools are.
        pub const POINT: fn(viewport: Viewport) -> OrNone<Viewport> = "overlay";
    }
}

impl Draws for Tool {}
impl Draws for Overlay {}

macro_rules! take_viewport {
    ($($kind:ty),*) => {$(
        impl Param<$kind> for Viewport {
            type Guard = Box<Self>;
            fn fetch(call: &mut Call) -> Result<Box<Self>> {
                call.lent::<Self>().cloned().map(Box::new)
            }
            fn finish(viewport: Box<Self>, call: &mut Call) -> Result<()> {
                call.reply(<$kind>::POINT, &OrNone(Some(*viewport)));
                Ok(())
            }
        }
    )*};
}
take_viewport!(Tool, Overlay);

impl Editor {
    /// Switches to the [`Tool`] with this id. With `None`, no tool is in use, and viewports only select.
    pub fn use_tool(&self, id: Option<&str>) -> Result<()> {
        services::USE_TOOL.call_if_provided((id.map(String::from),)).map(drop)
    }
}
