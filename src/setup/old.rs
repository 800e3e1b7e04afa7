//! An old registration: something of the original's that would hide ours or run beside it.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;

use super::claim::{Location, Spot, starts_us};
use crate::edit::{Document, Format, KeyPath};
use crate::wording::{Text, common, migrate as words};

#[derive(Clone, Debug, Serialize)]
pub struct OldRegistration {
    pub what: Text,
    pub path: PathBuf,
    pub line: Option<usize>,
    #[serde(skip)]
    pub retirement: Retirement,
    /// The `HIM_*` variables that it gave its server.
    #[serde(skip)]
    pub variables: Vec<(String, String)>,
    /// What the user should know once it is gone.
    #[serde(skip)]
    pub note: Option<Text>,
    /// A skill is listed beside ours, and does not keep the server from running.
    #[serde(skip)]
    pub is_skill: bool,
    /// For an entry that users add keys to, what its installer wrote in it.
    #[serde(skip)]
    pub written: Option<Value>,
}

#[derive(Clone, Debug)]
pub enum Retirement {
    /// A file or folder moves into the backup.
    Move,
    /// An entry that the user wrote is commented out, where its format has comments.
    CommentOut(Format, KeyPath),
    Cut(Format, KeyPath),
}

impl OldRegistration {
    pub fn node(what: Text, path: PathBuf) -> Self {
        Self {
            what,
            path,
            line: None,
            retirement: Retirement::Move,
            variables: Vec::new(),
            note: None,
            is_skill: false,
            written: None,
        }
    }

    pub fn entry(
        what: Text,
        path: &Path,
        document: &Document,
        format: Format,
        key: &KeyPath,
    ) -> Self {
        Self {
            line: document.line(key),
            retirement: Retirement::Cut(format, key.clone()),
            ..Self::node(what, path.to_owned())
        }
    }

    /// The server at `key`, if there is one and it is not justaskme.
    pub fn server(path: &Path, document: &Document, format: Format, key: &KeyPath) -> Option<Self> {
        let server = document.get(key).filter(|server| !starts_us(server))?;
        Some(Self {
            retirement: Retirement::CommentOut(format, key.clone()),
            variables: variables_of(&server),
            ..Self::entry(words::entry(key), path, document, format, key)
        })
    }

    pub fn location(&self) -> Location {
        let spot = match &self.retirement {
            Retirement::Move => None,
            Retirement::CommentOut(format, key) | Retirement::Cut(format, key) => {
                Some(Spot::entry(*format, key))
            }
        };
        Location::new(&self.path, spot)
    }

    /// Where it is, and what.
    pub fn describe(&self) -> Text {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        common::labelled(format_args!("{}{line}", self.path.display()), &self.what)
    }
}

pub fn variables_of(server: &Value) -> Vec<(String, String)> {
    let tables = ["env", "environment"].map(|key| server[key].as_object());
    let variables = tables.into_iter().flatten().flatten();
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
    (variables.filter(|(name, _)| name.starts_with("HIM_")))
        .map(|(name, value)| (name.clone(), text(value)))
        .collect()
}
