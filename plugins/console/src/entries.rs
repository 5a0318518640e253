//! The Console's copy of the log, bounded in both count and bytes.

use mortise_sdk::LogReader;
use mortise_sdk::prelude::*;
use mortise_sdk::records::LogEntry;

const MOST_ENTRIES: usize = 100_000;
const MOST_BYTES: usize = 32 << 20;

/// The name, icon and colour of each level, from error to trace.
pub const LEVELS: [(&str, &str, Role); 5] = [
    ("Errors", icons::ERROR, Role::Error),
    ("Warnings", icons::WARNING, Role::Warning),
    ("Info", icons::INFO, Role::Text),
    ("Debug", icons::BUG_REPORT, Role::WeakText),
    ("Trace", icons::NOTES, Role::WeakText),
];

/// An entry's place in [`LEVELS`].
pub fn level(entry: &LogEntry) -> usize {
    (entry.level as usize).clamp(1, LEVELS.len()) - 1
}

pub fn headline(entry: &LogEntry) -> &str {
    entry.text.lines().next().unwrap_or_default()
}

pub fn clock(entry: &LogEntry) -> String {
    let seconds = entry.time as u64;
    format!("{}:{:02}:{:04.1}", seconds / 3600, seconds / 60 % 60, (entry.time % 60.0 * 10.0).floor() / 10.0)
}

/// An entry as it goes to the clipboard.
pub fn as_text(entry: &LogEntry) -> String {
    let level = log::Level::iter().nth(level(entry)).unwrap_or(log::Level::Trace);
    let place = if entry.file.is_empty() { String::new() } else { format!(" ({}:{})", entry.file, entry.line) };
    format!("{} {level} {}: {}{place}", clock(entry), entry.category, entry.text)
}

fn bytes(entry: &LogEntry) -> usize {
    entry.text.len() + entry.file.len() + entry.category.len()
}

#[derive(Data, Default)]
pub struct Entries {
    /// Where the log was last cleared. After a reload, everything since then is read again.
    cleared_at: LogReader,
    #[field(skip)]
    reader: Option<LogReader>,
    #[field(skip)]
    kept: Vec<LogEntry>,
    /// The number of the oldest kept entry. An entry's number never changes.
    #[field(skip)]
    first: usize,
    #[field(skip)]
    bytes: usize,
    #[field(skip)]
    pub counts: [usize; LEVELS.len()],
    /// The number of the latest warning or error.
    #[field(skip)]
    pub latest_problem: Option<usize>,
}

impl Entries {
    pub fn catch_up(&mut self) {
        for entry in self.reader.get_or_insert_with(|| self.cleared_at.clone()).read() {
            if level(&entry) <= 1 {
                self.latest_problem = Some(self.numbers().end);
            }
            self.counts[level(&entry)] += 1;
            self.bytes += bytes(&entry);
            self.kept.push(entry);
            // Dropping a tenth at once makes the list start over only rarely.
            while self.kept.len() > MOST_ENTRIES || (self.bytes > MOST_BYTES && self.kept.len() > 1) {
                self.drop_oldest(self.kept.len().div_ceil(10));
            }
        }
    }

    fn drop_oldest(&mut self, count: usize) {
        for entry in self.kept.drain(..count) {
            self.counts[level(&entry)] -= 1;
            self.bytes -= bytes(&entry);
        }
        self.first += count;
    }

    pub fn clear(&mut self) {
        self.catch_up();
        self.drop_oldest(self.kept.len());
        self.cleared_at = self.reader.clone().unwrap_or_default();
    }

    pub fn numbers(&self) -> std::ops::Range<usize> {
        self.first..self.first + self.kept.len()
    }

    pub fn get(&self, number: usize) -> Option<&LogEntry> {
        self.kept.get(number.checked_sub(self.first)?)
    }

    pub fn iter(&self) -> impl Iterator<Item = &LogEntry> {
        self.kept.iter()
    }
}
