//! The user's desktop: the clipboard and the code editor.

use mortise_files::platform;
use mortise_value::{Result, bail, failure};
use std::cell::RefCell;
use std::path::Path;
use std::process::{Command, Stdio};

/// A place that holds copied text.
pub trait TextHolder {
    fn text(&mut self) -> String;
    fn set_text(&mut self, text: String) -> Result<()>;
}

impl TextHolder for String {
    fn text(&mut self) -> String {
        self.clone()
    }

    fn set_text(&mut self, text: String) -> Result<()> {
        *self = text;
        Ok(())
    }
}

/// It keeps the text by itself until a window gives it the system's clipboard.
pub struct Clipboard(RefCell<Box<dyn TextHolder>>);

impl Default for Clipboard {
    fn default() -> Self {
        Self(RefCell::new(Box::new(String::new())))
    }
}

impl Clipboard {
    pub fn use_system(&self, system: impl TextHolder + 'static) {
        self.0.replace(Box::new(system));
    }

    pub(crate) fn text(&self) -> String {
        self.0.borrow_mut().text()
    }

    pub(crate) fn set_text(&self, text: String) -> Result<()> {
        self.0.borrow_mut().set_text(text)
    }
}

/// Opens a file with `chosen`, the command line from Preferences. No shell is involved, and the words are split before
/// the file's name goes in.
pub(crate) fn open_source(chosen: String, file: &Path, line: u32) -> Result<()> {
    let file = std::path::absolute(file)?;
    if !file.exists() {
        bail!("{} is not on this computer", file.display());
    }
    let template = if chosen.trim().is_empty() {
        platform::OPENER.into()
    } else if chosen.contains("{file}") {
        chosen
    } else {
        chosen + " {file}"
    };
    let words =
        platform::words(&template).ok_or_else(|| failure!("the code editor in Preferences has an unclosed quote"))?;
    let mut words = words
        .iter()
        .map(|word| word.replace("{line}", &line.max(1).to_string()).replace("{file}", &file.to_string_lossy()));
    let program = words.next().unwrap_or_default();
    let child = Command::new(platform::program(&program)).args(words).stdin(Stdio::null()).spawn();
    let mut child = child.map_err(|error| {
        failure!("choose a code editor in Preferences, since {program} could not be started: {error}")
    })?;
    std::thread::spawn(move || child.wait());
    Ok(())
}
