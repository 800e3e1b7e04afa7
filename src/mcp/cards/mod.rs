//! A request as a series of host forms. No I/O: the two protocol eras drive the same `Flow`.

mod card;
mod draw;
mod fit;
mod flow;
mod rows;
mod style;
#[cfg(test)]
mod tests;

pub use card::Card;
pub use flow::{Advance, Flow};
