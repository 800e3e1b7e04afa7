//! A model's Markdown as HTML that runs nothing, loads only local pictures and leaves paths as written.

use std::ops::Range;

use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{
    Alignment, CodeBlockKind, CowStr, Event, HeadingLevel, LinkType, Tag, TagEnd,
};

use crate::question::presentation::markdown::{PAD, is_emphasis, is_language, pad_bold, parse};
use crate::question::presentation::{DiffKind, DiffLine, Section};
use crate::text::printable;

/// Where the image with this destination is served, if it is.
pub type Pictures<'a> = &'a dyn Fn(&str) -> Option<String>;

/// A picture that has no place in the text is left to the gallery.
pub fn render(sections: &[Section], pictures: Pictures) -> Markup {
    html! {
        @for section in sections {
            @match section {
                Section::Prose(source) => (render_only(source, pictures, |_| true)),
                Section::Code { text, .. } => pre { code { (printable(text)) } },
                Section::Diff(lines) => pre { code { @for line in lines { (diff_line(line)) } } },
                Section::Picture { .. } => {}
            }
        }
    }
}

fn diff_line(line: &DiffLine) -> Markup {
    let text = printable(line.text) + "\n";
    html! {
        @match line.kind {
            DiffKind::Heading => b { (text) },
            DiffKind::Added => ins { (text) },
            DiffKind::Removed => del { (text) },
            DiffKind::Context => (text),
        }
    }
}

/// One line with its emphasis and code, and no block or link around it.
pub fn phrase(source: &str) -> Markup {
    render_only(source, &|_| None, |event| match event {
        Event::Start(tag) => matches!(tag, Tag::Emphasis | Tag::Strong),
        Event::End(tag) => matches!(tag, TagEnd::Emphasis | TagEnd::Strong),
        other => matches!(other, Event::Text(_) | Event::Code(_)),
    })
}

fn render_only(source: &str, pictures: Pictures, wanted: fn(&Event) -> bool) -> Markup {
    let source = without_definitions(pad_bold(&printable(source)));
    let mut filter = Filter {
        source: &source,
        pictures,
        closers: Vec::new(),
        text_end: 0,
        cell_end: 0,
    };
    let events = parse(&source).into_offset_iter();
    let events = events.filter_map(|(event, range)| filter.allow(event, range));
    let mut rendered = String::new();
    pulldown_cmark::html::push_html(&mut rendered, events.filter(wanted));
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
    /// What ends each open tag.
    closers: Vec<Event<'a>>,
    /// Where the last piece of text ended in the source.
    text_end: usize,
    /// Where the last cell of a table ended.
    cell_end: usize,
}

