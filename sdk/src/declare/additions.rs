//! Declares what a plugin adds to other plugins' menus, and to a new project.

use super::parameters::{Argument, Call, Kind, Output};
use crate::assets::FormatInfo;
use crate::component::qualified;
use crate::records::point;
use crate::ui::Ui;
use crate::{Data, Result, title_case};
use std::path::PathBuf;

/// `#[component_menu]`: draws more items in the menu of each component in the Inspector.
///
/// It takes `&mut Ui`, and the component's stored name as a `String`. The items are meant for the
/// selected entities.
pub struct ComponentMenu(String);

impl ComponentMenu {
    /// Its extension point, which is called with the component's name.
    pub const POINT: &str = "component_menu";

    #[doc(hidden)]
    pub fn new(function: &str, _doc: &str) -> Self {
        Self(qualified(function))
    }
}

impl Kind for ComponentMenu {
    fn point(&self) -> &'static str {
        Self::POINT
    }
    fn id(&self) -> String {
        self.0.clone()
    }
}

provide!(Ui, [ComponentMenu], |_call| Ui::new());

impl Argument<ComponentMenu> for String {
    fn fetch(call: &mut Call, _: usize, _: &str) -> Result<Self> {
        call.peek(0)
    }
}

/// `#[file_template("Script", extension = "lua")]`: adds New Script to the Project panel. It returns
/// the text of the new file.
pub struct FileTemplate(String, FormatInfo);

impl FileTemplate {
    /// Its extension point, whose record is a [`FormatInfo`].
    pub const POINT: &str = "file_template";

    #[doc(hidden)]
    pub fn new(function: &str, _doc: &str) -> Self {
        Self(qualified(function), FormatInfo { title: title_case(function), ..FormatInfo::default() })
    }

    options! {
        /// What such a file is called.
        named(title: &str) => |this| this.1.title = title.into();
        /// The ending of its name, without the dot.
        extension(ending: &str) => |this| this.1.extensions = vec![ending.to_lowercase()];
    }
}

impl Kind for FileTemplate {
    described!();
}

impl Output<FileTemplate> for String {
    fn deliver(self, call: &mut Call) -> Result<()> {
        call.reply = self.to_value();
        Ok(())
    }
}

plain_kinds! {
    /// `#[on_new_project]`: runs when a project has been made. It takes its folder as a `PathBuf`.
    OnNewProject => point::NEW_PROJECT;
}

impl Argument<OnNewProject> for PathBuf {
    fn fetch(call: &mut Call, _: usize, _: &str) -> Result<Self> {
        call.peek::<String>(0).map(Self::from)
    }
}
