//! One open request inside its asker's process, as every channel holds it.

use std::sync::{Mutex, MutexGuard};

use tokio::sync::watch;

use super::AskContext;
use super::board::{Board, BoardEntry, Posting, Progress};
use crate::process::lock;
use crate::question::{Outcome, Request, Status, Via};

pub struct Ticket {
    pub posting: Posting,
    outcome: watch::Sender<Option<Outcome>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Without one, the request is settled in memory alone.
    entry: Option<BoardEntry>,
    progress: Vec<Progress>,
    page: Option<String>,
}

impl Ticket {
    pub fn new(posting: Posting) -> Self {
        Self {
            posting,
            outcome: watch::Sender::new(None),
            state: Mutex::default(),
        }
    }

    pub fn request(&self) -> &Request {
        &self.posting.request
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome.borrow().clone()
    }

    pub async fn settled(&self) -> Outcome {
        let mut changes = self.outcome.subscribe();
        loop {
            if let Some(outcome) = changes.borrow_and_update().clone() {
                return outcome;
            }
            // Cannot fail: `self` holds the sender.
            let _ = changes.changed().await;
        }
    }

    /// Whether this outcome won. If not, `outcome` tells what did.
    pub fn settle(&self, outcome: Outcome) -> bool {
        // Timers stand still while a laptop sleeps; the deadline does not.
        if self.posting.time_left().is_zero() {
            self.end(Status::Timeout, None);
            return false;
        }
        self.decide(self.with_answers_from_elsewhere(outcome))
    }

    /// A person may close one channel's form to be rid of it, having got further in another.
    fn with_answers_from_elsewhere(&self, outcome: Outcome) -> Outcome {
        let statuses = || outcome.answers.iter().map(|answer| answer.status);
        let is_cut =
            |status: &Status| matches!(status, Status::Cancelled | Status::InvalidResponse);
        let Some(status) = statuses().find(is_cut) else {
            return outcome;
        };
        let given = statuses().filter(|status| !is_cut(status)).count();
        match self.furthest() {
            Some(other) if other.via != outcome.via && other.count() > given => Outcome {
                detail: outcome.detail,
                ..Outcome::cut_short(self.request(), status, other.via, &other.answers)
            },
            _ => outcome,
        }
    }

    fn furthest(&self) -> Option<Progress> {
        let state = self.state();
        let on_board = state.entry.iter().flat_map(BoardEntry::progress);
        let saved = state.progress.iter().cloned().chain(on_board);
        saved.filter(|p| p.count() > 0).max_by_key(Progress::count)
    }

    /// Records the answers given so far in a batch, so that they survive a timeout.
    pub fn save_progress(&self, progress: Progress) {
        let mut state = self.state();
        state.progress.retain(|saved| saved.via != progress.via);
        state.progress.push(progress);
    }

    /// Ends it with no reply, keeping the answers of the channel that got furthest.
    pub fn end(&self, status: Status, detail: Option<String>) {
        let (via, given) = self
            .furthest()
            .map_or((Via::NONE, vec![]), |p| (p.via, p.answers));
        // The asker withdrew it, which must not read as a person's cancel in that channel.
        let via = if status == Status::Cancelled {
            Via::NONE
        } else {
            via
        };
        let outcome = Outcome::cut_short(self.request(), status, via, &given);
        self.decide(Outcome { detail, ..outcome });
    }

    fn decide(&self, outcome: Outcome) -> bool {
        let state = self.state();
        if self.outcome.borrow().is_some() {
            return false;
        }
        let lost = state
            .entry
            .as_ref()
            .filter(|e| !e.settle(&outcome).unwrap_or(false));
        let rival = lost.and_then(BoardEntry::outcome);
        let won = rival.is_none();
        self.accept(rival.unwrap_or(outcome));
        won
    }

    /// A chat knows an option only by its masked label.
    fn accept(&self, outcome: Outcome) {
        let outcome = self.request().unmask_picks(outcome);
        self.outcome.send_replace(Some(outcome));
    }

    pub fn post(&self, board: &Board, asking: &AskContext) -> std::io::Result<()> {
        let mut state = self.state();
        if state.entry.is_none() && self.outcome.borrow().is_none() {
            asking.sweep_if_due(board);
            state.entry = Some(BoardEntry::post(board, &self.posting, asking.channels)?);
        }
        Ok(())
    }

    pub fn is_posted(&self) -> bool {
        self.state().entry.is_some()
    }

    /// Anyone who can read the board learns the address.
    pub fn show_page(&self, address: &str) {
        let mut state = self.state();
        state.page = Some(address.to_owned());
        if let Some(entry) = &state.entry {
            let _ = entry.show_page(address.to_owned());
        }
    }

    pub fn page_address(&self) -> Option<String> {
        self.state().page.clone()
    }

    /// Call it before a card goes to the host. Should the card end up at an ACP bridge, that
    /// finds the question by its message instead of asking it a second time.
    pub fn note_card(&self, message: &str) {
        if let Some(entry) = &self.state().entry {
            let _ = entry.note_card(message.to_owned());
        }
    }

    /// Takes up an outcome that another process has published.
    pub fn check_board(&self) {
        let state = self.state();
        if self.outcome.borrow().is_none()
            && let Some(outcome) = state.entry.as_ref().and_then(BoardEntry::outcome)
        {
            self.accept(outcome);
        }
    }

    pub fn take_down(&self) {
        self.state().entry = None;
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }
}
