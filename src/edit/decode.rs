//! From a file's bytes to its text.

use super::{Error, lines};
use crate::error::Code;
use crate::wording::files as words;

const MAX_MIB: u64 = 64;

/// Lets a caller refuse a huge file before reading it.
pub fn check_size(bytes: u64) -> Result<(), Error> {
    if bytes <= MAX_MIB << 20 {
        return Ok(());
    }
    Err(Error::new(
        "too_large",
        words::too_large(MAX_MIB),
        words::shrink(),
    ))
}

/// The text, with any BOM still at its start.
pub fn decode(bytes: Vec<u8>) -> Result<String, Error> {
    check_size(bytes.len() as u64)?;
    if let Some(encoding) = wide_encoding(&bytes) {
        let message = words::wrong_encoding(encoding);
        return Err(Error::new(Code::Encoding, message, words::save_as_utf8()));
    }
    String::from_utf8(bytes).map_err(|error| {
        let line = lines::number(error.as_bytes(), error.utf8_error().valid_up_to());
        let message = words::not_utf8();
        Error::new(Code::Encoding, message, words::save_as_utf8()).on_line(line)
    })
}

/// With no BOM, ASCII in UTF-16 passes for UTF-8 in which every other byte is zero.
fn wide_encoding(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Some("UTF-32"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [_, 0, ..] | [0, _, ..] => Some("UTF-16"),
        _ => None,
    }
}
