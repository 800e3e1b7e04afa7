//! The two settings files: opening them, and changing one key with every other byte kept.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{CREDENTIALS_FILE_NAME, FILE_NAME, FORMAT_VERSION, Key};
use crate::disk::{self, Lock};
use crate::edit::{self, Document, Format, KeyPath, Undo};
use crate::env::Env;
use crate::error::Failure;

const LOCK_NAME: &str = "config.lock";

pub(super) struct SettingsFile {
    path: PathBuf,
    pub document: Document,
}

impl SettingsFile {
    /// A missing file is an empty one.
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let bytes = disk::read_optional(path).map_err(|e| disk::failure("read", path, &e))?;
        let document = edit::decode(bytes.unwrap_or_default()).and_then(|text| parse(&text));
        Ok(Self {
            document: document.map_err(|error| error.at(path))?,
            path: path.to_owned(),
        })
    }

    /// The file and line of a key that is in it.
    pub fn place(&self, key: &Key) -> String {
        let line = self.document.line(&key.path()).unwrap_or(1);
        format!("{}:{line}", self.path.display())
    }
}

fn version_path() -> KeyPath {
    KeyPath::new(["version"])
}

fn parse(text: &str) -> Result<Document, edit::Error> {
    let document = Document::parse(Format::Toml, text)?;
    match document.get(&version_path()).and_then(|it| it.as_i64()) {
        Some(version) if version > FORMAT_VERSION => Err(edit::Error {
            is_bad_escape: false,
            code: "newer_format",
            line: document.line(&version_path()),
            message: format!("format {version} is from a newer justaskme"),
            fix: "Upgrade justaskme, and restart your agent.".into(),
        }),
        _ => Ok(document),
    }
}

/// The text of a settings file with `key` set to `value`, or unset.
pub fn with_value(text: &str, key: &Key, value: Option<&Value>) -> Result<String, edit::Error> {
    let mut document = parse(text)?;
    match value {
        Some(value) if document.holds(&key.path(), value) => {}
        Some(value) => {
            if document.get(&version_path()).is_none() {
                document.set(&version_path(), &FORMAT_VERSION.into())?;
            }
            document.set(&key.path(), value)?;
        }
        None if key.name.contains('.') => document.remove(&key.path(), &Undo::with_parent())?,
        None => document.remove(&key.path(), &Undo::default())?,
    }
    Ok(document.into_text())
}

/// Sets or unsets each key in its file. A value or a file that is refused stops them all.
/// Returns whether anything changed.
pub fn store(env: &Env, changes: &[(&Key, Option<Value>)]) -> Result<bool, Failure> {
    let folder = env.data_dir()?;
    // Planned before the lock too, so that a refusal or a no-op creates nothing.
    if plan(&folder, changes)?.is_empty() {
        return Ok(false);
    }
    let lock = folder.join(LOCK_NAME);
    let held = Lock::acquire(&lock).map_err(|error| disk::failure("lock", &lock, &error))?;
    let written = plan(&folder, changes).and_then(write);
    held.delete();
    written.map(|()| true)
}

fn write(files: Vec<(PathBuf, String)>) -> Result<(), Failure> {
    for (path, text) in files {
        let written = disk::write_private(&path, text.as_bytes());
        written.map_err(|error| disk::failure("write", &path, &error))?;
    }
    Ok(())
}

/// The new text of each file that changes.
fn plan(
    folder: &Path,
    changes: &[(&Key, Option<Value>)],
) -> Result<Vec<(PathBuf, String)>, Failure> {
    let mut writes = Vec::new();
    for name in [CREDENTIALS_FILE_NAME, FILE_NAME] {
        let mut own = changes.iter().filter(|(key, _)| key.file_name() == name);
        if own.clone().next().is_none() {
            continue;
        }
        let path = folder.join(name);
        let before = SettingsFile::read(&path)?.document.into_text();
        let after = own.try_fold(before.clone(), |text, (key, value)| {
            let value = value.clone().map(|value| checked(key, value)).transpose()?;
            with_value(&text, key, value.as_ref()).map_err(|error| error.at(&path))
        })?;
        if after != before {
            let path = disk::resolve(&path)?;
            if path.exists() {
                disk::check_writable(&path)?;
            }
            writes.push((path, after));
        }
    }
    Ok(writes)
}

fn checked(key: &Key, value: Value) -> Result<Value, Failure> {
    key.check(value).ok_or_else(|| {
        let message = format!("{} must be {}", key.name, key.expected());
        Failure::new("bad_setting", message, "Correct the value, then try again.")
    })
}
