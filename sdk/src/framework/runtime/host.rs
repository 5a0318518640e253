//! Holds the host's tables, and turns what their functions return into Rust results.

use mortise_plugin_api::{self as api, Host, Mailbox, Sink, Status, Table};
use mortise_value::copying::append;
use mortise_value::{Data, Error, Result, decode, failure};
use std::sync::OnceLock;

macro_rules! tables {
    ($($name:ident: $table:ty,)* ; $($drawing:ident: $drawing_table:ty,)*) => {
        pub struct Tables {
            pub mailbox: Mailbox,
            $(pub $name: $table,)*
            $(pub $drawing: ForDrawing<$drawing_table>,)*
        }

        /// Fetches every table. The host checks each table's layout before it returns that table.
        pub fn connect(host: &Host) -> Result<()> {
            let (mailbox, $($name,)*) = (host.mailbox, $(table::<$table>(host)?,)*);
            let tables = Tables { mailbox, $($name,)* $($drawing: ForDrawing(table(host).ok()),)* };
            TABLES.set(tables).map_err(|_| failure!("the library was loaded twice"))
        }
    };
}

tables! {
    registry: api::registry::RegistryRef,
    scene: api::scene::SceneRef,
    columns: api::columns::ColumnsRef,
    selection: api::selection::SelectionRef,
    history: api::history::HistoryRef,
    assets: api::assets::AssetsRef,
    log: api::log::LogRef,
    ;
    layout: api::layout::LayoutRef,
    widgets: api::widgets::WidgetsRef,
    paint: api::paint::PaintRef,
    input: api::input::InputRef,
    gpu: api::gpu::GpuRef,
}

/// A table that a host with no screen does not have. A plugin still loads there, and works as long as it does not draw.
pub struct ForDrawing<T>(Option<T>);

impl<T> ForDrawing<T> {
    pub fn table(&self) -> Result<&T> {
        self.0.as_ref().ok_or_else(|| failure!("this host has no screen, so a plugin cannot draw in it"))
    }
}

/// For code that has a `Ui` or a handle, which only a host with a screen gives out.
impl<T> std::ops::Deref for ForDrawing<T> {
    type Target = T;
    fn deref(&self) -> &T {
        self.table().unwrap_or_else(|error| panic!("{error}"))
    }
}

static TABLES: OnceLock<Tables> = OnceLock::new();

fn table<T: Table>(host: &Host) -> Result<T> {
    let pointer = (host.table)(T::ID.into(), Some(T::LAYOUT));
    if pointer.is_null() {
        return Err(failure!("the editor has no matching `{}` table", T::ID));
    }
    // SAFETY: `Table` promises that `T` is a transparent pointer, and the host that it points to
    // a table which begins with `T`'s layout and is never freed.
    Ok(unsafe { std::mem::transmute_copy(&pointer) })
}

#[inline]
pub fn host() -> &'static Tables {
    TABLES.get().expect("this works only in a plugin that the editor has loaded")
}

/// Turns a status into a result. If the host refused the call, the error has its reason.
#[inline]
pub fn check(status: Status) -> Result<()> {
    if status == Status::OK { Ok(()) } else { Err(last_error()) }
}

#[cold]
fn last_error() -> Error {
    let mut reason = Vec::new();
    host().registry.last_error()(Sink::new(&mut |piece| reason.extend_from_slice(piece)));
    Error::new(String::from_utf8_lossy(&reason))
}

/// Makes a call, and returns everything that the host writes into the sink.
pub fn collect<T: Clone>(call: impl FnOnce(Sink<'_, T>) -> Status) -> Result<Vec<T>> {
    let mut items = Vec::new();
    check(call(Sink::new(&mut |piece| append(&mut items, piece))))?;
    Ok(items)
}

/// Makes a call, and returns the text that the host writes into the sink.
pub fn text(call: impl FnOnce(Sink<'_, u8>) -> Status) -> Result<String> {
    Ok(String::from_utf8(collect(call)?)?)
}

/// Makes a call, and decodes the value that the host writes into the sink.
pub fn receive<T: Data>(call: impl FnOnce(Sink<'_, u8>) -> Status) -> Result<T> {
    T::from_value(decode(&collect(call)?)?)
}

/// Encodes a value as bytes, to pass to the host.
pub fn send(data: &impl Data) -> Vec<u8> {
    data.to_bytes()
}
