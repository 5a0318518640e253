//! Joins the layers into an editor: the core, the window's tables, the compilers, and the resources of this build.

use mortise_core::log::Log;
use mortise_core::reloading::Options;
use mortise_core::resources::Resources;
use mortise_core::{Editor, Setup};
use mortise_files::home::Home;
use mortise_tooling::Compilers;
use mortise_value::Result;
use mortise_window::gpu::Gpu;
use std::rc::Rc;
use std::sync::Arc;

/// Where the build script has put the resources.
#[allow(dead_code, reason = "each build has one of the two")]
enum Source {
    Checkout { root: &'static str, libraries: &'static str },
    Embedded { hash: &'static str, files: &'static [(&'static str, &'static [u8])] },
}

include!(concat!(env!("OUT_DIR"), "/resources.rs"));

/// The licences of all that this program and its built-in plugins hold.
pub(crate) const LICENCES: &str = include_str!(concat!(env!("OUT_DIR"), "/licences.txt"));

/// A release build unpacks them into the user's cache, once.
pub(crate) fn resources(home: &Home) -> Result<Resources> {
    match SOURCE {
        Source::Checkout { root, libraries } => {
            Ok(Resources::in_checkout(root.as_ref(), libraries.as_ref(), BUILT_INS))
        }
        Source::Embedded { hash, files } => Resources::unpack(&home.cache.join("resources"), hash, files, BUILT_INS),
    }
}

/// A whole editor on an empty scene. It opens a graphics adapter once something draws.
pub fn start_editor(home: Home, options: Options, log: Arc<Log>) -> Result<Rc<Editor>> {
    start_editor_on(Gpu::default(), home, options, log)
}

pub(crate) fn start_editor_on(gpu: Gpu, home: Home, options: Options, log: Arc<Log>) -> Result<Rc<Editor>> {
    let resources = resources(&home)?;
    start_with(gpu, home, resources, options, log).inspect(|editor| crate::building::add_command(editor))
}

pub(crate) fn start_with(
    gpu: Gpu,
    home: Home,
    resources: Resources,
    options: Options,
    log: Arc<Log>,
) -> Result<Rc<Editor>> {
    let resources = Arc::new(resources);
    let toolchain = Arc::new(Compilers(resources.clone()));
    mortise_core::start(Setup { home, resources, options, log, toolchain: Some(toolchain), screen: Some(Rc::new(gpu)) })
}
