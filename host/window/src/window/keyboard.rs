//! Shortcuts, and where one gesture ends and the next begins.
//!
//! A gesture is one press of a pointer button, one stay in a text field, or one opening of a colour
//! picker. Its edits are one undo step, and Escape takes them back.

use super::Drawing;
use super::dock::Focus;
use crate::ui::input::{parse_shortcut, pressed_shortcut};
use egui::{Context, Id, Key, Modifiers};

/// The commands whose shortcuts work even in a text field.
const WHILE_TYPING: [&str; 2] = ["file.save", "file.save_as"];

struct Binding {
    keys: (Modifiers, Key),
    command: String,
    panel: String,
}

#[derive(Default)]
pub struct Keyboard {
    gestures: u64,
    /// The text field that had the keyboard as the last frame ended.
    field: Option<Id>,
    /// Those that are limited to a panel come first.
    bindings: Vec<Binding>,
    bindings_generation: u64,
}

impl Keyboard {
    fn next_gesture(&mut self) -> u64 {
        self.gestures += 1;
        self.gestures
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
        let busy = canvas.capturing.take() || down || context.memory(|memory| memory.top_modal_layer().is_some());
        let claimed = canvas.claimed_keys.take();
        if !busy {
            self.run_shortcuts(drawing, context, focus, &claimed);
        }
    }

    pub fn end_frame(&mut self, Drawing { editor, canvas }: &Drawing, context: &Context) {
        if !context.input(|input| input.pointer.any_down()) {
            canvas.pointer_gesture.set(None);
        }
        let field = context.memory(|memory| memory.focused()).filter(|_| context.text_edit_focused());
        if std::mem::replace(&mut self.field, field) != field && field.is_some() {
            canvas.typing_gesture.set(self.next_gesture());
        }
        let going =
            [canvas.pointer_gesture.get(), field.map(|_| canvas.typing_gesture.get()), canvas.picker_gesture.get()];
        if !going.contains(&editor.history.open_gesture()) {
            editor.history.finish_gesture();
        }
    }

    fn run_shortcuts(
        &mut self,
        Drawing { editor, .. }: &Drawing,
        context: &Context,
        focus: &Focus,
        claimed: &[(Modifiers, Key)],
    ) {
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
                    Some(Binding { keys: keys?, command, panel: info.panel })
                })
                .collect();
            self.bindings.sort_by_key(|binding| binding.panel.is_empty());
        }
        let applies = |binding: &&Binding| {
            (self.field.is_none() || WHILE_TYPING.contains(&binding.command.as_str()))
                && (binding.panel.is_empty() || focus.is_on(&binding.panel))
        };
        let mut due = Vec::new();
        context.input_mut(|input| {
            input.events.retain(|event| {
                let keys = pressed_shortcut(event).filter(|keys| !claimed.contains(keys));
                let binding = self.bindings.iter().filter(applies).find(|binding| Some(binding.keys) == keys);
                due.extend(binding.map(|binding| binding.command.clone()));
                binding.is_none()
            });
        });
        due.into_iter().for_each(|command| editor.run_later(command));
    }
}
