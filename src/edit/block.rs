//! Our block in a Markdown file that is otherwise the user's.

use pulldown_cmark::{Event, Parser, Tag};

use super::Error;
use super::lines::{self, Span, Splice};
use crate::wording::{common, files as words};

pub const START: &str = "<!-- just-ask-me:ask-with-card:start -->";
pub const END: &str = "<!-- just-ask-me:ask-with-card:end -->";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// The text between the markers, trimmed, with LF line endings.
    pub body: String,
    /// The line of the start marker.
    pub line: usize,
}

pub fn find(text: &str) -> Result<Option<Block>, Error> {
    Ok(locate(text)?.map(|[start, end]| Block {
        body: normalise(&text[start.end..end.start]),
        line: lines::number(text, start.start),
    }))
}

/// Where the exact text between the markers lies.
pub fn inside(text: &str) -> Result<Option<std::ops::Range<usize>>, Error> {
    Ok(locate(text)?.map(|[start, end]| start.end..end.start))
}

/// Updates the block where it stands, or adds it at the end.
pub fn set(text: &str, body: &str) -> Result<String, Error> {
    let body = normalise(body);
    let attempts = match locate(text)? {
        Some([start, end]) if normalise(&text[start.end..end.start]) == body => {
            return Ok(text.to_owned());
        }
        Some([start, end]) => {
            let between = lines::localise(text, start.end, &format!("\n{body}\n"));
            vec![Splice::replace(start.end..end.start, between)]
        }
        // The end of a file may lie inside a code fence that was never closed.
        None => {
            let block = format!("{START}\n{body}\n{END}");
            let at_the_end = lines::append_paragraph(text, &block);
            vec![at_the_end, lines::prepend(text, &block)]
        }
    };
    let mut edits = attempts.into_iter().map(|one| lines::apply(text, &[one]));
    let proven = edits.find(|edited| matches!(find(edited), Ok(Some(new)) if new.body == body));
    proven.ok_or_else(|| {
        let fix = words::remove_block();
        Error::new("unsafe_edit", words::block_unreadable(), fix)
    })
}

/// Removes the block and the empty line above it.
pub fn remove(text: &str) -> Result<String, Error> {
    let block = locate(text)?.map(|[start, end]| lines::paragraph(text, &(start.start..end.end)));
    Ok(lines::apply(text, &lines::remove(text, block)))
}

fn normalise(body: &str) -> String {
    body.trim().replace("\r\n", "\n")
}

/// The lines of the two markers.
fn locate(text: &str) -> Result<Option<[Span; 2]>, Error> {
    let marked = |marker| {
        let lines = lines::spans(text).filter(|line| text[line.clone()].trim() == marker);
        lines.collect::<Vec<_>>()
    };
    let (mut starts, mut ends) = (marked(START), marked(END));
    if starts.is_empty() && ends.is_empty() {
        return Ok(None);
    }
    let code = code_blocks(text);
    for markers in [&mut starts, &mut ends] {
        markers.retain(|line| {
            let next = code.partition_point(|block| block.end < line.end);
            code.get(next).is_none_or(|block| block.start >= line.end)
        });
    }
    match (&starts[..], &ends[..]) {
        ([], []) => Ok(None),
        ([start], [end]) if start.start < end.start => Ok(Some([start.clone(), end.clone()])),
        _ => Err(broken(text, &starts, &ends)),
    }
}

fn code_blocks(text: &str) -> Vec<Span> {
    let origin = lines::origin(text);
    let events = Parser::new(&text[origin..]).into_offset_iter();
    let blocks = events.filter(|(event, _)| matches!(event, Event::Start(Tag::CodeBlock(_))));
    let spans = blocks.map(|(_, span)| origin + span.start..origin + span.end);
    spans.collect()
}

fn broken(text: &str, starts: &[Span], ends: &[Span]) -> Error {
    const LISTED: usize = 5;
    let number = |line: &Span| lines::number(text, line.start);
    let numbers = |markers: &[Span]| {
        let listed = markers
            .iter()
            .take(LISTED)
            .map(|line| number(line).to_string());
        common::list(listed.chain((markers.len() > LISTED).then(|| "...".into())))
    };
    let start = match starts.len() {
        0 => words::no_start_marker(),
        count => words::start_markers(count, numbers(starts)),
    };
    let end = match ends.len() {
        0 => words::no_end_marker(),
        count => words::end_markers(count, numbers(ends)),
    };
    let first = starts.first().into_iter().chain(ends.first()).map(number);
    Error::new(
        "broken_markers",
        words::broken_markers(start, end),
        words::mend_markers(START, END),
    )
    .on_line(first.min().unwrap_or(1))
}
