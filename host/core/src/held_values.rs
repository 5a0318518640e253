//! Some components hold values of other components in hidden fields, as a prefab instance holds its overrides. The
//! plugin of such a *holder* says so by providing [`DISCARD_HELD`] for it.

use crate::registry::Registry;
use mortise_document::{Document, Reference};
use mortise_value::interface::requests::DISCARD_HELD;
use mortise_value::records::point;

/// The types in a document that are holders.
pub(crate) fn holder_types(registry: &Registry, document: &Document) -> Vec<&'static str> {
    let names = document.layouts().map(|layout| layout.name);
    names.filter(|name| registry.provides(point::SERVICE, &DISCARD_HELD.of(name))).collect()
}

/// The references in a document that have an effect. Those in a holder's hidden fields have none by themselves.
pub fn references_in_use(registry: &Registry, document: &Document) -> Vec<Reference> {
    document.shown_references(&holder_types(registry, document))
}
