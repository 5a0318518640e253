//! Sends the `log` crate's output to the editor.

use super::host::host;
use super::names::is_own_module;
use mortise_plugin_api::Mailbox;
use mortise_plugin_api::log::Message;
use mortise_value::Entity;
use std::cell::Cell;

struct Logger;

thread_local! {
    /// The mailbox of the script plugin whose code this plugin is running.
    static SCRIPT_MAILBOX: Cell<Option<Mailbox>> = const { Cell::new(None) };
}

/// Runs `work`, whose messages count as those of a script plugin, or with `None` as this plugin's own.
#[inline]
pub(super) fn writing_to<T>(mailbox: Option<Mailbox>, work: impl FnOnce() -> T) -> T {
    let outer = SCRIPT_MAILBOX.replace(mailbox);
    let outcome = work();
    SCRIPT_MAILBOX.set(outer);
    outcome
}

pub fn write(level: log::Level, category: &str, text: &str, (file, line): (&str, u32), entity: Entity) {
    let (category, text, file) = (category.into(), text.into(), file.into());
    let mailbox = SCRIPT_MAILBOX.get().unwrap_or(host().mailbox);
    host().log.write()(mailbox, Message { level: level as u32, category, text, file, line, entity: entity.0 });
}

impl log::Log for Logger {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        // The debug output of the libraries that a plugin uses would drown its own.
        if record.level() >= log::Level::Debug && !record.module_path().is_some_and(is_own_module) {
            return;
        }
        // Without `target:` the target is a module path, which says less than the plugin's id.
        let category = if Some(record.target()) == record.module_path() { "" } else { record.target() };
        let place = (record.file().unwrap_or_default(), record.line().unwrap_or_default());
        write(record.level(), category, &record.args().to_string(), place, Entity::NONE);
    }

    fn flush(&self) {}
}

pub fn install() {
    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(log::LevelFilter::Trace);
    }
}
