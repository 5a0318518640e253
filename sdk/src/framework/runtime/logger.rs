//! Sends the `log` crate's output to the editor.

use super::host::host;
use mortise_plugin_api::log::Message;
use mortise_value::Entity;

/// The path of a module in the plugin's own crate. It tells the plugin's messages from those of its dependencies.
pub static OWN_MODULE: std::sync::OnceLock<&str> = std::sync::OnceLock::new();

struct Logger;

pub fn write(level: log::Level, category: &str, text: &str, (file, line): (&str, u32), entity: Entity) {
    let (category, text, file) = (category.into(), text.into(), file.into());
    host().log.write()(host().mailbox, Message { level: level as u32, category, text, file, line, entity: entity.0 });
}

impl log::Log for Logger {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        // The debug output of the libraries that a plugin uses would drown its own.
        let crate_of = |module: Option<&'static str>| module?.split("::").next();
        if record.level() >= log::Level::Debug
            && crate_of(record.module_path_static()) != crate_of(OWN_MODULE.get().copied())
        {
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
