//! Slack's Web API, and the frames of Socket Mode.

use std::collections::HashSet;

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use super::http::{Fault, Reply, Request, Route};
use super::socket::{Connection, Heard};
use super::{Slack, State, Written, objects, require, string};

pub const APP_TOKEN: &str = "xapp-1-A0FAKE-1-apptokenofthetests";
pub const BOT_TOKEN: &str = "xoxb-fake-bottokenofthetests";
pub const CHANNEL: &str = "D0USER";

pub fn route(request: &Request) -> Option<Route> {
    Some(match request.uri.path() {
        "/api/auth.test" => Route::Bot,
        "/api/apps.connections.open" => Route::Endpoint,
        "/api/conversations.open" => Route::Conversation,
        "/api/chat.postMessage" => Route::Send,
        "/api/chat.update" => Route::Patch,
        "/api/chat.postEphemeral" => Route::Toast,
        path if path.starts_with("/api/files.") || path.starts_with("/upload/") => Route::Upload,
        path if path.starts_with("/files/") => Route::Download,
        _ => return None,
    })
}

pub fn fail(fault: Fault) -> Reply {
    let (status, error) = match fault {
        Fault::Said(status, error) => (status, error),
        Fault::RateLimit => (429, "ratelimited"),
        Fault::WrongSecret => (200, "invalid_auth"),
        Fault::UnknownReceiver => (200, "channel_not_found"),
        _ => panic!("not a fault of Slack's"),
    };
    (status, json!({"ok": false, "error": error}))
}

pub fn answer(state: &mut State, request: &Request) -> Reply {
    let (kind, rest) = request.uri.path()[1..].split_once('/').unwrap();
    let wanted = if rest == "apps.connections.open" {
        APP_TOKEN
    } else {
        BOT_TOKEN
    };
    let result = match (kind, request.bearer.as_str()) {
        ("upload", _) => {
            state.images.insert(rest.into(), request.body.to_vec());
            Ok(json!({}))
        }
        ("files", BOT_TOKEN) => return (200, json!({"image": rest})),
        ("files", _) => return (302, Value::Null),
        (_, token) if token == wanted => call(state, rest, &request.fields),
        (_, APP_TOKEN | BOT_TOKEN) => Err("not_allowed_token_type".into()),
        _ => Err("invalid_auth".into()),
    };
    let mut reply = result.unwrap_or_else(|error| json!({"error": error}));
    reply["ok"] = reply["error"].is_null().into();
    (200, reply)
}

fn call(state: &mut State, method: &str, fields: &Value) -> Result<Value, String> {
    let content = json!({"text": unescaped(&string(&fields["text"])), "blocks": fields["blocks"]});
    if method.starts_with("chat.") {
        require(fields["channel"] == CHANNEL, "channel_not_found")?;
        check(fields).map_err(|problem| {
            eprintln!("the fake refused a message: {problem}");
            "invalid_blocks"
        })?;
    }
    Ok(match method {
        "auth.test" => json!({"user": "Asker", "team": "Shop", "bot_id": "B0BOT"}),
        "apps.connections.open" => json!({"url": state.socket_url}),
        "conversations.open" if fields["users"] == Slack.user() => {
            json!({"channel": {"id": CHANNEL}})
        }
        "conversations.open" => return Err("user_not_found".into()),
        "chat.postMessage" => {
            let is_hidden = fields["thread_ts"].is_string() && fields["reply_broadcast"] != true;
            require(!is_hidden, "a reply that is folded away in its thread")?;
            let stamp = stamp(state);
            state
                .post(
                    stamp.clone(),
                    Slack.user(),
                    fields["blocks"].is_array(),
                    content,
                )
                .about = fields.get("thread_ts").map(string);
            json!({"channel": CHANNEL, "ts": stamp})
        }
        "chat.update" => {
            let message = state.message(&string(&fields["ts"]));
            message.ok_or("message_not_found")?.versions.push(content);
            json!({"channel": CHANNEL, "ts": fields["ts"]})
        }
        "chat.postEphemeral" => {
            state.toasts.push(string(&content["text"]));
            json!({"message_ts": stamp(state)})
        }
        "files.getUploadURLExternal" => {
            require(
                fields["filename"].is_string() && fields["length"].is_string(),
                "invalid_arguments",
            )?;
            let id = state.new_id("F");
            json!({"upload_url": format!("{}/upload/{id}", state.url), "file_id": id})
        }
        "files.completeUploadExternal" => {
            require(fields["channel_id"] == CHANNEL, "channel_not_found")?;
            let file = &fields["files"][0];
            (state.pictures).push((string(&file["title"]), string(&file["id"])));
            json!({"files": [file]})
        }
        _ => return Err("unknown_method".into()),
    })
}

fn unescaped(text: &str) -> String {
    text.replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&amp;", "&")
}

