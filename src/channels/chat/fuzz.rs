//! Whatever a platform sends is dropped, or becomes an event that is safe to act on.

use serde_json::json;

use super::button::Button;
use super::feishu::wire::{event, frame};
use super::platform::Event;
use super::{slack, telegram};
use crate::fuzz::Target;
use crate::question::limits;

pub const TARGET: Target = Target { check, seeds };

/// Stands between the frames of one connection.
const GAP: u8 = 0xff;

fn check(input: &[u8]) {
    let mut events = vec![event::parse(input)];
    if let Ok(value) = crate::json_lines::parse(input) {
        events.extend([
            slack::envelope::parse(&value),
            telegram::update::parse(&value),
        ]);
    }
    let mut reader = frame::Reader::default();
    for bytes in input.split(|&it| it == GAP) {
        if let Some(frame::Incoming::Event(payload, _)) = reader.read(bytes) {
            assert!(payload.len() <= input.len());
            events.push(event::parse(&payload));
        }
    }
    for event in events.into_iter().flatten() {
        match event {
            Event::Tap(tap) => {
                assert!(tap.filled.picks().all(|it| it < limits::OPTIONS));
                let renamed = |it: &Button| Button::named(&it.edition.button(it.action));
                assert_eq!(tap.button.as_ref().and_then(renamed), tap.button);
            }
            Event::Message(message) | Event::Command(message) => {
                // Each mention may become a name, but a name never becomes anything more.
                assert!(message.words.unwrap_or_default().len() <= input.len().pow(2));
            }
            Event::Greeting { .. } => {}
        }
    }
}

fn seeds() -> Vec<Vec<u8>> {
    let feishu = |kind: &str, content: serde_json::Value| {
        json!({"header": {"event_type": "im.message.receive_v1"}, "event": {
            "sender": {"sender_type": "user", "sender_id": {"open_id": "u"}},
            "message": {"chat_type": "p2p", "message_id": "m", "create_time": "1",
                "message_type": kind, "content": content.to_string(),
                "mentions": [{"key": "@_user_1", "name": "梅"}, {"key": "@_user_2", "name": "Li"}]},
        }})
    };
    let events = [
        feishu("text", json!({"text": "ask @_user_1 or @_user_2"})),
        feishu(
            "post",
            json!({"title": "t", "content": [[{"text": "a", "href": "b"}, {"tag": "img", "image_key": "k"}]]}),
        ),
        json!({"header": {"event_type": "card.action.trigger"}, "event": {
            "operator": {"open_id": "u"}, "context": {"open_message_id": "m"},
            "action": {"name": "sa_1_ticked", "form_value": {"sa_1_tick0": true, "sa_1_text": "好"}},
        }}),
        json!({"payload": {"type": "event_callback", "event": {
            "type": "message", "channel_type": "im", "channel": "D", "user": "U", "ts": "1.234567",
            "text": "<@U|梅> &lt; <http://a.test|a.test>",
            "files": [{"mimetype": "image/png", "url_private": "p"}],
        }}}),
        json!({"payload": {"type": "block_actions", "user": {"id": "U"},
            "container": {"channel_id": "D", "message_ts": "1.2"},
            "actions": [{"type": "button", "action_id": "sa_0_page2"}],
            "state": {"values": {"b": {"c": {"selected_options": [{"value": "sa_0_tick1"}]}}}},
        }}),
        json!({"message": {"message_id": 1, "date": 2, "text": "/help", "from": {"id": 3},
            "chat": {"id": 3, "type": "private"}, "photo": [{"width": 1, "file_id": "f"}],
            "entities": [{"type": "bot_command", "offset": 0, "length": 5},
                {"type": "text_link", "offset": 1, "length": 2, "url": "u"}],
        }}),
        json!({"callback_query": {"from": {"id": 3}, "data": "sa_1_on3",
            "message": {"message_id": 1, "chat": {"id": 3}},
        }}),
    ];
    let mut seeds = Vec::from_iter(events.map(|it| it.to_string().into_bytes()));
    seeds.push([part("1", b"}"), vec![GAP], part("0", b"{")].concat());
    seeds
}

/// One of the two frames of an event, in protobuf.
fn part(position: &str, payload: &[u8]) -> Vec<u8> {
    let field = |tag: u8, bytes: &[u8]| [&[tag << 3 | 2, bytes.len() as u8], bytes].concat();
    let headers = [
        ("type", "event"),
        ("message_id", "m"),
        ("sum", "2"),
        ("seq", position),
    ];
    let headers = headers.map(|(key, value)| {
        field(
            5,
            &[field(1, key.as_bytes()), field(2, value.as_bytes())].concat(),
        )
    });
    [vec![4 << 3, 1], headers.concat(), field(8, payload)].concat()
}
