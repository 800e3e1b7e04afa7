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

use super::record::{CardRecord, LastRefusal, PairingRecord};
use crate::ask::board;
use crate::disk::record::{self, Record, Stored};
use crate::disk::{self, Inventory, Lock, Node};
use crate::error::Failure;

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

    pub fn take_stock(&self, found: &mut Inventory) {
        found.add_folder(&self.folder, |path| {
            match disk::file_name(path).split_once('.') {
                Some((id, "card")) => self.holds_card(id),
                Some((id, "lock" | "seat")) => board::is_id(id) && disk::is_empty_file(path),
                _ => disk::is_temporary(path, is_record),
            }
        });
        found.add_lock(&self.folder.join("lock"));
        let is_ours = |path: &Path| record::own::<LastRefusal>(path).is_some();
        let refusal = self.folder.join("refusal");
        found.add_file(&refusal, is_ours, record::is_foreign::<LastRefusal>);
        let is_ours = |path: &Path| record::own::<PairingRecord>(path).is_some();
        let pairing = self.folder.join("pairing");
        found.add_file(&pairing, is_ours, record::is_foreign::<PairingRecord>);
    }

    pub fn sweep_temporary(&self) {
        disk::sweep_temporary(&self.folder, is_record);
    }

    pub async fn write(&self, card: &CardRecord) -> Result<(), Failure> {
        let path = self.file(&card.id, "card");
        let write = || disk::write_private(&path, &record::encode(card)?);
        let written = disk::patiently_async(write).await;
        written.map_err(|error| disk::Action::Write.failed(&path, &error))
    }

    /// Changes a card in one effect for all processes. `None` if there is no such card.
    ///
    /// If the lock's holder is stopped, a single question does without it, as the board lets only
    /// one answer win. A batch cannot: an old edition written back would give a reply to the wrong
    /// question.
    pub async fn update<T>(
        &self,
        id: &str,
        change: impl FnOnce(&mut CardRecord) -> T,
    ) -> Result<Option<T>, Failure> {
        let path = self.folder.join("lock");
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

    pub fn read(&self, id: &str) -> Option<CardRecord> {
        // An id may come from an event, and must not name a path.
        let is_id = id.bytes().all(|byte| byte.is_ascii_hexdigit());
        let card = is_id.then(|| record::read::<CardRecord>(&self.file(id, "card")))?;
        card.found().filter(|card| card.id == id)
    }

    pub fn remove(&self, id: &str) {
        if self.holds_card(id) {
            disk::remove_soon(self.file(id, "card"));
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
        self.file(
            &Node::file(format!("{app_id} {number}")).digest()[..10],
            "seat",
        )
    }

    pub fn refusal(&self) -> Option<LastRefusal> {
        self.named("refusal")
    }

    pub fn set_refusal(&self, refusal: Option<&LastRefusal>) {
        let _ = self.set_named("refusal", refusal);
    }

    pub fn pairing(&self) -> Option<PairingRecord> {
        self.named("pairing")
    }

    pub fn set_pairing(&self, pairing: Option<&PairingRecord>) -> Result<(), Failure> {
        let made = disk::create_private_dir(&self.folder);
        let written = made.and_then(|()| self.set_named("pairing", pairing));
        written.map_err(|error| disk::Action::WriteIn.failed(&self.folder, &error))
    }

    fn named<T: Record>(&self, name: &str) -> Option<T> {
        record::own(&record::place::<T>(&self.folder.join(name)).ok()?)
    }

    fn set_named<T: Record>(&self, name: &str, content: Option<&T>) -> std::io::Result<()> {
        let path = record::place::<T>(&self.folder.join(name))?;
        match content.map(record::encode).transpose()? {
            _ if matches!(record::read::<T>(&path), Stored::Newer(_)) => Ok(()),
            Some(bytes) => disk::now_or_soon(move || disk::write_private(&path, &bytes)),
            None => disk::now_or_soon(move || disk::remove_file(&path)),
        }
    }

    fn holds_card(&self, id: &str) -> bool {
        self.read(id).is_some() && disk::is_plain_file(&self.file(id, "card"))
    }

    fn file(&self, id: &str, kind: &str) -> PathBuf {
        self.folder.join(format!("{id}.{kind}"))
    }
}

fn is_record(path: &Path) -> bool {
    record::own::<CardRecord>(path).is_some()
        || record::own::<LastRefusal>(path).is_some()
        || record::own::<PairingRecord>(path).is_some()
}

pub struct CardLock(Lock);

impl Drop for CardLock {
    fn drop(&mut self) {
        self.0.delete();
    }
}
