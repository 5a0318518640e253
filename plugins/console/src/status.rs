//! Shows the latest warning or error in the status bar, until the user has done something that may have fixed it.
//!
//! Nothing reports that a problem has gone. But one that is still there is logged again when it next happens.

use crate::entries::{LEVELS, headline, level};
use crate::panel::Console;
use mortise_sdk::prelude::*;
use mortise_sdk::records::FileChange;
use mortise_sdk::{FileChanges, Watch, extensions};

/// What the problem itself sets off within this many frames is no attempt to fix it.
const FRAMES_TO_SETTLE: u8 = 2;

/// A loaded plugin, an edit, another scene or a start of Play changes this.
type Circumstances = (u64, Option<(usize, usize)>, Scene);

#[derive(State, Default)]
struct ShownProblem {
    /// Its number among the entries, and the frames for which it has been shown.
    #[field(skip)]
    shown: Option<(usize, u8)>,
    #[field(skip)]
    circumstances: Circumstances,
    #[field(skip)]
    was_playing: bool,
    #[field(skip)]
    file_changes: FileChanges,
    /// On the project, while a problem is shown.
    #[field(skip)]
    watch: Option<Watch>,
    #[field(skip)]
    has_file_changed: bool,
}

impl ShownProblem {
    /// Follows one frame of showing a problem, and returns whether it is out of date.
    fn is_outdated(&mut self, ui: &Ui, number: usize) -> Result<bool> {
        let (editor, scene) = (ui.editor(), ui.scene());
        let (is_playing, tab) = (scene.original().is_some(), scene.original().unwrap_or(scene));
        let steps = editor.history_page(0..0).map(|(history, count)| (history.applied, count))?;
        // A playing scene has no history, and stopping it fixes nothing.
        let steps = if is_playing { self.circumstances.1 } else { Some(steps) };
        let before = std::mem::replace(&mut self.circumstances, (extensions::generation(), steps, tab));
        let is_look_again = |change: &FileChange| change.before.is_empty() && change.after.is_empty();
        let has_changed = [
            (before.0, before.2) != (self.circumstances.0, tab),
            before.1.is_some_and(|before| Some(before) != steps),
            !std::mem::replace(&mut self.was_playing, is_playing) && is_playing,
            self.file_changes.read()?.iter().any(is_look_again),
            std::mem::take(&mut self.has_file_changed),
        ];
        let frames = self.shown.filter(|(shown, _)| *shown == number).map_or(0, |(_, frames)| frames);
        self.shown = Some((number, (frames + 1).min(FRAMES_TO_SETTLE)));
        if frames == 0 {
            self.watch = watch_project(editor);
        }
        if frames < FRAMES_TO_SETTLE {
            ui.repaint_after(0.0);
        }
        Ok(frames == FRAMES_TO_SETTLE && has_changed.contains(&true))
    }
}

fn watch_project(editor: Editor) -> Option<Watch> {
    let folder = editor.project().filter(|_| editor.is_interactive())?;
    let index = folder.join("assets.ron");
    let note = move |editor: &mut Editor, paths: Vec<std::path::PathBuf>| {
        // The editor writes the index by itself.
        editor.state::<ShownProblem>()?.has_file_changed |= paths.iter().any(|path| *path != index);
        Ok(())
    };
    editor.watch(note).ok().filter(|watch| watch.add(&folder).is_ok())
}

#[status]
fn latest_problem(ui: &mut Ui, console: &mut Console, problem: &mut ShownProblem) -> Result<()> {
    console.entries.catch_up();
    if let Some(number) = console.entries.latest_problem
        && problem.is_outdated(ui, number)?
    {
        console.entries.latest_problem = None;
    }
    let Some(entry) = console.entries.latest_problem.and_then(|number| console.entries.get(number)) else {
        *problem = ShownProblem::default();
        return Ok(());
    };
    let (_, icon, color) = LEVELS[level(entry)];
    let mut text: String = headline(entry).chars().take(90).collect();
    if text.len() < entry.text.len() {
        text.push('…');
    }
    let button = Button::new(Text::new(format!("{icon} {text}")).color(color)).label("Show the latest problem").flat();
    if !ui.button(button).clicked() {
        return Ok(());
    }
    console.selected = console.entries.latest_problem.take().map(|number| (number, number));
    console.jump_to_end = true;
    ui.editor().show_panel("console.panel")
}