impl<'a> Filter<'a> {
    fn allow(&mut self, event: Event<'a>, range: Range<usize>) -> Option<Event<'a>> {
        Some(match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(label))) => {
                self.closers.push(Event::End(TagEnd::CodeBlock));
                let label = html! { @if !is_language(&label) { (&*label) "\n" } };
                Event::Html(format!("<pre><code>{}", label.into_string()).into())
            }
            Event::Start(tag) => {
                let (opener, closer) = self.open(tag, range);
                self.closers.push(closer);
                opener
            }
            Event::End(end) => self.close(end, range)?,
            Event::Text(text) => Event::Text(self.with_backslash(text, range)),
            Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
            Event::HardBreak if self.source[range.clone()].starts_with('\\') => {
                Event::InlineHtml("\\<br />".into())
            }
            Event::SoftBreak | Event::HardBreak => Event::HardBreak,
            Event::Code(_) | Event::Rule => event,
            _ => Event::Text(self.source[range].into()),
        })
    }

    fn close(&mut self, end: TagEnd, range: Range<usize>) -> Option<Event<'a>> {
        let closer = self.closers.pop()?;
        // The parser drops the cells that the heading lacks, as after the pipe in `ls | xargs rm`.
        let rest = self
            .source
            .get(self.cell_end..range.end)
            .unwrap_or_default();
        match end {
            TagEnd::TableCell => self.cell_end = range.end,
            TagEnd::TableRow if rest.contains(|c: char| c != '|' && !c.is_whitespace()) => {
                let cell = html! { td { (rest.trim().trim_end_matches('|').trim_end()) } };
                return Some(Event::Html(format!("{}</tr>\n", cell.into_string()).into()));
            }
            _ => {}
        }
        Some(closer)
    }

    fn open(&self, tag: Tag<'a>, range: Range<usize>) -> (Event<'a>, Event<'a>) {
        let words = |opener: &'a str, closer: String| {
            (Event::Text(opener.into()), Event::Text(closer.into()))
        };
        if let Tag::Image {
            dest_url, title, ..
        } = &tag
            && let Some(address) = (self.pictures)(dest_url)
        {
            // Its text follows as the caption.
            let opener = format!(
                r#"<a class="picture" href="{0}" target="_blank"><img src="{0}" alt=""><span>"#,
                html! { (address) }.into_string()
            );
            let closer = format!("{}</span></a>", html! { (quoted(title)) }.into_string());
            return (
                Event::InlineHtml(opener.into()),
                Event::InlineHtml(closer.into()),
            );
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
            return (Event::Html(opener.into()), Event::End(TagEnd::Item));
        }
        let tag = match tag {
            Tag::Emphasis | Tag::Strong if !is_emphasis(self.source, range.clone()) => {
                let length = if tag == Tag::Strong { 2 } else { 1 };
                let signs = self.source[range].get(..length).unwrap_or_default();
                return words(signs, signs.into());
            }
            Tag::Link {
                dest_url, title, ..
            }
            | Tag::Image {
                dest_url, title, ..
            } if is_web(&dest_url) => {
                let address = html! { (&*dest_url) }.into_string();
                let opener = format!(
                    r#"<a href="{address}" title="{address}" target="_blank" rel="noreferrer">"#
                );
                let closer = format!("</a>{}", html! { (quoted(&title)) }.into_string());
                return (
                    Event::InlineHtml(opener.into()),
                    Event::InlineHtml(closer.into()),
                );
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
                id: None,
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
        (Event::Start(tag), Event::End(end))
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::question::presentation::sections;

    fn html(source: &str) -> String {
        render(&sections(source), &|it| {
            (it == "a.png").then(|| "/1".into())
        })
        .into_string()
    }

    #[test]
    fn markdown_is_rendered() {
        let shown =
            html("# Plan\n\n**Drop** *the* `users`\ntable\n\n- [a](https://a.example/?b&c)");
        for part in [
            "<h2>Plan</h2>",
            "<strong>Drop</strong> <em>the</em> <code>users</code><br />",
            r#"<li><a href="https://a.example/?b&amp;c""#,
        ] {
            assert!(shown.contains(part), "{shown}");
        }
    }

    #[test]
    fn paths_patterns_and_odd_links_read_as_written() {
        for source in [
            "Delete __init__.py and _old_?",
            "Delete src/*/tests/* and **/build/** in ~/a and ~/b?",
            "Is 2*3*4 right?",
            "单价*（1+税率）*数量",
            "删除**/build/**和**.log",
            "[ERROR]: timeout",
            r"Delete C:\app\.git, D:\tmp\* and \\server\share\_old?",
            "Call handlers[0](event) or [this](javascript:alert(1))?",
        ] {
            assert_eq!(html(source), format!("<p>{source}</p>\n"));
        }
    }

    #[test]
    fn a_list_keeps_its_own_numbers() {
        let list = html("1. a\n7) b\n9) c");
        assert!(list.contains("<li>a</li>"), "{list}");
        assert!(list.contains(r#"<li value="9">c</li>"#), "{list}");
    }

    #[test]
    fn a_continued_command_and_repeated_log_lines_lose_nothing() {
        assert_eq!(html("rm a \\\nb"), "<p>rm a \\<br />b</p>\n");
        assert_eq!(html("[E]: a\n\n[E]: b"), "<p>[E]: a</p>\n<p>[E]: b</p>\n");
    }

    #[test]
    fn a_diff_tells_added_lines_from_removed_ones_with_or_without_a_fence() {
        let diff = "--- a/x\n+++ b/x\n@@ -1,3 +1,2 @@\n same\n--- why\n- <old>\n+ new\n";
        let shown = "<pre><code><b>--- a/x\n</b><b>+++ b/x\n</b><b>@@ -1,3 +1,2 @@\n</b> same\n\
                     <del>--- why\n</del><del>- &lt;old&gt;\n</del><ins>+ new\n</ins></code></pre>";
        for source in [
            format!("```diff\n{diff}```"),
            format!("```\n{diff}```"),
            diff.into(),
        ] {
            assert_eq!(html(&source).trim_end(), shown);
        }
        assert!(html("- Edit:\n  ```Diff\n  -a\n  ```").contains("<del>-a\n</del>"));
        assert_eq!(html("```yaml\n- a\n```"), "<pre><code>- a\n</code></pre>");
    }

    #[test]
    fn what_markdown_would_drop_is_shown() {
        for source in [
            "| Step | Command |\n|---|---|\n| 1 | `ls | xargs rm` |",
            "> | a |\n> |---|\n> | ls | xargs rm",
            "```sh xargs rm\nls\n```",
            "[a](https://a.example 'xargs rm')",
            "[a](b 'xargs rm')",
        ] {
            assert!(html(source).contains("xargs rm"), "{}", html(source));
        }
        let short_rows = html("| a | b |\n|---|---|\n| 1 |\n| 2 | 3 |");
        assert_eq!(short_rows.matches("<td>").count(), 4);
    }

    #[test]
    fn only_an_image_that_is_served_is_loaded() {
        let shown = html("![<b>](a.png) ![b](b.png) ![c](https://c.example/c.png) `![a](a.png)`");
        assert_eq!(shown.matches("<img").count(), 1);
        assert!(shown.contains(r#"<img src="/1" alt=""><span>&lt;b&gt;</span></a> ![b](b.png)"#));
    }

    #[test]
    fn bold_needs_no_spaces_in_chinese() {
        for (source, shown) in [
            ("**注意：**不要删除", "<strong>注意：</strong>不要删除"),
            ("删除**“旧表”**吗", "删除<strong>“旧表”</strong>吗"),
            ("**注意：**do not", "<strong>注意：</strong>do not"),
            ("先删**`a`**再删", "先删<strong><code>a</code></strong>再删"),
            (
                "甲：**乙**，**丙**。",
                "甲：<strong>乙</strong>，<strong>丙</strong>。",
            ),
            ("`注意：**不要`", "<code>注意：**不要</code>"),
        ] {
            assert_eq!(html(source), format!("<p>{shown}</p>\n"));
        }
    }

    #[test]
    fn a_character_reference_is_filtered_as_the_character_is() {
        for (reference, character) in [
            ("&#x202e;", "\u{202e}"),
            ("&#8294;", "\u{2066}"),
            ("&#27;", "\u{1b}"),
        ] {
            for place in [
                "a%b",
                "# %",
                "|%|\n|-|",
                "[a](https://a.example/%)",
                "![%](b%)",
            ] {
                let [written, literal] = [reference, character].map(|c| place.replace('%', c));
                assert_eq!(html(&written), html(&literal));
                assert!(!phrase(&written).into_string().contains(character));
            }
        }
    }

    #[test]
    fn a_phrase_has_no_blocks_or_links() {
        let shown = phrase("## **Use** [`a`](https://a.example)?").into_string();
        assert_eq!(shown, "<strong>Use</strong> <code>a</code>?");
    }

    const PIECES: &[&str] = &[
        "<script>",
        "<img src=x>",
        "<!--",
        "[",
        "![",
        "]",
        "](",
        ")",
        "<",
        ">",
        "\"",
        "'",
        "`",
        "```",
        "```diff\n",
        "\n+",
        "|",
        "*",
        "_",
        "\\",
        "\n",
        "\n\n",
        " ",
        "|a|\n|:-:|\n",
        "# ",
        "- ",
        "javascript:",
        "https://a",
        "&#106;",
        "好",
        "]: ",
    ];

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: RngSeed::Fixed(4),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn only_harmless_tags_come_out(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..16)) {
            let harmless = "p br hr em strong code pre h2 h3 ul ol li blockquote table thead \
                            tbody tr th td b ins del";
            let shown = html(&pieces.concat());
            for tag in shown.split('<').skip(1).map(|rest| rest.split('>').next().unwrap()) {
                let is_link = tag.starts_with("a href=\"https://") && tag.matches('"').count() == 8;
                let name = tag.trim_matches(['/', ' ']);
                let is_known = name == "a" || harmless.split(' ').any(|known| known == name);
                prop_assert!(is_link || is_known, "{shown}");
            }
        }
    }
}
