//! The WebSockets of Feishu and Slack.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::mpsc::{Receiver, Sender, channel};

use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::server::{
    Callback, ErrorResponse, Request, Response,
};

use super::feishu::frames;
use super::{Shared, Slack, State, slack};

/// Dropping it cuts the connection.
pub struct Connection {
    number: usize,
    pushes: UnboundedSender<(String, Vec<Message>, Sender<Value>)>,
}

pub enum Heard {
    /// The id of a delivery, and the response to it.
    Acknowledgement(String, Value),
    /// Holds the pong, unless the library sends it.
    Ping(Option<Message>),
}

impl Connection {
    /// Sends a frame that needs no acknowledgement.
    pub fn say(&self, frame: &Value) {
        let frames = vec![Message::text(frame.to_string())];
        self.pushes
            .send((String::new(), frames, channel().0))
            .unwrap();
    }
}

pub fn push(
    state: &mut State,
    event: &Value,
    choose: impl Fn(usize, usize) -> usize,
) -> Option<Receiver<Value>> {
    let id = state.new_id("delivery");
    let random = BuildHasherDefault::<DefaultHasher>::new().hash_one(&id) as usize;
    let count = Some(state.connections.len()).filter(|&count| count > 0)?;
    let frames = match state.platform {
        Slack => vec![slack::wrap(&id, event)],
        _ => frames::wrap(state, &id, event),
    };
    let (sender, receiver) = channel();
    let connection = state.connections.get(choose(count, random))?;
    connection.pushes.send((id, frames, sender)).ok()?;
    Some(receiver)
}

pub async fn serve(listener: TcpListener, state: Shared) {
    while let Ok((stream, _)) = listener.accept().await {
        tokio::spawn(converse(stream, state.clone()));
    }
}

struct Gate(Vec<(&'static str, &'static str)>);

impl Callback for Gate {
    fn on_request(self, _: &Request, response: Response) -> Result<Response, ErrorResponse> {
        if self.0.is_empty() {
            return Ok(response);
        }
        let refusal = Response::builder().status(400);
        let refusal =
            (self.0.into_iter()).fold(refusal, |it, (name, value)| it.header(name, value));
        Err(refusal.body(None).unwrap())
    }
}

async fn converse(stream: TcpStream, state: Shared) {
    let gate = Gate(state.lock().unwrap().refuses_upgrade.clone());
    let Ok(mut socket) = tokio_tungstenite::accept_hdr_async(stream, gate).await else {
        return;
    };
    let (pushes, mut pushed) = unbounded_channel();
    let (number, is_slack) = {
        let mut state = state.lock().unwrap();
        state.connections_ever += 1;
        let (number, is_slack) = (state.connections_ever, state.platform == Slack);
        let connection = Connection { number, pushes };
        if !is_slack || slack::greet(&state, &connection) {
            state.connections.push(connection);
        }
        (number, is_slack)
    };
    let hear = if is_slack { slack::hear } else { frames::hear };
    let mut awaited = HashMap::new();
    loop {
        let frames = tokio::select! {
            push = pushed.recv() => {
                let Some((id, frames, sender)) = push else { break };
                awaited.insert(id, sender);
                frames
            }
            message = socket.next() => {
                let Some(Ok(message)) = message else { break };
                if message.is_close() {
                    break;
                }
                match hear(&mut state.lock().unwrap(), message) {
                    Heard::Acknowledgement(id, response) => {
                        let _ = awaited.remove(&id).expect("one for each event").send(response);
                        Vec::new()
                    }
                    Heard::Ping(pong) => Vec::from_iter(pong),
                }
            }
        };
        for frame in frames {
            let _ = socket.send(frame).await;
        }
    }
    (state.lock().unwrap().connections).retain(|it| it.number != number);
    // Dropping it is not enough under wine, where a child process inherits an accepted socket.
    let _ = socket.get_mut().shutdown().await;
}
