//! The frames of a long connection, and joining a payload that came in parts.

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

/// The most that one frame, or all unfinished payloads together, may hold.
pub const MOST_BYTES: usize = 2 << 20;
const MOST_PARTS: usize = 256;
const MOST_UNFINISHED: usize = 16;
const LONGEST_ID: usize = 256;

const CONTROL: i32 = 0;
const DATA: i32 = 1;

/// A proto2 message: the first four fields are written even when zero.
#[derive(Clone, PartialEq, prost::Message)]
pub struct Frame {
    #[prost(uint64, required, tag = 1)]
    seq_id: u64,
    #[prost(uint64, required, tag = 2)]
    log_id: u64,
    #[prost(int32, required, tag = 3)]
    service: i32,
    #[prost(int32, required, tag = 4)]
    method: i32,
    #[prost(message, repeated, tag = 5)]
    headers: Vec<Header>,
    #[prost(string, optional, tag = 6)]
    payload_encoding: Option<String>,
    #[prost(string, optional, tag = 7)]
    payload_type: Option<String>,
    #[prost(bytes = "vec", optional, tag = 8)]
    payload: Option<Vec<u8>>,
    #[prost(string, optional, tag = 9)]
    log_id_new: Option<String>,
}

#[derive(Clone, PartialEq, prost::Message)]
struct Header {
    #[prost(string, required, tag = 1)]
    key: String,
    #[prost(string, required, tag = 2)]
    value: String,
}

impl Frame {
    pub fn ping(service: i32) -> Self {
        let frame = Self {
            service,
            method: CONTROL,
            ..Self::default()
        };
        frame.with_header("type", "ping")
    }

    /// The acknowledgement of this frame, with the response to a tap.
    pub fn into_ack(mut self, response: Option<&Value>, spent: Duration) -> Self {
        let mut payload = json!({"code": 200});
        if let Some(response) = response {
            payload["data"] = BASE64_STANDARD.encode(response.to_string()).into();
        }
        self.payload = Some(payload.to_string().into());
        self.with_header("biz_rt", spent.as_millis())
    }

    fn with_header(mut self, key: &str, value: impl ToString) -> Self {
        let (key, value) = (key.to_owned(), value.to_string());
        self.headers.push(Header { key, value });
        self
    }

    fn header(&self, key: &str) -> Option<&str> {
        let header = self.headers.iter().find(|header| header.key == key)?;
        Some(&header.value)
    }

    fn number(&self, key: &str) -> Option<usize> {
        self.header(key)?.parse().ok()
    }
}

#[derive(Debug, PartialEq)]
pub enum Incoming {
    /// May carry new timings.
    Pong(Vec<u8>),
    /// A whole payload, and the frame to acknowledge for it.
    Event(Vec<u8>, Frame),
}

#[derive(Default)]
pub struct Reader {
    /// Oldest first.
    unfinished: VecDeque<Parts>,
}

struct Parts {
    id: String,
    count: usize,
    by_position: BTreeMap<usize, Vec<u8>>,
}

impl Reader {
    /// `None` for a part that completes nothing, and for whatever makes no sense.
    pub fn read(&mut self, bytes: &[u8]) -> Option<Incoming> {
        let mut frame: Frame = prost::Message::decode(bytes).ok()?;
        let payload = frame.payload.take().unwrap_or_default();
        match (frame.method, frame.header("type")?) {
            (CONTROL, "pong") => Some(Incoming::Pong(payload)),
            (DATA, "event") => Some(Incoming::Event(self.join(&frame, payload)?, frame)),
            _ => None,
        }
    }

    fn join(&mut self, frame: &Frame, payload: Vec<u8>) -> Option<Vec<u8>> {
        let count = frame.number("sum").unwrap_or(1);
        if count <= 1 {
            return Some(payload);
        }
        let (id, position) = (frame.header("message_id")?, frame.number("seq")?);
        if count > MOST_PARTS || position >= count || id.len() > LONGEST_ID {
            return None;
        }
        let known = (self.unfinished.iter()).position(|it| it.id == id && it.count == count);
        let known = known.and_then(|at| self.unfinished.remove(at));
        let mut parts = known.unwrap_or_else(|| Parts {
            id: id.to_owned(),
            count,
            by_position: BTreeMap::new(),
        });
        parts.by_position.insert(position, payload);
        if parts.by_position.len() == count {
            return Some(parts.by_position.into_values().flatten().collect());
        }
        self.unfinished.push_back(parts);
        while self.unfinished.len() > MOST_UNFINISHED || self.held_bytes() > MOST_BYTES {
            self.unfinished.pop_front();
        }
        None
    }

    fn held_bytes(&self) -> usize {
        let parts = self
            .unfinished
            .iter()
            .flat_map(|it| it.by_position.values());
        parts.map(Vec::len).sum()
    }
}