/// The documented limits. A text that would be read as markup is refused.
fn check(message: &Value) -> Result<(), String> {
    let (blocks, mut names) = (&message["blocks"], HashSet::new());
    let length = |text: &Value| text.as_str().map_or(0, |it| it.chars().count());
    let count = |list: &Value| list.as_array().map_or(0, Vec::len);
    require(!string(&message["text"]).contains('<'), "markup")?;
    require(count(blocks) <= 50, "over 50 blocks")?;
    require(blocks.to_string().chars().count() < 13_200, "too long")?;
    for it in objects(blocks) {
        let holds = match it["type"].as_str().unwrap_or("option or style") {
            "actions" => (1..=25).contains(&count(&it["elements"])),
            "button" => length(&it["text"]["text"]) <= 75,
            "checkboxes" => {
                (1..=10).contains(&count(&it["options"])) && it["initial_options"] != json!([])
            }
            "option or style" => length(&it["text"]["text"]) <= 75 && length(&it["value"]) <= 150,
            "input" => (1..=2_000).contains(&length(&it["label"]["text"])),
            "plain_text_input" => length(&it["initial_value"]) <= 3_000,
            "plain_text" => it["emoji"] == false && !string(&it["text"]).contains('<'),
            "text" => length(&it["text"]) > 0,
            "context" | "rich_text" | "rich_text_section" | "rich_text_preformatted" => {
                count(&it["elements"]) > 0
            }
            _ => false,
        };
        let is_unique = it["action_id"]
            .as_str()
            .is_none_or(|name| names.insert(name));
        require(holds && is_unique, &it.to_string())?;
    }
    Ok(())
}

fn stamp(state: &mut State) -> String {
    let time = state.now();
    format!("{}.{:03}000", time / 1_000, time % 1_000)
}

/// Whether there is room for it.
pub fn greet(state: &State, connection: &Connection) -> bool {
    let count = state.connections.len() + 1;
    connection.say(&match count {
        ..=10 => json!({"type": "hello", "num_connections": count}),
        _ => json!({"type": "disconnect", "reason": "too_many_websockets"}),
    });
    count <= 10
}

pub fn wrap(id: &str, payload: &Value) -> Message {
    let kind = if payload["type"] == "block_actions" {
        "interactive"
    } else {
        "events_api"
    };
    let envelope = json!({"envelope_id": id, "type": kind, "payload": payload, "accepts_response_payload": false});
    Message::text(envelope.to_string())
}

pub fn hear(state: &mut State, message: Message) -> Heard {
    let Message::Text(text) = message else {
        state.pings += 1;
        return Heard::Ping(None);
    };
    let receipt: Value = serde_json::from_str(&text).unwrap();
    Heard::Acknowledgement(string(&receipt["envelope_id"]), Value::Null)
}

pub fn message(state: &mut State, written: Written) -> Value {
    let mut event = json!({
        "type": "message",
        "channel": CHANNEL,
        "channel_type": if written.is_in_group { "group" } else { "im" },
        "user": written.sender.unwrap_or(Slack.user()),
        "text": written.words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"),
        "ts": stamp(state),
    });
    if let Some(id) = written.quoting {
        event["thread_ts"] = id.into();
    }
    if written.is_by_bot {
        event["bot_id"] = "B0BOT".into();
    }
    if let Some(bytes) = written.picture.or(written.is_recording.then_some(&[][..])) {
        let media_type = if written.is_recording {
            "audio/webm"
        } else {
            "image/png"
        };
        let key = state.keep(bytes);
        let address = format!("{}/files/{key}", state.url);
        event["subtype"] = "file_share".into();
        event["files"] = json!([{"mimetype": media_type, "url_private_download": address}]);
    }
    json!({"type": "event_callback", "event_id": state.new_id("Ev"), "event": event})
}

/// A reply goes in the thread that the message is in, or starts one.
pub fn quotable(payload: &Value) -> String {
    let message = payload["event"].get("message").unwrap_or(&payload["event"]);
    string(message.get("thread_ts").unwrap_or(&message["ts"]))
}

pub fn edit(state: &mut State, original: &Value, words: &str) -> Value {
    let mut previous = original["event"].clone();
    let fields = previous.as_object_mut().unwrap();
    fields.retain(|name, _| !name.starts_with("channel"));
    let (mut message, now) = (previous.clone(), stamp(state));
    message["text"] = words.into();
    message["edited"] = json!({"user": Slack.user(), "ts": now});
    let event = json!({
        "type": "message",
        "subtype": "message_changed",
        "hidden": true,
        "channel": CHANNEL,
        "channel_type": "im",
        "ts": now,
        "message": message,
        "previous_message": previous,
    });
    json!({"type": "event_callback", "event_id": state.new_id("Ev"), "event": event})
}

/// `form` holds a text or `true` under the name of each box that is filled in.
pub fn tap(user: &str, stamp: &str, button: &str, form: Value) -> Value {
    let values = form.as_object().unwrap().iter().map(|(name, value)| {
        let control = match value {
            Value::String(_) => json!({"type": "plain_text_input", "value": value}),
            _ => json!({"type": "checkboxes", "selected_options": [{"value": name}]}),
        };
        (format!("block of {name}"), json!({name: control}))
    });
    json!({
        "type": "block_actions",
        "user": {"id": user},
        "container": {"type": "message", "message_ts": stamp, "channel_id": CHANNEL},
        "state": {"values": Value::from_iter(values)},
        "actions": [{"type": "button", "action_id": button}],
    })
}
