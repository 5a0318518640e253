//! Declares listeners: functions that the editor calls with the events of each edit.
//!
//! Every edit calls every listener, and each plugin runs its own copy of this code. The less code a call runs, the more
//! plugins fit in the processor's caches. So listeners avoid the general decoder, and lend nothing through the [`Call`].
//! The scene and the events can be had only through the [`Argument`] and [`Param`] implementations here.

use crate::builder_methods;
use crate::framework::editor::LogReader;
use crate::framework::runtime::call::{Argument, Call, Description, Entry, Kind, Param, Wrapper};
use crate::framework::runtime::entry;
use crate::framework::runtime::names::{plugin_id, qualified};
use crate::framework::scene::{Changes, Event, Scene};
use mortise_plugin_api::{DocumentId, RSlice, Sink, Status};
use mortise_value::records::point;
use mortise_value::{ENCODED_NONE, OrNone, Result, decode_integer_pair, failure};
use std::cell::Cell;

/// `#[listener]` declares a function that runs for each [`Event`]. It takes the event as `&Event`, and may also take
/// the [`Scene`] in which the event happened.
///
/// A listener runs inside the transaction that caused the event, so its own edits join that undo step. It also gets
/// events for what undo and redo change, but it can then write only derived components. It gets no events for its own
/// plugin's log messages, or for what systems write to a playing scene's columns.
///
/// With `#[listener(batch)]`, the function runs once for all the new events, and may take them as `&[Event]`.
pub struct Listener(String, bool);

impl Listener {
    #[doc(hidden)]
    pub fn new(function: &str, _doc: &str) -> Self {
        Self(qualified(function), false)
    }

    builder_methods! {
        /// Calls the function once with all the new events, instead of once for each.
        batch() => |this| this.1 = true;
    }
}

/// Where a listener's new events begin: in a scene's changes, or in the log if there is no scene.
#[derive(Clone, Copy)]
struct Unread(Option<Scene>, u64);

impl Unread {
    #[inline(always)]
    fn events(self) -> Vec<Event> {
        let Self(scene, cursor) = self;
        if let Some(scene) = scene {
            return Changes::from_cursor(scene, cursor).read_with(scene, |_| false);
        }
        let entries = LogReader::from_cursor(cursor).read().into_iter();
        entries.filter(|entry| entry.plugin != plugin_id()).map(|entry| Event::Logged(Box::new(entry))).collect()
    }
}

impl Kind for Listener {
    fn describe(&self) -> Result<Description> {
        Ok(Description::new(point::LISTENER, &self.0, &()))
    }

    fn run(&self, call: &mut Call, function: Wrapper) -> Result<()> {
        let (OrNone(id), cursor) = call.arguments(point::LISTENER)?;
        tell(Unread(id.map(Scene), cursor), self.1, call, function)
    }

    fn own_entry(&self) -> Option<Entry> {
        Some(if self.1 { hear::<true> } else { hear::<false> })
    }
}

/// The host calls a listener here. A call about the log has no scene, and goes the general way.
extern "C" fn hear<const IS_BATCH: bool>(index: usize, arguments: RSlice<'_, u8>, out: Sink<'_, u8>) -> Status {
    let Some([id, cursor]) = decode_integer_pair(&arguments) else { return entry::call(index, arguments, out) };
    entry::answer(index, out, |_, function| {
        let unread = Unread(Some(Scene(DocumentId(id.try_into()?))), cursor.try_into()?);
        Call::without_arguments(|call| tell(unread, IS_BATCH, call, function)).map(|()| ENCODED_NONE.to_vec())
    })
}

#[inline(always)]
fn tell(unread: Unread, is_batch: bool, call: &mut Call, function: Wrapper) -> Result<()> {
    if is_batch {
        return Heard { unread, event: None }.during(|| function(call));
    }
    for event in &unread.events() {
        Heard { unread, event: Some(event) }.during(|| function(call))?;
    }
    Ok(())
}

/// All that a listener's function can ask for. A `#[listener(batch)]` has no single event.
struct Heard<'a> {
    unread: Unread,
    event: Option<&'a Event>,
}

thread_local! {
    /// The [`Heard`] of the listener that is running, or null.
    static HEARD: Cell<*const ()> = const { Cell::new(std::ptr::null()) };
}

impl Heard<'_> {
    /// Lets the parameters of a function read this while it runs.
    #[inline(always)]
    fn during(&self, function: impl FnOnce() -> Result<()>) -> Result<()> {
        /// Puts back the earlier address, also after a panic.
        struct Restore(*const ());
        impl Drop for Restore {
            #[inline(always)]
            fn drop(&mut self) {
                HEARD.set(self.0);
            }
        }
        let _restore = Restore(HEARD.replace(std::ptr::from_ref(self).cast()));
        function()
    }

    #[inline(always)]
    fn read<T>(take: impl FnOnce(&Heard<'_>) -> T) -> Result<T> {
        // SAFETY: the address is set only while `during` has that value borrowed, further up this thread's stack.
        let heard = unsafe { HEARD.get().cast::<Heard<'_>>().as_ref() };
        heard.map(take).ok_or_else(|| failure!("only a listener that is running can take this"))
    }
}

impl Argument<Listener> for Scene {
    fn fetch(_: &mut Call, _: usize, _: &str) -> Result<Self> {
        Heard::read(|heard| heard.unread.0.unwrap_or_else(Self::active))
    }
}

impl Param<Listener> for Event {
    type Guard = Box<Self>;
    #[inline]
    fn fetch(_: &mut Call) -> Result<Box<Self>> {
        let event = Heard::read(|heard| heard.event.cloned().map(Box::new))?;
        event.ok_or_else(|| failure!("a #[listener(batch)] takes its events as &[Event]"))
    }
}

impl Param<Listener> for [Event] {
    type Guard = Vec<Event>;
    fn fetch(_: &mut Call) -> Result<Vec<Event>> {
        Heard::read(|heard| heard.unread.events())
    }
}
