//! Splices, and adding and removing whole lines.
//!
//! Removal is the exact inverse of insertion, whatever the line endings, so it needs no memory.

use std::ops::Range;

pub type Span = Range<usize>;

const BOM: char = '\u{feff}';
pub const SPACES: [char; 2] = [' ', '\t'];
pub const BLANKS: [char; 4] = [' ', '\t', '\r', '\n'];

#[derive(Clone, Debug)]
pub struct Splice {
    pub span: Span,
    pub text: String,
}

impl Splice {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { span, text }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }

    pub fn cut(span: Span) -> Self {
        Self::replace(span, "")
    }
}

/// `splices` are in order and do not overlap.
pub fn apply(text: &str, splices: &[Splice]) -> String {
    let added: usize = splices.iter().map(|splice| splice.text.len()).sum();
    let mut result = String::with_capacity(text.len() + added);
    let mut done = 0;
    for splice in splices {
        result += &text[done..splice.span.start];
        result += &splice.text;
        done = splice.span.end;
    }
    result + &text[done..]
}

/// Where the text begins, after any BOM.
pub fn origin(text: &str) -> usize {
    text.len() - text.strip_prefix(BOM).unwrap_or(text).len()
}

/// The line that holds byte `at`, counted from 1.
pub fn number(text: impl AsRef<[u8]>, at: usize) -> usize {
    let before = text.as_ref().iter().take(at);
    before.filter(|&&byte| byte == b'\n').count() + 1
}

pub fn start(text: &str, at: usize) -> usize {
    let previous = text[..at].rfind('\n');
    previous.map_or(origin(text), |newline| newline + 1)
}

/// The end of the line, before its line ending.
pub fn end(text: &str, at: usize) -> usize {
    match text[at..].find('\n') {
        Some(length) => at + length - usize::from(text[at..at + length].ends_with('\r')),
        None => text.len(),
    }
}

fn next_start(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |end| at + end + 1)
}

/// Each line, without its ending.
pub fn spans(text: &str) -> impl Iterator<Item = Span> {
    let starts = std::iter::successors(Some(origin(text)), |&at| Some(next_start(text, at)));
    let starts = starts.take_while(|&at| at < text.len());
    starts.map(|at| at..end(text, at))
}

pub fn indent(text: &str, at: usize) -> &str {
    let line = &text[start(text, at)..];
    &line[..line.len() - line.trim_start_matches(SPACES).len()]
}

pub fn is_first_on_line(text: &str, at: usize) -> bool {
    text[..at].trim_end_matches(SPACES).ends_with('\n')
}

/// The ending of this line or, if it has none, of the one before.
pub fn ending(text: &str, at: usize) -> &'static str {
    let own = text[at..].find('\n').map(|length| at + length);
    match own.or_else(|| text.rfind('\n')) {
        // A bare LF would fuse with this CR, and take it along when removed.
        _ if own.is_none() && text.ends_with('\r') => "\r\n",
        Some(newline) if text[..newline].ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

/// Gives `new`, written with LF, the line ending in use at `at`.
pub fn localise(text: &str, at: usize, new: &str) -> String {
    new.replace('\n', ending(text, at))
}

pub fn insert_below(text: &str, at: usize, new: &str) -> Splice {
    Splice::insert(end(text, at), localise(text, at, &format!("\n{new}")))
}

pub fn prepend(text: &str, new: &str) -> Splice {
    let at = origin(text);
    Splice::insert(at, localise(text, at, &format!("{new}\n")))
}

/// Adds lines after the last that is not blank, with an empty line between.
pub fn append_paragraph(text: &str, new: &str) -> Splice {
    match text.trim_end_matches(BLANKS).len() {
        last if last == origin(text) => prepend(text, new),
        last => insert_below(text, last, &format!("\n{new}")),
    }
}

/// As [`append_paragraph`], but the new lines end in LF whatever the others end in.
pub fn append_with_lf(text: &str, new: &str) -> Splice {
    let last = text.trim_end_matches(BLANKS).len();
    if last == origin(text) {
        Splice::insert(last, format!("{new}\n"))
    } else if text[last..].contains('\n') {
        Splice::insert(next_start(text, last), format!("\n{new}\n"))
    } else if text.ends_with('\r') {
        // A bare LF would fuse with this CR, and take it along when removed.
        Splice::insert(text.len(), format!("\r\n\n{new}"))
    } else {
        Splice::insert(text.len(), format!("\n\n{new}"))
    }
}

/// The lines that `span` touches, with their endings.
pub fn whole(text: &str, span: &Span) -> Span {
    start(text, span.start)..next_start(text, span.end)
}

/// The same, and the empty line above if there is one.
pub fn paragraph(text: &str, span: &Span) -> Span {
    let lines = whole(text, span);
    let above = without_ending(&text[..lines.start]);
    if above.ends_with('\n') {
        above.len()..lines.end
    } else {
        lines
    }
}

/// Joins spans, given in order, that touch or overlap.
pub fn merge(spans: impl IntoIterator<Item = Span>) -> Vec<Span> {
    let mut merged: Vec<Span> = Vec::new();
    for span in spans {
        match merged.last_mut() {
            Some(last) if last.end >= span.start => last.end = last.end.max(span.end),
            _ => merged.push(span),
        }
    }
    merged
}

/// Cuts whole lines, given in order. A text with no final newline still has none afterwards.
pub fn remove(text: &str, spans: impl IntoIterator<Item = Span>) -> Vec<Splice> {
    let mut merged = merge(spans);
    if let Some(last) = merged.last_mut()
        && !text[..last.end].ends_with('\n')
    {
        last.start = without_ending(&text[..last.start]).len();
    }
    merged.into_iter().map(Splice::cut).collect()
}

fn without_ending(text: &str) -> &str {
    let bare = text.strip_suffix("\r\n");
    bare.or_else(|| text.strip_suffix('\n')).unwrap_or(text)
}
