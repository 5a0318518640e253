//! What the process does between a crash and its end.
//!
//! The crashed thread may hold the allocator's lock, or any other. So it only notes its stack and waits. A thread that
//! was started in advance writes the report, and is given up on if it gets stuck.

use super::{PluginBuild, Report, RunningPlugin, allocator, restart};
use crate::platform::{self, Death, Thread};
use std::io::Write;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

const MAX_FRAMES: usize = 256;
/// A fault this near to a thread's stack pointer is an overflow, since the stack itself is always there.
const NEAR_STACK: usize = 256 << 10;

struct Prepared {
    running: Weak<RunningPlugin>,
    editor_thread: Thread,
    reporter: std::thread::Thread,
    finish_journal: fn(),
}

/// That of the process's first editor, which in the `mortise` command is the one that the user sees.
static PREPARED: OnceLock<Prepared> = OnceLock::new();

/// The first thread that crashed, or zero.
static CRASHED: AtomicUsize = AtomicUsize::new(0);
static CAUSE: OnceLock<&'static str> = OnceLock::new();
static IS_OVERFLOW: AtomicBool = AtomicBool::new(false);
/// The addresses on that thread's stack, innermost first, and that of its first function. The unused ones are zero.
static FRAMES: [AtomicUsize; MAX_FRAMES] = [const { AtomicUsize::new(0) }; MAX_FRAMES];
static STARTED_AT: AtomicUsize = AtomicUsize::new(0);
/// The report, if the editor itself has decided to end.
static DECIDED: OnceLock<Report> = OnceLock::new();
static IS_DUE: AtomicBool = AtomicBool::new(false);
static IS_REPORTED: AtomicBool = AtomicBool::new(false);

/// Call this on the editor's thread. `finish_journal` waits a limited time, and neither allocates nor locks.
pub fn prepare(running: &Arc<RunningPlugin>, finish_journal: fn()) {
    PREPARED.get_or_init(|| {
        let reporter = std::thread::spawn(report_when_due).thread().clone();
        Prepared { running: Arc::downgrade(running), editor_thread: Thread::current(), reporter, finish_journal }
    });
    platform::before_dying(last_words);
    platform::before_faults_are_swallowed(last_words, |address| {
        PREPARED
            .get()
            .and_then(|prepared| prepared.running.upgrade())
            .is_some_and(|running| running.has_code_at(address))
    });
}

fn last_words(death: Death) {
    let Some(prepared) = PREPARED.get() else { return };
    let Death::Crash { cause, address } = death else {
        (prepared.finish_journal)();
        // Dropping it might free memory.
        return prepared.running.upgrade().map(std::mem::ManuallyDrop::new).iter().for_each(|running| running.excuse());
    };
    let own = Thread::current().0;
    match CRASHED.compare_exchange(0, own, SeqCst, SeqCst) {
        Ok(_) => {
            CAUSE.get_or_init(|| cause);
            allocator::switch_to_reserve();
            note_stack(address);
        }
        // Walking a broken stack has crashed too. What was noted until then will do.
        Err(first) if first == own && !IS_DUE.load(SeqCst) => {}
        Err(first) if first == own => return,
        Err(_) => loop {
            std::thread::sleep(Duration::from_secs(1));
        },
    }
    report_and_restart(prepared);
}

fn note_stack(fault: usize) {
    STARTED_AT.store(Thread::start_address(), SeqCst);
    let (mut slots, mut is_past_handler) = (FRAMES.iter(), false);
    let handler = std::ptr::from_ref(&fault).addr();
    let note = |frame: &backtrace::Frame| {
        is_past_handler |= frame.sp().addr().abs_diff(handler) > NEAR_STACK;
        IS_OVERFLOW.fetch_or(is_past_handler && fault != 0 && frame.sp().addr().abs_diff(fault) < NEAR_STACK, SeqCst);
        slots.next().map(|slot| slot.store(frame.ip().addr(), SeqCst)).is_some()
    };
    // SAFETY: only the first thread to crash gets here, and the reporter waits until it has finished.
    unsafe { backtrace::trace_unsynchronized(note) };
}

fn report_and_restart(prepared: &Prepared) {
    IS_DUE.store(true, SeqCst);
    prepared.reporter.unpark();
    (prepared.finish_journal)();
    for _ in (0..1500).take_while(|_| !IS_REPORTED.load(SeqCst)) {
        std::thread::sleep(Duration::from_millis(2));
    }
    // If another thread has crashed, the editor's own has gone on meanwhile.
    (prepared.finish_journal)();
    restart::now();
}

fn report_when_due() {
    while !IS_DUE.load(SeqCst) {
        std::thread::park();
    }
    if let Some((prepared, running)) = PREPARED.get().and_then(|it| Some((it, it.running.upgrade()?))) {
        let frames = Vec::from_iter(FRAMES.iter().map(|frame| frame.load(SeqCst)).filter(|frame| *frame != 0));
        let mut report = DECIDED.get().cloned().unwrap_or_else(|| {
            let cause = if IS_OVERFLOW.load(SeqCst) { "a stack overflow" } else { CAUSE.get().unwrap_or(&"a fault") };
            Report::new(culprit(&frames, prepared, &running), format!("crashed with {cause}"))
        });
        // Reading debug information takes a while, and may get stuck. So the report is first written without it.
        let _ = report.write(&running.folder);
        report.add_backtrace(&frames, &running);
        let _ = report.write(&running.folder);
        if !restart::is_prepared() {
            let _ = writeln!(std::io::stderr(), "error: {report}");
        }
    }
    IS_REPORTED.store(true, SeqCst);
}

/// The innermost plugin on the crashed stack. If that stack is broken, it is the plugin that the editor was calling, or
/// the one that started the thread.
fn culprit(frames: &[usize], prepared: &Prepared, running: &RunningPlugin) -> Option<PluginBuild> {
    let called = || running.calls().pop().filter(|_| CRASHED.load(SeqCst) == prepared.editor_thread.0);
    let on_stack = frames.iter().find_map(|frame| running.at(*frame));
    on_stack.or_else(|| running.called_in(called()?)).or_else(|| running.at(STARTED_AT.load(SeqCst)))
}

/// Ends the editor as a crash would, for a reason that is no plugin's fault. `event` follows the word `Mortise`. It
/// returns only if the editor is not to be restarted.
pub fn give_up(event: String) {
    if restart::is_prepared() {
        DECIDED.get_or_init(|| Report::new(None, event));
        PREPARED.get().into_iter().for_each(report_and_restart);
    }
}

/// Ends the editor from another thread, because a plugin does not return.
pub(super) fn end_hang(culprit: PluginBuild) {
    let Some(prepared) = PREPARED.get() else { return };
    DECIDED.get_or_init(|| Report::new(Some(culprit), "was stopped because it did not return".into()));
    // SAFETY: the editor's thread is in a call to a plugin, and lasts as long as the process.
    unsafe { prepared.editor_thread.abort() };
    // A thread that blocks signals, or waits for a dead network drive, never gets to its handler.
    std::thread::sleep(Duration::from_secs(1));
    if CRASHED.load(SeqCst) == 0 {
        report_and_restart(prepared);
    }
}
