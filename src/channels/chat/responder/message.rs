//! A message typed in the chat. It answers a card only when there is no doubt which.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::update;
use crate::channels::chat::context::{ChatContext, not_saved, tell};
use crate::channels::chat::platform::Message;
use crate::channels::chat::record::{CardRecord, OpenCard};
use crate::disk::record::Stored;
use crate::question::{Invalid, limits};
use crate::wording::{Part, Text, chat as words};

/// A card that closed this recently may be what the person began to answer.
const RECENT_MS: i64 = 60_000;
/// How long to wait for the asker to note a card, or its next question, that is on its way.
const LANDING: Duration = Duration::from_millis(1_500);

pub async fn respond(chat: &Arc<ChatContext>, message: Message) {
    let (cards, knows_all) = cards_of_sender(chat, &message).await;
    if (cards.iter()).any(|card| card.heard.contains(&message.message_id)) {
        return;
    }
    let why = match card_meant(&cards, knows_all, &message, chat) {
        Some(card) => {
            let on_card = |card: &mut CardRecord| on_card(card, &message, chat);
            let why = match update(chat, &card.id, on_card).await {
                Ok(result) => result.and_then(Result::err),
                Err(failure) => Some(not_saved(&failure)),
            };
            why.map(|why| why.to(card.language()))
        }
        None => on_any_card(&cards, &message, words::which_question()),
    };
    remark(chat, message, why);
}

pub async fn refuse_command(chat: &Arc<ChatContext>, message: Message) {
    let (cards, _) = cards_of_sender(chat, &message).await;
    let why = on_any_card(&cards, &message, words::command_is_no_answer());
    remark(chat, message, why);
}

/// In the language of a card that was on show. With none, there is nothing to say.
fn on_any_card(cards: &[CardRecord], message: &Message, why: Text) -> Option<String> {
    let mut on_show = (cards.iter()).filter(|card| was_on_show(card, message.created_at));
    on_show.next().map(|card| why.to(card.language()))
}

fn remark(chat: &Arc<ChatContext>, message: Message, why: Option<String>) {
    if let Some(why) = why {
        // A key made from the message keeps a redelivery from saying it twice.
        let key: String = message.message_id.chars().take(50).collect();
        let teller = chat.clone();
        (chat.asking).spawn(async move { tell(&teller, &message.sender, &why, &key).await });
    }
}

/// Also tells whether every card could be read: one of a newer version may be on show too.
async fn cards_of_sender(chat: &ChatContext, message: &Message) -> (Vec<CardRecord>, bool) {
    let started = Instant::now();
    loop {
        let stored = chat.store.cards();
        let knows_all = !stored.iter().any(|it| matches!(it, Stored::Newer(_)));
        let cards = stored.into_iter().filter_map(Stored::found);
        let cards: Vec<_> = cards
            .filter(|card| card.app_id == chat.platform.app_id() && card.receiver == message.sender)
            .collect();
        if !cards.iter().any(CardRecord::is_on_its_way) || started.elapsed() > LANDING {
            return (cards, knows_all);
        }
        tokio::time::sleep(Duration::from_millis(25)).await;
    }
}

fn card_meant<'a>(
    cards: &'a [CardRecord],
    knows_all: bool,
    message: &Message,
    chat: &ChatContext,
) -> Option<&'a CardRecord> {
    let mut meant = Vec::from_iter(cards.iter().filter(|card| may_mean(message, card)));
    if meant.len() > 1 {
        let open = |card: &'a CardRecord| {
            (card.content.as_ref()).filter(|content| content.ending(&chat.board).is_none())
        };
        let has_rival = meant.iter().filter_map(|card| open(card)).count() > 1;
        meant.retain(|card| open(card).is_some_and(|it| waits_for(it, message, has_rival, chat)));
    }
    let [card] = meant[..] else {
        return None;
    };
    let is_sure = !message.quoted.is_empty() || (knows_all && card.sent_at <= message.created_at);
    (card.message_id.is_some() && is_sure).then_some(card)
}

/// Whether the message would fill in a note or the confirm word, which still leaves the answer to
/// a tap. Beside another open card, a note that has been typed is not waiting for more.
fn waits_for(content: &OpenCard, message: &Message, has_rival: bool, chat: &ChatContext) -> bool {
    let (question, state) = (content.question(), &content.state);
    let has_note = state.filled.as_ref().is_some_and(|it| !it.text.is_empty());
    let is_note = state.is_noting(question) && !(has_rival && has_note);
    let typed = message.words.as_deref().unwrap_or_default().trim();
    let is_word = (question.confirm_word()).is_some_and(|word| word.eq_ignore_ascii_case(typed));
    let is_alone = message.pictures.is_empty() && !content.awaits_pictures();
    !chat.style().has_boxes() && (is_note || (is_word && is_alone))
}

fn may_mean(message: &Message, card: &CardRecord) -> bool {
    if message.quoted.is_empty() {
        return was_on_show(card, message.created_at);
    }
    (card.message_id.as_ref()).is_some_and(|id| message.quoted.contains(id))
}

/// Judged by when the message was written, so that a redelivery gets the same verdict.
fn was_on_show(card: &CardRecord, time: i64) -> bool {
    card.sent_at.saturating_sub(card.lead_ms) <= time
        && card
            .closed_at
            .is_none_or(|closed| time - RECENT_MS < closed)
}

fn on_card(card: &mut CardRecord, message: &Message, chat: &ChatContext) -> Result<(), Text> {
    if card.heard.contains(&message.message_id) {
        return Ok(());
    }
    card.heard.push(message.message_id.clone());
    let content = card.content.as_mut();
    let content = content.filter(|content| content.ending(&chat.board).is_none());
    let content = content.ok_or_else(words::no_longer_open)?;
    if content
        .shown_at
        .is_none_or(|shown| message.created_at < shown)
    {
        return Err(words::too_early());
    }
    let words = message
        .words
        .as_ref()
        .ok_or_else(words::only_text_or_pictures)?;
    if !message.pictures.is_empty() || content.awaits_pictures() {
        return leave_to_asker(content, words, &message.pictures);
    }
    let question = content.question().clone();
    let effect = content.state.hear(&question, chat.style(), words);
    content.take(effect.map_err(|invalid| invalid.explain())?, chat)?;
    content.changes += 1;
    Ok(())
}

/// Words that follow a picture closely are its caption.
fn leave_to_asker(content: &mut OpenCard, words: &str, pictures: &[String]) -> Result<(), Text> {
    if !content.question().takes_pictures() {
        return Err(Invalid::NoPictures.explain());
    }
    let arrival = content.arrival.as_mut().ok_or_else(words::only_text)?;
    if content.state.attachments.len() + arrival.pictures.len() + pictures.len() > limits::PICTURES
    {
        return Err(Invalid::TooManyPictures.explain());
    }
    arrival.pictures.extend_from_slice(pictures);
    arrival.words = format!("{}\n{words}", arrival.words).trim().to_owned();
    Ok(())
}
