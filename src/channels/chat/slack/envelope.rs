//! The envelopes that matter: a tap on a card, and a message to the bot, new or edited.

use serde_json::Value;

use crate::channels::chat::button::{Button, Edition};
use crate::channels::chat::message::{Message, Position, Split};
use crate::channels::chat::platform::{Event, Tap};
use crate::question::{ReplyDraft, Row, limits};

/// Slack may send a longer text as several messages.
const LONGEST_TEXT: usize = 4_000;

pub fn parse(envelope: &Value) -> Option<Event> {
    let payload = &envelope["payload"];
    match payload["type"].as_str()? {
        "block_actions" => tap(payload).map(Event::Tap),
        "event_callback" => message(&payload["event"]).map(Event::Message),
        _ => None,
    }
}

fn tap(payload: &Value) -> Option<Tap> {
    let (action, place) = (&payload["actions"][0], &payload["container"]);
    // Ticking a box is reported too, but counts only with the button that follows.
    if action["type"] != "button" {
        return None;
    }
    let button = Button::named(action["action_id"].as_str()?);
    let filled = (button.as_ref()).map(|it| filled(&payload["state"]["values"], &it.edition));
    Some(Tap {
        sender: payload["user"]["id"].as_str()?.to_owned(),
        message_id: message_id(place["channel_id"].as_str()?, place["message_ts"].as_str()?),
        filled: filled.unwrap_or_default(),
        button,
    })
}

fn filled(blocks: &Value, edition: &Edition) -> ReplyDraft {
    let blocks = blocks.as_object().into_iter().flat_map(|it| it.values());
    let controls = Vec::from_iter(blocks.filter_map(Value::as_object).flatten());
    let typed = |name: String| {
        let control = controls.iter().find(|it| *it.0 == name);
        (control
            .and_then(|it| it.1["value"].as_str())
            .unwrap_or_default())
        .to_owned()
    };
    let ticked = controls
        .iter()
        .filter_map(|it| it.1["selected_options"].as_array());
    let ticked = Vec::from_iter(ticked.flatten().filter_map(|it| it["value"].as_str()));
    let is_ticked = |at: &usize| ticked.contains(&edition.tick_box(*at).as_str());
    ReplyDraft {
        note: typed(edition.text_box()),
        word: typed(edition.word_box()),
        ..ReplyDraft::of((0..limits::OPTIONS).filter(is_ticked).map(Row::Option))
    }
}

fn message(event: &Value) -> Option<Message> {
    if event["type"] != "message" || event["channel_type"] != "im" {
        return None;
    }
    let channel = event["channel"].as_str()?;
    let (event, revision) = if event["subtype"] == "message_changed" {
        // A link's preview, or a reply in its thread, changes a message too.
        if event["message"]["text"] == event["previous_message"]["text"] {
            return None;
        }
        (&event["message"], Some(position(event["ts"].as_str()?)?))
    } else {
        (event, None)
    };
    let is_written = matches!(
        event["subtype"].as_str(),
        None | Some("file_share" | "thread_broadcast")
    );
    // The bot's own messages come back.
    if !is_written || !event["bot_id"].is_null() {
        return None;
    }
    let stamp = event["ts"].as_str()?;
    // The first message of a thread names itself.
    let thread = event["thread_ts"].as_str().filter(|first| *first != stamp);
    let files = event["files"].as_array().into_iter().flatten();
    // Half an answer is none.
    let pictures: Option<Vec<_>> = files.map(picture).collect();
    let text = event["text"].as_str().unwrap_or_default();
    Some(Message {
        sender: event["user"].as_str()?.to_owned(),
        message_id: message_id(channel, stamp),
        quoted: thread
            .iter()
            .map(|first| message_id(channel, first))
            .collect(),
        position: position(stamp)?,
        revision,
        split: (text.chars().count() >= LONGEST_TEXT / 2).then_some(Split::AtBreak),
        words: pictures.is_some().then(|| as_typed(text)),
        pictures: pictures.unwrap_or_default(),
    })
}

fn picture(file: &Value) -> Option<String> {
    let is_picture = file["mimetype"].as_str()?.starts_with("image/");
    let address = file["url_private_download"]
        .as_str()
        .or(file["url_private"].as_str());
    address.filter(|_| is_picture).map(str::to_owned)
}

/// Slack escapes three characters, and puts each link and mention in angle brackets.
fn as_typed(text: &str) -> String {
    let mut pieces = text.split('<');
    let start = pieces.next().unwrap_or_default().to_owned();
    let typed = pieces.fold(start, |typed, piece| {
        let (inside, after) = piece.split_once('>').unwrap_or((piece, ""));
        let shown = match inside.split_once('|') {
            Some((target, name)) if target.starts_with(['@', '#']) => {
                format!("{}{name}", &target[..1])
            }
            // Slack made the link, from `example.com`.
            Some((target, label)) if target.strip_suffix(label).is_some_and(is_scheme) => {
                label.to_owned()
            }
            Some((target, label)) => format!("{label} ({target})"),
            None => inside.to_owned(),
        };
        typed + &shown + after
    });
    typed
        .replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&amp;", "&")
}

/// Also true of nothing, for a link that is its own label.
fn is_scheme(start: &str) -> bool {
    let name = start.strip_suffix("://").or(start.strip_suffix(':'));
    start.is_empty() || name.is_some_and(|it| it.bytes().all(|byte| byte.is_ascii_alphabetic()))
}

/// A time stamp names a message only within its conversation.
pub fn message_id(channel: &str, stamp: &str) -> String {
    format!("{channel}:{stamp}")
}

/// Of a time stamp such as `1700000000.123456`.
pub fn position(stamp: &str) -> Option<Position> {
    let (seconds, rest) = stamp.split_once('.')?;
    let (seconds, rest): (u32, u32) = (seconds.parse().ok()?, rest.parse().ok()?);
    Some(u64::from(seconds) * 1_000_000 + u64::from(rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_reads_as_it_was_typed() {
        for (sent, typed) in [
            ("a &lt; b &amp;&amp; c &amp;gt; d", "a < b && c &gt; d"),
            ("see <http://a.test|a.test>.", "see a.test."),
            (
                "<https://a.test/pull/123|123>",
                "123 (https://a.test/pull/123)",
            ),
            ("<http://a.test:80|80>", "80 (http://a.test:80)"),
            ("<https://a.test|https://a.test>", "https://a.test"),
            ("<mailto:li@a.test|li@a.test>", "li@a.test"),
            ("<https://a.test/?x=1&amp;y=2>", "https://a.test/?x=1&y=2"),
            (
                "<https://a.test|this> in <#C1|general>",
                "this (https://a.test) in #general",
            ),
        ] {
            assert_eq!(as_typed(sent), typed);
        }
    }
}
