//! The functions that the host calls: the plugin's entry point, and the callback behind every extension.

use super::call::{Call, Description, Kind, Wrapper};
use super::host::{self, check, host};
use super::names::{OWN_MODULE, PLUGIN_ID, qualified};
use super::{logger, panics};
use mortise_plugin_api::registry::Callback;
use mortise_plugin_api::{API_VERSION, Host, RSlice, Sink, Status};
use mortise_value::interface::{Interfaces, Signature};
use mortise_value::records::{Requirement, point};
use mortise_value::{Result, decode, encode};
use std::sync::OnceLock;

pub use mortise_plugin_api::Plugin;

/// One extension. A macro creates this, and `load` finds it.
pub struct Registration {
    /// The file and line of the declaration. A plugin's extensions are sorted by this, because link order is arbitrary.
    pub place: (&'static str, u32),
    pub declare: fn() -> Box<dyn Kind>,
    pub function: Wrapper,
}

mortise_value::inventory::collect!(Registration);

static PLUGIN: OnceLock<Plugin> = OnceLock::new();
static EXTENSIONS: OnceLock<Vec<(Box<dyn Kind>, Wrapper)>> = OnceLock::new();

pub fn describe(id: &'static str, version: &'static str, module: &'static str) -> &'static Plugin {
    OWN_MODULE.get_or_init(|| module);
    PLUGIN_ID.get_or_init(|| id);
    PLUGIN.get_or_init(|| Plugin { api: API_VERSION, id: id.into(), version: version.into(), load })
}

extern "C" fn load(editor: &Host, error: Sink<'_, u8>) -> Status {
    panics::install_hook();
    panics::guard(error, || {
        host::connect(editor)?;
        logger::install();
        let mut found: Vec<&Registration> = mortise_value::inventory::iter::<Registration>.into_iter().collect();
        found.sort_by_key(|registration| registration.place);
        let extensions =
            EXTENSIONS.get_or_init(|| found.iter().map(|found| ((found.declare)(), found.function)).collect());
        let mut provided = Vec::<Signature>::new();
        for (context, (kind, _)) in extensions.iter().enumerate() {
            let signature = register(kind.describe()?, Callback { context, call: kind.own_entry().unwrap_or(call) })?;
            provided.extend(Some(signature).filter(|signature| !provided.contains(signature)));
        }
        // The host never calls this one, so it needs no function.
        let interfaces = Interfaces::of_this_library(provided);
        register(
            Description::new(point::INTERFACES, &qualified("(interfaces)"), &interfaces),
            Callback { context: usize::MAX, call },
        )?;
        Ok(Vec::new())
    })
}

/// Registers an extension, and returns its signature.
pub(super) fn register(
    Description { point, id, info, signature }: Description,
    callback: Callback,
) -> Result<Signature> {
    let info = encode(&info);
    check(host().registry.register()(point.into(), id.as_str().into(), info[..].into(), callback)).map(|()| signature)
}

/// Calls the extension that has this place in `EXTENSIONS`.
pub(in crate::framework) extern "C" fn call(index: usize, arguments: RSlice<'_, u8>, out: Sink<'_, u8>) -> Status {
    answer(index, out, |kind, function| {
        let mut call = Call::with(decode(&arguments)?);
        kind.run(&mut call, function)?;
        Ok(encode(&call.reply.unwrap_or_default()))
    })
}

/// Lets `run` answer a call to an extension, and sends the host its encoded reply, its error or its panic.
#[inline(always)]
pub(in crate::framework) fn answer(
    index: usize,
    out: Sink<'_, u8>,
    run: impl FnOnce(&dyn Kind, Wrapper) -> Result<Vec<u8>>,
) -> Status {
    let run = || {
        let (kind, function) = &EXTENSIONS.get().expect("the plugin is loaded")[index];
        run(&**kind, *function)
    };
    logger::writing_to(None, || panics::guard(out, run))
}

/// A plugin that this one needs, and the acceptable versions of it.
pub struct Requires(pub &'static str, pub &'static str);

impl Kind for Requires {
    fn describe(&self) -> Result<Description> {
        let requirement = Requirement { plugin: self.0.into(), version: self.1.into() };
        Ok(Description::new(point::REQUIREMENT, &qualified(self.0), &requirement))
    }
}

/// Registers an extension without an attribute. It takes a value of a [`Kind`](crate::kinds::Kind), and the
/// [`Wrapper`](crate::kinds::Wrapper) that the kind calls.
#[macro_export]
macro_rules! register_extension {
    ($declaration:expr, $function:expr) => {
        $crate::__private::submit! {
            $crate::__private::Registration {
                place: (file!(), line!()),
                declare: || ::std::boxed::Box::new($declaration),
                function: $function,
            }
        }
    };
}

/// Makes this library a plugin. Write it once, anywhere in the crate.
///
/// By default, the plugin has the package's name as its id, and the package's version. You can give it another id, and
/// list the plugins that it needs, with their versions in Cargo's notation:
///
/// ```
/// mortise_sdk::export_plugin!(id = "road", requires = ["transform" = "0.1", "render" = "*"]);
/// # fn main() {}
/// ```
#[macro_export]
macro_rules! export_plugin {
    ($(requires = $requires:tt)?) => {
        $crate::export_plugin!(id = env!("CARGO_PKG_NAME") $(, requires = $requires)?);
    };
    (id = $id:expr $(, requires = [$($plugin:literal = $version:literal),* $(,)?])? $(,)?) => {
        #[unsafe(no_mangle)]
        extern "C" fn mortise_plugin_entry() -> &'static $crate::__private::Plugin {
            $crate::__private::describe($id, env!("CARGO_PKG_VERSION"), module_path!())
        }
        $($($crate::register_extension!($crate::__private::Requires($plugin, $version), |_| Ok(()));)*)?
    };
}
