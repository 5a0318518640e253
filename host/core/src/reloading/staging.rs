//! What a library registers while it loads. It is checked here, before anything in the editor changes.

use crate::registry::{Extension, Handler, Owner};
use mortise_document::Layout;
use mortise_document::fit::Mode;
use mortise_plugin_api::registry::Callback;
use mortise_value::interface::Interfaces;
use mortise_value::records::{CommandInfo, ComponentInfo, KeptInfo, PanelInfo, Requirement, point};
use mortise_value::{Data, Result, Value, bail, failure};
use std::rc::Rc;

pub(super) struct Staging {
    owner: Rc<Owner>,
    pub extensions: Vec<Rc<Extension>>,
    pub interfaces: Interfaces,
    /// Why the host withheld a table.
    pub mismatch: Option<String>,
}

impl Staging {
    pub(super) fn new(owner: Rc<Owner>) -> Self {
        Self { owner, extensions: Vec::new(), interfaces: Interfaces::default(), mismatch: None }
    }

    pub(super) fn add(&mut self, point: &str, id: &str, info: Value, callback: Callback) -> Result<()> {
        let named = |error: mortise_value::Error| error.within(format_args!("the {point} {id:?}"));
        if point == point::INTERFACES {
            self.interfaces = Interfaces::from_value(info).map_err(named)?;
            return Ok(());
        }
        if self.extensions.iter().any(|other| other.point == point && other.id == id) {
            bail!("it has two of the {point} {id:?}");
        }
        check_info(point, id, &info).map_err(named)?;
        self.extensions.push(Extension::new(point, id, info, Handler::Plugin(self.owner.clone(), callback)));
        Ok(())
    }
}

/// Checks the description of an extension at one of the points that the host reads.
fn check_info(point: &str, id: &str, info: &Value) -> Result<()> {
    if point == point::COMPONENT {
        check_component(id, ComponentInfo::from_value(info.clone())?)?;
    } else if point == point::COMMAND {
        CommandInfo::from_value(info.clone())?;
    } else if point == point::PANEL {
        PanelInfo::from_value(info.clone())?;
    } else if point == point::STATE || point == point::SETTINGS {
        KeptInfo::from_value(info.clone())?;
    } else if point == point::REQUIREMENT {
        semver::VersionReq::parse(&Requirement::from_value(info.clone())?.version)?;
    }
    Ok(())
}

fn check_component(id: &str, info: ComponentInfo) -> Result<()> {
    let Value::Struct(defaults) = info.ty.default_value() else { unreachable!("a struct's default is a struct") };
    if info.name != id {
        bail!("its schema has the name {:?}", info.name);
    }
    if id.contains(['#', '/']) {
        bail!("its name cannot have a # or a /");
    }
    if info.multiple && (info.essential || info.derived) {
        bail!("an entity can have an essential or derived component only once");
    }
    let fitted = Layout::new(id, Some(info)).read(defaults, Mode::Write);
    fitted.map(drop).map_err(|misfit| failure!("the default of {} {}", misfit.path, misfit.reason))
}
