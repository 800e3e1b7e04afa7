//! Our marked block in a text file that is otherwise the user's.

use pulldown_cmark::{Event, Parser, Tag};

use super::Error;
use super::lines::{self, Span, Splice};
use crate::wording::{common, files as words};

/// The lines around one kind of block.
#[derive(Clone, Copy)]
pub struct Markers {
    pub start: &'static str,
    pub end: &'static str,
}

/// The rule in a host's own instructions.
pub const RULE: Markers = Markers {
    start: "<!-- just-ask-me:ask-with-card:start -->",
    end: "<!-- just-ask-me:ask-with-card:end -->",
};
/// The longer rule in a repository.
pub const PROJECT: Markers = Markers {
    start: "<!-- justaskme:project-rule:start -->",
    end: "<!-- justaskme:project-rule:end -->",
};
/// The line in a shell's profile.
pub const SHELL: Markers = Markers {
    start: "# >>> justaskme >>>",
    end: "# <<< justaskme <<<",
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// The text between the markers, trimmed, with LF line endings.
    pub body: String,
    /// The line of the start marker.
    pub line: usize,
}

impl Markers {
    pub fn find(self, text: &str) -> Result<Option<Block>, Error> {
        Ok(self.locate(text)?.map(|[start, end]| Block {
            body: normalise(&text[start.end..end.start]),
            line: lines::number(text, start.start),
        }))
    }

    /// Where the exact text between the markers lies.
    pub fn inside(self, text: &str) -> Result<Option<Span>, Error> {
        Ok(self.locate(text)?.map(|[start, end]| start.end..end.start))
    }

    /// The block as it is written.
    pub fn around(self, body: &str) -> String {
        format!("{}\n{}\n{}", self.start, normalise(body), self.end)
    }

    /// Updates the block where it stands, or adds it at the end.
    pub fn set(self, text: &str, body: &str) -> Result<String, Error> {
        let body = normalise(body);
        let attempts = match self.locate(text)? {
            Some([start, end]) if normalise(&text[start.end..end.start]) == body => {
                return Ok(text.to_owned());
            }
            Some([start, end]) => {
                let mut between = format!("\n{body}\n");
                if self.is_markdown() {
                    between = lines::localise(text, start.end, &between);
                }
                vec![Splice::replace(start.end..end.start, between)]
            }
            None if !self.is_markdown() => vec![lines::append_with_lf(text, &self.around(&body))],
            // The end of a file may lie inside a code fence that was never closed.
            None => {
                let block = self.around(&body);
                let at_the_end = lines::append_paragraph(text, &block);
                vec![at_the_end, lines::prepend(text, &block)]
            }
        };
        let mut edits = attempts.into_iter().map(|one| lines::apply(text, &[one]));
        let proven = edits.find(|it| matches!(self.find(it), Ok(Some(new)) if new.body == body));
        proven.ok_or_else(|| {
            let fix = words::remove_block();
            Error::new("unsafe_edit", words::block_unreadable(), fix)
        })
    }

    /// Removes the block and the empty line above it.
    pub fn remove(self, text: &str) -> Result<String, Error> {
        let markers = self.locate(text)?;
        if let Some([_, end]) = &markers
            && text[end.end..].starts_with(|next| !matches!(next, '\r' | '\n'))
        {
            let line_break = lines::localise(text, end.start, "\n");
            return self.remove(&lines::apply(
                text,
                &[Splice::replace(end.end..end.end, line_break)],
            ));
        }
        let block = markers.map(|[start, end]| lines::paragraph(text, &(start.start..end.end)));
        Ok(lines::apply(text, &lines::remove(text, block)))
    }

    /// Removes the block, or puts the exact text `earlier` back between its markers.
    pub fn give_back(self, text: &str, earlier: Option<&str>) -> Result<String, Error> {
        match (self.inside(text)?, earlier) {
            (Some(inside), Some(earlier)) => {
                Ok(lines::apply(text, &[Splice::replace(inside, earlier)]))
            }
            _ => self.remove(text),
        }
    }

    /// Any other block is for a shell, which takes a CR for part of a command.
    fn is_markdown(self) -> bool {
        self.start.starts_with("<!--")
    }

    /// The lines of the two markers. In Markdown, one in a code block is only an example.
    fn locate(self, text: &str) -> Result<Option<[Span; 2]>, Error> {
        let marked = |marker| {
            let lines = lines::spans(text).filter(|line| text[line.clone()].trim() == marker);
            lines.collect::<Vec<_>>()
        };
        let (mut starts, mut ends) = (marked(self.start), marked(self.end));
        if starts.is_empty() && ends.is_empty() {
            return Ok(None);
        }
        // A file with no last line break ends with the marker, and `>>` adds to that line.
        if ends.is_empty() {
            let joined = lines::spans(text).filter(|line| text[line.clone()].starts_with(self.end));
            ends.extend(joined.map(|line| line.start..line.start + self.end.len()));
        }
        let code = if self.is_markdown() {
            code_blocks(text)
        } else {
            Vec::new()
        };
        for markers in [&mut starts, &mut ends] {
            markers.retain(|line| {
                let next = code.partition_point(|block| block.end < line.end);
                code.get(next).is_none_or(|block| block.start >= line.end)
            });
        }
        match (&starts[..], &ends[..]) {
            ([], []) => Ok(None),
            ([start], [end]) if start.start < end.start => Ok(Some([start.clone(), end.clone()])),
            _ => Err(broken(self, text, &starts, &ends)),
        }
    }
}

fn normalise(body: &str) -> String {
    body.trim().replace("\r\n", "\n")
}

fn code_blocks(text: &str) -> Vec<Span> {
    let origin = lines::origin(text);
    let events = Parser::new(&text[origin..]).into_offset_iter();
    let blocks = events.filter(|(event, _)| matches!(event, Event::Start(Tag::CodeBlock(_))));
    let spans = blocks.map(|(_, span)| origin + span.start..origin + span.end);
    spans.collect()
}

fn broken(markers: Markers, text: &str, starts: &[Span], ends: &[Span]) -> Error {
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
        words::mend_markers(markers.start, markers.end),
    )
    .on_line(first.min().unwrap_or(1))
}
