//! The pictures that people attach to replies, kept where the agent can open them.
//!
//! A file is named after its own bytes. That shows it to be ours, and one that was edited since to
//! be the user's.

use std::cmp::Reverse;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Format, Picture};
use crate::disk::{self, Inventory, Item};
use crate::error::Failure;
use crate::hash::sha256_hex;

const FOLDER: &str = "attachments";
const FILES: &[Item] = &[Item::Each(is_ours)];
pub const STORED: &[Item] = &[Item::Folder(FOLDER, FILES)];

const LIFETIME: Duration = Duration::from_secs(7 * 24 * 3600);
/// A question lasts a day at most, and then the agent has yet to open the picture.
const IN_USE: Duration = Duration::from_secs(2 * 24 * 3600);
/// Past this the oldest go, unless they are in use.
const MOST_BYTES: u64 = 256 << 20;
const PREFIX: &str = "justaskme-";
const DIGITS: usize = 16;

#[derive(Clone, Debug)]
pub struct Attachments {
    folder: PathBuf,
}

impl Attachments {
    pub fn in_data_dir(data_dir: &Path) -> Self {
        let folder = data_dir.join(FOLDER);
        Self { folder }
    }

    /// The absolute path of a private copy, for `ReplyDraft::with_attachments`.
    pub fn keep(&self, picture: &Picture) -> Result<PathBuf, Failure> {
        let write = || {
            // JSON cannot hold a path that is not Unicode.
            self.folder.to_str().ok_or(io::ErrorKind::InvalidFilename)?;
            disk::create_private_dir(&self.folder)?;
            let is_foreign = |path: &Path| disk::exists(path) && !is_ours(path);
            let path = disk::free_name(&self.folder.join(name(picture)), is_foreign)?;
            disk::write_private(&path, picture.bytes()).map(|()| path)
        };
        let path = write().map_err(|error| disk::Action::WriteIn.failed(&self.folder, &error))?;
        self.sweep();
        Ok(path)
    }

    /// Removes those that are too old, and the oldest of too many.
    pub fn sweep(&self) {
        self.sweep_to(MOST_BYTES);
    }

    pub(super) fn sweep_to(&self, most_bytes: u64) {
        let named = disk::list(&self.folder)
            .into_iter()
            .filter(|it| has_our_name(it));
        let mut files = Vec::from_iter(named.filter_map(|path| {
            let metadata = fs::symlink_metadata(&path).ok()?;
            Some((Reverse(metadata.modified().ok()?), metadata.len(), path))
        }));
        files.sort();
        let mut used = 0;
        for (Reverse(modified), length, path) in files {
            used += length;
            let age = modified.elapsed().unwrap_or_default();
            let is_due = age > LIFETIME || (age > IN_USE && used > most_bytes);
            if is_due && is_ours(&path) {
                disk::try_remove(&path);
            }
        }
        disk::sweep_half_written(&self.folder);
    }

    /// Returns how many there were.
    pub fn clear(&self) -> Result<usize, Failure> {
        let found = Inventory::of(&self.folder, FILES);
        for path in &found.ours {
            disk::remove_file(path).map_err(|error| disk::Action::Remove.failed(path, &error))?;
        }
        Ok(found.ours.iter().filter(|path| has_our_name(path)).count())
    }
}

fn name(picture: &Picture) -> String {
    let digits = &sha256_hex(picture.bytes())[..DIGITS];
    format!("{PREFIX}{digits}.{}", picture.format().extension())
}

/// It spares reading every file. A spare name has the prefix twice.
fn has_our_name(path: &Path) -> bool {
    let rest = disk::file_name(path).strip_prefix(PREFIX);
    let parts = rest.and_then(|rest| rest.trim_start_matches(PREFIX).split_once('.'));
    parts.is_some_and(|(digits, extension)| {
        digits.len() == DIGITS && Format::ALL.iter().any(|it| it.extension() == extension)
    })
}

fn is_ours(path: &Path) -> bool {
    let is_named_after = |picture: Picture| disk::file_name(path).ends_with(&name(&picture));
    has_our_name(path) && disk::is_plain_file(path) && Picture::open(path).is_ok_and(is_named_after)
}
