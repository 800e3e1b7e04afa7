//! The address of an entry in a document.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::toml;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct KeyPath(pub(super) Vec<Segment>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Segment {
    Key(String),
    Element {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        field: Option<String>,
        is: String,
    },
    Mention {
        mentions: Vec<String>,
    },
}

impl KeyPath {
    pub fn new(keys: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self(
            keys.into_iter()
                .map(|key| Segment::Key(key.into()))
                .collect(),
        )
    }

    pub fn key(&self, key: impl Into<String>) -> Self {
        self.then(Segment::Key(key.into()))
    }

    /// In the array at this path, the object whose `field` is the string `is`.
    pub fn element(&self, field: impl Into<String>, is: impl Into<String>) -> Self {
        let (field, is) = (Some(field.into()), is.into());
        self.then(Segment::Element { field, is })
    }

    /// In the array at this path, the string `is`.
    pub fn item(&self, is: impl Into<String>) -> Self {
        let is = is.into();
        self.then(Segment::Element { field: None, is })
    }

    /// In the array at this path, the element whose strings, joined by spaces, hold each of `signs`.
    pub fn mentioning(&self, signs: &[String]) -> Self {
        let mentions = signs.to_vec();
        self.then(Segment::Mention { mentions })
    }

    /// The root is its own parent.
    pub fn parent(&self) -> Self {
        Self(self.0[..self.0.len().saturating_sub(1)].to_vec())
    }

    /// Whether this is `parent`, or lies inside it.
    pub fn starts_with(&self, parent: &Self) -> bool {
        self.0.starts_with(&parent.0)
    }

    fn then(&self, step: Segment) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }
}

impl fmt::Display for KeyPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&spell(&self.0))
    }
}

/// As a TOML dotted key, with an element as `[name = "x"]`.
pub(super) fn spell(steps: &[Segment]) -> String {
    let mut spelled = String::new();
    for step in steps {
        spelled += &match step {
            Segment::Key(key) if spelled.is_empty() => toml::key(key),
            Segment::Key(key) => format!(".{}", toml::key(key)),
            Segment::Element { field: None, is } => format!("[{}]", toml::string(is)),
            Segment::Element {
                field: Some(field),
                is,
            } => format!("[{field} = {}]", toml::string(is)),
            Segment::Mention { mentions } => format!("[{}]", mentions.join(" ")),
        };
    }
    spelled
}
