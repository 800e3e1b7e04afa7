//! Giving one entry back the text that it has in an earlier copy of the file.

use std::cmp::Reverse;

use super::lines::{self, Span, Splice};
use super::path::Segment;
use super::tree::{InDocument, Syntax};
use super::{Document, Error, KeyPath, Undo, toml};

/// How many bytes of its old surroundings must and may be found, to place a piece of text.
const MIN_CONTEXT: usize = 8;
const MAX_CONTEXT: usize = 1024;

/// A position, and how many bytes beside it are as they were.
struct Position {
    at: usize,
    context: usize,
}

/// Which of the two sides of a piece decides its place, when they disagree.
#[derive(Clone, Copy)]
enum Side {
    Surer,
    Other,
}

impl Document {
    /// Makes the entry what it is in `earlier`, and keeps every other change made since.
    /// It returns to its old place and spelling wherever those can still be found.
    pub fn revert(&mut self, path: &KeyPath, earlier: &Self) -> Result<(), Error> {
        let path = &path.0[..];
        *self = match (self.find(path), earlier.find(path)) {
            (None, None) => return Ok(()),
            (Some(now), Some(then)) if now.value() == then.value() => return Ok(()),
            (Some(_), None) => self.without(path, &earlier.undo_for(path))?,
            (None, Some(then)) => self.put_back(path, then)?,
            (Some(now), Some(then)) => self.swap(path, now, then)?,
        };
        Ok(())
    }

    fn swap(&self, path: &[Segment], now: InDocument, then: InDocument) -> Result<Self, Error> {
        if now.node.is_literal() && then.node.is_literal() {
            let splice = Splice::replace(now.node.span.clone(), then.raw());
            return self.spliced(&[splice], path, Some(&then.value()));
        }
        self.without(path, &Undo::default())?.put_back(path, then)
    }

    fn put_back(&self, path: &[Segment], then: InDocument) -> Result<Self, Error> {
        self.check_editable(path)?;
        let (old, value) = (&then.document.text, then.value());
        let removal = then.document.removal(path, &self.undo_for(path));
        let own_lines = then.document.has_own_lines(path).then_some(then.node);
        let attempts = [
            own_lines.and_then(|node| uncomment(&self.text, old, node)),
            reverse(&self.text, old, &removal, Side::Surer),
            reverse(&self.text, old, &removal, Side::Other),
            own_lines.and_then(|node| append_sections(&self.text, old, node)),
        ];
        let mut attempts = attempts.into_iter().flatten();
        match attempts.find_map(|splices| self.spliced(&splices, path, Some(&value)).ok()) {
            Some(restored) => Ok(restored),
            None => self.with(path, &value),
        }
    }
}

/// Finds the lines that `retire` made of `node`, whatever their endings have become.
fn uncomment(text: &str, old: &str, node: &Syntax) -> Option<Vec<Splice>> {
    let lines: Vec<Span> = lines::spans(text).collect();
    let mut rest = &lines[..];
    let mut splices = Vec::new();
    for piece in toml::pieces(node) {
        let wanted = toml::lines_of(old, &piece);
        let sign = |line: &Span, wanted: &Span| {
            let wanted = &old[wanted.clone()];
            let sign = toml::comment_sign(wanted);
            let is_match = text[line.clone()].strip_prefix(sign) == Some(wanted);
            is_match.then(|| Splice::cut(line.start..line.start + sign.len()))
        };
        let runs = rest.windows(wanted.len().max(1)).enumerate();
        let found = runs.filter_map(|(index, run)| {
            let signs = std::iter::zip(run, &wanted).map(|(line, wanted)| sign(line, wanted));
            Some((index, signs.collect::<Option<Vec<_>>>()?))
        });
        let (index, signs) =
            found.min_by_key(|(at, _)| rest[*at].start.abs_diff(piece.span.start))?;
        rest = &rest[index + wanted.len()..];
        splices.extend(signs);
    }
    Some(splices)
}

/// Undoes in `text` the `splices` made to `old`, placing each by the text on one side of it.
fn reverse(text: &str, old: &str, splices: &[Splice], side: Side) -> Option<Vec<Splice>> {
    let edited = lines::apply(old, splices);
    let (mut added, mut removed, mut done) = (0, 0, 0);
    let reversed = splices.iter().map(|splice| {
        let start = splice.span.start + added - removed;
        let length = splice.text.len();
        (added, removed) = (added + length, removed + splice.span.len());
        let places = [
            place_after(text, &edited[..start]),
            place_before(text, &edited[start..]),
        ];
        let places = places.into_iter().flatten();
        let start = match side {
            Side::Surer => places.min_by_key(|place| Reverse(place.context)),
            Side::Other => places.max_by_key(|place| Reverse(place.context)),
        }?
        .at;
        if start < done || !text[start..].starts_with(&splice.text) {
            return None;
        }
        done = start + length;
        Some(Splice::replace(start..done, &old[splice.span.clone()]))
    });
    reversed.collect()
}

fn place_after(text: &str, before: &str) -> Option<Position> {
    if text.starts_with(before) {
        let (at, context) = (before.len(), usize::MAX);
        return Some(Position { at, context });
    }
    let tail = |length| &before[before.floor_char_boundary(before.len().saturating_sub(length))..];
    let found = longest_in(text, tail)?;
    let ends = text.match_indices(found).map(|(at, _)| at + found.len());
    let at = ends.min_by_key(|end| end.abs_diff(before.len()))?;
    let context = found.len();
    Some(Position { at, context })
}

fn place_before(text: &str, after: &str) -> Option<Position> {
    if let Some(rest) = text.strip_suffix(after) {
        let (at, context) = (rest.len(), after.len());
        return Some(Position { at, context });
    }
    let found = longest_in(text, |length| &after[..after.ceil_char_boundary(length)])?;
    let starts = text.match_indices(found).map(|(at, _)| at);
    let at = starts.min_by_key(|start| (text.len() - start).abs_diff(after.len()))?;
    let context = found.len();
    Some(Position { at, context })
}

fn longest_in<'a>(text: &str, context: impl Fn(usize) -> &'a str) -> Option<&'a str> {
    let lengths: Vec<_> = (MIN_CONTEXT..=MAX_CONTEXT).collect();
    let found = lengths.partition_point(|&length| text.contains(context(length)));
    Some(context(*lengths[..found].last()?))
}

/// Tables under headers mean the same anywhere, so they can keep their comments at the end.
fn append_sections(text: &str, old: &str, node: &Syntax) -> Option<Vec<Splice>> {
    let sections = toml::pieces(node).into_iter().map(|piece| {
        let lines = toml::lines_of(old, &piece).into_iter();
        let lines: Vec<_> = lines.map(|line| &old[line]).collect();
        piece.has_header.then(|| lines.join("\n"))
    });
    let sections = sections.collect::<Option<Vec<_>>>()?;
    Some(vec![lines::append_paragraph(text, &sections.join("\n\n"))])
}
