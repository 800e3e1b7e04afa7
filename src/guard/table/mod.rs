//! What is known about programs from their words alone. No I/O.

mod arguments;
pub mod code;
mod form;
mod options;
pub mod rules;
pub mod unparsed;
pub mod wrappers;

pub use arguments::{has, is, is_one_of, may_take_value, program_name};
pub use options::Options;

/// Stands in a text for a part that is known only when the line runs. A name or `…` follows it.
/// A file name that is not Unicode has one too, so that file counts as unknown.
pub const UNKNOWN: char = char::REPLACEMENT_CHARACTER;
/// The same, for a variable that is empty and stands first, before a slash.
pub const EMPTY: char = '\u{fffc}';

pub fn unknown() -> String {
    format!("{UNKNOWN}…")
}

pub fn is_known(text: &str) -> bool {
    !text.contains([UNKNOWN, EMPTY])
}
