//! Correcting an answer, and learning what came of an answer or a correction.
//!
//! Each has a number: 0 for the answer, and then 1, 2 and so on for its corrections.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::{Board, Posting, is_id};
use crate::ask::{Correction, Delivery, Fate};
use crate::disk::record::{self, Stored};
use crate::disk::{self, Lock};
use crate::question::Outcome;

/// An asker may have to start its host's program before it knows.
const PATIENCE: Duration = Duration::from_secs(15);
const CHECK: Duration = Duration::from_millis(20);

impl Board {
    /// A question that has been answered, for as long as its asker takes corrections.
    pub fn correctable(&self, id: &str) -> Option<Posting> {
        if !is_id(id) || !self.is_asker_alive(id) {
            return None;
        }
        let outcome: Outcome = record::read(&self.file(id, "outcome")).found()?;
        let posting: Posting = record::read(&self.file(id, "question")).found()?;
        (posting.is_kept && outcome.has_reply()).then_some(posting)
    }

    /// All that is `correctable`, the last answered first.
    pub fn recent_answers(&self) -> Vec<Posting> {
        let mut postings = Vec::new();
        for (id, kind) in self.files() {
            if kind == "question" {
                postings.extend(self.correctable(&id));
            }
        }
        postings.sort_by_cached_key(|posting| {
            let outcome = self.file(&posting.id, "outcome").metadata();
            std::cmp::Reverse(outcome.and_then(|file| file.modified()).ok())
        });
        postings
    }

    /// Removes the questions that stay only to be corrected. What is on its way still arrives.
    pub fn forget_answered(&self) -> io::Result<()> {
        self.sweep();
        for posting in self.recent_answers() {
            disk::remove_file(&self.file(&posting.id, "question"))?;
        }
        Ok(())
    }

    /// For the asker, about a question that it has posted.
    pub(in crate::ask) fn has_forgotten(&self, id: &str) -> bool {
        !self.file(id, "question").exists()
    }

    /// Returns the correction's number, or `None` if the question is not `correctable`.
    pub fn correct(&self, id: &str, correction: &Correction) -> io::Result<Option<usize>> {
        if self.correctable(id).is_none() {
            return Ok(None);
        }
        let (bytes, mut number) = (record::encode(correction)?, 1);
        while !disk::publish_once(&self.correction_file(id, number), &bytes)? {
            number += 1;
        }
        self.wake_asker(id);
        Ok(Some(number))
    }

    #[cfg(feature = "chats")]
    pub fn count_corrections(&self, id: &str) -> usize {
        let exists = |number: &usize| self.correction_file(id, *number).exists();
        (1..).take_while(exists).count()
    }

    pub fn delivery(&self, id: &str, number: usize) -> Delivery {
        if !is_id(id) {
            return Fate::Lost.into();
        }
        // Looked at first, because an asker may deliver and then exit.
        let is_alive = self.is_asker_alive(id);
        let stored = record::read(&self.fate_file(id, number)).found();
        let mut delivery: Delivery = stored.unwrap_or(Fate::Sending.into());
        if !is_alive && matches!(delivery.fate, Fate::Sending | Fate::Waiting) {
            delivery.fate = Fate::Lost;
        }
        delivery
    }

    /// Whether this thread's host holds an answer or a correction until its turn ends.
    pub fn has_queued_reply(&self, thread: &str) -> bool {
        for (id, kind) in self.files() {
            if kind.ends_with("-fate")
                && let Some(Delivery { fate, .. }) = record::read(&self.file(&id, &kind)).found()
                && fate == Fate::Queued
                && let Some(posting) = self.correctable(&id)
                && posting.source.thread_id.as_deref() == Some(thread)
            {
                return true;
            }
        }
        false
    }

    /// Waits until the asker has said, but not for long.
    pub async fn delivery_soon(&self, id: &str, number: usize) -> Delivery {
        let start = Instant::now();
        loop {
            let delivery = self.delivery(id, number);
            if delivery.fate != Fate::Sending || start.elapsed() > PATIENCE {
                return delivery;
            }
            tokio::time::sleep(CHECK).await;
        }
    }

    pub fn is_asker_alive(&self, id: &str) -> bool {
        Lock::is_held(&self.file(id, "lock"))
    }

    /// For the asker. The file stays, empty, so that no other correction gets its number.
    pub(in crate::ask) fn take_correction(&self, id: &str, number: usize) -> Stored<Correction> {
        let path = self.correction_file(id, number);
        if !path.exists() {
            return Stored::Missing;
        }
        let stored = record::read(&path);
        if matches!(stored, Stored::Found(_)) {
            let _ = disk::now_or_soon(move || disk::write_private(&path, b""));
        }
        stored
    }

    pub(in crate::ask) fn note_delivery(&self, id: &str, number: usize, delivery: Delivery) {
        let path = self.fate_file(id, number);
        let _ = disk::now_or_soon(move || disk::write_private(&path, &record::encode(&delivery)?));
    }

    pub(super) fn correction_file(&self, id: &str, number: usize) -> PathBuf {
        self.file(id, &format!("{number}-correction"))
    }

    fn fate_file(&self, id: &str, number: usize) -> PathBuf {
        self.file(id, &format!("{number}-fate"))
    }
}
