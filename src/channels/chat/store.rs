//! The folder in which every process finds the cards that any of them has sent.
//!
//! | File | Meaning |
//! |---|---|
//! | `ID.card` | The `CardRecord` of the question with that id on the board |
//! | `ID.lock` | Locked by whoever will write the card's ending |
//! | `lock` | Locked while a card is read and written back |
//! | `refusal` | Why the last card could not be sent, for `doctor` |
//! | `pairing` | The code that a set-up is waiting for |
//! | `ID.seat` | Locked by a process that is connected, where not all can be |

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::record::{CardRecord, LastRefusal, OpenCard, PairingRecord};
use crate::ask::board;
use crate::disk::record::{self, Stored};
use crate::disk::{self, Item, Lock, StoredFile};
use crate::error::Failure;
use crate::hash::sha256_hex;

const LOCK: &str = "lock";
const REFUSAL: StoredFile<LastRefusal> = StoredFile::named("refusal");
const PAIRING: StoredFile<PairingRecord> = StoredFile::named("pairing");
const FILES: &[Item] = &[
    Item::Each(is_ours),
    Item::File(LOCK, Lock::whose),
    REFUSAL.item(),
    PAIRING.item(),
];
pub const STORED: &[Item] = &[
    Item::Folder("feishu", FILES),
    Item::Folder("telegram", FILES),
    Item::Folder("slack", FILES),
];

/// The platform allows three seconds for the response to a tap.
const LOCK_LIMIT: Duration = Duration::from_secs(2);
/// The wait for a card that can be changed without the lock.
const SHORT_LOCK_LIMIT: Duration = Duration::from_millis(300);

pub struct CardStore {
    folder: PathBuf,
}

impl CardStore {
    pub fn in_folder(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn cards(&self) -> Vec<Stored<CardRecord>> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let paths = entries.map(|entry| entry.path());
        let cards = paths.filter(|path| path.extension().is_some_and(|it| it == "card"));
        cards.map(|path| record::read(&path)).collect()
    }

    pub fn sweep_temporary(&self) {
        disk::sweep_half_written(&self.folder);
    }

    pub async fn write(&self, card: &CardRecord) -> Result<(), Failure> {
        let path = self.file(&card.id, "card");
        let write = || disk::write_private(&path, &record::encode(card)?);
        let written = disk::patiently_async(write).await;
        written.map_err(|error| disk::Action::Write.failed(&path, &error))
    }

    /// Changes a card in one step for all processes. `None` if there is no such card.
    ///
    /// If the lock's holder is stopped, a single question does without it, as the board lets only
    /// one answer win. A batch cannot: an old edition written back would give a reply to the wrong
    /// question.
    pub async fn update<T>(
        &self,
        id: &str,
        change: impl FnOnce(&mut CardRecord) -> T,
    ) -> Result<Option<T>, Failure> {
        let path = self.folder.join(LOCK);
        let is_batch = self.read(id).is_some_and(|card| card.is_batch());
        let limit = if is_batch {
            LOCK_LIMIT
        } else {
            SHORT_LOCK_LIMIT
        };
        let lock = Lock::acquire_async(&path, limit).await;
        let lock = lock.map_err(|error| disk::Action::Lock.failed(&path, &error))?;
        let Some(mut card) = self.read(id) else {
            return Ok(None);
        };
        if lock.is_none() && card.is_batch() {
            return Err(Lock::busy(&path));
        }
        let result = change(&mut card);
        self.write(&card).await.map(|()| Some(result))
    }

    /// As `update`, for a card that has yet to be closed.
    pub async fn update_content(
        &self,
        id: &str,
        change: impl FnOnce(&mut OpenCard),
    ) -> Result<(), Failure> {
        let on_card = |card: &mut CardRecord| card.content.as_mut().map(change);
        self.update(id, on_card).await.map(drop)
    }

    pub fn read(&self, id: &str) -> Option<CardRecord> {
        // An id may come from an event, and must not name a path.
        let is_id = id.bytes().all(|byte| byte.is_ascii_hexdigit());
        let card = is_id.then(|| record::read::<CardRecord>(&self.file(id, "card")))?;
        card.found().filter(|card| card.id == id)
    }

    pub fn remove(&self, id: &str) {
        let path = self.file(id, "card");
        if is_ours(&path) {
            disk::remove_soon(path);
        }
    }

    /// Takes on writing a card's ending. Fails while a live process has that duty.
    pub fn claim(&self, id: &str) -> Result<CardLock, Failure> {
        let path = self.file(id, "lock");
        let lock = Lock::try_acquire(&path).map_err(|e| disk::Action::Lock.failed(&path, &e))?;
        lock.map(CardLock).ok_or_else(|| Lock::busy(&path))
    }

    /// Each bot has seats of its own.
    pub fn seat(&self, app_id: &str, number: usize) -> PathBuf {
        self.file(&sha256_hex(format!("{app_id} {number}"))[..10], "seat")
    }

    pub fn refusal(&self) -> Option<LastRefusal> {
        REFUSAL.read(&self.folder)
    }

    pub fn set_refusal(&self, refusal: Option<&LastRefusal>) {
        let _ = match refusal {
            Some(refusal) => REFUSAL.write(&self.folder, refusal),
            None => REFUSAL.remove(&self.folder),
        };
    }

    pub fn pairing(&self) -> Option<PairingRecord> {
        PAIRING.read(&self.folder)
    }

    pub fn set_pairing(&self, pairing: Option<&PairingRecord>) -> Result<(), Failure> {
        match pairing {
            Some(pairing) => PAIRING.write(&self.folder, pairing),
            None => PAIRING.remove(&self.folder),
        }
    }

    fn file(&self, id: &str, kind: &str) -> PathBuf {
        self.folder.join(format!("{id}.{kind}"))
    }
}

/// Whether the file is named after a question, and holds what its ending says.
fn is_ours(path: &Path) -> bool {
    match disk::file_name(path).split_once('.') {
        Some((id, "card")) => record::own::<CardRecord>(path).is_some_and(|card| card.id == id),
        Some((id, "lock" | "seat")) => board::is_id(id) && disk::is_empty_file(path),
        _ => false,
    }
}

pub struct CardLock(Lock);

impl Drop for CardLock {
    fn drop(&mut self) {
        self.0.delete();
    }
}
