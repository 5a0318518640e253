//! What any Project panel needs. The built-in one is the `project` plugin.
//!
//! [`file_list`] gives the files, [`thumbnails`] paints them, and [`browser`] holds the open folder and the selected
//! asset. [`inspector`] shows that asset in the Inspector, and [`rename_dialog`] asks for its new name.

mod browser;
mod file_list;
mod inspector;
mod rename_dialog;
mod thumbnails;
