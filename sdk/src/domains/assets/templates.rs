//! Declares the templates from which the Project panel makes new files.

use super::FormatInfo;
use mortise_sdk::kinds::{Call, Description, Kind, Output, qualified};
use mortise_sdk::{Result, builder_methods, extension_points, title_case};

/// `#[file_template("Script", extension = "lua")]` adds a command such as New Script to the Project panel. The function
/// returns the text of the new file.
pub struct FileTemplate(String, FormatInfo);

impl FileTemplate {
    extension_points! {
        /// The extension point of file templates. A [`FormatInfo`] describes each.
        pub const POINT: fn() -> String = "file_template", described by FormatInfo;
    }

    #[doc(hidden)]
    pub fn new(function: &str, _doc: &str) -> Self {
        Self(qualified(function), FormatInfo { title: title_case(function), ..FormatInfo::default() })
    }

    builder_methods! {
        /// What users call such a file, such as `"Script"`.
        named(title: &str) => |this| this.1.title = title.into();
        /// The file's extension, without the dot.
        extension(ending: &str) => |this| this.1.extensions = vec![ending.to_lowercase()];
    }
}

impl Kind for FileTemplate {
    fn describe(&self) -> Result<Description> {
        Ok(Description::new(Self::POINT, &self.0, &self.1))
    }
}

impl Output<FileTemplate> for String {
    fn deliver(self, call: &mut Call) -> Result<()> {
        call.reply(FileTemplate::POINT, &self);
        Ok(())
    }
}
