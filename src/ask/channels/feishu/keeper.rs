//! Sending a card and keeping it true, to its end.

use std::sync::Arc;

use tokio::sync::Notify;

use super::ledger::{Card, Claim, Ledger, Refusal};
use super::link::Link;
use super::wire::Error;
use super::{Office, card};
use crate::ask::Ticket;
use crate::ask::board::Posting;
use crate::disk::record::Stored;
use crate::question::Outcome;

/// A closed card is remembered for longer than a question can last, because a message that is
/// delivered late must be judged by the cards that were on show when it was written.
const MEMORY_MS: i64 = 25 * 3_600_000;
/// The platform remembers the key of a message for an hour.
const KEY_LIFE_MS: i64 = 50 * 60_000;

pub struct Keeper {
    office: Arc<Office>,
    ticket: Arc<Ticket>,
    message_id: String,
    _claim: Claim,
}

impl Keeper {
    /// `None` if the question was settled before the card could go.
    pub async fn send(
        office: &Arc<Office>,
        ticket: &Arc<Ticket>,
        receiver: String,
    ) -> Result<Option<Self>, Error> {
        let Office { api, ledger, .. } = &**office;
        let is_open = || ticket.outcome().is_none();
        if !is_open() {
            return Ok(None);
        }
        let card = Card::new(&ticket.posting, &api.app.id, receiver);
        let _claim = ledger.claim(&card.id)?;
        // First, so that no tap can come before its record.
        ledger.write(&card).await?;
        let drawn = card.content.as_ref().map(|content| content.draw_open());
        let message = ("interactive", &drawn.unwrap_or_default());
        let key = card.send_key();
        let sent = match api.send(&card.receiver, message, &key, is_open).await {
            Ok(sent) => sent,
            Err(error) => {
                note_failure(ledger, &card, &error).await;
                return if is_open() { Err(error) } else { Ok(None) };
            }
        };
        ledger.set_refusal(None);
        let message_id = sent.message_id.clone();
        let mark = |card: &mut Card| card.mark_sent(sent.message_id, sent.created_at);
        if let Err(failure) = ledger.update(&card.id, mark).await {
            log::warn!("Typed replies in Feishu will not work: {failure}");
        }
        Ok(Some(Self {
            office: office.clone(),
            ticket: ticket.clone(),
            message_id,
            _claim,
        }))
    }

    /// Holds the link while the question is open, then writes the ending.
    pub async fn keep(self, link: Arc<Link>) {
        let outcome = self.follow().await;
        drop(link);
        let (office, posting) = (&self.office, &self.ticket.posting);
        // If this process exits too soon, the next one finishes the job from the record.
        let note = |card: &mut Card| {
            if let Some(content) = &mut card.content {
                content.outcome = Some(outcome.clone());
            }
        };
        let _ = office.ledger.update(&posting.id, note).await;
        write_ending(office, &self.message_id, posting, &outcome).await;
    }

    /// Only the keeper edits the message, so an old drawing cannot land on top of the ending.
    async fn follow(&self) -> Outcome {
        if self.ticket.request().questions().len() == 1 {
            return self.ticket.settled().await;
        }
        let (bell, rang) = (self.office.desk.bell(&self.office.board), Notify::new());
        let mut listening = std::pin::pin!(bell.on_each_ring(|| rang.notify_one()));
        let mut tried_turn = 0;
        loop {
            tokio::select! {
                biased;
                outcome = self.ticket.settled() => return outcome,
                () = rang.notified() => self.draw_next_turn(&mut tried_turn).await,
                () = &mut listening => {}
            }
        }
    }

    /// A tap gets the next question in its response. A typed reply has no response.
    async fn draw_next_turn(&self, tried_turn: &mut u32) {
        let (Office { api, ledger, .. }, id) = (&*self.office, &self.ticket.posting.id);
        let content = ledger.read(id).and_then(|card| card.content);
        let Some(content) = content.filter(|it| it.shown_at.is_none() && it.turn != *tried_turn)
        else {
            return;
        };
        *tried_turn = content.turn;
        let drawn = content.draw_open();
        match api.replace_card(&self.message_id, &drawn).await {
            Ok(time) => {
                let mark = |card: &mut Card| card.mark_shown(content.turn, time);
                let _ = ledger.update(id, mark).await;
            }
            Err(error) => log::warn!("The Feishu card still shows the last question: {error}"),
        }
    }
}

async fn note_failure(ledger: &Ledger, card: &Card, error: &Error) {
    let Error::Refused { code, message, .. } = error else {
        let _ = ledger.update(&card.id, Card::mark_unconfirmed).await;
        return;
    };
    ledger.remove(&card.id);
    if !error.is_passing() && !error.is_about_content() {
        ledger.set_refusal(Some(&Refusal {
            app_id: card.app_id.clone(),
            receiver: card.receiver.clone(),
            code: *code,
            message: message.clone(),
        }));
    }
}

/// Writes the endings that dead or hurried askers left unwritten, and forgets old cards.
pub async fn close_orphans(office: Arc<Office>) {
    let ledger = &office.ledger;
    ledger.sweep_temporary();
    for card in ledger.cards().into_iter().filter_map(Stored::found) {
        match card.closed_at {
            Some(time) if card.now().saturating_sub(time) > MEMORY_MS => ledger.remove(&card.id),
            Some(_) => {}
            None => _ = close_if_orphaned(&office, &card.id).await,
        }
    }
}

async fn close_if_orphaned(office: &Office, id: &str) -> Option<()> {
    let _claim = office.ledger.claim(id).ok()?;
    // Read again, because its keeper may have finished just before the claim.
    let card = office.ledger.read(id)?;
    let content = card.content.as_ref()?;
    let outcome = content.ending(&office.board)?;
    let is_ours = card.app_id == office.api.app.id;
    let message_id = match card.message_id.clone() {
        Some(message_id) if is_ours => message_id,
        // Its asker died while sending it. The same key gives back the message that it made.
        None if is_ours && card.now().saturating_sub(card.sent_at) < KEY_LIFE_MS => {
            let message = ("interactive", &card::closed(&content.posting, &outcome));
            let key = card.send_key();
            let sent = office.api.send(&card.receiver, message, &key, || true);
            let sent = sent.await.ok()?;
            let mark = |card: &mut Card| card.message_id = Some(sent.message_id.clone());
            office.ledger.update(id, mark).await.ok()?;
            sent.message_id
        }
        _ => {
            office.ledger.remove(id);
            return None;
        }
    };
    write_ending(office, &message_id, &content.posting, &outcome).await;
    Some(())
}

async fn write_ending(office: &Office, message_id: &str, posting: &Posting, outcome: &Outcome) {
    let write = async |outcome: &Outcome| {
        let drawn = card::closed(posting, outcome);
        office.api.replace_card(message_id, &drawn).await
    };
    let written = match write(outcome).await {
        // The question passed the content review once, so it is the answer that does not.
        Err(error) if error.is_about_content() => write(&outcome.without_words()).await,
        other => other,
    };
    if let Err(error) = &written {
        log::warn!("The Feishu card does not show how its question ended: {error}");
    }
    if !written.is_err_and(|error| error.is_passing()) {
        let _ = office.ledger.update(&posting.id, Card::close).await;
    }
}
