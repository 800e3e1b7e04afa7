//! Writing on a card how its question ended, also when its asker could not.

use std::sync::Arc;

use jiff::Timestamp;
use serde_json::Value;

use super::context::ChatContext;
use super::draw;
use super::error::{Error, Reason, retry};
use super::platform::Outgoing;
use super::record::CardRecord;
use crate::ask::board::Posting;
use crate::disk::record::Stored;
use crate::question::Outcome;

/// A closed card is remembered for longer than a question can last, because a message that is
/// delivered late must be judged by the cards that were on show when it was written.
const MEMORY_MS: i64 = 25 * 3_600_000;
/// The platform remembers the key of a message for an hour.
const KEY_LIFE_MS: i64 = 50 * 60_000;

/// Writes the endings that dead or hurried askers left unwritten, and forgets old cards.
pub async fn close_orphans(chat: Arc<ChatContext>) {
    let store = &chat.store;
    store.sweep_temporary();
    for card in store.cards().into_iter().filter_map(Stored::found) {
        match card.closed_at {
            Some(time) if card.now().saturating_sub(time) > MEMORY_MS => store.remove(&card.id),
            Some(_) => {}
            None => _ = close_if_orphaned(&chat, &card.id).await,
        }
    }
}

async fn close_if_orphaned(chat: &ChatContext, id: &str) -> Option<()> {
    let _claim = chat.store.claim(id).ok()?;
    // Read again, because its updater may have finished just before the claim.
    let card = chat.store.read(id)?;
    let content = card.content.as_ref()?;
    let outcome = content.ending(&chat.board)?;
    let is_ours = card.app_id == chat.platform.app_id();
    let message_id = match card.message_id.clone() {
        Some(message_id) if is_ours => message_id,
        None if is_ours && !chat.platform.knows_keys() => {
            return chat
                .store
                .update(id, CardRecord::mark_unconfirmed)
                .await
                .ok()?;
        }
        // Its asker died while sending it. The same key gives back the message that it made.
        None if is_ours && card.now().saturating_sub(card.sent_at) < KEY_LIFE_MS => {
            let drawn = draw::closed(chat.style(), &content.posting, &outcome);
            let key = card.send_key();
            let sent = retry(|| {
                chat.platform
                    .send(&card.receiver, Outgoing::Card(&drawn), &key)
            });
            let sent = sent.await.ok()?;
            let mark = |card: &mut CardRecord| card.message_id = Some(sent.message_id.clone());
            chat.store.update(id, mark).await.ok()?;
            sent.message_id
        }
        _ => {
            chat.store.remove(id);
            return None;
        }
    };
    write_ending(chat, &message_id, &content.posting, &outcome).await;
    Some(())
}

/// Returns the earliest time at which the person can have seen the new card.
pub async fn replace_card(chat: &ChatContext, id: &str, card: &Value) -> Result<Timestamp, Error> {
    let attempt = || async {
        let began = Timestamp::now();
        chat.platform.replace_card(id, card).await.map(|()| began)
    };
    retry(attempt).await
}

pub async fn write_ending(
    chat: &ChatContext,
    message_id: &str,
    posting: &Posting,
    outcome: &Outcome,
) {
    let write = async |outcome: &Outcome| {
        let drawn = draw::closed(chat.style(), posting, outcome);
        replace_card(chat, message_id, &drawn).await
    };
    let written = match write(outcome).await {
        // The question passed the content review once, so it is the answer that does not.
        Err(error) if error.reason() == Reason::Content => write(&outcome.without_words()).await,
        other => other,
    };
    if let Err(error) = &written {
        log::warn!("The chat card does not show how its question ended: {error}");
    }
    if !written.is_err_and(|error| error.is_transient()) {
        let _ = chat.store.update(&posting.id, CardRecord::close).await;
    }
}
