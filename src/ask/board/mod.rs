//! The folder of open questions, through which any process can settle one. There is no daemon.
//!
//! | File | Meaning |
//! |---|---|
//! | `ID.lock` | Locked by the asker. A free lock means that the asker died. Touched to wake it. |
//! | `ID.question` | The `Posting` |
//! | `ID.outcome` | Created without overwriting, so exactly one writer wins |
//! | `ID.page`, `ID.VIA-progress` | The page's address; one channel's answers so far |
//! | `ID.card`, `ID.unseen` | The card last sent to the host; a bridge's word that nobody sees it |
//! | `ID.listed` | Left by `inbox --list` or `--json`, which printed all of a long question |
//! | `ID.shown` | The same, where it was printed on a person's terminal |
//! | `ID.N-correction`, `ID.N-fate` | A correction of the answer; what came of that, or of the answer (0) |
//! | `watchers/NAME.watcher` | Locked by a live inbox. An older one, which shows none of our questions, has `NAME.inbox`. |
//!
//! A missed question is still open. One that can be corrected keeps its lock and its masked posting.
//! When the asker is done, only the outcome and the fates stay, briefly and without words, so that
//! a second answer cannot win and can be told why.

mod entry;
mod late;
mod records;
mod sweep;
mod watch;

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

pub use entry::BoardEntry;
pub(super) use records::project_in;
pub use records::{Listing, OldPosting, Posting, Progress};
pub use sweep::{STORED, is_id};
pub use watch::AskerWatcher;

use super::source::Neighbours;
use crate::disk::record::{self, Stored};
use crate::disk::{self, Lock};
use crate::question::{Outcome, Via};
use records::{CardMessage, PageAddress};

const FOLDER: &str = "questions";
/// Apart from the questions, because every waiting asker lists it.
const WATCHERS: &str = "watchers";

#[derive(Clone, Debug)]
pub struct Board {
    folder: PathBuf,
}

#[derive(Debug)]
pub enum OnBoard {
    Open(Box<Listing>),
    Settled(Outcome),
    /// Never asked, long over, unreadable, or its asker died.
    Gone,
}

