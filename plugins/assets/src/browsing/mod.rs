//! What any Project panel needs. The built-in one is the `project` plugin.
//!
//! [`file_list`] gives the files, [`thumbnails`] paints them, and [`browser`] holds the open folder and the selected
//! files. [`selected_files`] has the commands for those, [`inspector`] and [`model_inspector`] show them in the
//! Inspector, and [`rename_dialog`] asks for a new name.

mod browser;
mod file_list;
mod inspector;
mod model_inspector;
mod rename_dialog;
mod selected_files;
mod thumbnails;
