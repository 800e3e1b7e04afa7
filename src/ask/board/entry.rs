//! The asker's own hold on a question on the board.

use std::io;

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
        entry.write("question", &record::encode(posting)?)?;
        Ok(entry)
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
        (self.board.progress_files(&self.id)).filter_map(|path| record::read(&path).found())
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
        if let Some(Ok(bytes)) = self.outcome().map(|o| record::encode(&o.without_words())) {
            let _ = self.write("outcome", &bytes);
        }
        // This process made up the id, so every file that has it is ours. Naming them spares listing
        // the folder; the progress of a channel that only a newer version has is left to the sweep.
        let channels = self.channels.all.iter();
        let progress = channels.map(|channel| self.board.progress_file(&self.id, channel.via()));
        let files = self.board.all_but_outcome(&self.id, progress);
        files.into_iter().for_each(disk::remove_soon);
    }
}
