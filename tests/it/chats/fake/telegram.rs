//! Telegram's Bot API: one waiting poll, and updates that stay until a later offset is asked for.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::http::{Fault, GLANCE, Reply, Request, Route};
use super::{Fake, Shared, State, Telegram, Written, require, string};

pub const TOKEN: &str = "7001:fake-token_of_the_tests";
pub const CONFLICT: &str = "Conflict: terminated by other getUpdates request";

#[derive(Default)]
pub struct Updates {
    pub webhook: &'static str,
    /// How many polls a later one has ended.
    pub conflicts: usize,
    /// How many polls have waited, and then been given updates.
    pub woken: usize,
    queue: Vec<Value>,
    /// The ids of the taps that got their response.
    answered: Vec<String>,
    waiting_poll: usize,
    cuts: usize,
    last_poll: Option<(i64, Instant)>,
}

impl Updates {
    /// Another program polls.
    pub fn interrupt(&mut self) {
        self.waiting_poll += 1;
    }

    pub fn has_waited(&self) -> bool {
        self.waiting_poll > 0
    }

    pub fn cut(&mut self) {
        self.cuts += 1;
    }
}

pub fn route(request: &Request) -> Option<Route> {
    Some(match request.uri.path().rsplit('/').next()? {
        _ if request.uri.path().starts_with("/file/") => Route::Download,
        "getMe" => Route::Bot,
        "getWebhookInfo" => Route::Endpoint,
        "getUpdates" => Route::Poll,
        "sendMessage" => Route::Send,
        "editMessageText" => Route::Patch,
        "answerCallbackQuery" => Route::Toast,
        "sendPhoto" | "sendDocument" => Route::Upload,
        "getFile" => Route::Download,
        _ => return None,
    })
}

pub fn fail(fault: Fault) -> Reply {
    match fault {
        Fault::Said(code, description) => refusal(code, description),
        Fault::RateLimit => {
            let mut reply = refusal(429, "Too Many Requests: retry after 1");
            reply.1["parameters"] = json!({"retry_after": 1});
            reply
        }
        // Quotes the token, so that tests see whether it would leak.
        Fault::WrongSecret => refusal(401, &format!("Unauthorized: {TOKEN}")),
        Fault::UnknownReceiver => refusal(400, "Bad Request: chat not found"),
        _ => panic!("not a fault of Telegram's"),
    }
}

fn refusal(code: u16, description: &str) -> Reply {
    (
        code,
        json!({"ok": false, "error_code": code, "description": description}),
    )
}

fn number(value: &Value) -> i64 {
    string(value).parse().unwrap_or(0)
}

pub async fn answer(shared: &Shared, request: &Request) -> Reply {
    let path = request.uri.path().replace("%3A", ":");
    let Some((start, method)) = path.split_once(&format!("/bot{TOKEN}/")) else {
        return refusal(401, "Unauthorized");
    };
    let result = match (start, method) {
        ("/file", path) => return (200, json!({"image": path.strip_prefix("photos/")})),
        (_, "getUpdates") => poll(shared, &request.fields).await,
        _ => call(&mut shared.lock().unwrap(), method, request).map_err(|problem| {
            eprintln!("the fake refused a call: {problem}");
            refusal(400, &format!("Bad Request: {problem}"))
        }),
    };
    result.map_or_else(
        |refusal| refusal,
        |result| (200, json!({"ok": true, "result": result})),
    )
}

