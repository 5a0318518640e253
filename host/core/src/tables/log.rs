//! The `log` table. Other threads call it, so it finds its editor by mailbox.

use super::{answer, attempt};
use crate::log::find_mailbox;
use mortise_plugin_api::log::{LogTable, Message};
use mortise_plugin_api::{Mailbox, Sink, Status};
use mortise_value::Entity;
use mortise_value::records::LogEntry;

pub const TABLE: LogTable = LogTable { write, wake, read };

extern "C" fn write(mailbox: Mailbox, Message { level, category, text, file, line, entity }: Message<'_>) {
    let Some((log, plugin)) = find_mailbox(mailbox) else { return };
    let category = if category.is_empty() { plugin.clone() } else { category.into() };
    let file = attempt(|editor| Ok(editor.calls.caller()))
        .flatten()
        .map_or_else(|| file.into(), |owner| owner.source_file(&file));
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
    if let Some((log, _)) = find_mailbox(mailbox) {
        log.wake();
    }
}

extern "C" fn read(cursor: &mut u64, out: Sink<'_, u8>) -> Status {
    answer(out, |editor| Ok(editor.log.read(cursor)))
}
