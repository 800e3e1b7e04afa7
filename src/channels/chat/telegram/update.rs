//! The updates that matter: a tap on a card, and a message to the bot, new or edited.

use serde_json::Value;

use super::card::LONGEST_TEXT;
use crate::channels::chat::button::Button;
use crate::channels::chat::message::{Message, Position, Split};
use crate::channels::chat::platform::{Event, Tap};
use crate::question::ReplyDraft;

pub fn parse(update: &Value) -> Option<Event> {
    match update.get("callback_query") {
        Some(query) => tap(query).map(Event::Tap),
        None => message(update.get("edited_message").unwrap_or(&update["message"])),
    }
}

fn tap(query: &Value) -> Option<Tap> {
    Some(Tap {
        sender: query["from"]["id"].as_i64()?.to_string(),
        message_id: message_id(&query["message"])?,
        button: query["data"].as_str().and_then(Button::named),
        filled: ReplyDraft::default(),
    })
}

fn message(message: &Value) -> Option<Event> {
    if message["chat"]["type"] != "private" || message["from"]["is_bot"] == true {
        return None;
    }
    let sender = message["from"]["id"].as_i64()?.to_string();
    let text = message["text"].as_str();
    // The Start button sends this, also when the bot is unblocked.
    if let Some(("/start", code)) = text.map(|it| it.split_once(' ').unwrap_or((it, ""))) {
        let code = code.to_owned();
        return Some(Event::Greeting { sender, code });
    }
    let picture = picture(message);
    let caption = picture.map(|_| message["caption"].as_str().unwrap_or_default());
    let entities = message
        .get("entities")
        .unwrap_or(&message["caption_entities"]);
    let event = if is_command(message) {
        Event::Command
    } else {
        Event::Message
    };
    Some(event(Message {
        sender,
        message_id: message_id(message)?,
        quoted: Vec::from_iter(message_id(&message["reply_to_message"])),
        position: position(message)?,
        revision: message["edit_date"].as_u64(),
        split: text.and_then(split),
        words: text.or(caption).map(|words| spelt_out(words, entities)),
        pictures: Vec::from_iter(picture.map(str::to_owned)),
    }))
}

/// Whether Telegram has marked the whole text as a command.
fn is_command(message: &Value) -> bool {
    let length = message["text"].as_str().map_or(0, str::len);
    let mut entities = message["entities"].as_array().into_iter().flatten();
    entities.any(|it| it["type"] == "bot_command" && it["offset"] == 0 && it["length"] == length)
}

/// The largest size of a photo, or a picture that was sent as a file.
fn picture(message: &Value) -> Option<&str> {
    let (sizes, file) = (message["photo"].as_array(), &message["document"]);
    let is_picture = (file["mime_type"].as_str()).is_some_and(|it| it.starts_with("image/"));
    let largest = sizes.and_then(|sizes| sizes.iter().max_by_key(|size| size["width"].as_u64()));
    largest.or(is_picture.then_some(file))?["file_id"].as_str()
}

/// Each chat numbers its own messages.
pub fn message_id(message: &Value) -> Option<String> {
    let (chat, number) = (
        message["chat"]["id"].as_i64()?,
        message["message_id"].as_i64()?,
    );
    Some(format!("{chat}:{number}"))
}

pub fn position(message: &Value) -> Option<Position> {
    message["message_id"].as_u64()
}

/// The apps cut a long text at the limit, or at a break in its second half, and mark no part.
fn split(text: &str) -> Option<Split> {
    let length = text.encode_utf16().count();
    if length >= LONGEST_TEXT {
        return Some(Split::AtLimit);
    }
    (length >= LONGEST_TEXT / 2).then_some(Split::AtBreak)
}

/// The text, with the formatting that changes its meaning written out.
fn spelt_out(text: &str, entities: &Value) -> String {
    // Entities count in UTF-16 units.
    let units: Vec<u16> = text.encode_utf16().collect();
    let mut marks = Vec::new();
    for entity in entities.as_array().into_iter().flatten() {
        let count = |field: &str| entity[field].as_u64().unwrap_or(0).min(units.len() as u64);
        let start = count("offset") as usize;
        let end = (start + count("length") as usize).min(units.len());
        match (entity["type"].as_str(), entity["url"].as_str()) {
            (Some("strikethrough"), _) => marks.extend([(start, "~~".into()), (end, "~~".into())]),
            (Some("text_link"), Some(url)) => marks.push((end, format!(" ({url})"))),
            (Some("blockquote" | "expandable_blockquote"), _) => {
                let starts_line = |at: &usize| *at == start || units[at - 1] == u16::from(b'\n');
                marks.extend((start..end).filter(starts_line).map(|at| (at, "> ".into())));
            }
            _ => {}
        }
    }
    marks.sort_by_key(|(at, _)| *at);
    let (mut spelt, mut done) = (String::new(), 0);
    for (at, mark) in marks {
        spelt += &String::from_utf16_lossy(&units[done..at]);
        spelt += &mark;
        done = at;
    }
    spelt + &String::from_utf16_lossy(&units[done..])
}
