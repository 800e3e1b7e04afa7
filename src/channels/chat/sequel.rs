//! After an answer: listening for a correction, and saying on the card how far each has got.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::context::ChatContext;
use super::draw::Sequel;
use super::ending::write_ending;
use super::link::Link;
use crate::ask::{Delivery, Fate, Ticket};
use crate::question::Outcome;

/// How long a chat stays connected after an answer or a correction.
const LISTENING: Duration = Duration::from_secs(5 * 60);

/// Writes the card's ending, and writes it again for as long as it can change.
pub async fn follow(
    chat: &ChatContext,
    ticket: &Ticket,
    message_id: &str,
    outcome: &Outcome,
    link: Arc<Link>,
) {
    let (posting, board) = (&ticket.posting.masked(), &chat.board);
    if !posting.is_kept || !outcome.has_reply() {
        drop(link);
        write_ending(chat, message_id, posting, outcome, Sequel::default()).await;
        return;
    }
    let mut link = (outcome.via == chat.via).then_some(link);
    let watcher = chat.asking.watcher(board);
    let mut changes = watcher.changes();
    watcher.watch(&posting.id);
    let listening = chat.asking.long_wait(LISTENING);
    let mut until = Instant::now() + listening;
    let (mut corrections, mut delivery) = (0, Delivery::from(Fate::Sending));
    let (mut drawn, mut is_closing) = (None, false);
    loop {
        let is_over = is_closing || board.correctable(&posting.id).is_none();
        let count = board.count_corrections(&posting.id);
        if count > corrections {
            (corrections, delivery) = (count, Fate::Sending.into());
            until = Instant::now() + listening;
        }
        if !delivery.fate.is_final() {
            delivery = board.delivery(&posting.id, corrections);
        }
        // An answer in time is the call's result, which goes without saying.
        let is_news = corrections > 0 || ticket.is_missed() || delivery.fate == Fate::Lost;
        if is_closing && matches!(delivery.fate, Fate::Sending | Fate::Waiting) {
            delivery.fate = Fate::Lost;
        }
        let is_recent = Instant::now() < until;
        link.take_if(|_| is_over || !is_recent);
        let sequel = Sequel {
            corrections,
            delivery: is_news.then_some(delivery),
            is_listening: link.is_some(),
        };
        if drawn != Some(sequel) && write_ending(chat, message_id, posting, outcome, sequel).await {
            drawn = Some(sequel);
        }
        if is_over || (!is_recent && (!is_news || delivery.fate.is_final())) {
            return;
        }
        // No timer of its own: whoever keeps the question wakes the watcher when the board changes.
        tokio::select! {
            _ = changes.changed() => {}
            () = tokio::time::sleep_until(until), if is_recent => {}
            () = chat.asking.closing() => is_closing = true,
        }
    }
}
