//! Makes one component type of those that several plugins register because they use the same library.

use crate::registry::{Extension, Handler};
use mortise_value::records::{ComponentInfo, point};
use mortise_value::{Data, Value};
use std::collections::BTreeSet;
use std::rc::Rc;

pub(super) fn is_shared(extension: &Extension) -> bool {
    extension.point == point::COMPONENT && extension.info.field("shared") == Some(&Value::Bool(true))
}

/// Each shared type gets the schema of the plugin that was loaded last, and the earlier names that any of them knows.
pub(super) fn joined(extensions: Vec<Rc<Extension>>) -> Vec<Rc<Extension>> {
    let shared = Vec::from_iter(extensions.iter().filter(|extension| is_shared(extension)).cloned());
    let join = |extension: Rc<Extension>| {
        let copies = || shared.iter().filter(|copy| copy.id == extension.id && is_shared(&extension));
        let latest = copies().max_by_key(|copy| copy.owner().map(|owner| owner.serial));
        let Some((latest, Handler::Plugin(owner, callback))) = latest.map(|latest| (latest, &latest.handler)) else {
            return extension;
        };
        let was = BTreeSet::from_iter(copies().flat_map(|copy| copy.info::<ComponentInfo>().was));
        let info = ComponentInfo { was: was.into_iter().collect(), ..latest.info() };
        Extension::new(&latest.point, &latest.id, info.to_value(), Handler::Plugin(owner.clone(), *callback))
    };
    extensions.into_iter().map(join).collect()
}
