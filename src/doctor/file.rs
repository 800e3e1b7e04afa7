//! A config file that can say where each of its entries stands.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::edit::{Document, Format, KeyPath};
use crate::error::Failure;
use crate::setup::draft::Draft;

pub struct ConfigFile {
    pub path: PathBuf,
    pub document: Document,
}

impl ConfigFile {
    /// A missing file is empty.
    pub fn read(path: &Path, format: Format) -> Result<Self, Failure> {
        let document = Document::parse(format, text(path)?).map_err(|error| error.at(path))?;
        let path = path.to_owned();
        Ok(Self { path, document })
    }

    pub fn get(&self, key: &KeyPath) -> Option<Value> {
        self.document.get(key)
    }

    pub fn has(&self, key: &KeyPath) -> bool {
        self.document.line(key).is_some()
    }

    /// As `path:line`, or the path alone when there is no such entry.
    pub fn at(&self, key: &KeyPath) -> String {
        match self.document.line(key) {
            Some(line) => format!("{}:{line}", self.path.display()),
            None => self.path.display().to_string(),
        }
    }
}

/// A file's text as `setup` would read it. A missing file is empty.
pub fn text(path: &Path) -> Result<String, Failure> {
    Draft::default().text(path)
}

/// The strings in a list; `None` for anything but a list.
pub fn strings(list: &Value) -> Option<Vec<&str>> {
    Some(list.as_array()?.iter().filter_map(Value::as_str).collect())
}
