//! Lets one plugin run others that are folders of scripts, as the `lua` plugin does.

use super::call::{Call, Description, Kind, Wrapper};
use super::names::qualified;
use super::{entry, logger, panics};
use crate::{builder_methods, lends};
use mortise_plugin_api::registry::Callback;
use mortise_plugin_api::{Mailbox, RSlice, Sink, Status};
use mortise_value::records::{LoaderInfo, point};
use mortise_value::{Result, decode, encode, failure};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

type Function = dyn Fn(&mut Call) -> Result<()>;

/// One extension of one version of a script plugin.
struct Registered {
    plugin: String,
    mailbox: Mailbox,
    kind: Box<dyn Kind>,
    function: Box<Function>,
}

thread_local! {
    /// By the number that the host passes back.
    static REGISTERED: RefCell<BTreeMap<usize, Rc<Registered>>> = RefCell::default();
    static LAST_NUMBER: Cell<usize> = const { Cell::new(0) };
    /// The innermost one that the host is calling.
    static RUNNING: RefCell<Option<Rc<Registered>>> = const { RefCell::new(None) };
}

/// `#[declare_as(Loader, entry = "plugin.lua")]` declares a function that loads the plugins that are written in a
/// scripting language. Each of those is a folder with the entry file, and its id is the folder's name.
///
/// The function takes `&mut` [`ScriptPlugin`], and adds that plugin's extensions. The editor calls it again whenever a
/// file with the entry file's ending is saved, and then treats the plugin like any other.
pub struct Loader(String, LoaderInfo);

impl Loader {
    #[doc(hidden)]
    pub fn new(function: &str, _doc: &str) -> Self {
        Self(qualified(function), LoaderInfo::default())
    }

    builder_methods! {
        /// The name of the entry file. It must begin with `plugin.`.
        entry(name: &str) => |this| this.1.entry = name.into();
        /// Makes a plugin of the file with this name in a project's folder, in place of a folder of scripts. Its id is that
        /// name without the ending, and [`ScriptPlugin::folder`] is the file. It is loaded even if the project is not
        /// trusted, so it must be only data.
        project_file(name: &str) => |this| this.1.project_file = name.into();
    }
}

impl Kind for Loader {
    fn describe(&self) -> Result<Description> {
        Ok(Description::new(point::LOADER, &self.0, &self.1))
    }

    fn run(&self, call: &mut Call, function: Wrapper) -> Result<()> {
        let (folder, id, mailbox) = call.arguments(point::LOADER)?;
        let (name, mailbox) = (id.clone(), Mailbox(mailbox));
        let plugin = ScriptPlugin { id, folder: folder.into(), version: "0.1.0".into(), mailbox };
        // Once this version is in place, the earlier ones will never be called again.
        let free_earlier = move |_: &mut Call| {
            forget(|other| other.plugin == name && other.mailbox.0 < mailbox.0);
            Ok(())
        };
        let id = format!("{}.(earlier versions)", plugin.id);
        plugin.add(&id, Description::new(point::LOAD, "", &()), free_earlier)?;
        call.lend(plugin);
        let outcome = logger::writing_to(Some(mailbox), || function(call));
        outcome.inspect_err(|_| forget(|other| other.mailbox == mailbox))?;
        let version = call.lent::<ScriptPlugin>()?.version.clone();
        call.reply(point::LOADER, &version);
        Ok(())
    }
}

lends!(Loader => &mut ScriptPlugin);

fn forget(is_gone: impl Fn(&Registered) -> bool) {
    // Dropping a function may run the script's own code, so the list is not borrowed meanwhile.
    drop(REGISTERED.with_borrow_mut(|all| {
        let (gone, kept): (BTreeMap<_, _>, _) = std::mem::take(all).into_iter().partition(|(_, it)| is_gone(it));
        *all = kept;
        gone
    }));
}

/// A plugin that a [`Loader`] is loading.
#[derive(Clone)]
pub struct ScriptPlugin {
    /// Its id.
    pub id: String,
    /// The folder with its files.
    pub folder: PathBuf,
    /// Its version, which is `0.1.0` unless you set it.
    pub version: String,
    mailbox: Mailbox,
}

impl ScriptPlugin {
    /// Gives the plugin an extension with this id. The kind calls `function` as it would a declared one. A plain
    /// [`Description`] serves as a kind too, and `function` then takes the arguments from the call itself.
    pub fn add(
        &self,
        id: &str,
        kind: impl Kind + 'static,
        function: impl Fn(&mut Call) -> Result<()> + 'static,
    ) -> Result<()> {
        let context = LAST_NUMBER.replace(LAST_NUMBER.get() + 1);
        entry::register(Description { id: id.into(), ..kind.describe()? }, Callback { context, call })?;
        let (plugin, mailbox) = (self.id.clone(), self.mailbox);
        let registered = Registered { plugin, mailbox, kind: Box::new(kind), function: Box::new(function) };
        REGISTERED.with_borrow_mut(|all| all.insert(context, Rc::new(registered)));
        Ok(())
    }
}

extern "C" fn call(number: usize, arguments: RSlice<'_, u8>, out: Sink<'_, u8>) -> Status {
    let found = REGISTERED.with_borrow(|all| all.get(&number).cloned());
    let (mailbox, outer) = (found.as_ref().map(|found| found.mailbox), RUNNING.replace(found.clone()));
    let run = || {
        let mut call = Call::with(decode(&arguments)?);
        found.ok_or_else(replaced)?.kind.run(&mut call, |call| (running()?.function)(call))?;
        Ok(encode(&call.reply.unwrap_or_default()))
    };
    let status = logger::writing_to(mailbox, || panics::guard(out, run));
    RUNNING.set(outer);
    status
}

fn running() -> Result<Rc<Registered>> {
    RUNNING.with_borrow(Clone::clone).ok_or_else(replaced)
}

fn replaced() -> mortise_value::Error {
    failure!("this version of the plugin has been replaced, or is called on another thread")
}
