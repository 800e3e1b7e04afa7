//! The copies in the data folder. Each is one file, so it is there whole or not at all: a line of
//! JSON, and then the bytes that the line points to.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{DAYS, MOST_MIB_IN_ALL};
use crate::disk::record::{self, Record, Stored};
use crate::disk::{self, Action, Item};
use crate::error::Failure;
use crate::hash::sha256_hex;
use crate::wording::{backups, undo as words};

const FOLDER: &str = "undo";
const EXTENSION: &str = "copy";
pub const STORED: &[Item] = &[Item::Folder(FOLDER, &[Item::Each(is_ours)])];

const LIFETIME: SignedDuration = SignedDuration::from_hours(24 * DAYS as i64);
/// An id is the time in UTC, and then this many digits of the work's hash.
const DIGITS: usize = 8;
const TIME_IN_ID: &str = "%Y%m%d-%H%M%S";

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    /// Tells a file that we wrote from a copy that the user made of it.
    pub id: String,
    pub time: Timestamp,
    /// Secrets are masked.
    pub command: String,
    pub work: Work,
}

impl Record for Manifest {
    const VERSION: u32 = 1;
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Work {
    /// What the command deletes whole, committed files included.
    pub deleted: Vec<PathBuf>,
    /// Outer ones come first.
    pub folders: Vec<KeptFolder>,
    pub files: Vec<KeptFile>,
    pub staged: Vec<KeptStaged>,
    pub histories: Vec<KeptHistory>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct KeptFolder {
    pub path: PathBuf,
    pub mode: Option<u32>,
    pub is_empty: bool,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct KeptFile {
    pub path: PathBuf,
    pub body: Body,
    /// The blob that Git's index had for it, which `git checkout` puts in its place.
    pub indexed: Option<String>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Body {
    File {
        content: Content,
        mode: Option<u32>,
        modified: Option<Timestamp>,
    },
    Link {
        to: PathBuf,
        /// Windows has a kind of link for each.
        is_to_folder: bool,
    },
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct KeptStaged {
    pub repository: PathBuf,
    pub name: String,
    pub mode: String,
    pub blob: String,
    pub content: Content,
}

/// The lost commits of one repository.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct KeptHistory {
    pub repository: PathBuf,
    /// The main worktree. It takes the commits if `repository` was another one, and is gone.
    pub main: PathBuf,
    pub refs: Vec<KeptRef>,
    pub bundle: Content,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct KeptRef {
    /// `refs/heads/topic`, `stash@{0}` or `HEAD`.
    pub name: String,
    pub tip: String,
    pub subject: String,
}

/// Some of the bytes after the first line.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Content {
    start: u64,
    pub length: u64,
    pub sha256: String,
}

impl Content {
    pub fn append(bytes: &[u8], data: &mut Vec<u8>) -> Self {
        let start = data.len() as u64;
        data.extend_from_slice(bytes);
        Self {
            start,
            length: bytes.len() as u64,
            sha256: sha256_hex(bytes),
        }
    }
}

impl KeptStaged {
    pub fn path(&self) -> PathBuf {
        self.repository.join(&self.name).components().collect()
    }
}

impl KeptRef {
    pub fn is_stash(&self) -> bool {
        self.name.starts_with("stash@")
    }

    pub fn short_name(&self) -> &str {
        self.name.strip_prefix("refs/heads/").unwrap_or(&self.name)
    }
}

pub struct KeptCopy {
    pub path: PathBuf,
    pub manifest: Manifest,
    /// In bytes.
    pub size: u64,
    line_length: u64,
}

impl KeptCopy {
    fn open(path: &Path) -> Stored<Self> {
        if path.extension().is_none_or(|ending| ending != EXTENSION) || !disk::is_plain_file(path) {
            return Stored::Missing;
        }
        let mut line = Vec::new();
        let size = File::open(path).and_then(|file| {
            BufReader::new(&file).read_until(b'\n', &mut line)?;
            Ok(file.metadata()?.len())
        });
        match (size, record::decode::<Manifest>(&line)) {
            (Err(error), _) => Stored::Damaged(error.to_string()),
            (Ok(size), Stored::Found(manifest)) if path.ends_with(file_name(&manifest.id)) => {
                Stored::Found(Self {
                    path: path.into(),
                    manifest,
                    size,
                    line_length: line.len() as u64,
                })
            }
            (_, Stored::Found(_) | Stored::Missing) => Stored::Missing,
            (_, Stored::Newer(format)) => Stored::Newer(format),
            (_, Stored::Damaged(cause)) => Stored::Damaged(cause),
        }
    }

    pub fn expires(&self) -> Timestamp {
        let end = self.manifest.time.checked_add(LIFETIME);
        end.unwrap_or(Timestamp::MAX)
    }

    fn has_expired(&self) -> bool {
        self.expires() < Timestamp::now()
    }

    pub fn read(&self, content: &Content) -> Result<Vec<u8>, Failure> {
        let mut bytes = Vec::new();
        let mut read = || {
            let mut file = File::open(&self.path)?;
            let start = self.line_length.saturating_add(content.start);
            file.seek(SeekFrom::Start(start))?;
            file.take(content.length).read_to_end(&mut bytes)
        };
        read().map_err(|error| Action::Read.failed(&self.path, &error))?;
        if sha256_hex(&bytes) != content.sha256 {
            return Err(damaged(&self.path));
        }
        Ok(bytes)
    }
}

pub struct Store {
    folder: PathBuf,
}

impl Store {
    pub fn in_data_dir(data_dir: &Path) -> Self {
        let folder = data_dir.join(FOLDER);
        Self { folder }
    }

    pub(super) fn is_under(&self, folder: &Path) -> bool {
        self.folder.starts_with(folder)
    }

    /// Returns the id. The same work takes the place of its earlier copy, under the same id.
    pub(super) fn add(
        &self,
        command: String,
        work: Work,
        mut data: Vec<u8>,
    ) -> Result<String, Failure> {
        let write = || -> io::Result<String> {
            let time = Timestamp::now();
            let id = match self.all().into_iter().find(|old| old.manifest.work == work) {
                Some(twin) => twin.manifest.id,
                None => {
                    let hash = sha256_hex(serde_json::to_vec(&work)?);
                    format!("{}-{}", time.strftime(TIME_IN_ID), &hash[..DIGITS])
                }
            };
            let path = self.folder.join(file_name(&id));
            let manifest = Manifest {
                id,
                time,
                command,
                work,
            };
            let mut line = record::encode(&manifest)?;
            line.push(b'\n');
            data.splice(..0, line);
            disk::create_private_dir(&self.folder)?;
            disk::write_private_durably(&path, &data)?;
            Ok(manifest.id)
        };
        // What has expired makes room first.
        self.sweep();
        write().map_err(|error| Action::WriteIn.failed(&self.folder, &error))
    }

    /// Those that have not expired, newest first.
    pub fn list(&self) -> Vec<KeptCopy> {
        let mut copies = self.all();
        copies.retain(|copy| !copy.has_expired());
        copies
    }

    fn all(&self) -> Vec<KeptCopy> {
        let mut copies = Vec::new();
        for path in disk::list(&self.folder) {
            copies.extend(KeptCopy::open(&path).found());
        }
        copies.sort_by_key(|copy| Reverse(copy.manifest.time));
        copies
    }

    /// `None` if `id` does not look like that of a copy.
    pub fn find(&self, id: &str) -> Option<Result<KeptCopy, Failure>> {
        let (time, digits) = id.rsplit_once('-')?;
        let time = jiff::civil::DateTime::strptime(TIME_IN_ID, time).ok()?;
        let time = jiff::tz::Offset::UTC.to_timestamp(time).ok()?;
        if digits.len() != DIGITS || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return None;
        }
        let path = self.folder.join(file_name(id));
        let expired = || Failure::new("expired", words::expired(id, DAYS), backups::list_ids());
        Some(match KeptCopy::open(&path) {
            Stored::Found(copy) if copy.has_expired() => Err(expired()),
            Stored::Found(copy) => Ok(copy),
            Stored::Missing if Timestamp::now().duration_since(time) > LIFETIME => Err(expired()),
            Stored::Missing => return None,
            Stored::Newer(format) => Err(record::newer_format(&path, format)),
            Stored::Damaged(_) => Err(damaged(&path)),
        })
    }

    /// How many bytes a new copy may have. No copy goes early, since a card has promised it. A large
    /// one may take only half of what is free, so that small ones go on being kept.
    pub(super) fn room(&self) -> u64 {
        let used: u64 = self.list().iter().map(|copy| copy.size).sum();
        (MOST_MIB_IN_ALL << 20).saturating_sub(used) / 2
    }

    /// Removes those that have expired.
    pub fn sweep(&self) {
        for copy in self.all() {
            if copy.has_expired() {
                disk::try_remove(&copy.path);
            }
        }
        disk::sweep_half_written(&self.folder);
    }
}

fn file_name(id: &str) -> String {
    format!("{id}.{EXTENSION}")
}

fn is_ours(path: &Path) -> bool {
    KeptCopy::open(path).found().is_some()
}

fn damaged(path: &Path) -> Failure {
    Failure::new(
        "damaged",
        words::damaged(path.display()),
        words::try_other(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_of_version_1_opens_whole() {
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
        let found = Store::in_data_dir(&fixtures).find("20900301-093000-5e1f07ab");
        let copy = found.unwrap().unwrap();
        let line = record::encode(&copy.manifest).unwrap();
        assert!(std::fs::read(&copy.path).unwrap().starts_with(&line));
        let staged = &copy.manifest.work.staged[0];
        assert_eq!(copy.read(&staged.content).unwrap(), b"Staged.\n");
    }
}
