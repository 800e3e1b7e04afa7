//! A message typed in the chat. It answers a card only when there is no doubt which.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::json;

use super::{Rebuff, no_longer_open, not_saved};
use crate::ask::board::Board;
use crate::ask::channels::feishu::Office;
use crate::ask::channels::feishu::ledger::Card;
use crate::ask::channels::feishu::wire::Text;
use crate::disk::record::Stored;
use crate::question::Reply;

/// A card that closed this recently may be what the person began to answer.
const RECENT_MS: i64 = 60_000;
/// How long to wait for the asker to note a card, or its next question, that is on its way.
const LANDING: Duration = Duration::from_millis(1_500);

pub async fn respond(office: &Arc<Office>, text: Text) {
    let (cards, knows_all) = cards_of_sender(office, &text).await;
    let mut meant = cards.iter().filter(|card| may_mean(&text, card));
    let rebuff = match (meant.next(), meant.next()) {
        (Some(card), None)
            if card.message_id.is_some() && (knows_all || !text.quoted.is_empty()) =>
        {
            let on_card = |card: &mut Card| on_card(card, &text, &office.board);
            match office.ledger.update(&card.id, on_card).await {
                Ok(result) => result.and_then(Result::err),
                Err(failure) => Some(not_saved(card.language(), &failure)),
            }
        }
        _ => {
            let on_show = cards.iter().find(|card| was_on_show(card, text.created_at));
            on_show.map(ask_for_a_quote)
        }
    };
    if let Some(rebuff) = rebuff {
        office.desk.spawn(tell(office.clone(), text, rebuff));
    }
}

/// Also tells whether every card could be read: one of a newer version may be on show too.
async fn cards_of_sender(office: &Office, text: &Text) -> (Vec<Card>, bool) {
    let started = Instant::now();
    loop {
        let stored = office.ledger.cards();
        let knows_all = !stored.iter().any(|it| matches!(it, Stored::Newer(_)));
        let cards = stored.into_iter().filter_map(Stored::found);
        let cards: Vec<_> = cards
            .filter(|card| card.app_id == office.api.app.id && card.receiver == text.sender)
            .collect();
        if !cards.iter().any(Card::is_on_its_way) || started.elapsed() > LANDING {
            return (cards, knows_all);
        }
        tokio::time::sleep(Duration::from_millis(25)).await;
    }
}

fn may_mean(text: &Text, card: &Card) -> bool {
    if text.quoted.is_empty() {
        return was_on_show(card, text.created_at);
    }
    (card.message_id.as_ref()).is_some_and(|id| text.quoted.contains(id))
}

/// Judged by when the message was written, so that a redelivery gets the same verdict.
fn was_on_show(card: &Card, time: i64) -> bool {
    card.sent_at <= time
        && card
            .closed_at
            .is_none_or(|closed| time - RECENT_MS < closed)
}

fn ask_for_a_quote(card: &Card) -> Rebuff {
    let words = card.language().pick(
        "Which question is that for? Choose Reply on its card and send it again.",
        "这是在回答哪个问题？请在对应的卡片上选择“回复”，再发一次。",
    );
    words.to_owned()
}

fn on_card(card: &mut Card, text: &Text, board: &Board) -> Result<(), Rebuff> {
    if card.heard.contains(&text.message_id) || text.created_at < card.sent_at {
        return Ok(());
    }
    card.heard.push(text.message_id.clone());
    let language = card.language();
    let content = card.content.as_mut();
    let content = content.filter(|content| content.ending(board).is_none());
    let content = content.ok_or(no_longer_open(language))?;
    if content.shown_at.is_none_or(|shown| text.created_at < shown) {
        let words = language.pick(
            "That came before the next question was shown. Look at the card and answer again.",
            "这条消息早于下一个问题出现。请查看卡片后重新回答。",
        );
        return Err(words.into());
    }
    let only_text = language.pick("Only text can be an answer.", "只能用文字回答。");
    content.answer(&Reply::text(text.words.as_ref().ok_or(only_text)?), board)
}

/// A chat message is markup, which is safe only because no rebuff of text quotes anyone.
async fn tell(office: Arc<Office>, text: Text, rebuff: Rebuff) {
    // A key made from the message keeps a redelivery from saying it twice.
    let key: String = text.message_id.chars().take(50).collect();
    let message = ("text", &json!({"text": rebuff}));
    if let Err(error) = office.api.send(&text.sender, message, &key, || true).await {
        log::warn!("Could not say in Feishu why a reply was not taken: {error}");
    }
}
