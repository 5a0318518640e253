//! Dialogue trees: a kind of asset with a node-graph editor, a component that uses it, and functions for game scripts.
//!
//! [`tree`] is the data, [`asset`] tells the editor how to show, open, drop and check it, and [`graph`] is the panel.

#![forbid(unsafe_code)]

mod asset;
mod graph;
mod node;
mod tree;

use mortise_sdk::prelude::*;
use tree::Dialogue;

/// Something that the player can talk to. An entity can have several conversations.
#[derive(Component, Default)]
#[component(icon = icons::NOTES, multiple)]
struct Conversation {
    #[field(asset = "dialogue")]
    dialogue: AssetRef,
}

/// A line as a game shows it.
#[derive(Data, Default)]
struct Spoken {
    speaker: String,
    text: String,
    /// The text of each reply that the player may give, and the line that it leads to.
    replies: Vec<Offered>,
}

#[derive(Data, Default)]
struct Offered {
    text: String,
    to: Option<u32>,
}

/// Returns a line of a dialogue, or its first one, with the replies that these flags allow.
#[command("dialogue.line", hidden, for_scripts)]
fn line(editor: &mut Editor, dialogue: AssetRef, id: Option<u32>, flags: Option<Vec<String>>) -> Result<Spoken> {
    let (tree, flags): (Dialogue, _) = (editor.assets().get_now(&dialogue)?, flags.unwrap_or_default());
    let id = id.unwrap_or(tree.start);
    let line = tree.line(id).ok_or_else(|| failure!("{} has no line {id}", dialogue.path))?;
    let allowed = line.replies.iter().filter(|reply| reply.condition.holds(&flags));
    let replies = allowed.map(|reply| Offered { text: reply.text.clone(), to: reply.to }).collect();
    Ok(Spoken { speaker: line.speaker.clone(), text: line.text.clone(), replies })
}

export_plugin!(id = "dialogue");
