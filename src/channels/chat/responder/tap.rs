//! A tap on a card's button.

use serde_json::Value;

use super::not_saved;
use crate::channels::chat::ChatContext;
use crate::channels::chat::button::{Button, ButtonAction};
use crate::channels::chat::platform::{Tap, TapResponse, Tone};
use crate::channels::chat::store::{CardRecord, OpenCard};
use crate::wording::{Language, Part, Text, chat as words};

pub async fn respond(chat: &ChatContext, tap: &Tap) -> TapResponse {
    let Some(button) = &tap.button else {
        return unknown();
    };
    let on_card = |card: &mut CardRecord| on_card(card, button, tap, chat);
    match chat.store.update(&button.turn.id, on_card).await {
        Ok(response) => response.unwrap_or_else(unknown),
        Err(failure) => {
            let card = chat.store.read(&button.turn.id);
            let language = card.map_or(Language::of_person(), |card| card.language());
            toast(Tone::Error, not_saved(&failure).to(language), None)
        }
    }
}

/// With no record there is no language either.
fn unknown() -> TapResponse {
    let both = [Language::English, Language::Chinese].map(|it| words::not_open_here().to(it));
    toast(Tone::Info, both.join(" "), None)
}

fn toast(tone: Tone, words: String, card: Option<Value>) -> TapResponse {
    let toast = Some((tone, words));
    TapResponse { toast, card }
}

fn on_card(card: &mut CardRecord, button: &Button, tap: &Tap, chat: &ChatContext) -> TapResponse {
    let (language, now) = (card.language(), card.now());
    let say = |tone, words: Text, card| toast(tone, words.to(language), card);
    if tap.sender != card.receiver {
        return say(Tone::Error, words::not_for_you(), None);
    }
    // Its asker may have died before it could note the message.
    if *card.message_id.get_or_insert(tap.message_id.clone()) != tap.message_id {
        return unknown();
    }
    let Some(content) = &mut card.content else {
        return say(Tone::Info, words::no_longer_open(), None);
    };
    let acted = if content.ending(&chat.board).is_some() {
        Err(words::no_longer_open())
    } else if button.turn.number != content.turn {
        content.shown_at.get_or_insert(now);
        return say(Tone::Info, words::moved_on(), Some(content.draw_open(chat)));
    } else {
        act(content, button, tap, chat)
    };
    let ending = content.ending(&chat.board);
    let ending = ending.map(|outcome| chat.platform.draw_closed(&content.posting, &outcome));
    match (acted, ending) {
        (Ok(()), Some(drawn)) => say(Tone::Success, words::sent(), Some(drawn)),
        (Ok(()), None) => {
            content.shown_at = Some(now);
            let card = Some(content.draw_open(chat));
            TapResponse { toast: None, card }
        }
        (Err(_), Some(drawn)) => say(Tone::Info, words::no_longer_open(), Some(drawn)),
        // The card stays, and with it what the person typed.
        (Err(why), None) => say(Tone::Error, why, None),
    }
}

fn act(content: &mut OpenCard, button: &Button, tap: &Tap, chat: &ChatContext) -> Result<(), Text> {
    match (button.reply(content.question(), &tap.filled), button.action) {
        (Some(reply), _) => return content.answer(&reply, chat),
        (None, ButtonAction::Cancel) => return content.cancel(chat),
        (None, ButtonAction::Back) => content.go_back(chat),
        (None, _) => {}
    }
    Ok(())
}
