//! The ways to reach a person that need no help from the host.

#[cfg(feature = "chats")]
pub mod chat;
mod notice;
pub mod page;
pub mod terminal;

use crate::ask::Channels;
use crate::ask::board::OnBoard;
use crate::question::{Outcome, Status, Via};
use crate::wording::{Text, question as words};

/// The race, `via`, the status tool and `doctor` all work from this list.
pub static CHANNELS: Channels = Channels {
    all: &[
        &page::PageChannel,
        &terminal::InboxChannel,
        #[cfg(feature = "chats")]
        &chat::feishu::FEISHU,
        #[cfg(feature = "chats")]
        &chat::telegram::TELEGRAM,
        #[cfg(feature = "chats")]
        &chat::slack::SLACK,
    ],
    announce: notice::send,
};

/// How it ended, for a person who was looking at another channel: "answered in Feishu".
pub fn ending(outcome: &Outcome) -> Text {
    let place = match CHANNELS.all.iter().find(|it| it.via() == outcome.via) {
        Some(channel) => channel.place(),
        None if outcome.via == Via::HOST_FORM => words::in_the_agent(),
        None => words::elsewhere(),
    };
    if outcome.has(Status::Timeout) {
        words::timed_out()
    } else if outcome.has(Status::Cancelled) && outcome.via != Via::NONE {
        words::cancelled(place)
    } else if outcome.has(Status::Answered) || outcome.has(Status::Discussion) {
        words::answered(place)
    } else if outcome.has(Status::Declined) {
        words::declined(place)
    } else {
        words::withdrawn()
    }
}

/// The same, for a question on the board that takes no more answers.
pub fn ending_on_board(state: &OnBoard) -> Text {
    match state {
        OnBoard::Settled(outcome) => ending(outcome),
        // Past its deadline, though its asker has yet to say so.
        OnBoard::Open(_) => words::timed_out(),
        OnBoard::Gone => words::withdrawn(),
    }
}
