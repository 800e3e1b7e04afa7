//! The terminal: the live inbox, the prompt of `ask`, and the sheet that they share.
//!
//! `device`, `screen` and `input` alone touch the terminal. The rest turns keys into state and
//! state into lines.

mod device;
mod editor;
mod guard;
pub mod inbox;
mod input;
mod layout;
pub mod prompt;
mod screen;
mod sheet;

use std::sync::Arc;

use futures_util::FutureExt;

use guard::KeyGuard;
use input::{Input, Key};
pub use screen::{Screen, ScreenMode};
use sheet::{Sheet, SheetEvent, Surround};

use crate::ask::{AskContext, Channel, Occasion, Offer, Race};
use crate::question::Via;
use crate::wording::{Text, terminal as words};

/// The asker's side. An inbox runs in another process, and finds the question on the board.
pub struct InboxChannel;

impl Channel for InboxChannel {
    fn id(&self) -> &'static str {
        Via::INBOX.name()
    }

    fn place(&self) -> Text {
        words::place()
    }

    fn is_usable(&self, asking: &AskContext, _: Occasion) -> bool {
        asking.board().is_some_and(|board| board.is_attended())
    }

    fn offer(&'static self, race: Arc<Race>) -> Offer {
        offer_page_for_pictures(&race);
        race.send_notice();
        async { Ok(()) }.boxed()
    }

    /// An inbox may start or quit at any time.
    fn has_person(&self, race: &Race, _: bool) -> bool {
        race.ticket.is_posted() && self.is_usable(&race.asking, Occasion::BesideForm)
    }
}

/// A terminal can only name a picture.
fn offer_page_for_pictures(race: &Race) {
    let mut questions = race.ticket.request().questions().iter();
    if questions.any(|question| !question.images.is_empty()) {
        super::page::for_reference(race);
    }
}
