//! The questions on the board, each with its form and its drafts.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

use crate::ask::board::{Board, OldPosting, Posting};
use crate::channels::page::asked::{Asked, Posted};
use crate::channels::page::handler::{Handler, PageSetup};
use crate::channels::page::view::inbox::Listed;
use crate::wording::Text;

/// An asker knows best how its question ended, and has this long past the deadline to say so.
const SLACK: SignedDuration = SignedDuration::from_secs(2);
/// How many ended questions stay, for a tab to hear how they ended.
const MOST_ENDED: usize = 32;

pub struct Questions {
    board: Board,
    setup: PageSetup,
    /// Oldest first, so that an arrival moves no row.
    items: Vec<Item>,
    /// The id of each row at the last refresh, and whether it was open.
    rows: Vec<(String, bool)>,
    /// About the questions that this page cannot show.
    pub notices: Vec<Text>,
}

struct Item {
    posted: Arc<Posted>,
    handler: Arc<Handler>,
    is_dismissed: bool,
}

impl Questions {
    pub fn new(board: Board, setup: PageSetup) -> Self {
        Self {
            board,
            setup,
            items: Vec::new(),
            rows: Vec::new(),
            notices: Vec::new(),
        }
    }

    /// Catches up with the board. True if the list has changed.
    pub fn refresh(&mut self) -> bool {
        let open = self.board.open_questions().into_iter().rev();
        let mut open = Vec::from_iter(open.map(|listing| listing.posting));
        open.retain(|posting| Timestamp::now().duration_since(posting.expires_at) < SLACK);
        for Item { posted, .. } in &self.items {
            let on_board = open.iter().position(|it| it.id == posted.posting.id);
            match (on_board.map(|at| open.remove(at)), posted.is_open()) {
                (None, true) => posted.hear_ending(),
                (Some(posting), false) if !posting.time_left().is_zero() => posted.reopen(),
                _ => {}
            }
        }
        open.into_iter().for_each(|posting| self.add(posting));
        self.forget_old();
        let rows = self.listed().into_iter();
        let rows = Vec::from_iter(rows.map(|row| (row.posting.id.clone(), row.is_open)));
        let notices: Vec<_> = self
            .board
            .old_postings()
            .iter()
            .map(OldPosting::notice)
            .collect();
        let has_news = rows != self.rows || notices != self.notices;
        (self.rows, self.notices) = (rows, notices);
        has_news
    }

    pub fn listed(&self) -> Vec<Listed<'_>> {
        let listed = self.items.iter().filter(|item| item.is_listed());
        Vec::from_iter(listed.map(|item| Listed {
            posting: &item.posted.posting,
            is_open: item.posted.is_open(),
        }))
    }

    pub fn has_open(&self) -> bool {
        self.items.iter().any(|item| item.posted.is_open())
    }

    pub fn handler(&self, id: &str) -> Option<Arc<Handler>> {
        let item = self.items.iter().find(|it| it.posted.posting.id == id)?;
        Some(item.handler.clone())
    }

    /// The person no longer needs what they typed at a question that has ended.
    pub fn dismiss(&mut self, id: &str) {
        for item in &mut self.items {
            item.is_dismissed |= item.posted.posting.id == id && !item.posted.is_open();
        }
    }

    fn add(&mut self, posting: Posting) {
        let id = posting.id.clone();
        let posted = Arc::new(Posted::new(self.board.clone(), posting));
        let asked = Asked::Elsewhere(posted.clone());
        let handler = Handler::new(asked, id, self.setup.clone());
        self.items.push(Item {
            posted,
            handler: Arc::new(handler),
            is_dismissed: false,
        });
    }

    /// Keeps the newest, since a tab may be about to ask for one that has just ended.
    fn forget_old(&mut self) {
        let unlisted = self.items.iter().filter(|item| !item.is_listed());
        if unlisted.count() <= MOST_ENDED {
            return;
        }
        let was_listed = |item: &Item| self.rows.iter().any(|it| it.0 == item.posted.posting.id);
        let is_old = |item: &Item| !item.is_listed() && !was_listed(item);
        if let Some(at) = self.items.iter().position(is_old) {
            self.items.remove(at);
        }
    }
}

impl Item {
    /// One that ended while it held the person's words stays until they dismiss it.
    fn is_listed(&self) -> bool {
        self.posted.is_open() || (!self.is_dismissed && self.handler.has_unsent_words())
    }
}
