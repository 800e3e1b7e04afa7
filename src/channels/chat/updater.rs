//! Sending a card and keeping it true, to its end.

use std::sync::Arc;

use tokio::sync::Notify;

use super::context::ChatContext;
use super::ending::{replace_card, write_ending};
use super::error::{Error, Reason, retry_while};
use super::link::Link;
use super::platform::Outgoing;
use super::record::{CardRecord, LastRefusal, OpenCard};
use super::store::{CardLock, CardStore};
use super::{draw, pictures};
use crate::ask::Ticket;
use crate::question::Outcome;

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
        let drawn = (card.content.as_ref()).map(|content| draw::open(chat.style(), content));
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

    /// `drawn` is the edition and the count of changes that were last dealt with.
    async fn draw_changes(&self, drawn: &mut (u32, u32)) {
        let (store, id) = (&self.chat.store, &self.ticket.posting.id);
        let is_due = |it: &OpenCard| {
            let is_new_edition = it.shown_at.is_none() && it.edition != drawn.0;
            it.outcome.is_none() && (is_new_edition || it.changes != drawn.1)
        };
        let Some(content) = store.read(id).and_then(|card| card.content.filter(is_due)) else {
            return;
        };
        let card = draw::open(self.chat.style(), &content);
        match replace_card(&self.chat, &self.message_id, &card).await {
            Ok(time) => {
                let mark = |card: &mut CardRecord| card.mark_shown(content.edition, time);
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
        *drawn = (content.edition, content.changes);
    }
}

async fn note_failure(store: &CardStore, card: &CardRecord, error: &Error) {
    let Error::Refused { code, message, .. } = error else {
        let _ = store.update(&card.id, CardRecord::mark_unconfirmed).await;
        return;
    };
    store.remove(&card.id);
    if error.reason() == Reason::SetUp {
        store.set_refusal(Some(&LastRefusal {
            app_id: card.app_id.clone(),
            receiver: card.receiver.clone(),
            code: *code,
            message: message.clone(),
        }));
    }
}
