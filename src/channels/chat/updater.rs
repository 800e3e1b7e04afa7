//! Sending a card and keeping it true, to its end.

use std::sync::Arc;

use jiff::Timestamp;
use serde_json::Value;
use tokio::sync::Notify;

use super::error::{Error, Reason, retry, retry_while};
use super::link::Link;
use super::platform::Outgoing;
use super::store::{CardLock, CardRecord, CardStore, OpenCard, Refusal};
use super::{ChatContext, card, pictures};
use crate::ask::Ticket;
use crate::ask::board::Posting;
use crate::disk::record::Stored;
use crate::question::Outcome;

/// A closed card is remembered for longer than a question can last, because a message that is
/// delivered late must be judged by the cards that were on show when it was written.
const MEMORY_MS: i64 = 25 * 3_600_000;
/// The platform remembers the key of a message for an hour.
const KEY_LIFE_MS: i64 = 50 * 60_000;

pub struct CardUpdater {
    chat: Arc<ChatContext>,
    ticket: Arc<Ticket>,
    message_id: String,
    _claim: CardLock,
}

impl CardUpdater {
    /// `None` if the question was settled before the card could go.
    pub async fn send(
        chat: &Arc<ChatContext>,
        ticket: &Arc<Ticket>,
        receiver: String,
    ) -> Result<Option<Self>, Error> {
        let ChatContext {
            platform, store, ..
        } = &**chat;
        let is_open = || ticket.outcome().is_none();
        if !is_open() {
            return Ok(None);
        }
        let mut card = CardRecord::new(&ticket.posting, platform.app_id(), receiver);
        let _claim = store.claim(&card.id)?;
        // First, so that no tap, and no message about its pictures, can come before its record.
        store.write(&card).await?;
        let pictures = tokio::select! {
            biased;
            _ = ticket.settled() => {
                let _ = store.update(&card.id, CardRecord::close).await;
                return Ok(None);
            }
            shown = pictures::show(chat, &card.receiver, &ticket.posting) => shown,
        };
        if let Some(content) = card.content.as_mut().filter(|_| !pictures.is_empty()) {
            content.pictures = pictures;
            store.write(&card).await?;
        }
        let drawn = (card.content.as_ref()).map(|content| card::open(chat.style(), content));
        let (drawn, key) = (drawn.unwrap_or_default(), card.send_key());
        let send = || platform.send(&card.receiver, Outgoing::Card(&drawn), &key);
        let sent = match retry_while(is_open, send).await {
            Ok(sent) => sent,
            Err(error) => {
                note_failure(store, &card, &error).await;
                return if is_open() { Err(error) } else { Ok(None) };
            }
        };
        store.set_refusal(None);
        let message_id = sent.message_id.clone();
        let mark = |card: &mut CardRecord| card.mark_sent(sent.message_id, sent.created_at);
        if let Err(failure) = store.update(&card.id, mark).await {
            log::warn!("Typed replies in the chat will not work: {failure}");
        }
        Ok(Some(Self {
            chat: chat.clone(),
            ticket: ticket.clone(),
            message_id,
            _claim,
        }))
    }

    /// Holds the link while the question is open, then writes the ending.
    pub async fn keep(self, link: Arc<Link>) {
        let outcome = self.follow().await;
        drop(link);
        let (chat, posting) = (&self.chat, &self.ticket.posting);
        // If this process exits too soon, the next one finishes the job from the record.
        let note = |card: &mut CardRecord| {
            if let Some(content) = &mut card.content {
                content.outcome = Some(outcome.clone());
            }
        };
        let _ = chat.store.update(&posting.id, note).await;
        write_ending(chat, &self.message_id, posting, &outcome).await;
    }

    /// Only the updater edits the message, so an old drawing cannot land on top of the ending.
    async fn follow(&self) -> Outcome {
        let (watcher, rang) = (self.chat.asking.watcher(&self.chat.board), Notify::new());
        let listening = watcher.on_each_change(&self.ticket.posting.id, || rang.notify_one());
        let mut listening = std::pin::pin!(listening);
        let mut drawn = (0, 0);
        loop {
            tokio::select! {
                biased;
                outcome = self.ticket.settled() => return outcome,
                () = rang.notified() => {
                    tokio::select! {
                        outcome = self.ticket.settled() => return outcome,
                        () = pictures::fetch(&self.chat, &self.ticket.posting.id) => {}
                    }
                    self.draw_changes(&mut drawn).await;
                }
                () = &mut listening => {}
            }
        }
    }

    /// `drawn` is the turn and the count of changes that were last dealt with.
    async fn draw_changes(&self, drawn: &mut (u32, u32)) {
        let (store, id) = (&self.chat.store, &self.ticket.posting.id);
        let is_due = |it: &OpenCard| {
            let is_new_turn = it.shown_at.is_none() && it.turn != drawn.0;
            it.outcome.is_none() && (is_new_turn || it.changes != drawn.1)
        };
        let Some(content) = store.read(id).and_then(|card| card.content.filter(is_due)) else {
            return;
        };
        let card = card::open(self.chat.style(), &content);
        match replace_card(&self.chat, &self.message_id, &card).await {
            Ok(time) => {
                let mark = |card: &mut CardRecord| card.mark_shown(content.turn, time);
                let _ = store.update(id, mark).await;
            }
            Err(error) => {
                log::warn!("The chat card is not up to date: {error}");
                if let Some(pause) = error.pause() {
                    let _ = tokio::time::timeout(pause, self.ticket.settled()).await;
                    return;
                }
            }
        }
        *drawn = (content.turn, content.changes);
    }
}

async fn note_failure(store: &CardStore, card: &CardRecord, error: &Error) {
    let Error::Refused { code, message, .. } = error else {
        let _ = store.update(&card.id, CardRecord::mark_unconfirmed).await;
        return;
    };
    store.remove(&card.id);
    if error.reason() == Reason::SetUp {
        store.set_refusal(Some(&Refusal {
            app_id: card.app_id.clone(),
            receiver: card.receiver.clone(),
            code: *code,
            message: message.clone(),
        }));
    }
}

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
            let drawn = card::closed(chat.style(), &content.posting, &outcome);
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
async fn replace_card(chat: &ChatContext, id: &str, card: &Value) -> Result<Timestamp, Error> {
    let attempt = || async {
        let began = Timestamp::now();
        chat.platform.replace_card(id, card).await.map(|()| began)
    };
    retry(attempt).await
}

async fn write_ending(chat: &ChatContext, message_id: &str, posting: &Posting, outcome: &Outcome) {
    let write = async |outcome: &Outcome| {
        let drawn = card::closed(chat.style(), posting, outcome);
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
