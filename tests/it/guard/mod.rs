//! The guard's verdicts on real folders and repositories. Only `truth` ever runs a command.

mod cards;
mod fixture;
mod looking;
mod scratch;
mod settings;
mod table;
mod truth;
mod undo;

use fixture::Fixture;
