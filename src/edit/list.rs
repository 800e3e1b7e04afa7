//! Adding and removing an item between brackets: JSON containers and TOML's inline ones.

use super::lines::{self, SPACES, Span, Splice};
use super::tree::Syntax;

pub struct List<'a> {
    text: &'a str,
    /// Between the brackets.
    inside: Span,
    /// Each from its key to the end of its value.
    items: Vec<Span>,
}

impl<'a> List<'a> {
    pub fn new(text: &'a str, container: &Syntax) -> Self {
        let inside = container.span.start + 1..container.span.end - 1;
        let mut at = inside.start;
        let items = container.statements().into_iter().map(|node| {
            let start = skip_trivia(text, at, is_blank);
            at = comma_after(text, node.span.end).map_or(node.span.end, |comma| comma + 1);
            start..node.span.end
        });
        let items = items.collect();
        Self {
            text,
            inside,
            items,
        }
    }

    /// The blanks before the closing bracket of an empty list, which its first item replaces.
    pub fn padding(&self) -> Option<&'a str> {
        let padding = self.blanks_before(self.inside.end);
        self.items.is_empty().then(|| &self.text[padding])
    }

    /// The indent of the last item, if that has its lines to itself.
    pub fn item_indent(&self) -> Option<&'a str> {
        let last = self.items.last()?;
        let line_end = skip_trivia(self.text, self.end_with_comma(last), is_space);
        let alone = lines::is_first_on_line(self.text, last.start) && self.is_line_end(line_end);
        alone.then(|| lines::indent(self.text, last.start))
    }

    /// Fills an empty list with `padded`, which brings its own blanks.
    pub fn fill(&self, padded: &str) -> Splice {
        let padding = self.blanks_before(self.inside.end);
        // A line comment would swallow whatever follows it.
        let needs_break = padding.start > self.inside.start && !padded.starts_with('\n');
        let padded = format!("{}{padded}", if needs_break { "\n" } else { "" });
        let padded = lines::localise(self.text, padding.start, &padded);
        Splice::replace(padding, padded)
    }

    /// Adds `item` after the others in their style. The list is not empty.
    pub fn append(&self, item: &str, space: &str) -> Vec<Splice> {
        let Some(last) = self.items.last() else {
            return Vec::new();
        };
        let end = self.end_with_comma(last);
        let (before, after) = if end > last.end { ("", ",") } else { (",", "") };
        let item = match self.item_indent() {
            Some(indent) => {
                let line_end = skip_trivia(self.text, end, is_space);
                lines::insert_below(self.text, line_end, &format!("{indent}{item}{after}"))
            }
            None => Splice::insert(end, format!("{space}{item}{after}")),
        };
        vec![Splice::insert(last.end, before), item]
    }

    /// Whether anything but items, commas and blanks stands between the brackets.
    pub fn has_comments(&self) -> bool {
        let starts = self.items.iter().map(|item| item.end);
        let ends = self.items.iter().map(|item| item.start);
        let starts = [self.inside.start].into_iter().chain(starts);
        let mut gaps = std::iter::zip(starts, ends.chain([self.inside.end]));
        gaps.any(|(start, end)| self.text[start..end].contains(['#', '/']))
    }

    /// Removes the item of `node`, or all of them if it is spelled in dotted keys.
    /// `padding` is for a list left empty.
    pub fn remove(&self, node: &Syntax, padding: Option<&str>) -> Vec<Splice> {
        let values = if node.is_literal() {
            vec![node]
        } else {
            node.statements()
        };
        let (doomed, kept): (Vec<_>, Vec<_>) = self.items.iter().partition(|item| {
            let found = values.binary_search_by_key(&item.end, |value| value.span.end);
            found.is_ok()
        });
        let (Some(first), Some(last)) = (doomed.first(), doomed.last()) else {
            return Vec::new();
        };
        let all = first.start..self.end_with_comma(last);
        if kept.is_empty()
            && let Some(emptied) = self.emptied(&all, padding)
        {
            return vec![emptied];
        }
        let spare_comma = kept.last().filter(|_| all.end == last.end);
        let spare_comma = spare_comma.and_then(|item| comma_after(self.text, item.end));
        let items = doomed.iter().map(|item| {
            let leads = kept.first().is_none_or(|kept| item.start < kept.start);
            self.with_blanks(item.start..self.end_with_comma(item), leads)
        });
        let mut spans: Vec<_> = items.chain(spare_comma.map(|at| at..at + 1)).collect();
        spans.sort_by_key(|span| span.start);
        lines::merge(spans).into_iter().map(Splice::cut).collect()
    }

    fn emptied(&self, item: &Span, padding: Option<&str>) -> Option<Splice> {
        let start = self.blanks_before(item.start).start;
        let comment_before = start > self.inside.start;
        let comment_after = self.blanks_before(self.inside.end).start > item.end;
        let padding = padding.or((!comment_before).then_some(""))?;
        let is_commented_out =
            comment_before && !padding.contains('\n') && !self.text[..start].ends_with("*/");
        (!comment_after && !is_commented_out)
            .then(|| Splice::replace(start..self.inside.end, padding))
    }

    fn with_blanks(&self, item: Span, leads: bool) -> Span {
        let before = self.text[..item.start].trim_end_matches(SPACES).len();
        let after = self.text.len() - self.text[item.end..].trim_start_matches(SPACES).len();
        let is_first_on_line = lines::is_first_on_line(self.text, item.start);
        if is_first_on_line && self.is_line_end(after) {
            lines::whole(self.text, &item)
        } else if is_first_on_line || leads {
            item.start..after
        } else {
            before..item.end
        }
    }

    fn end_with_comma(&self, item: &Span) -> usize {
        comma_after(self.text, item.end).map_or(item.end, |comma| comma + 1)
    }

    fn blanks_before(&self, at: usize) -> Span {
        self.text[..at].trim_end_matches(is_blank).len()..at
    }

    fn is_line_end(&self, at: usize) -> bool {
        self.text[at..].starts_with('\n') || self.text[at..].starts_with("\r\n")
    }
}

/// The JSON parser takes any white space, such as the wide one of a Chinese input method.
fn is_blank(character: char) -> bool {
    character.is_whitespace()
}

fn is_space(character: char) -> bool {
    SPACES.contains(&character)
}

fn comma_after(text: &str, at: usize) -> Option<usize> {
    let next = skip_trivia(text, at, is_blank);
    text[next..].starts_with(',').then_some(next)
}

/// Skips `blanks` and comments. Between the items of a valid text, neither format can hold the
/// other's comment signs.
fn skip_trivia(text: &str, mut at: usize, blanks: fn(char) -> bool) -> usize {
    loop {
        let rest = text[at..].trim_start_matches(blanks);
        at = text.len() - rest.len();
        if rest.starts_with('#') || rest.starts_with("//") {
            at = lines::end(text, at);
        } else if let Some(length) = rest.strip_prefix("/*").and_then(|rest| rest.find("*/")) {
            at += length + "/**/".len();
        } else {
            return at;
        }
    }
}
