//! The rules by which every channel reads a model's Markdown. When in doubt, text is shown as written.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag};

/// A noncharacter, which the parser takes for a letter. It is never shown.
pub const PAD: char = '\u{fdd0}';

pub fn parse(source: &str) -> Parser<'_> {
    // No strikethrough: it would eat the tildes of two paths.
    Parser::new_ext(source, Options::ENABLE_TABLES)
}

/// Markdown wants a space beside `**` that touches punctuation, and Chinese has no spaces, as in
/// `**注意：**不要`. This pads the punctuation. One `*` is left alone: it may be a multiplication.
pub fn pad_bold(source: &str) -> String {
    let is_wide = |c: char| c >= '\u{2e80}';
    let is_punctuation =
        |c: char| !c.is_alphanumeric() && !c.is_whitespace() && !"*/\\._".contains(c);
    let needs_pad = |sign: Option<char>, letter: Option<char>| {
        sign.zip(letter).is_some_and(|(sign, letter)| {
            is_punctuation(sign) && letter.is_alphanumeric() && (is_wide(sign) || is_wide(letter))
        })
    };
    let mut padded = String::with_capacity(source.len());
    let mut rest = source;
    while let Some((before, after)) = rest.split_once("**") {
        padded.push_str(before);
        let (previous, next) = (padded.chars().next_back(), after.chars().next());
        padded.extend(needs_pad(previous, next).then_some(PAD));
        padded.push_str("**");
        padded.extend(needs_pad(next, previous).then_some(PAD));
        rest = after;
    }
    padded + rest
}

/// Whether what the parser takes for emphasis is meant so. A person who confirms deleting
/// `__init__.py` or `src/*/old/*` must see exactly that.
pub fn is_emphasis(source: &str, range: Range<usize>) -> bool {
    let (before, marked) = (&source[..range.start], &source[range]);
    let is_other = |c: &char| *c != '*';
    let previous = before.chars().rev().take(4).find(is_other);
    let is_in_word = previous.is_some_and(|c| c.is_ascii_alphanumeric() || "/\\.".contains(c));
    // A longer run of asterisks is a rule or a mask.
    let first = marked.chars().take(4).find(is_other);
    let is_pattern = first.is_none_or(|c| "/.".contains(c));
    marked.starts_with('*') && !is_in_word && !is_pattern
}

/// Whether a fence's label can go unshown. Anything longer than `javascript`, or with other signs
/// in it, may be the start of the code itself.
pub fn is_language(label: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "+#".contains(c);
    label.len() <= 10 && label.chars().all(is_plain)
}

/// Whether it has markup, and nothing that looks like code or a mock-up.
pub(super) fn is_markdown(source: &str) -> bool {
    let is_laid_out = |line: &str| {
        let is_drawn = line.contains(|c| matches!(c, '\u{2500}'..='\u{259f}'))
            || line.contains("+-")
            || line.starts_with("@@");
        let words = line.trim();
        let is_spaced = words.contains("  ") && !words.starts_with('|');
        let is_indented = line.starts_with([' ', '\t']) && !words.starts_with(['-', '*']);
        is_drawn || is_spaced || is_indented || words.ends_with([';', '{', '}'])
    };
    let mut has_markup = false;
    for event in parse(&pad_bold(source)) {
        has_markup |= match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_)) | Tag::Image { .. }) => {
                return true;
            }
            // One `#` may be a comment in code.
            Event::Start(Tag::Heading { level, .. }) => level != HeadingLevel::H1,
            Event::Start(Tag::List(_) | Tag::Table(_) | Tag::Strong | Tag::Link { .. }) => true,
            other => matches!(other, Event::Code(_)),
        };
    }
    let has_sign = |sign: char| source.lines().any(|line| line.starts_with(sign));
    has_markup && !(has_sign('+') && has_sign('-')) && !source.lines().any(is_laid_out)
}
