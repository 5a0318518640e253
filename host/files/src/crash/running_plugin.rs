//! Records which plugin's code is running. The record is a mapped file, so it is still there after the editor is killed.

use super::{PluginBuild, Report};
use memmap2::MmapRaw;
use mortise_value::Result;
use std::fs::File;
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize};
use std::sync::{Mutex, PoisonError};

/// Three words, and then a line of `serial id` for each loaded version of a plugin.
const FILE: &str = "running";
/// The serial of the plugin that is running, plus one; zero for none.
const NOW: usize = 0;
/// Not zero while it hangs.
const HUNG: usize = 1;
/// Goes up whenever the editor gets something done.
const BEATS: usize = 2;
const WORDS: usize = 3 * size_of::<u64>();

/// More than calls into plugins may nest.
const MAX_DEPTH: usize = 64;
/// A call is noted as its own number, above this many bits for its plugin's serial.
const SERIAL_BITS: u32 = 20;

/// One loaded version of a plugin.
struct Loaded {
    serial: u64,
    build: PluginBuild,
    code: Range<usize>,
}

pub struct RunningPlugin {
    pub(super) folder: PathBuf,
    file: File,
    map: MmapRaw,
    loaded: Mutex<Vec<Loaded>>,
    /// The calls that have not returned, outermost first. Only the editor's thread writes these three.
    calls: [AtomicU64; MAX_DEPTH],
    depth: AtomicUsize,
    call_count: AtomicU64,
    /// Whether the running plugin has reported progress since the last look.
    has_progressed: AtomicBool,
    /// The bits of the share of its work that it has done, or of NaN.
    done: AtomicU32,
    /// Whether it is waiting for long work of the editor's own.
    is_waiting: AtomicBool,
    pub(super) is_asked_to_stop: AtomicBool,
    /// The same, for the outermost call that ended last.
    was_asked_to_stop: AtomicBool,
}

/// The plugin that was running when an editor ended.
#[derive(Clone, PartialEq)]
pub struct Suspect {
    pub plugin: String,
    pub hung: bool,
}

/// For the editor's thread.
impl RunningPlugin {
    pub fn new(folder: &Path) -> Result<Self> {
        let mut file = File::options().read(true).write(true).create_new(true).open(folder.join(FILE))?;
        file.write_all(&[0; WORDS])?;
        let (loaded, depth, call_count, has_progressed, is_waiting, is_asked_to_stop, was_asked_to_stop) =
            Default::default();
        let (folder, map, calls) = (folder.into(), MmapRaw::map_raw(&file)?, [const { AtomicU64::new(0) }; MAX_DEPTH]);
        let done = f32::NAN.to_bits().into();
        Ok(Self {
            folder,
            file,
            map,
            loaded,
            calls,
            depth,
            call_count,
            has_progressed,
            done,
            is_waiting,
            is_asked_to_stop,
            was_asked_to_stop,
        })
    }

    fn word(&self, index: usize) -> &AtomicU64 {
        // SAFETY: the map is page-aligned, has all three words, lives as long as `self`, and is used in no other way.
        unsafe { AtomicU64::from_ptr(self.map.as_mut_ptr().cast::<u64>().add(index)) }
    }

    /// Notes a version of a plugin and the addresses of its code, before its first call.
    pub fn introduce(&self, serial: u64, build: PluginBuild, code: Range<usize>) {
        // On a full disk a kill merely names no plugin.
        let _ = (&self.file).write_all(format!("{} {}\n", serial + 1, build.id).as_bytes());
        self.loaded.lock().unwrap_or_else(PoisonError::into_inner).push(Loaded { serial, build, code });
    }

    /// Says that a call into a plugin begins.
    pub fn enter(&self, serial: u64) {
        let (depth, count) = (self.depth.load(Relaxed), self.call_count.load(Relaxed) + 1);
        self.calls[depth % MAX_DEPTH].store(count << SERIAL_BITS | serial, Relaxed);
        self.call_count.store(count, Relaxed);
        self.depth.store(depth + 1, Relaxed);
        self.word(NOW).store(serial + 1, Relaxed);
    }

    /// Says that the innermost call has returned.
    pub fn leave(&self) {
        let depth = self.depth.load(Relaxed) - 1;
        self.depth.store(depth, Relaxed);
        self.note_innermost();
        if depth == 0 {
            self.was_asked_to_stop.store(self.is_asked_to_stop.swap(false, Relaxed), Relaxed);
            self.done.store(f32::NAN.to_bits(), Relaxed);
        }
    }

    fn note_innermost(&self) {
        let innermost =
            self.depth.load(Relaxed).checked_sub(1).map(|index| self.calls[index % MAX_DEPTH].load(Relaxed));
        self.word(NOW).store(innermost.map_or(0, |call| serial_of(call) + 1), Relaxed);
    }

