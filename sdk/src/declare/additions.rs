//! Declares what a plugin adds to other plugins' menus, and to a new project.

use super::parameters::{Argument, Call, Kind, Output};
use crate::assets::FormatInfo;
use crate::component::qualified;
use crate::records::point;
use crate::ui::Ui;
use crate::{Data, Result, title_case};
use std::path::PathBuf;

/// `#[component_menu]` declares a function that draws more items in each component's menu in the Inspector.
///
/// The function takes `&mut Ui`, and the component's stored name as a `String`. Its items should act on the selected
/// entities.
pub struct ComponentMenu(String);

impl ComponentMenu {
    /// The extension point of component menus. Each is called with the component's stored name.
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

/// `#[file_template("Script", extension = "lua")]` adds a command such as New Script to the Project panel. The function
/// returns the text of the new file.
pub struct FileTemplate(String, FormatInfo);

impl FileTemplate {
    /// The extension point of file templates. A [`FormatInfo`] describes each.
    pub const POINT: &str = "file_template";

    #[doc(hidden)]
    pub fn new(function: &str, _doc: &str) -> Self {
        Self(qualified(function), FormatInfo { title: title_case(function), ..FormatInfo::default() })
    }

    options! {
        /// What users call such a file, such as `"Script"`.
        named(title: &str) => |this| this.1.title = title.into();
        /// The file's extension, without the dot.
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
    /// `#[on_new_project]` runs after a project has been created. The function takes the project's folder as a
    /// `PathBuf`.
    OnNewProject => point::NEW_PROJECT;
}

impl Argument<OnNewProject> for PathBuf {
    fn fetch(call: &mut Call, _: usize, _: &str) -> Result<Self> {
        call.peek::<String>(0).map(Self::from)
    }
}