impl Board {
    pub fn in_data_dir(data_dir: &Path) -> Self {
        let folder = data_dir.join(FOLDER);
        Self { folder }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Those that an agent waits for.
    pub fn open_questions(&self) -> Vec<Listing> {
        let mut listings = self.unsettled();
        listings.retain(|listing| !listing.posting.is_missed());
        listings
    }

    /// The open and the missed, newest first. Also clears what dead askers left.
    pub fn unsettled(&self) -> Vec<Listing> {
        let open = |id: String| match self.state(&id) {
            OnBoard::Open(listing) => Some(*listing),
            _ => None,
        };
        let mut listings: Vec<_> = self.sweep().into_iter().filter_map(open).collect();
        listings.sort_by_key(|listing| std::cmp::Reverse(listing.posting.asked_at));
        // The earlier of two questions could not know of the later.
        let mut neighbours = Neighbours::default();
        for Listing { posting, .. } in &listings {
            neighbours.add(&posting.folder, &posting.source);
        }
        for Listing { posting, .. } in &mut listings {
            posting.source.tell_from(&posting.folder, &neighbours);
        }
        listings
    }

    /// Those of all that is posted, with no sweep and no look at who still waits.
    pub(super) fn askers(&self) -> Neighbours {
        let mut askers = Neighbours::default();
        for (id, kind) in self.files() {
            if kind == "question"
                && let Some(posting) = record::read::<Posting>(&self.file(&id, &kind)).found()
            {
                askers.add(&posting.folder, &posting.source);
            }
        }
        askers
    }

    /// The open questions of servers that have outlived an upgrade.
    pub fn old_postings(&self) -> Vec<OldPosting> {
        let mut postings = Vec::new();
        for (id, kind) in self.files() {
            if kind == "question"
                && let Some(posting) = record::read(&self.file(&id, &kind)).found()
                && Lock::is_held(&self.file(&id, "lock"))
            {
                postings.push(posting);
            }
        }
        postings
    }

    /// Sorted. They are of questions that are open, or that ended in the last few minutes.
    pub fn ids_starting_with(&self, prefix: &str) -> Vec<String> {
        if is_id(prefix) && !matches!(self.state(prefix), OnBoard::Gone) {
            return vec![prefix.to_owned()];
        }
        let ids = |wanted| {
            let files = self.files_starting_with(prefix);
            files.filter_map(move |(id, kind)| (kind == wanted).then_some(id))
        };
        let open = ids("question").filter(|id| matches!(self.state(id), OnBoard::Open(_)));
        let mut found = BTreeSet::from_iter(open);
        // Listed afterwards, so that one which ends meanwhile is not missed.
        found.extend(ids("outcome"));
        Vec::from_iter(found)
    }

    pub fn state(&self, id: &str) -> OnBoard {
        // An id may come from a chat message, and must not name a path.
        if !is_name(id) {
            return OnBoard::Gone;
        }
        if let Stored::Found(outcome) = record::read(&self.file(id, "outcome")) {
            return OnBoard::Settled(outcome);
        }
        let posting = record::read::<Posting>(&self.file(id, "question")).found();
        let is_alive = Lock::is_held(&self.file(id, "lock"));
        // Read again: the asker writes it before it removes the other two.
        match (record::read(&self.file(id, "outcome")), posting) {
            (Stored::Found(outcome), _) => OnBoard::Settled(outcome),
            (Stored::Missing, Some(posting)) if is_alive && posting.id == id => {
                let page = record::read::<PageAddress>(&self.file(id, "page")).found();
                let page = page.map(|page| page.address);
                OnBoard::Open(Box::new(Listing { posting, page }))
            }
            _ => OnBoard::Gone,
        }
    }

    /// Whether this outcome won. If not, `state` tells what did.
    pub fn settle(&self, id: &str, outcome: &Outcome) -> io::Result<bool> {
        match self.state(id) {
            OnBoard::Open(listing) if !listing.posting.takes_answers() => Ok(false),
            OnBoard::Open(_) => self.publish(id, outcome).inspect(|_| self.wake_asker(id)),
            _ => Ok(false),
        }
    }

    /// Records the answers given so far in a batch, so that they survive a timeout.
    pub fn save_progress(&self, id: &str, progress: &Progress) -> io::Result<()> {
        if !matches!(self.state(id), OnBoard::Open(_)) {
            return Ok(());
        }
        let path = self.progress_file(id, progress.via);
        disk::write_private(&path, &record::encode(progress)?)?;
        self.wake_asker(id);
        Ok(())
    }

    pub fn progress(&self, id: &str, via: Via) -> Option<Progress> {
        record::read(&self.progress_file(id, via)).found()
    }

    /// Tells the asker of the card with this message that it reached no screen, and gives the id
    /// of its question. Agents pass on nothing else of a card that could identify it.
    pub fn report_unseen(&self, message: &str) -> Option<String> {
        let has_card = |id: &String| {
            let card = record::read::<CardMessage>(&self.file(id, "card")).found();
            card.is_some_and(|card| card.message == message)
        };
        let ids = self
            .open_questions()
            .into_iter()
            .map(|open| open.posting.id);
        // Of two questions with the same words, each gets one of the two cards.
        let id = ids.filter(has_card).min_by_key(|id| self.is_unseen(id))?;
        disk::write_private(&self.file(&id, "unseen"), b"").ok()?;
        self.wake_asker(&id);
        Some(id)
    }

    pub fn is_unseen(&self, id: &str) -> bool {
        self.file(id, "unseen").exists()
    }

    pub fn note_listed(&self, id: &str) -> io::Result<()> {
        disk::publish_once(&self.file(id, "listed"), b"").map(drop)
    }

    pub fn was_listed(&self, id: &str) -> bool {
        self.file(id, "listed").exists()
    }

    pub fn note_shown(&self, id: &str) -> io::Result<()> {
        disk::publish_once(&self.file(id, "shown"), b"").map(drop)
    }

    pub fn was_shown(&self, id: &str) -> bool {
        self.file(id, "shown").exists()
    }

    /// Tells askers that a person is watching the board, until the guard is dropped.
    pub fn attend(&self) -> io::Result<Attendance> {
        let watchers = self.watchers();
        watchers.sweep();
        // An asker that looks for an inbox holds the new file's lock for a moment.
        for _ in 0..10 {
            let path = watchers.file(&super::random_hex(8)?, "watcher");
            if let Some(_lock) = Lock::try_acquire(&path)? {
                return Ok(Attendance { path, _lock });
            }
            disk::remove_soon(path);
        }
        Err(io::ErrorKind::WouldBlock.into())
    }

    pub fn is_attended(&self) -> bool {
        let watchers = self.watchers();
        let mut files = watchers.files();
        files.any(|(name, kind)| Lock::is_held(&watchers.file(&name, &kind)))
    }

    fn watchers(&self) -> Self {
        let folder = self.folder.join(WATCHERS);
        Self { folder }
    }

    fn publish(&self, id: &str, outcome: &Outcome) -> io::Result<bool> {
        disk::publish_once(&self.file(id, "outcome"), &record::encode(outcome)?)
    }

    /// The lock comes last, as the question counts as dead once that is gone.
    fn all_but_outcome(&self, id: &str, progress: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
        let rest = [
            "page", "card", "unseen", "listed", "shown", "question", "lock",
        ]
        .map(|kind| self.file(id, kind));
        progress.chain(rest).collect()
    }

    /// The name and the ending of each.
    fn files(&self) -> impl Iterator<Item = (String, String)> {
        self.files_starting_with("")
    }

    fn files_starting_with(&self, prefix: &str) -> impl Iterator<Item = (String, String)> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        entries.filter_map(move |entry| {
            let file_name = entry.file_name();
            let (name, kind) = file_name.to_str()?.split_once('.')?;
            (name.starts_with(prefix) && is_name(name)).then(|| (name.to_owned(), kind.to_owned()))
        })
    }

    fn file(&self, name: &str, kind: &str) -> PathBuf {
        self.folder.join(format!("{name}.{kind}"))
    }

    fn progress_file(&self, id: &str, via: Via) -> PathBuf {
        self.file(id, &format!("{}-progress", via.name()))
    }
}

pub struct Attendance {
    path: PathBuf,
    _lock: Lock,
}

impl Attendance {
    /// False once its file has been deleted, alone or with the data folder.
    pub fn is_seen(&self) -> bool {
        self.path.exists()
    }
}

impl Drop for Attendance {
    fn drop(&mut self) {
        disk::remove_soon(self.path.clone());
    }
}

fn is_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}
