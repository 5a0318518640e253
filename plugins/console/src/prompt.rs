//! The Lua prompt and its history.

use mortise_sdk::panels::EVALUATE;
use mortise_sdk::prelude::*;

const MOST_HISTORY: usize = 200;

#[derive(State, Default)]
#[state(persistent)]
pub struct Prompt {
    text: String,
    /// Oldest first.
    history: Vec<String>,
    /// While an earlier line is shown: its index, and what had been typed before.
    #[field(skip)]
    recalled: Option<(usize, String)>,
    #[field(skip)]
    entered: Option<String>,
    #[field(skip)]
    refocus: bool,
}

pub fn is_available() -> bool {
    EVALUATE.is_provided()
}

impl Prompt {
    /// Gives whether a line was entered.
    pub fn draw(&mut self, ui: &mut Ui) -> Result<bool> {
        ui.label(Text::new(icons::CHEVRON_RIGHT).size(16.0).color(Role::Accent));
        let field = TextEdit::new("Lua prompt").hint("Lua, such as scene.count()").monospace();
        let field = ui.text_edit(field, &mut self.text);
        if std::mem::take(&mut self.refocus) {
            field.focus();
        }
        let entered = field.lost_focus() && ui.key_pressed("Enter");
        if field.has_focus() && ui.take_key("ArrowUp") {
            self.recall(-1);
        } else if field.has_focus() && ui.take_key("ArrowDown") {
            self.recall(1);
        } else if entered {
            self.enter(ui.editor())?;
        }
        if self.refocus {
            ui.repaint_after(0.0);
        }
        Ok(entered)
    }

    fn recall(&mut self, step: isize) {
        let (at, typed) = self.recalled.take().unwrap_or_else(|| (self.history.len(), self.text.clone()));
        let at = at.saturating_add_signed(step);
        self.text = self.history.get(at).unwrap_or(&typed).clone();
        self.recalled = (at < self.history.len()).then_some((at, typed));
        self.refocus = true;
    }

    fn enter(&mut self, editor: Editor) -> Result<()> {
        let line = std::mem::take(&mut self.text);
        (self.recalled, self.refocus) = (None, true);
        if line.trim().is_empty() {
            return Ok(());
        }
        self.history.retain(|earlier| *earlier != line);
        self.history.push(line.clone());
        self.history.drain(..self.history.len().saturating_sub(MOST_HISTORY));
        self.entered = Some(line);
        editor.run_later("console.evaluate")
    }
}

/// Runs the entered line outside the panel's transaction, so that it can undo, open and reload.
#[command(hidden, own_steps)]
fn evaluate(editor: &mut Editor) -> Result<()> {
    let Some(line) = editor.state::<Prompt>()?.entered.take() else { return Ok(()) };
    editor.log_at(log::Level::Info, &format!("> {line}"), "", 0);
    match EVALUATE.call((line,)) {
        Ok(values) if values.is_empty() => {}
        Ok(values) => editor.log_at(log::Level::Info, &values, "", 0),
        Err(error) => editor.log_at(log::Level::Error, &error.to_string(), "", 0),
    }
    Ok(())
}
