//! The asker's own hold on a question on the board.

use std::io;
use std::path::PathBuf;

use super::{Board, CardMessage, PageAddress, Posting, Progress};
use crate::ask::Channels;
use crate::disk::record::{self, Stored};
use crate::disk::{self, Lock};
use crate::question::Outcome;

pub struct BoardEntry {
    board: Board,
    id: String,
    question_count: usize,
    channels: Channels,
    _lock: Lock,
}

impl BoardEntry {
    pub fn post(board: &Board, posting: &Posting, channels: Channels) -> io::Result<Self> {
        let lock = Lock::try_acquire(&board.file(&posting.id, "lock"))?;
        let entry = Self {
            _lock: lock.ok_or(io::ErrorKind::WouldBlock)?,
            board: board.clone(),
            id: posting.id.clone(),
            question_count: posting.request.questions().len(),
            channels,
        };
        entry.repost(posting)?;
        Ok(entry)
    }

    /// For a question that was answered before it reached the board. It is never seen open.
    pub fn post_answered(
        board: &Board,
        posting: &Posting,
        outcome: &Outcome,
        channels: Channels,
    ) -> io::Result<Self> {
        disk::create_private_dir(board.folder())?;
        board.publish(&posting.id, &outcome.without_words())?;
        Self::post(board, &posting.masked(), channels)
    }

    pub fn repost(&self, posting: &Posting) -> io::Result<()> {
        self.write("question", &record::encode(posting)?)
    }

    /// Leaves only what a correction needs.
    pub fn retire(&self, posting: &Posting) {
        self.forget_answer();
        let masked = posting.masked();
        if masked.request != posting.request {
            let _ = self.repost(&masked);
        }
        let shown = ["page", "card"].map(|kind| self.board.file(&self.id, kind));
        self.progress_files()
            .chain(shown)
            .for_each(disk::remove_soon);
    }

    fn forget_answer(&self) {
        if let Some(outcome) = self.outcome()
            && outcome != outcome.without_words()
            && let Ok(bytes) = record::encode(&outcome.without_words())
        {
            let _ = self.write("outcome", &bytes);
        }
    }

    /// This process made up the id, so every file that has it is ours. Naming them spares listing
    /// the folder; the progress of a channel that only a newer version has is left to the sweep.
    fn progress_files(&self) -> impl Iterator<Item = PathBuf> {
        let channels = self.channels.all.iter();
        channels.map(|channel| self.board.progress_file(&self.id, channel.via()))
    }

    /// Whether this outcome won.
    pub fn settle(&self, outcome: &Outcome) -> io::Result<bool> {
        self.board.publish(&self.id, outcome)
    }

    pub fn outcome(&self) -> Option<Outcome> {
        let path = self.board.file(&self.id, "outcome");
        match record::read::<Outcome>(&path) {
            Stored::Found(outcome) if outcome.answers.len() == self.question_count => Some(outcome),
            Stored::Missing | Stored::Newer(_) => None,
            // It is no answer, and would stand in the way of a real one.
            Stored::Found(_) | Stored::Damaged(_) => {
                if std::fs::read(&path).is_ok() {
                    let _ = disk::remove_file(&path);
                }
                None
            }
        }
    }

    pub fn progress(&self) -> impl Iterator<Item = Progress> {
        self.progress_files()
            .filter_map(|path| record::read(&path).found())
    }

    pub fn show_page(&self, address: String) -> io::Result<()> {
        self.write("page", &record::encode(&PageAddress { address })?)
    }

    pub fn note_card(&self, message: String) -> io::Result<()> {
        self.write("card", &record::encode(&CardMessage { message })?)
    }

    fn write(&self, kind: &str, bytes: &[u8]) -> io::Result<()> {
        let (path, bytes) = (self.board.file(&self.id, kind), bytes.to_vec());
        disk::now_or_soon(move || disk::write_private(&path, &bytes))
    }
}

impl Drop for BoardEntry {
    fn drop(&mut self) {
        self.forget_answer();
        let corrections = (1..).map(|number| self.board.correction_file(&self.id, number));
        let corrections = corrections.take_while(|path| path.exists());
        let files = self
            .board
            .all_but_outcome(&self.id, self.progress_files().chain(corrections));
        files.into_iter().for_each(disk::remove_soon);
    }
}
