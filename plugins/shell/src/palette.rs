//! The command palette: runs any command, or opens any panel, by a few letters of its name.

use crate::command_search;
use mortise_sdk::extensions::point;
use mortise_sdk::prelude::*;
use mortise_sdk::ui::{Choice, Chooser};

const MOST_RECENT: usize = 5;

#[derive(Clone)]
enum Action {
    Run(String),
    Show(String),
}

#[derive(State, Default)]
#[state(persistent)]
struct Palette {
    /// The ids of the commands that were run from here, latest last.
    recent: Vec<String>,
    #[field(skip)]
    open: Option<Chooser<Action>>,
}

/// Finds and runs any command by name.
#[command("shell.palette", title = "Command Palette…", menu = "Edit", order = 900, shortcut = "Ctrl+Shift+P", icon = icons::SEARCH)]
fn open(palette: &mut Palette) {
    palette.open = Some(Chooser::default());
}

fn choices(editor: Editor, recent: &[String], query: &str) -> Vec<Choice<Action>> {
    let mut commands = command_search::commands(editor);
    commands.retain(|command| command.id != "shell.palette");
    commands.sort_by_key(|command| std::cmp::Reverse(recent.iter().position(|id| *id == command.id)));
    let commands = commands.into_iter().map(|command| {
        Choice::new(&command.info.icon, command_search::title(&command.info), Action::Run(command.id))
            .hint(command.info.shortcut)
    });
    let panels = point::PANEL.list();
    let panels = panels.iter().map(|panel| {
        Choice::new(&panel.info.icon, format!("Window: {}", panel.info.title), Action::Show(panel.id.clone()))
    });
    command_search::search(commands.chain(panels).collect(), query, |choice| choice.title.clone())
}

#[status]
fn palette(ui: &mut Ui, palette: &mut Palette) -> Result<()> {
    let Palette { recent, open: Some(chooser) } = palette else { return Ok(()) };
    let (editor, mut chosen) = (ui.editor(), None);
    let dialog = ui.modal("Command Palette", 480.0, |ui| {
        chosen = chooser.show(ui, "Search commands", |query| choices(editor, recent, query));
    });
    if chosen.is_some() || dialog.dismissed() || ui.key_pressed("Escape") {
        palette.open = None;
    }
    match chosen {
        Some(Action::Run(id)) => {
            palette.recent.retain(|earlier| *earlier != id);
            palette.recent.push(id.clone());
            palette.recent.drain(..palette.recent.len().saturating_sub(MOST_RECENT));
            editor.run_later(&id)
        }
        Some(Action::Show(id)) => editor.show_panel(&id),
        None => Ok(()),
    }
}
