//! Drawing a question as a card. No I/O.

mod closed;
mod fit;
mod open;
#[cfg(test)]
mod tests;

pub use closed::closed;
pub use open::open;
