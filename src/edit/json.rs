//! Reading and writing JSON, with or without comments.

use std::borrow::Cow;

use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};

use super::lines::{self, Splice};
use super::list::List;
use super::path::Segment;
use super::tree::{Spelling, Syntax};
use super::{Document, Error};
use crate::wording::files as words;

pub fn parse(text: &str, lenient: bool) -> Result<Syntax, Error> {
    let options = ParseOptions {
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
    };
    let origin = lines::origin(text);
    let body = without_lone_surrogates(&text[origin..]);
    let parsed = jsonc_parser::parse_to_ast(&body, &CollectOptions::default(), &options);
    let parsed = parsed.map_err(|error| {
        let line = lines::number(text, origin + error.range().start);
        match error.kind() {
            ParseErrorKind::NestingDepthExceeded => Error::too_deep().on_line(line),
            kind => Error::syntax(words::bad_json(kind)).on_line(line),
        }
    })?;
    Ok(match parsed.value {
        Some(value) => node(value, origin),
        None => Syntax::empty_root(),
    })
}

fn node(value: ast::Value, origin: usize) -> Syntax {
    let span = origin + value.start()..origin + value.end();
    let member = |property: ast::ObjectProp| Syntax {
        key: property.name.as_str().into(),
        at: origin + property.range.start,
        ..node(property.value, origin)
    };
    let (shape, children) = match value {
        ast::Value::Object(object) => {
            let members = object.properties.into_iter().map(member);
            (Spelling::Object, members.collect())
        }
        ast::Value::Array(array) => {
            let elements = array.elements.into_iter();
            (Spelling::Array, elements.map(|e| node(e, origin)).collect())
        }
        _ => (Spelling::Scalar, Vec::new()),
    };
    Syntax::new(shape, span, children)
}

/// JavaScript writes half an emoji when it cuts a string, and reads it back; our parsers
/// refuse it. They get a copy of the same length with U+FFFD in its place.
fn without_lone_surrogates(text: &str) -> Cow<'_, str> {
    const ESCAPE: usize = r"\u0000".len();
    let unit = |at: usize| {
        let digits = text.get(at..at + ESCAPE)?.strip_prefix(r"\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let mut splices = Vec::new();
    let mut next = 0;
    for (at, _) in text.match_indices('\\') {
        if at < next {
            continue;
        }
        next = match (unit(at), unit(at + ESCAPE)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => at + 2 * ESCAPE,
            (Some(0xd800..=0xdfff), _) => {
                splices.push(Splice::replace(at..at + ESCAPE, r"\ufffd"));
                at + ESCAPE
            }
            _ => at + 2,
        };
    }
    if splices.is_empty() {
        return text.into();
    }
    lines::apply(text, &splices).into()
}

/// What `serde_json` cannot hold, such as `1e999`, reads as its text.
pub fn scalar(raw: &str) -> Value {
    serde_json::from_str(&without_lone_surrogates(raw)).unwrap_or_else(|_| raw.into())
}

/// Adds `value` to `parent`, laid out like its neighbours.
pub fn insert(document: &Document, parent: &Syntax, step: &Segment, value: &Value) -> Vec<Splice> {
    let text = &document.text;
    let item = |indent: Option<&str>| {
        let value = render(document, value, indent);
        match step {
            Segment::Key(key) => format!("{}:{}{value}", Value::from(&**key), space(document)),
            Segment::Element { .. } => value,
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
    let text = &document.text;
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