    /// Runs long work of the editor's own. A plugin that asked for it is neither hanging nor a suspect meanwhile.
    pub fn while_waiting<T>(&self, work: impl FnOnce() -> T) -> T {
        self.word(NOW).store(0, Relaxed);
        self.is_waiting.store(true, Relaxed);
        let outcome = work();
        self.is_waiting.store(false, Relaxed);
        self.has_progressed.store(true, Relaxed);
        self.note_innermost();
        outcome
    }

    /// Says that the editor is getting something done, as it is during a script that makes edit after edit.
    #[inline]
    pub fn beat(&self) {
        self.word(BEATS).store(self.beats() + 1, Relaxed);
    }

    /// Says that the running plugin has reported progress. Once it has been asked to stop, that no longer counts.
    pub fn report_progress(&self, done: Option<f32>) {
        self.has_progressed.fetch_or(!self.is_asked_to_stop(), Relaxed);
        done.inspect(|done| self.done.store(done.to_bits(), Relaxed));
    }

    /// Whether the user has chosen to stop the call that is under way.
    pub fn is_asked_to_stop(&self) -> bool {
        self.is_asked_to_stop.load(Relaxed)
    }

    /// Whether the user chose to stop the call that has just returned, or the one around it.
    pub fn was_asked_to_stop(&self) -> bool {
        if self.depth.load(Relaxed) == 0 { self.was_asked_to_stop.load(Relaxed) } else { self.is_asked_to_stop() }
    }

    /// Says that the editor's end is no plugin's fault, unless one hangs. A signal handler may call it.
    pub fn excuse(&self) {
        if self.word(HUNG).load(Relaxed) == 0 {
            self.word(NOW).store(0, Relaxed);
        }
    }
}

fn serial_of(call: u64) -> u64 {
    call & ((1 << SERIAL_BITS) - 1)
}

/// For the threads that watch it.
impl RunningPlugin {
    /// The calls that have not returned, outermost first. No two calls ever have the same number.
    pub(super) fn calls(&self) -> Vec<u64> {
        self.calls.iter().take(self.depth.load(Relaxed)).map(|call| call.load(Relaxed)).collect()
    }

    #[inline]
    pub(super) fn beats(&self) -> u64 {
        self.word(BEATS).load(Relaxed)
    }

    /// Whether there has been progress since the last call.
    pub(super) fn take_progress(&self) -> bool {
        self.has_progressed.swap(false, Relaxed) || self.is_waiting.load(Relaxed)
    }

    pub(super) fn share_done(&self) -> Option<f32> {
        Some(f32::from_bits(self.done.load(Relaxed))).filter(|done| done.is_finite())
    }

    pub(super) fn set_hung(&self, is_hung: bool) {
        self.word(HUNG).store(is_hung.into(), Relaxed);
    }

    fn find(&self, is_wanted: impl Fn(&Loaded) -> bool) -> Option<PluginBuild> {
        let loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        loaded.iter().find(|loaded| is_wanted(loaded)).map(|loaded| loaded.build.clone())
    }

    pub(super) fn called_in(&self, call: u64) -> Option<PluginBuild> {
        self.find(|loaded| loaded.serial == serial_of(call))
    }

    /// A crashed thread may call this, since it neither waits nor allocates.
    pub(super) fn has_code_at(&self, address: usize) -> bool {
        self.loaded.try_lock().is_ok_and(|loaded| loaded.iter().any(|loaded| loaded.code.contains(&address)))
    }

    /// The plugin whose code is at an address.
    pub(super) fn at(&self, address: usize) -> Option<PluginBuild> {
        self.find(|loaded| loaded.code.contains(&address))
    }
}

impl Suspect {
    /// The suspect in the folder of an editor that has ended.
    pub(crate) fn read(folder: &Path) -> Option<Self> {
        let bytes = std::fs::read(folder.join(FILE)).ok()?;
        let (words, names) = bytes.split_at_checked(WORDS)?;
        let word = |index: usize| u64::from_ne_bytes(words.as_chunks().0[index]);
        let start = format!("{} ", word(NOW));
        let plugin = match Report::all_in(folder).pop() {
            Some(report) => report.culprit?.id,
            None => String::from_utf8_lossy(names).lines().find_map(|line| line.strip_prefix(&start))?.into(),
        };
        Some(Self { plugin, hung: word(HUNG) != 0 })
    }

    /// Makes sure that the suspect in a folder is named only once.
    pub(crate) fn forget(folder: &Path) {
        let _ = std::fs::remove_file(folder.join(FILE));
    }
}

impl std::fmt::Display for Suspect {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let state = if self.hung { "was hanging" } else { "was running" };
        write!(out, "plugin {:?} {state} when Mortise last stopped", self.plugin)
    }
}
