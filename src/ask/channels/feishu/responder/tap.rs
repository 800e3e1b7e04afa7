//! A tap on a card's button.

use serde_json::Value;

use super::{Rebuff, no_longer_open, not_saved};
use crate::ask::board::Board;
use crate::ask::channels::feishu::Office;
use crate::ask::channels::feishu::card::{self, Action, Button, Tone, toast};
use crate::ask::channels::feishu::ledger::{Card, Content};
use crate::ask::channels::feishu::wire::Tap;
use crate::question::Language;

/// With no record there is no language either.
const UNKNOWN: &str = "This question is not open on the computer that got your tap. \
    收到点击的电脑上没有这个问题。";

pub async fn respond(office: &Office, tap: &Tap) -> Value {
    let Some(button) = Button::named(&tap.button) else {
        return toast(Tone::Info, UNKNOWN, None);
    };
    let on_card = |card: &mut Card| on_card(card, &button, tap, &office.board);
    match office.ledger.update(&button.step.id, on_card).await {
        Ok(Some(response)) => response,
        Err(failure) => toast(Tone::Error, &not_saved(Language::English, &failure), None),
        Ok(None) => toast(Tone::Info, UNKNOWN, None),
    }
}

fn on_card(card: &mut Card, button: &Button, tap: &Tap, board: &Board) -> Value {
    let (language, now) = (card.language(), card.now());
    if tap.sender != card.receiver {
        let words = language.pick(
            "Only the person who was asked can answer.",
            "只有被提问的人可以回答。",
        );
        return toast(Tone::Error, words, None);
    }
    // Its asker may have died before it could note the message.
    if *card.message_id.get_or_insert(tap.message_id.clone()) != tap.message_id {
        return toast(Tone::Info, UNKNOWN, None);
    }
    let Some(content) = &mut card.content else {
        return toast(Tone::Info, no_longer_open(language), None);
    };
    let acted = if content.ending(board).is_some() {
        Err(no_longer_open(language).into())
    } else if button.step.turn != content.turn {
        content.shown_at.get_or_insert(now);
        let words = language.pick("The card has moved on.", "卡片已更新。");
        return toast(Tone::Info, words, Some(content.draw_open()));
    } else {
        act(content, button, tap, board)
    };
    let ending = content.ending(board);
    let ending = ending.map(|outcome| card::closed(&content.posting, &outcome));
    match (acted, ending) {
        (Ok(()), Some(drawn)) => toast(Tone::Success, language.pick("Sent", "已发送"), Some(drawn)),
        (Ok(()), None) => {
            content.shown_at = Some(now);
            card::replacement(content.draw_open())
        }
        (Err(_), Some(drawn)) => toast(Tone::Info, no_longer_open(language), Some(drawn)),
        // The card stays, and with it what the person typed.
        (Err(rebuff), None) => toast(Tone::Error, &rebuff, None),
    }
}

fn act(content: &mut Content, button: &Button, tap: &Tap, board: &Board) -> Result<(), Rebuff> {
    match (button.reply(content.question(), &tap.form), button.action) {
        (Some(reply), _) => return content.answer(&reply, board),
        (None, Action::Cancel) => return content.cancel(board),
        (None, Action::Back) => content.go_back(board),
        (None, _) => {}
    }
    Ok(())
}
