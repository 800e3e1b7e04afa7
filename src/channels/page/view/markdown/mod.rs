//! A model's Markdown as HTML that runs nothing, loads only local pictures and leaves paths as written.

mod flow;
mod lines;
#[cfg(test)]
mod tests;

use std::ops::Range;

use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{
    Alignment, CodeBlockKind, CowStr, Event, HeadingLevel, LinkType, Tag, TagEnd,
};

use crate::question::LineId;
use crate::question::presentation::markdown::{PAD, is_emphasis, is_language, pad_bold, parse};
use crate::text::printable;
use lines::Lines;

/// Where the image with this destination is served, if it is.
pub type Pictures<'a> = &'a dyn Fn(&str) -> Option<String>;

/// Where a text stands among its question's lines.
#[derive(Clone, Copy)]
pub struct Place {
    /// The position of the question in its request.
    pub question: usize,
    pub first: LineId,
}

impl Place {
    /// The id of the heading or file that starts at this line.
    pub fn anchor(self, line: LineId) -> String {
        format!("at-{}-{line}", self.question)
    }
}

/// With a `place`, each run of text says which line it is from.
pub fn render(source: &str, place: Option<Place>, pictures: Pictures) -> Markup {
    render_only(source, place, pictures, |_| true)
}

/// One line with its emphasis and code, and no block or link around it.
pub fn phrase(source: &str) -> Markup {
    render_only(source, None, &|_| None, |event| match event {
        Event::Start(tag) => matches!(tag, Tag::Emphasis | Tag::Strong),
        Event::End(tag) => matches!(tag, TagEnd::Emphasis | TagEnd::Strong),
        other => matches!(other, Event::Text(_) | Event::Code(_)),
    })
}

fn render_only(
    written: &str,
    place: Option<Place>,
    pictures: Pictures,
    wanted: fn(&Event) -> bool,
) -> Markup {
    let source = without_definitions(pad_bold(&printable(written)));
    let mut filter = Filter {
        source: &source,
        pictures,
        out: Lines::new(written, &source, place),
        closers: Vec::new(),
        text_end: 0,
        cell_end: 0,
    };
    for (event, range) in parse(&source).into_offset_iter() {
        filter.allow(event, range);
    }
    let mut rendered = String::new();
    let events = filter.out.finish().into_iter().filter(wanted);
    pulldown_cmark::html::push_html(&mut rendered, events);
    // Once more, because the parser has turned references such as `&#x202e;` into characters.
    PreEscaped(printable(&rendered.replace(PAD, "")))
}

/// Plain text in which only `code spans` are marked up.
pub fn inline(source: &str) -> Markup {
    let source = printable(source);
    let is_paired = source.matches('`').count().is_multiple_of(2);
    let pieces = source.split(|character| is_paired && character == '`');
    html! {
        @for (at, piece) in pieces.enumerate() {
            @if at % 2 == 1 { code { (piece) } } @else { (piece) }
        }
    }
}

/// A line such as `[ERROR]: timeout` defines a link, and would vanish. This escapes it.
fn without_definitions(mut source: String) -> String {
    // The parser lists a repeated label once, so repeats take further rounds.
    for _ in 0..16 {
        let parser = parse(&source);
        let definitions = parser.reference_definitions().iter();
        let mut starts: Vec<_> = definitions.map(|(_, link)| link.span.start).collect();
        if starts.is_empty() {
            break;
        }
        starts.sort_unstable();
        for start in starts.into_iter().rev() {
            source.insert(start, '\\');
        }
    }
    source
}

/// Lets through only the events that it knows to be harmless.
struct Filter<'a> {
    source: &'a str,
    pictures: Pictures<'a>,
    out: Lines<'a>,
    /// What ends each open tag.
    closers: Vec<Vec<Event<'a>>>,
    /// Where the last piece of text ended in the source.
    text_end: usize,
    /// Where the last cell of a table ended.
    cell_end: usize,
}

