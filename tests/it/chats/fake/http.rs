//! What the fakes' HTTP APIs share: reading a request, and the faults that a test arranges.

use std::collections::HashMap;
use std::time::Duration;

use axum::Router;
use axum::body::Bytes;
use axum::extract::DefaultBodyLimit;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use serde_json::{Value, json};
use tokio::net::TcpListener;

use super::{Feishu, Shared, Slack, Telegram, feishu, slack, telegram};

/// How often a request that waits looks at the state.
pub const GLANCE: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Token,
    Bot,
    /// What a process asks before it listens.
    Endpoint,
    Poll,
    Conversation,
    Send,
    Patch,
    Toast,
    Registration,
    Upload,
    Download,
}

#[derive(Clone, Copy)]
pub enum Fault {
    /// An HTTP status and Feishu's code.
    Code(u16, i64),
    /// An HTTP status, and Telegram's description or Slack's name for the error.
    Said(u16, &'static str),
    /// For one second.
    RateLimit,
    Down,
    WrongSecret,
    UnknownReceiver,
    /// The request takes effect, but a gateway loses the reply.
    LostReply,
    /// The request takes effect only once `ends_stalls` is set.
    Stall,
    /// The request takes effect, and its reply waits for `ends_stalls`.
    LateReply,
}

pub struct Request {
    pub method: Method,
    pub uri: Uri,
    pub bearer: String,
    /// From JSON or from a form.
    pub fields: Value,
    pub files: HashMap<String, Vec<u8>>,
    pub body: Bytes,
}

/// A body of `{"image": KEY}` stands for that picture's bytes.
pub type Reply = (u16, Value);

pub async fn serve(listener: TcpListener, state: Shared) {
    let handle = async move |method: Method, uri: Uri, headers: HeaderMap, body: Bytes| {
        let (status, body) = answer(&state, &read(method, uri, &headers, body)).await;
        let state = state.lock().unwrap();
        let image = body["image"].as_str().map(|key| state.images[key].clone());
        let headers = [
            ("content-type", "application/json"),
            ("x-ogw-ratelimit-reset", "1"),
            ("retry-after", "1"),
        ];
        let status = StatusCode::from_u16(status).unwrap();
        (status, headers, image.unwrap_or(body.to_string().into()))
    };
    let router = Router::new()
        .fallback(handle)
        .layer(DefaultBodyLimit::disable());
    axum::serve(listener, router).await.unwrap();
}

async fn answer(shared: &Shared, request: &Request) -> Reply {
    let (platform, route, fault) = {
        let mut state = shared.lock().unwrap();
        let route = [feishu::route, telegram::route, slack::route][state.platform as usize];
        let Some(route) = route(request) else {
            return (404, Value::Null);
        };
        state.requests.push(route);
        state.bodies.push(request.fields.to_string());
        let fault = state.faults.iter().position(|fault| fault.0 == route);
        (
            state.platform,
            route,
            fault.map(|at| state.faults.remove(at).1),
        )
    };
    let stall = async || {
        while !shared.lock().unwrap().ends_stalls {
            tokio::time::sleep(GLANCE).await;
        }
    };
    match fault {
        None | Some(Fault::LostReply | Fault::LateReply) => {}
        Some(Fault::Stall) => stall().await,
        Some(Fault::Down) => return (503, Value::Null),
        Some(fault) => {
            return [feishu::fail, telegram::fail, slack::fail][platform as usize](fault);
        }
    }
    let reply = match platform {
        Feishu => feishu::answer(&mut shared.lock().unwrap(), route, request),
        Telegram => telegram::answer(shared, request).await,
        Slack => slack::answer(&mut shared.lock().unwrap(), request),
    };
    match fault {
        Some(Fault::LostReply) => return (502, Value::Null),
        Some(Fault::LateReply) => stall().await,
        _ => {}
    }
    reply
}

fn read(method: Method, uri: Uri, headers: &HeaderMap, body: Bytes) -> Request {
    let header = |name| headers.get(name).map_or("", |it| it.to_str().unwrap());
    let media_type = header("content-type");
    let (mut fields, mut files) = (
        serde_json::from_slice(&body).unwrap_or(json!({})),
        HashMap::new(),
    );
    let mut form =
        Vec::from_iter(form_urlencoded::parse(uri.query().unwrap_or("").as_bytes()).into_owned());
    if media_type.contains("urlencoded") {
        form.extend(form_urlencoded::parse(&body).into_owned());
    } else if media_type.contains("multipart") {
        files = multipart(&body);
        let texts = files
            .iter()
            .filter_map(|(name, it)| Some((name.clone(), String::from_utf8(it.clone()).ok()?)));
        form.extend(texts);
    }
    for (name, text) in form {
        let nested = serde_json::from_str(&text)
            .ok()
            .filter(|it: &Value| it.is_array() || it.is_object());
        fields[name] = nested.unwrap_or(text.into());
    }
    let bearer = header("authorization")
        .trim_start_matches("Bearer ")
        .to_owned();
    Request {
        method,
        uri,
        bearer,
        fields,
        files,
        body,
    }
}

/// The fields of a `multipart/form-data` body.
fn multipart(body: &[u8]) -> HashMap<String, Vec<u8>> {
    // One character a byte, so that it can be split as text.
    let text = String::from_iter(body.iter().map(|&byte| char::from(byte)));
    let (boundary, rest) = text.split_once("\r\n").unwrap();
    let rest = rest.strip_suffix(&format!("\r\n{boundary}--\r\n")).unwrap();
    let between = format!("\r\n{boundary}\r\n");
    let fields = rest.split(&between).map(|part| {
        let (head, value) = part.split_once("\r\n\r\n").unwrap();
        let name = head.split('"').nth(1).unwrap();
        (name.to_owned(), value.chars().map(|it| it as u8).collect())
    });
    fields.collect()
}
