//! Writing on a card how its question ended, also when its asker could not.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

use super::context::ChatContext;
use super::draw::{self, Sequel};
use super::error::{Reason, retry};
use super::platform::Outgoing;
use super::record::{CardRecord, OpenCard};
use crate::ask::Fate;
use crate::ask::board::Posting;
use crate::disk::record::Stored;
use crate::question::{Answer, Outcome, Status};

/// A closed card is remembered for longer than a platform keeps a message that is about it.
const MEMORY: SignedDuration = SignedDuration::from_hours(25);
/// The platform remembers the key of a message for an hour.
const KEY_LIFE: SignedDuration = SignedDuration::from_mins(50);

/// The outcome without any text that was typed outside this chat, which may be a secret.
pub fn fit_to_show(outcome: &Outcome, chat: &ChatContext) -> Outcome {
    if outcome.via == chat.via {
        return outcome.clone();
    }
    outcome.map(|_, answer| {
        let is_pick = !answer.selected.is_empty() || answer.confirmed.is_some();
        if is_pick || answer.answer.is_none() {
            Answer {
                free_text: None,
                ..answer.clone()
            }
        } else {
            // As `Answered`, no words would read as the end of a check-in's conversation.
            Answer {
                remember: answer.remember,
                ..Answer::none(Status::Discussion)
            }
        }
    })
}

/// Writes the endings that dead or hurried askers left unwritten, and forgets old cards.
pub async fn close_orphans(chat: Arc<ChatContext>) {
    let store = &chat.store;
    store.sweep_temporary();
    for card in store.cards().into_iter().filter_map(Stored::found) {
        if card.content.is_some() {
            close_if_orphaned(&chat, &card.id).await;
        } else if card.ended.is_some_and(|end| age(end.at) > MEMORY) {
            store.remove(&card.id);
        }
    }
}

fn age(time: Timestamp) -> SignedDuration {
    time.duration_until(Timestamp::now())
}

async fn close_if_orphaned(chat: &ChatContext, id: &str) -> Option<()> {
    let _claim = chat.store.claim(id).ok()?;
    // Read again, because its updater may have finished just before the claim.
    let card = chat.store.read(id)?;
    let content = card.content.as_ref()?;
    let outcome = fit_to_show(&content.ending(&chat.board)?, chat);
    let sequel = Sequel {
        corrections: content.corrections,
        delivery: content
            .is_late
            .then(|| chat.board.delivery(id, content.corrections)),
        is_listening: false,
    };
    let is_ours = card.app_id == chat.platform.app_id();
    let message_id = match card.sent.last() {
        Some(sent) if is_ours => sent.message_id.clone(),
        None if is_ours && !chat.platform.knows_keys() => {
            let marked = chat.store.update(id, CardRecord::mark_unconfirmed).await;
            return marked.ok()?;
        }
        // Its asker died while sending it. The same key gives back the message that it made.
        None if is_ours && age(card.created_at) < KEY_LIFE => {
            let drawn = draw::closed(chat.style(), &content.posting, &outcome, sequel);
            let (what, key) = (Outgoing::Card(&drawn), content.send_key());
            let sent = retry(|| chat.platform.send(&card.receiver, what, None, &key));
            let sent = sent.await.ok()?;
            let mark = |card: &mut CardRecord| {
                card.mark_sent(content, &sent.message_id, sent.position);
            };
            chat.store.update(id, mark).await.ok()?;
            sent.message_id
        }
        _ => {
            chat.store.remove(id);
            return None;
        }
    };
    write_ending(chat, &message_id, &content.posting, &outcome, sequel).await;
    Some(())
}

/// Returns false if it is worth trying again.
pub async fn write_ending(
    chat: &ChatContext,
    message_id: &str,
    posting: &Posting,
    outcome: &Outcome,
    sequel: Sequel,
) -> bool {
    let outcome = &fit_to_show(outcome, chat);
    // What its asker still holds is lost if that dies, and the card must then say so.
    let fate = sequel.delivery.map(|delivery| delivery.fate);
    let is_held = matches!(fate, Some(Fate::Sending | Fate::Waiting));
    // If this process exits too soon, the next one finishes the job from the record.
    let end = |card: &mut CardRecord| {
        if is_held {
            card.content.get_or_insert_with(|| OpenCard::new(posting));
        }
        card.end(outcome);
        if let Some(content) = &mut card.content {
            content.is_late |= sequel.delivery.is_some();
            content.corrections = sequel.corrections;
        }
    };
    let _ = chat.store.update(&posting.id, end).await;
    let write = async |outcome: &Outcome| {
        let drawn = draw::closed(chat.style(), posting, outcome, sequel);
        chat.replace_card(message_id, &drawn).await
    };
    let written = match write(outcome).await {
        // The question passed the content review once, so it is the answer that does not.
        Err(error) if error.reason() == Reason::Content => write(&outcome.without_words()).await,
        other => other,
    };
    if let Err(error) = &written {
        log::warn!("The chat card does not show how its question ended: {error}");
    }
    let is_written = !written.is_err_and(|error| error.is_transient());
    if is_written && !is_held {
        let close = |card: &mut CardRecord| card.close(outcome);
        let _ = chat.store.update(&posting.id, close).await;
    }
    is_written
}
