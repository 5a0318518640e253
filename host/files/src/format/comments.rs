//! Finds the comments in a scene's text, and puts them back into the text that a save writes.
//!
//! Each stays with a *subject*: an entity, a component, or a field of an entity or of the file. A comment from inside a
//! component's value goes with that component.

use super::scene_reader;
use super::syntax::Parser;
use mortise_document::{Comment, Comments};
use mortise_value::{Entity, Quoted, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// The subject that is a whole entity, or the whole file.
const WHOLE: &str = "(";
/// The subject of what follows the last entity.
pub(super) const END: &str = "]";

struct Subject {
    entity: Entity,
    name: String,
    place: Range<usize>,
    /// The index of the subject that it is in.
    outer: usize,
}

/// The subjects of a file, in the order in which they begin.
#[derive(Default)]
struct Outline {
    subjects: Vec<Subject>,
    /// The index of the innermost one that is being read.
    open: usize,
}

impl Outline {
    fn subject(
        &mut self,
        parser: &mut Parser,
        (name, start): (&str, usize),
        read: impl FnOnce(&mut Self, &mut Parser) -> Result<()>,
    ) -> Result<()> {
        let index = self.subjects.len();
        let outer = std::mem::replace(&mut self.open, index);
        self.subjects.push(Subject { entity: Entity::NONE, name: name.into(), place: start..start, outer });
        read(self, parser)?;
        (self.subjects[index].place.end, self.open) = (parser.position(), outer);
        Ok(())
    }

    fn file(&mut self, parser: &mut Parser) -> Result<()> {
        parser.fields(|parser, field, start| {
            self.subject(parser, (field, start), |this, parser| match field {
                "entities" => {
                    parser.sequence(['[', ']'], |parser| this.entity(parser))?;
                    this.subject(parser, (END, parser.position() - 1), |_, _| Ok(()))
                }
                _ => parser.value().map(drop),
            })
        })
    }

    fn entity(&mut self, parser: &mut Parser) -> Result<()> {
        let (first, start, mut id) = (self.subjects.len(), parser.offset(), Entity::NONE);
        self.subject(parser, (WHOLE, start), |this, parser| {
            parser.fields(|parser, field, start| {
                this.subject(parser, (field, start), |this, parser| match field {
                    "id" => scene_reader::id(parser).map(|own| id = own),
                    "components" => parser.sequence(['{', '}'], |parser| this.component(parser)),
                    _ => parser.value().map(drop),
                })
            })
        })?;
        self.subjects[first..].iter_mut().for_each(|subject| subject.entity = id);
        Ok(())
    }

    fn component(&mut self, parser: &mut Parser) -> Result<()> {
        let (start, name) = (parser.offset(), Quoted(&parser.text("a component's name")?).to_string());
        self.subject(parser, (&name, start), |_, parser| parser.expect(':').and_then(|()| parser.value().map(drop)))
    }

    /// The subject of a comment at an offset. One on a line of its own is about what follows it within the same brackets.
    fn subject_at(&self, offset: usize, is_beside: bool) -> &Subject {
        let next = self.subjects.partition_point(|subject| subject.place.start < offset);
        let Some(last) = next.checked_sub(1) else { return &self.subjects[0] };
        let mut outward = std::iter::successors(Some(last), |index| (*index > 0).then(|| self.subjects[*index].outer));
        let around = outward.find(|index| self.subjects[*index].place.contains(&offset)).unwrap_or(0);
        match self.subjects.get(next) {
            _ if is_beside => &self.subjects[last],
            Some(next) if next.place.start < self.subjects[around].place.end => next,
            _ if around == 0 => self.subjects.iter().rfind(|it| it.name == END).unwrap_or(&self.subjects[0]),
            _ => &self.subjects[around],
        }
    }
}

/// The comments of a scene's text.
pub(super) fn find(origin: &str, text: &str) -> Result<Comments> {
    let (mut parser, mut outline, mut comments) = (Parser::new(origin, text), Outline::default(), Comments::new());
    let start = parser.offset();
    outline.subject(&mut parser, (WHOLE, start), Outline::file)?;
    parser.end()?;
    let mut above_until = 0;
    for place in parser.comments() {
        let before = text[..place.start].trim_end_matches([' ', '\t']);
        let is_beside = !before.ends_with(['\n', '\r']) && before.len() > above_until && place.start > start;
        above_until = if is_beside { above_until } else { place.end };
        let Subject { entity, name, .. } = outline.subject_at(place.start, is_beside);
        // In a journal, a zero byte ends a record.
        let text = text[place.clone()].trim_end().replace("\r\n", "\n").replace('\r', "\n").replace('\0', "\u{fffd}");
        comments.entry(*entity).or_default().push(Comment { subject: name.clone(), is_beside, text });
    }
    Ok(comments)
}

/// Adds comments to the text of an entity, or to the file's head or tail. Those whose subject is not there go at the top.
pub(super) fn insert<'a>(text: &str, comments: impl IntoIterator<Item = &'a Comment>) -> String {
    let lines = Vec::from_iter(text.lines());
    let mut by_line = vec![Vec::new(); lines.len()];
    for comment in comments {
        let is_subject = |line: &&str| {
            let rest = line.trim_start().strip_prefix(&comment.subject);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with([':', ',']))
        };
        // A field of a component may have the same name as one of the entity, but is indented further.
        let places = (0..lines.len()).filter(|index| is_subject(&lines[*index]));
        by_line[places.min_by_key(|index| indent(lines[*index]).len()).unwrap_or(0)].push(comment);
    }
    let mut out = String::new();
    for (line, mut comments) in lines.into_iter().zip(by_line) {
        let beside = comments.iter().rposition(|comment| comment.is_beside).map(|index| comments.remove(index));
        out.extend(comments.iter().flat_map(|comment| [indent(line), &comment.text, "\n"]));
        out.push_str(line);
        out.extend(beside.iter().flat_map(|comment| [" ", &comment.text]));
        out.push('\n');
    }
    out
}

fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// Merges the comments at each place as one. Where both sides have changed those, it keeps ours and the lines that are new in
/// theirs.
pub(crate) fn merge(sides: [&Comments; 3]) -> Comments {
    let mut places: BTreeMap<(Entity, &str, bool), [Vec<&Comment>; 3]> = BTreeMap::new();
    for (side, comments) in sides.into_iter().enumerate() {
        for (entity, comment) in comments.iter().flat_map(|(entity, own)| own.iter().map(move |it| (*entity, it))) {
            places.entry((entity, &comment.subject, comment.is_beside)).or_default()[side].push(comment);
        }
    }
    let mut merged = Comments::new();
    for ((entity, ..), [base, ours, mut theirs]) in places {
        if ours != base {
            let known = BTreeSet::from_iter(base.iter().chain(&ours).map(|comment| &comment.text));
            theirs.retain(|comment| !known.contains(&comment.text));
            theirs.splice(..0, ours);
        }
        merged.entry(entity).or_default().extend(theirs.into_iter().cloned());
    }
    merged
}
