//! Lets other plugins mark the fields of the section that is being drawn, whoever draws them.

use mortise_sdk::declare::{FieldMark, MarkedField};
use mortise_sdk::prelude::*;
use std::cell::RefCell;

thread_local!(static SECTION: RefCell<Option<(EntityRef, String)>> = const { RefCell::new(None) });

pub fn in_section<R>(entity: EntityRef, component: &str, draw: impl FnOnce() -> R) -> R {
    SECTION.set(Some((entity, component.into())));
    let outcome = draw();
    SECTION.set(None);
    outcome
}

/// Offers the label of one of the component's own fields.
pub fn offer(field: &str, label: Rect) {
    let Some((entity, component)) = SECTION.with_borrow(Clone::clone) else { return };
    let field = MarkedField { component, field: field.into(), label };
    for mark in FieldMark::POINT.list().iter() {
        FieldMark::POINT.call_or_log(&mark.id, (entity.scene(), entity.id(), field.clone()));
    }
}
