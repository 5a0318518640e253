//! Records which plugin's code is running, in a mapped file that is still there after a crash. A thread reads that
//! record to notice a plugin that hangs.

use super::Warn;
use memmap2::MmapRaw;
use mortise_value::Result;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

/// Three words, and then a line of `serial id` for each loaded version of a plugin.
const FILE: &str = "running";
/// The serial of the plugin that is running, plus one; zero for none.
const NOW: usize = 0;
/// Not zero while it hangs.
const HUNG: usize = 1;
/// Goes up whenever the editor gets something done.
const BEATS: usize = 2;
const WORDS: usize = 3 * size_of::<u64>();

const HANG_SECONDS: u32 = 4;

/// That of the process's first editor, which in the `mortise` command is the one that the user sees.
static FIRST: OnceLock<Weak<RunningPlugin>> = OnceLock::new();

/// Ctrl+C is no plugin's fault, unless one hangs. A signal handler may call it, so nothing is freed.
pub fn excuse() {
    if let Some(running) = FIRST.get().and_then(Weak::upgrade).map(std::mem::ManuallyDrop::new)
        && running.word(HUNG).load(Relaxed) == 0
    {
        running.set(None);
    }
}

pub struct RunningPlugin {
    path: PathBuf,
    file: File,
    map: MmapRaw,
}

/// The plugin that was running when an editor ended.
#[derive(Clone, PartialEq)]
pub struct Suspect {
    pub plugin: String,
    pub hung: bool,
}

impl RunningPlugin {
    pub fn start(folder: &Path, warn: Warn) -> Result<Arc<Self>> {
        let path = folder.join(FILE);
        let mut file = File::options().read(true).write(true).create_new(true).open(&path)?;
        file.write_all(&[0; WORDS])?;
        let running = Arc::new(Self { map: MmapRaw::map_raw(&file)?, file, path });
        let watched = Arc::downgrade(&running);
        FIRST.get_or_init(|| watched.clone());
        std::thread::spawn(move || watch(&watched, &warn));
        Ok(running)
    }

    fn word(&self, index: usize) -> &AtomicU64 {
        // SAFETY: the map is page-aligned, has all three words, lives as long as `self`, and is used in no other way.
        unsafe { AtomicU64::from_ptr(self.map.as_mut_ptr().cast::<u64>().add(index)) }
    }

    /// Notes a version's id, before its first call.
    pub fn introduce(&self, serial: u64, id: &str) {
        // On a full disk a crash merely names no plugin.
        let _ = (&self.file).write_all(format!("{} {id}\n", serial + 1).as_bytes());
    }

    /// Says whose code runs from now on.
    pub fn set(&self, serial: Option<u64>) {
        self.word(NOW).store(serial.map_or(0, |serial| serial + 1), Relaxed);
    }

    /// Says that the editor is getting on, as it is during a script that makes edit after edit.
    pub fn beat(&self) {
        self.word(BEATS).store(self.word(BEATS).load(Relaxed) + 1, Relaxed);
    }
}

/// Counts its own ticks and not the time, so a computer's sleep is no hang.
fn watch(running: &Weak<RunningPlugin>, warn: &Warn) {
    let (mut seen, mut seconds) = (0, 0);
    while let Some(running) = running.upgrade() {
        let beats = running.word(BEATS).load(Relaxed);
        let stuck = std::mem::replace(&mut seen, beats) == beats && running.word(NOW).load(Relaxed) != 0;
        seconds = if stuck { seconds + 1 } else { 0 };
        running.word(HUNG).store(u64::from(seconds >= HANG_SECONDS), Relaxed);
        if let Some(Suspect { plugin, .. }) = (seconds == HANG_SECONDS).then(|| read(&running.path)).flatten() {
            let text = format!("plugin {plugin:?} may be hanging: it has been busy for {HANG_SECONDS} seconds");
            warn("plugins", &text);
        }
        drop(running);
        std::thread::sleep(Duration::from_secs(1));
    }
}

fn read(path: &Path) -> Option<Suspect> {
    let bytes = std::fs::read(path).ok()?;
    let (words, names) = bytes.split_at_checked(WORDS)?;
    let word = |index: usize| u64::from_ne_bytes(words.as_chunks().0[index]);
    let start = format!("{} ", word(NOW));
    let plugin = String::from_utf8_lossy(names).lines().find_map(|line| line.strip_prefix(&start))?.into();
    Some(Suspect { plugin, hung: word(HUNG) != 0 })
}

pub fn suspect(folder: &Path) -> Option<Suspect> {
    read(&folder.join(FILE))
}

/// So that it is named only once.
pub fn forget_suspect(folder: &Path) {
    let _ = std::fs::remove_file(folder.join(FILE));
}

impl std::fmt::Display for Suspect {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let state = if self.hung { "was hanging" } else { "was running" };
        write!(out, "plugin {:?} {state} when Mortise last stopped", self.plugin)
    }
}
