//! [`Response`], which tells what the user did to a widget, and attaches tooltips and popups to it.

use super::layout::nest;
use super::{Rect, Text, Ui};
use crate::framework::runtime::host::host;
use mortise_plugin_api::layout::{self, Interaction, Trigger};

/// Describes a widget that has been drawn in this frame, and what the user did to it.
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
        /// Returns whether the pointer is over the widget, and nothing else is being dragged.
        hovered => HOVERED,
        /// Returns whether the pointer is over the widget, even if something else is being dragged.
        contains_pointer => CONTAINS_POINTER,
        /// Returns whether the widget was clicked with the primary button, or activated with the keyboard.
        clicked => CLICKED,
        /// Returns whether the widget was double-clicked.
        double_clicked => DOUBLE_CLICKED,
        /// Returns whether the widget was clicked with the secondary button.
        secondary_clicked => SECONDARY_CLICKED,
        /// Returns whether a drag with any button began on the widget.
        drag_started => DRAG_STARTED,
        /// Returns whether the widget is being dragged.
        dragged => DRAGGED,
        /// Returns whether a drag of the widget has just ended.
        drag_stopped => DRAG_STOPPED,
        /// Returns whether a button that was pressed on the widget is still down.
        held => HELD,
        /// Returns whether the widget's value changed.
        changed => CHANGED,
        /// Returns whether the widget has keyboard focus.
        has_focus => FOCUSED,
        /// Returns whether the widget has just lost keyboard focus.
        lost_focus => LOST_FOCUS,
        /// Returns whether the user asked to close this modal dialog, with Escape or a click outside it.
        dismissed => DISMISSED,
    }

    /// Returns where the widget is on the screen.
    pub fn rect(&self) -> Rect {
        Rect::of(self.0.rect)
    }

    /// Gives the widget keyboard focus.
    pub fn focus(&self) {
        host().widgets.focus()(self.0.widget, false);
    }

    /// Gives a text field keyboard focus, and selects all its text.
    pub fn focus_and_select(&self) {
        host().widgets.focus()(self.0.widget, true);
    }

    fn attach<R>(&self, trigger: Trigger, contents: impl FnOnce(&mut Ui) -> R) -> Option<R> {
        nest(|body| host().layout.popup()(self.0.widget, trigger, body), |ui, _| contents(ui)).1
    }

    /// Shows a tooltip while the pointer rests on the widget. An empty text shows nothing.
    pub fn tooltip(self, text: &str) -> Self {
        if !text.is_empty() && self.contains_pointer() {
            self.attach(Trigger::TOOLTIP, |ui| ui.label(Text::new(text).wrap()));
        }
        self
    }

    /// Attaches a menu that opens when the widget is clicked. Returns the result of `contents` while the menu is open,
    /// and `None` otherwise.
    pub fn menu<R>(&self, contents: impl FnOnce(&mut Ui) -> R) -> Option<R> {
        self.attach(Trigger::MENU, contents)
    }

    /// Attaches a menu that opens on a secondary click.
    pub fn context_menu<R>(&self, contents: impl FnOnce(&mut Ui) -> R) -> Option<R> {
        self.attach(Trigger::CONTEXT_MENU, contents)
    }

    /// Attaches a popup that opens when the widget is clicked. It stays open until the user clicks outside it, or you
    /// call [`Ui::close`].
    pub fn popup<R>(&self, contents: impl FnOnce(&mut Ui) -> R) -> Option<R> {
        self.attach(Trigger::POPUP, contents)
    }
}
