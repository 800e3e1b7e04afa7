//! A config entry, key by key.

use std::path::PathBuf;

use serde_json::Value;

use crate::edit::{Format, KeyPath};
use crate::env::DATA_DIR_VARIABLE;
use crate::setup::claim::Role;

/// The keys that make an entry ours. In any other, a value that the user chose stays.
const IDENTITY: [&str; 4] = ["command", "args", "source", DATA_DIR_VARIABLE];

/// An entry that this command has removed.
pub struct RemovedEntry {
    pub path: PathBuf,
    pub role: Role,
    pub format: Format,
    pub key: KeyPath,
    pub value: Value,
    /// The keys that the user added or changed, and that have found no other place.
    pub lost: Vec<EntryField>,
}

/// A value in an entry that is not itself a table.
pub struct EntryField {
    pub key: KeyPath,
    pub value: Value,
    pub is_identity: bool,
}

pub fn fields(key: &KeyPath, entry: &Value) -> Vec<EntryField> {
    let mut found = Vec::new();
    for (name, value) in entry.as_object().into_iter().flatten() {
        let (key, is_identity) = (key.key(name), IDENTITY.contains(&name.as_str()));
        if value.is_object() {
            found.extend(fields(&key, value).into_iter().map(|field| EntryField {
                is_identity: is_identity || field.is_identity,
                ..field
            }));
        } else {
            let value = value.clone();
            found.push(EntryField {
                key,
                value,
                is_identity,
            });
        }
    }
    found
}
