//! The question whether a command may run, and what its Yes does.
//!
//! The guard, approvals and `ask_confirm` each describe an `Action`, and get a `Review` of it. The
//! review writes the `card`, and is the only thing that turns a Yes into a `Grant`. `once` carries
//! a Yes to the guard from another process, and `always` keeps the ones that last.

mod action;
pub mod always;
mod card;
mod change;
pub mod once;
mod reply;
mod review;

pub use action::{Action, Gate};
#[cfg(any(test, fuzzing))]
pub use change::fuzz;
pub use reply::{Consent, consent, own_words};
pub use review::{Grant, Review, Shown};

use crate::disk::Item;

pub const STORED: &[Item] = &[always::STORED, once::STORED];

/// For a look or a copy, which would otherwise stall the other questions of this process.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let done = tokio::task::spawn_blocking(work).await;
    done.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}