impl<'a> Filter<'a> {
    fn allow(&mut self, event: Event<'a>, range: Range<usize>) {
        let start = range.start;
        let shown = match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(label))) => {
                self.closers.push(vec![Event::End(TagEnd::CodeBlock)]);
                self.out.push(Event::Html("<pre><code>".into()), start);
                if is_language(&label) {
                    return;
                }
                Event::Text(format!("{label}\n").into())
            }
            Event::Start(tag) => {
                let (opener, closer) = self.open(tag, range);
                self.closers.push(closer);
                opener
            }
            Event::End(end) => return self.close(end, range),
            Event::Text(text) => Event::Text(self.with_backslash(text, range)),
            Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
            Event::HardBreak if self.source[range.clone()].starts_with('\\') => {
                self.out.push(Event::Text("\\".into()), start);
                Event::InlineHtml("<br />".into())
            }
            Event::SoftBreak | Event::HardBreak | Event::Code(_) | Event::Rule => event,
            _ => Event::Text(self.source[range].into()),
        };
        self.out.push(shown, start);
    }

    fn close(&mut self, end: TagEnd, range: Range<usize>) {
        let last = range.end.saturating_sub(1);
        // The parser drops the cells that the heading lacks, as after the pipe in `ls | xargs rm`.
        let rest = self
            .source
            .get(self.cell_end..range.end)
            .unwrap_or_default();
        match end {
            TagEnd::TableCell => self.cell_end = range.end,
            TagEnd::TableRow if rest.contains(|c: char| c != '|' && !c.is_whitespace()) => {
                let cell = rest.trim().trim_end_matches('|').trim_end();
                self.out.push(Event::Html("<td>".into()), last);
                self.out.push(Event::Text(cell.into()), last);
                self.out.push(Event::Html("</td>".into()), last);
            }
            _ => {}
        }
        for closer in self.closers.pop().unwrap_or_default() {
            self.out.push(closer, last);
        }
    }

    /// What starts the tag, and what ends it.
    fn open(&self, tag: Tag<'a>, range: Range<usize>) -> (Event<'a>, Vec<Event<'a>>) {
        let words = |opener: &'a str, closer: String| {
            (Event::Text(opener.into()), vec![Event::Text(closer.into())])
        };
        if let Tag::Image {
            dest_url, title, ..
        } = &tag
            && let Some(address) = (self.pictures)(dest_url)
        {
            let image = html! { img src=(address) alt="" data-line=[self.out.id_at(range.start)]; };
            // Its text follows as the caption.
            let opener = format!(
                r#"<a class="picture" href="{}" target="_blank">{}<span>"#,
                html! { (address) }.into_string(),
                image.into_string()
            );
            let closer = vec![
                Event::Text(quoted(title).into()),
                Event::InlineHtml("</span></a>".into()),
            ];
            return (Event::InlineHtml(opener.into()), closer);
        }
        // A browser would count on from the first number, and show `3.` and `7.` as 3 and 4.
        if tag == Tag::Item
            && let Some(marker) = self.source[range.clone()]
                .trim_start()
                .split(['.', ')'])
                .next()
            && let Ok(number @ 2_u32..) = marker.parse()
        {
            let opener = format!(r#"<li value="{number}">"#);
            return (Event::Html(opener.into()), vec![Event::End(TagEnd::Item)]);
        }
        let tag = match tag {
            Tag::Emphasis | Tag::Strong if !is_emphasis(self.source, range.clone()) => {
                let length = if tag == Tag::Strong { 2 } else { 1 };
                let signs = self.source[range].get(..length).unwrap_or_default();
                return words(signs, signs.into());
            }
            Tag::Link {
                link_type,
                dest_url,
                title,
                ..
            }
            | Tag::Image {
                link_type,
                dest_url,
                title,
                ..
            } if is_web(&dest_url) => {
                let address = html! { (&*dest_url) }.into_string();
                let opener = format!(
                    r#"<a href="{address}" title="{address}" target="_blank" rel="noreferrer">"#
                );
                // The address is part of what the person agrees to, and a phone has no pointer.
                let is_own_text = link_type == LinkType::Autolink
                    || self.source[range].starts_with(&format!("[{dest_url}]("));
                let mut after = quoted(&title);
                if !is_own_text {
                    after = format!(" ({dest_url}{after})");
                }
                let closer = vec![Event::InlineHtml("</a>".into()), Event::Text(after.into())];
                return (Event::InlineHtml(opener.into()), closer);
            }
            Tag::Link {
                link_type: LinkType::Autolink | LinkType::Email,
                ..
            } => return words("<", ">".into()),
            Tag::Link {
                dest_url, title, ..
            } => return words("[", format!("]({dest_url}{})", quoted(&title))),
            Tag::Image {
                dest_url, title, ..
            } => return words("![", format!("]({dest_url}{})", quoted(&title))),
            Tag::HtmlBlock | Tag::CodeBlock(_) => Tag::CodeBlock(CodeBlockKind::Indented),
            // Below the page's own headings.
            Tag::Heading { level, .. } => Tag::Heading {
                level: HeadingLevel::try_from(level as usize + 1).unwrap_or(level),
                id: self.out.anchor_at(range.start).map(Into::into),
                classes: Vec::new(),
                attrs: Vec::new(),
            },
            // Alignment is written as an inline style, which the content policy forbids.
            Tag::Table(columns) => Tag::Table(vec![Alignment::None; columns.len()]),
            Tag::Paragraph | Tag::BlockQuote(_) | Tag::List(_) | Tag::Item => tag,
            Tag::TableHead | Tag::TableRow | Tag::TableCell | Tag::Emphasis | Tag::Strong => tag,
            _ => return words("", String::new()),
        };
        let end = tag.to_end();
        (Event::Start(tag), vec![Event::End(end)])
    }

    /// In `C:\app\.git`, Markdown reads the second backslash as an escape.
    fn with_backslash(&mut self, text: CowStr<'a>, range: Range<usize>) -> CowStr<'a> {
        let skipped = self.source.get(self.text_end..range.start);
        self.text_end = range.end;
        let was_escaped = skipped.is_some_and(|skipped| skipped.ends_with('\\'));
        if was_escaped && !text.starts_with(['`', '|', '[', ']']) {
            format!("\\{text}").into()
        } else {
            text
        }
    }
}

/// A link's title, which a browser would show only under the pointer.
fn quoted(title: &str) -> String {
    match title {
        "" => String::new(),
        _ => format!(" \"{title}\""),
    }
}

fn is_web(address: &str) -> bool {
    let scheme = address.split_once("://").map(|(scheme, _)| scheme);
    scheme.is_some_and(|s| s.eq_ignore_ascii_case("https") || s.eq_ignore_ascii_case("http"))
}
