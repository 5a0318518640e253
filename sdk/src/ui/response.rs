//! What the user did to a widget, and the popups that belong to one.

use super::layout::nest;
use super::{Rect, Text, Ui};
use crate::runtime::host::host;
use mortise_plugin_api::layout::{self, Interaction, Trigger};

/// A widget that has been drawn in this frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Response(pub(super) layout::Response);

macro_rules! interactions {
    ($($(#[$doc:meta])* $name:ident => $flag:ident,)*) => {$(
        $(#[$doc])*
        pub fn $name(&self) -> bool {
            self.0.interaction.has(Interaction::$flag)
        }
    )*};
}

impl Response {
    interactions! {
        /// The pointer is on it, and nothing else is being dragged.
        hovered => HOVERED,
        /// The pointer is on it, whatever is being dragged.
        contains_pointer => CONTAINS_POINTER,
        /// It was clicked with the primary button or the keyboard.
        clicked => CLICKED,
        /// It was clicked twice.
        double_clicked => DOUBLE_CLICKED,
        /// It was clicked with the secondary button.
        secondary_clicked => SECONDARY_CLICKED,
        /// A drag with any button began on it.
        drag_started => DRAG_STARTED,
        /// It is being dragged.
        dragged => DRAGGED,
        /// A drag of it ended.
        drag_stopped => DRAG_STOPPED,
        /// A button that was pressed on it is still down.
        held => HELD,
        /// Its value changed.
        changed => CHANGED,
        /// It has the keyboard.
        has_focus => FOCUSED,
        /// It had the keyboard until now.
        lost_focus => LOST_FOCUS,
        /// The user asked to close this modal, with Escape or a click outside it.
        dismissed => DISMISSED,
    }

    /// Where it is.
    pub fn rect(&self) -> Rect {
        Rect::of(self.0.rect)
    }

    /// Gives it the keyboard.
    pub fn focus(&self) {
        host().widgets.focus()(self.0.widget, false);
    }

    /// Gives a text field the keyboard and selects all its text.
    pub fn focus_and_select(&self) {
        host().widgets.focus()(self.0.widget, true);
    }

    fn attach<R>(&self, trigger: Trigger, contents: impl FnOnce(&mut Ui) -> R) -> Option<R> {
        nest(|body| host().layout.popup()(self.0.widget, trigger, body), |ui, _| contents(ui)).1
    }

    /// Shows a text, unless it is empty, while the pointer rests on it.
    pub fn tooltip(self, text: &str) -> Self {
        if !text.is_empty() && self.contains_pointer() {
            self.attach(Trigger::TOOLTIP, |ui| ui.label(Text::new(text).wrap()));
        }
        self
    }

    /// A menu that a click on it opens. Gives what `contents` returns while it is open.
    pub fn menu<R>(&self, contents: impl FnOnce(&mut Ui) -> R) -> Option<R> {
        self.attach(Trigger::MENU, contents)
    }

    /// A menu that a secondary click on it opens.
    pub fn context_menu<R>(&self, contents: impl FnOnce(&mut Ui) -> R) -> Option<R> {
        self.attach(Trigger::CONTEXT_MENU, contents)
    }

    /// A popup that a click on it opens, and that stays until a click outside or [`Ui::close`].
    pub fn popup<R>(&self, contents: impl FnOnce(&mut Ui) -> R) -> Option<R> {
        self.attach(Trigger::POPUP, contents)
    }
}
