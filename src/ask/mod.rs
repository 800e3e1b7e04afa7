//! Getting a request to a person: the board, the race between channels, and the history.

pub mod board;
pub mod channels;
mod desk;
pub mod history;
mod inventory;
mod race;
pub mod rejections;
mod report;
mod ticket;

pub use desk::Desk;
pub use inventory::take_stock;
pub use race::{Asker, Race};
pub use report::Report;
pub use ticket::Ticket;

/// `length` random bytes as hexadecimal digits.
pub fn random_hex(length: usize) -> std::io::Result<String> {
    let mut bytes = vec![0; length];
    getrandom::fill(&mut bytes).map_err(|error| std::io::Error::other(error.to_string()))?;
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
}
