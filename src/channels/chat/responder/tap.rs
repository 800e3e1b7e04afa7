//! A tap on a card's button.

use std::sync::Arc;

use serde_json::Value;

use super::update;
use crate::channels::chat::button::{Button, ButtonAction};
use crate::channels::chat::context::{ChatContext, not_saved};
use crate::channels::chat::platform::{Tap, TapResponse, Tone};
use crate::channels::chat::record::{CardRecord, OpenCard};
use crate::channels::chat::{draw, ending};
use crate::question::Verdict;
use crate::wording::{Language, Part, Text, chat as words};

pub async fn respond(chat: &Arc<ChatContext>, tap: &Tap) -> TapResponse {
    let Some(button) = &tap.button else {
        return unknown();
    };
    let on_card = |card: &mut CardRecord| on_card(card, button, tap, chat);
    match update(chat, &button.edition.id, on_card).await {
        Ok(Some(response)) if response.card.is_some() && !chat.platform.redraws_on_tap() => {
            // Only an ending is drawn here, and its asker may be dead.
            chat.asking.spawn(ending::close_orphans(chat.clone()));
            response
        }
        Ok(response) => response.unwrap_or_else(unknown),
        Err(failure) => {
            let card = chat.store.read(&button.edition.id);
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
    let is_elsewhere = *card.message_id.get_or_insert(tap.message_id.clone()) != tap.message_id;
    // Where keys are unknown, a lost reply leaves two copies of the card, and both are ours.
    if is_elsewhere && chat.platform.knows_keys() {
        return unknown();
    }
    let Some(content) = &mut card.content else {
        return say(Tone::Info, words::no_longer_open(), None);
    };
    let redraw = |content: &mut OpenCard| {
        if !chat.platform.redraws_on_tap() {
            content.changes += 1;
            return None;
        }
        content.shown_at.get_or_insert(now);
        Some(draw::open(chat.style(), content))
    };
    let acted = if content.ending(&chat.board).is_some() {
        Err(words::no_longer_open())
    } else if button.edition.number != content.edition {
        return say(Tone::Info, words::moved_on(), redraw(content));
    } else if content.awaits_pictures() {
        return say(Tone::Info, words::pictures_on_their_way(), None);
    } else if is_yes_to_unseen_text(content, button, chat) {
        // The validator would refuse it too, but leave the person on a page with no way on.
        return say(Tone::Error, words::read_to_the_end(), redraw(content));
    } else {
        let question = content.question().clone();
        let effect = (content.state).tap(&question, chat.style(), button.action, &tap.filled);
        content.take(effect, chat)
    };
    let ending = content.ending(&chat.board);
    let ending = ending.map(|outcome| draw::closed(chat.style(), &content.posting, &outcome));
    match (acted, ending) {
        (Ok(()), Some(drawn)) => say(Tone::Success, words::sent(), Some(drawn)),
        (Ok(()), None) => TapResponse {
            toast: None,
            card: redraw(content),
        },
        (Err(_), Some(drawn)) => say(Tone::Info, words::no_longer_open(), Some(drawn)),
        // The card stays, and with it what the person typed.
        (Err(why), None) => say(Tone::Error, why, None),
    }
}

fn is_yes_to_unseen_text(content: &OpenCard, button: &Button, chat: &ChatContext) -> bool {
    let question = content.question();
    question.option_saying(Verdict::Yes).map(ButtonAction::Pick) == Some(button.action)
        && !content.state.has_shown_all(question, chat.style())
}
