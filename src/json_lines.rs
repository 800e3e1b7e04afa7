//! JSON-RPC as it arrives on a pipe: one message a line, of any length, and not always valid.

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt};

use crate::text;

/// The most that is held of one line.
pub const LONGEST_LINE: usize = 16 << 20;
/// The most that is held of one id, with its key.
pub const LONGEST_ID: usize = 1024;

pub const PARSE_ERROR: i32 = -32700;
pub const INVALID_REQUEST: i32 = -32600;

/// Adds to `piece` up to the end of the line, of the input, or of `LONGEST_LINE` bytes.
pub async fn read_piece(from: impl AsyncBufRead + Unpin, piece: &mut Vec<u8>) {
    let room = LONGEST_LINE - piece.len();
    // An error ends the input, as its end does.
    let _ = from.take(room as u64).read_until(b'\n', piece).await;
}

/// Whether more of the same line may follow this piece.
pub fn is_cut(piece: &[u8]) -> bool {
    piece.len() == LONGEST_LINE && !piece.ends_with(b"\n")
}

/// JavaScript cuts text in the middle of an emoji and still calls it JSON. The half becomes U+FFFD.
pub fn parse<T: DeserializeOwned>(line: &[u8]) -> serde_json::Result<T> {
    match str::from_utf8(line) {
        Ok(text) => serde_json::from_slice(text::without_lone_surrogates(text).as_bytes()),
        Err(_) => serde_json::from_slice(line),
    }
}

/// A whole line. `id` is JSON.
pub fn error_line(id: impl std::fmt::Display, code: i32, message: &str) -> Vec<u8> {
    let error = serde_json::json!({"code": code, "message": message});
    format!("{{\"jsonrpc\":\"2.0\",\"id\":{id},\"error\":{error}}}\n").into()
}

/// Finds a message's id in a line that no parser will take, wherever in the line it stands.
#[derive(Default)]
pub struct Outline {
    /// As it was written.
    pub id: Option<Box<RawValue>>,
    has_method: bool,
    has_result: bool,
    /// The start of the outermost object's present member.
    member: Vec<u8>,
    depth: usize,
    is_in_string: bool,
    is_escaped: bool,
}

impl Outline {
    pub fn is_response(&self) -> bool {
        self.has_result && !self.has_method
    }

    pub fn feed(&mut self, piece: &[u8]) {
        for &byte in piece {
            let depth_before = self.depth;
            match byte {
                b'\n' => return self.end_member(),
                _ if self.is_escaped => self.is_escaped = false,
                b'"' => self.is_in_string = !self.is_in_string,
                _ if self.is_in_string => self.is_escaped = byte == b'\\',
                b',' | b'}' if self.depth == 1 => {
                    self.end_member();
                    continue;
                }
                b'{' | b'[' => self.depth += 1,
                b'}' | b']' => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
            if depth_before > 0 && self.member.len() < LONGEST_ID {
                self.member.push(byte);
            }
        }
    }

    fn end_member(&mut self) {
        let member = std::mem::take(&mut self.member);
        let Some(colon) = member.iter().position(|&byte| byte == b':') else {
            return;
        };
        match member[..colon].trim_ascii() {
            br#""method""# => self.has_method = true,
            br#""result""# | br#""error""# => self.has_result = true,
            br#""id""# if self.id.is_none() && member.len() < LONGEST_ID => {
                let id = serde_json::from_slice::<Box<RawValue>>(&member[colon + 1..]).ok();
                let is_text_or_number = |c: char| c == '"' || c == '-' || c.is_ascii_digit();
                self.id = id.filter(|id| id.get().starts_with(is_text_or_number));
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_half_an_emoji_is_replaced() {
        let text: String = parse(br#""\ud83d \ud83d\ude00 \ude00\uD83D\n \\ud83d""#).unwrap();
        assert_eq!(text, "\u{fffd} 😀 \u{fffd}\u{fffd}\n \\ud83d");
    }

    #[test]
    fn an_id_is_found_at_either_end_and_never_inside() {
        for (line, id) in [
            (
                &br#"{"params":{"id":1,"a":NaN,"b":"\"},"},"id" : "x:y"}"#[..],
                Some(r#""x:y""#),
            ),
            (b"{\"id\":1e999,\"params\":\"\xff", Some("1e999")),
            (b"{\"method\":\"a\",\"id\":7\r\n", Some("7")),
            (br#"{"params":{"id":1},"id":null}"#, None),
            (br#"[{"id":1}]"#, None),
        ] {
            let mut outline = Outline::default();
            line.chunks(3).for_each(|piece| outline.feed(piece));
            assert_eq!(outline.id.as_deref().map(RawValue::get), id);
        }
    }
}
