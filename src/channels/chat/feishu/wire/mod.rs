//! The platform's protocols. Nothing here knows what a question is.

mod api;
mod error;
pub mod event;
pub mod frame;
pub mod register;
mod socket;

pub use api::{Api, App};
pub use error::{explain, is_missing_bot, refused};
pub use socket::Socket;

use crate::channels::chat::error::Error;
