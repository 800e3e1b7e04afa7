//! Stored JSON that carries a format version. Old servers outlive an upgrade, so a reader
//! may meet a record from the future: it must neither guess at it nor delete it.

use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Action, Item, Whose};
use crate::error::Failure;
use crate::wording::files as words;

pub trait Record: Serialize + DeserializeOwned {
    const VERSION: u32;

    /// Turns a record of an older `version` into the next version. Raising `VERSION` needs it.
    fn migrate(_version: u32, record: serde_json::Value) -> serde_json::Value {
        record
    }
}

#[derive(Debug)]
pub enum Stored<T> {
    Found(T),
    Missing,
    Newer(u32),
    Damaged(String),
}

impl<T> Stored<T> {
    pub fn found(self) -> Option<T> {
        match self {
            Self::Found(record) => Some(record),
            _ => None,
        }
    }
}

/// One line of JSON, with no line break in or after it.
pub fn encode<T: Record>(record: &T) -> std::io::Result<Vec<u8>> {
    #[derive(Serialize)]
    struct Versioned<'a, T> {
        version: u32,
        #[serde(flatten)]
        record: &'a T,
    }
    let version = T::VERSION;
    Ok(serde_json::to_vec(&Versioned { version, record })?)
}

pub fn decode<T: Record>(bytes: &[u8]) -> Stored<T> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    let record = match serde_json::from_slice(bytes) {
        Ok(Header { version }) if version > T::VERSION => return Stored::Newer(version),
        Ok(Header { version }) if version == T::VERSION => serde_json::from_slice(bytes),
        Ok(Header { version }) => serde_json::from_slice(bytes).and_then(|old| {
            let steps = version..T::VERSION;
            let new = steps.fold(old, |record, from| T::migrate(from, record));
            // `from_value` would compile a second reader for every type of record.
            serde_json::from_slice(new.to_string().as_bytes())
        }),
        Err(error) => Err(error),
    };
    record.map_or_else(|error| Stored::Damaged(error.to_string()), Stored::Found)
}

pub fn read<T: Record>(path: &Path) -> Stored<T> {
    match super::read_optional(path) {
        Ok(Some(bytes)) => decode(&bytes),
        Ok(None) => Stored::Missing,
        Err(error) => Stored::Damaged(error.to_string()),
    }
}

/// The record in a file that this version may delete or replace.
pub fn own<T: Record>(path: &Path) -> Option<T> {
    super::is_plain_file(path).then(|| read(path).found())?
}

fn whose<T: Record>(path: &Path) -> Whose {
    if super::exists(path) && !super::is_plain_file(path) {
        return Whose::Foreign;
    }
    match read::<T>(path) {
        Stored::Found(_) => Whose::Ours,
        Stored::Damaged(_) if super::exists(path) => Whose::Foreign,
        _ => Whose::Neither,
    }
}

pub fn newer_format(path: &Path, format: u32) -> Failure {
    let message = words::newer_format(path.display(), format, crate::VERSION);
    Failure::new("newer_format", message, words::run_newer())
}

/// One record under a fixed name. It takes the spare name if a foreign file has that one, and never
/// replaces or removes a newer version's record.
pub struct StoredFile<T> {
    name: &'static str,
    record: PhantomData<T>,
}

impl<T: Record> StoredFile<T> {
    pub const fn named(name: &'static str) -> Self {
        let record = PhantomData;
        Self { name, record }
    }

    /// The file as the list of the data folder has it.
    pub const fn item(&self) -> Item {
        Item::File(self.name, whose::<T>)
    }

    pub fn read(&self, folder: &Path) -> Option<T> {
        own(&self.path(folder).ok()?)
    }

    /// When it was last written.
    pub fn written_at(&self, folder: &Path) -> Option<std::time::SystemTime> {
        self.path(folder).ok()?.metadata().ok()?.modified().ok()
    }

    /// Creates the folder too.
    pub fn write(&self, folder: &Path, record: &T) -> Result<(), Failure> {
        let path = self.path_to_change(folder)?;
        let write = |path: PathBuf| {
            let bytes = encode(record)?;
            super::create_private_dir(folder)?;
            super::now_or_soon(move || super::write_private(&path, &bytes))
        };
        write(path.clone()).map_err(|error| Action::Write.failed(&path, &error))
    }

    pub fn remove(&self, folder: &Path) -> Result<(), Failure> {
        let path = self.path_to_change(folder)?;
        let remove = |path: PathBuf| super::now_or_soon(move || super::remove_file(&path));
        remove(path.clone()).map_err(|error| Action::Remove.failed(&path, &error))
    }

    fn path(&self, folder: &Path) -> Result<PathBuf, Failure> {
        let usual = folder.join(self.name);
        let free = super::free_name(&usual, |path| whose::<T>(path) == Whose::Foreign);
        free.map_err(|error| Action::Write.failed(&usual, &error))
    }

    fn path_to_change(&self, folder: &Path) -> Result<PathBuf, Failure> {
        let path = self.path(folder)?;
        match read::<T>(&path) {
            Stored::Newer(format) => Err(newer_format(&path, format)),
            _ => Ok(path),
        }
    }
}

/// Checks that a file in `tests/fixtures/asking` opens, and that writing it back loses nothing.
#[cfg(test)]
#[track_caller]
pub fn assert_opens_whole<T: Record>(fixture: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/asking");
    let stored = std::fs::read_to_string(folder.join(fixture)).unwrap();
    let record = decode::<T>(stored.as_bytes()).found().expect(fixture);
    assert_eq!(String::from_utf8(encode(&record).unwrap()).unwrap(), stored);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Serialize, Deserialize)]
    struct Trail {
        steps: String,
    }

    impl Record for Trail {
        const VERSION: u32 = 3;

        fn migrate(version: u32, record: serde_json::Value) -> serde_json::Value {
            serde_json::json!({"steps": format!("{}{version}", record["steps"].as_str().unwrap())})
        }
    }

    #[test]
    fn an_old_record_passes_through_each_later_version() {
        let read =
            |version| decode::<Trail>(format!(r#"{{"version":{version},"steps":""}}"#).as_bytes());
        assert_eq!(read(1).found().unwrap().steps, "12");
        assert_eq!(read(3).found().unwrap().steps, "");
        assert!(matches!(read(4), Stored::Newer(4)));
    }
}
