//! What a `*.dialogue.ron` file holds.

use mortise_sdk::prelude::*;
use std::collections::BTreeSet;

/// Lines of speech, joined by the player's replies.
#[derive(Data, Default, Clone, PartialEq)]
pub struct Dialogue {
    /// A picture to show beside the text.
    #[field(asset = "image")]
    pub portrait: AssetRef,
    /// The id of the first line.
    #[field(hidden)]
    pub start: u32,
    #[field(hidden)]
    pub lines: Vec<Line>,
}

#[derive(Data, Default, Clone, PartialEq)]
pub struct Line {
    pub id: u32,
    /// Where its node is in the graph.
    pub position: Vec2,
    pub speaker: String,
    pub text: String,
    pub replies: Vec<Reply>,
}

#[derive(Data, Default, Clone, PartialEq)]
pub struct Reply {
    #[field(hidden)]
    pub text: String,
    /// The id of the next line. With none, the reply ends the conversation.
    #[field(hidden)]
    pub to: Option<u32>,
    /// When the player may give this reply.
    pub condition: Condition,
}

/// A test of the game's flags. It can contain other conditions.
#[derive(Data, Default, Clone, PartialEq)]
pub enum Condition {
    #[default]
    Always,
    Flag(String),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    pub fn holds(&self, flags: &[String]) -> bool {
        match self {
            Self::Always => true,
            Self::Flag(flag) => flags.contains(flag),
            Self::Not(inner) => !inner.holds(flags),
            Self::All(parts) => parts.iter().all(|part| part.holds(flags)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(flags)),
        }
    }
}

impl Dialogue {
    pub fn line(&self, id: u32) -> Option<&Line> {
        self.lines.iter().find(|line| line.id == id)
    }

    /// Adds an empty line, and returns its id.
    pub fn add_line(&mut self, position: Vec2) -> u32 {
        let id = self.lines.iter().map(|line| line.id).max().unwrap_or(0) + 1;
        if self.lines.is_empty() {
            self.start = id;
        }
        self.lines.push(Line { id, position: position.round(), ..Line::default() });
        id
    }

    /// Removes a line. The replies that led to it now end the conversation.
    pub fn remove_line(&mut self, id: u32) {
        self.lines.retain(|line| line.id != id);
        for reply in self.lines.iter_mut().flat_map(|line| &mut line.replies) {
            reply.to.take_if(|to| *to == id);
        }
        if self.start == id {
            self.start = self.lines.first().map_or(0, |line| line.id);
        }
    }

    /// The ids that the start leads to, including any that no line has.
    pub fn reachable(&self) -> BTreeSet<u32> {
        let (mut reached, mut waiting) = (BTreeSet::new(), vec![self.start]);
        while let Some(id) = waiting.pop() {
            let is_new = reached.insert(id);
            let replies = self.line(id).filter(|_| is_new).into_iter().flat_map(|line| &line.replies);
            waiting.extend(replies.filter_map(|reply| reply.to));
        }
        reached
    }
}
