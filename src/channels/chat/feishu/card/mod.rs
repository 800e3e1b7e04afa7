//! Card JSON 2.0. No I/O.
//!
//! Everything is `plain_text`, which the platform never reads as markup or a mention.

mod closed;
mod layout;
mod open;
#[cfg(test)]
mod tests;

use crate::channels::chat::button::{ButtonAction, Turn};
pub use closed::closed;
pub use open::open;
