//! Where each value stands in the text, in the same terms for TOML and JSON.

use std::sync::{Arc, LazyLock};

use serde_json::Value;

use super::lines::Span;
use super::path::Segment;
use super::{Document, Format, json, toml};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    Scalar,
    /// `[ ... ]`
    Array,
    /// `{ ... }`
    Object,
    /// A TOML table under its `[header]`.
    Section,
    /// TOML tables under `[[headers]]`.
    Sections,
    /// A table with no text of its own: the root of a TOML or an empty JSON file, or one that
    /// is only named in dotted keys and longer headers.
    Implied,
}

#[derive(Clone, Debug)]
pub struct Syntax {
    /// Empty for an array element.
    pub key: Box<str>,
    pub shape: Spelling,
    /// A place on the line of its key.
    pub at: usize,
    /// The value; for a section, its header.
    pub span: Span,
    pub children: Children,
}

#[derive(Clone, Debug)]
pub enum Children {
    Known(Vec<Syntax>),
    OnDemand(Arc<LazyLock<Vec<Syntax>, Finder>>),
}

type Finder = Box<dyn FnOnce() -> Vec<Syntax> + Send>;

impl Children {
    pub fn on_demand(find: impl FnOnce() -> Vec<Syntax> + Send + 'static) -> Self {
        Self::OnDemand(Arc::new(LazyLock::new(Box::new(find))))
    }
}

impl std::ops::Deref for Children {
    type Target = [Syntax];

    fn deref(&self) -> &[Syntax] {
        match self {
            Self::Known(children) => children,
            Self::OnDemand(children) => children,
        }
    }
}

impl Syntax {
    pub fn new(shape: Spelling, span: Span, children: Vec<Self>) -> Self {
        Self {
            key: Box::default(),
            shape,
            at: span.start,
            span,
            children: Children::Known(children),
        }
    }

    pub fn empty_root() -> Self {
        Self::new(Spelling::Implied, 0..0, Vec::new())
    }

    pub fn is_table(&self) -> bool {
        matches!(
            self.shape,
            Spelling::Object | Spelling::Section | Spelling::Implied
        )
    }

    /// Whether `span` holds the whole value.
    pub fn is_literal(&self) -> bool {
        matches!(
            self.shape,
            Spelling::Scalar | Spelling::Array | Spelling::Object
        )
    }

    pub fn is_bracketed(&self) -> bool {
        matches!(self.shape, Spelling::Array | Spelling::Object)
    }

    /// Whether `step` is the right kind to lead into this node.
    pub fn takes(&self, step: &Segment) -> bool {
        match step {
            Segment::Key(_) => self.is_table(),
            Segment::Element { .. } | Segment::Mention { .. } => {
                matches!(self.shape, Spelling::Array | Spelling::Sections)
            }
        }
    }

    /// The values written directly in this container or under this header, dotted keys
    /// included, in the order of the text.
    pub fn statements(&self) -> Vec<&Syntax> {
        let mut found = Vec::new();
        for child in self.children.iter() {
            if child.is_literal() {
                found.push(child);
            } else if child.shape == Spelling::Implied {
                found.extend(child.statements());
            }
        }
        found.sort_by_key(|node| node.span.start);
        found
    }
}

/// A node with the document that gives it meaning.
#[derive(Clone, Copy)]
pub struct InDocument<'a> {
    pub document: &'a Document,
    pub node: &'a Syntax,
}

impl<'a> InDocument<'a> {
    pub fn raw(self) -> &'a str {
        &self.document.text[self.node.span.clone()]
    }

    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> {
        let children = self.node.children.iter();
        children.map(move |node| Self { node, ..self })
    }

    /// Of two equal JSON keys the last counts.
    pub fn child(self, step: &Segment) -> Option<Self> {
        self.matches(step).next_back()
    }

    pub fn matches(self, step: &Segment) -> impl DoubleEndedIterator<Item = Self> {
        let fits = self.node.takes(step);
        self.children().filter(move |child| fits && child.is(step))
    }

    fn is(self, step: &Segment) -> bool {
        match step {
            Segment::Key(key) => *self.node.key == **key,
            Segment::Element { field: None, is } => self.value() == **is,
            Segment::Element {
                field: Some(field),
                is,
            } => self
                .child(&Segment::Key(field.clone()))
                .is_some_and(|found| found.value() == **is),
            Segment::Mention { mentions } => {
                let said = strings_in(&self.value()).join(" ");
                mentions.iter().all(|sign| said.contains(sign))
            }
        }
    }

    pub fn value(self) -> Value {
        self.value_without(None)
    }

    /// Its value as it would be without `absent`, a node somewhere inside it.
    pub fn value_without(self, absent: Option<&Syntax>) -> Value {
        let is_absent = |child: &Self| absent.is_some_and(|it| std::ptr::eq(it, child.node));
        let children = || self.children().filter(|child| !is_absent(child));
        match (self.node.shape, self.document.format) {
            (Spelling::Scalar, Format::Toml) => toml::scalar(self.raw()),
            (Spelling::Scalar, _) => json::scalar(self.raw()),
            (Spelling::Array | Spelling::Sections, _) => children()
                .map(|child| child.value_without(absent))
                .collect(),
            _ => children()
                .map(|child| (child.node.key.to_string(), child.value_without(absent)))
                .collect(),
        }
    }

    /// Whether both hold the same keys, and the same scalars in the same spelling.
    fn equals(self, other: InDocument) -> bool {
        match (self.node.shape, other.node.shape) {
            // The same text needs no looking into.
            _ if self.node.is_literal() && self.raw() == other.raw() => other.node.is_literal(),
            (Spelling::Scalar, _) | (_, Spelling::Scalar) => self.raw() == other.raw(),
            _ => {
                self.node.is_table() == other.node.is_table()
                    && all_equal(self.children().collect(), other.children().collect())
            }
        }
    }
}

fn strings_in(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings_in).collect(),
        Value::Object(table) => table.values().flat_map(strings_in).collect(),
        _ => Vec::new(),
    }
}

fn all_equal<'a>(mut left: Vec<InDocument<'a>>, mut right: Vec<InDocument<'a>>) -> bool {
    for side in [&mut left, &mut right] {
        side.sort_by_key(|view| &*view.node.key);
    }
    left.len() == right.len()
        && std::iter::zip(left, right).all(|(a, b)| a.node.key == b.node.key && a.equals(b))
}

/// Whether two trees differ only at `path`. Parents that hold nothing else may come and go.
pub fn equal_outside(
    left: Option<InDocument>,
    right: Option<InDocument>,
    path: &[Segment],
) -> bool {
    let Some((step, rest)) = path.split_first() else {
        return true;
    };
    let [left_others, right_others] = [left, right].map(|side| {
        let children = side.into_iter().flat_map(InDocument::children);
        children.filter(|child| !child.is(step)).collect()
    });
    let [left, right] = [left, right].map(|side| side?.child(step));
    all_equal(left_others, right_others) && equal_outside(left, right, rest)
}
