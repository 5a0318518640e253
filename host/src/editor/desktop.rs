//! The user's desktop: the clipboard and the code editor.

use super::Editor;
use crate::platform;
use mortise_value::{Result, failure};
use std::cell::RefCell;
use std::process::{Command, Stdio};

/// With no window there is no system clipboard, and the editor keeps one of its own.
#[derive(Default)]
pub struct Desktop {
    system: RefCell<Option<arboard::Clipboard>>,
    own: RefCell<String>,
}

impl Editor {
    pub(crate) fn use_system_clipboard(&self) {
        self.desktop.system.replace(arboard::Clipboard::new().ok());
    }

    pub(super) fn clipboard(&self) -> String {
        match &mut *self.desktop.system.borrow_mut() {
            Some(system) => system.get_text().unwrap_or_default(),
            None => self.desktop.own.borrow().clone(),
        }
    }

    pub(super) fn set_clipboard(&self, text: String) -> Result<()> {
        match &mut *self.desktop.system.borrow_mut() {
            Some(system) => system.set_text(text)?,
            None => *self.desktop.own.borrow_mut() = text,
        }
        Ok(())
    }

    /// No shell is involved, and the words are split before the file's name goes in.
    pub(super) fn open_source(&self, file: &str, line: u32) -> Result<()> {
        let file = std::path::absolute(self.project_folder().unwrap_or_default().join(file))?;
        if !file.exists() {
            return Err(failure!("{} is not on this computer", file.display()));
        }
        let chosen = self.preferences().code_editor;
        let template = if chosen.trim().is_empty() {
            platform::OPENER.into()
        } else if chosen.contains("{file}") {
            chosen
        } else {
            chosen + " {file}"
        };
        let words = platform::words(&template)
            .ok_or_else(|| failure!("the code editor in Preferences has an unclosed quote"))?;
        let mut words = words
            .iter()
            .map(|word| word.replace("{line}", &line.max(1).to_string()).replace("{file}", &file.to_string_lossy()));
        let program = words.next().unwrap_or_default();
        let child = Command::new(&program).args(words).stdin(Stdio::null()).spawn();
        let mut child = child.map_err(|error| {
            failure!("{program} could not be started ({error}): choose a code editor in Preferences")
        })?;
        std::thread::spawn(move || child.wait());
        Ok(())
    }
}
