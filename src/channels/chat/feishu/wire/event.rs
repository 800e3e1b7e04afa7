//! The events that matter: a tap on a card, and a message to the bot, new or edited.

use serde_json::Value;

use crate::channels::chat::button::Button;
use crate::channels::chat::message::Message;
use crate::channels::chat::platform::{Event, Tap};
use crate::question::{ReplyDraft, Row, limits};

pub fn parse(payload: &[u8]) -> Option<Event> {
    let envelope: Value = crate::json_lines::parse(payload).ok()?;
    match envelope["header"]["event_type"].as_str()? {
        "card.action.trigger" => tap(&envelope["event"]).map(Event::Tap),
        "im.message.receive_v1" => text(&envelope["event"], None).map(Event::Message),
        "im.message.updated_v1" => {
            let revision = milliseconds(&envelope["event"]["message"]["update_time"]);
            text(&envelope["event"], revision.or(Some(0))).map(Event::Message)
        }
        _ => None,
    }
}

fn tap(event: &Value) -> Option<Tap> {
    let button = Button::named(&string(&event["action"]["name"])?);
    let form = &event["action"]["form_value"];
    let filled = button.as_ref().map(|Button { edition, .. }| {
        let typed = |name: String| string(&form[name]).unwrap_or_default();
        let is_ticked =
            |at: &usize| [true.into(), Value::from("true")].contains(&form[edition.tick_box(*at)]);
        ReplyDraft {
            note: typed(edition.text_box()),
            word: typed(edition.word_box()),
            ..ReplyDraft::of((0..limits::OPTIONS).filter(is_ticked).map(Row::Option))
        }
    });
    Some(Tap {
        sender: string(&event["operator"]["open_id"])?,
        message_id: string(&event["context"]["open_message_id"])?,
        filled: filled.unwrap_or_default(),
        button,
    })
}

fn text(event: &Value, revision: Option<u64>) -> Option<Message> {
    let (sender, message) = (&event["sender"], &event["message"]);
    if sender["sender_type"] != "user" || message["chat_type"] != "p2p" {
        return None;
    }
    let quoted = [&message["parent_id"], &message["root_id"]];
    let message_id = string(&message["message_id"])?;
    let (words, keys) = content(message).unzip();
    let pictures = keys
        .iter()
        .flatten()
        .map(|key| format!("{message_id} {key}"));
    Some(Message {
        pictures: pictures.collect(),
        sender: string(&sender["sender_id"]["open_id"])?,
        message_id,
        quoted: quoted.into_iter().filter_map(string).collect(),
        // An edit need not say when its message was sent.
        position: milliseconds(&message["create_time"]).or(revision.and(Some(0)))?,
        revision,
        split: None,
        words,
    })
}

/// The words, and the keys of the pictures.
fn content(message: &Value) -> Option<(String, Vec<String>)> {
    let content: Value = crate::json_lines::parse(message["content"].as_str()?.as_bytes()).ok()?;
    let (words, keys) = match message["message_type"].as_str()? {
        "text" => (content["text"].as_str()?.to_owned(), Vec::new()),
        "image" => (String::new(), vec![string(&content["image_key"])?]),
        "post" => rich_text(&content)?,
        _ => return None,
    };
    Some((with_names(&words, &message["mentions"]), keys))
}

/// Puts each name in place of its key, such as `@_user_1`. A name that looks like a key stays as it is.
fn with_names(words: &str, mentions: &Value) -> String {
    let mentions = mentions.as_array().into_iter().flatten();
    let names = mentions
        .filter_map(|it| Some((it["key"].as_str()?.strip_prefix('@')?, string(&it["name"])?)));
    let names = Vec::from_iter(names);
    let mut pieces = words.split('@');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |named, piece| {
        let found = names.iter().filter(|(key, _)| piece.starts_with(key));
        // The longest, so that `@_user_1` does not match inside `@_user_10`.
        match found.max_by_key(|(key, _)| key.len()) {
            Some((key, name)) => named + "@" + name + &piece[key.len()..],
            None => named + "@" + piece,
        }
    })
}

/// A list, a code block or a picture makes the client send rich text. Half an answer is none.
fn rich_text(post: &Value) -> Option<(String, Vec<String>)> {
    let mut lines: Vec<_> = string(&post["title"]).into_iter().collect();
    let mut keys = Vec::new();
    for pieces in post["content"].as_array()? {
        let mut line = String::new();
        for piece in pieces.as_array()? {
            if piece["tag"] == "img" {
                keys.push(string(&piece["image_key"])?);
            } else {
                line += &piece_in_words(piece)?;
            }
        }
        lines.push(line);
    }
    Some((lines.join("\n"), keys))
}

/// `None` for a video and the like.
fn piece_in_words(piece: &Value) -> Option<String> {
    let words = match piece["tag"].as_str() {
        Some("hr") => "---".to_owned(),
        Some("emotion") => format!("[{}]", piece["emoji_type"].as_str()?),
        // Its id is a key such as `@_user_1`, which `with_names` knows.
        Some("at") => match string(&piece["user_name"]) {
            Some(name) => format!("@{name}"),
            None => string(&piece["user_id"])?,
        },
        _ => match (piece["text"].as_str()?, piece["href"].as_str()) {
            (text, Some(link)) if text != link => format!("{text} ({link})"),
            (text, _) => text.to_owned(),
        },
    };
    let mut styles = piece["style"].as_array().into_iter().flatten();
    if styles.any(|style| style == "lineThrough") {
        return Some(format!("~~{words}~~"));
    }
    Some(words)
}

fn string(value: &Value) -> Option<String> {
    let text = value.as_str().filter(|text| !text.is_empty());
    text.map(str::to_owned)
}

/// The platform's times, which also order its messages, come as decimal strings.
pub fn milliseconds(value: &Value) -> Option<u64> {
    value.as_u64().or_else(|| value.as_str()?.parse().ok())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn words_of(kind: &str, written: Value) -> Option<String> {
        let (words, keys) = content(&json!({
            "message_type": kind,
            "content": written.to_string(),
            "mentions": [{"key": "@_user_1", "name": "Mei"}],
        }))?;
        Some(words + &keys.concat())
    }

    #[test]
    fn a_mention_reads_as_the_name() {
        let words = words_of("text", json!({"text": "ask @_user_1"}));
        assert_eq!(words.as_deref(), Some("ask @Mei"));
    }

    #[test]
    fn a_name_that_looks_like_a_mention_stays_that_name() {
        let mentions = json!([
            {"key": "@_user_1", "name": "Mei"},
            {"key": "@_user_10", "name": "_user_1"},
        ]);
        let words = with_names("a@b @_user_10, @_user_1", &mentions);
        assert_eq!(words, "a@b @_user_1, @Mei");
    }

    #[test]
    fn rich_text_counts_only_when_all_of_it_is_text_or_pictures() {
        let link = json!({"tag": "a", "text": "this", "href": "https://a.test"});
        let lines = json!([[{"tag": "text", "text": "1. see "}, link], [], [{"text": "2. go"}]]);
        let words = words_of("post", json!({"title": "", "content": lines}));
        assert_eq!(words.unwrap(), "1. see this (https://a.test)\n\n2. go");
        let lines = json!([[{"text": "like"}, {"tag": "img", "image_key": "k"}]]);
        assert_eq!(
            words_of("post", json!({"content": lines})).unwrap(),
            "likek"
        );
        let lines = json!([[{"text": "like"}, {"tag": "media", "image_key": "k"}]]);
        assert_eq!(words_of("post", json!({"content": lines})), None);
    }
}
