//! Reading and writing JSON, with or without comments.

use std::sync::Arc;

use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions};
use serde::Serialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};

use super::lines::{self, Span, Splice};
use super::list::List;
use super::path::Segment;
use super::tree::{Children, Spelling, Syntax};
use super::{Document, Error};
use crate::text::without_lone_surrogates;
use crate::wording::files as words;

/// Checks the whole text, but locates what is in a container only when somebody looks into it:
/// a tree of all of a host's state would be several times its size.
pub fn parse(text: &Arc<String>, lenient: bool) -> Result<Syntax, Error> {
    let origin = lines::origin(text);
    let options = options(lenient);
    let body = without_lone_surrogates(&text[origin..]);
    // The parser that builds nothing also refuses a number such as `1e999`, so the other decides.
    if jsonc_parser::parse_to_serde_value::<IgnoredAny>(&body, &options).is_err() {
        let parsed = jsonc_parser::parse_to_ast(&body, &CollectOptions::default(), &options);
        parsed.map_err(|error| {
            let line = lines::number(&**text, origin + error.range().start);
            match error.kind() {
                ParseErrorKind::NestingDepthExceeded => Error::too_deep().on_line(line),
                kind => Error::syntax(words::bad_json(kind)).on_line(line),
            }
        })?;
    }
    let root = values_in(text, origin..text.len()).pop();
    Ok(root.unwrap_or_else(Syntax::empty_root))
}

pub(super) fn options(lenient: bool) -> ParseOptions {
    ParseOptions {
        allow_comments: lenient,
        allow_trailing_commas: lenient,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    }
}

/// The values that stand directly in `span` of a valid text, each with its key if it has one.
fn values_in(text: &Arc<String>, span: Span) -> Vec<Syntax> {
    let (mut values, mut key) = (Vec::<Syntax>::new(), None);
    let (mut depth, mut opened) = (0_usize, 0);
    for token in tokens(&text.as_bytes()[..span.end], span.start) {
        let value = match (text.as_bytes()[token.start], depth) {
            (b'{' | b'[', _) => {
                opened = if depth == 0 { token.start } else { opened };
                depth += 1;
                continue;
            }
            (b'}' | b']', 1..) => {
                depth -= 1;
                if depth > 0 {
                    continue;
                }
                container(text, opened..token.end)
            }
            // What was taken for a value is the key of the next.
            (b':', 0) => {
                key = values.pop();
                continue;
            }
            (b'"' | b'-' | b'0'..=b'9' | b't' | b'f' | b'n', 0) => {
                Syntax::new(Spelling::Scalar, token, Vec::new())
            }
            _ => continue,
        };
        values.push(match key.take() {
            Some(Syntax { at, span, .. }) => {
                let key = string(&text[span]).unwrap_or_default().into();
                Syntax { key, at, ..value }
            }
            None => value,
        });
    }
    values
}

/// Each string, comment and word of a valid text, and each sign between them. The parser's own
/// scanner would copy every string, and needs a copy of the text that has no lone surrogate.
fn tokens(bytes: &[u8], mut at: usize) -> impl Iterator<Item = Span> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
    std::iter::from_fn(move || {
        at = bytes.len() - bytes.get(at..)?.trim_ascii_start().len();
        let length = match &bytes[at..] {
            [] => return None,
            [b'"', rest @ ..] => {
                let mut inside = 0;
                while let Some(&byte) = rest.get(inside).filter(|byte| **byte != b'"') {
                    inside += if byte == b'\\' { 2 } else { 1 };
                }
                inside + 2
            }
            [b'/', b'*', rest @ ..] => rest.windows(2).position(|it| it == b"*/")? + 4,
            rest @ [b'/', ..] => rest.iter().position(|it| b"\r\n".contains(it))?,
            rest => rest.iter().take_while(|it| is_in_word(it)).count().max(1),
        };
        at += length;
        Some(at - length..at)
    })
}

fn container(text: &Arc<String>, span: Span) -> Syntax {
    let shape = match text[span.clone()].starts_with('{') {
        true => Spelling::Object,
        false => Spelling::Array,
    };
    let (text, inside) = (Arc::clone(text), span.start + 1..span.end - 1);
    Syntax {
        children: Children::on_demand(move || values_in(&text, inside)),
        ..Syntax::new(shape, span, Vec::new())
    }
}

fn string(raw: &str) -> Option<String> {
    let raw = without_lone_surrogates(raw);
    match Scanner::new(&raw, &ScannerOptions::default()).scan() {
        Ok(Some(Token::String(string))) => Some(string.into()),
        _ => None,
    }
}

/// What `serde_json` cannot hold, such as `1e999`, reads as its text.
pub fn scalar(raw: &str) -> Value {
    let other = || serde_json::from_str(raw).unwrap_or_else(|_| raw.into());
    string(raw).map_or_else(other, Value::String)
}

/// Adds `value` to `parent`, laid out like its neighbours.
pub fn insert(document: &Document, parent: &Syntax, step: &Segment, value: &Value) -> Vec<Splice> {
    let text = document.text();
    let item = |indent: Option<&str>| {
        let value = render(document, value, indent);
        match step {
            Segment::Key(key) => format!("{}:{}{value}", Value::from(&**key), space(document)),
            Segment::Element { .. } | Segment::Mention { .. } => value,
        }
    };
    if !parent.is_bracketed() {
        let whole = super::document::nest(std::slice::from_ref(step), value);
        let whole = render(document, &whole, Some(""));
        return vec![lines::append_paragraph(text, &whole)];
    }
    let list = List::new(text, parent);
    if !parent.children.is_empty() {
        return list.append(&item(list.item_indent()), space(document));
    }
    if parent.span != document.root.span && !lines::is_first_on_line(text, parent.at) {
        return vec![list.fill(&item(None))];
    }
    let outer = lines::indent(text, parent.at);
    let inner = format!("{outer}{}", indent_unit(document));
    vec![list.fill(&format!("\n{inner}{}\n{outer}", item(Some(&inner))))]
}

pub fn replace(document: &Document, node: &Syntax, value: &Value) -> Splice {
    let text = document.text();
    let spans_lines = text[node.span.clone()].contains('\n');
    let indent = spans_lines.then(|| lines::indent(text, node.at));
    let new = lines::localise(text, node.at, &render(document, value, indent));
    Splice::replace(node.span.clone(), new)
}

/// On one line, or on many that continue at `indent`.
fn render(document: &Document, value: &Value, indent: Option<&str>) -> String {
    let Some(indent) = indent else {
        return value.to_string();
    };
    let mut bytes = Vec::new();
    let formatter = PrettyFormatter::with_indent(indent_unit(document).as_bytes());
    match value.serialize(&mut Serializer::with_formatter(&mut bytes, formatter)) {
        Ok(()) => String::from_utf8_lossy(&bytes).replace('\n', &format!("\n{indent}")),
        Err(_) => value.to_string(),
    }
}

fn indent_unit(document: &Document) -> &str {
    match document.root.children.first() {
        Some(first) if lines::is_first_on_line(&document.text, first.at) => {
            lines::indent(&document.text, first.at)
        }
        _ => "  ",
    }
}

/// What follows a colon or a comma: nothing in a minified file.
fn space(document: &Document) -> &'static str {
    match document.root.children.first() {
        Some(first) if document.text[..first.span.start].ends_with(':') => "",
        _ => " ",
    }
}
