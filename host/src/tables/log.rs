//! The `log` table. Other threads call it, so it finds its editor by mailbox.

use super::{answer, attempt};
use crate::editor::log::Log;
use mortise_plugin_api::log::{LogTable, Message};
use mortise_plugin_api::{Mailbox, Sink, Status};
use mortise_value::Entity;
use mortise_value::records::LogEntry;
use std::sync::{Arc, Mutex, Weak};

pub const TABLE: LogTable = LogTable { write, wake, read };

/// The log and the plugin's id behind each mailbox.
static MAILBOXES: Mutex<Vec<(Weak<Log>, String)>> = Mutex::new(Vec::new());

pub fn open_mailbox(log: &Arc<Log>, plugin: &str) -> Mailbox {
    let mut mailboxes = MAILBOXES.lock().expect("nothing panics under this lock");
    mailboxes.push((Arc::downgrade(log), plugin.into()));
    Mailbox(mailboxes.len() as u64 - 1)
}

fn find(mailbox: Mailbox) -> Option<(Arc<Log>, String)> {
    let (log, plugin) = MAILBOXES.lock().ok()?.get(mailbox.0 as usize)?.clone();
    Some((log.upgrade()?, plugin))
}

extern "C" fn write(mailbox: Mailbox, Message { level, category, text, file, line, entity }: Message<'_>) {
    let Some((log, plugin)) = find(mailbox) else { return };
    let category = if category.is_empty() { plugin.clone() } else { category.into() };
    let file = attempt(|editor| Ok(editor.plugin_source(&plugin, &file))).unwrap_or_else(|| file.into());
    log.push(LogEntry {
        level: level.clamp(1, 5),
        time: 0.0,
        plugin,
        category,
        text: text.into(),
        file,
        line,
        entity: Entity(entity).some(),
    });
}

extern "C" fn wake(mailbox: Mailbox) {
    if let Some((log, _)) = find(mailbox) {
        log.wake();
    }
}

extern "C" fn read(cursor: &mut u64, out: Sink<'_, u8>) -> Status {
    answer(out, |editor| Ok(editor.log.read(cursor)))
}
