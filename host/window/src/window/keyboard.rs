//! Shortcuts, and where one gesture ends and the next begins.
//!
//! A gesture is one press of a pointer button, one stay in a text field, or one opening of a colour
//! picker. Its edits are one undo step, and Escape takes them back.

use super::Drawing;
use super::dock::Focus;
use crate::ui::input::{Claim, parse_shortcut, pressed_shortcut};
use crate::ui::{Canvas, captured_pointer};
use egui::{Context, Id, Key, Modifiers};

/// The commands whose shortcuts work even in a text field.
const WHILE_TYPING: [&str; 2] = ["file.save", "file.save_as"];

struct Binding {
    keys: (Modifiers, Key),
    command: String,
    panel: String,
    is_in_edit_menu: bool,
}

/// What the pointer and the keyboard are doing in a window, while another is being drawn.
#[derive(Clone, Default)]
pub struct Hands {
    field: Option<Id>,
    hovered: Option<String>,
    pointer_gesture: Option<u64>,
    typing_gesture: u64,
    picker_gesture: Option<u64>,
    typing: bool,
    capturing: bool,
    claimed_keys: Vec<Claim>,
}

impl Hands {
    pub fn is_dragging(&self) -> bool {
        self.pointer_gesture.is_some()
    }

    fn gestures(&self) -> [Option<u64>; 3] {
        [self.pointer_gesture, self.field.map(|_| self.typing_gesture), self.picker_gesture]
    }
}

#[derive(Default)]
pub struct Keyboard {
    gestures: u64,
    /// The text field that had the keyboard as the last frame ended.
    field: Option<Id>,
    bindings: Vec<Binding>,
    bindings_generation: u64,
}

impl Keyboard {
    fn next_gesture(&mut self) -> u64 {
        self.gestures += 1;
        self.gestures
    }

    /// Changes over to another window, or back.
    pub fn swap(&mut self, canvas: &Canvas, focus: &mut Focus, other: &mut Hands) {
        *other = Hands {
            field: std::mem::replace(&mut self.field, other.field),
            hovered: std::mem::replace(&mut focus.hovered, other.hovered.take()),
            pointer_gesture: canvas.pointer_gesture.replace(other.pointer_gesture),
            typing_gesture: canvas.typing_gesture.replace(other.typing_gesture),
            picker_gesture: canvas.picker_gesture.replace(other.picker_gesture),
            typing: canvas.typing.replace(other.typing),
            capturing: canvas.capturing.replace(other.capturing),
            claimed_keys: canvas.claimed_keys.replace(std::mem::take(&mut other.claimed_keys)),
        };
    }

    pub fn begin_frame(&mut self, drawing: &Drawing, context: &Context, focus: &Focus) {
        let Drawing { editor, canvas } = drawing;
        let (down, released, escape) = context
            .input(|input| (input.pointer.any_down(), input.pointer.any_released(), input.key_pressed(Key::Escape)));
        let pointer = (down || released).then(|| canvas.pointer_gesture.get().unwrap_or_else(|| self.next_gesture()));
        canvas.pointer_gesture.set(pointer);
        canvas.typing.set(self.field.is_some());
        canvas.picker_gesture.set(None);

        if escape {
            editor
                .history
                .open_gesture()
                .into_iter()
                .chain(pointer)
                .for_each(|gesture| editor.history.cancel_gesture(gesture));
            context.stop_dragging();
        }
        if canvas.capturing.get() {
            // Tab would give a button the keyboard, and Space would then press it.
            context.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
        let busy = canvas.capturing.take() || down || context.memory(|memory| memory.top_modal_layer().is_some());
        let claimed = canvas.claimed_keys.take();
        if !busy {
            self.run_shortcuts(drawing, context, focus, &claimed);
        }
    }

    pub fn end_frame(&mut self, canvas: &Canvas, context: &Context) {
        captured_pointer::follow(context);
        if !context.input(|input| input.pointer.any_down()) {
            canvas.pointer_gesture.set(None);
        }
        let field = context.memory(|memory| memory.focused()).filter(|_| context.text_edit_focused());
        if std::mem::replace(&mut self.field, field) != field && field.is_some() {
            canvas.typing_gesture.set(self.next_gesture());
        }
    }

    /// Ends the history's open gesture, unless it goes on in this window or in one of the `others`.
    pub fn finish_gesture<'a>(&self, Drawing { editor, canvas }: &Drawing, others: impl Iterator<Item = &'a Hands>) {
        let typing = self.field.map(|_| canvas.typing_gesture.get());
        let own = [canvas.pointer_gesture.get(), typing, canvas.picker_gesture.get()];
        if !others.flat_map(Hands::gestures).chain(own).any(|going| going == editor.history.open_gesture()) {
            editor.history.finish_gesture();
        }
    }

    /// The command that a menu item stands for. An item of the Edit menu acts on the focused panel, if that has a command
    /// with the same shortcut.
    pub fn for_focused_panel<'a>(&'a self, command: &'a str, focus: &Focus) -> &'a str {
        let own = self.bindings.iter().find(|binding| binding.command == command && binding.is_in_edit_menu);
        let in_panel = |own: &Binding| self.bindings.iter().find(|it| it.keys == own.keys && focus.is_on(&it.panel));
        own.and_then(in_panel).map_or(command, |binding| &binding.command)
    }

    fn run_shortcuts(&mut self, Drawing { editor, .. }: &Drawing, context: &Context, focus: &Focus, claimed: &[Claim]) {
        let generation = editor.registry.generation();
        if std::mem::replace(&mut self.bindings_generation, generation) != generation {
            let commands = editor.shortcuts.commands().into_iter();
            self.bindings = commands
                .filter_map(|(command, info)| {
                    let keys = parse_shortcut(&info.shortcut);
                    if keys.is_none() && !info.shortcut.is_empty() {
                        let text =
                            format!("the shortcut of {command} is {:?}, which is not a key combination", info.shortcut);
                        editor.log.warn("editor", text);
                    }
                    Some(Binding { keys: keys?, command, panel: info.panel, is_in_edit_menu: info.menu == "Edit" })
                })
                .collect();
        }
        // Of the commands that have the same keys, the one with the lowest rank runs, and of those the latest.
        let rank = |binding: &Binding| match binding.panel.as_str() {
            _ if self.field.is_some() && !WHILE_TYPING.contains(&binding.command.as_str()) => None,
            "" => Some(if binding.is_in_edit_menu { 1 } else { 3 }),
            panel if focus.is_on(panel) => Some(0),
            panel => (focus.hovered.as_deref() == Some(panel)).then_some(2),
        };
        let mut due = Vec::new();
        context.input_mut(|input| {
            input.events.retain(|event| {
                let keys = pressed_shortcut(event);
                // A key that a panel reads by itself ranks as that panel's command would.
                let claims = claimed.iter().filter(|claim| Some(claim.keys) == keys);
                let taken_at = claims.map(|claim| if claim.is_firm { 0 } else { 2 }).min().unwrap_or(4);
                let bound = self.bindings.iter().rev().filter(|binding| Some(binding.keys) == keys);
                let binding = bound
                    .filter(|binding| rank(binding).is_some_and(|rank| rank < taken_at))
                    .min_by_key(|binding| rank(binding));
                due.extend(binding.map(|binding| binding.command.clone()));
                binding.is_none()
            });
        });
        due.into_iter().for_each(|command| editor.run_later(command));
    }
}
