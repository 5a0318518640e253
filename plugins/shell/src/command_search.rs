//! The commands that a user can run by name, and fuzzy search among them.

use mortise_sdk::extensions::Listed;
use mortise_sdk::records::CommandInfo;
use mortise_sdk::{Editor, Type};
use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};
use std::cmp::Reverse;

/// Every command that has a title and needs no arguments, sorted by [`title`]; those of no menu
/// come last.
pub fn commands(editor: Editor) -> Vec<Listed<CommandInfo>> {
    let runnable = |info: &CommandInfo| {
        !info.title.is_empty() && info.parameters.iter().all(|parameter| matches!(parameter.ty, Type::Option(_)))
    };
    let mut commands: Vec<_> = editor.commands().iter().filter(|command| runnable(&command.info)).cloned().collect();
    commands.sort_by_cached_key(|command| (command.info.menu.is_empty(), title(&command.info)));
    commands
}

/// A command's title after its menu's: `Create: Cube`.
pub fn title(info: &CommandInfo) -> String {
    if info.menu.is_empty() { info.title.clone() } else { format!("{}: {}", info.menu.replace('/', ": "), info.title) }
}

/// The items whose text matches the query, best first. An empty query leaves them as they are.
pub fn search<T>(items: Vec<T>, query: &str, text: impl Fn(&T) -> String) -> Vec<T> {
    if query.trim().is_empty() {
        return items;
    }
    let pattern = Pattern::new(query, CaseMatching::Ignore, Normalization::Smart, AtomKind::Fuzzy);
    let (mut matcher, mut buffer) = (Matcher::new(Config::DEFAULT), Vec::new());
    let rank = |item: T| {
        let text = text(&item);
        let score = pattern.score(Utf32Str::new(&text, &mut buffer), &mut matcher)?;
        Some(((Reverse(score), text.len()), item))
    };
    let mut ranked: Vec<_> = items.into_iter().filter_map(rank).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, item)| item).collect()
}
