//! Lossless edits of other people's files: text in, text out, no I/O.
//!
//! A parser only locates things. Every change is a splice of the original text, which is then
//! parsed again to prove that nothing but the entry in question differs.

pub mod block;
mod decode;
mod document;
mod error;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod json;
mod lines;
mod list;
mod path;
pub mod path_list;
mod revert;
mod toml;
mod tree;

pub use decode::{check_size, decode};
pub use document::{Document, Format, Undo};
pub use error::Error;
pub use path::KeyPath;

#[cfg(test)]
mod tests;