async fn poll(shared: &Shared, fields: &Value) -> Result<Value, Reply> {
    assert_eq!(
        fields["allowed_updates"],
        json!(["message", "edited_message", "callback_query"])
    );
    let (offset, began) = (number(&fields["offset"]), Instant::now());
    let mut wait = Duration::from_secs(number(&fields["timeout"]).min(50) as u64);
    let (own, cuts) = {
        let updates = &mut shared.lock().unwrap().telegram;
        if !updates.webhook.is_empty() {
            return Err(refusal(
                409,
                "Conflict: can't use getUpdates method while webhook is active",
            ));
        }
        let (last, repeat) = (
            updates.last_poll.replace((offset, began)),
            Duration::from_secs(3),
        );
        if last.is_some_and(|(before, time)| before == offset && time.elapsed() < repeat) {
            wait = wait.max(repeat);
        }
        updates
            .queue
            .retain(|it| number(&it["update_id"]) >= offset);
        if wait.is_zero() || !updates.queue.is_empty() {
            return Ok(json!(updates.queue));
        }
        updates.waiting_poll += 1;
        (updates.waiting_poll, updates.cuts)
    };
    loop {
        tokio::time::sleep(GLANCE).await;
        let updates = &mut shared.lock().unwrap().telegram;
        if updates.cuts != cuts {
            return Err((502, Value::Null));
        } else if updates.waiting_poll != own {
            updates.conflicts += 1;
            return Err(refusal(409, CONFLICT));
        } else if !updates.queue.is_empty() || began.elapsed() > wait {
            updates.woken += usize::from(!updates.queue.is_empty());
            return Ok(json!(updates.queue));
        }
    }
}

fn call(state: &mut State, method: &str, request: &Request) -> Result<Value, String> {
    let fields = &request.fields;
    let (chat, text) = (
        string(&fields["chat_id"]),
        fields["text"].as_str().unwrap_or(""),
    );
    let content = json!({"text": text, "entities": fields["entities"], "reply_markup": fields["reply_markup"]});
    let mut id = state.new_id("");
    match method {
        "getMe" => {
            return Ok(
                json!({"id": 7001, "is_bot": true, "first_name": "A", "username": "Asker_bot"}),
            );
        }
        "getWebhookInfo" => {
            let url = state.telegram.webhook;
            return Ok(
                json!({"url": url, "has_custom_certificate": false, "pending_update_count": 0}),
            );
        }
        "getFile" => {
            let key = string(&fields["file_id"]);
            return Ok(
                json!({"file_id": key, "file_unique_id": key, "file_path": format!("photos/{key}")}),
            );
        }
        "answerCallbackQuery" => {
            require(length(text) <= 200, "MESSAGE_TOO_LONG")?;
            state.toasts.extend((!text.is_empty()).then(|| text.into()));
            (state.telegram.answered).push(string(&fields["callback_query_id"]));
            return Ok(true.into());
        }
        _ if chat != Telegram.user() => return Err("chat not found".into()),
        "sendMessage" => {
            check(fields)?;
            state
                .post(
                    id.clone(),
                    &chat,
                    fields["reply_markup"].is_object(),
                    content,
                )
                .about = fields["reply_parameters"].get("message_id").map(string);
        }
        "editMessageText" => {
            check(fields)?;
            id = string(&fields["message_id"]);
            let versions = &mut state
                .message(&id)
                .ok_or("message to edit not found")?
                .versions;
            require(versions.last() != Some(&content), "message is not modified")?;
            versions.push(content);
        }
        _ => {
            let (field, caption) = (method[4..].to_lowercase(), string(&fields["caption"]));
            require(length(&caption) <= 1_024, "message caption is too long")?;
            let key = state.keep(&request.files[&field]);
            state.pictures.push((caption, key));
        }
    }
    Ok(head(&id, &chat, state.now()))
}

fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// The documented limits, and no markup or preview.
fn check(message: &Value) -> Result<(), String> {
    let size = length(message["text"].as_str().unwrap_or(""));
    require((1..=4_096).contains(&size), "message is too long")?;
    require(message["parse_mode"].is_null(), "markup")?;
    require(
        message["link_preview_options"]["is_disabled"] == true,
        "a preview",
    )?;
    let each = |list: &Value| list.as_array().cloned().unwrap_or_default();
    for entity in each(&message["entities"]) {
        let end = number(&entity["offset"]) + number(&entity["length"]);
        require(end <= size as i64, "an entity ends after the text")?;
    }
    let rows = each(&message["reply_markup"]["inline_keyboard"]);
    let buttons = Vec::from_iter(rows.iter().flat_map(each));
    let is_short = |row| (1..=8).contains(&each(row).len());
    require(
        buttons.len() <= 100 && rows.iter().all(is_short),
        "reply markup is too long",
    )?;
    let has_data = |button: &Value| (1..=64).contains(&string(&button["callback_data"]).len());
    require(buttons.iter().all(has_data), "BUTTON_DATA_INVALID")
}

fn head(id: &str, chat: &str, time: i64) -> Value {
    let chat = json!({"id": number(&chat.into()), "type": "private"});
    json!({"message_id": number(&id.into()), "date": time / 1_000, "chat": chat})
}

fn person(id: &str, is_bot: bool) -> Value {
    json!({"id": number(&id.into()), "is_bot": is_bot, "first_name": "Li"})
}

pub fn message(state: &mut State, written: Written) -> Value {
    let (sender, now) = (written.sender.unwrap_or(Telegram.user()), state.now());
    let mut message = head(&state.new_id(""), sender, now);
    message["from"] = person(sender, written.is_by_bot);
    if written.is_in_group {
        message["chat"] = json!({"id": -100, "type": "group"});
    }
    if let Some(id) = written.quoting {
        message["reply_to_message"] = head(id, sender, now);
    }
    let size = |key: &str, side| json!({"file_id": key, "file_unique_id": key, "width": side, "height": side});
    match written.picture.map(|it| state.keep(it)) {
        _ if written.is_recording => message["voice"] = json!({"file_id": "v", "duration": 1}),
        Some(key) => {
            message["photo"] = json!([size("thumbnail", 90), size(&key, 800)]);
            if !written.words.is_empty() {
                message["caption"] = written.words.into();
            }
        }
        None => message["text"] = written.words.into(),
    }
    json!({"message": message})
}

pub fn quotable(event: &Value) -> String {
    string(&event.get("edited_message").unwrap_or(&event["message"])["message_id"])
}

pub fn edit(state: &mut State, original: &Value, words: &str) -> Value {
    let mut message = original["message"].clone();
    let field = if message["photo"].is_array() {
        "caption"
    } else {
        "text"
    };
    message[field] = words.into();
    message["edit_date"] = (state.now() / 1_000).into();
    json!({"edited_message": message})
}

pub fn tap(user: &str, message_id: &str, button: &str) -> Value {
    let message = head(message_id, Telegram.user(), 1_000_000);
    let query = json!({"from": person(user, false), "message": message, "chat_instance": "1", "data": button});
    json!({"callback_query": query})
}

/// Returns the update's id.
pub fn push(state: &mut State, event: &Value) -> String {
    let mut update = match event["typed"].as_str() {
        Some(words) => {
            let quoting = event["quoting"].as_str();
            message(
                state,
                Written {
                    words,
                    quoting,
                    ..Written::default()
                },
            )
        }
        None => event.clone(),
    };
    let id = state.new_id("");
    update["update_id"] = state.serial.into();
    if let Some(query) = update.get_mut("callback_query") {
        query["id"] = id.as_str().into();
    }
    state.telegram.queue.push(update);
    id
}

/// One event, or a list of them in turn. Each waits for its response, or to be dropped by a poll.
#[track_caller]
pub fn deliver(fake: &Fake, events: &Value) {
    for event in events.as_array().cloned().unwrap_or(vec![events.clone()]) {
        let id = push(&mut fake.state(), &event);
        fake.wait_until("an update to be taken", |it| {
            match event.get("callback_query") {
                Some(_) => it.telegram.answered.contains(&id),
                None => (it.telegram.queue.iter()).all(|it| string(&it["update_id"]) != id),
            }
        });
    }
}
